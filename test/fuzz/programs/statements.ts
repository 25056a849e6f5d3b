// Random statements. Each is `{ text, run }`, and `run` gives the jump that left it, if one did.

import { times } from '../random.ts';
import { OPERATORS } from './arithmetic.ts';
import { arithmetic, expression, presentType, randomCall, update } from './expressions.ts';
import { assign, combine, integer, member, shortCircuit, stepped, swizzle } from './terms.ts';
import { BOOL, bitsOf, FLOAT, fill, INT, lanewise, vector } from './values.ts';

export class Discarded extends Error {}

const NOTHING = { text: '', run: () => undefined };
const ZERO = (type) => fill(type, () => 0n);

export const effect = ({ text, run }) => ({ text: `${text};`, run: () => void run() });

export const sequence = (statements) => ({
  text: statements
    .map(({ text }) => text)
    .filter(Boolean)
    .join('\n'),
  run() {
    for (const { run } of statements) {
      const jump = run();
      if (jump) return jump;
    }
    return undefined;
  },
});

export const braced = ({ text, run }) => ({ text: `{\n${text.replace(/^/gm, '  ')}\n}`, run });

export const jump = (kind) => ({ text: `${kind};`, run: () => ({ kind }) });

export const returning = (value) =>
  value ? { text: `return ${value.text};`, run: () => ({ kind: 'return', value: value.run() }) } : jump('return');

export const DISCARD = {
  text: 'discard;',
  run() {
    throw new Discarded();
  },
};

const branch = (condition, accept, reject) => ({
  text: `if (${condition.text}) ${accept.text}${reject ? ` else ${reject.text}` : ''}`,
  run: () => (condition.run() ? accept : reject)?.run(),
});

const initialise = (term, value, prefix = '') => ({
  text: `${prefix}${term.type.name} ${term.text}${value ? ` = ${value.text}` : ''};`,
  run: () => term.set(value?.run() ?? ZERO(term.type)),
});

/** The initializer still sees whatever the new name hides. */
export function declaration(context, type = context.type()) {
  const { random, level } = context;
  const isConstant = random.oneIn(8);
  const value = isConstant
    ? context.literal(type)
    : !random.oneIn(6) && expression(context, type, level.expressionDepth - 1);
  return initialise(context.declare(context.name(), type, !isConstant), value || undefined, isConstant ? 'const ' : '');
}

const vectorsOf = (term) =>
  term.type.kind === 'vector' ? [term] : term.type.members.flatMap((_, at) => vectorsOf(member(term, at)));

/** Adds a variable to the stage's checksum. Each weight is odd, so one wrong value always shows. */
export function observe(context, term) {
  const { random, checksum } = context;
  const math = arithmetic(context, 0);
  const parts = vectorsOf(term);
  const chosen = times(Math.min(parts.length, context.level.size), () => random.take(parts));
  const additions = chosen.map((part) => {
    const { scalar, size } = part.type;
    const high = bitsOf(scalar) === 64 ? math.binary(part, '^', math.binary(part, '>>', integer(32))) : part;
    const first = random.below(5 - size);
    const target = swizzle(
      checksum,
      times(size, (lane) => first + lane),
    );
    const weighted = math.binary(math.converted(high, 'float'), '*', integer(random.pick([1, 3, -1, -3, 5]), FLOAT));
    return context.optional(
      effect(assign(target, weighted, '+', (x, y) => context.fit(FLOAT, lanewise(OPERATORS['+'], x, y)))),
      NOTHING,
    );
  });
  return sequence(additions);
}

function repeat(context, { test, step, body, testsLast }) {
  for (let isFirst = true; (testsLast && isFirst) || !test || test.run(); isFirst = false) {
    context.turn();
    const left = body.run();
    if (left?.kind === 'break') break;
    if (left?.kind === 'return') return left;
    step?.run();
  }
  return undefined;
}

/** Nothing else writes the counter, so every loop ends. */
function loop(context, depth, exits) {
  const { random, level } = context;
  const math = arithmetic(context, 0);
  const type = random.oneIn(5)
    ? vector(random.pick(level.scalars.filter((scalar) => /^(u?int|float)$/.test(scalar))))
    : INT;
  const turns = 1 + random.below(level.size > 2 ? 4 : 2);
  const form = random.pick(['for', 'for', 'for', 'down', 'while', 'do', 'endless', 'outside']);
  const counter = context.declare(context.name(), type, false);
  const entry = context.scopes.at(-1).get(counter.text);
  const start = initialise(counter, integer(form === 'down' ? turns - 1 : 0, type));
  const advance = (isPostfix) => stepped(counter, '++', isPostfix, (x) => x + 1n);
  const small = () => math.converted(math.converted(expression(context, BOOL, 1), 'int'), type.scalar);
  const bound =
    level.runTimeLoops && random.oneIn(3) ? math.binary(integer(turns - 1, type), '+', small()) : integer(turns, type);
  const below = (left) => math.lanes(BOOL, '$0 < $1', [left, bound], (x, y) => x < y);
  const also = (test) => (random.oneIn(4) ? shortCircuit(test, '&&', expression(context, BOOL, 1)) : test);
  const extra = random.oneIn(4) && update(context, presentType(context), 1);
  const step = extra ? combine(type, '$0, $1', [advance(true), extra], () => 0n) : advance(random.oneIn(2));
  const isDown = form === 'down' && type.scalar !== 'uint';
  const parts = {
    while: () => ({ test: also(below(advance(true))) }),
    do: () => ({ test: also(below(advance(false))), testsLast: true }),
    endless: () => ({
      step,
      first: branch(
        math.lanes(BOOL, '!($0)', [below(counter)], (x) => !x),
        jump('break'),
      ),
    }),
    down:
      isDown &&
      (() => ({
        test: math.lanes(BOOL, '$0 >= $1', [counter, integer(0, type)], (x, y) => x >= y),
        step: stepped(counter, '--', true, (x) => x - 1n),
      })),
  }[form]?.call?.() ?? { test: also(below(counter)), step };
  if (form !== 'while' && type === INT) entry.below = turns;
  // The body of a `for` shares its counter's scope, so the statements get one more.
  const inner = block(context, depth - 1, [exits[0], () => jump('break'), () => jump('continue')]);
  const body = braced(sequence([parts.first ?? NOTHING, inner]));
  entry.below = undefined;
  const [test, next] = [parts.test?.text ?? '', parts.step?.text ?? ''];
  const text = {
    while: `${start.text}\nwhile (${test}) ${body.text}`,
    do: `${start.text}\ndo ${body.text} while (${test});`,
    outside: `${start.text}\nfor (; ${test}; ${next}) ${body.text}`,
  }[form];
  const looping = {
    text: text ?? `for (${start.text} ${test}; ${next}) ${body.text}`,
    run: () => start.run() ?? repeat(context, { ...parts, body }),
  };
  return text ? braced(sequence([looping, observe(context, counter)])) : looping;
}

function switching(context, depth, exits) {
  const { random } = context;
  const selector = arithmetic(context, 0).reduced(expression(context, INT, 1), 4);
  const labels = [0n, 1n, 2n, 3n, -1n, 'default'];
  const inside = [...exits, () => jump('break')];
  const arms = times(1 + random.below(4), () => ({
    labels: times(labels.length > 3 ? 1 + random.below(2) : 1, () => random.take(labels)),
    body: sequence([block(context, depth - 1, inside), random.oneIn(2) ? jump('break') : NOTHING]),
  }));
  const spellLabel = (label) => (label === 'default' ? 'default:' : `case ${label}:`);
  const texts = arms.map(({ labels, body }) => `${labels.map(spellLabel).join(' ')} ${body.text}`);
  return {
    text: `switch (${selector.text}) ${braced({ text: texts.join('\n') }).text}`,
    run() {
      const first = [selector.run(), 'default']
        .map((label) => arms.findIndex(({ labels }) => labels.includes(label)))
        .find((at) => at >= 0);
      const left = sequence(arms.slice(first ?? arms.length).map(({ body }) => body)).run();
      return left?.kind === 'break' ? undefined : left;
    },
  };
}

function statement(context, depth, exits) {
  const { random, level, procedures } = context;
  const perform = (made) => made && effect(made);
  const updated = () => perform(update(context, presentType(context), level.expressionDepth));
  const condition = () => expression(context, BOOL, level.expressionDepth - 1);
  const inner = () => block(context, depth - 1, exits);
  const made = random.attempt(
    ...[updated, updated, updated],
    () => perform(randomCall(context, procedures, level.expressionDepth)),
    () => branch(condition(), random.pick(exits)()),
    depth > 0 && (() => branch(condition(), inner())),
    depth > 0 &&
      (() => branch(condition(), inner(), random.oneIn(3) ? branch(condition(), inner(), inner()) : inner())),
    ...times(depth > 0 ? 2 : 0, () => () => context.scoped(() => loop(context, depth, exits))),
    depth > 0 && (() => switching(context, depth, exits)),
  );
  return context.optional(made, NOTHING);
}

/** Statements in the open scope, and then what shows their locals. `exits` make the jumps allowed; the first returns. */
export function statements(context, count, depth, exits) {
  const { random } = context;
  const made = times(count, () => (random.oneIn(4) ? declaration(context) : statement(context, depth, exits)));
  const locals = [...context.scopes.at(-1).values()].map(({ term }) => observe(context, term));
  return sequence([...made, ...locals]);
}

function block(context, depth, exits) {
  const { random, level } = context;
  return context.scoped(() => {
    const body = statements(context, 1 + random.below(Math.min(level.size, 3)), depth, exits);
    return braced(sequence([body, context.optional(random.oneIn(8) ? random.pick(exits)() : NOTHING, NOTHING)]));
  });
}
