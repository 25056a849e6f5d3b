// Gives locations to attributes, varyings and colour outputs, for every kind of back end.

import type { Report } from '../ir/diagnostics.ts';
import { describe } from '../ir/leaves.ts';
import { range } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';

export interface Claim {
  readonly variable: Variable;
  readonly count: number;
  /** The location that the user chose. */
  readonly fixed?: number;
}

/** Fixed claims first, then the others in order, each at the first run of free locations. */
export function assignLocations(claims: readonly Claim[]): number[] {
  const taken = new Set(
    claims.flatMap(({ fixed, count }) => (fixed === undefined ? [] : range(count).map((step) => fixed + step))),
  );
  let firstFree = 0;
  return claims.map(({ fixed, count }) => {
    if (fixed !== undefined) return fixed;
    while (taken.has(firstFree)) firstFree++;
    let location = firstFree;
    while (range(count).some((step) => taken.has(location + step))) location++;
    for (const step of range(count)) taken.add(location + step);
    return location;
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
  const ends = claims.map(({ count }, index) => locations[index] + count);
  const over = claims[ends.findIndex((end) => end > limit)];
  if (!over) return;
  const cause = `${target} has ${limit} ${what}, and with ${describe(over.variable)} the shader needs ${Math.max(...ends)}`;
  report.error(over.variable.span, `${cause}; use fewer, or lower locations`);
}
