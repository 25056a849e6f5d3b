// Derives the constants of the elementary functions of fast doubles. They need under 50 bits, so doubles serve.

import { range } from '../../src/ir/types.ts';

export const PAIR_CONSTANTS_FILE = 'src/lower/library/maths/pair-constants.glsl';

/** The low terms of each series are summed in pairs, and the high ones in floats. */
const PAIR_TERMS = 6;
const FLOAT_TERMS = 4;
const TAYLOR_TERMS = 60;

interface Series {
  readonly name: string;
  readonly meaning: string;
  readonly taylor: (power: number) => number;
  readonly interval: readonly [low: number, high: number];
}

const factorial = (n: number): number => (n ? n * factorial(n - 1) : 1);

// Floats choose the reduction, so each interval has a margin.
const SERIES: readonly Series[] = [
  { name: 'SINE', meaning: 'sin(x) / x in x^2', taylor: (n) => (-1) ** n / factorial(2 * n + 1), interval: [0, 0.65] },
  { name: 'COSINE', meaning: 'cos(x) in x^2', taylor: (n) => (-1) ** n / factorial(2 * n), interval: [0, 0.65] },
  {
    name: 'ARCTANGENT',
    meaning: 'atan(x) / x in x^2, and so atanh(x) / x in -x^2',
    taylor: (n) => (-1) ** n / (2 * n + 1),
    interval: [-0.03, 0.172],
  },
  {
    name: 'POWER',
    meaning: '(2^x - 1) / x in x',
    taylor: (n) => Math.LN2 ** (n + 1) / factorial(n + 1),
    interval: [-0.501, 0.501],
  },
];

/**
 * The polynomial that meets the function at zero and at the Chebyshev nodes of the interval, which is nearly the best of
 * its degree. Each division of the Taylor series by (x - node) leaves one coefficient of Newton's form.
 */
function interpolate({ taylor, interval: [low, high] }: Series): number[] {
  const count = PAIR_TERMS + FLOAT_TERMS - 1;
  const nodeAt = (index: number): number =>
    (low + high + (high - low) * Math.cos((Math.PI * (index + 0.5)) / count)) / 2;
  const nodes = [0, ...range(count).map(nodeAt)];
  const terms = range(TAYLOR_TERMS).map(taylor);
  for (const [first, node] of nodes.entries()) {
    for (let power = TAYLOR_TERMS - 2; power >= first; power--) terms[power] += node * terms[power + 1];
  }
  terms.length = nodes.length;
  for (let first = count - 1; first >= 0; first--) {
    for (let power = first; power < count; power++) terms[power] -= nodes[first] * terms[power + 1];
  }
  return terms;
}

/** Digits beyond what a pair or a float holds would only take room. */
const pair = (value: number): string => `${value.toExponential(14)}lf`;
const float = (value: number): string => value.toExponential(7);

export function pairConstantsFile(): string {
  const fits = SERIES.map(interpolate);
  const head = Math.fround(Math.PI / 2);
  // The cosine of the double nearest to pi/2 is what that double lacks.
  const rest = Math.PI / 2 - head + Math.cos(Math.PI / 2);
  return `// Written by \`npm run maths -- constants\`, from scripts/maths/pair-constants.ts.

// A float and a pair, whose sum is pi/2 to 72 bits.
#define HALF_PI_HEAD ${head}lf
#define HALF_PI_REST ${pair(rest)}
#define PI ${Math.PI}lf
#define LOG_OF_TWO ${Math.LN2}lf

${SERIES.map(({ name, meaning }, index) => `// ${meaning}\n#define ${name} ${index}`).join('\n')}

#define PAIR_TERMS ${PAIR_TERMS}

// For each series, from the highest power down.
const double lowTerms[] = double[](
${fits.map((terms) => `  ${terms.slice(0, PAIR_TERMS).reverse().map(pair).join(', ')}`).join(',\n')}
);
const vec4 highTerms[] = vec4[](
${fits.map((terms) => `  vec4(${terms.slice(PAIR_TERMS).reverse().map(float).join(', ')})`).join(',\n')}
);
`;
}
