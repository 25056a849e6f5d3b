// Derivatives, in terms of the plain `dFdx` and `dFdy`.

import type { Operation } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { type Accuracy, exact, type Rule } from '../../pipeline/rule.ts';
import { floatRule } from './float-terms.ts';

const plain = [op.dFdx, op.dFdy, op.fwidth];
const fine = [op.dFdxFine, op.dFdyFine, op.fwidthFine];
const coarse = [op.dFdxCoarse, op.dFdyCoarse, op.fwidthCoarse];

const widths = [plain, fine, coarse].map(([across, up, width]) =>
  floatRule(`${width.name}-by-sum`, width, exact, (b, x) => b.add(b.abs(b.apply(across, x)), b.abs(b.apply(up, x)))),
);

const byPlain = (family: readonly Operation[], accuracy: Accuracy): Rule[] =>
  plain.map((own, index) =>
    floatRule(`${family[index].name}-by-${own.name}`, family[index], accuracy, (b, x) => b.apply(own, x)),
  );

// No formula makes a fine difference from coarse ones: they read three pixels of a square of four, so the value of the
// fourth never reaches its neighbours.
const fineRules = byPlain(fine, {
  proviso: "the driver's differences are fine",
  note: 'the driver may choose coarse ones, so this gives a warning',
}).map((row) => ({
  ...row,
  warning:
    'cannot ask for fine derivatives, so a square of four pixels may share one value; use dFdx, dFdy or fwidth if that will do',
}));

const coarseRules = byPlain(coarse, {
  proviso: "the driver's differences are coarse",
  note: 'the driver may choose fine ones, which GLSL allows here',
});

export const derivativeRules: Rule[] = [...widths, ...fineRules, ...coarseRules];
