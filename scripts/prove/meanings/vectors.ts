// What each operation that mixes lanes means. A formula's steps are in the evaluator's order, since each rounds.

import type { Overload } from '../../../src/ir/operation.ts';
import type { ScalarKind } from '../../../src/ir/scalars.ts';
import { type NumericType, range } from '../../../src/ir/types.ts';
import { constant, Inexpressible, type Term } from '../terms.ts';
import { allOf, anyOf, convert, floatToHalf, halfToFloat, isFiniteReal, laneMeaning, t } from './lanes.ts';

type Lanes = readonly Term[];
type Formula = (operands: readonly Lanes[], types: readonly NumericType[]) => Term[];

const ONE = constant('float', 1);

const dot = (x: Lanes, y: Lanes): Term =>
  x.map((lane, index) => t.multiply(lane, y[index])).reduce((sum, product) => t.add(sum, product));

const magnitude = (x: Lanes): Term => t.sqrt(dot(x, x));

function product(left: Lanes, right: Lanes, rows: number): Term[] {
  const inner = left.length / rows;
  return range(right.length / inner).flatMap((column) =>
    range(rows).map((row) =>
      dot(
        range(inner).map((place) => left[place * rows + row]),
        right.slice(column * inner),
      ),
    ),
  );
}

function cofactor(matrix: Lanes, size: number, row: number, column: number): Term {
  const minor = matrix.filter((_, index) => index % size !== row && Math.floor(index / size) !== column);
  return t.multiply(determinant(minor, size - 1), (row + column) % 2 ? -1 : 1);
}

function determinant(matrix: Lanes, size: number): Term {
  if (size === 1) return matrix[0];
  const cofactors = range(size).map((row) => cofactor(matrix, size, row, 0));
  return dot(cofactors, matrix);
}

const dotFormula: Formula = ([x, y]) => [dot(x, y)];

const GEOMETRY: Record<string, Formula> = {
  ...{ dot: dotFormula, dot2: dotFormula, dot3: dotFormula, dot4: dotFormula },
  any: ([x]) => [anyOf(x)],
  all: ([x]) => [allOf(x)],
  cross: ([x, y]) =>
    [1, 2, 0].map((next) => t.subtract(t.multiply(x[next], y[(next + 1) % 3]), t.multiply(x[(next + 1) % 3], y[next]))),
  length: ([x]) => [magnitude(x)],
  distance: ([x, y]) => [magnitude(x.map((lane, index) => t.subtract(lane, y[index])))],
  normalize: ([x]) => x.map((lane) => t.divide(lane, magnitude(x))),
  faceforward: ([normal, incident, reference]) =>
    normal.map((lane) => t.select(t.less(dot(reference, incident), 0), lane, t.negate(lane))),
  reflect: ([incident, normal]) =>
    incident.map((lane, index) => t.subtract(lane, t.multiply(t.multiply(2, dot(normal, incident)), normal[index]))),
  refract([incident, normal, [ratio]]) {
    const cosine = dot(normal, incident);
    const k = t.subtract(1, t.multiply(t.multiply(ratio, ratio), t.subtract(1, t.multiply(cosine, cosine))));
    const scale = t.add(t.multiply(ratio, cosine), t.sqrt(k));
    return incident.map((lane, index) =>
      t.select(t.less(k, 0), 0, t.subtract(t.multiply(ratio, lane), t.multiply(scale, normal[index]))),
    );
  },
  matrixTimesVector: ([matrix, vector], [{ rows }]) => product(matrix, vector, rows),
  vectorTimesMatrix: ([vector, matrix]) => product(vector, matrix, 1),
  matrixTimesMatrix: ([left, right], [{ rows }]) => product(left, right, rows),
  transpose: ([matrix], [{ rows, columns }]) =>
    range(rows).flatMap((row) => range(columns).map((column) => matrix[column * rows + row])),
  determinant: ([matrix], [{ rows }]) => [determinant(matrix, rows)],
  inverse: ([matrix], [{ rows }]) =>
    range(rows).flatMap((row) =>
      range(rows).map((column) => t.divide(cofactor(matrix, rows, row, column), determinant(matrix, rows))),
    ),
};

/** As `Math.max` with zero: NaN stays, and -0 does not. */
const notBelowZero = (x: Term): Term => t.select(t.lessEqual(x, 0), 0, x);

const lighting =
  (highlight: (base: Term, power: Term) => Term): Formula =>
  ([[diffuse, specular, , power]]) => {
    const limited = t.select(t.isNan(power), power, t.clamp(power, -128, 128));
    return [ONE, notBelowZero(diffuse), t.select(t.less(0, diffuse), highlight(specular, limited), 0), ONE];
  };

const OPCODES: Record<string, Formula> = {
  cosSin: ([[x]]) => [t.cos(x), t.sin(x)],
  // The evaluator's sum starts from +0. That only keeps it from being -0, so the zero may as well come last.
  dotHomogeneous: ([x, y]) => [t.add(t.add(dot(x, y), y[3]), 0)],
  lit: lighting((base, power) => t.pow(notBelowZero(base), power)),
  litPositive: lighting((base, power) => t.select(t.less(0, base), t.pow(base, power), 0)),
  distanceVector: ([x, y]) => [ONE, t.multiply(x[1], y[1]), x[2], y[3]],
  expParts: ([[x]]) => [t.exp2(t.floor(x)), t.fract(x), t.exp2(x), ONE],
  logParts([[x]]) {
    const logarithm = t.log2(t.abs(x));
    const exponent = t.toFloat(t.subtract(t.frexpExponent(x), 1));
    const isOrdinary = isFiniteReal(logarithm);
    const significand = t.select(isOrdinary, t.multiply(t.frexp(t.abs(x)), 2), Number.NaN);
    return [t.select(isOrdinary, exponent, logarithm), significand, logarithm, ONE];
  },
};

/** The first lane goes in the lowest bits. */
const packer =
  (encode: (lane: Term) => Term): Formula =>
  ([lanes]) => {
    const width = 32 / lanes.length;
    const fields = lanes.map((lane) => t.and(convert('uint', encode(lane)), 2 ** width - 1));
    return [fields.reduce((word, field, index) => t.or(word, t.shiftLeft(field, index * width)))];
  };

const fieldsOf = (word: Term, count: number, kind: ScalarKind): Term[] =>
  range(count).map((index) => t.bitfieldExtract(convert(kind, word), (index * 32) / count, 32 / count));

const normalised = (least: number, steps: number, round: (x: Term) => Term): Formula =>
  packer((x) => t.select(t.isNan(x), 0, t.toInt(round(t.multiply(t.clamp(x, least, 1), steps)))));

const tieUpward = (x: Term): Term => t.floor(t.add(x, 0.5));

const fractions =
  (count: number, kind: ScalarKind, steps: number): Formula =>
  ([[word]]) =>
    fieldsOf(word, count, kind).map((field) => t.max(t.divide(t.toFloat(field), steps), -1));

const halves: Formula = ([[word]]) => fieldsOf(word, 2, 'uint').map(halfToFloat);

const PACKING: Record<string, Formula> = {
  packUnorm2x16: normalised(0, 65535, t.roundEven),
  packSnorm2x16: normalised(-1, 32767, t.roundEven),
  packUnorm4x8: normalised(0, 255, t.roundEven),
  packSnorm4x8: normalised(-1, 127, t.roundEven),
  packHalf2x16: packer(floatToHalf),
  unpackUnorm2x16: fractions(2, 'uint', 65535),
  unpackSnorm2x16: fractions(2, 'int', 32767),
  unpackUnorm4x8: fractions(4, 'uint', 255),
  unpackSnorm4x8: fractions(4, 'int', 127),
  unpackHalf2x16: halves,
  pack2x16unorm: normalised(0, 65535, tieUpward),
  pack2x16snorm: normalised(-1, 32767, tieUpward),
  pack4x8unorm: normalised(0, 255, tieUpward),
  pack4x8snorm: normalised(-1, 127, tieUpward),
  pack2x16float: packer(floatToHalf),
  unpack2x16float: halves,
  pack4xI8: packer((x) => x),
  pack4xU8: packer((x) => x),
  pack4xI8Clamp: packer((x) => t.clamp(x, -128, 127)),
  pack4xU8Clamp: packer((x) => t.clamp(x, 0, 255)),
  unpack4xI8: ([[word]]) => fieldsOf(word, 4, 'int'),
  unpack4xU8: ([[word]]) => fieldsOf(word, 4, 'uint'),
  dot4I8Packed: ([[x], [y]]) => [dot(fieldsOf(x, 4, 'int'), fieldsOf(y, 4, 'int'))],
  dot4U8Packed: ([[x], [y]]) => [dot(fieldsOf(x, 4, 'uint'), fieldsOf(y, 4, 'uint'))],
};

const FORMULAS = { ...GEOMETRY, ...OPCODES, ...PACKING };

export const lanesAt = (operands: readonly Lanes[], lane: number): Term[] => operands.map((lanes) => lanes[lane]);

/** Takes the lanes of each operand, and gives those of the result. */
export function meaningOf(overload: Overload, operands: readonly Lanes[], types: readonly NumericType[]): Term[] {
  const { name, sizes } = overload.operation;
  if (!sizes) return operands[0].map((_, lane) => laneMeaning(overload, lanesAt(operands, lane)));
  if (!Object.hasOwn(FORMULAS, name)) throw new Inexpressible(`${name} has no model`);
  return FORMULAS[name](operands, types);
}
