// What OpenGL keeps for a program between draws: uniforms, textures and the fixed-function matrices.

import { VIEWPORT } from '../../back/registers/supply-window-position.ts';
import { evaluate, type Overload } from '../../ir/operation.ts';
import { inverse, transpose } from '../../ir/operations.ts';
import { numericType, range } from '../../ir/types.ts';
import { TARGET_HEIGHT } from '../../lower/conventions/frag-coord.ts';
import { nameSizeUniforms } from '../../lower/textures/size-uniforms.ts';
import { parseTypeName } from '../../runtime/encode-lanes.ts';
import { nearest } from '../../support/nearest.ts';
import { ExecutionError } from '../error.ts';
import type { Texture } from '../textures/texture.ts';
import { type Scalar, toList, type Values } from './bindings.ts';
import type { Executable } from './executable.ts';

const identity = (size: number): number[] => range(size * size).map((index) => Number(index % (size + 1) === 0));

/** The fixed-function state that is not a 4 by 4 matrix, at its default. */
const CONSTANTS = new Map([
  ['gl_NormalMatrix', identity(3)],
  ['gl_NormalScale', [1]],
  ['gl_DepthRange.far', [1]],
  ['gl_DepthRange.diff', [1]],
  ['gl_NumSamples', [1]],
]);

function fixedFunctionValue(name: string, projection: readonly number[]): readonly Scalar[] | undefined {
  const match = /^gl_(\w+?)Matrix(Inverse)?(Transpose)?(\[\d+\])?$/.exec(name);
  if (!match || CONSTANTS.has(name)) return CONSTANTS.get(name);
  const steps = [...(match[2] ? [inverse] : []), ...(match[3] ? [transpose] : [])];
  return steps.reduce<readonly number[]>(
    (matrix, { overloads }) =>
      evaluate(overloads.get('double') as Overload, [matrix], [numericType('double', 4, 4)]) as number[],
    match[1].endsWith('Projection') ? projection : identity(4),
  );
}

export class ProgramState {
  readonly program: Executable;
  /** By unit. */
  readonly textures: (Texture | undefined)[] = [];
  readonly images: (Texture | undefined)[] = [];
  /** Every other fixed-function matrix is the identity. */
  projection: readonly number[] = identity(4);
  readonly #values = new Map<string, Scalar[]>();

  constructor(program: Executable) {
    this.program = program;
    for (const [name, unit] of program.units) this.#values.set(name, [unit]);
    for (const { batch } of Object.values(program.stages))
      Object.assign(batch, { textures: this.textures, images: this.images });
  }

  /** The leaf that a name means: itself, or an array's first element. */
  leaf(name: string): string | undefined {
    return [name, `${name}[0]`].find((candidate) => this.program.uniforms.has(candidate));
  }

  /** How many scalars a leaf takes. */
  sizeOf(leaf: string): number {
    const { rows, columns } = parseTypeName(this.program.uniforms.get(leaf) ?? '');
    return rows * columns;
  }

  /** Sets a leaf, or under an array's name, its first elements. */
  set(name: string, value: Values[string]): void {
    const leaf = this.leaf(name) ?? this.#unknown(name);
    const lanes = toList(value);
    const size = this.sizeOf(leaf);
    const leaves = leaf === name ? [leaf] : range(Math.ceil(lanes.length / size)).map((index) => `${name}[${index}]`);
    if (lanes.length !== leaves.length * size || !leaves.every((own) => this.program.uniforms.has(own))) {
      const type = this.program.uniforms.get(leaf);
      throw new ExecutionError(`${lanes.length} values do not fit '${name}'; a ${type} takes ${size}`);
    }
    for (const [index, own] of leaves.entries()) this.#values.set(own, lanes.slice(index * size, (index + 1) * size));
  }

  /** Gives a sampler or an image a unit of its own. */
  bind(name: string, texture: Texture): void {
    const leaf = this.leaf(name) ?? this.#unknown(name);
    if (!this.program.units.has(leaf)) {
      const type = this.program.uniforms.get(leaf);
      throw new ExecutionError(`'${name}' is a ${type}; only a sampler or an image takes a texture`);
    }
    // Past any unit that a declaration can name, so that a sampler with no texture finds none.
    const unit = Math.max(this.textures.length, this.images.length, 1024);
    this.textures[unit] = this.images[unit] = texture;
    this.set(name, unit);
  }

  /** Sends the uniforms to the stages, with those that the compiler asks of a host which draws a picture of this size. */
  flush(height: number, width = height): void {
    const { uniforms } = this.program;
    const values = new Map<string, readonly Scalar[]>([
      [TARGET_HEIGHT, [height]],
      [VIEWPORT, [0, 0, width, height]],
    ]);
    for (const name of uniforms.keys()) {
      const value = name.startsWith('gl_') && fixedFunctionValue(name, this.projection);
      if (value) values.set(name, value);
    }
    const samplers = [...uniforms].filter(([, type]) => type.includes('sampler')).map(([name]) => name);
    for (const [name, sizeUniform] of nameSizeUniforms(samplers)) {
      const [unit] = this.#values.get(name) ?? [];
      const level = this.textures[Number(unit)]?.levels[0];
      values.set(sizeUniform, [level?.width ?? 1, level?.height ?? 1]);
    }
    this.program.setUniforms(Object.fromEntries([...values, ...this.#values].filter(([name]) => uniforms.has(name))));
  }

  #unknown(name: string): never {
    const suggestion = nearest(name, [...this.program.uniforms.keys()]);
    throw new ExecutionError(
      `the program has no uniform '${name}'; ${suggestion ? `the nearest is '${suggestion}'` : 'it has none at all'}`,
    );
  }
}
