// A rule's promise, in words.

import type { Accuracy } from '../pipeline/rule.ts';

function magnitude(value: number): string {
  const power = Math.log2(value);
  return Number.isInteger(power) ? `2^${power}` : value.toExponential();
}

/** Whether a result may differ from the right one by more than the sign of a zero. */
export const hasError = ({ ulps, relative, absolute }: Accuracy): boolean => Boolean(ulps || relative || absolute);

/** Such as `exact` or `within 2 ulp + 4e-7 absolute`. The domain and the note are text already. */
export const describeAccuracy = (accuracy: Accuracy): string =>
  describeError(accuracy) + (accuracy.proviso ? ` if ${accuracy.proviso}` : '');

function describeError(accuracy: Accuracy): string {
  const { ulps, relative, absolute, approximate, eitherZero } = accuracy;
  if (!hasError(accuracy)) return eitherZero ? 'exact but for the sign of zero' : 'exact';
  const errors = [
    ulps && `${ulps} ulp`,
    relative && `${magnitude(relative)} relative`,
    absolute && `${magnitude(absolute)} absolute`,
  ];
  return `within ${errors.filter(Boolean).join(' + ')}${approximate ? ', which is worse than GLSL allows' : ''}`;
}
