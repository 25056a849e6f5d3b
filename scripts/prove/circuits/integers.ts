// Integers of any width as circuits. The lowest bit comes first.

import { range } from '../../../src/ir/types.ts';
import { type Bit, Gates, OFF, ON } from './gates.ts';

export type Bits = readonly Bit[];

export const bitsOfValue = (value: bigint | number, width: number): Bit[] =>
  range(width).map((place) => ((BigInt(value) >> BigInt(place)) & 1n ? ON : OFF));

export const top = (x: Bits): Bit => x[x.length - 1];
export const inverted = (x: Bits): Bit[] => x.map((bit) => -bit);

/** Cuts off the top, or adds to it. */
export const resized = (x: Bits, width: number, fill = OFF): Bit[] => range(width).map((place) => x[place] ?? fill);

/** Adds zeros below. */
export const padded = (x: Bits, count: number): Bit[] => [...bitsOfValue(0, count), ...x];

/** A number stands for a constant as wide as the other operand. */
const like = (model: Bits, x: Bits | number): Bits => (typeof x === 'number' ? bitsOfValue(x, model.length) : x);

export class IntegerCircuits extends Gates {
  select(test: Bit, x: Bits, y: Bits | number): Bit[] {
    const others = like(x, y);
    return x.map((bit, place) => this.choose(test, bit, others[place]));
  }

  add(x: Bits, y: Bits | number, carryIn = OFF): Bit[] {
    let carry = carryIn;
    return like(x, y).map((bit, place) => {
      const sum = this.xor(this.xor(x[place], bit), carry);
      carry = this.majority(x[place], bit, carry);
      return sum;
    });
  }

  subtract(x: Bits, y: Bits | number): Bit[] {
    return this.add(x, inverted(like(x, y)), ON);
  }

  negateIf(test: Bit, x: Bits): Bit[] {
    const flipped = x.map((bit) => this.xor(bit, test));
    return this.add(flipped, 0, test);
  }

  equal(x: Bits, y: Bits | number): Bit {
    return this.all(like(x, y).map((bit, place) => -this.xor(x[place], bit)));
  }

  less(x: Bits, y: Bits | number, isSigned = false): Bit {
    return like(x, y).reduce((below, bit, place) => {
      const sign = isSigned && place === x.length - 1 ? -1 : 1;
      return this.majority(-sign * x[place], sign * bit, below);
    }, OFF);
  }

  /** Keeps the width of x. */
  multiply(x: Bits, y: Bits): Bit[] {
    const unknowns = (bits: Bits): number => bits.filter((bit) => bit !== OFF).length;
    if (unknowns(x) < unknowns(y)) return this.multiply(y, x);
    const row = (bit: Bit, place: number): Bit[] => this.select(bit, resized(padded(x, place), x.length), 0);
    return y.reduce((sum, bit, place) => (bit === OFF ? sum : this.add(sum, row(bit, place))), like(x, 0) as Bit[]);
  }

  /** Unsigned. The quotient is as wide as x, and the remainder as y. Dividing by zero gives all ones, and leaves x. */
  divide(x: Bits, y: Bits): [quotient: Bit[], remainder: Bit[]] {
    const divisor = [...y, OFF];
    const quotient: Bit[] = [];
    let rest = bitsOfValue(0, y.length);
    for (const bit of x.toReversed()) {
      const raised = [bit, ...rest];
      const fits = -this.less(raised, divisor);
      rest = this.select(fits, this.subtract(raised, divisor), raised).slice(0, -1);
      quotient.unshift(fits);
    }
    return [quotient, rest];
  }

  /** The count is unsigned, and may be any size. */
  shiftRight(x: Bits, count: Bits, fill = OFF): Bit[] {
    return count.reduce(
      (bits, bit, level) => this.select(bit, resized(bits.slice(2 ** level), x.length, fill), bits),
      [...x],
    );
  }

  shiftLeft(x: Bits, count: Bits): Bit[] {
    return this.shiftRight(x.toReversed(), count).reverse();
  }

  /** The lowest bit of the result is set if it or any bit below it was. */
  shiftRightSticky(x: Bits, count: Bits): Bit[] {
    const levels = Math.ceil(Math.log2(x.length));
    const isFar = this.any(count.slice(levels));
    return count.slice(0, levels).reduce(
      (bits, bit, level) => {
        const kept = [this.any(bits.slice(0, 2 ** level + 1)), ...bits.slice(2 ** level + 1)];
        return this.select(this.or(bit, isFar), resized(kept, x.length), bits);
      },
      [...x],
    );
  }
}
