// Seeded arguments for each elementary function: everyday ones, and those on which its method is weakest.

import { bitsToDouble, doubleToBits } from '../../../src/ir/ieee.ts';
import { range } from '../../../src/ir/types.ts';
import { picker } from '../../rules/checker/inputs.ts';

type Draw = () => number[];

/** For each function, its sources of arguments. The first gives everyday ones. */
function sources(): Record<string, Draw[]> {
  const pick = picker();
  const unit = () => (pick(2 ** 26) * 2 ** 27 + pick(2 ** 27) + 0.5) / 2 ** 53;
  const between = (low: number, high: number) => low + (high - low) * unit();
  const signed = (x: number) => (pick(2) ? x : -x);
  /** Every power of two from `low` up to `high` is as likely as any other. */
  const size = (low: number, high: number) => (1 + unit()) * 2 ** (low + pick(high - low));
  /** From a few last places away, up to a small fraction. */
  const near = (x: number) => bitsToDouble(doubleToBits(x) + BigInt(signed(Math.floor(size(-1, pick(2) ? 3 : 48)))));
  const belowOne = () => 1 - size(-53, -1);
  const any = () => signed(size(-1074, 1024));
  const tiny = () => signed(size(-1074, -1));
  const small = () => signed(size(-40, -1));
  /** The logarithm's table changes entry at these. */
  const seam = () => 64 / (32.5 + pick(32));
  /** The arc tangent's table changes entry at these. */
  const slopeSeam = () => ((1 + pick(8)) / 8) ** signed(1);
  const unary = (...draws: (() => number)[]): Draw[] => draws.map((draw) => () => [draw()]);

  const scales = unary(() => between(-360, 360), any);
  const angles = unary(
    () => between(-10, 10),
    () => signed(size(-30, 70)),
    () => signed(near(((1 + pick(2 ** pick(30))) * Math.PI) / 4)),
    any,
  );
  const withinOne = unary(
    () => between(-1, 1),
    () => signed(belowOne()),
    () => signed(Math.sin(Math.atan(near(slopeSeam())))),
    small,
    tiny,
  );
  const growing = (limit: number) =>
    unary(
      () => between(-10, 10),
      () => between(-limit, limit),
      () => signed(limit - 60 * unit()),
      () => signed(near((1 + pick(20)) * (pick(2) ? 1 : Math.LN2 / 2))),
      small,
      any,
    );
  const logarithms = unary(
    () => between(0, 100),
    () => near(1),
    () => between(0.9, 1.1),
    () => near(seam()) / (1 + pick(2)),
    () => size(-1074, 1024),
  );
  /** With a power that takes the result anywhere in the range. */
  const raised = (x: number) => [x, between(-1080, 1030) / (Math.log2(x) || 1)];
  return {
    radians: scales,
    degrees: scales,
    sin: angles,
    cos: angles,
    tan: angles,
    asin: withinOne,
    acos: withinOne,
    atan: unary(
      () => between(-4, 4),
      () => signed(near(slopeSeam())),
      () => signed(size(-60, 60)),
      any,
    ),
    atan2: [
      () => [between(-10, 10), between(-10, 10)],
      () => [any(), any()],
      () => [size(-1074, 1020)].flatMap((x) => [signed(x * near(slopeSeam())) || x, signed(x)]),
      () => [signed(size(-30, 30)), signed(size(-30, 30))],
    ],
    sinh: growing(712),
    cosh: growing(712),
    tanh: growing(70),
    asinh: unary(
      () => between(-10, 10),
      () => between(-0.1, 0.1),
      small,
      any,
    ),
    acosh: unary(
      () => between(1, 10),
      () => 1 + size(-52, 0),
      () => between(1, 1.002),
      () => size(0, 1024),
    ),
    atanh: [...withinOne, () => [between(-0.05, 0.05)]],
    exp: growing(750),
    exp2: growing(1080),
    log: logarithms,
    log2: logarithms,
    pow: [
      () => [between(0, 10), between(-10, 10)],
      () => [-between(0, 10), pick(200) - 100],
      () => [size(-1074, 1024), any()],
      ...logarithms.map((draw) => () => raised(draw()[0])),
    ],
  };
}

export const FUNCTIONS = Object.keys(sources());

export const everydayArguments = (name: string, count: number): number[][] => range(count).map(sources()[name][0]);

/** As many from each source as from any other. */
export function mixedArguments(name: string, count: number): number[][] {
  const draws = sources()[name];
  return range(count).map((index) => draws[index % draws.length]());
}
