// Finds constants that a rule's guard, `when`, accepts. A guard that lets too much through goes wrong at its edge,
// so the search moves each constant until the guard refuses, and keeps the last value that it took.

import { Builder } from '../../../src/ir/builder.ts';
import { ldexp } from '../../../src/ir/ieee.ts';
import type { Node } from '../../../src/ir/module.ts';
import { fit, type Lane, type Overload } from '../../../src/ir/operation.ts';
import { bitsOf, isLong, isReal, type ScalarKind } from '../../../src/ir/scalars.ts';
import { lanesOf } from '../../../src/ir/simplify.ts';
import { type NumericType, range } from '../../../src/ir/types.ts';
import { repeatsOperand } from '../../../src/lower/repeated-operands.ts';
import { procedureComputing } from '../../../src/lower/trial.ts';
import type { Rule } from '../../../src/pipeline/rule.ts';
import { edgesOf, fromBits, fromRank, type Operands, operandSource, picker, poolOf, rankOf } from './inputs.ts';
import { isInDomain } from './promise.ts';
import { withConstants } from './sample.ts';

const VARIANTS = 16;
/** How many of the accepted values are kept at each end of the negative ones, and of the others. */
const AT_EACH_END = 2;

function likelyConstants(scalar: ScalarKind): Lane[] {
  const powers = range(64).flatMap((power) => [2n ** BigInt(power), 2n ** BigInt(power) - 1n]);
  const wholes = [...range(12).map(BigInt), ...powers, 1000n, 65521n, 10n ** 9n + 7n, 10n ** 18n];
  const values = isLong(scalar) ? wholes : [...wholes.map(Number), ...(isReal(scalar) ? [0.25, -8] : [])];
  return [...edgesOf(scalar), ...values.map(fit[scalar]), ...poolOf(scalar, 'pattern').slice(0, 100)];
}

export const constantsIn = (operands: readonly Node[]) =>
  operands.map((operand) => (operand.kind === 'constant' ? lanesOf(operand) : undefined));

const distinct = (found: Node[][]): Node[][] => [
  ...new Map(found.map((operands) => [operands.map(({ id }) => id).join(), operands])).values(),
];

const ladders = new Map<ScalarKind, bigint[]>();

/** Ranks in rising order, among them those of every power of two. */
function ladderOf(scalar: ScalarKind): bigint[] {
  if (!ladders.has(scalar)) {
    const powers = range(bitsOf(scalar) + 1).map((power) => 1n << BigInt(power));
    const values = isReal(scalar)
      ? range(2098).flatMap((power) => [-1, 1].map((sign) => fit[scalar](ldexp(sign, power - 1074))))
      : powers.flatMap((x) => [x - 1n, x, x + 1n, -x].map((bits) => fromBits(scalar, bits)));
    const ranks = new Set([...values, ...edgesOf(scalar)].map((value) => rankOf(scalar, value)));
    ladders.set(
      scalar,
      [...ranks].sort((first, second) => (first < second ? -1 : 1)),
    );
  }
  return ladders.get(scalar) as bigint[];
}

/** The outermost values that a test accepts, on each side of zero. */
function edgesAccepted(scalar: ScalarKind, accepts: (value: Lane) => boolean): Lane[] {
  const ladder = ladderOf(scalar);
  const holds = (rank: bigint): boolean => accepts(fromRank(scalar, rank));
  function lastAccepted(inside: bigint, outside = inside): bigint {
    const middle = (inside + outside) / 2n;
    if (middle === inside || middle === outside) return inside;
    return holds(middle) ? lastAccepted(middle, outside) : lastAccepted(inside, middle);
  }
  const rungs = range(ladder.length).filter((rung) => holds(ladder[rung]));
  const sides = [true, false].map((isNegative) => rungs.filter((rung) => ladder[rung] < 0n === isNegative));
  const ranks = sides
    .flatMap((side) => [...side.slice(0, AT_EACH_END), ...side.slice(-AT_EACH_END)])
    .flatMap((rung) => [
      ladder[rung],
      ...[rung - 1, rung + 1]
        .filter((next) => !rungs.includes(next))
        .map((next) => lastAccepted(ladder[rung], ladder[next])),
    ]);
  return [...new Set(ranks)].map((rank) => fromRank(scalar, rank));
}

export class GuardSearch {
  readonly #b = new Builder();
  readonly #rule: Rule;
  readonly #overload: Overload;
  readonly #types: readonly NumericType[];
  #unknowns: Node[] = [];

  constructor(rule: Rule, overload: Overload, types: readonly NumericType[]) {
    this.#rule = rule;
    this.#overload = overload;
    this.#types = types;
    procedureComputing(this.#b, 'operands', types, (unknowns) => {
      this.#unknowns = unknowns;
      return unknowns[0];
    });
  }

  /** Operands with these values in every lane. Those with no value are not constants. */
  operands(values: readonly (Lane | undefined)[]): Node[] {
    return values.map((value, place) => (value === undefined ? this.#unknowns[place] : this.#constant(place, [value])));
  }

  /** Accepted operands drawn at random, some of them constants or one of them twice, with which the domain can be met. */
  examples(): Node[][] {
    const pick = picker();
    const candidates = this.#types.map(({ scalar }) => likelyConstants(scalar));
    let found: Node[][] = [];
    for (let attempt = 0; attempt < 4000 && found.length < VARIANTS; attempt++) {
      const unknown = candidates.length > 1 ? pick(candidates.length) : -1;
      const values = candidates.map((lanes) =>
        pick(2) ? lanes[pick(lanes.length)] : lanes[pick(Math.min(8, lanes.length))],
      );
      const operands = this.operands(
        values.map((value, place) => (place === unknown || pick(4) === 0 ? undefined : value)),
      );
      if (this.accepts(operands) && this.canBeInDomain(operands)) found = distinct([...found, operands]);
    }
    const repeated = [this.#unknowns[0], this.#unknowns[0]];
    return repeatsOperand(this.#overload, repeated) && this.accepts(repeated) ? [...found, repeated] : found;
  }

  /** Accepted operands with one constant of an example moved to an edge. A vector also gets lanes that differ. */
  edges(examples: readonly Node[][]): Node[][] {
    const byPattern = new Map(examples.map((own) => [own.map(({ kind }) => kind).join(), own]));
    const found = [...byPattern.values()].flatMap((example) =>
      example.flatMap((operand, place) => {
        if (operand.kind !== 'constant') return [];
        const { scalar, rows } = this.#types[place];
        const moved = (...lanes: Lane[]): Node[] => example.with(place, this.#constant(place, lanes));
        const values = edgesAccepted(scalar, (value) => this.accepts(moved(value)));
        const [own] = lanesOf(operand);
        const beyond = values.map((value) => fromRank(scalar, rankOf(scalar, value) + 1n));
        const mixed = [values[0], values.at(-1), beyond.at(-1)].flatMap((value = own) => [
          moved(own, value),
          moved(value, own),
        ]);
        return [...values.map((value) => moved(value)), ...(rows > 1 ? mixed : [])];
      }),
    );
    return distinct(found).filter((operands) => this.accepts(operands));
  }

  /** The examples and their edges. */
  accepted(): Node[][] {
    const examples = this.examples();
    return distinct([...examples, ...this.edges(examples)]);
  }

  accepts(operands: readonly Node[]): boolean {
    return this.#rule.when?.(...operands) ?? true;
  }

  canBeInDomain(operands: readonly Node[]): boolean {
    const { accuracy } = this.#rule;
    if (!accuracy.domain) return true;
    const [next, constants] = [operandSource(this.#types), constantsIn(operands)];
    return range(200).filter(() => isInDomain(accuracy, this.#overload, withConstants(next(), constants))).length > 4;
  }

  #constant(place: number, lanes: readonly Lane[]): Node {
    const type = this.#types[place];
    return this.#b.constant(
      type,
      range(type.rows * type.columns).map((lane) => lanes[lane % lanes.length]),
    );
  }
}

/** Integers beside the multiples of a constant, where a quotient steps and a remainder is at its largest. */
export function operandsNear(
  types: readonly NumericType[],
  constants: readonly (readonly Lane[] | undefined)[],
): Operands[] {
  return constants.flatMap((lanes, place) => {
    const { scalar } = types[place];
    if (!lanes || isReal(scalar) || !lanes[0]) return [];
    const value = BigInt(lanes[0]);
    const tops = [1n, 2n].map((half) => (1n << BigInt(bitsOf(scalar))) / half - 1n);
    const multiples = [value, ...tops.map((top) => top - (top % value))];
    const raised = [16n, 32n, 48n].map((shift) => value << shift);
    return [...multiples, ...raised]
      .flatMap((near) => [near - 1n, near, near + 1n])
      .map((near) => types.map((type) => range(type.rows * type.columns).map(() => fromBits(type.scalar, near))));
  });
}
