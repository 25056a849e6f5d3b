// Sine and cosine, on register machines whose own take only a small range, or that trade accuracy for instructions.

import type { Builder } from '../../ir/builder.ts';
import type { Node } from '../../ir/module.ts';
import * as op from '../../ir/operations.ts';
import type { Rule } from '../../pipeline/rule.ts';
import { floatRule } from './float-terms.ts';
import { byCurve, reduced, turns } from './sines.ts';

const { PI } = Math;

/** The machine's own pair of functions serves once the angle is in their range. */
function byReducing(name: string, reduce: (b: Builder, x: Node) => Node, range: 'Turns' | 'Reduced'): Rule[] {
  const wave = (b: Builder, x: Node, which: 'sin' | 'cos'): Node => b[`${which}${range}`](reduce(b, x));
  return [
    floatRule(`sin-${name}`, op.sin, reduced, (b, x) => wave(b, x, 'sin')),
    floatRule(`cos-${name}`, op.cos, reduced, (b, x) => wave(b, x, 'cos')),
    floatRule(`cosSin-${name}`, op.cosSin, reduced, (b, x) => b.vector(wave(b, x, 'cos'), wave(b, x, 'sin'))),
  ];
}

export const registerSineRules: Rule[] = [
  ...byReducing('in-turns', (b, x) => b.fract(b.multiply(x, 0.5 / PI)), 'Turns'),
  ...byReducing('within-half-a-turn', (b, x) => b.multiplyAdd(turns(b, x, 0.5), 2 * PI, -PI), 'Reduced'),

  // A parabola through the zeros and the peaks, blended with its own square.
  ...byCurve('by-parabola', { ...reduced, absolute: 1e-3, approximate: true }, 0.5, (b, fraction) => {
    const halfTurns = b.multiplyAdd(fraction, 2, -1);
    const parabola = b.multiplyAdd(b.negate(halfTurns), b.abs(halfTurns), halfTurns);
    return b.multiply(parabola, b.multiplyAdd(b.abs(parabola), 3.584, 3.104));
  }),
];
