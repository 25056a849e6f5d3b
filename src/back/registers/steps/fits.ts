// Whether a unit can encode a step as it stands. Every pass asks here before it changes one.

import { HALF, type RegisterFile, ZERO } from '../../../ir/registers.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { assignAddresses, positionsInHalf } from './addresses.ts';
import { constantPick } from './sources.ts';
import {
  ALL,
  isDerivative,
  isFetch,
  isTemporary,
  lanesIn,
  lanesRead,
  positionsRead,
  RGB,
  type Step,
  type StepSource,
  sameRegister,
} from './step.ts';

export const SWIZZLE_LETTERS = 'xyzw01h_';

const oneSign = ({ negate }: StepSource, positions: number): boolean => !(negate & positions) || !(~negate & positions);

/** It picks a constant or has two signs, which in ARB only SWZ can do. */
export const isExtended = (source: StepSource, positions: number): boolean =>
  !oneSign(source, positions) || lanesIn(positions).some((position) => source.swizzle[position] >= ZERO);

export function sourceFits(step: Step, index: number, unit: RegisterUnit, source = step.sources[index]): boolean {
  const { file, swizzle } = source;
  if (file === 'SAMP') return true;
  const positions = positionsRead(step, index);
  const picks = lanesIn(positions).map((position) => swizzle[position]);
  const { pairing, textureUnit } = unit;
  const fetches = textureUnit && isFetch(step);
  if (fetches || (pairing && isDerivative(step))) {
    if (source.words || source.presubtract || source.absolute || source.negate & positions) return false;
    if (fetches && file !== 'TEMP' && file !== 'IN') return false;
    const swizzles = fetches && textureUnit.swizzles && step.target;
    return lanesIn(positions).every((position) =>
      swizzles ? swizzle[position] < ZERO : swizzle[position] === position,
    );
  }
  if (source.words) return true;
  if (source.absolute && !unit.absolute) return false;
  if (unit.extendedMove && step.opcode === 'MOV') return !picks.includes(HALF);
  if (picks.some((pick) => pick >= ZERO + unit.swizzleConstants.length)) return false;
  // CMP passes a negated zero on as it is, and R500 is known to discard on one.
  const negatesZero = lanesIn(positions & source.negate).some((position) => swizzle[position] === ZERO);
  if (pairing && step.opcode === 'CMP' && negatesZero) return false;
  const color = pairing ? positionsInHalf(step, RGB) : 0;
  if (unit.negation !== 'lanes' && !oneSign(source, pairing ? color : positions)) return false;
  const native = source.presubtract ? pairing?.presubtractSwizzles : pairing?.swizzles;
  const matches = (letters: string): boolean =>
    lanesIn(color).every((position) => letters[position] === SWIZZLE_LETTERS[swizzle[position]]);
  return !native || native.some(matches) || ['000', '111', 'hhh'].some(matches);
}

export function resultFits(step: Step, unit: RegisterUnit): boolean {
  const { destination, saturate, scale } = step;
  if (!destination) return true;
  if (scale !== 1 && isDerivative(step)) return false;
  if (!step.target) return unit.saturate || !saturate;
  const swizzle = step.sources.find(({ file }) => file === 'SAMP')?.swizzle;
  const inPlace = lanesIn(destination.mask).every((lane) => swizzle?.[lane] === lane);
  if (!unit.textureUnit) return inPlace;
  if (saturate || scale !== 1 || !isTemporary(destination)) return false;
  return unit.textureUnit.swizzles || (inPlace && destination.mask === ALL);
}

export const fits = (step: Step, unit: RegisterUnit): boolean =>
  resultFits(step, unit) &&
  step.sources.every((_, index) => sourceFits(step, index, unit)) &&
  (!unit.pairing || !step.sources.some((source) => source.presubtract) || !!assignAddresses([step], unit.pairing));

/** The different registers of one file that a step reads. An indexed read differs from every other. */
export function registersRead(step: Step, file: RegisterFile): StepSource[] {
  const all = step.sources.filter((source, at) => source.file === file && lanesRead(source, positionsRead(step, at)));
  return all.filter((source, at) => source.indirect || all.findIndex((other) => sameRegister(source, other)) === at);
}

/** How many moves a step will need because it reads two registers through one port. Its literals share a register. */
export function portConflicts(step: Step, unit: RegisterUnit): number {
  const stored = ({ words }: StepSource, index: number): boolean =>
    !!words && lanesIn(positionsRead(step, index)).some((position) => !constantPick(words[position], unit));
  let conflicts = 0;
  for (const file of unit.singlePort ?? []) {
    conflicts += Math.max(registersRead(step, file).length + +(file === 'CONST' && step.sources.some(stored)) - 1, 0);
  }
  return conflicts;
}
