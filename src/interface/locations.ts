// Gives locations to attributes, varyings and colour outputs, for every kind of back end.

import type { Report } from '../ir/diagnostics.ts';
import { describe } from '../ir/leaves.ts';
import type { Variable } from '../ir/variable.ts';

export interface Claim {
  readonly variable: Variable;
  readonly count: number;
  /** The location that the user chose. */
  readonly fixed?: number;
}

/** Fixed claims first, then the others in order, each at the first run of free locations. */
export function assignLocations(claims: readonly Claim[]): number[] {
  const taken = new Set<number>();
  const take = (first: number, count: number): number => {
    for (let step = 0; step < count; step++) taken.add(first + step);
    return first;
  };
  for (const { fixed, count } of claims) if (fixed !== undefined) take(fixed, count);
  let firstFree = 0;
  return claims.map(({ fixed, count }) => {
    if (fixed !== undefined) return fixed;
    while (taken.has(firstFree)) firstFree++;
    let start = firstFree;
    for (let location = start; location < start + count; location++) if (taken.has(location)) start = location + 1;
    return take(start, count);
  });
}

export const fitsIn = (limit: number, claims: readonly Claim[], locations: readonly number[]): boolean =>
  claims.every(({ count }, index) => locations[index] + count <= limit);

export function checkLocations(
  claims: readonly Claim[],
  locations: readonly number[],
  { limit, what, target }: { limit: number; what: string; target: string },
  report: Report,
): void {
  if (fitsIn(limit, claims, locations)) return;
  const ends = claims.map(({ count }, index) => locations[index] + count);
  const over = claims[ends.findIndex((end) => end > limit)];
  const cause = `${target} has ${limit} ${what}, and with ${describe(over.variable)} the shader needs ${Math.max(...ends)}`;
  report.error(over.variable.span, `${cause}; use fewer, or lower locations`);
}
