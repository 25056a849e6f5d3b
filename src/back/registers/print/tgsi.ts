// Prints TGSI text, with the true target on each branch and every immediate exact.

import { closesBlock, opensBlock } from '../../../ir/instruction-set.ts';
import type { Declaration, Register } from '../../../ir/registers.ts';
import type { Fitted } from '../fit/needs.ts';
import type { Shelf } from '../passes/pack-literals.ts';
import { flowOf, IDENTITY, positionsRead, type Step } from '../steps/step.ts';
import {
  decimal,
  declarationLine,
  filledSwizzle,
  hexadecimal,
  indenter,
  isFinite32,
  letters,
  maskSuffix,
  numbered,
  registerText,
  withModifiers,
} from './spelling.ts';

function immediateLine({ index, type, words }: Shelf): string {
  const values = IDENTITY.map((lane) => {
    const word = words[lane] ?? 0;
    if (type !== 'FLT32') return type === 'INT32' ? word | 0 : word;
    // A reader may flush a subnormal decimal to zero.
    return isFinite32(word) && (word & 0x7f800000 || !(word << 1)) ? decimal(word) : hexadecimal(word);
  });
  return `IMM[${index}] ${type} {${values.join(', ')}}`;
}

/** For each instruction that opens or continues a construct, the position of the one that it leads to. */
function branchTargets(steps: readonly Step[]): number[] {
  const targets: number[] = [];
  const open: number[] = [];
  steps.map(flowOf).forEach((flow, position) => {
    if (closesBlock(flow)) {
      const start = open.pop() as number;
      targets[start] = position;
      if (flow === 'endLoop') targets[position] = start;
    }
    if (opensBlock(flow)) open.push(position);
  });
  return targets;
}

/** A consumer takes one declaration for each numbered buffer. In buffer 0, only neighbours are joined. */
function joinConstants(declarations: readonly Declaration[]): Declaration[] {
  const joined: Declaration[] = [];
  const latest = new Map<number, Declaration>();
  for (const declaration of declarations) {
    const { file, buffer = 0, first, last } = declaration;
    const open = file === 'CONST' ? latest.get(buffer) : undefined;
    if (open && (buffer || open.last + 1 === first)) {
      Object.assign(open, { first: Math.min(open.first, first), last: Math.max(open.last, last) });
    } else if (file === 'CONST') latest.set(buffer, joined[joined.push({ ...declaration }) - 1]);
    else joined.push(declaration);
  }
  return joined;
}

export function printTgsi({ program, steps, shelves, temporaries, arrays }: Fitted): string {
  const loose = arrays[0]?.first ?? temporaries;
  const declarations = [
    ...joinConstants(program.declarations.filter(({ file }) => file !== 'TEMP')),
    ...(loose ? [{ file: 'TEMP', first: 0, last: loose - 1 } as const] : []),
    ...arrays,
  ];
  const name = (register: Register): string => registerText(register, true);

  const instruction = (step: Step): string => {
    const { opcode, destination, sources, saturate, precise, target } = step;
    const sampler = target ? sources.findIndex(({ file }) => file === 'SAMP') : sources.length;
    const operands = sources.map((source, index) => {
      if (index === sampler) return `${name(source)}, ${target}`;
      const positions = positionsRead(step, index);
      const swizzle = letters(filledSwizzle(source, positions));
      if (index > sampler) return `${name(source)}.${swizzle.slice(0, 3)}`;
      return withModifiers(
        name(source) + (swizzle === 'xyzw' ? '' : `.${swizzle}`),
        source.absolute,
        source.negate & positions,
      );
    });
    if (destination) operands.unshift(name(destination) + maskSuffix(destination.mask));
    return `${opcode}${saturate ? '_SAT' : ''}${precise ? '_PRECISE' : ''} ${operands.join(', ')}`.trimEnd();
  };

  const targets = branchTargets(steps);
  const indent = indenter();
  return [
    program.stage === 'vertex' ? 'VERT' : 'FRAG',
    ...program.properties.map((property) => `PROPERTY ${property}`),
    ...declarations.map((declaration) => declarationLine(declaration, true)),
    ...shelves.map(immediateLine),
    ...steps.map((step, at) =>
      numbered(at, indent(flowOf(step)) + instruction(step) + (at in targets ? ` :${targets[at]}` : '')),
    ),
    numbered(steps.length, 'END\n'),
  ].join('\n');
}
