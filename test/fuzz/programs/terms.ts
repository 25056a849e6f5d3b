// The pieces of a generated program. Each is its GLSL text together with what it means:
// an expression is `{ type, text, run }`, and a place is an expression with `locate`, which gives `{ get, set }`.
// Operands run from left to right, as docs/glsl.md promises.

import { INT, spell, vector } from './values.ts';

export const literal = (type, value) => ({ type, text: spell(type, value), run: () => value });

export const integer = (value, type = INT) => literal(type, BigInt(value));

/** `form` has `$0`, `$1` and so on for the operands, in that order. */
export const combine = (type, form, operands, evaluate) => ({
  type,
  text: form.replace(/\$(\d+)/g, (_, index) => operands[index].text),
  run: () => evaluate(...operands.map((operand) => operand.run())),
});

export const callForm = (name, count) => `${name}(${Array.from({ length: count }, (_, at) => `$${at}`).join(', ')})`;

const place = (type, text, locate) => ({ type, text, locate, run: () => locate().get() });

/** No program recurses, so one cell serves all of a variable's lives. */
export function variable(name, type, value) {
  const cell = { value };
  const access = {
    get: () => cell.value,
    set(next) {
      cell.value = next;
    },
  };
  return { ...place(type, name, () => access), ...access };
}

/** A part of a place or of a value. `choose` gives its index, or several for a swizzle. */
function partOf(whole, type, suffix, choose) {
  const read = (value, at) => (Array.isArray(at) ? at.map((lane) => value[lane]) : value[at]);
  const text = whole.text + suffix;
  if (!whole.locate) return { type, text, run: () => read(whole.run(), choose()) };
  return place(type, text, () => {
    const [outer, at] = [whole.locate(), choose()];
    const write = (value) => (old, index) =>
      Array.isArray(at) ? (value[at.indexOf(index)] ?? old) : index === at ? value : old;
    return { get: () => read(outer.get(), at), set: (value) => outer.set(outer.get().map(write(value))) };
  });
}

export const indexed = (whole, index) =>
  partOf(whole, whole.type.members[0], `[${index.text}]`, () => Number(index.run()));

export const member = (whole, at) =>
  whole.type.fields
    ? partOf(whole, whole.type.members[at], `.${whole.type.fields[at]}`, () => at)
    : indexed(whole, integer(at));

export function swizzle(whole, lanes, letters = 'xyzw') {
  const suffix = `.${lanes.map((lane) => letters[lane]).join('')}`;
  return partOf(whole, vector(whole.type.scalar, lanes.length), suffix, () => (lanes.length > 1 ? lanes : lanes[0]));
}

/** The target is found first, and read only after the value has run. */
export const assign = (target, value, operator = '', evaluate = (_, next) => next) => ({
  type: target.type,
  text: `${target.text} ${operator}= ${value.text}`,
  run() {
    const [access, operand] = [target.locate(), value.run()];
    access.set(evaluate(access.get(), operand));
    return access.get();
  },
});

export const stepped = (target, operator, isPostfix, advance) => ({
  type: target.type,
  text: isPostfix ? `${target.text}${operator}` : `${operator}${target.text}`,
  run() {
    const access = target.locate();
    const old = access.get();
    access.set(advance(old));
    return isPostfix ? old : access.get();
  },
});

export const parenthesised = (inner) => combine(inner.type, '($0)', [inner], (value) => value);

export const choice = (condition, accept, reject) => ({
  type: accept.type,
  text: `(${condition.text} ? ${accept.text} : ${reject.text})`,
  run: () => (condition.run() ? accept : reject).run(),
});

export const shortCircuit = (left, operator, right) => ({
  type: left.type,
  text: `(${left.text} ${operator} ${right.text})`,
  run: () => (operator === '&&' ? left.run() && right.run() : left.run() || right.run()),
});

/** Arguments are copied in as they are met, and out from left to right. */
export const call = ({ name, result, parameters, body }, operands) => ({
  type: result,
  text: `${name}(${operands.map(({ text }) => text).join(', ')})`,
  run() {
    const passed = operands.map((operand, at) => {
      const access = parameters[at].direction.includes('out') && operand.locate();
      return { access, value: access ? access.get() : operand.run() };
    });
    for (const [at, { value }] of passed.entries()) parameters[at].set(value);
    const returned = body.run();
    for (const [at, { access }] of passed.entries()) if (access) access.set(parameters[at].get());
    return returned?.value;
  },
});
