// Floats as text, in a form that GLSL, WGSL and the assembly languages all read.

const LARGEST_FLOAT = 2 ** 128 - 2 ** 104;

/** The shortest decimal that reads back as this finite binary32. It always has a point or an exponent. */
export function floatText(value: number): string {
  if (Number.isInteger(value) && Math.abs(value) <= 2 ** 32) return `${Object.is(value, -0) ? '-0' : value}.0`;
  for (let digits = 1; ; digits++) {
    const decimal = Number(value.toPrecision(digits));
    // A decimal next to a tie reads differently in a driver that rounds it once and in one that goes through a double.
    const isSafe = Math.fround(decimal * (1 - 2 ** -50)) === value && Math.fround(decimal * (1 + 2 ** -50)) === value;
    // Some drivers read whatever lies above the largest float as infinity, even if it would round down.
    if (isSafe && Math.abs(decimal) <= LARGEST_FLOAT)
      return Number.isInteger(decimal) ? decimal.toExponential() : String(decimal);
  }
}
