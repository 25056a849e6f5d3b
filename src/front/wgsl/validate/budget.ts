// Some checks can take work that grows with the square of a source's size, so they count it.

import type { Report, Span } from '../../../ir/diagnostics.ts';
import { limits } from '../../../ir/limits.ts';

export type Spend = (span: Span, steps: number) => void;

export function budgetFor(check: string, report: Report): Spend {
  let spent = 0;
  return (span, steps) => {
    spent += steps;
    if (spent > limits.passWork)
      report.fail(span, `checking ${check} takes more than the limit of ${limits.passWork} steps; split the code up`);
  };
}
