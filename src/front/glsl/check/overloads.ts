// Chooses among the overloads of a function, the user's and the built-in ones alike.

import { isReal, type ScalarKind } from '../../../ir/scalars.ts';
import type { NumericType, Type } from '../../../ir/types.ts';
import type { Availability } from '../../opengl/availability.ts';
import type { FunctionSignature } from '../built-ins/signature.ts';
import { takesExactly } from '../built-ins/signature.ts';
import type { CheckContext } from './context.ts';
import { conversionBetween } from './conversions.ts';

export const isAvailable = ({ dialect, stage }: CheckContext, signature: FunctionSignature): boolean =>
  (signature.stage ?? stage) === stage && (!signature.needs || dialect.hasAll(signature.needs));

export function findExact<Candidate extends FunctionSignature>(
  context: CheckContext,
  candidates: readonly Candidate[],
  given: readonly Type[],
): Candidate | undefined {
  for (let index = 0; index < candidates.length; index++) {
    const candidate = candidates[index];
    if (takesExactly(candidate, given) && isAvailable(context, candidate)) return candidate;
  }
  return undefined;
}

const EXACT = 0;
/** From a real to a double, or from a small integer to an int. */
const PROMOTION = 1;
const TO_FLOAT = 2;
const TO_DOUBLE = 3;
/** A conversion between integers is neither better nor worse than one from an integer to a real. */
const TO_INTEGER = 4;

const isBetter = (rank: number, other: number): boolean => rank < other && (other !== TO_INTEGER || rank < TO_FLOAT);

function rankOf(from: ScalarKind, to: ScalarKind, isBuiltIn: boolean): number {
  // The specification promotes a half to a double. A built-in serves it as well in floats, and far faster.
  if (to === 'double') return from === 'float' || (from === 'float16' && !isBuiltIn) ? PROMOTION : TO_DOUBLE;
  return isReal(to) ? TO_FLOAT : to === 'int' ? PROMOTION : TO_INTEGER;
}

/** How good a conversion each argument needs, or nothing if one has none that `allows` accepts. */
function rankArguments(
  signature: FunctionSignature,
  given: readonly Type[],
  allows: (need: Availability) => boolean,
): number[] | undefined {
  const { types, modes } = signature;
  if (types.length !== given.length) return undefined;
  const ranks: number[] = [];
  for (const [index, type] of types.entries()) {
    const mode = modes[index];
    const [from, to] = (mode === 'out' ? [type, given[index]] : [given[index], type]) as NumericType[];
    if (from === to) ranks.push(EXACT);
    else {
      const need = mode === 'in' || mode === 'out' || mode === 'constant' ? conversionBetween(from, to) : undefined;
      if (!need || !allows(need)) return undefined;
      ranks.push(rankOf(from.scalar, to.scalar, 'emit' in signature));
    }
  }
  return ranks;
}

/**
 * The overloads that conversions can reach. With `ranked`, one that is better than all the others comes alone.
 * Conversions that this version lacks count only if there is no match without them, and are reported when applied.
 */
export function inexactMatches<Candidate extends FunctionSignature>(
  { dialect }: CheckContext,
  candidates: readonly Candidate[],
  given: readonly Type[],
  ranked: boolean,
): Candidate[] {
  const matching = (allows: (need: Availability) => boolean): { candidate: Candidate; ranks: number[] }[] =>
    candidates.flatMap((candidate) => {
      const ranks = rankArguments(candidate, given, allows);
      return ranks ? [{ candidate, ranks }] : [];
    });
  let matches = matching((need) => dialect.has(need));
  if (matches.length === 0) matches = matching(() => true);
  const beats = (ranks: number[], others: number[]): boolean =>
    ranks.some((rank, index) => isBetter(rank, others[index])) &&
    !ranks.some((rank, index) => isBetter(others[index], rank));
  const best =
    ranked && matches.find(({ ranks }) => matches.every((other) => other.ranks === ranks || beats(ranks, other.ranks)));
  return (best ? [best] : matches).map(({ candidate }) => candidate);
}
