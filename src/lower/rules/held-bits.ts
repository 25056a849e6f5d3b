// Bit operations on integers that are held in floats. Floats can only scale and round, so a mask or a count must be a
// constant, though each lane may have its own. With any other there is no row, and the operation is refused.

import type { Builder } from '../../ir/builder.ts';
import { type Node, shapeOf } from '../../ir/module.ts';
import { type Operation, words } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { lanesOf } from '../../ir/simplify.ts';
import { numericType, range } from '../../ir/types.ts';
import { type Rule, rule } from '../../pipeline/rule.ts';
import { scalarOf } from './common.ts';
import { isHeld, whenHeld } from './float-terms.ts';
import { onFloats, whenResultHeld } from './held-terms.ts';

/** A longer shift to the left is there to push bits out at the top. */
const LONGEST_LEFT_SHIFT = 16;

const isConstantWith = (node: Node, test: (lane: number) => boolean): boolean =>
  node.kind === 'constant' && node.data.every((lane) => test(Number(lane)));

/** The places at which a run of ones starts or has ended, lowest first. A run that reaches the top has no end. */
const edgesOf = (mask: number): number[] => range(32).filter((place) => ((mask ^ (mask << 1)) >>> place) & 1);

/**
 * The float that holds `value & mask`. Rounding down to a multiple of 2^p clears the bits below p, whatever the sign.
 * A run of ones is the value so rounded at its start, less the value so rounded at its end.
 */
function maskedBits(b: Builder, value: Node, mask: Node): Node {
  const x = b.held(value);
  const type = numericType('float', shapeOf(value).rows);
  const lanes = lanesOf(mask).map((lane) => edgesOf(Number(lane)));
  let sum: Node | undefined;
  for (const edge of range(Math.max(...lanes.map(({ length }) => length)))) {
    const places = lanes.map((edges) => edges.at(edge));
    const scales = places.map((place = 0) => 2 ** -place);
    // A lane that has run out of edges adds nothing.
    const weights = places.map((place) => (place === undefined ? 0 : (-1) ** edge * 2 ** place));
    const multiples = places.some(Boolean) ? b.floorFinite(b.multiply(x, b.constant(type, scales))) : x;
    const weight = b.constant(type, weights);
    sum = sum ? b.multiplyAdd(multiples, weight, sum) : b.multiply(multiples, weight);
  }
  return sum ?? b.zero(type);
}

/** `place` is that of the operand that is masked. The mask never becomes a float, so it may be of any size, as `~3u` is. */
function andWithConstant(name: string, place: 0 | 1): Rule {
  const text = 'the result and the operand that is not constant have magnitudes up to 2^24';
  return rule(
    name,
    op.and,
    words,
    { domain: { text, test: (...lanes) => isHeld(lanes[place]) && isHeld(lanes[0] & lanes[1]) } },
    (b, ...operands) => b.hold(scalarOf(operands[0]), maskedBits(b, operands[place], operands[1 - place])),
    (...operands) => operands[1 - place].kind === 'constant',
  );
}

/** `combine` takes the floats that hold the value, the mask, and the bits which they share. */
function withMask(
  operation: Operation,
  result: (x: number, y: number) => number,
  combine: (b: Builder, value: Node, mask: Node, shared: Node) => Node,
): Rule {
  // A negative number without its bit of 2^24 needs one place more than a float has.
  const isMask = (node: Node): boolean => isConstantWith(node, (lane) => isHeld(lane) && isHeld(lane + 1));
  return rule(
    `${operation.name}-with-held-constant`,
    operation,
    words,
    whenResultHeld(result),
    (b, x, y) => {
      const [value, mask] = isMask(y) ? [x, y] : [y, x];
      return b.hold(scalarOf(x), combine(b, b.held(value), b.held(mask), maskedBits(b, value, mask)));
    },
    (x, y) => isMask(x) || isMask(y),
  );
}

export const heldBitRules: Rule[] = [
  onFloats(
    'of-held',
    op.not,
    ['int'],
    whenResultHeld((x) => -1 - x),
    (b, x) => b.subtract(-1, x),
  ),
  andWithConstant('and-with-constant', 0),
  andWithConstant('and-of-constant', 1),
  withMask(
    op.or,
    (x, y) => x | y,
    (b, value, mask, shared) => b.add(b.subtract(value, shared), mask),
  ),
  withMask(
    op.xor,
    (x, y) => x ^ y,
    (b, value, mask, shared) => b.add(b.subtract(value, shared), b.subtract(mask, shared)),
  ),
  onFloats(
    'of-held',
    op.shiftLeft,
    words,
    whenResultHeld((x, count) => x * 2 ** count),
    (b, x, count) => b.multiply(x, b.exp2(count)),
    (_, count) => isConstantWith(count, (lane) => lane <= LONGEST_LEFT_SHIFT),
  ),
  onFloats(
    'of-held',
    op.shiftRight,
    words,
    whenHeld,
    (b, x, count) => b.floorFinite(b.multiply(x, b.exp2(b.negate(count)))),
    (_, count) => isConstantWith(count, (lane) => lane < 32),
  ),
];
