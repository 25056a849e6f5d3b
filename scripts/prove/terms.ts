// Terms over scalars, in which a claim about a rule is stated. Equal terms are one object, so two sides that do the
// same arithmetic in the same order are equal with no solver.

import { fit, type Lane, type LaneEvaluator, type Operation, type Overload } from '../../src/ir/operation.ts';
import * as op from '../../src/ir/operations.ts';
import { isReal, type ScalarKind } from '../../src/ir/scalars.ts';
import { type NumericType, range } from '../../src/ir/types.ts';

export interface Term {
  readonly id: number;
  readonly scalar: ScalarKind;
  /** `constant`, `unknown`, or the name of a primitive operation. */
  readonly name: string;
  readonly args: readonly Term[];
  readonly overload?: Overload;
  readonly value?: Lane;
  /** What tells an unknown from the others. */
  readonly label?: string;
}

/** The claim has a loop, an operation or a constant that a method cannot express. The message says which. */
export class Inexpressible extends Error {}

const terms = new Map<string, Term>();

function interned(key: string, fields: Omit<Term, 'id'>): Term {
  let term = terms.get(key);
  if (!term) {
    term = { id: terms.size, ...fields };
    terms.set(key, term);
  }
  return term;
}

export const showLane = (lane: Lane): string => (Object.is(lane, -0) ? '-0' : String(lane));

/** Whether the lanes of a kind are bigints. */
const takesBigints = (scalar: ScalarKind): boolean => scalar === 'int64' || scalar === 'uint64';

export function constant(scalar: ScalarKind, lane: Lane): Term {
  const value = fit[scalar](takesBigints(scalar) ? BigInt(lane) : Number(lane));
  return interned(`${scalar} ${showLane(value)}`, { scalar, name: 'constant', args: [], value });
}

export const unknown = (scalar: ScalarKind, label: string): Term =>
  interned(`${scalar} ?${label}`, { scalar, name: 'unknown', args: [], label });

export const unknownLanes = ({ scalar, rows, columns }: NumericType, label: string): Term[] =>
  range(rows * columns).map((lane) => unknown(scalar, `${label}.${lane}`));

export const TRUE = constant('bool', 1);
export const FALSE = constant('bool', 0);

export const isConstant = (term: Term): boolean => term.value !== undefined;

const holds = (term: Term, value: number): boolean => term === constant(term.scalar, value);

const alike = (operation: Operation, ...args: Term[]): Term =>
  primitive(operation.overloads.get(args[0].scalar) as Overload, args);

const negativeOf = (term: Term): Term | undefined =>
  term.name === 'negate' ? term.args[0] : Number(term.value) < 0 ? alike(op.negate, term) : undefined;

/** A product's sign is that of its factors, so a negation can always stand outside. */
function withSignOutside(operation: Operation, x: Term, y: Term): Term | undefined {
  const positive = negativeOf(x);
  return positive && alike(op.negate, alike(operation, positive, y));
}

type Identity = (x: Term, y: Term, z: Term) => Term | false | undefined;

const shiftIdentity: Identity = (x, count) => (holds(count, 0) || holds(x, 0)) && x;

/** Each holds in every bit, but for those of a NaN. Commutative operations try theirs in both orders. */
const IDENTITIES: Record<string, Identity> = {
  add: (x, y) => holds(y, isReal(x.scalar) ? -0 : 0) && x,
  subtract: (x, y) => holds(y, 0) && x,
  multiply: (x, y) => (holds(y, 1) ? x : isReal(x.scalar) ? withSignOutside(op.multiply, x, y) : holds(y, 0) && y),
  multiplyHigh: (_, y) => holds(y, 0) && y,
  divide: (x, y) => holds(y, 1) && x,
  and: (x, y) => (x === y || holds(y, -1) ? x : holds(y, 0) && y),
  or: (x, y) => (x === y || holds(y, 0) ? x : holds(y, -1) && y),
  xor: (x, y) => holds(y, 0) && x,
  not: (x) => x.name === 'not' && x.args[0],
  negate: (x) => x.name === 'negate' && x.args[0],
  shiftLeft: shiftIdentity,
  shiftRight: shiftIdentity,
  select: (condition, x, y) => (x === y || condition === TRUE ? x : condition === FALSE && y),
};

/** An operation that the methods have a model of. `meanings/` writes all the others in these. */
export function primitive(overload: Overload, operands: readonly Term[]): Term {
  const { name, commutative, derivative } = overload.operation;
  if (!derivative && operands.every(isConstant)) {
    return constant(overload.result, (overload.lane as LaneEvaluator)(...operands.map(({ value }) => value as Lane)));
  }
  const [x, y, z] = operands;
  const simpler = IDENTITIES[name]?.(x, y, z) || (commutative && IDENTITIES[name]?.(y, x, z));
  if (simpler) return simpler;
  const args = commutative && x.id > y.id ? [y, x] : operands;
  return interned(`${overload.key} ${args.map(({ id }) => id)}`, { scalar: overload.result, name, args, overload });
}

/** The terms and all that they are made of, each once, and each after its arguments. */
export function subterms(roots: readonly Term[]): Term[] {
  const found = new Set(roots);
  for (const { args } of found) for (const arg of args) found.add(arg);
  return [...found].sort((first, second) => first.id - second.id);
}

/** Puts other terms in the place of some, and simplifies what is made of them. */
export function substitute(roots: readonly Term[], replacements: ReadonlyMap<Term, Term>): Term[] {
  const images = new Map(replacements);
  const imageOf = (term: Term): Term => images.get(term) ?? term;
  for (const term of subterms(roots)) {
    if (term.overload && !images.has(term)) images.set(term, primitive(term.overload, term.args.map(imageOf)));
  }
  return roots.map(imageOf);
}

/** Gives a function that computes the roots with the compiler's own evaluators. An unknown with no value is zero. */
export function evaluatorOf(roots: readonly Term[]): (unknowns: ReadonlyMap<Term, Lane>) => Lane[] {
  const order = subterms(roots);
  return (unknowns) => {
    const values = new Map<Term, Lane>();
    const laneOf = (term: Term): Lane => values.get(term) as Lane;
    for (const term of order) {
      const computed = term.overload?.lane?.(...term.args.map(laneOf));
      values.set(term, computed ?? term.value ?? unknowns.get(term) ?? (constant(term.scalar, 0).value as Lane));
    }
    return roots.map(laneOf);
  };
}
