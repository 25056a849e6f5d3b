// A Builder that also applies the identities which pay on a register machine. None makes more operations than it
// saves. Those that can change a float's last bit, or what becomes of an infinity or a NaN, are left out when `exact`.

import { Builder } from '../ir/builder.ts';
import { type Node, shapeOf } from '../ir/module.ts';
import type { Operation, Overload } from '../ir/operation.ts';
import * as op from '../ir/operations.ts';
import { isReal } from '../ir/scalars.ts';
import { isOperation, uniformLane } from '../ir/simplify.ts';
import { floatType, type NumericType } from '../ir/types.ts';
import type { Capabilities } from '../lower/capabilities.ts';

type Identity = (b: Algebra, ...args: Node[]) => Node | false | undefined;

/** The operands of a lanewise operation that gives `node`, through any rearranging of its lanes. */
export function operandsOf(b: Builder, node: Node, operation: Operation): readonly Node[] {
  const source = node.kind === 'swizzle' ? node.args[0] : node;
  if (source.kind !== 'operation' || source.data.operation !== operation) return [];
  return node.kind === 'swizzle' ? source.args.map((operand) => b.swizzle(operand, node.data)) : source.args;
}

const isConstant = (node: Node | undefined): boolean => node?.kind === 'constant';

/** Either zero is 0. */
const is = (node: Node | undefined, value: number): boolean =>
  node?.kind === 'constant' && node.data.every((lane) => Number(lane) === value);

/** Small enough that moving it past another constant loses nothing that a shader could have relied on. */
const isTame = (node: Node | undefined): boolean =>
  node?.kind === 'constant' && node.data.every((lane) => !lane || Math.abs(Math.log2(Math.abs(Number(lane)))) < 20);

/** The other operand and the constant one, of a commutative operation. */
function withConstant(b: Builder, node: Node, operation: Operation): readonly Node[] {
  const [x, y] = operandsOf(b, node, operation);
  return isTame(y) ? [x, y] : isTame(x) ? [y, x] : [];
}

/** For a float that is one constant or another: what must be negative for the first, and the two. */
function twoValued(b: Algebra, node: Node): readonly Node[] {
  for (const modifier of [op.negate, op.abs]) {
    const [inner] = operandsOf(b, node, modifier);
    if (inner) return twoValued(b, inner).map((part, index) => (index ? b.apply(modifier, part) : part));
  }
  const [x, y] = operandsOf(b, node, op.setLess);
  if (is(x, 0) || is(y, 0)) return [is(y, 0) ? x : b.negate(y), b.literal(shapeOf(node), 1), b.zero(node.type)];
  const operands = operandsOf(b, node, op.selectNegative);
  return isConstant(operands[1]) && isConstant(operands[2]) ? operands : [];
}

/** An operation with a constant moves into a select between two constants. */
function intoSelect(b: Algebra, operation: Operation, x: Node, y: Node): Node | undefined {
  for (const select of isConstant(y) ? [op.select, op.selectNegative] : []) {
    const [test, ...choices] = operandsOf(b, x, select);
    if (!test || !choices.every(isConstant)) continue;
    const [first, second] = choices.map((choice) => b.apply(operation, choice, y));
    if (select === op.select || shapeOf(first).scalar === 'float') return b.apply(select, test, first, second);
  }
  return undefined;
}

/** An arm that tests again what has just been tested. */
function retested(b: Builder, select: Operation, test: Node, x: Node, y: Node): Node | false {
  const [first, second] = [x, y].map((arm) => operandsOf(b, arm, select));
  if (first[0] === test) return b.apply(select, test, first[1], y);
  return second[0] === test && b.apply(select, test, x, second[2]);
}

const selecting: Identity = (b, condition, x, y) => {
  const [opposite] = operandsOf(b, condition, op.not);
  if (opposite) return b.select(opposite, y, x);
  const { scalar } = shapeOf(x);
  if (scalar === 'bool') {
    if (x === condition || is(x, 1)) return b.or(condition, y);
    if (y === condition || is(y, 0)) return b.and(condition, x);
    if (is(x, 0)) return b.and(b.not(condition), y);
    if (is(y, 1)) return b.or(b.not(condition), x);
  } else if (scalar === 'float') {
    if (is(x, 1) && Object.is(uniformLane(y), 0)) return b.toFloat(condition);
    const [left, right] = operandsOf(b, condition, op.less);
    if (left?.type === x.type && b.has(op.selectNegative) && (is(left, 0) || is(right, 0))) {
      return b.selectNegative(is(right, 0) ? left : b.negate(right), x, y);
    }
  }
  return retested(b, op.select, condition, x, y);
};

const selectingBySign: Identity = (b, test, x, y) => {
  if (x === y) return x;
  if (test.kind === 'constant') return b.vector(...test.data.map((lane, index) => b.extract(lane < 0 ? x : y, index)));
  const [earlier, ...values] = twoValued(b, test);
  if (earlier) return b.selectNegative(earlier, ...values.map((value) => b.selectNegative(value, x, y)));
  // Two tests that lead to two constants become one, which a select that follows can then use directly.
  for (const [arm, other] of [
    [x, y],
    [y, x],
  ]) {
    const [inner, below, above] = isConstant(other) ? twoValued(b, arm) : [];
    if (other !== below && other !== above) continue;
    const fixed = other === below ? -1 : 0;
    return b.selectNegative(b.selectNegative(test, arm === x ? inner : fixed, arm === x ? fixed : inner), below, above);
  }
  return retested(b, op.selectNegative, test, x, y);
};

const adding: Identity = (b, x, y) => {
  if (!b.mayRound(x)) return undefined;
  if (is(y, 0)) return x;
  const [inner, constant] = isTame(y) ? withConstant(b, x, op.add) : [];
  if (inner) return b.add(inner, b.add(constant, y));
  const [first, second, addend] = isTame(y) ? operandsOf(b, x, op.multiplyAdd) : [];
  return isTame(addend) ? b.multiplyAdd(first, second, b.add(addend, y)) : intoSelect(b, op.add, x, y);
};

const multiplying: Identity = (b, x, y) => {
  if (!b.mayRound(x)) return undefined;
  if (is(y, 0)) return y;
  if (is(y, -1)) return b.negate(x);
  const [inner, constant] = isTame(y) ? withConstant(b, x, op.multiply) : [];
  if (inner) return b.multiply(inner, b.multiply(constant, y));
  const [test, ...values] = operandsOf(b, x, op.selectNegative);
  if (test && values.every((value) => is(value, 0) || is(value, 1))) {
    return b.selectNegative(test, ...values.map((value) => b.multiply(value, y)));
  }
  return intoSelect(b, op.multiply, x, y);
};

const multiplyingAndAdding: Identity = (b, x, y, z) => {
  const isTrivial = [x, y].some((factor) => is(factor, 1)) || (isConstant(x) && isConstant(y));
  const shrinks = is(z, 0) || [x, y].some((factor) => is(factor, 0) || is(factor, -1));
  return (isTrivial || (shrinks && b.mayRound(x))) && b.add(b.multiply(x, y), z);
};

/** `outer(inner(x, bound), y)` is `saturate(x)`. */
const saturating =
  (inner: Operation, bound: number): Identity =>
  (b, x, y) => {
    if (shapeOf(x).scalar !== 'float' || !is(y, 1 - bound) || !b.mayRound(x) || !b.has(op.saturate)) return undefined;
    const [value, constant] = withConstant(b, x, inner);
    return is(constant, bound) && b.saturate(value);
  };

const eitherOrder =
  (identity: Identity): Identity =>
  (b, x, y) =>
    identity(b, x, y) || identity(b, y, x);

const opposing: Identity = (b, x) => {
  for (const [comparison, opposite] of [
    [op.equal, op.notEqual],
    [op.notEqual, op.equal],
    [op.less, op.lessEqual],
    [op.lessEqual, op.less],
  ]) {
    const [left, right] = operandsOf(b, x, comparison);
    if (left && !isReal(shapeOf(left).scalar)) return b.apply(opposite, right, left);
  }
  return undefined;
};

const comparingAsFloat: Identity = (b, x) => {
  for (const [comparison, set] of [
    [op.less, op.setLess],
    [op.lessEqual, op.setGreaterEqual],
    [op.equal, op.setEqual],
    [op.notEqual, op.setNotEqual],
  ]) {
    const [left, right] = operandsOf(b, x, comparison);
    if (!left || shapeOf(left).scalar !== 'float' || !b.has(set)) continue;
    return set === op.setLess ? b.setLess(left, right) : b.apply(set, right, left);
  }
  return undefined;
};

/** A float that is 0 or 1 needs no test of whether it is above 0. */
const testingAgain: Identity = (b, x, y) => {
  const [held] = is(y, 0) ? operandsOf(b, x, op.negate) : is(x, 0) ? [y] : [];
  return held && isZeroOrOne(b, held, 4) && held;
};

function isZeroOrOne(b: Builder, node: Node, depth: number): boolean {
  const comes = (operation: Operation): boolean => operandsOf(b, node, operation).length > 0;
  if ([op.setLess, op.setGreaterEqual, op.setEqual, op.setNotEqual].some(comes)) return true;
  const operands = depth ? [op.multiply, op.max].flatMap((operation) => operandsOf(b, node, operation)) : [];
  return operands.length > 0 && operands.every((operand) => isZeroOrOne(b, operand, depth - 1));
}

const raising: Identity = (b, x, y) => {
  if (!b.mayRound(x)) return undefined;
  if (is(y, 2)) return b.multiply(x, x);
  return is(y, 1) ? x : is(x, 2) && b.exp2(y);
};

const inverting: Identity = (b, x) => {
  const [root] = b.mayRound(x) && b.has(op.inverseSqrt) ? operandsOf(b, x, op.sqrt) : [];
  return root ? b.inverseSqrt(root) : b.mayRound(x) && operandsOf(b, x, op.reciprocal)[0];
};

const isProduct = (matrix: Node): boolean => isOperation(matrix, op.matrixTimesMatrix);

/** The factors of a product of up to four matrices, which are cheaper to apply in turn than to multiply. */
function factorsOf(b: Algebra, matrix: Node): readonly Node[] {
  let factors = [matrix];
  while (factors.length <= 4 && factors.some(isProduct)) {
    factors = factors.flatMap((factor) => (isProduct(factor) ? factor.args : factor));
  }
  return factors.length <= 4 && b.mayRound(matrix) ? factors : [matrix];
}

const transformingColumn: Identity = (b, matrix, vector) => {
  const factors = factorsOf(b, matrix);
  return factors.length > 1 && factors.reduceRight((column, factor) => b.matrixTimesVector(factor, column), vector);
};

const transformingRow: Identity = (b, vector, matrix) => {
  const factors = factorsOf(b, matrix);
  return factors.length > 1 && factors.reduce((row, factor) => b.vectorTimesMatrix(row, factor), vector);
};

const IDENTITIES = new Map<Operation, Identity>([
  [op.select, selecting],
  [op.selectNegative, selectingBySign],
  [op.add, eitherOrder(adding)],
  [op.multiply, eitherOrder(multiplying)],
  [op.multiplyAdd, multiplyingAndAdding],
  [op.min, eitherOrder(saturating(op.max, 0))],
  [op.max, eitherOrder(saturating(op.min, 1))],
  [op.equal, eitherOrder((b, x, y) => intoSelect(b, op.equal, x, y))],
  [op.notEqual, eitherOrder((b, x, y) => intoSelect(b, op.notEqual, x, y))],
  [op.abs, (b, x) => [op.abs, op.negate].flatMap((sign) => operandsOf(b, x, sign)).map((inner) => b.abs(inner))[0]],
  [op.setLess, testingAgain],
  [op.not, opposing],
  [op.toFloat, comparingAsFloat],
  [op.matrixTimesVector, transformingColumn],
  [op.vectorTimesMatrix, transformingRow],
  [op.pow, raising],
  [op.reciprocal, inverting],
]);

export class Algebra extends Builder {
  readonly #capabilities: Capabilities;
  readonly #exact: boolean;

  constructor(capabilities: Capabilities, exact: boolean) {
    super();
    this.#capabilities = capabilities;
    this.#exact = exact;
  }

  /** Whether the machine has the operation, so that making it undoes no lowering. */
  has({ overloads }: Operation): boolean {
    return this.#capabilities.cost(overloads.get('float') as Overload, [floatType]) !== undefined;
  }

  /** Whether arithmetic on this value may be rearranged. Doubles never are. */
  mayRound(value: Node): boolean {
    const { scalar } = shapeOf(value);
    return scalar === 'float' ? !this.#exact : scalar === 'int';
  }

  protected override operation(overload: Overload, args: readonly Node[], type: NumericType): Node {
    return IDENTITIES.get(overload.operation)?.(this, ...args) || super.operation(overload, args, type);
  }
}
