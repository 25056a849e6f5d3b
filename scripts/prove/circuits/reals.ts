// IEEE 754 arithmetic as circuits, on the stored bits of a format that their number tells. Each operation finds its
// exact result, or one with a sticky bit, and `#rounded` rounds that to nearest even.

import { range } from '../../../src/ir/types.ts';
import { type Bit, OFF, ON } from './gates.ts';
import { type Bits, bitsOfValue, IntegerCircuits, padded, resized, top } from './integers.ts';

const FRACTION_BITS: Record<number, number> = { 16: 10, 32: 23, 64: 52 };

/** Signed, with room for the sum of any two. */
const EXPONENT_BITS = 14;

const biasOf = (width: number): number => 2 ** (width - FRACTION_BITS[width] - 2) - 1;
const exponentBits = (value: number): Bits => bitsOfValue(value, EXPONENT_BITS);

/** `exponent` is that of the significand's top bit, which may be zero, with the format's bias added. */
interface Scaled {
  readonly exponent: Bits;
  readonly significand: Bits;
}

interface Unpacked extends Scaled {
  readonly sign: Bit;
  readonly isZero: Bit;
  readonly isInfinite: Bit;
  readonly isNan: Bit;
}

export type Rounding = 'floor' | 'ceil' | 'trunc' | 'roundEven';

const magnitudeOf = (x: Bits): Bits => x.slice(0, -1);

function infinity(width: number): Bit[] {
  return resized(bitsOfValue(0, FRACTION_BITS[width]), width - 1, ON);
}

export class Circuits extends IntegerCircuits {
  #unpacked(x: Bits): Unpacked {
    const fraction = x.slice(0, FRACTION_BITS[x.length]);
    const field = x.slice(fraction.length, -1);
    const [isNormal, isSpecial, hasFraction] = [this.any(field), this.all(field), this.any(fraction)];
    return {
      sign: top(x),
      exponent: resized([this.or(field[0], -isNormal), ...field.slice(1)], EXPONENT_BITS),
      significand: [...fraction, isNormal],
      isZero: this.and(-isNormal, -hasFraction),
      isInfinite: this.and(isSpecial, -hasFraction),
      isNan: this.and(isSpecial, hasFraction),
    };
  }

  /** Moves the leading one to the top. With `stops`, it goes only as far as leaves the exponent positive. */
  #normalised({ exponent, significand }: Scaled, stops = false): Scaled {
    let [power, bits] = [exponent, significand];
    for (const level of range(Math.ceil(Math.log2(bits.length))).reverse()) {
      const count = 2 ** level;
      const moves = this.and(-this.any(bits.slice(-count)), stops ? -this.less(power, count + 1, true) : ON);
      bits = this.select(moves, padded(bits.slice(0, -count), count), bits);
      power = this.subtract(power, resized(padded([moves], level), EXPONENT_BITS));
    }
    return { exponent: power, significand: bits };
  }

  /** The magnitude, in a format of the given width. */
  #rounded(width: number, value: Scaled, mayUnderflow = true): Bit[] {
    const fraction = FRACTION_BITS[width];
    const wide = padded(value.significand, Math.max(fraction + 3 - value.significand.length, 0));
    const { exponent, significand } = this.#normalised({ ...value, significand: wide }, true);
    const isTiny = mayUnderflow ? this.less(exponent, 1, true) : OFF;
    const short = [this.any(significand.slice(0, -fraction - 2)), ...significand.slice(-fraction - 2)];
    const shortfall = this.select(isTiny, this.subtract(exponentBits(1), exponent), 0);
    const [sticky, half, ...kept] = this.shiftRightSticky(short, shortfall);
    const field = this.select(top(kept), exponent, 0);
    const truncated = resized([...kept.slice(0, -1), ...field], width - 1);
    const nearest = this.add(truncated, 0, this.and(half, this.or(sticky, kept[0])));
    return this.select(this.less(field, 2 * biasOf(width) + 1), nearest, infinity(width));
  }

  #packed(magnitude: Bits, { sign, isInfinite, isNan }: Pick<Unpacked, 'sign' | 'isInfinite' | 'isNan'>): Bit[] {
    const width = magnitude.length + 1;
    const quiet = [...infinity(width).with(FRACTION_BITS[width] - 1, ON), OFF];
    return this.select(isNan, quiet, [...this.select(isInfinite, infinity(width), magnitude), sign]);
  }

  #areOrdered(x: Bits, y: Bits): Bit {
    return this.and(-this.#unpacked(x).isNan, -this.#unpacked(y).isNan);
  }

  #areZeros(x: Bits, y: Bits): Bit {
    return this.and(this.#unpacked(x).isZero, this.#unpacked(y).isZero);
  }

  equalReals(x: Bits, y: Bits): Bit {
    return this.and(this.#areOrdered(x, y), this.or(this.equal(x, y), this.#areZeros(x, y)));
  }

  lessReals(x: Bits, y: Bits): Bit {
    const [left, right] = [x, y].map(magnitudeOf);
    const below = this.choose(
      top(x),
      this.or(-top(y), this.less(right, left)),
      this.and(-top(y), this.less(left, right)),
    );
    return this.all([this.#areOrdered(x, y), -this.#areZeros(x, y), below]);
  }

  addReals(x: Bits, y: Bits): Bit[] {
    const swaps = this.less(magnitudeOf(x), magnitudeOf(y));
    const [large, small] = [this.select(swaps, y, x), this.select(swaps, x, y)].map((bits) => this.#unpacked(bits));
    const subtracts = this.xor(top(x), top(y));
    const aligned = this.shiftRightSticky(padded(small.significand, 3), this.subtract(large.exponent, small.exponent));
    const addend = [...aligned, OFF].map((bit) => this.xor(bit, subtracts));
    const significand = this.add([...padded(large.significand, 3), OFF], addend, subtracts);
    const cancels = this.and(subtracts, this.equal(magnitudeOf(x), magnitudeOf(y)));
    return this.#packed(this.#rounded(x.length, { exponent: this.add(large.exponent, 1), significand }, false), {
      sign: this.and(large.sign, -cancels),
      isInfinite: large.isInfinite,
      isNan: this.or(large.isNan, this.and(large.isInfinite, cancels)),
    });
  }

  multiplyReals(x: Bits, y: Bits): Bit[] {
    const [left, right] = [x, y].map((bits) => this.#unpacked(bits));
    const [first, second] = [left, right].map(({ significand }) => resized(significand, 2 * significand.length));
    const exponent = this.add(this.add(left.exponent, right.exponent), 1 - biasOf(x.length));
    const isInfinite = this.or(left.isInfinite, right.isInfinite);
    return this.#packed(this.#rounded(x.length, { exponent, significand: this.multiply(first, second) }), {
      sign: this.xor(left.sign, right.sign),
      isInfinite,
      isNan: this.or(-this.#areOrdered(x, y), this.and(isInfinite, this.or(left.isZero, right.isZero))),
    });
  }

  divideReals(x: Bits, y: Bits): Bit[] {
    const [left, right] = [x, y].map((bits) => this.#unpacked(bits));
    const [dividend, divisor] = [left, right].map((own) => this.#normalised(own));
    const places = left.significand.length + 2;
    const isPower = divisor.significand.slice(0, -1).every((bit) => bit === OFF);
    const [quotient, rest] = isPower
      ? [padded(dividend.significand, 3), []]
      : this.divide(padded(dividend.significand, places), divisor.significand);
    const significand = [this.any(rest), ...quotient.slice(0, places + 1)];
    const exponent = this.add(this.subtract(dividend.exponent, divisor.exponent), biasOf(x.length));
    return this.#packed(this.select(-right.isInfinite, this.#rounded(x.length, { exponent, significand }), 0), {
      sign: this.xor(left.sign, right.sign),
      isInfinite: this.or(left.isInfinite, right.isZero),
      isNan: this.any([-this.#areOrdered(x, y), this.#areZeros(x, y), this.and(left.isInfinite, right.isInfinite)]),
    });
  }

  /** With `flushes`, a result below the least normal number is zero. */
  ldexp(x: Bits, power: Bits, flushes: boolean): Bit[] {
    const own = this.#unpacked(x);
    const limited = this.select(
      this.less(power, 3000, true),
      this.select(-this.less(power, -3000, true), power, -3000),
      3000,
    );
    const scaled = { ...own, exponent: this.add(own.exponent, resized(limited, EXPONENT_BITS)) };
    const isKept = flushes ? -this.less(this.#normalised(scaled).exponent, 1, true) : ON;
    return this.#packed(this.select(isKept, this.#rounded(x.length, scaled, !flushes), 0), own);
  }

  frexp(x: Bits): [fraction: Bit[], exponent: Bit[]] {
    const own = this.#unpacked(x);
    const { exponent, significand } = this.#normalised(own);
    const isOrdinary = -this.any([own.isZero, own.isInfinite, own.isNan]);
    const half = exponentBits(biasOf(x.length) - 1);
    const fraction = [...resized([...significand.slice(0, -1), ...half], x.length - 1), own.sign];
    const power = this.subtract(exponent, half);
    return [this.select(isOrdinary, fraction, x), this.select(isOrdinary, resized(power, 32, top(power)), 0)];
  }

  roundToWhole(x: Bits, rounding: Rounding): Bit[] {
    const { sign, exponent, significand } = this.#unpacked(x);
    const [fraction, bias, magnitude] = [FRACTION_BITS[x.length], biasOf(x.length), magnitudeOf(x)];
    const goesUp = (half: Bit, rest: Bit, isOdd: Bit): Bit => {
      if (rounding === 'roundEven') return this.and(half, this.or(rest, isOdd));
      return this.and(this.or(half, rest), { floor: sign, ceil: -sign, trunc: OFF }[rounding]);
    };
    const isDropped = range(x.length).map((place) =>
      place < fraction ? this.less(exponent, bias + fraction - place) : OFF,
    );
    const anyWhere = (test: (place: number) => Bit): Bit =>
      this.any(significand.map((bit, place) => this.and(bit, test(place))));
    const half = anyWhere((place) => this.and(isDropped[place], -isDropped[place + 1]));
    const isOdd = anyWhere((place) => this.and(isDropped[place - 1] ?? ON, -isDropped[place]));
    const isUp = goesUp(
      half,
      anyWhere((place) => isDropped[place + 1]),
      isOdd,
    );
    const filled = magnitude.map((bit, place) => this.choose(isDropped[place], isUp, bit));
    const isHalfOrMore = this.equal(exponent, bias - 1);
    const isOne = goesUp(
      isHalfOrMore,
      this.any(this.select(isHalfOrMore, resized(x.slice(0, fraction), x.length - 1), magnitude)),
      OFF,
    );
    const small = this.select(isOne, resized(padded(exponentBits(bias), fraction), x.length - 1), 0);
    return [...this.select(this.less(exponent, bias), small, this.add(filled, 0, isUp)), sign];
  }

  realToReal(x: Bits, width: number): Bit[] {
    const own = this.#unpacked(x);
    const exponent = this.add(own.exponent, biasOf(width) - biasOf(x.length));
    return this.#packed(this.#rounded(width, { ...own, exponent }, width < x.length), own);
  }

  integerToReal(x: Bits, isSigned: boolean, width: number): Bit[] {
    const sign = isSigned ? top(x) : OFF;
    const exponent = exponentBits(biasOf(width) + x.length - 1);
    return [...this.#rounded(width, { exponent, significand: this.negateIf(sign, x) }, false), sign];
  }

  /** Toward zero, and to the nearest end of the range when outside it. NaN gives 0. */
  realToInteger(x: Bits, isSigned: boolean, width: number): Bit[] {
    const { sign, exponent, significand, isNan, isInfinite } = this.#unpacked(x);
    const count = this.subtract(exponentBits(biasOf(x.length) + width - 1), exponent);
    const whole = this.shiftRight(padded(significand, width).slice(-width), count);
    const overflows = this.or(isInfinite, this.less(count, Number(isSigned), true));
    const end = range(width).map((place) => (isSigned && place === width - 1 ? sign : -sign));
    const bounded = this.select(overflows, end, isSigned ? this.negateIf(sign, whole) : this.select(-sign, whole, 0));
    return this.select(-isNan, bounded, 0);
  }
}
