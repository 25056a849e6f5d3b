// Writes one random, well-defined program in GLSL and in WGSL, and computes the row of pixels that it must draw.
// A statement is `{ glsl, wgsl, run }`, and `run` gives the jump that it takes, if any.

import { Random, times } from '../random.ts';
import { Expressions, literal, randomValue, term } from './expressions.ts';
import { ARRAYS, BOOL, exactly, FLOAT, INT, Inexact, lanewise, matrix, vector } from './values.ts';

export const WIDTH = 4;

/** Each is sized for the smallest of its targets. */
export const LEVELS = {
  tiny: {
    statements: 2,
    depth: 2,
    nesting: 1,
    largestMatrix: 2,
    functions: 0,
    turns: 2,
    lacksLevels: true,
    targets: ['r300'],
  },
  floats: {
    statements: 3,
    depth: 2,
    nesting: 2,
    largestMatrix: 3,
    functions: 1,
    turns: 3,
    targets: ['r500', 'webgl1'],
  },
  bits: {
    statements: 5,
    depth: 3,
    nesting: 3,
    largestMatrix: 4,
    functions: 2,
    turns: 4,
    hasBits: true,
    targets: ['webgl2', 'webgpu', 'tgsi'],
  },
};

const VEC4 = vector('float', 4);
const UNIFORMS = { a: VEC4, b: VEC4, n: vector('int', 4), m: matrix(4) };
const NOTHING = { glsl: '', wgsl: '', run() {} };

function variable(type, glsl, wgsl = glsl) {
  const cell = { type, glsl, wgsl, run: () => cell.value };
  return cell;
}

/** `forms` is as for a term, and `$0` and the others may be blocks too. */
const statement = (forms, parts, run) => ({ ...term(undefined, forms, parts), run });

const sequence = (statements) => ({
  glsl: statements.map(({ glsl }) => glsl).join('\n'),
  wgsl: statements.map(({ wgsl }) => wgsl).join('\n'),
  run() {
    for (const each of statements) {
      const jump = each.run();
      if (jump) return jump;
    }
    return undefined;
  },
});

class Writer {
  scopes = [[]];
  functions = [];
  names = 0;
  parts = 0;
  /** Whether WGSL can tell that all pixels are here together. */
  isUniform = true;

  constructor(seed, level, omitted) {
    Object.assign(this, { random: new Random(seed), level, omitted });
    this.isInVertexStage = this.random.oneIn(4);
    this.hasTexture = !this.isInVertexStage;
    this.expressions = new Expressions(this);
    this.sum = variable(VEC4, 'sum');
  }

  /** The part is made either way, so that later choices stay the same. */
  optional(part, plainer) {
    return this.omitted.has(this.parts++) ? plainer : part;
  }

  visible() {
    return this.scopes.flat();
  }

  diverging(make) {
    const { isUniform } = this;
    this.isUniform = false;
    const made = make();
    this.isUniform = isUniform;
    return made;
  }

  expression(type) {
    return this.expressions.of(type, this.random.below(this.level.depth) + 1);
  }

  type() {
    const { random, level } = this;
    return random.attempt(
      ...times(4, () => () => vector('float', 1 + random.below(4))),
      ...times(2, () => () => vector('int', random.pick([1, 1, 2, 3]))),
      () => BOOL,
      () => matrix(2 + random.below(level.largestMatrix - 1)),
      () => random.pick(ARRAYS),
    );
  }

  declare(type, value = this.expression(type), isLocal = true) {
    const cell = Object.assign(variable(type, `v${this.names++}`), { isLocal, isWritable: true });
    this.scopes.at(-1).push(cell);
    return statement([`${type.glsl} $0 = $1;`, 'var $0 = $1;'], [cell, value], () => {
      cell.value = value.run();
    });
  }

  assignment() {
    const cell = this.random.pick(this.visible().filter(({ isWritable }) => isWritable));
    if (!cell) return undefined;
    const { type } = cell;
    if (!type.member || this.random.oneIn(2)) {
      const value = this.expression(type);
      const adds = type.scalar && type !== BOOL && this.random.oneIn(2);
      return statement(`$0 ${adds ? '+' : ''}= $1;`, [cell, value], () => {
        cell.value = adds ? lanewise((x, y) => exactly(x + y), cell.value, value.run()) : value.run();
      });
    }
    const index =
      type.size > 2 && this.random.oneIn(2) ? this.expressions.index(0) : literal(INT, this.random.below(type.size));
    const value = this.expression(type.member);
    return statement('$0[$1] = $2;', [cell, index, value], () => {
      cell.value = cell.value.with(index.run(), value.run());
    });
  }

  /** Adds a value to the sum that the picture shows. */
  show(value) {
    const { type } = value;
    if (!type.scalar)
      return sequence(times(type.size, (at) => this.show(term(type.member, `$0[${at}]`, [value], (all) => all[at]))));
    const lanes = times(4, () => this.random.below(type.size));
    const picked = type.size > 1 ? `$1.${lanes.map((lane) => 'xyzw'[lane]).join('')}` : '$1';
    const forms = [`$0 = $0.yzwx + vec4(${picked});`, `$0 = $0.yzwx + vec4f(${type.size > 1 ? picked : 'f32($1)'});`];
    return statement(forms, [this.sum, value], () => {
      const shown = [value.run()].flat();
      this.sum.value = lanes.map((lane, at) => exactly(this.sum.value[(at + 1) % 4] + Number(shown[lane])));
    });
  }

  block(count, nesting, jumps, locals = []) {
    this.scopes.push(locals);
    const statements = times(count, () => this.statement(nesting, jumps));
    const shown = locals.filter(({ isWritable }) => isWritable).map((cell) => this.optional(this.show(cell), NOTHING));
    this.scopes.pop();
    return sequence([...statements, ...shown]);
  }

  inner(nesting, jumps, locals?) {
    return this.diverging(() => this.block(1 + this.random.below(2), nesting - 1, jumps, locals));
  }

  branch(nesting, jumps) {
    const parts = [
      this.expression(BOOL),
      this.inner(nesting, jumps),
      this.random.oneIn(2) ? this.inner(nesting, jumps) : NOTHING,
    ];
    return statement('if ($0) {\n$1\n} else {\n$2\n}', parts, () => parts[parts[0].run() ? 1 : 2].run());
  }

  jump(jumps) {
    const [condition, jump] = [this.expression(BOOL), this.random.pick(jumps)()];
    this.isUniform = false;
    return statement('if ($0) { $1 }', [condition, jump], () => (condition.run() ? jump.run() : undefined));
  }

  loop(nesting, jumps) {
    const counter = variable(INT, `turn${this.names++}`);
    const turns = 1 + this.random.below(this.level.turns);
    const leave = (kind) => () => statement(`${kind};`, [], () => ({ kind }));
    const body = this.inner(
      nesting,
      [...jumps.filter(({ returns }) => returns), leave('break'), leave('continue')],
      [counter],
    );
    const wgsl = this.random.pick([
      `for (var $0 = 0; $0 < ${turns}; $0++) {\n$1\n}`,
      `var $0 = 0;\nloop {\n{\n$1\n}\ncontinuing { $0 += 1; break if $0 >= ${turns}; }\n}`,
    ]);
    return statement([`for (int $0 = 0; $0 < ${turns}; $0++) {\n$1\n}`, wgsl], [counter, body], () => {
      for (counter.value = 0; counter.value < turns; counter.value++) {
        const jump = body.run();
        if (jump?.kind === 'return') return jump;
        if (jump?.kind === 'break') break;
      }
      return undefined;
    });
  }

  switch(nesting, jumps) {
    const outward = jumps.filter(({ returns }) => returns);
    const parts = [this.expression(INT), ...times(3, () => this.inner(nesting, outward))];
    const forms = [
      'switch ($0) {\ncase 0: case 2: {\n$1\n} break;\ndefault: {\n$2\n} break;\ncase -1: {\n$3\n} break;\n}',
      'switch $0 {\ncase 0, 2 {\n$1\n}\ndefault {\n$2\n}\ncase -1 {\n$3\n}\n}',
    ];
    return statement(forms, parts, () => parts[{ 0: 1, 2: 1, '-1': 3 }[parts[0].run()] ?? 2].run());
  }

  call() {
    const callee = this.random.pick(this.functions);
    const place =
      callee && this.random.pick(this.visible().filter(({ type, isLocal }) => isLocal && type === callee.pointer.type));
    if (!place) return undefined;
    const argument = this.expression(callee.parameter.type);
    const result = term(
      callee.type,
      [`${callee.name}($0, $1)`, `${callee.name}($0, &$1)`],
      [argument, place],
      (x, y) => {
        [callee.parameter.value, callee.pointer.value] = [x, y];
        const { value } = callee.body.run();
        place.value = callee.pointer.value;
        return value;
      },
    );
    return this.declare(callee.type, result);
  }

  statement(nesting, jumps) {
    const { random, level } = this;
    const optional = (make) => () => {
      const made = make();
      return made && this.optional(made, NOTHING);
    };
    return random.attempt(
      ...times(2, () => () => this.declare(this.type())),
      ...times(2, () => optional(() => this.assignment())),
      () => this.call(),
      () => this.call(),
      jumps.length > 0 && optional(() => this.jump(jumps)),
      nesting > 0 && optional(() => this.branch(nesting, jumps)),
      nesting > 0 && optional(() => this.loop(nesting, jumps)),
      nesting > 0 && level.hasBits && optional(() => this.switch(nesting, jumps)),
    );
  }

  function() {
    const [name, type] = [`helper${this.names++}`, this.type()];
    const parameter = variable(this.type(), 'given');
    const pointer = Object.assign(variable(vector('float', 1 + this.random.below(2)), 'changed', '(*changed)'), {
      isWritable: true,
    });
    const leave = () => {
      const value = this.expression(type);
      return statement('return $0;', [value], () => ({ kind: 'return', value: value.run() }));
    };
    this.scopes.push([parameter, pointer]);
    const body = this.diverging(() =>
      sequence([
        this.block(this.level.statements - 1, this.level.nesting - 1, [Object.assign(leave, { returns: true })]),
        leave(),
      ]),
    );
    this.scopes.pop();
    this.functions.push({ name, type, parameter, pointer, body });
    const forms = [
      `${type.glsl} ${name}(${parameter.type.glsl} given, inout ${pointer.type.glsl} changed) {\n$0\n}`,
      `fn ${name}(given: ${parameter.type.wgsl}, changed: ptr<function, ${pointer.type.wgsl}>) -> ${type.wgsl} {\n$0\n}`,
    ];
    return statement(forms, [body]);
  }

  program() {
    const uniforms = Object.entries(UNIFORMS).map(([name, type]) =>
      Object.assign(variable(type, `u.${name}`), { value: randomValue(this, type) }),
    );
    this.scopes[0].push(...uniforms.filter(({ type }) => !type.isMatrix || this.level.largestMatrix === 4));
    const functions = sequence(times(this.level.functions, () => this.function()));
    // The vertex stage has no pixel, so its result is the same at every corner.
    const column = variable(FLOAT, 'column');
    this.scopes[0].push(column);
    const body = this.block(this.level.statements + this.random.below(2), this.level.nesting, []);
    const pixels = times(WIDTH, (x) => {
      [column.value, this.sum.value] = [this.isInVertexStage ? 0 : x, [0, 0, 0, 0]];
      body.run();
      return this.sum.value.map((lane) => (8 * lane) & 255);
    });
    const values = Object.fromEntries(uniforms.map(({ glsl, value }) => [glsl, value.flat()]));
    const { isInVertexStage, parts } = this;
    return { ...frame(functions, body, isInVertexStage, this.level), uniforms: values, pixels, isInVertexStage, parts };
  }
}

/** Puts the code into two stages of each language. The bytes of the picture are eight times the sum, modulo 256. */
function frame(functions, body, isInVertexStage, { lacksLevels }) {
  const members = Object.entries(UNIFORMS);
  const glslWork = `struct Given { ${members.map(([name, type]) => `${type.glsl} ${name};`).join(' ')} };
uniform Given u;
${isInVertexStage ? '' : 'uniform sampler2D image;'}
vec4 sum = vec4(0.0);
${functions.glsl}
vec4 work(float column) {
${body.glsl}
return fract(sum / 32.0) * (256.0 / 255.0);
}`;
  const column = `floor(carried.x * ${WIDTH}.0)`;
  return {
    glsl: {
      vertex: `#version 400
in vec4 piglit_vertex;
out vec4 carried;
${isInVertexStage ? glslWork : ''}
void main() { carried = ${isInVertexStage ? 'work(0.0)' : 'piglit_vertex * 0.5 + 0.5'}; gl_Position = piglit_vertex; }`,
      fragment: `#version 400
in vec4 carried;
out vec4 color;
${isInVertexStage ? '' : glslWork}
void main() { color = ${isInVertexStage ? 'carried' : `work(${column})`}; }`,
    },
    wgsl: `${lacksLevels ? 'diagnostic(off, derivative_uniformity);' : ''}
struct Given { ${members.map(([name, type]) => `${name}: ${type.wgsl}`).join(', ')} }
struct Corner { @builtin(position) place: vec4f, @location(0) carried: vec4f }
@group(0) @binding(0) var<uniform> u: Given;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var nearest: sampler;
var<private> sum: vec4f;
${functions.wgsl}
fn work(column: f32) -> vec4f {
${body.wgsl}
return fract(sum / 32) * (256.0 / 255.0);
}
@vertex fn cover(@location(0) piglit_vertex: vec4f) -> Corner {
  return Corner(piglit_vertex, ${isInVertexStage ? 'work(0)' : 'piglit_vertex * 0.5 + 0.5'});
}
@fragment fn paint(@location(0) carried: vec4f) -> @location(0) vec4f { return ${isInVertexStage ? 'carried' : `work(${column})`}; }`,
  };
}

/** `attempt` tells apart the programs that were tried for one seed, until one had only exact values. */
export function generatePicture(seed, level, { attempt = undefined, omitted = new Set() } = {}) {
  for (let tried = attempt ?? 0; ; tried++) {
    try {
      return { ...new Writer(1000 * seed + tried, LEVELS[level], omitted).program(), seed, level, attempt: tried };
    } catch (error) {
      if (!(error instanceof Inexact)) throw error;
      if (attempt !== undefined) return undefined;
    }
  }
}
