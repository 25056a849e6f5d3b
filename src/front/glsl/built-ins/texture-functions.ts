// The texture and image functions. A function's name spells out its parameters, so the signatures are derived from it.

import type { Builder } from '../../../ir/builder.ts';
import type { Span } from '../../../ir/diagnostics.ts';
import { type Node, shapeOf, type TextureAction, type TextureOperands } from '../../../ir/module.ts';
import { lanesOf } from '../../../ir/simplify.ts';
import type { MemoryQualifier } from '../../../ir/types.ts';
import {
  arrayType,
  coordinateCount,
  floatType,
  hasLevels,
  intType,
  isFiltered,
  numericType,
  range,
  type TextureType,
  type Type,
  voidType,
} from '../../../ir/types.ts';
import type { Availability } from '../../opengl/availability.ts';
import { IMAGES, SHADER5 } from '../../opengl/availability.ts';
import { findBuiltinType, TEXTURE_SHAPES } from '../dialect/keywords.ts';
import { intrinsicNamed } from './intrinsic-named.ts';
import type { BuiltinSignature, CallSite, Emit } from './signature.ts';

type Role = keyof TextureOperands;
/** A parameter after the sampler. `false` stands for one that this overload does not have. */
type Parameter = false | [role: Role, type: Type];

const MODERN = '130 300';
const SHADER4 = '- - EXT_gpu_shader4';
const FULL_GATHER = '400 310 ARB_gpu_shader5';

const floats = (rows: number): Type => numericType('float', rows);
const ints = (rows: number): Type => numericType('int', rows);
const texel = ({ scalar }: TextureType): Type => numericType(scalar, 4);
const placeCount = (type: TextureType): number => coordinateCount(type) + +type.arrayed;
const sizeType = (type: TextureType): Type => ints(placeCount(type) - +(type.dimension === 'Cube'));

function typesOf(
  kind: TextureType['kind'],
  shapes: readonly string[] = TEXTURE_SHAPES.map(([shape]) => shape),
): TextureType[] {
  return shapes
    .flatMap((shape) => [kind + shape, `${kind + shape}Shadow`, `i${kind}${shape}`, `u${kind}${shape}`])
    .flatMap((name) => findBuiltinType(name)?.type ?? []) as TextureType[];
}

type Build = (b: Builder, operands: TextureOperands, site: CallSite) => Node;

function signature(sampler: TextureType, needs: Availability[], list: Parameter[], build: Build): BuiltinSignature {
  const parameters = [['sampler', sampler] as const, ...list.filter((parameter) => parameter !== false)];
  const roles = parameters.map(([role]) => role);
  const emit: Emit = (b, args, _name, site) => {
    const operands: TextureOperands = { sampler: args[0] };
    for (let index = 1; index < roles.length; index++) operands[roles[index]] = args[index];
    return build(b, operands, site);
  };
  return {
    types: parameters.map(([, type]) => type),
    modes: roles.map((role) => (role === 'offset' || role === 'component' ? 'constant' : 'in')),
    needs,
    stage: roles.includes('bias') ? 'fragment' : undefined,
    emit,
  };
}

function requireRange(site: CallSite, span: Span, value: Node, what: string, least: number, most: number): void {
  if (value.kind === 'constant' && lanesOf(value).some((lane) => lane < least || lane > most))
    site.reject(span, `${what} must be from ${least} to ${most}`);
}

const lookup =
  (action: TextureAction, type: Type): Build =>
  (b, operands, site) => {
    const { offset, component } = operands;
    const reach = action === 'gather' ? 32 : 8;
    if (offset) requireRange(site, b.span, offset, 'a texel offset', -reach, reach - 1);
    if (component) requireRange(site, b.span, component, 'the component to gather', 0, 3);
    return b.texture(action, type, site.vulkan?.separate(action, operands) ?? operands);
  };

interface Sampling {
  projected: boolean;
  level: string | undefined;
  offset: boolean;
  /** The `shadow2D` family gives a vec4. */
  spreadsShadow: boolean;
}

function sampling(
  sampler: TextureType,
  needs: Availability[],
  { projected, level, offset, spreadsShadow }: Sampling,
): BuiltinSignature[] {
  const { dimension, arrayed, shadow } = sampler;
  const [count, places] = [coordinateCount(sampler), placeCount(sampler)];
  const isCube = dimension === 'Cube';
  const hasLevelControl = hasLevels(sampler) && !(shadow && places > 2 && (level || arrayed));
  if (!isFiltered(sampler) || (projected && (isCube || arrayed)) || (offset && isCube)) return [];
  if (level === 'Lod' ? !hasLevelControl : level && shadow && places === 4) return [];
  // A shadow reference rides in the coordinate, in its third lane at the earliest, unless all four are taken.
  const referenceLane = shadow && places < 4 ? Math.max(places, 2) : undefined;
  const used = referenceLane ? referenceLane + 1 : places;
  const sample = lookup('sample', shadow ? floatType : texel(sampler));
  const placeLanes = range(places);
  const build: Build = (b, operands, site) => {
    if (shadow && arrayed && offset && !level && site.dialect.es)
      site.report.warn(b.span, `GLSL ES has no textureOffset for a ${sampler.name}; use textureGradOffset`);
    const packed = operands.coordinate as Node;
    operands.coordinate = b.swizzle(packed, placeLanes);
    if (referenceLane) operands.shadowReference = b.extract(packed, referenceLane);
    if (projected) operands.projector = b.extract(packed, shapeOf(packed).rows - 1);
    const result = sample(b, operands, site);
    return shadow && spreadsShadow ? b.vector(b.splat(result, 3), b.literal(floatType, 1)) : result;
  };
  return [...new Set(projected ? [used + 1, 4] : [used])].flatMap((rows) =>
    (hasLevelControl && !level ? [false, true] : [false]).map((biased) => {
      const parameters: Parameter[] = [
        ['coordinate', floats(rows)],
        shadow && !referenceLane && ['shadowReference', floatType],
        level === 'Lod' && ['lod', floatType],
        level === 'Grad' && ['gradientX', floats(count)],
        level === 'Grad' && ['gradientY', floats(count)],
        offset && ['offset', ints(count)],
        biased && ['bias', floatType],
      ];
      return signature(sampler, needs, parameters, build);
    }),
  );
}

/** Where a function that names its sampler's shape exists, such as `texture2DLod`. Nothing for a name that is none. */
function legacyNeeds(
  isShadow: boolean,
  shape: string,
  { level, offset }: Sampling,
  suffix: string | undefined,
): Availability | undefined {
  if (suffix === 'ARB') return level === 'Grad' && !offset ? '- - ARB_shader_texture_lod' : undefined;
  if (suffix === 'EXT')
    return offset || isShadow === !!level
      ? undefined
      : isShadow
        ? '- - EXT_shadow_samplers'
        : '- - EXT_shader_texture_lod';
  if (offset || level === 'Grad' || (isShadow && shape === 'Cube')) return SHADER4;
  if (shape.endsWith('Array')) return `${SHADER4} EXT_texture_array`;
  return isShadow ? '110 -' : '110 100-100';
}

function samplingFamily(name: string): BuiltinSignature[] | undefined {
  const [, family, shape, projected, level, offset, suffix] =
    /^(texture|shadow)([123]D|[12]DArray|Cube|2DRect)?(Proj)?(Lod|Grad)?(Offset)?(ARB|EXT)?$/.exec(name) ?? [];
  const isShadow = family === 'shadow';
  const form = { projected: !!projected, level, offset: !!offset, spreadsShadow: isShadow && suffix !== 'EXT' };
  if (!shape)
    return family === 'texture' && !suffix
      ? typesOf('sampler').flatMap((type) => sampling(type, [MODERN], form))
      : undefined;
  const needs = legacyNeeds(isShadow, shape, form, suffix);
  const signatures = typesOf('sampler', [shape])
    .filter(({ shadow }) => shadow === isShadow)
    .flatMap((type) => (needs ? sampling(type, type.scalar === 'float' ? [needs] : [SHADER4], form) : []));
  if (level !== 'Lod' || suffix) return signatures;
  // At first only a vertex shader could choose the level.
  return signatures.flatMap((original) => [
    { ...original, needs: [...(original.needs ?? []), '130 - ARB_shader_texture_lod EXT_gpu_shader4'] },
    { ...original, needs: [...(original.needs ?? []), '110-120 100-100'], stage: 'vertex' },
  ]);
}

function gathering(sampler: TextureType, offsets: string | undefined): BuiltinSignature[] {
  const { dimension, shadow } = sampler;
  if (!isFiltered(sampler) || (dimension === 'Cube' ? offsets : coordinateCount(sampler) !== 2)) return [];
  const gather = lookup('gather', texel(sampler));
  // With four offsets, each lane is the lower left texel of a gather of its own.
  const build: Build = (b, operands, site) => {
    if (offsets !== 'Offsets') return gather(b, operands, site);
    const corners = b
      .members(operands.offset as Node)
      .map((offset) => b.extract(gather(b, { ...operands, offset }, site), 3));
    return b.vector(...corners);
  };
  return (shadow ? [false] : [false, true]).flatMap((picksChannel) => {
    const parameters: Parameter[] = [
      ['coordinate', floats(placeCount(sampler))],
      shadow && ['shadowReference', floatType],
      !!offsets && ['offset', offsets === 'Offsets' ? arrayType(ints(2), 4) : ints(2)],
      picksChannel && ['component', intType],
    ];
    const isBasic = !shadow && !picksChannel && dimension !== '2DRect';
    const needs = offsets === 'Offsets' ? SHADER5 : isBasic ? `${FULL_GATHER} ARB_texture_gather` : FULL_GATHER;
    const fixed = signature(sampler, [needs], parameters, build);
    if (offsets !== 'Offset') return [fixed];
    const modes = fixed.modes.map((mode, index) => (fixed.types[index] === ints(2) ? 'in' : mode));
    return [{ ...fixed, needs: [SHADER5], modes }, fixed];
  });
}

function fetching(sampler: TextureType, needs: Availability, offset: boolean): BuiltinSignature[] {
  const { dimension, shadow } = sampler;
  if (shadow || dimension === 'Cube' || (offset && !isFiltered(sampler))) return [];
  const parameters: Parameter[] = [
    ['coordinate', ints(placeCount(sampler))],
    hasLevels(sampler) && ['lod', intType],
    dimension === '2DMS' && ['sampleIndex', intType],
    offset && ['offset', ints(coordinateCount(sampler))],
  ];
  return [signature(sampler, [needs], parameters, lookup('fetch', texel(sampler)))];
}

function queries(name: string, sampler: TextureType): BuiltinSignature[] {
  if (name === 'textureSamples' && sampler.dimension === '2DMS')
    return [signature(sampler, ['450 - ARB_shader_texture_image_samples'], [], lookup('samples', intType))];
  if (!hasLevels(sampler)) return [];
  if (name === 'textureQueryLevels')
    return [signature(sampler, ['430 - ARB_texture_query_levels'], [], lookup('levels', intType))];
  if (name !== 'textureQueryLod' && name !== 'textureQueryLOD') return [];
  const parameters: Parameter[] = [['coordinate', floats(coordinateCount(sampler))]];
  return [
    {
      ...signature(sampler, ['400 - ARB_texture_query_lod'], parameters, lookup('queryLod', floats(2))),
      stage: 'fragment',
    },
  ];
}

function imageSignatures(action: string, image: TextureType): BuiltinSignature[] {
  const { dimension, scalar } = image;
  const make = (
    needs: Availability,
    forbids: MemoryQualifier[],
    result: Type,
    ...others: Type[]
  ): BuiltinSignature[] => [
    {
      types: [image, ...others],
      modes: range(others.length + 1).map(() => 'in'),
      needs: [needs],
      forbids,
      emit: (b, args, name) => b.intrinsic(intrinsicNamed(name), result, args),
    },
  ];
  const place = [ints(Math.min(placeCount(image), 3)), ...(dimension === '2DMS' ? [intType] : [])];
  const value = numericType(scalar);
  if (action === 'Size') return make('430 310 ARB_shader_image_size', [], sizeType(image));
  if (action === 'Samples')
    return dimension === '2DMS' ? make('450 - ARB_shader_texture_image_samples', [], intType) : [];
  if (action === 'Load') return make(IMAGES, ['writeonly'], texel(image), ...place);
  if (action === 'Store') return make(IMAGES, ['readonly'], voidType, ...place, texel(image));
  if (scalar === 'float' && action !== 'AtomicExchange') return [];
  const values = action === 'AtomicCompSwap' ? [value, value] : [value];
  return make(
    '420 320 ARB_shader_image_load_store OES_shader_image_atomic',
    ['writeonly', 'readonly'],
    value,
    ...place,
    ...values,
  );
}

export function textureSignatures(name: string): BuiltinSignature[] {
  const image = /^image(Size|Samples|Load|Store|Atomic(Add|Min|Max|And|Or|Xor|Exchange|CompSwap))$/.exec(name);
  if (image) return typesOf('image').flatMap((type) => imageSignatures(image[1], type));
  if (!/^(tex|shadow)/.test(name)) return [];
  const gather = /^textureGather(Offsets?)?$/.exec(name);
  if (gather) return typesOf('sampler').flatMap((type) => gathering(type, gather[1]));
  const [, action, shape, offset] =
    /^(texelFetch|textureSize)([123]D|[12]DArray|Cube|2DRect|Buffer)?(Offset)?$/.exec(name) ?? [];
  if (!action) return samplingFamily(name) ?? typesOf('sampler').flatMap((type) => queries(name, type));
  const needs = shape ? SHADER4 : MODERN;
  return typesOf('sampler', shape ? [shape] : undefined).flatMap((type) => {
    if (action === 'texelFetch') return fetching(type, needs, !!offset);
    return offset
      ? []
      : [signature(type, [needs], [hasLevels(type) && ['lod', intType]], lookup('size', sizeType(type)))];
  });
}
