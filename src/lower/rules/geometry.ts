// Functions of whole vectors. They use whole-vector products, so a four-component machine needs few instructions,
// and they keep the evaluators' order, so doubles agree in every bit.

import type { Builder } from '../../ir/builder.ts';
import { type Node, shapeOf } from '../../ir/module.ts';
import { everyReal, type Operation } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { numericType } from '../../ir/types.ts';
import { type Accuracy, exact, padding, type Rule, rule } from '../../pipeline/rule.ts';
import { negateIf, scalarOf } from './common.ts';
import { everyOperand, floatRule } from './float-terms.ts';
import { productPlus, walkedRules } from './walks.ts';

const dotRules = (operation: Operation): Rule[] =>
  walkedRules(operation, (_, walk, x, y) => {
    const left = walk.members(x);
    const right = x === y ? undefined : walk.members(y);
    return walk.sum(numericType(scalarOf(x)), shapeOf(x).rows, (lane) => {
      const factor = left(lane);
      return [factor, right?.(lane) ?? factor];
    });
  });

/** Both operands are padded, because a stray infinity times zero would be NaN. */
const paddedDot = (operation: Operation): Rule =>
  rule(`${operation.name}-by-padding`, operation, ['float'], { eitherZero: true }, (b, x, y) => {
    const zero = b.zero(numericType('float'));
    return b.dot(b.vector(x, zero), b.vector(y, zero));
  });

/** The lanes of a three-lane vector, rotated by one place or by two. */
const turned = (b: Builder, x: Node, turns: number): Node => b.swizzle(x, turns === 1 ? [1, 2, 0] : [2, 0, 1]);

/** The refracted ray means nothing where k is negative, but `abs` keeps it from being NaN. */
function refraction(b: Builder, incident: Node, normal: Node, ratio: Node): [k: Node, refracted: Node] {
  const one = b.literal(shapeOf(ratio), 1);
  const cosine = b.dot(normal, incident);
  const k = productPlus(b, b.negate(b.multiply(ratio, ratio)), productPlus(b, b.negate(cosine), cosine, one), one);
  const scale = productPlus(b, ratio, cosine, b.sqrt(b.abs(k)));
  return [k, productPlus(b, b.negate(scale), normal, b.multiply(ratio, incident))];
}

const small: Accuracy = {
  eitherZero: true,
  domain: everyOperand('magnitudes up to 2^16', (x) => Math.abs(x) <= 2 ** 16),
};

export const geometryRules: Rule[] = [
  ...[op.dot2, op.dot3, op.dot4].flatMap(dotRules),
  ...[op.dot2, op.dot3].map(paddedDot).map(padding),

  rule('cross-by-swizzles', op.cross, everyReal, exact, (b, x, y) =>
    productPlus(b, b.negate(turned(b, x, 2)), turned(b, y, 1), b.multiply(turned(b, x, 1), turned(b, y, 2))),
  ),

  rule('length-from-dot', op.length, everyReal, exact, (b, x) => b.sqrt(b.dot(x, x))),
  rule('distance-from-length', op.distance, everyReal, exact, (b, x, y) => b.length(b.subtract(x, y))),
  rule('normalize-by-dividing', op.normalize, ['double', 'float16'], exact, (b, x) => b.divide(x, b.length(x))),
  rule('normalize-by-inverseSqrt', op.normalize, ['float'], { ulps: 3 }, (b, x) =>
    b.multiply(x, b.inverseSqrt(b.dot(x, x))),
  ),

  rule('faceforward-by-choosing', op.faceforward, everyReal, exact, (b, normal, incident, reference) =>
    negateIf(b, b.less(b.dot(reference, incident), 0), b.negate(normal)),
  ),

  floatRule('faceforward-by-multiplying', op.faceforward, exact, (b, normal, incident, reference) =>
    b.multiply(normal, b.multiplyAdd(b.setLess(b.dot(reference, incident), 0), 2, -1)),
  ),

  rule('reflect-by-formula', op.reflect, everyReal, exact, (b, incident, normal) =>
    productPlus(b, b.multiply(b.dot(normal, incident), -2), normal, incident),
  ),

  rule('refract-by-choosing', op.refract, everyReal, exact, (b, incident, normal, ratio) => {
    const [k, refracted] = refraction(b, incident, normal, ratio);
    return b.select(b.less(k, 0), 0, refracted);
  }),
  floatRule('refract-by-multiplying', op.refract, small, (b, incident, normal, ratio) => {
    const [k, refracted] = refraction(b, incident, normal, ratio);
    return b.multiply(refracted, b.setGreaterEqual(k, 0));
  }),
];
