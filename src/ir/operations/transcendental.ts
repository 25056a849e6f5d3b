// Angles, powers and derivatives.

import { binary, everyReal, lanewise, type Operation, unary } from '../operation.ts';
import { byRoutine } from '../routine-evaluators.ts';

/** `meaning` serves floats, and halves by way of them. JavaScript engines differ in the last bits of a double. */
const elementary = (name: string, meaning: (x: number, y: number) => number, signature = unary): Operation =>
  lanewise(
    name,
    everyReal,
    signature,
    (scalar) =>
      scalar === 'double' ? byRoutine(`${name}.double`) : (x: number, y: number) => Math.fround(meaning(x, y)),
    {
      onlyByKey: ['double'],
    },
  );

const derivative = (name: string, along?: Operation['along']): Operation =>
  lanewise(name, ['float'], unary, () => () => 0, { derivative: true, along });

export const radians = elementary('radians', (x) => (x * Math.PI) / 180);
export const degrees = elementary('degrees', (x) => (x * 180) / Math.PI);
export const sin = elementary('sin', Math.sin);
export const cos = elementary('cos', Math.cos);
export const tan = elementary('tan', Math.tan);
export const asin = elementary('asin', Math.asin);
export const acos = elementary('acos', Math.acos);
export const atan = elementary('atan', Math.atan);
/** Takes y, then x. */
export const atan2 = elementary('atan2', Math.atan2, binary);
export const sinh = elementary('sinh', Math.sinh);
export const cosh = elementary('cosh', Math.cosh);
export const tanh = elementary('tanh', Math.tanh);
export const asinh = elementary('asinh', Math.asinh);
export const acosh = elementary('acosh', Math.acosh);
export const atanh = elementary('atanh', Math.atanh);
export const exp = elementary('exp', Math.exp);
export const log = elementary('log', Math.log);
export const exp2 = elementary('exp2', (x) => 2 ** x);
export const log2 = elementary('log2', Math.log2);
/** Of floats, NaN for a negative base. Of doubles, as in C. */
export const pow = elementary('pow', (x, y) => (x < 0 ? Number.NaN : x ** y), binary);

export const dFdx = derivative('dFdx', 'x');
export const dFdy = derivative('dFdy', 'y');
export const fwidth = derivative('fwidth');
export const dFdxFine = derivative('dFdxFine', 'x');
export const dFdyFine = derivative('dFdyFine', 'y');
export const fwidthFine = derivative('fwidthFine');
export const dFdxCoarse = derivative('dFdxCoarse', 'x');
export const dFdyCoarse = derivative('dFdyCoarse', 'y');
export const fwidthCoarse = derivative('fwidthCoarse');
