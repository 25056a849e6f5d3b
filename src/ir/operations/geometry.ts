// Vectors and matrices taken whole. Each step of a formula rounds, and sums run from the first lane to the last.
// The vector operations need two lanes or more: for a scalar, a front end adds a lane of zero or writes the formula.

import {
  binary,
  everyReal,
  fixedSizes,
  type Operation,
  rounding,
  type Signature,
  type Sizes,
  ternary,
  unary,
  whole,
} from '../operation.ts';
import { type NumericType, range } from '../types.ts';

type Lanes = readonly number[];
type Round = (value: number) => number;
type Formula = (round: Round, operands: readonly Lanes[], types: readonly NumericType[]) => number[];

const ofReals = (name: string, signature: Signature, sizes: Sizes, formula: Formula): Operation =>
  whole(name, everyReal, signature, sizes, (scalar) => (operands, types) => formula(rounding(scalar), operands, types));

const vectors = (count: number, resultRows?: number): Sizes => ({
  operands: (n) => range(count).map(() => [n]),
  result: (first) => [resultRows ?? first.rows],
});

const dot = (round: Round, x: Lanes, y: Lanes): number =>
  x.map((lane, index) => round(lane * y[index])).reduce((sum, product) => round(sum + product));

const magnitude = (round: Round, x: Lanes): number => round(Math.sqrt(dot(round, x, x)));

// One for each length, because machines have some and lack others. `Builder.dot` picks among them.
const dotOf = (size: number): Operation =>
  ofReals(`dot${size}`, binary, fixedSizes([size, size], 1), (round, [x, y]) => [dot(round, x, y)]);

export const dot2 = dotOf(2);
export const dot3 = dotOf(3);
export const dot4 = dotOf(4);

export const cross = ofReals('cross', binary, fixedSizes([3, 3], 3), (round, [x, y]) =>
  [1, 2, 0].map((next) => round(x[next] * y[(next + 1) % 3]) - round(x[(next + 1) % 3] * y[next])),
);

export const length = ofReals('length', unary, vectors(1, 1), (round, [x]) => [magnitude(round, x)]);

export const distance = ofReals('distance', binary, vectors(2, 1), (round, [x, y]) => {
  const difference = x.map((lane, index) => round(lane - y[index]));
  return [magnitude(round, difference)];
});

export const normalize = ofReals('normalize', unary, vectors(1), (round, [x]) => {
  const size = magnitude(round, x);
  return x.map((lane) => lane / size);
});

export const faceforward = ofReals('faceforward', ternary, vectors(3), (round, [normal, incident, reference]) =>
  dot(round, reference, incident) < 0 ? [...normal] : normal.map((lane) => -lane),
);

export const reflect = ofReals('reflect', binary, vectors(2), (round, [incident, normal]) => {
  const scale = round(2 * dot(round, normal, incident));
  return incident.map((lane, index) => lane - round(scale * normal[index]));
});

export const refract = ofReals(
  'refract',
  ternary,
  { operands: (n) => [[n], [n], [1]], result: (first) => [first.rows] },
  (round, [incident, normal, [ratio]]) => {
    const cosine = dot(round, normal, incident);
    const k = round(1 - round(round(ratio * ratio) * round(1 - round(cosine * cosine))));
    const scale = round(round(ratio * cosine) + round(Math.sqrt(k)));
    return incident.map((lane, index) => (k < 0 ? 0 : round(ratio * lane) - round(scale * normal[index])));
  },
);

/** The lanes of a matrix with `rows` rows, times those of one with `inner` rows. */
function product(round: Round, left: Lanes, right: Lanes, rows: number): number[] {
  const inner = left.length / rows;
  return range((rows * right.length) / inner).map((index) => {
    const start = Math.floor(index / rows) * inner;
    const row = left.filter((_, place) => place % rows === index % rows);
    return dot(round, row, right.slice(start, start + inner));
  });
}

export const matrixTimesVector = ofReals(
  'matrixTimesVector',
  binary,
  { operands: (n, m) => [[n, m], [m]], result: (matrix) => [matrix.rows] },
  (round, [matrix, vector], [{ rows }]) => product(round, matrix, vector, rows),
);

export const vectorTimesMatrix = ofReals(
  'vectorTimesMatrix',
  binary,
  { operands: (n, m) => [[n], [n, m]], result: (_, matrix) => [matrix.columns] },
  (round, [vector, matrix]) => product(round, vector, matrix, 1),
);

export const matrixTimesMatrix = ofReals(
  'matrixTimesMatrix',
  binary,
  {
    operands: (n, m, k) => [
      [n, m],
      [m, k],
    ],
    result: (left, right) => [left.rows, right.columns],
  },
  (round, [left, right], [{ rows }]) => product(round, left, right, rows),
);

export const transpose = ofReals(
  'transpose',
  unary,
  { operands: (n, m) => [[n, m]], result: ({ rows, columns }) => [columns, rows] },
  (_, [matrix], [{ rows, columns }]) =>
    matrix.map((_, index) => matrix[(index % columns) * rows + Math.floor(index / columns)]),
);

function cofactor(round: Round, matrix: Lanes, size: number, row: number, column: number): number {
  const minor = matrix.filter((_, index) => index % size !== row && Math.floor(index / size) !== column);
  return determinantOf(round, minor, size - 1) * ((row + column) % 2 ? -1 : 1);
}

/** Expands along the first column. */
function determinantOf(round: Round, matrix: Lanes, size: number): number {
  if (size === 1) return matrix[0];
  const cofactors = range(size).map((row) => cofactor(round, matrix, size, row, 0));
  return dot(round, cofactors, matrix);
}

export const determinant = ofReals(
  'determinant',
  unary,
  { operands: (n) => [[n, n]], result: () => [1] },
  (round, [matrix], [{ rows }]) => [determinantOf(round, matrix, rows)],
);

export const inverse = ofReals(
  'inverse',
  unary,
  { operands: (n) => [[n, n]], result: ({ rows }) => [rows, rows] },
  (round, [matrix], [{ rows }]) => {
    const divisor = determinantOf(round, matrix, rows);
    return matrix.map((_, index) => cofactor(round, matrix, rows, Math.floor(index / rows), index % rows) / divisor);
  },
);
