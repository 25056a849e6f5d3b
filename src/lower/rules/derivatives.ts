// Derivatives, in terms of the plain `dFdx` and `dFdy`.

import * as op from '../../ir/operations.ts';
import { type Accuracy, exact, type Rule } from '../rule.ts';
import { floatRule } from './float-terms.ts';

const atAnyRate: Accuracy = { note: 'the machine chooses between fine and coarse differences' };

const derivatives = [
  [op.dFdx, op.dFdy, op.fwidth],
  [op.dFdxFine, op.dFdyFine, op.fwidthFine],
  [op.dFdxCoarse, op.dFdyCoarse, op.fwidthCoarse],
];

const widths = derivatives.map(([across, up, width]) =>
  floatRule(`${width.name}-by-sum`, width, exact, (b, x) => b.add(b.abs(b.apply(across, x)), b.abs(b.apply(up, x)))),
);

const atOwnRate = derivatives
  .slice(1)
  .flatMap((family) =>
    derivatives[0].map((plain, index) =>
      floatRule(`${family[index].name}-by-${plain.name}`, family[index], atAnyRate, (b, x) => b.apply(plain, x)),
    ),
  );

export const derivativeRules: Rule[] = [...widths, ...atOwnRate];
