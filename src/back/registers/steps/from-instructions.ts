// Turns what instruction selection made into steps. Each literal carries its own bits from here on.

import { bitsToFloat, floatToBits } from '../../../ir/ieee.ts';
import { type Instruction, type Operand, type Register, type RegisterProgram, ZERO } from '../../../ir/registers.ts';
import type { FloatFormat } from '../../../targets/float-format.ts';
import { intoRange } from '../../../targets/float-format.ts';
import type { Machine } from '../../../targets/profile.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { literalSource, modify, reswizzle, settle, sourceIn, splatSource } from './sources.ts';
import { destinationIn, newStep, positionsRead, readsFloats, type Step, type StepSource } from './step.ts';
import { moveResult } from './temporaries.ts';

/** A paired unit takes the depth from its alpha half, where TGSI has it in z. */
const DEPTH_TO_ALPHA = [-1, -1, -1, 2];

const picksZero = ({ words, swizzle }: StepSource, position: number): boolean =>
  words ? !(words[position] << 1) : swizzle[position] === ZERO;

/** A host that only cuts a constant short would wrap its exponent, and a tiny one is often there so as not to be zero. */
function wordInRange(word: number, format: FloatFormat): number {
  const value = bitsToFloat(word);
  return Number.isFinite(value) ? floatToBits(intoRange(value, format)) : word;
}

export function stepsFromInstructions(program: RegisterProgram, machine: Machine): Step[] {
  const unit = machine.registers as RegisterUnit;
  const { floatFormat, costs } = machine;
  const { declarations, immediates, stage } = program;
  const arrays = declarations.filter(({ array }) => array);
  const depth = declarations.find(({ file, semantic }) => file === 'OUT' && semantic?.name === 'POSITION');

  const locate = (register: Register): Register => {
    const { file, index, buffer = 0 } = register;
    const array = arrays.find(
      (each) => each.file === file && (each.buffer ?? 0) === buffer && each.first <= index && index <= each.last,
    );
    return array && !register.array ? { ...register, array: array.array } : register;
  };

  const convert = ({
    opcode,
    destinations,
    sources,
    saturate,
    precise = false,
    texture,
    turns,
    span,
  }: Instruction): Step => {
    if (opcode === 'KILL' && unit.syntax !== 'tgsi') return newStep('KILL_IF', undefined, [splatSource(-1)], span);
    const step = newStep(
      opcode,
      destinations[0] && destinationIn(locate(destinations[0]), destinations[0].mask),
      [],
      span,
    );
    Object.assign(step, { saturate, precise, target: texture?.target, turns });
    step.sources = [...sources, ...(texture?.offsets ?? [])].map((operand: Operand, index): StepSource => {
      if (operand.file === 'SAMP') return sourceIn(operand);
      const { absolute, negate, swizzle } = operand;
      if (operand.file !== 'IMM')
        return settle({ ...sourceIn(locate(operand)), swizzle, absolute, negate }, positionsRead(step, index));
      const { words, type } = immediates[operand.index];
      const held = floatFormat ? words.map((word) => wordInRange(word, floatFormat)) : words;
      const bits = reswizzle(literalSource(held, type.endsWith('64') ? 'UINT32' : type), swizzle);
      return readsFloats(step) ? modify(bits, absolute, negate) : { ...bits, absolute, negate };
    });
    if (!unit.pairing) return step;
    // Padding with zero is not a native swizzle on every paired unit, so it is left to the dot product of two lanes.
    if (opcode === 'DP3' && 'dot2' in costs && step.sources.every((source) => picksZero(source, 2)))
      step.opcode = 'DP2';
    const { destination } = step;
    const writesDepth = stage === 'fragment' && destination?.file === 'OUT' && destination.index === depth?.first;
    return writesDepth ? (moveResult(step, destination, DEPTH_TO_ALPHA) as Step) : step;
  };

  return program.instructions.map(convert).filter(({ destination }) => destination?.mask !== 0);
}
