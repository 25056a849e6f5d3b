// Polynomials with integer coefficients, in a form that is the same for equal ones.

/** Coefficients by monomial, which is the sorted names of its variables with `*` between them. */
export type Sum = ReadonlyMap<string, bigint>;

export function sumOf(parts: Iterable<readonly [string, bigint]>): Sum {
  const sum = new Map<string, bigint>();
  for (const [monomial, coefficient] of parts) sum.set(monomial, (sum.get(monomial) ?? 0n) + coefficient);
  return new Map([...sum].filter(([, coefficient]) => coefficient).sort(([x], [y]) => (x < y ? -1 : 1)));
}

const times = (first: string, second: string): string =>
  `${first}*${second}`.split('*').filter(Boolean).sort().join('*');

export const productOf = (x: Sum, y: Sum): Sum =>
  sumOf(
    [...x].flatMap(([first, left]) => [...y].map(([second, right]) => [times(first, second), left * right] as const)),
  );

export const scaled = (x: Sum, factor: bigint): Sum => productOf(x, sumOf([['', factor]]));

export const variableNamed = (name: string): Sum => sumOf([[name, 1n]]);
