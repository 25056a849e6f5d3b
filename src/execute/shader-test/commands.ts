// Turns each line of a test's [test] section into a step.

import { range } from '../../ir/types.ts';
import { ExecutionError } from '../error.ts';
import { makeTexture, withParameter } from './named-textures.ts';
import { parseScalar, readType } from './parse.ts';
import type { Scene, SceneStep, VertexArrays } from './scene.ts';

const TRIANGLES = new Map<string, (count: number) => number[][]>([
  ['GL_TRIANGLES', (count) => range(Math.floor(count / 3)).map((index) => range(3).map((step) => 3 * index + step))],
  ['GL_TRIANGLE_FAN', (count) => range(count - 2).map((index) => [0, index + 1, index + 2])],
  ['GL_TRIANGLE_STRIP', strip],
]);

function strip(count: number): number[][] {
  return range(count - 2).map((index) => [index + (index % 2), index + 1 - (index % 2), index + 2]);
}

const corners = ([x, y, width, height]: readonly number[]): number[][] =>
  range(4).map((corner) => [x + (corner & 1) * width, y + (corner >> 1) * height]);

/** Maps x from left..right and y from bottom..top to -1..1, and negates z. */
function orthographic([left, right, bottom, top]: readonly number[]): number[] {
  const shift = [(right + left) / (left - right), (top + bottom) / (bottom - top)];
  return [2 / (right - left), 0, 0, 0, 0, 2 / (top - bottom), 0, 0, 0, 0, -1, 0, ...shift, 0, 1];
}

/** The first `count` words as floats. */
function numbers(words: readonly string[], count: number): number[] {
  if (words.length < count) throw new ExecutionError(`this command needs ${count} numbers`);
  return words.slice(0, count).map((word) => parseScalar(word, 'float') as number);
}

/** A step that checks nothing. */
const change =
  (apply: () => unknown): SceneStep =>
  () =>
    void apply();

export class CommandReader {
  readonly #scene: Scene;
  readonly #vertexData: VertexArrays;
  #clearColor: number[] | undefined;
  #tolerance = [0.01, 0.01, 0.01, 0.01];
  #unit = 0;

  constructor(scene: Scene, vertexData: VertexArrays) {
    this.#scene = scene;
    this.#vertexData = vertexData;
  }

  /** Gives nothing for a command that only changes how later ones are read. */
  read(line: string): SceneStep | undefined {
    const scene = this.#scene;
    const [verb, ...words] = line
      .replace(/(#|\/\/).*/, '')
      .split(/[\s(),;]+/)
      .filter(Boolean);
    switch (verb) {
      case 'uniform':
        return this.#uniform(words);
      case 'parameter':
        return this.#parameter(words);
      case 'draw':
        return words[0] === 'arrays' ? this.#drawArrays(words.slice(1)) : this.#drawRectangle(words);
      case 'probe':
        return this.#probe(words, false);
      case 'relative':
        return this.#probe(words.slice(1), true);
      case 'texture':
      case 'texparameter':
        return this.#texture(verb, words);
      case 'clear':
        if (words.length === 0) return this.#clearColor && scene.clear(this.#clearColor);
        this.#clearColor = numbers(words.slice(1), 4);
        return undefined;
      case 'tolerance':
        this.#tolerance = numbers(words, 4);
        return undefined;
      case 'color':
        return change(() => scene.current.set('gl_Color', numbers(words, 4)));
      case 'texcoord':
        return change(() => scene.current.set(`gl_MultiTexCoord${words[0]}`, numbers(words.slice(1), 4)));
      case 'ortho': {
        const { width, height } = scene.surface;
        const projection = orthographic(words.length ? numbers(words, 4) : [0, width, 0, height]);
        return change(() => Object.assign(scene.state, { projection }));
      }
      case 'link':
        return undefined;
      default:
        throw new ExecutionError(`the command '${verb}' is not supported`);
    }
  }

  #uniform([typeName = '', name = '', ...words]: readonly string[]): SceneStep {
    const { state } = this.#scene;
    const type = readType(typeName);
    if (!type) throw new ExecutionError(`'${typeName}' is not a type of uniform`);
    const leaf = state.leaf(name) ?? name;
    const lanes = range(state.sizeOf(leaf)).map((index) => parseScalar(words[index] ?? '0', type.scalar));
    return change(() => state.set(leaf, lanes));
  }

  #parameter([kind = '', index, ...words]: readonly string[]): SceneStep | undefined {
    const { state } = this.#scene;
    const [, space, stage] = /^(env|local)_([vf])p$/.exec(kind) ?? [];
    if (!space) throw new ExecutionError(`there is no parameter '${kind}'; use env_vp, env_fp, local_vp or local_fp`);
    const name = `program.${space}[${index}]`;
    // OpenGL lets a host set a parameter that no program reads.
    const leaf = state.leaf(`${stage === 'v' ? 'vertex' : 'fragment'}.${name}`) ?? state.leaf(name);
    return leaf === undefined ? undefined : change(() => state.set(leaf, numbers(words, 4)));
  }

  #texture(verb: string, [kind, ...words]: readonly string[]): SceneStep {
    const { textures } = this.#scene.state;
    if (verb === 'texture') [this.#unit] = numbers(words, 1);
    const unit = this.#unit;
    return change(() => {
      const bound = textures[unit];
      if (verb === 'texture') textures[unit] = makeTexture(kind, numbers(words, words.length).slice(1));
      else if (bound) textures[unit] = withParameter(bound, words[0], words[1]);
    });
  }

  #drawArrays([mode, ...words]: readonly string[]): SceneStep {
    const [first, count] = numbers(words, 2);
    const assemble = TRIANGLES.get(mode);
    if (!assemble) throw new ExecutionError(`'${mode}' is not supported; use ${[...TRIANGLES.keys()].join(', ')}`);
    if (!(first >= 0 && count <= 1 << 20)) throw new ExecutionError(`cannot draw ${count} vertices from ${first}`);
    const triangles = assemble(count).map((triangle) => triangle.map((vertex) => vertex + first));
    return this.#scene.draw(triangles, this.#vertexData);
  }

  #drawRectangle([shape, ...rest]: readonly string[]): SceneStep {
    if (shape !== 'rect') throw new ExecutionError(`'draw ${shape}' is not supported; use draw rect or draw arrays`);
    const { surface, state } = this.#scene;
    const [form] = rest;
    const given = numbers(form === 'ortho' || form === 'tex' ? rest.slice(1) : rest, form === 'tex' ? 8 : 4);
    const fromPixels = (value: number, index: number): number =>
      (2 * value) / (index % 2 ? surface.height : surface.width) - Number(index < 2);
    const positions = corners(form === 'ortho' ? given.map(fromPixels) : given);
    const { attributes } = state.program;
    const named = ['piglit_vertex', 'gl_Vertex'].filter((name) => attributes.includes(name));
    const arrays = new Map((named.length ? named : attributes.slice(0, 1)).map((name) => [`${name}/0`, positions]));
    for (const name of form === 'tex' ? ['piglit_texcoord', 'gl_MultiTexCoord0'] : []) {
      arrays.set(`${name}/0`, corners(given.slice(4)));
    }
    return this.#scene.draw(strip(4), arrays);
  }

  #probe(words: readonly string[], isRelative: boolean): SceneStep {
    const { width, height } = this.#scene.surface;
    const shape = words[0] === 'all' || words[0] === 'rect' ? words[0] : 'pixel';
    const [channels, ...rest] = words.slice(shape === 'pixel' ? 0 : 1);
    if (channels !== 'rgb' && channels !== 'rgba')
      throw new ExecutionError(`a probe checks rgb or rgba, not '${channels}'`);
    const count = { all: 0, pixel: 2, rect: 4 }[shape];
    const expected = numbers(rest, count + channels.length).slice(count);
    const [x = 0, y = 0, columns = width, rows = height] = numbers(rest, count).map((value, index) =>
      Math.trunc(isRelative ? Math.fround(value * (index % 2 ? height : width)) : value),
    );
    const tolerance = this.#tolerance;
    if (shape === 'pixel') {
      const place = isRelative ? ([Math.min(x, width - 1), Math.min(y, height - 1)] as const) : ([x, y] as const);
      const isNear = (byte: number, channel: number): boolean =>
        Math.abs(Math.fround(byte / 255) - expected[channel]) <= tolerance[channel];
      return this.#scene.probe([...place, 1, 1], expected, isNear);
    }
    // piglit compares areas as bytes, which is a little looser.
    const isNear = (byte: number, channel: number): boolean =>
      Math.abs(byte - Math.floor(255 * expected[channel])) <= Math.ceil(255 * tolerance[channel]);
    return this.#scene.probe([x, y, columns, rows], expected, isNear);
  }
}
