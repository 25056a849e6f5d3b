// What the generator knows as it writes: the names in scope, the types to choose from, and the parts to leave out.

import { Random, times } from '../random.ts';
import { literal, variable } from './terms.ts';
import { array, bitsOf, fill, fit, isReal, matrix, OutOfRange, vector } from './values.ts';

/** Reserved by some target, special to JavaScript, or like those that the compiler makes up. */
const NAMES = `a b i j t t_1 t_2 i_1 x turn result done index value uniforms main_ main_1 __proto__ constructor toString
  hasOwnProperty prototype _ a__b _0 webgl_x let var fn loop ptr array f32 i32 u32 vec4f select bitcast override alias
  target self ref type move new position fract trunc exp2 ceil texture inversesqrt lessThanEqual element TEMP ADDR inputs
  outputs continuing fallthrough discarded returned`.split(/\s+/);

const MOST_TURNS = 20_000;

export class Context {
  readonly random: Random;
  readonly level;
  readonly structs = [];
  /** Those of the stage being written. */
  procedures = [];
  /** Each maps a name to `{ term, writable }`, or to nothing while its initializer is being written. */
  scopes = [new Map()];
  /** How many parts `optional` has numbered. */
  parts = 0;
  turns = 0;
  readonly #omitted: Set<number>;
  readonly #taken = new Set<string>();

  constructor(seed, level, omitted) {
    this.random = new Random(seed);
    this.level = level;
    this.#omitted = omitted;
  }

  /** Shrinking swaps a part for a plainer one. The part is made either way, so later choices stay the same. */
  optional(part, plainer) {
    return this.#omitted.has(this.parts++) ? plainer : part;
  }

  turn() {
    if (++this.turns > MOST_TURNS) throw new OutOfRange();
  }

  fit(type, value) {
    return fit(type.scalar, value, this.level.scalars.includes('uint'));
  }

  /** One that `isTaken` allows, and that hides no type or function. */
  name(isTaken = (name) => this.scopes.at(-1).has(name)) {
    const isFree = (name) => !isTaken(name) && !this.#taken.has(name);
    const hidden = this.scopes.length > 1 && this.random.oneIn(4) && this.random.pick(this.visible())?.term.text;
    let name = /^\w+$/.test(hidden || '') ? hidden : this.random.pick(NAMES);
    while (!isFree(name)) name += this.random.pick(['_1', '_', '1']);
    return name;
  }

  /** For what nothing may hide. The names of built-in functions are left to local variables. */
  reservedName() {
    const name = this.name(
      (other) => this.scopes[0].has(other) || /^(fract|trunc|exp2|ceil|texture|inversesqrt|lessThanEqual)$/.test(other),
    );
    this.#taken.add(name);
    return name;
  }

  declare(name, type, writable = true) {
    const term = variable(
      name,
      type,
      fill(type, () => 0n),
    );
    this.scopes.at(-1).set(name, { term, writable });
    return term;
  }

  visible() {
    return [...new Map(this.scopes.flatMap((scope) => [...scope])).values()];
  }

  scoped(make) {
    this.scopes.push(new Map());
    const made = make();
    this.scopes.pop();
    return made;
  }

  vectorType(size = this.random.pick([1, 1, 1, 2, 3, 4])) {
    return vector(this.random.pick(this.level.scalars), size);
  }

  type(depth = this.level.typeDepth) {
    const { random, structs } = this;
    const side = () => 2 + random.below(this.level.typeDepth > 1 ? 3 : 1);
    return random.attempt(
      ...times(4, () => () => this.vectorType()),
      () => matrix(random.pick(this.level.scalars.filter(isReal)), side(), side()),
      depth > 0 && (() => array(this.type(depth - 1), 1 + random.below(3))),
      depth > 0 && (() => array(this.type(depth - 1), 2)),
      depth > 0 && (() => random.pick(structs)),
      depth > 0 && (() => random.pick(structs)),
    );
  }

  value(type) {
    const { random } = this;
    return fill(type, (scalar) => {
      if (scalar === 'bool') return BigInt(random.below(2));
      const isLarge = !isReal(scalar) && this.level.scalars.includes('uint') && random.oneIn(4);
      const large = () =>
        (1n << BigInt(random.below(bitsOf(scalar) - 1))) * BigInt(random.pick([-1, 1])) - BigInt(random.below(3));
      return this.fit({ scalar }, isLarge ? large() : BigInt(random.below(9) - (scalar.startsWith('u') ? 0 : 3)));
    });
  }

  literal(type) {
    return literal(type, this.value(type));
  }
}
