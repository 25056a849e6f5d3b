// Prints lowbeam's own listing of a Radeon program, in which each numbered entry is one issue slot and shows only what
// the chip can encode. docs/register-machines.md defines the format.

import type { Destination } from '../../../ir/registers.ts';
import type { Compilation } from '../../../pipeline/compilation.ts';
import type { Machine } from '../../../targets/profile.ts';
import type { Pairing } from '../../../targets/register-unit.ts';
import type { Fitted } from '../fit/needs.ts';
import { COMPARISONS } from '../passes/halves.ts';
import { type Addresses, assignAddresses, HALVES, halvesUsed, positionsInHalf } from '../steps/addresses.ts';
import { registersRead, SWIZZLE_LETTERS } from '../steps/fits.ts';
import {
  ALPHA,
  flowOf,
  IDENTITY,
  isControl,
  isDerivative,
  isDot,
  isFetch,
  isScalar,
  keyOf,
  lanesIn,
  lanesRead,
  lanesWrittenOf,
  positionsRead,
  RGB,
  type Step,
  type StepSource,
  writeMask,
} from '../steps/step.ts';
import {
  decimal,
  declarationLine,
  hexadecimal,
  indenter,
  isFinite32,
  maskSuffix,
  numbered,
  registerText,
  withModifiers,
} from './spelling.ts';

const HALF_NAMES = ['rgb', 'alpha'];
const PRESUBTRACTS = { invert: '1-s0', bias: '1-2*s0', add: 's1+s0', subtract: 's1-s0' };

/** A swizzle over the positions in `shown`, with `_` where the value is not used. */
const picks = ({ swizzle, negate }: StepSource, used: number, shown: readonly number[], signs = false): string =>
  shown
    .map((at) => ((used >> at) & 1 ? (signs && (negate >> at) & 1 ? '-' : '') + SWIZZLE_LETTERS[swizzle[at]] : '_'))
    .join('');

const suffixed = (opcode: string, { saturate }: Step): string => opcode + (saturate ? '_SAT' : '');

const result = (destination: Destination): string => registerText(destination) + maskSuffix(destination.mask);

function vertexInstruction(step: Step): string {
  const { destination, sources } = step;
  const temporaries = registersRead(step, 'TEMP');
  // An operand of constants alone still names a temporary. One that is read anyway costs no clock.
  const filler = temporaries[0] ? registerText(temporaries[0]) : 'TEMP[0]';
  const operands = sources.map((source, index) => {
    const positions = positionsRead(step, index);
    const name = lanesRead(source, positions) ? registerText(source) : filler;
    return `${withModifiers(name, source.absolute, 0)}.${picks(source, positions, IDENTITY, true).replace(/_/g, isDot(step) ? '0' : '_')}`;
  });
  let opcode: string = isDot(step) ? 'DP4' : temporaries.length > 2 ? 'MAD2' : step.opcode;
  if (opcode === 'MOV') {
    opcode = 'ADD';
    operands.push(`${filler}.0000`);
  }
  if (destination) operands.unshift(result(destination));
  return `${suffixed(opcode, step)} ${operands.join(', ')}`.trimEnd();
}

function textureInstruction(step: Step): string {
  const operands = step.sources.map((source, index) => {
    const isSampler = source.file === 'SAMP';
    return `${registerText(source)}.${picks(source, isSampler ? writeMask(step) : positionsRead(step, index), IDENTITY)}`;
  });
  return step.destination
    ? `${step.opcode} ${[result(step.destination), ...operands, step.target].join(', ')}`
    : `KIL ${operands}`;
}

/** The native opcode of one half of a step, with its operands. */
function nativeOperation(step: Step, half: number, operands: string[], pairing: Pairing): [string, ...string[]] {
  const { opcode } = step;
  const [a, b, c] = operands;
  const [zero, one] = half === RGB ? ['000', '111'] : ['0', '1'];
  if (isScalar(step) && half === RGB) return ['SOP'];
  if (isDot(step) && half === ALPHA) return opcode === 'DP4' ? ['DP', a, b] : ['DP'];
  if (opcode === 'DP2')
    return pairing.swizzles ? ['D2A', a, b, zero] : ['DP3', a.replace('_', '0'), b.replace('_', '0')];
  if (opcode === 'MOV') return ['MAD', a, one, zero];
  if (opcode === 'ADD') return ['MAD', a, one, b];
  if (opcode === 'MUL') return ['MAD', a, b, zero];
  if (opcode === 'CMP') return ['CMP', c, b, a];
  // The chip computes A * B + C, with A and C from neighbouring pixels.
  return isDerivative(step) ? [opcode, a, `-${one}`] : [opcode, ...operands];
}

function halfOperation(step: Step, half: number, { reads }: Addresses, pairing: Pairing): string {
  const positions = positionsInHalf(step, half);
  const operands = step.sources.map((source) => {
    const read = reads.find((each) => each.source === source && each.step === step && each.half === half);
    const address = read ? `s${read.address}.` : source.presubtract && lanesRead(source, positions) ? 'p.' : '';
    const swizzle = picks(source, positions, lanesIn(half === RGB ? RGB : positions));
    return withModifiers(address + swizzle, source.absolute, source.negate & positions);
  });
  const [opcode, ...rest] = nativeOperation(step, half, operands, pairing);
  const destination = step.destination as Destination;
  const mask = destination.mask & half;
  const named =
    destination.file === 'ADDR'
      ? `TEST${maskSuffix(mask)} ${COMPARISONS[destination.index]} 0`
      : result({ ...destination, mask });
  const scale = mask && step.scale !== 1 ? `*${step.scale}` : '';
  return `${mask ? suffixed(opcode, step) : opcode}${scale} ${[mask ? named : '_', ...rest].join(', ')}`;
}

/** Whether a slot presubtracts from a register that the slot before it writes. */
const feedsPresubtract = (slot: readonly Step[], next: readonly Step[] = []): boolean =>
  next.some(({ sources }) =>
    sources.some(
      (source) =>
        source.presubtract &&
        [source, source.partner ?? source].some((input) => slot.some((step) => lanesWrittenOf(step, keyOf(input)))),
    ),
  );

function arithmeticSlot(slot: readonly Step[], next: readonly Step[], isOutput: boolean, pairing: Pairing): string[] {
  const steps = slot.filter(({ destination }) => destination);
  const addresses = assignAddresses(steps, pairing) as Addresses;
  const heading = HALF_NAMES.flatMap((side, index) => {
    const kind = addresses.presubtracted[index]?.presubtract;
    return [
      ...addresses.held[index].flatMap((source, address) =>
        source ? `s${address}.${side}=${source.file === 'IMM' ? decimal(source.index) : registerText(source)}` : [],
      ),
      ...(kind ? [`p.${side}=${PRESUBTRACTS[kind]}`] : []),
    ];
  });
  return [
    [isOutput ? 'OUT' : 'ALU', ...heading, ...(feedsPresubtract(slot, next) ? ['nop'] : [])].join(' '),
    ...HALVES.flatMap((half, index) =>
      steps
        .filter((step) => halvesUsed(step) & half)
        .map((step) => `  ${HALF_NAMES[index].padEnd(5)} ${halfOperation(step, half, addresses, pairing)}`),
    ),
  ];
}

export function printListing(fitted: Fitted, { limits }: Machine, { profile }: Compilation): string {
  const { program, unit, steps, shelves, inputs, temporaries, constants } = fitted;
  const { pairing } = unit;
  const declare = (file: 'TEMP' | 'CONST', count: number): string[] =>
    count ? [declarationLine({ file, first: 0, last: count - 1 })] : [];
  const lines = [
    `LISTING ${profile.name.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ')}`,
    program.stage === 'vertex' ? 'VERT' : 'FRAG',
    ...program.properties.map((property) => `PROPERTY ${property}`),
    ...program.declarations
      .filter(({ file }) => file !== 'TEMP' && file !== 'CONST')
      .map((each) => declarationLine(each)),
    ...declare('CONST', constants),
    ...declare('TEMP', temporaries),
    ...shelves
      .filter(({ words }) => words.length)
      .map(({ index, words }) => {
        const values = IDENTITY.map((lane) => words[lane]).map((word) =>
          word === undefined ? '_' : (isFinite32(word) ? decimal : hexadecimal)(word),
        );
        return `LITERAL CONST[${index}] {${values.join(', ')}}`;
      }),
    ...inputs.map((input, index) => `INPUT TEMP[${index}], IN[${input}]`),
    ...(unit.predicated && steps.some(isControl) ? [`PREDICATE TEMP[${temporaries - 1}]`] : []),
  ];
  const slots: Step[][] = [];
  for (const step of steps) {
    if (step.paired) slots[slots.length - 1].push(step);
    else slots.push([step]);
  }
  const indent = indenter();
  slots.forEach((slot, position) => {
    const [step] = slot;
    if (limits.indirections && (!position || (isFetch(step) && !isFetch(slots[position - 1][0])))) lines.push('NODE');
    const isOutput = position === slots.length - 1 || slot.some(({ destination }) => destination?.file === 'OUT');
    let text: string[] = [step.opcode];
    if (!pairing) text = [vertexInstruction(step)];
    else if (isFetch(step)) text = [textureInstruction(step)];
    else if (!isControl(step)) text = arithmeticSlot(slot, slots[position + 1], isOutput, pairing);
    const blanks = indent(flowOf(step));
    lines.push(numbered(position, blanks + text.join(`\n     ${blanks}`)));
  });
  return `${lines.join('\n')}\nEND\n`;
}
