// Sine and cosine, on machines that have none.
// Every scheme first reduces the angle to a fraction of a turn, which costs an error that grows with the angle.

import type { Builder, Operand } from '../../ir/builder.ts';
import type { Node } from '../../ir/module.ts';
import * as op from '../../ir/operations.ts';
import { numericType } from '../../ir/types.ts';
import type { Accuracy, Rule } from '../../pipeline/rule.ts';
import { everyOperand, floatRule, polynomial } from './float-terms.ts';

const { PI } = Math;

// A minimax fit of cos(2πf) in f - f², held to exactly 1, 0 and -1 at the quarter turns.
const COSINE = [-45, -37.1875, -19.8932304, 0.000651041686, 1];

export const reduced: Accuracy = {
  absolute: 5e-7,
  relative: 2e-7,
  domain: everyOperand('magnitudes up to 1e6', (x) => Math.abs(x) <= 1e6),
};

export const turns = (b: Builder, x: Node, phase: Operand): Node => b.fract(b.multiplyAdd(x, 0.5 / PI, phase));

/** One curve gives both functions, and both at once as two lanes. The sine lags the cosine by a quarter turn. */
export function byCurve(
  name: string,
  accuracy: Accuracy,
  sinePhase: number,
  curve: (b: Builder, f: Node) => Node,
): Rule[] {
  const phases = [(sinePhase + 0.25) % 1, sinePhase];
  const wave = (b: Builder, x: Node, phase: Operand): Node => curve(b, turns(b, x, phase));
  return [
    floatRule(`sin-${name}`, op.sin, accuracy, (b, x) => wave(b, x, phases[1])),
    floatRule(`cos-${name}`, op.cos, accuracy, (b, x) => wave(b, x, phases[0])),
    floatRule(`cosSin-${name}`, op.cosSin, accuracy, (b, x) => wave(b, x, b.constant(numericType('float', 2), phases))),
  ];
}

export const sineRules: Rule[] = byCurve('by-polynomial', { ...reduced, absolute: 2e-4 }, 0.75, (b, fraction) =>
  polynomial(b, b.multiplyAdd(b.negate(fraction), fraction, fraction), COSINE),
);
