// Generates well-typed WGSL whose validity depends only on the analyses of behaviours, aliasing and uniformity. Values
// are mostly uniform and calls that need uniformity are few, so that one edge of the analysis often decides the verdict.

import { Random, times } from './random.ts';

const GLOBALS = `struct Pair { a: i32, b: i32 }
@group(0) @binding(0) var<uniform> settings: Pair;
@group(0) @binding(1) var<storage> table: array<i32, 4>;
@group(0) @binding(2) var<storage, read_write> results: array<i32>;
@group(0) @binding(3) var<storage, read_write> counter: atomic<i32>;
@group(0) @binding(4) var image: texture_storage_2d<r32sint, read_write>;
@group(0) @binding(5) var picture: texture_2d<i32>;
var<private> own: i32;
var<workgroup> tile: array<i32, 4>;
override scale = 2;`;

const INPUTS = {
  compute: '@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u',
  fragment: '@builtin(sample_index) lane: u32',
};

/** The types of parameters. */
const KINDS = {
  value: 'i32',
  local: 'ptr<function, i32>',
  list: 'ptr<function, array<i32, 4>>',
  private: 'ptr<private, i32>',
  readable: 'ptr<storage, i32>',
  writable: 'ptr<storage, i32, read_write>',
};

class Flows {
  random;
  stage;
  hasSubgroups;
  functions = [];
  /** What is in scope, as `{ kind, text }`: an expression that a parameter of that kind takes. */
  scope = [];
  names = 0;

  constructor(seed) {
    this.random = new Random(seed);
    this.stage = this.random.pick(['compute', 'fragment']);
    this.hasSubgroups = this.random.oneIn(4);
  }

  visible(kind) {
    return this.random.pick(this.scope.filter((entry) => entry.kind === kind))?.text;
  }

  pointer(kind, depth) {
    const { random } = this;
    const list = this.visible('list');
    const index = () => `${this.value(depth - 1)} & 3`;
    return random.attempt(
      () => this.visible(kind),
      () => this.visible(kind),
      kind === 'local' && list && (() => `&(${list})[${index()}]`),
      kind === 'private' && (() => '&own'),
      kind === 'readable' && (() => `&table[${index()}]`),
      kind === 'writable' && (() => `&results[${index()}]`),
    );
  }

  call(depth) {
    const callee = this.random.pick(this.functions);
    const args = callee?.kinds.map((kind) => (kind === 'value' ? this.value(depth - 1) : this.pointer(kind, depth)));
    return args?.every(Boolean) && `${callee.name}(${args.join(', ')})`;
  }

  varying(depth) {
    const { random } = this;
    return random.attempt(
      () => this.visible('varying'),
      () => this.visible('varying'),
      () => `(*${this.pointer(random.pick(['private', 'writable']), depth)})`,
      () => random.pick(['own', 'atomicLoad(&counter)', 'textureLoad(image, vec2(0)).x']),
      this.hasSubgroups &&
        random.oneIn(2) &&
        (() => `${random.pick(['subgroupAdd', 'subgroupInclusiveAdd'])}(${random.pick(['own', '1'])})`),
    );
  }

  value(depth = 2) {
    const { random } = this;
    if (random.oneIn(11)) return this.varying(depth);
    const load = (kind) => {
      const pointer = this.pointer(kind, depth);
      return pointer && `(*${pointer})`;
    };
    const inner = () => this.value(depth - 1);
    return random.attempt(
      () => random.pick(['1', 'scale', 'settings.a', 'i32(arrayLength(&results))', 'i32(textureDimensions(image).x)']),
      () => this.visible('value'),
      () => load('local'),
      () => load('local'),
      depth > 0 && (() => this.call(depth)),
      depth > 0 &&
        (() =>
          random.attempt(
            () => load('readable'),
            () => `(${inner()} ^ ${inner()})`,
            () => `max(${inner()}, ~${inner()})`,
            () => `Pair(${inner()}, 1).b`,
            () => `i32(${this.condition(depth - 1)})`,
            () => `textureLoad(picture, vec2(${inner()}), 0).x`,
            random.oneIn(3) && (() => this.needy(depth)),
          )),
    );
  }

  /** A value that needs uniform control flow. */
  needy(depth) {
    const inner = this.value(depth - 1);
    if (this.hasSubgroups && this.random.oneIn(2))
      return this.random.pick([`subgroupMax(${inner})`, `subgroupShuffleXor(1, u32(${inner}) & 1)`]);
    return this.stage === 'compute' ? `workgroupUniformLoad(&tile[${inner} & 3])` : `i32(dpdx(f32(${inner})))`;
  }

  condition(depth = 1) {
    const test = `${this.value(depth)} == 1`;
    return this.random.oneIn(4) ? `${test} ${this.random.pick(['&&', '||'])} (${this.condition(depth)})` : test;
  }

  filter() {
    const rule = this.stage === 'compute' ? 'subgroup_uniformity' : 'derivative_uniformity';
    return this.random.oneIn(25) ? `@diagnostic(${this.random.pick(['off', 'warning', 'error'])}, ${rule}) ` : '';
  }

  declaration() {
    const { random } = this;
    const name = `v${this.names++}`;
    const declare = (kind, use, text) => this.scope.push({ kind, text: use }) && text;
    const kind = random.pick(['local', 'local', 'list', 'private', 'readable']);
    const pointer = this.pointer(kind, 1);
    return random.attempt(
      () => declare('local', `&${name}`, `var ${name} = ${this.value()};`),
      () => declare('local', `&${name}`, `var ${name}: i32;`),
      () => declare('list', `&${name}`, `var ${name}: array<i32, 4>;`),
      () => declare('value', name, `let ${name} = ${this.value()};`),
      pointer && (() => declare(kind, name, `let ${name} = ${pointer};`)),
    );
  }

  assignment() {
    const { random } = this;
    const list = this.visible('list');
    if (list && random.oneIn(8)) return `*${list} = array(1, 2, 3, ${this.value(1)})`;
    const target = this.pointer(random.oneIn(6) ? 'private' : 'local', 1) ?? '&own';
    return random.oneIn(8) ? `(*${target})++` : `*${target} ${random.pick(['=', '=', '=', '+='])} ${this.value(1)}`;
  }

  /** `jumps` are the statements that may leave this place. `tail` makes text that still sees the block's names. */
  block(depth, jumps, tail = () => '') {
    const { length } = this.scope;
    const statements = times(this.random.below(depth + 3), () => this.statement(depth, jumps));
    if (jumps.length && this.random.oneIn(4)) statements.push(this.random.pick(jumps)());
    const text = `{\n${statements.join('\n')}\n${tail()}}`;
    this.scope.length = length;
    return text;
  }

  loop(depth, jumps) {
    const { random } = this;
    const inside = [...jumps.filter((jump) => jump.returns), () => 'break;', () => 'continue;'];
    const { length } = this.scope;
    const body = (tail?) => `${this.filter()}${this.block(depth - 1, inside, tail)}`;
    const continuing = () => {
      // A `continue` might have skipped the body's declarations.
      if (!random.oneIn(6)) this.scope.length = length;
      return `continuing ${this.block(0, [], () => (random.oneIn(6) ? '' : `break if ${this.condition()};`))}`;
    };
    const counted = () => {
      const name = `v${this.names++}`;
      const start = `var ${name} = ${this.value(1)}`;
      this.scope.push({ kind: 'local', text: `&${name}` });
      const text = `for (${start}; ${this.condition()}; ${this.assignment()}) ${body()}`;
      this.scope.pop();
      return text;
    };
    return random.attempt(
      counted,
      () => `while ${this.condition()} ${body()}`,
      () => `loop ${body(continuing)}`,
      () => `loop ${body(() => (random.oneIn(2) ? 'break;' : `if ${this.condition()} { break; }`))}`,
    );
  }

  compound(depth, jumps) {
    const { random } = this;
    const inner = (own = jumps) => `${this.filter()}${this.block(depth - 1, own)}`;
    const chain = () => times(random.pick([1, 1, 2, 3]), () => `if ${this.condition()} ${inner()}`).join(' else ');
    const clause = () => inner([...jumps, () => 'break;']);
    return random.attempt(
      () => this.filter() + chain(),
      () => `${chain()} else ${inner()}`,
      () => `${this.filter()}switch ${this.value(1)} ${this.filter()}{ case 1 ${clause()} default ${clause()} }`,
      () => this.filter() + this.loop(depth, jumps),
      () => this.loop(depth, jumps),
      random.oneIn(3) && (() => inner()),
    );
  }

  statement(depth, jumps) {
    const { random } = this;
    const call = this.call(1);
    return random.attempt(
      () => this.declaration(),
      () => `${this.assignment()};`,
      () => `${this.assignment()};`,
      call && (() => `${call};`),
      depth > 0 && (() => this.compound(depth, jumps)),
      depth > 0 && (() => this.compound(depth, jumps)),
      random.oneIn(4) && (() => (this.stage === 'compute' ? 'workgroupBarrier();' : `_ = ${this.needy(0)};`)),
      this.stage === 'fragment' && random.oneIn(10) && (() => 'discard;'),
    );
  }

  helper(name) {
    const { random } = this;
    const kinds = times(random.below(4), () => random.pick(['value', 'local', 'local', ...Object.keys(KINDS)]));
    this.scope = kinds.map((kind, index) => ({ kind, text: `p${index}` }));
    const leave = Object.assign(() => `return ${this.value(1)};`, { returns: true });
    const body = this.block(random.below(3), [leave], random.oneIn(40) ? undefined : leave);
    this.functions.push({ name, kinds });
    return `${this.filter()}fn ${name}(${kinds.map((kind, index) => `p${index}: ${KINDS[kind]}`).join(', ')}) -> i32 ${body}`;
  }

  module() {
    const { random, stage } = this;
    const helpers = times(random.below(3), (index) => this.helper(`f${index}`));
    this.scope = [
      { kind: 'varying', text: 'i32(lane)' },
      { kind: 'value', text: stage === 'compute' ? 'i32(group.x)' : 'scale' },
      { kind: 'local', text: '&x' },
      { kind: 'list', text: '&xs' },
    ];
    const leave = Object.assign(() => 'return;', { returns: true });
    const body = times(1 + random.below(2), () => this.statement(2, [leave])).join('\n');
    return `${this.hasSubgroups ? 'enable subgroups;\n' : ''}${this.filter().replace(/@(.*) /, '$1;\n')}${GLOBALS}
${helpers.join('\n')}
@${stage} ${stage === 'compute' ? '@workgroup_size(4)' : ''} fn main(${INPUTS[stage]}) {
var x = 0; var xs: array<i32, 4>;
${body}
if ${random.pick(['x', 'xs[0]', this.value(1)])} == 1 { _ = ${this.needy(0)}; }
}`;
  }
}

export const generateFlows = (seed: number): string => new Flows(seed).module();
