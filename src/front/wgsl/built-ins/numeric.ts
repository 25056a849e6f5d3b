// The functions that only compute, and are generic in a numeric type. Each row says how to emit one. A call whose
// arguments are all constants is emitted too, so that the Builder folds it with the operations' own evaluators.

import type { Builder } from '../../../ir/builder.ts';
import { type Node, shapeOf } from '../../../ir/module.ts';
import type { Lane, Operation, Overload } from '../../../ir/operation.ts';
import * as op from '../../../ir/operations.ts';
import { isReal, isUnsigned, isWide } from '../../../ir/scalars.ts';
import { lanesOf } from '../../../ir/simplify.ts';
import * as wgsl from '../../../ir/wgsl-operations.ts';
import { evaluated } from '../check/constants.ts';
import { type NumericType, numericType, SCALARS, type Scalar } from '../check/types.ts';
import { CONSTANT, computedValue, latestPhase, RUNTIME, type Value } from '../check/value.ts';
import type { BuiltIn, BuiltInCall, BuiltInTable } from './call.ts';
import {
  type Choice,
  convertArguments,
  FLOATS,
  INTEGERS,
  LANES,
  NUMBERS,
  type Parameter,
  resolveGeneric,
  SIGNED,
  type Signature,
  WIDE_FLOATS,
} from './overloads.ts';

type Emit = (b: Builder, x: Node, y: Node, z: Node, w: Node) => Node;

interface Extras {
  readonly shapes?: Choice<NumericType>;
  /** Reports what WGSL forbids of the arguments that are constants, whatever the others are. */
  readonly restrict?: (call: BuiltInCall, values: readonly Value[], generic: NumericType) => void;
  /** A step of the formula whose overflow is an error in a constant, though the result would not show it. */
  readonly step?: Emit;
  /** It is never a constant expression. */
  readonly isRunTime?: boolean;
}

/** The result has T's scalar type, and the size of what is emitted. */
class NumericFunction implements BuiltIn, Signature {
  readonly parameters: readonly Parameter[];
  readonly scalars: Choice<Scalar>;
  readonly shapes: Choice<NumericType>;
  readonly #emit: Emit | Operation;
  readonly #extras: Extras;

  constructor(parameters: readonly Parameter[], scalars: Choice<Scalar>, emit: Emit | Operation, extras: Extras) {
    this.parameters = parameters;
    this.scalars = scalars;
    this.shapes = extras.shapes ?? LANES;
    this.#emit = emit;
    this.#extras = extras;
  }

  check(call: BuiltInCall): Value {
    const { context } = call;
    const { restrict, step, isRunTime } = this.#extras;
    const phase = isRunTime ? RUNTIME : latestPhase(call.args);
    const generic = resolveGeneric(call, this, phase === CONSTANT);
    const values = convertArguments(call, this, generic);
    restrict?.(call, values, generic);
    const nodes: Node[] = [];
    for (let index = 0; index < values.length; index++) nodes.push(context.nodeOf(values[index]));
    if (phase === CONSTANT && step) folded(call, generic.scalar, emitWith(context.b, step, nodes));
    const node = emitWith(context.b, this.#emit, nodes);
    return phase === CONSTANT
      ? folded(call, generic.scalar, node)
      : computedValue(sizedAs(node, generic.scalar), node, phase);
  }
}

const sizedAs = (node: Node, scalar: Scalar): NumericType =>
  numericType(scalar, shapeOf(node).rows, shapeOf(node).columns);

export const folded = (call: BuiltInCall, scalar: Scalar, constant: Node): Value =>
  evaluated(call.context, call.syntax, call.name, sizedAs(constant, scalar), lanesOf(constant));

/** A variant serves only the kinds for which the common operation would not print as WGSL's function. */
export function overloadFor(operation: Operation, x: Node): Overload {
  const { scalar } = shapeOf(x);
  return operation.overloads.get(scalar) ?? (operation.variantOf?.overloads.get(scalar) as Overload);
}

function emitWith(b: Builder, emit: Emit | Operation, nodes: Node[]): Node {
  const x = nodes[0];
  if (typeof emit === 'function') return emit(b, x, nodes[1], nodes[2], nodes[3]);
  const { operation, operands } = overloadFor(emit, x);
  for (let index = 1; index < nodes.length; index++) nodes[index] = b.convert(operands[index], nodes[index]);
  return b.convert(shapeOf(x).scalar, b.apply(operation, ...nodes));
}

const isScalar = ({ type }: Node): boolean => type.kind === 'scalar';
const isDouble = (x: Node): boolean => shapeOf(x).scalar === 'double';

const VECTORS: Choice<NumericType> = { text: 'a vector', has: ({ kind }) => kind === 'vector' };
const TRIPLES: Choice<NumericType> = { text: 'a vec3', has: ({ kind, rows }) => kind === 'vector' && rows === 3 };
const MATRICES: Choice<NumericType> = { text: 'a matrix', has: ({ kind }) => kind === 'matrix' };
const SQUARES: Choice<NumericType> = {
  text: 'a square matrix',
  has: ({ rows, columns }) => rows > 1 && rows === columns,
};
const BOOLS: Choice<Scalar> = { text: 'bools', has: (scalar) => scalar === 'bool' };
const ANYTHING: Choice<Scalar> = { text: 'numbers or bools', has: () => true };

const ONE: readonly Parameter[] = ['T'];
const TWO: readonly Parameter[] = ['T', 'T'];
const THREE: readonly Parameter[] = ['T', 'T', 'T'];

/** Rejects two constant arguments if `isWrong` holds in any lane. `complaint` follows the function's name. */
const compare =
  (first: number, isWrong: (x: Lane, y: Lane) => boolean, complaint: string): Extras['restrict'] =>
  (call, { [first]: { lanes: left }, [first + 1]: { lanes: right } }) => {
    const lane = right && left ? left.findIndex((x, index) => isWrong(x, right[index])) : -1;
    if (lane >= 0)
      call.context.rejectEvaluation(
        call.syntax,
        `${call.name} is given ${left?.[lane]} and ${right?.[lane]}; ${complaint}`,
      );
  };

const restrictField: Extras['restrict'] = (call, values, { scalar }) => {
  const [offset, count] = values.slice(-2).map(({ lanes }) => Number(lanes?.[0]));
  const { bits } = SCALARS[scalar];
  if (offset + count > bits) {
    const cause = `a field of ${count} bits at offset ${offset} does not fit in ${scalar}`;
    call.context.rejectEvaluation(call.syntax, `${cause}; the two may add up to ${bits} at most`);
  }
};

const restrictExponent: Extras['restrict'] = (call, _, { scalar }) =>
  call.limit(1, 'exponent', -Infinity, scalar === 'f16' ? 16 : scalar === 'f32' ? 128 : 1024);

export const restrictToHalves = (call: BuiltInCall): void => call.limit(0, 'argument', -65504, 65504);

/** The sum would wrap, which an abstract integer must not. */
const restrictDot: Extras['restrict'] = (call, [{ lanes: x }, { lanes: y }], { scalar }) => {
  if (scalar !== 'abstractInt' || !x || !y) return;
  let sum = 0n;
  x.forEach((lane, index) => {
    const product = BigInt(lane) * BigInt(y[index]);
    sum += product;
    evaluated(call.context, call.syntax, call.name, numericType(scalar, 2), [product, sum]);
  });
};

const dot: Emit = (b, x, y) => {
  const { scalar } = shapeOf(x);
  if (isReal(scalar)) return b.dot(x, y);
  if (!isWide(scalar)) return b.apply(wgsl.dot, x, y);
  return b.members(b.multiply(x, y)).reduce((sum, product) => b.add(sum, product));
};

/** Bounds that are constants are in order, and then the common operation needs no guard either. */
const clamp: Emit = (b, x, low, high) =>
  b.apply(
    low.kind === 'constant' && high.kind === 'constant' ? op.clamp : overloadFor(wgsl.clamp, x).operation,
    x,
    low,
    high,
  );

const squareOfVector: Emit = (b, x) => (isScalar(x) ? x : b.dot(x, x));

/** No GPU takes differences of doubles, so it takes those of the two floats whose sum each double is. */
function derivative(b: Builder, operation: Operation, x: Node): Node {
  if (!isDouble(x)) return b.apply(operation, x);
  const head = b.toFloat(x);
  const tail = b.toFloat(b.subtract(x, b.toDouble(head)));
  return b.add(b.toDouble(b.apply(operation, head)), b.toDouble(b.apply(operation, tail)));
}

export function addNumericFunctions(table: BuiltInTable): void {
  const add = (
    name: string,
    parameters: readonly Parameter[],
    scalars: Choice<Scalar>,
    emit: Emit | Operation,
    extras: Extras = {},
  ): unknown => table.set(name, new NumericFunction(parameters, scalars, emit, extras));

  // These have the name and the meaning of an operation.
  const { acos, acosh, asin, atan, atanh, ceil, cos, cosh, degrees, exp, exp2, floor, fract } = op;
  for (const each of [acos, acosh, asin, atan, atanh, ceil, cos, cosh, degrees, exp, exp2, floor, fract])
    add(each.name, ONE, FLOATS, each);
  for (const each of [op.inverseSqrt, op.log, op.log2, op.radians, op.sin, op.sinh, op.sqrt, op.tan, op.trunc])
    add(each.name, ONE, FLOATS, each);
  for (const each of [op.atan2, op.step]) add(each.name, TWO, FLOATS, each);
  for (const each of [op.min, op.max]) add(each.name, TWO, NUMBERS, each);

  add('abs', ONE, NUMBERS, (b, x) => (isUnsigned(shapeOf(x).scalar) ? x : b.abs(x)));
  add('sign', ONE, SIGNED, op.sign);
  add('asinh', ONE, FLOATS, wgsl.asinh);
  add('tanh', ONE, FLOATS, wgsl.tanh);
  add('round', ONE, FLOATS, op.roundEven);
  add('pow', TWO, FLOATS, op.pow, {
    restrict: compare(
      0,
      (x, y) => x < 0 || (x === 0 && y <= 0),
      'the base must be above 0, or 0 with an exponent above 0',
    ),
  });
  add('saturate', ONE, FLOATS, (b, x) => (isDouble(x) ? b.clamp(x, 0, 1) : b.saturate(x)));
  add('clamp', THREE, NUMBERS, clamp, {
    restrict: compare(1, (low, high) => low > high, 'the lower bound must not be above the upper one'),
  });
  add('smoothstep', THREE, FLOATS, wgsl.smoothstep, {
    restrict: compare(0, (start, end) => start === end, 'the edges must differ'),
    // Adding zero times the span is NaN if the span has overflowed.
    step: (b, start, end, x) =>
      b.add(b.divide(b.subtract(x, start), b.subtract(end, start)), b.multiply(b.subtract(end, start), 0)),
  });
  add('mix', ['T', 'T', 'either'], FLOATS, op.mix);
  add('fma', THREE, FLOATS, op.fma, { step: (b, x, y) => b.multiply(x, y) });
  add('ldexp', ['T', 'exponent'], FLOATS, wgsl.ldexp, { restrict: restrictExponent });
  add(
    'quantizeToF16',
    ONE,
    WIDE_FLOATS,
    (b, x) => b.convert(shapeOf(x).scalar, b.apply(wgsl.quantizeToF16, b.convert('float', x))),
    { restrict: restrictToHalves },
  );

  add('select', ['T', 'T', 'condition'], ANYTHING, (b, reject, accept, condition) =>
    b.select(condition, accept, reject),
  );
  for (const each of [op.all, op.any]) add(each.name, ONE, BOOLS, (b, x) => (isScalar(x) ? x : b.apply(each, x)));

  add('dot', TWO, NUMBERS, dot, { shapes: VECTORS, restrict: restrictDot });
  add('cross', TWO, FLOATS, op.cross, { shapes: TRIPLES });
  add('length', ONE, FLOATS, (b, x) => (isScalar(x) ? b.abs(x) : b.length(x)), { step: squareOfVector });
  add('distance', TWO, FLOATS, (b, x, y) => (isScalar(x) ? b.abs(b.subtract(x, y)) : b.distance(x, y)));
  add('normalize', ONE, FLOATS, op.normalize, { shapes: VECTORS, step: squareOfVector });
  add('faceForward', THREE, FLOATS, op.faceforward, { shapes: VECTORS, step: (b, _, y, z) => b.dot(y, z) });
  add('reflect', TWO, FLOATS, op.reflect, { shapes: VECTORS });
  add('refract', ['T', 'T', 'scalar'], FLOATS, op.refract, {
    shapes: VECTORS,
    step: (b, x, y, ratio) => b.multiply(b.multiply(ratio, ratio), b.subtract(1, b.multiply(b.dot(y, x), b.dot(y, x)))),
  });
  add('transpose', ONE, FLOATS, op.transpose, { shapes: MATRICES });
  add('determinant', ONE, FLOATS, op.determinant, { shapes: SQUARES });

  add('countOneBits', ONE, INTEGERS, wgsl.bitCount);
  add('countLeadingZeros', ONE, INTEGERS, wgsl.countLeadingZeros);
  add('countTrailingZeros', ONE, INTEGERS, wgsl.countTrailingZeros);
  add('firstLeadingBit', ONE, INTEGERS, wgsl.findMSB);
  add('firstTrailingBit', ONE, INTEGERS, wgsl.findLSB);
  add('reverseBits', ONE, INTEGERS, op.bitfieldReverse);
  add('extractBits', ['T', 'u32', 'u32'], INTEGERS, wgsl.bitfieldExtract, { restrict: restrictField });
  add('insertBits', ['T', 'T', 'u32', 'u32'], INTEGERS, wgsl.bitfieldInsert, { restrict: restrictField });

  for (const [ending, across, down, width] of [
    ['', op.dFdx, op.dFdy, op.fwidth],
    ['Coarse', op.dFdxCoarse, op.dFdyCoarse, op.fwidthCoarse],
    ['Fine', op.dFdxFine, op.dFdyFine, op.fwidthFine],
  ] as const) {
    const addDerivative = (name: string, emit: Emit): unknown =>
      add(name + ending, ONE, WIDE_FLOATS, emit, { isRunTime: true });
    addDerivative('dpdx', (b, x) => derivative(b, across, x));
    addDerivative('dpdy', (b, x) => derivative(b, down, x));
    addDerivative('fwidth', (b, x) =>
      isDouble(x) ? b.add(b.abs(derivative(b, across, x)), b.abs(derivative(b, down, x))) : b.apply(width, x),
    );
  }
}
