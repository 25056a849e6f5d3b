// Sine and cosine, on machines whose own sine takes only a small range, and on those that have none.
// Every scheme first reduces the angle to a fraction of a turn, which costs an error that grows with the angle.

import type { Builder, Operand } from '../../ir/builder.ts';
import type { Node } from '../../ir/module.ts';
import * as op from '../../ir/operations.ts';
import { numericType } from '../../ir/types.ts';
import { type Accuracy, exact, type Rule } from '../../pipeline/rule.ts';
import { everyOperand, floatRule, polynomial } from './float-terms.ts';

const { PI } = Math;

// A minimax fit of cos(2πf) in f - f², held to exactly 1, 0 and -1 at the quarter turns.
const COSINE = [-45, -37.1875, -19.8932304, 0.000651041686, 1];

const reduced: Accuracy = {
  absolute: 5e-7,
  relative: 2e-7,
  domain: everyOperand('magnitudes up to 1e6', (x) => Math.abs(x) <= 1e6),
};

const turns = (b: Builder, x: Node, phase: Operand): Node => b.fract(b.multiplyAdd(x, 0.5 / PI, phase));

/** The machine's own pair of functions serves once the angle is in their range. */
function byReducing(name: string, reduce: (b: Builder, x: Node) => Node, range: 'Turns' | 'Reduced'): Rule[] {
  const wave = (b: Builder, x: Node, which: 'sin' | 'cos'): Node => b[`${which}${range}`](reduce(b, x));
  return [
    floatRule(`sin-${name}`, op.sin, reduced, (b, x) => wave(b, x, 'sin')),
    floatRule(`cos-${name}`, op.cos, reduced, (b, x) => wave(b, x, 'cos')),
    floatRule(`cosSin-${name}`, op.cosSin, reduced, (b, x) => b.vector(wave(b, x, 'cos'), wave(b, x, 'sin'))),
  ];
}

/** One curve gives both functions, and both at once as two lanes. The sine lags the cosine by a quarter turn. */
function byCurve(name: string, accuracy: Accuracy, sinePhase: number, curve: (b: Builder, f: Node) => Node): Rule[] {
  const phases = [(sinePhase + 0.25) % 1, sinePhase];
  const wave = (b: Builder, x: Node, phase: Operand): Node => curve(b, turns(b, x, phase));
  return [
    floatRule(`sin-${name}`, op.sin, accuracy, (b, x) => wave(b, x, phases[1])),
    floatRule(`cos-${name}`, op.cos, accuracy, (b, x) => wave(b, x, phases[0])),
    floatRule(`cosSin-${name}`, op.cosSin, accuracy, (b, x) => wave(b, x, b.constant(numericType('float', 2), phases))),
  ];
}

export const sineRules: Rule[] = [
  floatRule('cosSin-apart', op.cosSin, exact, (b, x) => b.vector(b.cos(x), b.sin(x))),

  ...byReducing('in-turns', (b, x) => b.fract(b.multiply(x, 0.5 / PI)), 'Turns'),
  ...byReducing('within-half-a-turn', (b, x) => b.multiplyAdd(turns(b, x, 0.5), 2 * PI, -PI), 'Reduced'),

  // A parabola through the zeros and the peaks, blended with its own square.
  ...byCurve('by-parabola', { ...reduced, absolute: 1e-3, approximate: true }, 0.5, (b, fraction) => {
    const halfTurns = b.multiplyAdd(fraction, 2, -1);
    const parabola = b.multiplyAdd(b.negate(halfTurns), b.abs(halfTurns), halfTurns);
    return b.multiply(parabola, b.multiplyAdd(b.abs(parabola), 3.584, 3.104));
  }),

  ...byCurve('by-polynomial', { ...reduced, absolute: 2e-4 }, 0.75, (b, fraction) =>
    polynomial(b, b.multiplyAdd(b.negate(fraction), fraction, fraction), COSINE),
  ),
];
