// What the float opcodes mean, written from their definitions and sharing no code with the compiler.
// A lane is NaN when its value is not known well enough to compare, so nothing is asked of it.

const each =
  (meaning) =>
  (...sources) =>
    [0, 1, 2, 3].map((lane) => {
      const lanes = sources.map((source) => source[lane]);
      return lanes.some(Number.isNaN) ? Number.NaN : Number(meaning(...lanes));
    });

const all = (value) => [value, value, value, value];
const dot = (count) => (a, b) => all(a.slice(0, count).reduce((sum, lane, index) => sum + lane * b[index], 0));
const positive = (x) => (x > 0 ? x : Number.NaN);
const nearestEven = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));

/** A number in a Number object is right only to within rounding, or the error of a sine. */
const roughly = (x) => Object(x);

export const MEANINGS = {
  MOV: (a) => a,
  ADD: each((a, b) => a + b),
  SUB: each((a, b) => a - b),
  MUL: each((a, b) => a * b),
  MAD: each((a, b, c) => a * b + c),
  MIN: each(Math.min),
  MAX: each(Math.max),
  ABS: each(Math.abs),
  SFL: () => all(0),
  CLAMP: each((a, low, high) => (low > high ? Number.NaN : Math.max(Math.min(a, high), low))),
  FRC: each((a) => a - Math.floor(a)),
  FLR: each(Math.floor),
  CEIL: each(Math.ceil),
  TRUNC: each(Math.trunc),
  ROUND: each(nearestEven),
  SSG: each(Math.sign),
  LRP: each((a, b, c) => a * b + (1 - a) * c),
  CMP: each((a, b, c) => (a < 0 ? b : c)),
  SLT: each((a, b) => a < b),
  SGE: each((a, b) => a >= b),
  SGT: each((a, b) => a > b),
  SLE: each((a, b) => a <= b),
  SEQ: each((a, b) => a === b),
  SNE: each((a, b) => a !== b),
  DP2: dot(2),
  DP3: dot(3),
  DP4: dot(4),
  DP2A: (a, b, c) => all(dot(2)(a, b)[0] + c[0]),
  DPH: (a, b) => all(dot(3)(a, b)[0] + b[3]),
  XPD: (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0], 1],
  DST: (a, b) => [1, a[1] * b[1], a[2], b[3]],
  POW: ([x], [y]) => all(roughly(2 ** (y * Math.log2(positive(x))))),
  RSQ: ([x]) => all(roughly(positive(x) ** -0.5)),
  SIN: ([x]) => all(roughly(Math.sin(x))),
  COS: ([x]) => all(roughly(Math.cos(x))),
  SCS: ([x]) => [roughly(Math.cos(x)), roughly(Math.sin(x)), 0, 1],
  EXP: ([x]) => [2 ** Math.floor(x), x - Math.floor(x), roughly(2 ** x), 1],
  LOG: ([x]) => {
    const size = positive(Math.abs(x));
    const exponent = Math.floor(Math.log2(size));
    return [exponent, size / 2 ** exponent, roughly(Math.log2(size)), 1];
  },
  LIT: ([x, y, , w]) => {
    const isKnown = !Number.isNaN(x + y + w) && (y > 0 || w >= 0);
    return [1, Math.max(x, 0), roughly(isKnown ? (x > 0 ? Math.max(y, 0) ** w : 0) : Number.NaN), 1];
  },
};

/** Arithmetic on such numbers is exact in a float, however an expansion orders it. */
const isPlain = (lane) => typeof lane === 'number' && Math.abs(lane) < 64 && Number.isInteger(lane * 16);

/** Runs instructions on `registers`, by name, and changes them in place. */
export function runModel(instructions, registers) {
  for (const { opcode, saturate, destination, mask, sources } of instructions) {
    const operands = sources.map(({ register, swizzle, absolute, negate }) =>
      swizzle.map((pick) => {
        const lane = registers[register][pick];
        return isPlain(lane) ? (absolute ? Math.abs(lane) : lane) * (negate ? -1 : 1) : Number.NaN;
      }),
    );
    const clamp = (lane) => (typeof lane === 'number' ? Number : roughly)(Math.min(Math.max(lane, 0), 1));
    const result = MEANINGS[opcode](...operands).map((lane) => (saturate ? clamp(lane) : lane));
    registers[destination] = registers[destination].map((lane, index) => (mask & (1 << index) ? result[index] : lane));
  }
}
