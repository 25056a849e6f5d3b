// The names by which users ask for an operation: its own, GLSL's, or an opcode.

import type { Overload } from '../ir/operation.ts';
import * as op from '../ir/operations.ts';

const OTHER_NAMES = new Map(
  Object.entries({
    ABS: 'abs',
    SUB: 'subtract',
    CLAMP: 'clamp',
    FRC: 'fract',
    FLR: 'floor',
    CEIL: 'ceil',
    TRUNC: 'trunc',
    ROUND: 'round roundEven',
    SSG: 'sign',
    LRP: 'mix',
    CMP: 'selectNegative',
    SLT: 'setLess',
    SGT: 'setLess',
    SGE: 'setGreaterEqual',
    SLE: 'setGreaterEqual',
    SEQ: 'setEqual',
    SNE: 'setNotEqual',
    DP2: 'dot2',
    DP3: 'dot3',
    DP4: 'dot4',
    DPH: 'dotHomogeneous',
    XPD: 'cross',
    DST: 'distanceVector',
    POW: 'pow',
    RSQ: 'inverseSqrt',
    RCP: 'reciprocal',
    SQRT: 'sqrt',
    DIV: 'divide',
    MIN: 'min',
    MAX: 'max',
    MAD: 'multiplyAdd',
    FMA: 'fma',
    EXP: 'expParts',
    LOG: 'logParts',
    LIT: 'lit litPositive',
    SIN: 'sin sinTurns sinReduced',
    COS: 'cos cosTurns cosReduced',
    SCS: 'cosSin',
    // These are always rewritten as they are read, so asking for it changes nothing.
    SWZ: '',
    SFL: '',
    DP2A: '',
    dot: 'dot2 dot3 dot4',
    inversesqrt: 'inverseSqrt',
    isnan: 'isNan',
    isinf: 'isInf',
    frexp: 'frexp frexpExponent',
    uaddCarry: 'carry',
    usubBorrow: 'borrow',
    umulExtended: 'multiplyHigh.uint multiplyHigh.uint64',
    imulExtended: 'multiplyHigh.int multiplyHigh.int64',
  }),
);

/** An opcode means the operation on floats alone. */
export const isOpcode = (name: string): boolean => name === name.toUpperCase();

export const operationsByName = new Map(Object.values(op).map((operation) => [operation.name, operation]));

/** Gives operation names such as `mix`, or overload keys such as `floor.double`. A name of neither sort gives itself. */
export function operationsCalled(name: string): string[] {
  const names = OTHER_NAMES.get(name)?.match(/\S+/g) ?? (OTHER_NAMES.has(name) ? [] : [name]);
  return OTHER_NAMES.has(name) && isOpcode(name) ? names.map((own) => `${own}.float`) : names;
}

/** No back end writes SGT or SLE, so doing without them takes nothing away: SLT and SGE serve, with operands swapped. */
export const operationsWithheldBy = (name: string): string[] =>
  name === 'SGT' || name === 'SLE' ? [] : operationsCalled(name);

export function overloadsCalled(name: string): Overload[] {
  return operationsCalled(name).flatMap((key) => {
    const overloads = [...(operationsByName.get(key.split('.')[0])?.overloads.values() ?? [])];
    return key.includes('.') ? overloads.filter((overload) => overload.key === key) : overloads;
  });
}

/** The opcode for an operation, if it has one. */
export function opcodeOf({ key }: Overload): string | undefined {
  return [...OTHER_NAMES.keys()].find((name) => isOpcode(name) && operationsCalled(name).includes(key));
}

export const knownNames = (): string[] => [...OTHER_NAMES.keys(), ...operationsByName.keys()];
