// Proves a claim about integers with Z3, in one case for each combination of its operands' signs.

import type { Overload } from '../../src/ir/operation.ts';
import { isReal } from '../../src/ir/scalars.ts';
import { range } from '../../src/ir/types.ts';
import { Arithmetic, boundsOfKind } from './arithmetic.ts';
import { agreements, type Claim, unknownsOf } from './claim.ts';
import { allOf, t } from './meanings/lanes.ts';
import { POLYNOMIALS } from './meanings/significands.ts';
import type { Bounds } from './polynomials.ts';
import { constant, Inexpressible, isConstant, subterms, type Term } from './terms.ts';
import { judge, type Verdict } from './verdict.ts';
import { satisfyIntegers } from './z3.ts';

/** With more operands than this, there would be too many cases. */
const MOST_SPLIT = 4;
/** An unknown with no more values than this, such as a loop's counter, has a case for each. */
const FEW_VALUES = 8n;

const conjunctsOf = (term: Term): Term[] => (term.name === 'and' ? term.args.flatMap(conjunctsOf) : [term]);

/** What the premise's comparisons with constants say of one unknown. */
function boundsIn(premise: Term, x: Term): Bounds {
  let { low, high } = boundsOfKind(x.scalar);
  for (const conjunct of conjunctsOf(premise)) {
    const isDenied = conjunct.name === 'not';
    const { name, args } = isDenied ? conjunct.args[0] : conjunct;
    const limit = name === 'less' && args.includes(x) && args.find(isConstant);
    if (!limit) continue;
    const [value, gap] = [BigInt(limit.value as number), isDenied ? 0n : 1n];
    if ((args[0] === x) !== isDenied) high = value - gap < high ? value - gap : high;
    else low = value + gap > low ? value + gap : low;
  }
  return { low, high };
}

/** Division treats 0, -1 and the most negative integer apart, and the routines a divisor that fits a word. */
function bySign(x: Term, { low, high }: Bounds): Bounds[] {
  const edges = [boundsOfKind(x.scalar).low + 1n, -1n, 0n, 1n, 2n ** 32n];
  const starts = [low, ...edges.filter((start) => start > low && start <= high)];
  const distinct = [...new Set(starts)].sort((first, second) => Number(first - second));
  return distinct.map((start, index) => ({ low: start, high: (distinct[index + 1] ?? high + 1n) - 1n }));
}

const byValue = ({ low, high }: Bounds): Bounds[] =>
  range(Number(high - low) + 1).map((step) => ({ low: low + BigInt(step), high: low + BigInt(step) }));

const isProduct = ({ name, args, overload }: Term): boolean =>
  (['multiply', 'multiplyHigh', 'divide', 'remainder'].includes(name) && !args.some(isConstant)) ||
  POLYNOMIALS.has(overload as Overload);

/** Undefined if the claim has neither products nor floats, so that circuits serve, or if it cannot be stated. */
export async function proveByArithmetic(claim: Claim): Promise<Verdict | undefined> {
  const parts = subterms([claim.premise, ...claim.right, ...claim.actual]);
  const unknowns = unknownsOf(claim);
  const hasProducts = parts.some(isProduct);
  if ([...unknowns, ...claim.right].some(({ scalar }) => isReal(scalar))) return undefined;
  if (!hasProducts && !parts.some(({ scalar }) => isReal(scalar))) return undefined;

  const rangesOf = (x: Term): Bounds[] => {
    const bounds = boundsIn(claim.premise, x);
    if (unknowns.length > MOST_SPLIT) return [bounds];
    if (bounds.high - bounds.low < FEW_VALUES) return byValue(bounds);
    return hasProducts && unknowns.includes(x) ? bySign(x, bounds) : [bounds];
  };
  const cases = parts
    .filter(({ name, scalar }) => name === 'unknown' && !isReal(scalar))
    .reduce<[Term, Bounds][][]>(
      (found, x) => found.flatMap((others) => rangesOf(x).map((own): [Term, Bounds][] => [...others, [x, own]])),
      [[]],
    );
  try {
    for (const bounds of cases) {
      const arithmetic = new Arithmetic(new Map(bounds));
      if (arithmetic.truth(claim.premise) === false) continue;
      const isWrong = arithmetic.truth(t.and(claim.premise, t.not(allOf(agreements(claim)))));
      if (isWrong === false) continue;
      const { polynomials } = arithmetic;
      const answer = await satisfyIntegers(`${polynomials.script}\n(assert ${isWrong})`);
      if (answer === 'impossible') continue;
      if (answer === 'unknown') return { outcome: 'open', reason: 'Z3 gives up' };
      const values = [...polynomials.unknowns].map(
        ([name, x]) => [x, constant(x.scalar, answer.get(name) ?? 0n).value ?? 0] as const,
      );
      return judge(claim, new Map(values), 'it needs more than linear reasoning about products');
    }
  } catch (error) {
    if (error instanceof Inexpressible) return undefined;
    throw error;
  }
  return { outcome: 'proved', by: 'arithmetic' };
}
