// The words that GLSL keeps for itself. One list serves every version, so a name is the same on every target.

const KEYWORDS = `active asm attribute bool break buffer case cast centroid class coherent common const continue default
  defined discard do double else enum extern external false filter fixed flat float for goto half highp if in inline inout
  input int interface invariant layout long lowp mediump namespace noinline noperspective out output packed partition
  patch precise precision public readonly resource restrict return row_major sample shared short sizeof smooth static
  struct subroutine superp switch template this true typedef uint uniform union unsigned using varying void volatile while
  writeonly atomic_uint yuvCscStandardEXT`;

const FUNCTIONS = `abs sign min max clamp floor ceil trunc round roundEven fract modf mod mix step smoothstep sqrt
  inversesqrt fma ldexp frexp isnan isinf equal notEqual lessThan lessThanEqual greaterThan greaterThanEqual not any all
  bitCount bitfieldReverse findLSB findMSB bitfieldExtract bitfieldInsert uaddCarry usubBorrow umulExtended imulExtended
  floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat dot cross length distance normalize faceforward reflect
  refract matrixCompMult outerProduct transpose determinant inverse radians degrees sin cos tan asin acos atan sinh cosh
  tanh asinh acosh atanh exp log exp2 log2 pow barrier groupMemoryBarrier ftransform`;

const FAMILIES =
  /^([biudhf]?vec[2-4]|d?mat[2-4](x[2-4])?|[iu]?(sampler|image)([1-3]D|Cube|Buffer|External)[A-Za-z\d]*|image(Load|Store|Size|Atomic[A-Za-z]+)|atomic(Add|Min|Max|And|Or|Xor|Exchange|CompSwap|Counter[A-Za-z]*)|memoryBarrier[A-Za-z]*|noise[1-4]|(un)?pack([US]norm(2x16|4x8)|Half2x16)|(dFd[xy]|fwidth)(Fine|Coarse)?|(texture|shadow|texelFetch)([1-3]D|Cube|Rect|Proj|Lod|Grad|Offset|Size|Gather|EXT)*)$/;

let reserved: Set<string> | undefined;

export function isReservedInGlsl(name: string): boolean {
  reserved ??= new Set(`${KEYWORDS} ${FUNCTIONS}`.split(/\s+/));
  return reserved.has(name) || (name !== 'shadow' && FAMILIES.test(name));
}
