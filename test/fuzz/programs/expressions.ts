// Random expressions of a wanted type, with side effects wherever GLSL allows one.

import { times } from '../random.ts';
import { Arithmetic, OPERATORS } from './arithmetic.ts';
import {
  assign,
  call,
  callForm,
  choice,
  combine,
  indexed,
  integer,
  literal,
  member,
  parenthesised,
  shortCircuit,
  stepped,
  swizzle,
} from './terms.ts';
import { BOOL, contains, FLOAT, fill, INT, lanewise, scalarsOf, vector } from './values.ts';

export const arithmetic = (context, depth) => new Arithmetic(context, (type) => expression(context, type, depth - 1));

const leadsTo = (type, wanted) =>
  contains(
    type,
    (part) =>
      part.name === wanted.name ||
      (wanted.kind === 'vector' && part.kind === 'vector' && part.scalar === wanted.scalar && part.size > wanted.size),
  );

function index(context, length, depth) {
  const { random } = context;
  const constant = integer(random.below(length));
  const computed = () => {
    const math = arithmetic(context, depth);
    return math.lanes(INT, 'abs($0)', [math.reduced(expression(context, INT, depth - 1), length)], (x) =>
      x < 0n ? -x : x,
    );
  };
  const made = random.attempt(
    () => constant,
    () => random.pick(context.visible().filter(({ below }) => below <= length))?.term,
    depth > 0 && computed,
    depth > 0 && (() => choice(expression(context, BOOL, depth - 1), integer(length - 1), integer(0))),
  );
  return context.optional(made, constant);
}

function stepInto(context, whole, wanted, depth) {
  const { random } = context;
  const { kind, size, members, fields } = whole.type;
  if (fields) return member(whole, random.pick([...members.keys()].filter((at) => leadsTo(members[at], wanted))));
  if (kind !== 'vector' || (wanted.size === 1 && random.oneIn(2)))
    return indexed(whole, index(context, members.length, depth));
  const left = times(size, (lane) => lane);
  const lanes = times(random.oneIn(4) ? size : wanted.size, () => random.take(left));
  return swizzle(whole, lanes, random.pick(['xyzw', 'rgba']));
}

/** Steps into `whole` until it has the wanted type. */
function descend(context, whole, wanted, depth) {
  const { name, size } = whole.type;
  if (name === wanted.name && !(size > 1 && context.random.oneIn(8))) return whole;
  return descend(context, stepInto(context, whole, wanted, depth), wanted, depth);
}

/** A variable, or a part of one. Gives nothing if no variable in scope has such a part. */
export function place(context, type, depth, toWrite) {
  const fitting = context.visible().filter(({ term, writable }) => (writable || !toWrite) && leadsTo(term.type, type));
  return fitting.length ? descend(context, context.random.pick(fitting).term, type, depth) : undefined;
}

/** The type of some part of a variable in scope. */
export function presentType(context) {
  const { random } = context;
  let type = random.pick(context.visible())?.term.type ?? INT;
  while (type.members && random.oneIn(2)) type = random.pick(type.members);
  return type;
}

export function randomCall(context, procedures, depth) {
  const callee = context.random.pick(procedures);
  const operands = callee?.parameters.map(({ type, direction }) =>
    direction.includes('out') ? place(context, type, depth - 1, true) : expression(context, type, depth - 1),
  );
  return operands?.every(Boolean) && call(callee, operands);
}

/** An assignment, an increment or a decrement, without parentheses. */
export function update(context, type, depth) {
  const { random } = context;
  const target = place(context, type, depth - 1, true);
  if (!target) return undefined;
  const isNumeric = type.scalar && type.scalar !== 'bool';
  const apply =
    (operator) =>
    (x, y = 1n) =>
      context.fit(type, lanewise(OPERATORS[operator], x, y));
  const plain = () => assign(target, expression(context, type, depth - 1));
  const compound = () => {
    const [operator, operand] = arithmetic(context, depth).operation(type);
    return assign(target, operand, operator, apply(operator));
  };
  const sign = random.pick('+-');
  return random.attempt(
    plain,
    plain,
    isNumeric && compound,
    isNumeric && compound,
    isNumeric && (() => stepped(target, sign + sign, random.oneIn(2), apply(sign))),
  );
}

function construct(context, type, depth) {
  if (!type.members) return undefined;
  const isSplit = type.kind === 'vector' && context.random.oneIn(2);
  const first = isSplit && 1 + context.random.below(type.size - 1);
  const types = isSplit ? [vector(type.scalar, first), vector(type.scalar, type.size - first)] : type.members;
  const operands = types.map((part) => expression(context, part, depth - 1));
  return combine(type, callForm(type.name, types.length), operands, (...values) =>
    isSplit ? scalarsOf(values) : values,
  );
}

/** Mostly something that is not known until the shader runs, since constants would fold the program away. */
function leaf(context, type) {
  const { random } = context;
  const math = arithmetic(context, 0);
  const read = (wanted) => place(context, wanted, 0, false);
  const compared = () => {
    const number = read(random.pick([INT, FLOAT]));
    return number && math.lanes(BOOL, '($0 > $1)', [number, integer(random.below(2), number.type)], (x, y) => x > y);
  };
  const converted = () => {
    const number = type.kind === 'vector' && read(INT);
    if (!number) return undefined;
    return combine(type, `${type.name}($0)`, [math.converted(number, type.scalar)], (lane) => fill(type, () => lane));
  };
  if (random.oneIn(6)) return context.literal(type);
  return random.attempt(() => read(type), type.name === BOOL.name && compared) ?? converted() ?? context.literal(type);
}

export function expression(context, type, depth) {
  const { random, procedures } = context;
  const smaller = (wanted = type) => expression(context, wanted, depth - 1);
  const read = () => place(context, type, depth, false);
  const compute = () => {
    const math = arithmetic(context, depth);
    if (type.kind === 'matrix') return math.matrix(type);
    return type.scalar && (type.scalar === 'bool' ? math.comparison(type) : math.numeric(type));
  };
  const called = () => {
    const made = randomCall(
      context,
      procedures.filter(({ result }) => result && leadsTo(result, type)),
      depth,
    );
    return made && descend(context, made, type, depth - 1);
  };
  const partOfValue = () => {
    const outer = presentType(context);
    return leadsTo(outer, type) && descend(context, parenthesised(smaller(outer)), type, depth - 1);
  };
  const updated = (wanted) => {
    const made = update(context, wanted, depth);
    return made && parenthesised(made);
  };
  const sequence = () => {
    const first = updated(presentType(context));
    return first && combine(type, '($0, $1)', [first, smaller()], (_, last) => last);
  };
  const made =
    depth <= 0
      ? leaf(context, type)
      : random.attempt(
          ...[read, read, read, compute, compute, compute, compute, called, called, partOfValue],
          () => construct(context, type, depth),
          () => choice(smaller(BOOL), smaller(), smaller()),
          () =>
            random.attempt(
              sequence,
              () => updated(type),
              () => updated(type),
            ),
          ...times(
            type.name === 'bool' ? 3 : 0,
            () => () => shortCircuit(smaller(), random.pick(['&&', '||']), smaller()),
          ),
        );
  return context.optional(
    made,
    literal(
      type,
      fill(type, () => 1n),
    ),
  );
}
