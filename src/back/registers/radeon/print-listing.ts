// Prints slots as lowbeam's listing, which docs/radeon.md defines. Its lines from `DCL TEMP` on are what
// the words hold, so a disassembly has the same. Before them, a compile says what the registers are to the host.

import { opcodeInfo } from '../../../ir/instruction-set.ts';
import type { Stage } from '../../../ir/module.ts';
import type { Declaration } from '../../../ir/registers.ts';
import {
  decimal,
  declarationLine,
  hexadecimal,
  indenter,
  isFinite32,
  letters,
  maskSuffix,
  numbered,
  withModifiers,
} from '../print/spelling.ts';
import { IDENTITY } from '../steps/step.ts';
import { lanesBefore } from './crossing.ts';
import { outputRegister } from './fragment-slots.ts';
import type { Listing } from './listing.ts';
import {
  type ArithmeticSlot,
  type ChipCode,
  type Export,
  type FragmentCode,
  type Half,
  type HalfOperand,
  type HalfResult,
  isOutputSlot,
  type Presubtraction,
  type Route,
  SIDES,
  type TextureSlot,
  temporariesIn,
  type VertexCode,
  type VertexOperand,
  type VertexSlot,
} from './slots.ts';

const FORMULAS: Record<Presubtraction, string> = { invert: '1-s0', bias: '1-2*s0', add: 's1+s0', subtract: 's1-s0' };

const saturating = (opcode: string, saturate: boolean): string => opcode + (saturate ? '_SAT' : '');

const countLine = (file: 'TEMP' | 'CONST', count: number): string[] =>
  count ? [declarationLine({ file, first: 0, last: count - 1 })] : [];

function vertexOperandText({ file, index, isRelative, swizzle, absolute, negate }: VertexOperand): string {
  const register = isRelative ? `${file}[ADDR[0].x${index ? `+${index}` : ''}]` : `${file}[${index}]`;
  if (file === 'SAMP') return register;
  const picks = swizzle.map((pick, position) => withModifiers(letters([pick]), false, negate & (1 << position)));
  return `${withModifiers(register, absolute, 0)}.${picks.join('')}`;
}

function vertexSlotText({ opcode, result, operands, saturate, predicate }: VertexSlot): string {
  const condition = predicate === undefined ? '' : predicate ? '(p) ' : '(!p) ';
  const written = result ? [`${result.file}[${result.index}]${maskSuffix(result.mask)}`] : [];
  return `${condition}${saturating(opcode, saturate)} ${[...written, ...operands.map(vertexOperandText)].join(', ')}`.trimEnd();
}

function exportText(exported: Export, result: number, exports: readonly Export[]): string {
  switch (exported.kind) {
    case 'position':
      return 'POSITION';
    case 'pointSize':
      return 'PSIZE';
    case 'set': {
      const first = lanesBefore(exports, result);
      return `LANES ${first}..${first + exported.lanes - 1}`;
    }
    default:
      return `${exported.kind === 'color' ? 'COLOR' : 'BCOLOR'}[${exported.index}]`;
  }
}

function vertexLines({ slots, loops, exports }: VertexCode): string[] {
  const lines = exports.map((each, result) => `EXPORT RESULT[${result}], ${exportText(each, result, exports)}`);
  const indent = indenter();
  const margin = ' '.repeat(numbered(0, '').length);
  slots.forEach((slot, at) => {
    for (const { first, turns } of loops) if (first === at) lines.push(`${margin}${indent('loop')}BGNLOOP ${turns}`);
    lines.push(numbered(at, indent(undefined) + vertexSlotText(slot)));
    for (const { last } of loops) if (last === at) lines.push(`${margin}${indent('endLoop')}ENDLOOP`);
  });
  return lines;
}

function halfOperandText({ source, swizzle, absolute, negate }: HalfOperand): string {
  const prefix = source === undefined ? '' : source === 'presubtracted' ? 'p.' : `s${source}.`;
  return withModifiers(prefix + letters(swizzle), absolute, +negate);
}

function resultText(result: HalfResult): string {
  if (result.file === 'TEST') return `TEST${maskSuffix(result.mask)} ${result.comparison} 0`;
  return result.file === 'DEPTH' ? 'DEPTH' : `${result.file}[${result.index}]${maskSuffix(result.mask)}`;
}

function halfText({ opcode, operands, results, scale, saturate }: Half): string {
  const parts = [results.map(resultText).join(' & ') || '_', ...operands.map(halfOperandText)];
  return `${saturating(opcode, saturate)}${scale === 1 ? '' : `*${scale}`} ${parts.join(', ')}`;
}

function addressTexts({ addresses, presubtractions }: ArithmeticSlot): string[] {
  return SIDES.flatMap((side) => {
    const held = addresses[side].flatMap((address, number) => {
      if (!address) return [];
      const { file, index } = address;
      return `s${number}.${side}=${file === 'NUMBER' ? decimal(index) : `${file}[${index}]`}`;
    });
    const kind = presubtractions[side];
    return kind ? [...held, `p.${side}=${FORMULAS[kind]}`] : held;
  });
}

function textureText({ opcode, operands, lookup }: TextureSlot): string {
  const parts = operands.map(({ index, swizzle }) => `TEMP[${index}].${letters(swizzle)}`);
  if (lookup) {
    parts.unshift(`TEMP[${lookup.index}]${maskSuffix(lookup.mask)}`);
    parts.push(`SAMP[${lookup.unit}].${letters(lookup.swizzle)}`, ...(lookup.isUnnormalised ? ['RECT'] : []));
  }
  return `${opcode} ${parts.join(', ')}`;
}

function routeText(route: Route): string {
  if (route.kind === 'facing') return 'FACING';
  return route.kind === 'color' ? `COLOR[${route.index}].${route.format}` : `LANES ${route.lanes.join(' ')}`;
}

function fragmentLines({ slots, nodes, routes, isIeee }: FragmentCode): string[] {
  const lines = routes.map((route) => `ROUTE TEMP[${route.temporary}], ${routeText(route)}`);
  if (isIeee) lines.push('MATH IEEE');
  const indent = indenter();
  slots.forEach((slot, at) => {
    if (nodes.includes(at)) lines.push('NODE');
    const blanks = indent(slot.kind === 'flow' ? opcodeInfo(slot.opcode).flow : undefined);
    const heading: (string | number | false | undefined)[] = [];
    const waits = slot.awaitsTextures && 'wait';
    if (slot.kind === 'flow') heading.push(slot.opcode, slot.turns, waits);
    else if (slot.kind === 'texture') heading.push(textureText(slot), waits, slot.signals && 'signal');
    else heading.push(isOutputSlot(slots, at) ? 'OUT' : 'ALU', ...addressTexts(slot), waits, slot.pauses && 'nop');
    lines.push(numbered(at, blanks + heading.filter(Boolean).join(' ')));
    for (const side of SIDES) {
      const half = slot.kind === 'arithmetic' && slot.halves[side];
      if (half) lines.push(`       ${blanks}${side.padEnd(5)} ${halfText(half)}`);
    }
  });
  return lines;
}

/** A word that is absent is a lane which the program leaves alone. */
export function literalLine(index: number, words: readonly (number | undefined)[]): string {
  const values = IDENTITY.map((lane) => words[lane]).map((word) =>
    word === undefined ? '_' : (isFinite32(word) ? decimal : hexadecimal)(word),
  );
  return `LITERAL CONST[${index}] {${values.join(', ')}}`;
}

/** A whole listing, with these lines between its heading and its code. */
export function listingText(name: string, stage: Stage, code: ChipCode, hostLines: readonly string[]): string {
  return [
    `LISTING ${name.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ')}`,
    stage === 'vertex' ? 'VERT' : 'FRAG',
    ...hostLines,
    ...countLine('TEMP', temporariesIn(code)),
    ...(code.stage === 'vertex' ? vertexLines(code) : fragmentLines(code)),
    'END\n',
  ].join('\n');
}

function portLines({ code, program, attributes, arrivals, outputs }: Listing): string[] {
  const colorLine = (output: Declaration): string =>
    `OUTPUT ${resultText({ ...outputRegister(output), mask: 0b1111 })}, OUT[${output.first}]`;
  return [
    ...attributes.map((input, index) => `INPUT ATTR[${index}], IN[${input}]`),
    ...arrivals.map((input, index) => `INPUT TEMP[${index}], IN[${input}]`),
    ...outputs.flatMap((output, index) => (output === undefined ? [] : `OUTPUT RESULT[${index}], OUT[${output}]`)),
    ...program.declarations.filter(({ file }) => file === 'OUT' && code.stage === 'fragment').map(colorLine),
  ];
}

export function printListing(listing: Listing, name: string): string {
  const { code, program, shelves, constants, targets } = listing;
  const withTarget = (each: Declaration): Declaration =>
    each.file === 'SAMP' && targets.has(each.first) ? { ...each, words: [targets.get(each.first) as string] } : each;
  return listingText(name, program.stage, code, [
    ...program.properties.map((property) => `PROPERTY ${property}`),
    ...program.declarations
      .filter(({ file }) => file !== 'TEMP' && file !== 'CONST')
      .map((each) => declarationLine(withTarget(each))),
    ...countLine('CONST', constants),
    ...shelves.filter(({ words }) => words.length).map(({ index, words }) => literalLine(index, words)),
    ...portLines(listing),
  ]);
}
