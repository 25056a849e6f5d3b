// What each lanewise operation means, in primitive ones. This is a second definition beside the evaluators, written
// from them and not from the rules, and a test holds it to them.

import type { Lane, Operation, Overload } from '../../../src/ir/operation.ts';
import * as op from '../../../src/ir/operations.ts';
import { bitsOf, isReal, isSigned, kindOf, promotedKind, type ScalarKind } from '../../../src/ir/scalars.ts';
import { range } from '../../../src/ir/types.ts';
import { convertibleRange } from '../../../src/ir/wgsl-operations.ts';
import { constant, FALSE, Inexpressible, primitive, type Term, TRUE } from '../terms.ts';

/** A literal takes the kind that its place asks for. */
export type Operand = Term | Lane;

const isTerm = (operand: Operand): operand is Term => typeof operand === 'object';

function apply(operation: Operation, operands: readonly Operand[]): Term {
  const { scalar } = operands.slice(operation.principal).find(isTerm) as Term;
  const overload = operation.overloads.get(scalar);
  if (!overload) throw new Inexpressible(`${operation.name}.${scalar} has no model`);
  return laneMeaning(
    overload,
    operands.map((operand, index) => (isTerm(operand) ? operand : constant(overload.operands[index], operand))),
  );
}

/** A method for each lanewise operation, as the Builder has. */
export const t = Object.fromEntries(
  Object.values(op).map((operation) => [operation.name, (...operands: Operand[]) => apply(operation, operands)]),
) as Record<keyof typeof op, (...operands: Operand[]) => Term>;

export const allOf = (conditions: readonly Term[]): Term => conditions.reduce((x, y) => t.and(x, y), TRUE);
export const anyOf = (conditions: readonly Term[]): Term => conditions.reduce((x, y) => t.or(x, y), FALSE);

export const implies = (x: Term, y: Term): Term => t.or(t.not(x), y);

export const convert = (to: ScalarKind, x: Term): Term =>
  x.scalar === to ? x : t[`to${to[0].toUpperCase()}${to.slice(1)}` as keyof typeof op](x);

const like = (model: Term, value: Lane): Term => constant(model.scalar, value);
const unsigned = (x: Term): Term => convert(kindOf('unsigned', bitsOf(x.scalar)), x);

export const isFiniteReal = (x: Term): Term => t.less(t.abs(x), Infinity);

const wordsOf = (x: Term): Term[] =>
  x.scalar === 'double' ? [t.high(x), t.low(x)] : [t.floatBitsToUint(convert('float', x))];

export const hasSignBit = (x: Term): Term => t.less(t.toInt(wordsOf(x)[0]), 0);

/** As `Object.is`: the zeros differ, and every NaN is the same. */
export function isSame(x: Term, y: Term): Term {
  if (x === y) return TRUE;
  if (!isReal(x.scalar)) return t.equal(x, y);
  const others = wordsOf(y);
  return t.or(allOf(wordsOf(x).map((word, index) => t.equal(word, others[index]))), t.and(t.isNan(x), t.isNan(y)));
}

type Meaning = (...terms: Term[]) => Term;

const smaller: Meaning = (x, y) => t.select(t.less(y, x), y, x);
const larger: Meaning = (x, y) => t.select(t.less(x, y), y, x);
const choosing =
  (choose: Meaning): Meaning =>
  (x, y) =>
    promotedKind(x.scalar) === 'float' ? t.select(t.isNan(x), y, choose(x, y)) : choose(x, y);

const COMMON: Record<string, Meaning> = {
  notEqual: (x, y) => t.not(t.equal(x, y)),
  min: choosing(smaller),
  max: choosing(larger),
  clamp: (x, low, high) => t.min(t.max(x, low), high),
  sign: (x) => t.select(t.less(x, 0), -1, t.select(t.less(0, x), like(x, 1), 0)),
  toBool: (x) => t.notEqual(x, 0),
  held: (x) => t.toFloat(x),
  promote: (x) => convert(promotedKind(x.scalar), x),
};

const placesOf = (x: Term): number[] => range(bitsOf(x.scalar));
const bitAt = (x: Term, place: number): Term => t.and(t.shiftRight(x, place), 1);

/** In this order, the sum for each word is a part of the sum for both, which the solver need not then find. */
const sumByHalves = (terms: readonly Term[]): Term =>
  terms.length === 1
    ? terms[0]
    : t.add(sumByHalves(terms.slice(0, terms.length / 2)), sumByHalves(terms.slice(terms.length / 2)));

/** The last of the places at which x has a one, or -1. */
const lastOne = (x: Term, places: number[]): Term =>
  places.reduce((found, place) => t.select(t.toBool(bitAt(x, place)), place, found), constant('int', -1));

function fieldOf(x: Term, offset: Term, size: Term): [start: Term, length: Term] {
  const start = t.min(unsigned(offset), bitsOf(x.scalar));
  return [start, t.min(unsigned(size), t.subtract(bitsOf(x.scalar), start))];
}

const lowOnes = (x: Term, count: Term): Term =>
  t.select(t.less(count, bitsOf(x.scalar)), t.not(t.shiftLeft(like(x, -1), count)), -1);

const zeroCount = (x: Term, count: Term): Term => t.select(t.equal(x, 0), bitsOf(x.scalar), convert(x.scalar, count));

const INTEGERS: Record<string, Meaning> = {
  ...COMMON,
  lessEqual: (x, y) => t.not(t.less(y, x)),
  negate: (x) => t.subtract(0, x),
  abs: (x) => t.select(t.less(x, 0), t.negate(x), x),
  carry: (x, y) => convert(x.scalar, t.less(t.not(x), y)),
  borrow: (x, y) => convert(x.scalar, t.less(x, y)),
  bitCount: (x) => sumByHalves(placesOf(x).map((place) => convert('int', bitAt(x, place)))),
  bitfieldReverse: (x) => placesOf(x).reduce((sum, place) => t.or(t.shiftLeft(sum, 1), bitAt(x, place)), like(x, 0)),
  findLSB: (x) => lastOne(x, placesOf(x).reverse()),
  findMSB: (x) => lastOne(isSigned(x.scalar) ? t.select(t.less(x, 0), t.not(x), x) : x, placesOf(x)),
  bitfieldExtract(x, offset, size) {
    const [start, length] = fieldOf(x, offset, size);
    const [lowered, mask] = [t.shiftRight(x, start), lowOnes(x, length)];
    const signBit = t.xor(mask, convert(x.scalar, t.shiftRight(unsigned(mask), 1)));
    const field = t.and(lowered, mask);
    return isSigned(x.scalar) ? t.select(t.toBool(t.and(lowered, signBit)), t.or(field, t.not(mask)), field) : field;
  },
  bitfieldInsert(base, inserted, offset, size) {
    const [start, length] = fieldOf(base, offset, size);
    const mask = t.shiftLeft(lowOnes(base, length), start);
    return t.or(t.and(base, t.not(mask)), t.and(t.shiftLeft(inserted, start), mask));
  },
  countLeadingZeros: (x) => zeroCount(x, t.subtract(bitsOf(x.scalar) - 1, t.findMSB(unsigned(x)))),
  countTrailingZeros: (x) => zeroCount(x, t.findLSB(x)),
  divideInWgsl: (x, y) => t.select(t.equal(y, 0), x, t.divide(x, y)),
  remainderInWgsl: (x, y) => t.select(t.equal(y, 0), y, t.remainder(x, y)),
};

/** The evaluator computes in doubles, and rounds once at the end. */
const inDoubles =
  (formula: Meaning): Meaning =>
  (x) =>
    convert(x.scalar, formula(convert('double', x)));

const smoothstep: Meaning = (start, end, x) => {
  const ratio = smaller(larger(t.divide(t.subtract(x, start), t.subtract(end, start)), like(x, 0)), like(x, 1));
  return t.multiply(t.multiply(ratio, ratio), t.subtract(3, t.multiply(2, ratio)));
};

/** A float that is not whole is cut, and one out of range wraps. */
const hold =
  (to: ScalarKind): Meaning =>
  (x) =>
    t.select(t.less(t.abs(x), 2 ** 63), convert(to, t.toInt64(x)), 0);

const width =
  (across: keyof typeof op, up: keyof typeof op): Meaning =>
  (x) =>
    t.add(t.abs(t[across](x)), t.abs(t[up](x)));

export function floatToHalf(x: Term): Term {
  const size = t.abs(x);
  const exponent = t.select(t.less(size, 2 ** -14), -14, t.subtract(t.frexpExponent(size), 1));
  const significand = t.toInt(t.min(t.roundEven(t.ldexp(size, t.subtract(10, exponent))), 0x7c00));
  const bits = t.min(t.add(significand, t.shiftLeft(t.add(exponent, 14), 10)), 0x7c00);
  // The executor's NaN has no sign. A solver's may, and the half is a NaN with either.
  return t.toUint(t.or(t.select(t.isNan(x), 0x7e00, bits), t.select(hasSignBit(x), constant('int', 0x8000), 0)));
}

export function halfToFloat(bits: Term): Term {
  const [field, fraction] = [t.toInt(t.and(t.shiftRight(bits, 10), 31)), t.and(bits, 1023)];
  const special = t.select(t.toBool(fraction), Number.NaN, constant('float', Infinity));
  const significand = t.toFloat(t.select(t.toBool(field), t.or(fraction, 1024), fraction));
  const size = t.select(t.equal(field, 31), special, t.ldexp(significand, t.subtract(t.max(field, 1), 25)));
  return t.select(t.toBool(t.and(bits, 0x8000)), t.negate(size), size);
}

const REALS: Record<string, Meaning> = {
  ...COMMON,
  subtract: (x, y) => t.add(x, t.negate(y)),
  lessEqual: (x, y) => t.or(t.less(x, y), t.equal(x, y)),
  isNan: (x) => t.notEqual(x, x),
  isInf: (x) => t.equal(t.abs(x), Infinity),
  saturate: (x) => t.select(t.less(0, x), smaller(x, like(x, 1)), 0),
  round: (x) => t.roundEven(x),
  floorFinite: (x) => t.select(isFiniteReal(x), t.floor(x), Number.NaN),
  floorToInt: (x) => t.toInt(t.floor(x)),
  fract: (x) => t.subtract(x, t.floor(x)),
  modf(x) {
    const size = t.select(t.isInf(x), 0, t.abs(t.subtract(x, t.trunc(x))));
    return t.select(hasSignBit(x), t.negate(size), size);
  },
  mod: (x, y) => t.subtract(x, t.multiply(y, t.floor(t.divide(x, y)))),
  remainderInWgsl: (x, y) => t.subtract(x, t.multiply(y, t.trunc(t.divide(x, y)))),
  mix: (x, y, weight) => t.add(t.multiply(x, t.subtract(1, weight)), t.multiply(y, weight)),
  step: (edge, x) => t.select(t.less(x, edge), like(x, 0), 1),
  smoothstep,
  smoothstepRising: (start, end, x) => t.select(t.less(start, end), smoothstep(start, end, x), Number.NaN),
  reciprocal: (x) => t.divide(1, x),
  inverseSqrt: inDoubles((x) => t.divide(1, t.sqrt(x))),
  multiplyAdd: (x, y, z) => t.add(t.multiply(x, y), z),
  setLess: (x, y) => t.toFloat(t.less(x, y)),
  setGreaterEqual: (x, y) => t.toFloat(t.lessEqual(y, x)),
  setEqual: (x, y) => t.toFloat(t.equal(x, y)),
  setNotEqual: (x, y) => t.toFloat(t.notEqual(x, y)),
  selectNegative: (test, x, y) => t.select(t.less(test, 0), x, y),
  opaque: (x) => x,
  head: (x) => t.toFloat(x),
  tail: (x) => t.select(isFiniteReal(t.head(x)), t.toFloat(t.subtract(x, t.toDouble(t.head(x)))), 0),
  joinPair: (x, y) => t.select(t.equal(y, 0), t.toDouble(x), t.add(t.toDouble(x), t.toDouble(y))),
  holdBool: (x) => t.less(0, t.abs(x)),
  holdInt: hold('int'),
  holdUint: hold('uint'),
  quantizeToF16: (x) => halfToFloat(floatToHalf(x)),
  fwidth: width('dFdx', 'dFdy'),
  fwidthFine: width('dFdxFine', 'dFdyFine'),
  fwidthCoarse: width('dFdxCoarse', 'dFdyCoarse'),
};

const FLOATS: Record<string, Meaning> = {
  ...REALS,
  fma: REALS.multiplyAdd,
  radians: inDoubles((x) => t.divide(t.multiply(x, Math.PI), 180)),
  degrees: inDoubles((x) => t.divide(t.multiply(x, 180), Math.PI)),
};

/** The evaluator computes these for halves as it does for floats, and then rounds again. */
const BY_WAY_OF_FLOATS =
  `inverseSqrt radians degrees sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp log
  exp2 log2 pow`.split(/\s+/);

const HALVES: Record<string, Meaning> = {
  ...REALS,
  ...Object.fromEntries(
    BY_WAY_OF_FLOATS.map((name): [string, Meaning] => [
      name,
      (...all) => t.toFloat16(t[name as keyof typeof op](...all.map((x) => t.toFloat(x)))),
    ]),
  ),
  fma: REALS.multiplyAdd,
  sqrt: inDoubles((x) => t.sqrt(x)),
  smoothstep(start, end, x) {
    const ratio = t.clamp(t.divide(t.subtract(x, start), t.subtract(end, start)), 0, 1);
    return t.multiply(t.multiply(ratio, ratio), t.subtract(3, t.multiply(2, ratio)));
  },
};

const MEANINGS: Partial<Record<ScalarKind, Record<string, Meaning>>> = {
  float16: HALVES,
  float: FLOATS,
  double: REALS,
};

export const isConversion = ({ operation: { name } }: Overload): boolean => /^to[A-Z]/.test(name);

/** An operation that no table here defines is a primitive. */
export function laneMeaning(overload: Overload, terms: readonly Term[]): Term {
  const { operation, scalar, result } = overload;
  const [x] = terms;
  const meaning = (MEANINGS[scalar] ?? INTEGERS)[operation.name];
  if (meaning) return meaning(...terms);
  if (operation.parts?.[0] === op.promote) return convert(result, x);
  if (operation.variantOf && isConversion(overload)) {
    return t.select(t.isNan(x), 0, convert(result, t.clamp(x, ...convertibleRange(scalar, result))));
  }
  if (operation.variantOf) return convert(result, apply(operation.variantOf, terms));
  if (scalar === 'bool' && isConversion(overload)) return t.select(x, constant(result, 1), 0);
  return primitive(overload, terms);
}

/** Where GLSL gives no result: `undefinedWhen` of the executor, as a term. */
export function undefinedTerm({ key, operation, scalar }: Overload, [x, y, z, w]: readonly Term[]): Term {
  const isOutside = (offset: Term, size: Term): Term =>
    anyOf([offset, size, t.add(offset, size)].map((bound) => t.less(32, unsigned(bound))));
  const isBeyond = (least: number, limit: number): Term =>
    t.not(t.and(t.lessEqual(least, convert('float', x)), t.less(convert('float', x), limit)));
  if (key === 'toInt.float' || key === 'toInt.float16' || key === 'floorToInt.float')
    return isBeyond(-(2 ** 31), 2 ** 31);
  if (key === 'toUint.float' || key === 'toUint.float16') return isBeyond(0, 2 ** 32);
  if (operation === op.remainder && bitsOf(scalar) < 64) return t.or(t.less(x, 0), t.lessEqual(y, 0));
  if (scalar !== 'int' && scalar !== 'uint') return FALSE;
  if (operation === op.shiftLeft || operation === op.shiftRight) return t.lessEqual(32, y);
  if (key === 'divide.int') return t.or(t.equal(y, 0), t.and(t.equal(x, -(2 ** 31)), t.equal(y, -1)));
  if (key === 'divide.uint') return t.equal(y, 0);
  if (operation === op.bitfieldExtract) return isOutside(y, z);
  return operation === op.bitfieldInsert ? isOutside(z, w) : FALSE;
}
