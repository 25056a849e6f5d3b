// WGSL's words: the names of types, functions and texel formats, and the names that a user's may not take.

import type { NumericType, TextureType, Type } from '../../ir/types.ts';

const pairs = (text: string): Map<string, string> =>
  new Map(text.split(/\s+/).map((pair) => pair.split(':') as [string, string]));

/** The operations whose WGSL function has another name. */
const FUNCTIONS = pairs(
  `roundEven:round faceforward:faceForward dot2:dot dot3:dot dot4:dot bitCount:countOneBits bitfieldReverse:reverseBits
  findLSB:firstTrailingBit findMSB:firstLeadingBit bitfieldExtract:extractBits bitfieldInsert:insertBits`,
);

/** Also `dFdxFine` as `dpdxFine`, and `unpackUnorm4x8` as `unpack4x8unorm`. */
export function functionName(operation: string): string {
  if (operation.startsWith('dF')) return `dp${operation.slice(2)}`;
  if (!operation.startsWith('unpack')) return FUNCTIONS.get(operation) ?? operation;
  return operation.replace(
    /^unpack(\D+)(.+)/,
    (_, kind: string, shape: string) => `unpack${shape}${kind.toLowerCase()}`,
  );
}

export function spellNumeric({ scalar, rows, columns }: NumericType): string {
  if (scalar === 'bool') return rows > 1 ? `vec${rows}<bool>` : 'bool';
  if (rows === 1) return `${scalar[0]}32`;
  return `${columns > 1 ? `mat${columns}x` : 'vec'}${rows}${scalar[0]}`;
}

/** `storage` is an image's format and access. */
export function spellTexture({ dimension, arrayed, shadow, scalar }: TextureType, storage?: string): string {
  const shape =
    dimension === '2DMS' ? 'multisampled_2d' : dimension.replace('Rect', '').toLowerCase() + (arrayed ? '_array' : '');
  if (storage) return `texture_storage_${shape}<${storage}>`;
  return shadow ? `texture_depth_${shape}` : `texture_${shape}<${scalar[0]}32>`;
}

export const spellInterfaceType = (type: Type): string => spellNumeric(type as NumericType);

const TEXEL_KINDS = pairs(':unorm _snorm:snorm ui:uint i:sint f:float');

/** WebGPU's name for a GLSL image format, if every device can store to it. */
export function texelFormat(format: string): string | undefined {
  const [, channels, kind] = /^(\D+\d+)(.*)/.exec(format) ?? [];
  const isCore = channels === 'rgba8' || (/^(rgba16|r(g|gba)?32)$/.test(channels) && /^(u?i|f)$/.test(kind));
  return isCore ? channels + TEXEL_KINDS.get(kind) : undefined;
}

// WGSL's keywords and reserved words, and then the predeclared names that the output may use.
const RESERVED = `alias break case const const_assert continue continuing default diagnostic discard do else enable false
  fn for if let loop override requires return struct switch true var while
  NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await become binding_array cast
  catch class co_await co_return co_yield coherent column_major common compile compile_fragment concept const_cast
  consteval constexpr constinit crate debugger decltype delete demote demote_to_helper dynamic_cast enum explicit export
  extends extern external fallthrough filter final finally friend from fxgroup get goto groupshared highp impl
  implements import inline instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut
  mutable namespace new nil noexcept noinline nointerpolation non_coherent noncoherent noperspective null nullptr of
  operator package packoffset partition pass patch pixelfragment precise precision premerge priv protected pub public
  readonly ref regardless register reinterpret_cast require resource restrict self set shared sizeof smooth snorm static
  static_assert static_cast std subroutine super target template this thread_local throw trait try type typedef typeid
  typename typeof union unless unorm unsafe unsized use using varying virtual volatile wgsl where with writeonly yield
  array atomic ptr bool f16 f32 i32 u32 sampler sampler_comparison function private workgroup uniform storage read write
  read_write bitcast select arrayLength abs sign min max clamp saturate floor ceil trunc fract mix step sqrt inverseSqrt
  fma any all cross length distance normalize reflect refract transpose determinant radians degrees pow atan2`;

const RESERVED_FAMILIES =
  /^((vec\d|mat\dx\d)[fiuh]?|a?(sin|cos|tan)h?|(exp|log)2?|(dpd[xy]|fwidth)(Fine|Coarse)?|unpack\dx\d+[su]norm|r(g|gba)?\d+([su](norm|int)|float)|(workgroup|storage|texture)Barrier|workgroupUniformLoad|atomic(Load|Store|Add|Min|Max|And|Or|Xor|Exchange|CompareExchangeWeak)|texture(_(depth_|storage_|multisampled_)?([123]d|cube)(_array)?|Sample(Compare)?(Bias|Level|Grad)?|Gather(Compare)?|Load|Store|Dimensions|Num(Layers|Levels|Samples)))$/;

let reserved: Set<string> | undefined;

export function isReserved(name: string): boolean {
  reserved ??= new Set([...RESERVED.split(/\s+/), ...FUNCTIONS.values()]);
  return reserved.has(name) || RESERVED_FAMILIES.test(name);
}
