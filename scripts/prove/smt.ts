// The operations in SMT-LIB. This is a second definition beside the evaluators, and a test holds it to them.
// Integers are bit-vectors, and reals are IEEE 754 values that remember their bits where they were made from bits.

import { doubleToBits, floatToBits } from '../../src/ir/ieee.ts';
import type { Lane, Overload } from '../../src/ir/operation.ts';
import type { ScalarKind } from '../../src/ir/scalars.ts';
import { isReal, isWide } from '../../src/ir/scalars.ts';
import { range } from '../../src/ir/types.ts';
import { Inexpressible, type Language } from './unfold.ts';

type Meaning = (...terms: string[]) => string;

export const widthOf = (scalar: ScalarKind): number => (isWide(scalar) ? 64 : 32);
const isSigned = (scalar: ScalarKind): boolean => scalar.startsWith('int');
const formatOf = (scalar: ScalarKind): string => (scalar === 'float' ? '8 24' : '11 53');
const bits = (value: Lane, width: number): string => `(_ bv${BigInt.asUintN(width, BigInt(value))} ${width})`;
const slice = (x: string, high: number, low: number): string => `((_ extract ${high} ${low}) ${x})`;
const fromBits = (scalar: ScalarKind, x: string): string => `((_ to_fp ${formatOf(scalar)}) ${x})`;
const widened = (scalar: ScalarKind, x: string, by: number): string =>
  `((_ ${isSigned(scalar) ? 'sign' : 'zero'}_extend ${by}) ${x})`;

export function sortOf(scalar: ScalarKind): string {
  if (scalar === 'bool') return 'Bool';
  return isReal(scalar) ? `(_ FloatingPoint ${formatOf(scalar)})` : `(_ BitVec ${widthOf(scalar)})`;
}

export function literal(scalar: ScalarKind, lane: Lane): string {
  if (scalar === 'bool') return lane ? 'true' : 'false';
  if (!isReal(scalar)) return bits(lane, widthOf(scalar));
  return fromBits(scalar, bits((scalar === 'float' ? floatToBits : doubleToBits)(Number(lane)), widthOf(scalar)));
}

const applying =
  (name: string): Meaning =>
  (...terms) =>
    `(${name} ${terms.join(' ')})`;

const named = (table: Record<string, string>): Record<string, Meaning> =>
  Object.fromEntries(Object.entries(table).map(([operation, name]) => [operation, applying(name)]));

function choices(less: Meaning, yields: Meaning = () => 'false'): Record<string, Meaning> {
  const min: Meaning = (x, y) => `(ite (or ${less(y, x)} ${yields(x)}) ${y} ${x})`;
  const max: Meaning = (x, y) => `(ite (or ${less(x, y)} ${yields(x)}) ${y} ${x})`;
  return { min, max, clamp: (x, low, high) => min(max(x, low), high) };
}

function integerMeanings(scalar: ScalarKind): Record<string, Meaning> {
  const width = widthOf(scalar);
  const sign = isSigned(scalar) ? 's' : 'u';
  const own = (value: number): string => bits(value, width);
  const bit = (x: string, place: number): string => `(= ${slice(x, place, place)} #b1)`;
  const count = (x: string): string => `(bvand ${widened('uint', x, width - 32)} ${own(width - 1)})`;
  const atMost = (x: string, most: string): string => `(ite (bvult ${x} ${most}) ${x} ${most})`;
  const field = (offset: string, size: string): string[] => {
    const start = atMost(widened('uint', offset, width - 32), own(width));
    return [start, atMost(widened('uint', size, width - 32), `(bvsub ${own(width)} ${start})`)];
  };
  const find = (x: string, places: number[]): string =>
    places.reduce((rest, place) => `(ite ${bit(x, place)} ${bits(place, 32)} ${rest})`, bits(-1, 32));
  const right = sign === 's' ? 'bvashr' : 'bvlshr';
  return {
    ...named({ add: 'bvadd', subtract: 'bvsub', negate: 'bvneg', multiply: 'bvmul', remainder: `bv${sign}rem` }),
    ...named({ and: 'bvand', or: 'bvor', xor: 'bvxor', not: 'bvnot', less: `bv${sign}lt`, lessEqual: `bv${sign}le` }),
    ...choices(applying(`bv${sign}lt`)),
    divide: (x, y) => `(ite (= ${y} ${own(0)}) ${own(-1)} (bv${sign}div ${x} ${y}))`,
    abs: (x) => `(ite (bvslt ${x} ${own(0)}) (bvneg ${x}) ${x})`,
    sign: (x) => `(ite (bvslt ${x} ${own(0)}) ${own(-1)} (ite (= ${x} ${own(0)}) ${x} ${own(1)}))`,
    shiftLeft: (x, y) => `(bvshl ${x} ${count(y)})`,
    shiftRight: (x, y) => `(${right} ${x} ${count(y)})`,
    carry: (x, y) =>
      widened('uint', slice(`(bvadd ${widened('uint', x, 1)} ${widened('uint', y, 1)})`, width, width), width - 1),
    borrow: (x, y) => `(ite (bvult ${x} ${y}) ${own(1)} ${own(0)})`,
    multiplyHigh: (x, y) =>
      slice(`(bvmul ${widened(scalar, x, width)} ${widened(scalar, y, width)})`, 2 * width - 1, width),
    bitCount: (x) => applying('bvadd')(...range(width).map((place) => widened('uint', slice(x, place, place), 31))),
    bitfieldReverse: (x) => applying('concat')(...range(width).map((place) => slice(x, place, place))),
    findLSB: (x) => find(x, range(width).reverse()),
    findMSB: (x) => find(sign === 's' ? `(bvxor ${x} (bvashr ${x} ${own(width - 1)}))` : x, range(width)),
    bitfieldExtract(x, offset, size) {
      const [start, length] = field(offset, size);
      const rest = `(bvsub ${own(width)} ${length})`;
      return `(ite (= ${length} ${own(0)}) ${own(0)} (${right} (bvshl ${x} (bvsub ${rest} ${start})) ${rest}))`;
    },
    bitfieldInsert(base, inserted, offset, size) {
      const [start, length] = field(offset, size);
      const mask = `(bvshl (bvnot (bvshl ${own(-1)} ${length})) ${start})`;
      return `(bvor (bvand ${base} (bvnot ${mask})) (bvand (bvshl ${inserted} ${start}) ${mask}))`;
    },
  };
}

function realMeanings(scalar: ScalarKind): Record<string, Meaning> {
  const own = (value: number): string => literal(scalar, value);
  const [add, subtract, multiply, divide] = ['add', 'sub', 'mul', 'div'].map((name) => applying(`fp.${name} RNE`));
  const [floor, trunc] = ['RTN', 'RTZ'].map((mode) => applying(`fp.roundToIntegral ${mode}`));
  const set =
    (test: string): Meaning =>
    (x, y) =>
      `(ite (${test} ${x} ${y}) ${own(1)} ${own(0)})`;
  const unfused: Meaning = (x, y, z) => add(multiply(x, y), z);
  const extremes = choices(applying('fp.lt'), scalar === 'float' ? applying('fp.isNaN') : undefined);
  return {
    ...{ add, subtract, multiply, divide, floor, trunc, multiplyAdd: unfused, opaque: (x) => x },
    ...named({ negate: 'fp.neg', abs: 'fp.abs', sqrt: 'fp.sqrt RNE', isNan: 'fp.isNaN', isInf: 'fp.isInfinite' }),
    ...named({ ceil: 'fp.roundToIntegral RTP', round: 'fp.roundToIntegral RNE', roundEven: 'fp.roundToIntegral RNE' }),
    ...named({ less: 'fp.lt', lessEqual: 'fp.leq', equal: 'fp.eq' }),
    ...extremes,
    notEqual: (x, y) => `(not (fp.eq ${x} ${y}))`,
    fma: scalar === 'double' ? applying('fp.fma RNE') : unfused,
    reciprocal: (x) => divide(own(1), x),
    floorFinite: (x) => `(ite (fp.isInfinite ${x}) ${own(Number.NaN)} ${floor(x)})`,
    fract: (x) => subtract(x, floor(x)),
    modf(x) {
      const size = `(ite (fp.isInfinite ${x}) ${own(0)} (fp.abs ${subtract(x, trunc(x))}))`;
      return `(ite (fp.isNegative ${x}) (fp.neg ${size}) ${size})`;
    },
    mod: (x, y) => subtract(x, multiply(y, floor(divide(x, y)))),
    mix: (x, y, weight) => add(multiply(x, subtract(own(1), weight)), multiply(y, weight)),
    floorToInt: (x) => convert(scalar, 'int', floor(x)),
    step: (edge, x) => `(ite (fp.lt ${x} ${edge}) ${own(0)} ${own(1)})`,
    sign: (x) => `(ite (fp.lt ${x} ${own(0)}) ${own(-1)} ${set('fp.gt')(x, own(0))})`,
    saturate: (x) => `(ite (fp.gt ${x} ${own(0)}) ${extremes.min(x, own(1))} ${own(0)})`,
    setLess: set('fp.lt'),
    setGreaterEqual: set('fp.geq'),
    setEqual: set('fp.eq'),
    setNotEqual: (x, y) => `(ite (fp.eq ${x} ${y}) ${own(0)} ${own(1)})`,
    selectNegative: (test, x, y) => `(ite (fp.lt ${test} ${own(0)}) ${x} ${y})`,
  };
}

function convert(from: ScalarKind, to: ScalarKind, x: string): string {
  if (from === 'bool') return `(ite ${x} ${literal(to, 1)} ${literal(to, 0)})`;
  if (to === 'bool') return isReal(from) ? `(not (fp.isZero ${x}))` : `(distinct ${x} ${literal(from, 0)})`;
  if (isReal(to)) return `((_ to_fp${from.startsWith('uint') ? '_unsigned' : ''} ${formatOf(to)}) RNE ${x})`;
  const width = widthOf(to);
  if (!isReal(from)) return width > widthOf(from) ? widened(from, x, 32) : slice(x, width - 1, 0);
  const least = isSigned(to) ? -(1n << BigInt(width - 1)) : 0n;
  const beyond = least + (1n << BigInt(width));
  const inRange = `((_ fp.to_${isSigned(to) ? 's' : 'u'}bv ${width}) RTZ ${x})`;
  const capped = `(ite (fp.geq ${x} ${literal(from, beyond)}) ${literal(to, beyond - 1n)} ${inRange})`;
  return `(ite (fp.isNaN ${x}) ${literal(to, 0)} (ite (fp.leq ${x} ${literal(from, least)}) ${literal(to, least)} ${capped}))`;
}

/** Where GLSL gives no result: `undefinedWhen` of the executor, as a term. */
export function undefinedTerm(
  { key, operation, scalar }: Overload,
  [x, y, z, w]: readonly string[],
): string | undefined {
  const word = (value: number): string => bits(value, 32);
  const outside = (offset: string, size: string): string =>
    `(or (bvugt ${offset} ${word(32)}) (bvugt ${size} ${word(32)}) (bvugt (bvadd ${offset} ${size}) ${word(32)}))`;
  const notWithin = (least: number, beyond: number): string =>
    `(not (and (fp.geq ${x} ${literal('float', least)}) (fp.lt ${x} ${literal('float', beyond)})))`;
  if (key === 'toInt.float' || key === 'floorToInt.float') return notWithin(-(2 ** 31), 2 ** 31);
  if (key === 'toUint.float') return notWithin(0, 2 ** 32);
  if (scalar !== 'int' && scalar !== 'uint') return undefined;
  if (operation.name.startsWith('shift')) return `(bvuge ${y} ${word(32)})`;
  if (key === 'divide.int') return `(or (= ${y} ${word(0)}) (and (= ${x} ${word(2 ** 31)}) (= ${y} ${word(-1)})))`;
  if (key === 'remainder.int') return `(or (bvslt ${x} ${word(0)}) (bvsle ${y} ${word(0)}))`;
  if (key === 'divide.uint' || key === 'remainder.uint') return `(= ${y} ${word(0)})`;
  if (operation.name === 'bitfieldExtract') return outside(y, z);
  return operation.name === 'bitfieldInsert' ? outside(z, w) : undefined;
}

/** Collects the declarations and definitions of one query. */
export class Script implements Language {
  readonly lines: string[] = [];
  /** While this term is true, an undefined result is any value at all. */
  poison = 'false';
  readonly #bits = new Map<string, string>();

  constant = literal;

  /** A new unknown. */
  declare(scalar: ScalarKind): [term: string, name: string] {
    const name = `v${this.lines.length}`;
    this.lines.push(
      `(declare-const ${name} ${sortOf(scalar === 'float' ? 'uint' : isWide(scalar) ? 'uint64' : scalar)})`,
    );
    return [isReal(scalar) ? this.#fromBits(scalar, name) : name, name];
  }

  operation(overload: Overload, operands: string[][]): string[] {
    const { name, sizes } = overload.operation;
    if (!sizes)
      return operands[0].map((_, lane) =>
        this.#lane(
          overload,
          operands.map((lanes) => lanes[lane]),
        ),
      );
    if (name === 'any' || name === 'all') return [applying(name === 'any' ? 'or' : 'and')(...operands[0])];
    if (!/^dot\d$/.test(name)) throw new Inexpressible(`${name} has no definition in SMT-LIB`);
    const { add, multiply } = realMeanings(overload.scalar);
    const [left, right] = operands;
    return [
      this.#define(
        overload.result,
        left.map((x, lane) => multiply(x, right[lane])).reduce((x, y) => add(x, y)),
      ),
    ];
  }

  #define(scalar: ScalarKind, term: string): string {
    const name = `v${this.lines.length}`;
    this.lines.push(`(define-fun ${name} () ${sortOf(scalar)} ${term})`);
    return name;
  }

  #fromBits(scalar: ScalarKind, pattern: string): string {
    const name = this.#define(scalar, fromBits(scalar, pattern));
    this.#bits.set(name, pattern);
    return name;
  }

  #bitsOf(scalar: ScalarKind, x: string): string {
    if (!isReal(scalar)) return x;
    const quiet = bits((scalar === 'float' ? floatToBits : doubleToBits)(Number.NaN), widthOf(scalar));
    return this.#bits.get(x) ?? `(ite (fp.isNaN ${x}) ${quiet} (fp.to_ieee_bv ${x}))`;
  }

  #lane(overload: Overload, terms: string[]): string {
    const { result, operation } = overload;
    const pattern = /^join(Double|U?[iI]nt64)$|^uintBitsToFloat$/.test(operation.name)
      ? terms.reduce((low, high) => `(concat ${high} ${low})`)
      : undefined;
    if (pattern && isReal(result)) return this.#fromBits(result, pattern);
    const value = pattern ?? this.#meaning(overload, terms);
    const isUndefined = undefinedTerm(overload, terms);
    if (!isUndefined || this.poison === 'false') return this.#define(result, value);
    const [noise] = this.declare(result);
    return this.#define(result, `(ite (and ${this.poison} ${isUndefined}) ${noise} ${value})`);
  }

  #meaning({ operation: { name }, scalar, result }: Overload, terms: string[]): string {
    const [x] = terms;
    if (/^to[A-Z]|^held$|^head$|^holdBool$/.test(name)) return convert(scalar, result, x);
    // A float that is not whole is cut, and one out of range wraps.
    if (name.startsWith('hold')) return slice(`((_ fp.to_sbv 130) RTZ ${x})`, 31, 0);
    if (name === 'floatBitsToUint' || name === 'low') return slice(this.#bitsOf(scalar, x), 31, 0);
    if (name === 'high') return slice(this.#bitsOf(scalar, x), 63, 32);
    const own =
      scalar === 'bool'
        ? named({ and: 'and', or: 'or', xor: 'xor', not: 'not' })
        : (isReal(scalar) ? realMeanings : integerMeanings)(scalar);
    const meaning = { ...named({ select: 'ite', equal: '=', notEqual: 'distinct' }), ...own }[name];
    if (!meaning) throw new Inexpressible(`${name} has no definition in SMT-LIB`);
    return meaning(...terms);
  }
}
