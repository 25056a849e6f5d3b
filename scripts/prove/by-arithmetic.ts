// Proves a claim about integers with Z3, in one case for each combination of its operands' signs.

import { isReal } from '../../src/ir/scalars.ts';
import { Arithmetic, boundsOfKind } from './arithmetic.ts';
import { agreements, type Claim, unknownsOf } from './claim.ts';
import { allOf, t } from './meanings/lanes.ts';
import type { Bounds } from './polynomials.ts';
import { constant, Inexpressible, isConstant, subterms, type Term } from './terms.ts';
import { judge, type Verdict } from './verdict.ts';
import { satisfyIntegers } from './z3.ts';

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

/** The most negative integer is a case of its own, since it has no positive twin. */
function bySign(x: Term, { low, high }: Bounds): Bounds[] {
  const starts = [low, ...[boundsOfKind(x.scalar).low + 1n, 0n, 1n].filter((start) => start > low && start <= high)];
  const distinct = [...new Set(starts)].sort((first, second) => Number(first - second));
  return distinct.map((start, index) => ({ low: start, high: (distinct[index + 1] ?? high + 1n) - 1n }));
}

const isProduct = ({ name, args }: Term): boolean =>
  ['multiply', 'multiplyHigh', 'divide', 'remainder'].includes(name) && !args.some(isConstant);

/** Undefined if the claim has neither products nor floats, so that circuits serve, or if it cannot be stated. */
export async function proveByArithmetic(claim: Claim): Promise<Verdict | undefined> {
  const parts = subterms([...claim.right, ...claim.actual]);
  const unknowns = unknownsOf(claim);
  const hasProducts = parts.some(isProduct);
  if ([...unknowns, ...claim.right].some(({ scalar }) => isReal(scalar))) return undefined;
  if (!hasProducts && !parts.some(({ scalar }) => isReal(scalar))) return undefined;

  const cases = unknowns.reduce<[Term, Bounds][][]>(
    (found, x) => {
      const bounds = boundsIn(claim.premise, x);
      const ranges = hasProducts || x.scalar === 'bool' ? bySign(x, bounds) : [bounds];
      return found.flatMap((others) => ranges.map((own): [Term, Bounds][] => [...others, [x, own]]));
    },
    [[]],
  );
  try {
    for (const bounds of unknowns.length > 4 ? [[]] : cases) {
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
