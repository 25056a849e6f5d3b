// Angles, powers and derivatives, on floats alone.

import { binary, lanewise, type Operation, unary } from '../operation.ts';

const ofFloat = (name: string, meaning: (x: number) => number): Operation =>
  lanewise(name, ['float'], unary, () => meaning);

const derivative = (name: string, along?: Operation['along']): Operation =>
  lanewise(name, ['float'], unary, () => () => 0, { derivative: true, along });

export const radians = ofFloat('radians', (x) => (x * Math.PI) / 180);
export const degrees = ofFloat('degrees', (x) => (x * 180) / Math.PI);
export const sin = ofFloat('sin', Math.sin);
export const cos = ofFloat('cos', Math.cos);
export const tan = ofFloat('tan', Math.tan);
export const asin = ofFloat('asin', Math.asin);
export const acos = ofFloat('acos', Math.acos);
export const atan = ofFloat('atan', Math.atan);
/** Takes y, then x. */
export const atan2 = lanewise('atan2', ['float'], binary, () => Math.atan2);
export const sinh = ofFloat('sinh', Math.sinh);
export const cosh = ofFloat('cosh', Math.cosh);
export const tanh = ofFloat('tanh', Math.tanh);
export const asinh = ofFloat('asinh', Math.asinh);
export const acosh = ofFloat('acosh', Math.acosh);
export const atanh = ofFloat('atanh', Math.atanh);
export const exp = ofFloat('exp', Math.exp);
export const log = ofFloat('log', Math.log);
export const exp2 = ofFloat('exp2', (x) => 2 ** x);
export const log2 = ofFloat('log2', Math.log2);
/** NaN for a negative base. */
export const pow = lanewise('pow', ['float'], binary, () => (x: number, y: number) => (x < 0 ? Number.NaN : x ** y));

export const dFdx = derivative('dFdx', 'x');
export const dFdy = derivative('dFdy', 'y');
export const fwidth = derivative('fwidth');
export const dFdxFine = derivative('dFdxFine', 'x');
export const dFdyFine = derivative('dFdyFine', 'y');
export const fwidthFine = derivative('fwidthFine');
export const dFdxCoarse = derivative('dFdxCoarse', 'x');
export const dFdyCoarse = derivative('dFdyCoarse', 'y');
export const fwidthCoarse = derivative('fwidthCoarse');
