// WGSL's own operations in terms of the common ones, with the results that WGSL defines.

import type { Builder } from '../../ir/builder.ts';
import { type Node, shapeOf } from '../../ir/module.ts';
import { everyReal, integers, type Operation, type Overload, words } from '../../ir/operation.ts';
import { bitsOf, isSigned, type ScalarKind } from '../../ir/scalars.ts';
import * as wgsl from '../../ir/wgsl-operations.ts';
import type { Expansion } from '../../pipeline/rule.ts';
import { exact, type Rule, rule } from '../../pipeline/rule.ts';
import { scalarOf, unsigned } from './common.ts';
import { floatRule, notNaN, whenHeld } from './float-terms.ts';
import { gather, scatter } from './packing.ts';

const kindsOf = ({ overloads }: Operation): ScalarKind[] => [...overloads.keys()];

/** For a variant that differs at most in the signedness of its result. */
const asCommon = (operation: Operation): Rule =>
  rule(`${operation.name}-as-common`, operation, kindsOf(operation), exact, (b, ...operands) => {
    const scalar = scalarOf(operands[0]);
    const common = operation.variantOf?.overloads.get(scalar) as Overload;
    return b.convert((operation.overloads.get(scalar) as Overload).result, b.operate(common, operands));
  });

/** Wherever WGSL defines a quotient that a machine may not give, dividing by 1 gives it. */
function safeDivisor(b: Builder, x: Node, y: Node): Node {
  const scalar = scalarOf(x);
  const overflows = isSigned(scalar) && b.and(b.equal(y, -1), b.equal(x, -(2 ** (bitsOf(scalar) - 1))));
  return b.select(b.or(b.equal(y, 0), overflows), 1, y);
}

/** An integer that is held in a float is never the most negative one. */
const nonzeroDivisor = (b: Builder, _: Node, y: Node): Node => b.select(b.equal(y, 0), 1, y);

function divisionRules(hasIntegers: boolean): Rule[] {
  const divisorOf = hasIntegers ? safeDivisor : nonzeroDivisor;
  const row = (operation: Operation, body: Expansion): Rule => ({
    ...rule(
      `${operation.name}-by-${hasIntegers ? 'safe' : 'nonzero'}-divisor`,
      operation,
      hasIntegers ? integers : words,
      hasIntegers ? exact : whenHeld,
      (b, x, y) => body(b, x, divisorOf(b, x, y)),
    ),
    suits: ({ scalars }) => scalars.includes('uint') === hasIntegers,
  });
  return [
    row(wgsl.divide, (b, x, y) => b.divide(x, y)),
    // A machine's own remainder of negative words may have either sign.
    row(wgsl.remainder, (b, x, y) =>
      scalarOf(x) === 'int' ? b.subtract(x, b.multiply(y, b.divide(x, y))) : b.remainder(x, y),
    ),
  ];
}

/** GLSL's own functions leave the result open for a field that sticks out. */
const cutField = (operation: Operation): Rule =>
  rule(`${operation.name}-cut-to-fit`, operation, words, exact, (b, ...operands) => {
    const [offset, size] = operands.splice(-2);
    const start = b.min(offset, 32);
    const length = b.min(size, b.subtract(32, start));
    return b.apply(operation.variantOf as Operation, ...operands, b.toInt(start), b.toInt(length));
  });

const clampedConversion = (operation: Operation): Rule =>
  rule(`${operation.name}-by-clamping`, operation, everyReal, { domain: notNaN }, (b, x) => {
    const { result } = operation.overloads.get('float') as Overload;
    return b.convert(result, b.clamp(x, ...wgsl.convertibleRange(scalarOf(x), result)));
  });

const normalisedPack = (operation: Operation, least: number, steps: number): Rule =>
  floatRule(`${operation.name}-by-scaling`, operation, { domain: notNaN }, (b, x) => {
    const fields = b.floor(b.add(b.multiply(b.clamp(x, least, 1), steps), 0.5));
    return gather(b, least ? b.and(b.toUint(b.toInt(fields)), 2 * steps + 1) : b.toUint(fields));
  });

const only = (operation: Operation, how: string, body: (b: Builder, x: Node, y: Node) => Node): Rule =>
  rule(`${operation.name}-by-${how}`, operation, kindsOf(operation), exact, body);

const packBytes = (b: Builder, x: Node): Node => gather(b, b.and(unsigned(b, x), 0xff));
const sumOfProducts = (b: Builder, x: Node, y: Node): Node =>
  b.members(b.multiply(x, y)).reduce((sum, product) => b.add(sum, product));

export const wgslRules: Rule[] = [
  ...divisionRules(true),
  ...divisionRules(false),
  rule('remainderInWgsl-by-truncating', wgsl.remainder, everyReal, exact, (b, x, y) =>
    b.subtract(x, b.multiply(y, b.trunc(b.divide(x, y)))),
  ),
  ...[wgsl.toInt, wgsl.toUint, wgsl.toInt64, wgsl.toUint64].map(clampedConversion),
  ...[wgsl.clamp, wgsl.smoothstep, wgsl.tanh, wgsl.asinh, wgsl.ldexp, wgsl.frexp, wgsl.frexpExponent, wgsl.modf].map(
    asCommon,
  ),
  ...[wgsl.bitCount, wgsl.findLSB, wgsl.findMSB].map(asCommon),
  ...[wgsl.bitfieldExtract, wgsl.bitfieldInsert].map(cutField),

  // With no bit set, each search gives -1.
  only(wgsl.countLeadingZeros, 'findMSB', (b, x) =>
    b.convert(scalarOf(x), b.subtract(bitsOf(scalarOf(x)) - 1, b.findMSB(unsigned(b, x)))),
  ),
  only(wgsl.countTrailingZeros, 'findLSB', (b, x) =>
    b.convert(scalarOf(x), b.min(b.toUint(b.findLSB(x)), bitsOf(scalarOf(x)))),
  ),

  only(wgsl.quantizeToF16, 'packing', (b, x) => {
    const lanes = b.members(x);
    const pair = (first: number): Node =>
      b.unpackHalf2x16(b.packHalf2x16(b.vector(lanes[first], lanes[first + 1] ?? lanes[first])));
    const rounded = shapeOf(x).rows > 2 ? b.vector(pair(0), pair(2)) : pair(0);
    return b.swizzle(rounded, [...lanes.keys()]);
  }),

  rule('integer-dot-by-products', wgsl.dot, words, exact, sumOfProducts),
  only(wgsl.dot4I8Packed, 'unpacking', (b, x, y) =>
    sumOfProducts(b, b.apply(wgsl.unpack4xI8, x), b.apply(wgsl.unpack4xI8, y)),
  ),
  only(wgsl.dot4U8Packed, 'unpacking', (b, x, y) =>
    sumOfProducts(b, b.apply(wgsl.unpack4xU8, x), b.apply(wgsl.unpack4xU8, y)),
  ),

  normalisedPack(wgsl.pack4x8unorm, 0, 255),
  normalisedPack(wgsl.pack4x8snorm, -1, 127),
  normalisedPack(wgsl.pack2x16unorm, 0, 65535),
  normalisedPack(wgsl.pack2x16snorm, -1, 32767),
  only(wgsl.pack2x16float, 'packHalf2x16', (b, x) => b.packHalf2x16(x)),
  only(wgsl.unpack2x16float, 'unpackHalf2x16', (b, x) => b.unpackHalf2x16(x)),
  only(wgsl.pack4xI8, 'shifts', packBytes),
  only(wgsl.pack4xU8, 'shifts', packBytes),
  only(wgsl.pack4xI8Clamp, 'clamping', (b, x) => packBytes(b, b.clamp(x, -128, 127))),
  only(wgsl.pack4xU8Clamp, 'clamping', (b, x) => gather(b, b.min(x, 255))),
  only(wgsl.unpack4xI8, 'shifts', (b, x) => scatter(b, b.toInt(x), 4)),
  only(wgsl.unpack4xU8, 'shifts', (b, x) => scatter(b, x, 4)),
];
