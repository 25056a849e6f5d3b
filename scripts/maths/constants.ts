// Derives the constants and the coefficients of src/lower/library/maths/, in fixed-point BigInt arithmetic.

import { range } from '../../src/ir/types.ts';

export const CONSTANTS_FILE = 'src/lower/library/maths/constants.glsl';

/** Bits after the point. The table of 2/π takes the most, 1,152. */
const BITS = 1280n;
const ONE = 1n << BITS;

const times = (x: bigint, y: bigint): bigint => (x * y) / ONE;
const over = (x: bigint, y: bigint): bigint => (x << BITS) / y;
const ratio = (x: number, y: number): bigint => over(BigInt(x), BigInt(y));

/** The sum of first · rise(1) · … · rise(k) / divisor(k), from k = 0 until the terms vanish. */
function series(first: bigint, rise: (k: bigint) => bigint, divisor = (_: bigint) => 1n): bigint {
  let sum = 0n;
  for (let term = first, k = 0n; term !== 0n; term = times(term, rise(++k))) sum += term / divisor(k);
  return sum;
}

/** 1 + z/3 + z²/5 + …, which is atanh(x) / x for z = x², and atan(x) / x for z = -x². */
const oddSeries = (z: bigint): bigint =>
  series(
    ONE,
    () => z,
    (k) => 2n * k + 1n,
  );
const atan = (x: bigint): bigint => times(x, oddSeries(-times(x, x)));

function log(x: bigint): bigint {
  const t = over(x - ONE, x + ONE);
  return 2n * times(t, oddSeries(times(t, t)));
}

/** Machin's formula. */
const PI = 16n * atan(ratio(1, 5)) - 4n * atan(ratio(1, 239));
const LOG_OF_TWO = log(2n * ONE);

/** cos(x), and sin(x) / x, from x². */
const cosine = (square: bigint): bigint => series(ONE, (k) => -square / (2n * k * (2n * k - 1n)));
const sineOverAngle = (square: bigint): bigint => series(ONE, (k) => -square / (2n * k * (2n * k + 1n)));

/**
 * The polynomial that meets a function at the Chebyshev nodes of an interval, with its constant term first. For
 * functions as smooth as these, its error is within a few percent of the least possible.
 */
function interpolate(meaning: (x: bigint) => bigint, count: number, start: bigint, end: bigint): bigint[] {
  const nodes = range(count).map((index) => {
    const angle = times(PI, ratio(2 * index + 1, 2 * count));
    return (start + end + times(end - start, cosine(times(angle, angle)))) / 2n;
  });
  // Newton's divided differences, which are then multiplied out.
  const differences = nodes.map(meaning);
  for (let order = 1; order < count; order++)
    for (let index = count - 1; index >= order; index--)
      differences[index] = over(differences[index] - differences[index - 1], nodes[index] - nodes[index - order]);
  let terms: bigint[] = [];
  for (let index = count - 1; index >= 0; index--) {
    const inner = terms;
    terms = [differences[index], ...inner].map((term, power) => term - times(inner[power] ?? 0n, nodes[index]));
  }
  return terms;
}

const rounded = (value: bigint, fractionBits: number): bigint =>
  ((value >> (BITS - BigInt(fractionBits + 1))) + 1n) >> 1n;

function spellLong(value: bigint): string {
  if (value < 0n || value >> 64n) throw new Error(`${value} does not fit in a uint64_t`);
  return `0x${value.toString(16)}ul`;
}

const spellWord = (value: bigint): string => `0x${BigInt.asUintN(32, value).toString(16)}u`;
const spellWords = (value: bigint): string => `uvec3(${[value, value >> 32n, value >> 64n].map(spellWord).join(', ')})`;

function spellReal(value: bigint): string {
  const exponent = value.toString(2).length - 1 - Number(BITS);
  return `Real(${spellLong(rounded(value, 63 - exponent))}, ${exponent})`;
}

function spellTable(type: string, name: string, entries: readonly string[], inEachLine: number): string {
  const lines = range(Math.ceil(entries.length / inEachLine)).map((line) =>
    entries.slice(line * inEachLine, (line + 1) * inEachLine).join(', '),
  );
  return `const ${type} ${name}[] = {\n  ${lines.join(',\n  ')}\n};`;
}

/** Takes the terms of each polynomial, which must not be negative, and lists them with the highest power first. */
function spellPolynomials(name: string, fractionBits: number, ...polynomials: bigint[][]): string {
  const entries = polynomials.flatMap((terms) => terms.map((term) => spellLong(rounded(term, fractionBits))).reverse());
  return spellTable('uint64_t', name, entries, 4);
}

/** The routines keep magnitudes, and subtract where the signs alternate. */
const alternating = (terms: readonly bigint[]): bigint[] => terms.map((term, power) => (power % 2 ? -term : term));

function angleConstants(): string {
  // An angle of r quarter turns has the square z · π²/16, where z = (2r)².
  const squareOf = (z: bigint): bigint => times(z, times(PI, PI) / 16n);
  const sineOverRest = (z: bigint): bigint => times(PI / 2n, sineOverAngle(squareOf(z)));
  const cosineOfRest = (z: bigint): bigint => cosine(squareOf(z));
  const sines = [sineOverRest, cosineOfRest].map((meaning) => alternating(interpolate(meaning, 8, 0n, ONE)));
  const [constant, ...others] = interpolate((z) => -over(cosineOfRest(z), sineOverRest(z)), 11, 0n, ONE);
  const arcTangent = alternating(interpolate((z) => oddSeries(-z), 8, 0n, ratio(1, 64)));
  const words = range(39).map((index) => spellWord(over(2n * ONE, PI) >> (BITS - BigInt(32 * (index - 2)))));
  const quarters = [0, 1, 2, 3].map((count) => atan(ratio(count, 4)));
  const angles = [...quarters, PI / 4n].map((angle) => spellLong(rounded(angle, 64)));
  return `const Real RADIANS_PER_DEGREE = ${spellReal(PI / 180n)};
const Real DEGREES_PER_RADIAN = ${spellReal(over(180n * ONE, PI))};

// In 2.62.
const uint64_t HALF_PI = ${spellLong(rounded(PI / 2n, 62))};

// The words of 2/pi, starting three before the point.
${spellTable('uint', 'TWO_OVER_PI', words, 8)}

// For r quarter turns, with z = (2r)^2 from 0 to 1: sin / r, and then cos, as polynomials in -z. In 1.63.
${spellPolynomials('SINE_AND_COSINE', 63, ...sines)}

// -r * cot, as a polynomial in the same z. In 0.64, modulo 1.
${spellPolynomials('COTANGENT', 64, [constant + ONE, ...others])}

// atan(x) / x for x up to 1/8, as a polynomial in -x^2. In 1.63.
${spellPolynomials('ARC_TANGENT', 63, arcTangent)}

// atan(k / 4), in 0.64.
${spellTable('uint64_t', 'ARC_TANGENT_OF_QUARTERS', angles, 5)}`;
}

function powerConstants(): string {
  const log2 = (x: bigint): bigint => over(log(x), LOG_OF_TWO);
  const slope = interpolate((x) => series(LOG_OF_TWO, (k) => times(x, LOG_OF_TWO) / (k + 1n)), 12, 0n, ONE);
  if (slope.reduce((sum, term) => sum + rounded(term, 64), 0n) >> 64n) throw new Error('the slope of 2^x can overflow');
  const curve = (r: bigint): bigint =>
    series(
      over(ONE, LOG_OF_TWO),
      () => -r,
      (k) => k + 2n,
    );
  const factors = range(33).map((index) => spellWords(rounded(log2(ratio(64, 32 + index)), 83)));
  return `const Real LOG_OF_TWO = ${spellReal(LOG_OF_TWO)};
const LongReal LOG2_OF_E = LongReal(${spellWords(rounded(over(ONE, LOG_OF_TWO), 95))}, 0);

// (2^x - 1) / x for x from 0 to 1. In 0.64.
${spellPolynomials('POWER_OF_TWO', 64, slope)}

// (r * log2(e) - log2(1 + r)) / r^2 for r within 1/64 of 0, as a polynomial in -r. In 0.64.
${spellPolynomials('LOGARITHM', 64, alternating(interpolate(curve, 9, ratio(-1, 64), ratio(1, 64))))}

// log2(64 / k) for k from 32 to 64. In 13.83.
${spellTable('uvec3', 'LOG2_OF_FACTORS', factors, 2)}`;
}

export const constantsFile =
  (): string => `// Written by \`npm run maths -- constants\`, from scripts/maths/constants.ts.
// A polynomial's coefficients start with that of the highest power.

${angleConstants()}

${powerConstants()}
`;
