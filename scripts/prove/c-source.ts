// Terms as straight-line C, in a form that the compiler vectorises. It must be built with -fwrapv and
// -ffp-contract=off, so that integers wrap and every float operation rounds by itself.

import type { Overload } from '../../src/ir/operation.ts';
import { bitsOf, isReal, isSigned, promotedKind, type ScalarKind } from '../../src/ir/scalars.ts';
import { toBits } from '../../test/rules/checker/inputs.ts';
import { boundsOfKind } from './arithmetic.ts';
import { isConversion } from './meanings/lanes.ts';
import { Inexpressible, subterms, type Term } from './terms.ts';

export function typeInC(scalar: ScalarKind): string {
  if (scalar === 'bool') return 'int32_t';
  if (scalar === 'float16') return '_Float16';
  return isReal(scalar) ? scalar : `${isSigned(scalar) ? '' : 'u'}int${bitsOf(scalar)}_t`;
}

export const fromBitsInC = (scalar: ScalarKind, bits: string): string =>
  isReal(scalar) ? `${scalar}OfBits(${bits})` : `(${typeInC(scalar)})(${bits})`;

export const toBitsInC = (scalar: ScalarKind, x: string): string =>
  isReal(scalar) ? `bitsOf_${scalar}(${x})` : `(uint${bitsOf(scalar)}_t)(${x})`;

type Code = (operands: string[], overload: Overload) => string;

const infix =
  (operator: string): Code =>
  ([x, y]) =>
    `${x} ${operator} ${y}`;

const calling =
  (name: string): Code =>
  ([x], { scalar }) =>
    `__builtin_${name}${scalar === 'float' ? 'f' : ''}(${x})`;

const joining: Code = ([low, high], { result }) => fromBitsInC(result, `(uint64_t)${high} << 32 | ${low}`);

const ANY_KIND: Record<string, Code> = {
  ...{ add: infix('+'), subtract: infix('-'), multiply: infix('*'), less: infix('<'), equal: infix('==') },
  ...{ joinInt64: joining, joinUint64: joining, joinDouble: joining },
  select: ([test, x, y]) => `${test} ? ${x} : ${y}`,
  float16BitsToUint: ([x]) => toBitsInC('float16', x),
  uintBitsToFloat16: ([x]) => fromBitsInC('float16', x),
  floatBitsToUint: ([x]) => toBitsInC('float', x),
  uintBitsToFloat: ([x]) => fromBitsInC('float', x),
  low: ([x], { scalar }) => toBitsInC(scalar, x),
  high: ([x], { scalar }) => `${toBitsInC(scalar, x)} >> 32`,
};

/** The most negative integer divided by -1 would trap. */
const dividing =
  (operator: string, byZero: (x: string) => string, byMinusOne: (x: string) => string): Code =>
  ([x, y], { scalar }) =>
    `${y} == 0 ? ${byZero(x)} : ${isSigned(scalar) ? `${y} == -1 ? ${byMinusOne(x)} : ` : ''}${x} ${operator} ${y}`;

const INTEGERS: Record<string, Code> = {
  ...ANY_KIND,
  ...{ and: infix('&'), or: infix('|'), xor: infix('^') },
  not: ([x], { scalar }) => (scalar === 'bool' ? `${x} ^ 1` : `~${x}`),
  shiftLeft: ([x, count], { scalar }) => `${toBitsInC(scalar, x)} << (${count} & ${bitsOf(scalar) - 1})`,
  shiftRight: ([x, count], { scalar }) => `${x} >> (${count} & ${bitsOf(scalar) - 1})`,
  divide: dividing(
    '/',
    () => '-1',
    (x) => `-${x}`,
  ),
  remainder: dividing(
    '%',
    (x) => x,
    () => '0',
  ),
};

const REALS: Record<string, Code> = {
  ...ANY_KIND,
  ...Object.fromEntries(['floor', 'ceil', 'trunc', 'sqrt'].map((name) => [name, calling(name)])),
  abs: calling('fabs'),
  roundEven: calling('rint'),
  negate: ([x]) => `-${x}`,
  divide: infix('/'),
};

/** Each is computed in doubles by `elementary.h`, and rounded once, as its evaluator is. */
const ELEMENTARY = [
  ...['sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'atan2', 'sinh', 'cosh', 'tanh', 'asinh', 'acosh', 'atanh'],
  ...['exp', 'exp2', 'log', 'log2', 'pow', 'sinTurns', 'cosTurns', 'sinReduced', 'cosReduced'],
];

const FLOATS: Record<string, Code> = {
  ...REALS,
  ...Object.fromEntries(
    ELEMENTARY.map((name): [string, Code] => [name, (all) => `rounded(${name}Of(${all}), &doubt)`]),
  ),
  ...Object.fromEntries(
    ['ldexp', 'frexp', 'frexpExponent'].map((name): [string, Code] => [name, (all) => `${name}Of(${all})`]),
  ),
};

/** Done in doubles and rounded by `elementary.h`. C's own halves go by way of floats, as the rules under proof do. */
const HALVES: Record<string, Code> = {
  ...REALS,
  ...Object.fromEntries(
    Object.entries({ add: '+', multiply: '*', divide: '/' }).map(([name, operator]): [string, Code] => [
      name,
      ([x, y]) => `nearestHalf((double)(float)${x} ${operator} (float)${y})`,
    ]),
  ),
};

const TABLES: Partial<Record<ScalarKind, Record<string, Code>>> = { float16: HALVES, float: FLOATS, double: REALS };

const conversion: Code = ([x], { scalar, result }) => {
  if (!isReal(scalar) || isReal(result)) return x;
  const { low, high } = boundsOfKind(result);
  const real = promotedKind(scalar);
  const [least, most] = [low, high].map((end) => fromBitsInC(result, `${toBits(result, end)}ull`));
  const [isLow, isHigh] = [`${x} <= (${real})${low}.0`, `${x} >= (${real})${high + 1n}.0`];
  return `${isLow} ? ${least} : ${isHigh} ? ${most} : (${typeInC(result)})(${x} == ${x} ? ${x} : 0)`;
};

export const nameInC = ({ id }: Term): string => `v${id}`;

function expressionOf(term: Term, unknowns: ReadonlyMap<Term, string>): string {
  const { scalar, value, overload, args } = term;
  if (value !== undefined) return fromBitsInC(scalar, `${toBits(scalar, value)}ull`);
  // What GLSL leaves undefined is noise, as it is in the executor.
  if (!overload) return unknowns.get(term) ?? fromBitsInC(scalar, `(bits + ${term.id}) * 2654435761u`);
  const code = isConversion(overload) ? conversion : (TABLES[overload.scalar] ?? INTEGERS)[term.name];
  if (!code) throw new Inexpressible(`${overload.key} has no model in C`);
  return code(args.map(nameInC), overload);
}

/** Declares a variable for each term. `unknowns` has the C for the operands, which may read `bits`. */
export const statementsInC = (roots: readonly Term[], unknowns: ReadonlyMap<Term, string>): string =>
  subterms(roots)
    .map((term) => `  const ${typeInC(term.scalar)} ${nameInC(term)} = ${expressionOf(term, unknowns)};`)
    .join('\n');
