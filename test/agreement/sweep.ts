// Computes many expressions on every combination of extreme operands, in one draw.
// An expression reads the floats `x`, `y` and `z`, the ints `i`, `j` and `k`, or the uints `u`, `v` and `w`.

import { bitsToFloat, floatToBits } from '../../src/ir/ieee.ts';
import { drawWords } from './draw.ts';

const HALF = [0, 1e-30, 0.5, 1, 2, 2.5, 89, 200, 3e9, 1e25, Infinity];
const FLOATS = [...HALF, ...HALF.map((x) => -x), 1e-5, Number.NaN].map(Math.fround);
const INTEGERS = [0, 1, 2, 3, 4, 5, 7, 8, 31, 32, 33, 100, 65536, 2 ** 24 + 1, 2 ** 31 - 1];
INTEGERS.push(-1, -2, -3, -4, -7, -32, -65536, 1 - 2 ** 31, -(2 ** 31));
const COUNT = FLOATS.length;

const OPERANDS = [
  ['xyz', FLOATS],
  ['ijk', INTEGERS],
  ['uvw', INTEGERS.map((value) => value >>> 0)],
].flatMap(([names, values]) => [...names].map((name, place) => ({ name, place, values })));

const RESULTS = {
  float: { encoder: 'floatBitsToUint', decode: bitsToFloat },
  int: { encoder: 'uint', decode: (word) => word | 0 },
  uint: { encoder: 'uint', decode: (word) => word },
};

const operandsOf = (expression) => OPERANDS.filter(({ name }) => new RegExp(`(?<![.\\w])${name}\\b`).test(expression));

/**
 * Takes a list of `{ type, expression }`, and gives for each expression a list of `{ operands, result }`.
 * A row of pixels holds every pair of first and second operands, and a third operand takes a row for each value.
 */
export async function sweep(page, target, expressions, { declarations = '', textures } = {}) {
  let height = 0;
  const bands = expressions.map(({ type, expression }) => {
    const operands = operandsOf(expression);
    const places = 1 + Math.max(0, ...operands.map(({ place }) => place));
    const start = height;
    height += places === 3 ? COUNT : 1;
    return { ...RESULTS[type], expression, operands, count: COUNT ** places, start, end: height };
  });
  const fragment = `uniform uint floats[${COUNT}], integers[${COUNT}];
    out uint word;
    ${declarations}
    void main() {
      int column = int(gl_FragCoord.x), row = int(gl_FragCoord.y);
      int first = column % ${COUNT}, second = column / ${COUNT}, third = row % ${COUNT};
      float x = uintBitsToFloat(floats[first]), y = uintBitsToFloat(floats[second]), z = uintBitsToFloat(floats[third]);
      uint u = integers[first], v = integers[second], w = integers[third];
      int i = int(u), j = int(v), k = int(w);
      ${bands.map(({ start, end, encoder, expression }) => `if (row >= ${start} && row < ${end}) word = ${encoder}(${expression});`).join('\n')}
    }`;
  const uniforms = { floats: FLOATS.map(floatToBits), integers: INTEGERS.map((value) => value >>> 0) };
  const width = COUNT ** 2;
  const words = await drawWords(page, target, fragment, { uniforms, textures, width, height });
  const outcomes = ({ operands, count, start, decode }) =>
    Array.from({ length: count }, (_, index) => {
      const picks = [index % COUNT, Math.floor(index / COUNT) % COUNT, (start + Math.floor(index / width)) % COUNT];
      return {
        operands: Object.fromEntries(operands.map(({ name, place, values }) => [name, values[picks[place]]])),
        result: decode(words[start * width + index]),
      };
    });
  return new Map(bands.map((band) => [band.expression, outcomes(band)]));
}
