// Products, determinants and inverses, in whole columns and in the evaluators' order.

import type { Builder } from '../../ir/builder.ts';
import { type Node, shapeOf } from '../../ir/module.ts';
import { everyReal } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { numericType, range } from '../../ir/types.ts';
import { exact, type Rule, rule } from '../../pipeline/rule.ts';
import { negateIf, scalarOf } from './common.ts';
import { productPlus, type Walk, walkedRules } from './walks.ts';

const without = <Item>(items: readonly Item[], place: number): Item[] => items.filter((_, index) => index !== place);

/** Takes columns of entries, each a vector, and finds one determinant in each lane. */
function lanewiseDeterminant(b: Builder, [first, ...others]: Node[][]): Node {
  if (others.length === 0) return first[0];
  const minor = (row: number): Node =>
    lanewiseDeterminant(
      b,
      others.map((column) => without(column, row)),
    );
  const addTerm = (total: Node, entry: Node, row: number): Node =>
    row ? productPlus(b, row % 2 ? b.negate(entry) : entry, minor(row), total) : total;
  return first.reduce(addTerm, b.multiply(first[0], minor(0)));
}

/** The minors of a column's entries, all at once: lane r of each swizzle skips row r. */
function minorsInLanes(b: Builder, matrix: Node, column: number): Node {
  const size = shapeOf(matrix).rows;
  const skipping = range(size - 1).map((place) => range(size).map((row) => (place < row ? place : place + 1)));
  const others = without(b.members(matrix), column);
  return lanewiseDeterminant(
    b,
    others.map((other) => skipping.map((lanes) => b.swizzle(other, lanes))),
  );
}

/** The determinant of what is left without a row and a column that only the running loop knows. */
function minorAt(b: Builder, matrix: Node, row: Node, column: Node): Node {
  const size = shapeOf(matrix).rows - 1;
  const places = range(size);
  const isAbove = b.less(b.constant(numericType('int', size), places), row);
  const columns = places.map((place) => {
    const kept = b.select(b.less(place, column), b.extract(matrix, place), b.extract(matrix, place + 1));
    return b.select(isAbove, b.swizzle(kept, places), b.swizzle(kept, range(size + 1).slice(1)));
  });
  return size === 1 ? columns[0] : b.determinant(b.construct(numericType(scalarOf(matrix), size, size), columns));
}

function cofactors(b: Builder, walk: Walk, matrix: Node, column: Node): Node {
  const { scalar, rows } = shapeOf(matrix);
  const type = numericType(scalar, rows);
  if (column.kind === 'constant' && !walk.isLoop) {
    const place = Number(column.data[0]);
    const signs = range(rows).map((row) => ((row + place) % 2 ? -1 : 1));
    return b.multiply(minorsInLanes(b, matrix, place), b.constant(type, signs));
  }
  return walk.collect(type, (row) =>
    negateIf(b, b.toBool(b.and(b.xor(row, column), 1)), minorAt(b, matrix, row, column)),
  );
}

export const matrixRules: Rule[] = [
  ...walkedRules(op.matrixTimesVector, (_, walk, matrix, vector) => {
    const { scalar, rows, columns } = shapeOf(matrix);
    const [column, lane] = [matrix, vector].map(walk.members);
    return walk.sum(numericType(scalar, rows), columns, (index) => [column(index), lane(index)]);
  }),

  ...walkedRules(op.vectorTimesMatrix, (b, walk, vector, matrix) => {
    const column = walk.members(matrix);
    return walk.collect(numericType(scalarOf(matrix), shapeOf(matrix).columns), (index) =>
      b.dot(vector, column(index)),
    );
  }),

  ...walkedRules(op.matrixTimesMatrix, (b, walk, left, right) => {
    const column = walk.members(right);
    const type = numericType(scalarOf(left), shapeOf(left).rows, shapeOf(right).columns);
    return walk.collect(type, (index) => b.matrixTimesVector(left, column(index)));
  }),

  rule('transpose-by-lanes', op.transpose, everyReal, exact, (b, matrix) => {
    const { scalar, rows, columns } = shapeOf(matrix);
    const row = (index: number): Node => b.vector(...b.members(matrix).map((column) => b.extract(column, index)));
    return b.construct(numericType(scalar, columns, rows), range(rows).map(row));
  }),

  ...walkedRules(op.determinant, (b, walk, matrix) =>
    b.dot(cofactors(b, walk, matrix, b.zero(numericType('int'))), b.extract(matrix, 0)),
  ),

  ...walkedRules(op.inverse, (b, walk, matrix) => {
    const type = shapeOf(matrix);
    const all = walk.collect(type, (column) => cofactors(b, walk, matrix, column));
    const determinant = b.dot(b.extract(all, 0), b.extract(matrix, 0));
    const column = walk.members(b.transpose(all));
    return walk.collect(type, (index) => b.divide(column(index), determinant));
  }),
];
