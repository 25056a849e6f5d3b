// Runs a program as it is written and as a register target's final code, on the same random uniforms, attributes and
// textures, and says where they differ. Four vertices stand for the four pixels of a quad.

import { load } from '../../../src/execute/host/load.ts';
import { ProgramState } from '../../../src/execute/host/state.ts';
import { connect } from '../../../src/execute/raster/connect.ts';
import { findBuiltIn } from '../../../src/execute/raster/rasteriser.ts';
import { makeLevel } from '../../../src/execute/textures/texture.ts';
import { numericTypeNamed } from '../../../src/front/opengl/numeric-types.ts';
import { seeded } from './random-program.ts';

const QUAD = [0, 1, 2, 3];
const WINDOW = 64;

/** Of the pixel that a clip position falls in. */
function windowPosition([x, y, z, w] = [0, 0, 0, 1]) {
  const share = (clip) => (clip / w + 1) / 2;
  return [Math.floor(share(x) * WINDOW) + 0.5, Math.floor(share(y) * WINDOW) + 0.5, share(z), 1 / w].map(Math.fround);
}

/** The same name and seed give the same numbers, whatever else a program has. */
function randomFor(name, seed) {
  const below = seeded([...name].reduce((hash, letter) => Math.imul(hash, 31) + letter.charCodeAt(0), seed));
  return () => below(2 ** 24) / 2 ** 24;
}

/** Integers are small, so that they serve as indices and loop counts. Odd seeds give positive floats only. */
function valuesFor(name, scalar, count, seed) {
  const random = randomFor(name, seed);
  // Skinning sends its indices as floats, and GLSL leaves the result of a negative one undefined.
  const isPositive = seed % 2 || /ind(ex|ices)/i.test(name);
  const float = () => Math.fround(isPositive ? 0.1 + 0.9 * random() : 2 * random() - 0.7);
  return Array.from({ length: count }, () =>
    scalar === 'float' ? float() : Math.floor(random() * (scalar === 'bool' ? 2 : 3)),
  );
}

function setUniforms(program, names, seed) {
  const state = new ProgramState(program);
  for (const [name, type] of program.uniforms) {
    if (!names.has(name)) continue;
    const numeric = numericTypeNamed(type);
    const random = randomFor(name, seed);
    const level = () =>
      makeLevel([4, /1D/.test(type) ? 1 : 4, /Cube/.test(type) ? 6 : /3D|Array/.test(type) ? 4 : 1], () =>
        QUAD.map(random),
      );
    // Where a comparison is done in the shader, it follows the filtering, so only a single texel compares alike.
    const filter = type.includes('Shadow') ? 'nearest' : 'linear';
    if (numeric) state.set(name, valuesFor(name, numeric.scalar, numeric.rows * numeric.columns, seed));
    else state.bind(name, { levels: [level()], min: filter, mag: filter });
  }
  state.flush(WINDOW);
}

function colorsOf(fragment, pixel) {
  const outputs = fragment.module.variables.filter(({ storage }) => storage === 'output');
  const lanes = new Map();
  outputs.forEach((variable, order) => {
    const { name, qualifiers } = variable;
    const first = name.startsWith('gl_') ? 0 : qualifiers.index || (qualifiers.location ?? order);
    for (const [at, lane] of fragment.read(variable, pixel).entries()) {
      lanes.set(name === 'gl_FragDepth' ? `depth ${pixel}` : `pixel ${pixel} colour lane ${4 * first + at}`, lane);
    }
  });
  return fragment.batch.discarded[pixel] ? [[`pixel ${pixel} is kept`, 0]] : [[`pixel ${pixel} is kept`, 1], ...lanes];
}

function run(program, names, attributeTypes, seed) {
  const { vertex, fragment } = program.stages;
  const results = [];
  const positions = [];
  setUniforms(program, names, seed);
  const varyings = vertex && fragment ? connect(vertex, fragment) : [];
  for (const pixel of vertex ? QUAD : []) {
    program.setAttributes(0, (name, column) => valuesFor(`${name} ${column} ${pixel}`, attributeTypes(name), 4, seed));
    vertex.run(1);
    const position = findBuiltIn(vertex.module, 'position');
    if (position) positions[pixel] = vertex.read(position, 0);
    if (position)
      results.push(...vertex.read(position, 0).map((lane, at) => [`vertex ${pixel} position lane ${at}`, lane]));
    for (const { from, to } of varyings)
      fragment.batch.words.set(vertex.batch.words.subarray(2 * from, 2 * from + 2), 2 * (to + pixel));
  }
  if (!fragment) return new Map(results);
  const coordinate = findBuiltIn(fragment.module, 'fragCoord');
  for (const pixel of coordinate ? QUAD : []) fragment.write(coordinate, pixel, windowPosition(positions[pixel]));
  const facing = findBuiltIn(fragment.module, 'frontFacing');
  if (facing) fragment.writeAll(facing, [seed & 2 ? 1 : 0]);
  fragment.batch.inQuads = true;
  fragment.run(4);
  return new Map([...results, ...QUAD.flatMap((pixel) => colorsOf(fragment, pixel))]);
}

/** Gives a message for each seed on which some value differs by more than `tolerance`, relative above 1. */
export function compareRuns(sources, options, { seeds = [1, 2, 3, 4], tolerance = 1e-3 } = {}) {
  const before = load(sources, { ...options, target: undefined });
  const after = load(sources, options);
  const inputs = before.stages.vertex?.module.variables ?? [];
  const attributeTypes = (name) => inputs.find((input) => input.name === name)?.type.scalar ?? 'float';
  let compared = 0;
  const differences = seeds.flatMap((seed) => {
    const [expected, actual] = [before, after].map((program) => run(program, before.uniforms, attributeTypes, seed));
    // Where the source gives no number, GLSL leaves the result undefined.
    const defined = [...expected].filter(([, value]) => Number.isFinite(value));
    compared += defined.length;
    const wrong = defined.find(
      ([name, value]) => !(Math.abs((actual.get(name) ?? 0) - value) <= tolerance * Math.max(1, Math.abs(value))),
    );
    return wrong ? `seed ${seed}: ${wrong[0]} is ${actual.get(wrong[0])}, not ${wrong[1]}` : [];
  });
  return { differences, compared };
}
