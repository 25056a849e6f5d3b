// What the slots of a Radeon fragment unit do. An arithmetic slot reads its addresses, presubtracts, runs both halves,
// and only then writes their results.

import { decimal, letters, maskSuffix } from '../../back/registers/print/spelling.ts';
import { outputRegister } from '../../back/registers/radeon/fragment-slots.ts';
import type { Listing } from '../../back/registers/radeon/listing.ts';
import { halfOpcodeInfo } from '../../back/registers/radeon/opcodes.ts';
import {
  type ArithmeticSlot,
  type FlowSlot,
  type FragmentCode,
  type Half,
  type HalfName,
  type HalfOperand,
  lanesOfSide,
  SIDE_LANES,
  SIDES,
  type SourceAddress,
  type TextureSlot,
  UNUSED,
} from '../../back/registers/radeon/slots.ts';
import { IDENTITY, lanesIn } from '../../back/registers/steps/step.ts';
import type { TgsiWriter } from './tgsi-writer.ts';

/** In a narrow unit, a scratch register stands for each constant, and holds it as the chip does. */
function registerAt(out: TgsiWriter, { file, index }: SourceAddress, { machine }: Listing): string {
  if (file === 'NUMBER') return out.number(decimal(index));
  return file === 'CONST' && machine.floatFormat ? out.scratch(`constant ${index}`) : `${file}[${index}]`;
}

function presubtractSide(out: TgsiWriter, slot: ArithmeticSlot, side: HalfName, listing: Listing): void {
  const kind = slot.presubtractions[side];
  if (!kind) return;
  const [first, second] = slot.addresses[side].map((address) => address && registerAt(out, address, listing));
  const factor = { add: 1, subtract: -1, invert: -1, bias: -2 }[kind];
  const addend = kind === 'add' || kind === 'subtract' ? `${second}` : out.number(1);
  out.emit('MAD', out.scratch('presubtracted') + maskSuffix(SIDE_LANES[side]), `${first}`, out.number(factor), addend);
}

function computeHalf(out: TgsiWriter, side: HalfName, { opcode, operands }: Half): void {
  const [a, b, c, result] = ['0', '1', '2', 'result'].map((purpose) => out.scratch(purpose));
  const into = result + maskSuffix(SIDE_LANES[side]);
  const { kind } = halfOpcodeInfo(opcode);
  if (kind === 'copy') out.emit('MOV', into, `${result}.${side === 'rgb' ? 'wwww' : 'xxxx'}`);
  else if (opcode === 'CMP') out.emit(opcode, into, c, b, a);
  else if (opcode === 'D2A') {
    out.emit('DP2', into, a, b);
    out.emit('ADD', into, result, `${c}.zzzz`);
  } else if (kind === 'derivative') {
    // It is a difference only if the second operand is -1.
    out.emit(opcode, into, a);
    out.emit('MUL', into, result, `-${b}`);
  } else {
    if (opcode === 'SIN' || opcode === 'COS') {
      // The angle is in turns, and no more than one.
      out.emit('MOV_SAT', `${a}.w`, a);
      out.emit('MUL', `${a}.w`, a, out.number(2 * Math.PI));
    }
    out.emit(
      opcode,
      into,
      ...[a, b, c].slice(0, operands.length).map((name) => (kind === 'scalar' ? `${name}.wwww` : name)),
    );
  }
}

function writeResults(out: TgsiWriter, { results, scale, saturate }: Half, { program, machine }: Listing): void {
  const value = out.scratch('scaled');
  for (const result of results) {
    out.emit(saturate ? 'MUL_SAT' : 'MUL', value + maskSuffix(result.mask), out.scratch('result'), out.number(scale));
    if (result.file === 'TEST') {
      out.compare(out.scratch('test'), `${value}.${letters(lanesIn(result.mask)).repeat(4)}`, result.comparison);
    } else if (result.file === 'TEMP') {
      const into = `TEMP[${result.index}]${maskSuffix(result.mask)}`;
      if (machine.floatFormat) out.narrow(into, value, machine.floatFormat, 'nearest');
      else out.emit('MOV', into, value);
    } else {
      const output = program.declarations.find((each) => {
        const { file, index } = outputRegister(each);
        return each.file === 'OUT' && file === result.file && index === result.index;
      });
      // TGSI has the depth in z, and the chip in its alpha half.
      if (result.file === 'DEPTH') out.emit('MOV', `OUT[${output?.first}].z`, `${value}.wwww`);
      else out.emit('MOV', `OUT[${output?.first}]${maskSuffix(result.mask)}`, value);
    }
  }
}

function translateArithmetic(out: TgsiWriter, slot: ArithmeticSlot, listing: Listing): void {
  const halves = SIDES.flatMap((side) => (slot.halves[side] ? [[side, slot.halves[side]] as const] : []));
  const behind = ({ source }: HalfOperand, lane: number): string =>
    source === 'presubtracted'
      ? out.scratch(source)
      : registerAt(out, slot.addresses[lane < 3 ? 'rgb' : 'alpha'][source as number] as SourceAddress, listing);
  for (const side of SIDES) presubtractSide(out, slot, side, listing);
  for (const [side, { operands }] of halves) {
    operands.forEach((operand, index) => {
      const signed = { ...operand, negate: operand.negate ? 0b111 : 0 };
      out.gather(out.scratch(`${index}`), lanesOfSide(side), signed, (lane) => behind(operand, lane));
    });
  }
  for (const [side, half] of slot.halves.rgb?.opcode === 'SOP' ? halves.toReversed() : halves)
    computeHalf(out, side, half);
  for (const [, half] of halves) writeResults(out, half, listing);
}

function translateRead(out: TgsiWriter, { opcode, operands, lookup }: TextureSlot, { targets }: Listing): void {
  const sources = operands.map(({ index, swizzle }) => `TEMP[${index}].${letters(swizzle)}`);
  if (!lookup) {
    out.emit('KILL_IF', ...sources);
    return;
  }
  const { unit, index, mask, swizzle } = lookup;
  const texel = out.scratch('result');
  out.emit(opcode, texel, ...sources, `SAMP[${unit}]`, `${targets.get(unit)}`);
  const picks = IDENTITY.map((lane) => (swizzle[lane] === UNUSED ? 0 : swizzle[lane]));
  out.emit('MOV', `TEMP[${index}]${maskSuffix(mask)}`, `${texel}.${letters(picks)}`);
}

function translateFlow(out: TgsiWriter, { opcode, turns }: FlowSlot): void {
  if (opcode === 'IF') out.emit(opcode, `${out.scratch('test')}.xxxx`);
  else if (opcode === 'BGNLOOP') out.beginLoop(turns ?? Infinity);
  else if (opcode === 'ENDLOOP') out.endLoop();
  else out.emit(opcode);
}

export function translateFragmentCode(out: TgsiWriter, { slots }: FragmentCode, listing: Listing): void {
  const { machine, constants } = listing;
  for (let index = 0; machine.floatFormat && index < constants; index++)
    out.narrow(registerAt(out, { file: 'CONST', index }, listing), `CONST[${index}]`, machine.floatFormat, 'cut');
  for (const slot of slots) {
    if (slot.kind === 'arithmetic') translateArithmetic(out, slot, listing);
    else if (slot.kind === 'texture') translateRead(out, slot, listing);
    else translateFlow(out, slot);
  }
}
