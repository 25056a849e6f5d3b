// What each version of GLSL can say, and the words that it keeps for itself.

import * as op from '../../ir/operations.ts';
import type { GlslDialect } from '../../targets/glsl.ts';

/** The first ES version and the first desktop version that have each. */
const SINCE = {
  /** `in` and `out`, `switch`, arrays as values, any index, bit casts, and `texture` for every sampler. */
  modern: [300, 330],
  bindings: [310, 420],
  /** `mix` chooses between integers and between bools. */
  integerMix: [310, 450],
  /** An array of samplers or of blocks takes an index that is not a constant. */
  indexedResources: [320, 400],
} as const;

export const has = ({ version, es }: GlslDialect, feature: keyof typeof SINCE): boolean =>
  version >= SINCE[feature][es ? 0 : 1];

/** One list serves every version, so a name is the same on every target. Most functions are named as operations are. */
const WORDS = `active asm attribute bool break buffer case cast centroid class coherent common const continue default
  defined discard do double else enum extern external false filter fixed flat float for goto half highp if in inline inout
  input int interface invariant layout long lowp mediump namespace noinline noperspective out output packed partition
  patch precise precision public readonly resource restrict return row_major sample shared short sizeof smooth static
  struct subroutine superp switch template this true typedef uint uniform union unsigned using varying void volatile while
  writeonly atomic_uint yuvCscStandardEXT dot inversesqrt isnan isinf lessThan lessThanEqual greaterThan greaterThanEqual
  matrixCompMult outerProduct floatBitsToInt intBitsToFloat uaddCarry usubBorrow umulExtended imulExtended barrier
  groupMemoryBarrier ftransform`;

/** The operations that are no function of GLSL's. */
const NOT_FUNCTIONS =
  /^(add|subtract|negate|multiply|divide|remainder|saturate|reciprocal|less|select|and|or|xor|carry|borrow|low|high|head|tail|held|lit|dot\d|atan2|is[A-Z]|inverseS|shift|to|set|join|hold)/;

const FAMILIES =
  /^([biudhf]?vec[2-4]|d?mat[2-4](x[2-4])?|[iu]?(sampler|image)([1-3]D|Cube|Buffer|External)[A-Za-z\d]*|image(Load|Store|Size|Atomic[A-Za-z]+)|atomic(Add|Min|Max|And|Or|Xor|Exchange|CompSwap|Counter[A-Za-z]*)|memoryBarrier[A-Za-z]*|noise[1-4]|(texture|shadow|texelFetch)([1-3]D|Cube|Rect|Proj|Lod|Grad|Offset|Size|Gather|EXT)*)$/;

let words: Set<string> | undefined;

export function isReserved(name: string): boolean {
  words ??= new Set([...WORDS.split(/\s+/), ...Object.keys(op).filter((name) => !NOT_FUNCTIONS.test(name))]);
  return words.has(name) || (name !== 'shadow' && FAMILIES.test(name));
}
