// Turns terms into circuits.

import type { Lane, Overload } from '../../../src/ir/operation.ts';
import { bitsOf, isReal, isSigned, type ScalarKind } from '../../../src/ir/scalars.ts';
import { range } from '../../../src/ir/types.ts';
import { toBits } from '../../../test/rules/checker/inputs.ts';
import { isConversion } from '../meanings/lanes.ts';
import { Inexpressible, subterms, type Term } from '../terms.ts';
import { type Bit, OFF, ON } from './gates.ts';
import { type Bits, bitsOfValue, inverted, resized, top } from './integers.ts';
import { Circuits, type Rounding } from './reals.ts';

export const widthOf = (scalar: ScalarKind): number => (scalar === 'bool' ? 1 : bitsOf(scalar));

export const bitsOfLane = (scalar: ScalarKind, lane: Lane): Bit[] => bitsOfValue(toBits(scalar, lane), widthOf(scalar));

type Circuit = (c: Circuits, operands: Bits[], overload: Overload) => Bits;

const bitwise =
  (gate: 'and' | 'or' | 'xor'): Circuit =>
  (c, [x, y]) =>
    x.map((bit, place) => c[gate](bit, y[place]));

const same: Circuit = (_, operands) => operands.flat();

const ANY_KIND: Record<string, Circuit> = {
  ...{ floatBitsToUint: same, uintBitsToFloat: same, joinInt64: same, joinUint64: same, joinDouble: same },
  ...{ float16BitsToUint: same, uintBitsToFloat16: same },
  low: (_, [x]) => x.slice(0, 32),
  high: (_, [x]) => x.slice(32),
  select: (c, [[test], x, y]) => c.select(test, x, y),
};

const fillOf = (x: Bits, { scalar }: Overload): Bit => (isSigned(scalar) ? top(x) : OFF);
const countFor = (x: Bits, count: Bits): Bits => count.slice(0, Math.log2(x.length));

function division(c: Circuits, [x, y]: Bits[], overload: Overload): Bits[] {
  const [first, second] = [x, y].map((bits) => fillOf(bits, overload));
  const [quotient, remainder] = c.divide(c.negateIf(first, x), c.negateIf(second, y));
  return [c.negateIf(c.and(c.xor(first, second), c.any(y)), quotient), c.negateIf(first, remainder)];
}

const INTEGERS: Record<string, Circuit> = {
  ...ANY_KIND,
  ...{ and: bitwise('and'), or: bitwise('or'), xor: bitwise('xor') },
  not: (_, [x]) => inverted(x),
  add: (c, [x, y]) => c.add(x, y),
  subtract: (c, [x, y]) => c.subtract(x, y),
  multiply: (c, [x, y]) => c.multiply(x, y),
  multiplyHigh(c, operands, overload) {
    const [x, y] = operands.map((bits) => resized(bits, 2 * bits.length, fillOf(bits, overload)));
    return c.multiply(x, y).slice(x.length / 2);
  },
  divide: (...all) => division(...all)[0],
  remainder: (...all) => division(...all)[1],
  shiftLeft: (c, [x, count]) => c.shiftLeft(x, countFor(x, count)),
  shiftRight: (c, [x, count], overload) => c.shiftRight(x, countFor(x, count), fillOf(x, overload)),
  equal: (c, [x, y]) => [c.equal(x, y)],
  less: (c, [x, y], { scalar }) => [c.less(x, y, isSigned(scalar))],
};

const toWhole: Circuit = (c, [x], { operation }) => c.roundToWhole(x, operation.name as Rounding);

const REALS: Record<string, Circuit> = {
  ...ANY_KIND,
  ...{ floor: toWhole, ceil: toWhole, trunc: toWhole, roundEven: toWhole },
  negate: (_, [x]) => x.with(-1, -top(x)),
  abs: (_, [x]) => x.with(-1, OFF),
  add: (c, [x, y]) => c.addReals(x, y),
  multiply: (c, [x, y]) => c.multiplyReals(x, y),
  divide: (c, [x, y]) => c.divideReals(x, y),
  ldexp: (c, [x, power], { scalar }) => c.ldexp(x, power, scalar === 'float'),
  frexp: (c, [x]) => c.frexp(x)[0],
  frexpExponent: (c, [x]) => c.frexp(x)[1],
  equal: (c, [x, y]) => [c.equalReals(x, y)],
  less: (c, [x, y]) => [c.lessReals(x, y)],
};

const conversion: Circuit = (c, [x], overload) => {
  const { scalar, result } = overload;
  const width = bitsOf(result);
  if (isReal(scalar)) return isReal(result) ? c.realToReal(x, width) : c.realToInteger(x, isSigned(result), width);
  return isReal(result) ? c.integerToReal(x, isSigned(scalar), width) : resized(x, width, fillOf(x, overload));
};

export const circuitOf = (overload: Overload): Circuit | undefined =>
  isConversion(overload) ? conversion : (isReal(overload.scalar) ? REALS : INTEGERS)[overload.operation.name];

export interface Blasted {
  readonly circuits: Circuits;
  readonly bits: ReadonlyMap<Term, Bits>;
  /** What must hold of the terms that were left uninterpreted. */
  readonly consistency: Bit;
  /** The names of their operations. */
  readonly uninterpreted: readonly string[];
}

/**
 * A term that has no circuit, or that `isUninterpreted` picks, may have any value, so long as equal operands give
 * equal results. `given` has the bits of those unknowns that are not to be inputs.
 */
export function blast(
  roots: readonly Term[],
  isUninterpreted: (term: Term) => boolean = () => false,
  given: ReadonlyMap<Term, Bits> = new Map(),
  circuits = new Circuits(),
): Blasted {
  const bits = new Map(given);
  const bitsOfTerm = (term: Term): Bits => bits.get(term) as Bits;
  const free: Term[] = [];
  let consistency = ON;
  const areEqual = (first: readonly Term[], second: readonly Term[]): Bit =>
    circuits.equal(first.flatMap(bitsOfTerm), second.flatMap(bitsOfTerm));

  for (const term of subterms(roots)) {
    const { scalar, value, overload, args } = term;
    if (bits.has(term)) continue;
    if (overload?.operation.derivative) throw new Inexpressible('it reads other pixels');
    const circuit = overload && !isUninterpreted(term) && circuitOf(overload);
    if (value !== undefined) bits.set(term, bitsOfLane(scalar, value));
    else if (circuit) bits.set(term, circuit(circuits, args.map(bitsOfTerm), overload));
    else
      bits.set(
        term,
        range(widthOf(scalar)).map(() => circuits.input()),
      );
    if (!overload || circuit) continue;
    for (const other of free.filter((own) => own.overload === overload)) {
      const orders = overload.operation.commutative ? [args, args.toReversed()] : [args];
      const isAlike = circuits.any(orders.map((order) => areEqual(order, other.args)));
      consistency = circuits.and(consistency, circuits.or(-isAlike, areEqual([term], [other])));
    }
    free.push(term);
  }
  return { circuits, bits, consistency, uninterpreted: [...new Set(free.map(({ name }) => name))] };
}
