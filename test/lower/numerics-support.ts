// Edge-heavy operands, and the comparison of a lowered operation with its evaluator.

import { Lowered } from '../../bench/lowered.ts';
import { bitsToDouble, bitsToFloat } from '../../src/ir/ieee.ts';
import { evaluate, fit } from '../../src/ir/operation.ts';
import { numericType, range } from '../../src/ir/types.ts';

export function randomSource(seed) {
  let state = seed;
  const word = () => {
    state = (state + 0x9e3779b9) | 0;
    const first = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    const second = Math.imul(first ^ (first >>> 15), 0x735a2d97);
    return (second ^ (second >>> 15)) >>> 0;
  };
  const below = (count) => word() % count;
  const pick = (items) => items[below(items.length)];

  /** Random bits, or long runs of ones and zeros, which is where carries and ties are. */
  const bits = (width) => {
    const noise = (BigInt(word()) << 32n) | BigInt(word());
    const ones = () => (1n << BigInt(below(width + 1))) - 1n;
    const style = below(8);
    const value =
      style < 2 ? noise : style < 4 ? noise & ones() : style < 5 ? noise & ~ones() : style < 7 ? ones() ^ ones() ^ ones() : ones() + BigInt(below(4));
    return BigInt.asUintN(width, below(4) ? value : ~value);
  };

  const realBits = (exponentWidth, fractionWidth) => {
    const most = (1 << exponentWidth) - 1;
    const bias = most >> 1;
    const near = (middle, reach) => Math.max(0, Math.min(most, middle + below(2 * reach + 1) - reach));
    const field = pick([
      () => near(bias, 2),
      () => near(bias, 70),
      () => near(bias + 31, 35),
      () => near(0, 3),
      () => near(most, 3),
      () => near(pick([bias >> 1, bias + (bias >> 1), bias - 130, bias + 127, bias - 15]), 30),
      () => below(most + 1),
    ])();
    const fraction = below(8) ? bits(fractionWidth) : 0n;
    return (BigInt((below(2) << exponentWidth) | field) << BigInt(fractionWidth)) | fraction;
  };

  const lane = (scalar) => {
    if (scalar === 'bool') return below(2);
    if (scalar === 'float') return bitsToFloat(Number(realBits(8, 23)));
    if (scalar === 'double') return bitsToDouble(realBits(11, 52));
    if (scalar.endsWith('64')) return fit[scalar](bits(64));
    return fit[scalar](below(3) ? Number(bits(32)) : below(3) ? below(40) - 3 : below(4400) - 2200);
  };
  return { below, pick, lane, unit: () => word() / 2 ** 32 + word() / 2 ** 64 };
}

/** Operand types for an overload: one list for each shape worth trying. */
export function shapesOf({ operation, operands }) {
  const sizes = operation.sizes
    ? [[2, 3, 4], [3, 4, 2], [4, 4, 4]].map((counts) => operation.sizes.operands(...counts))
    : [1, 3].map((rows) => operands.map(() => [rows]));
  const distinct = new Map(sizes.map((each) => [each.join(' '), each]));
  return [...distinct.values()].map((each) => each.map((size, index) => numericType(operands[index], ...size)));
}

/** Operands that are sometimes equal, opposite or neighbours, or for a third one, nearly minus the others' product. */
export function edgeOperands(random, types) {
  const operands = [];
  for (const { scalar, rows, columns } of types) {
    const related = (index) => {
      const [first, second] = operands.map((lanes) => lanes[index % lanes.length]);
      const base = second !== undefined && types[1].scalar === scalar ? first * second : first;
      if (typeof base === 'bigint') return fit[scalar](base + BigInt(random.below(3) - 1));
      return fit[scalar](base * random.pick([1, -1]) * (1 + (random.below(3) - 1) * 2 ** -random.below(54)));
    };
    const canRelate = operands.length > 0 && types[0].scalar === scalar;
    operands.push(range(rows * columns).map((index) => (canRelate && !random.below(4) ? related(index) : random.lane(scalar))));
  }
  return operands;
}

/** The first few cases in which the lowered operation and its evaluator differ, as text. */
export function disagreements(overload, types, options, cases, { constants, mode, agree = Object.is } = {}) {
  const results = new Lowered(overload, types, options, constants, mode).run(cases);
  const found = [];
  cases.forEach((operands, index) => {
    const expected = evaluate(overload, operands, types);
    if (found.length >= 3 || expected.every((lane, place) => agree(results[index][place], lane, operands))) return;
    found.push(`${overload.key}(${operands.join('; ')}) gave ${results[index]}, not ${expected}`);
  });
  return found;
}
