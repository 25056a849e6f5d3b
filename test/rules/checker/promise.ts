// What a row's accuracy allows: on which operands it speaks, and how far a result may be from the evaluator's.

import { hasError } from '../../../src/explain/accuracy.ts';
import type { Lane, Overload } from '../../../src/ir/operation.ts';
import type { ScalarKind } from '../../../src/ir/scalars.ts';
import { isReal } from '../../../src/ir/scalars.ts';
import type { Accuracy } from '../../../src/pipeline/rule.ts';
import type { Operands } from './inputs.ts';

/** What one lane of a result may be. */
export interface Allowance {
  readonly right: Lane;
  readonly error: number;
  readonly eitherZero: boolean;
}

/** The lanes of the operands that one lane of the result depends on. */
export const lanesBehind = ({ operation }: Overload, operands: Operands, lane: number): Lane[] =>
  operation.sizes ? operands.flat() : operands.map((lanes) => lanes[lane]);

export function isInDomain({ domain }: Accuracy, overload: Overload, operands: Operands): boolean {
  const holds = (lane: number): boolean => domain?.test(...(lanesBehind(overload, operands, lane) as number[])) ?? true;
  return overload.operation.sizes ? holds(0) : operands[0].every((_, lane) => holds(lane));
}

const bits = new DataView(new ArrayBuffer(8));

/** The distance between neighbouring values of a kind, at the magnitude of `value`. */
export function lastPlace(scalar: ScalarKind, value: number): number {
  if (!isReal(scalar)) return 1;
  const [width, most] = scalar === 'float16' ? [10, 15] : scalar === 'float' ? [23, 127] : [52, 1023];
  bits.setFloat64(0, Math.abs(value));
  return 2 ** (Math.min(Math.max((bits.getUint16(0) >> 4) - 1023, 1 - most), most) - width);
}

/** `largest` is the largest finite magnitude among the operands. */
export function allowedError(accuracy: Accuracy, scalar: ScalarKind, right: number, largest: number): number {
  const { ulps = 0, relative = 0, absolute = 0 } = accuracy;
  const scale = Math.max(largest, Number.isFinite(right) ? Math.abs(right) : 0);
  return (ulps && ulps * lastPlace(scalar, right)) + relative * scale + absolute;
}

export function allowances(accuracy: Accuracy, overload: Overload, operands: Operands, right: Lane[]): Allowance[] {
  const eitherZero = accuracy.eitherZero === true || hasError(accuracy);
  if (!hasError(accuracy)) return right.map((lane) => ({ right: lane, error: 0, eitherZero }));
  return right.map((lane, index) => {
    const magnitudes = lanesBehind(overload, operands, index).map((own) => Math.abs(Number(own)));
    const largest = Math.max(0, ...magnitudes.filter(Number.isFinite));
    return { right: lane, error: allowedError(accuracy, overload.result, Number(lane), largest), eitherZero };
  });
}

/** Undefined if no lane is in the domain. A lane of a vector that is outside it may be anything. */
export function promisedBy(accuracy: Accuracy, overload: Overload, operands: Operands, right: Lane[]) {
  const { domain } = accuracy;
  const isInside = right.map((_, lane) => domain?.test(...(lanesBehind(overload, operands, lane) as number[])) ?? true);
  if (!isInside.includes(true)) return undefined;
  return allowances(accuracy, overload, operands, right).map((allowed, lane) =>
    isInside[lane] ? allowed : { ...allowed, error: Infinity, eitherZero: true },
  );
}

/** An infinite float counts as the value after the largest, so that an error of a few places may overflow. */
export function distance(scalar: ScalarKind, first: number, second: number): number {
  if (first === second || Object.is(first, second)) return 0;
  const limit = scalar === 'float16' ? 2 ** 16 : scalar === 'float' ? 2 ** 128 : Number.MAX_VALUE;
  const gap = Math.abs(Math.max(-limit, Math.min(first, limit)) - Math.max(-limit, Math.min(second, limit)));
  return Number.isNaN(gap) ? Infinity : gap;
}

export function isAllowed(scalar: ScalarKind, actual: Lane, { right, error, eitherZero }: Allowance): boolean {
  if (Object.is(actual, right)) return true;
  if (actual === right) return eitherZero || !isReal(scalar);
  return error > 0 && distance(scalar, Number(actual), Number(right)) <= error;
}

const show = (lanes: readonly Lane[]): string => lanes.map((lane) => (Object.is(lane, -0) ? '-0' : lane)).join(', ');

export function describeFault(overload: Overload, operands: Operands, actual: Lane[], allowed: Allowance[]): string {
  const error = Math.max(...allowed.map((own) => own.error));
  const right = show(allowed.map((own) => own.right));
  const call = `${overload.key}(${operands.map(show).join('; ')})`;
  return `${call} gives ${show(actual)}, not ${right}${error ? ` within ${error.toPrecision(3)}` : ''}`;
}
