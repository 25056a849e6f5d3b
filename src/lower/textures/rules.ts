// The rule table for texture lookups. Rows are tried in order, and each sees what the earlier ones made.

import type { Options } from '../../api/options.ts';
import type { Builder } from '../../ir/builder.ts';
import type { Feature } from '../../ir/features.ts';
import type { NodeOf } from '../../ir/module.ts';
import { type Node, shapeOf, type TextureAction, type TextureOperands } from '../../ir/module.ts';
import {
  coordinateCount,
  floatType,
  intType,
  memberCount,
  type NumericType,
  numericType,
  range,
  type TextureType,
  textureType,
  vec4Type,
} from '../../ir/types.ts';

export interface TextureLookup extends TextureOperands {
  readonly action: TextureAction;
  /** What the sampler is so far. The node in `sampler` already has the type that the last row will leave. */
  readonly texture: TextureType;
  readonly result: NumericType;
}

export interface TextureSetting {
  readonly options: Options;
  lacks(feature: Feature): boolean;
  /** For each of s, t and r: whether this lookup's sampler emulates GL_CLAMP. */
  clamps(lookup: TextureLookup): boolean[];
}

export interface Rewriting extends TextureSetting {
  readonly b: Builder;
  /** Emits a lookup, through the rows after this one. */
  next(lookup: TextureLookup): Node;
  /** The width and height of level 0, as floats. */
  size(lookup: TextureLookup): Node;
  warn(message: string): void;
}

export interface TextureRule {
  readonly name: string;
  /** The type that samplers of this type become, if the row changes it. */
  retypes?(texture: TextureType, setting: TextureSetting): TextureType | false;
  applies?(lookup: TextureLookup, setting: TextureSetting): boolean;
  rewrite(lookup: TextureLookup, rewriting: Rewriting): Node;
}

/** TGSI's word for a texture target, as in `TXP:RECT`. */
export function targetWord({ dimension, arrayed, shadow }: TextureType): string {
  const word = dimension === '2DRect' ? 'RECT' : dimension.toUpperCase();
  return `${shadow ? 'SHADOW' : ''}${word}${arrayed ? (dimension === 'Cube' ? 'ARRAY' : '_ARRAY') : ''}`;
}

const as2D = (texture: TextureType): TextureType => textureType({ ...texture, dimension: '2D' });

/** GL_CLAMP has no meaning for a cube's direction, and lookups with gradients are left alone. */
const isClamped = (lookup: TextureLookup, { clamps }: TextureSetting): boolean =>
  lookup.action === 'sample' &&
  !lookup.gradientX &&
  lookup.texture.dimension !== 'Cube' &&
  clamps(lookup).slice(0, coordinateCount(lookup.texture)).includes(true);

const isEmulatedShadow = ({ shadow }: TextureType, { lacks }: TextureSetting): boolean =>
  shadow && lacks('shadowCompare');

const isEmulated1D = ({ dimension }: TextureType, { lacks }: TextureSetting): boolean =>
  dimension === '1D' && lacks('textures1D');

const COMPARISONS: Record<NonNullable<Options['shadowCompare']>, (b: Builder, reference: Node, depth: Node) => Node> = {
  never: (b, reference) => b.zero(reference.type),
  less: (b, reference, depth) => b.setLess(reference, depth),
  equal: (b, reference, depth) => b.toFloat(b.equal(reference, depth)),
  lequal: (b, reference, depth) => b.toFloat(b.lessEqual(reference, depth)),
  greater: (b, reference, depth) => b.setLess(depth, reference),
  notequal: (b, reference, depth) => b.toFloat(b.notEqual(reference, depth)),
  gequal: (b, reference, depth) => b.toFloat(b.lessEqual(depth, reference)),
  always: (b, reference) => b.literal(shapeOf(reference), 1),
};

/** No row changes a sampler of this type, on any machine. */
export const isOrdinaryTexture = ({ dimension, shadow }: TextureType): boolean =>
  !shadow && dimension !== '1D' && dimension !== '2DRect';

/** No row changes such a lookup in an ordinary texture, unless `clampCoords` is set. Most shaders have no other. */
export const isOrdinaryLookup = ({ data: { action, roles } }: NodeOf<'texture'>): boolean =>
  action !== 'gather' && !roles.includes('projector');

export const textureRules: readonly TextureRule[] = [
  {
    // Forced wherever a later row must see the divided coordinate.
    name: 'projection-by-dividing',
    applies: (lookup, setting) =>
      lookup.projector !== undefined &&
      (setting.lacks('textureProjection') ||
        ['TXP', `TXP:${targetWord(lookup.texture)}`].some((name) => setting.options.lower?.includes(name)) ||
        lookup.texture.arrayed ||
        lookup.texture.dimension === 'Cube' ||
        (lookup.texture.dimension === '2DRect' && lookup.offset !== undefined) ||
        isClamped(lookup, setting) ||
        isEmulatedShadow(lookup.texture, setting) ||
        isEmulated1D(lookup.texture, setting)),
    rewrite(lookup, { b, next }) {
      const { projector, shadowReference, texture } = lookup;
      const lanes = b.members(lookup.coordinate as Node);
      const layer = lanes.splice(coordinateCount(texture));
      const divided = b.members(
        b.multiply(b.vector(...lanes, ...(shadowReference ? [shadowReference] : [])), b.reciprocal(projector as Node)),
      );
      const reference = shadowReference && divided.pop();
      return next({
        ...lookup,
        coordinate: b.vector(...divided, ...layer),
        shadowReference: reference,
        projector: undefined,
      });
    },
  },
  {
    name: 'rectangle-offset-by-adding',
    applies: ({ texture, offset, action }) =>
      texture.dimension === '2DRect' && offset !== undefined && action !== 'fetch',
    rewrite: (lookup, { b, next }) =>
      next({
        ...lookup,
        coordinate: b.add(lookup.coordinate as Node, b.toFloat(lookup.offset as Node)),
        offset: undefined,
      }),
  },
  {
    name: 'rectangle-as-2D',
    retypes: (texture, { lacks }) => texture.dimension === '2DRect' && lacks('texturesRectangle') && as2D(texture),
    rewrite(lookup, { b, next, size }) {
      const texture = as2D(lookup.texture);
      if (lookup.action === 'size' || lookup.action === 'fetch')
        return next({ ...lookup, texture, lod: b.zero(intType) });
      const extent = size(lookup);
      const [coordinate, gradientX, gradientY] = [lookup.coordinate, lookup.gradientX, lookup.gradientY].map(
        (texels) => texels && b.divide(texels, extent),
      );
      return next({ ...lookup, texture, coordinate, gradientX, gradientY });
    },
  },
  {
    name: 'clamp-coordinates',
    applies: isClamped,
    rewrite(lookup, { b, next, size, clamps }) {
      const [coordinate, wanted] = [lookup.coordinate as Node, clamps(lookup)];
      const clamped =
        lookup.texture.dimension === '2DRect' ? b.clamp(coordinate, 0, size(lookup)) : b.saturate(coordinate);
      const pick = (lane: number): Node =>
        b.extract(wanted[lane] && lane < coordinateCount(lookup.texture) ? clamped : coordinate, lane);
      return next({ ...lookup, coordinate: b.vector(...range(shapeOf(coordinate).rows).map(pick)) });
    },
  },
  {
    name: '1D-as-2D',
    retypes: (texture, setting) => isEmulated1D(texture, setting) && as2D(texture),
    rewrite(lookup, { b, next }) {
      const texture = as2D(lookup.texture);
      if (lookup.action === 'size') {
        const sizes = next({ ...lookup, texture, result: numericType('int', lookup.result.rows + 1) });
        return b.swizzle(sizes, texture.arrayed ? [0, 2] : [0]);
      }
      const widen = (value: Node | undefined, y: number): Node | undefined =>
        value && b.vector(...b.members(value).toSpliced(1, 0, b.literal(numericType(shapeOf(value).scalar), y)));
      const [gradientX, gradientY, offset] = [lookup.gradientX, lookup.gradientY, lookup.offset].map((value) =>
        widen(value, 0),
      );
      const coordinate = widen(lookup.coordinate, lookup.action === 'fetch' ? 0 : 0.5);
      return next({ ...lookup, texture, coordinate, gradientX, gradientY, offset });
    },
  },
  {
    // Sampling at the centres of the four texels lets the sampler's own wrapping apply.
    name: 'gather-by-sampling',
    applies: ({ action, texture }, { lacks }) =>
      action === 'gather' && texture.dimension === '2D' && lacks('textureGather') && !lacks('textureSize'),
    rewrite(lookup, { b, next, size }) {
      const { texture, offset, component } = lookup;
      const [x, y, ...layer] = b.members(lookup.coordinate as Node);
      const extent = size(lookup);
      const corner = b.floor(b.subtract(b.multiply(b.vector(x, y), extent), 0.5));
      const moved = offset ? b.add(corner, b.toFloat(offset)) : corner;
      const level = texture.shadow
        ? { gradientX: b.zero(extent.type), gradientY: b.zero(extent.type) }
        : { lod: b.zero(floatType) };
      const texels = [
        [0.5, 1.5],
        [1.5, 1.5],
        [1.5, 0.5],
        [0.5, 0.5],
      ].map((centre) => {
        const coordinate = b.vector(b.divide(b.add(moved, b.constant(shapeOf(extent), centre)), extent), ...layer);
        const result = texture.shadow ? floatType : lookup.result;
        const texel = next({
          ...lookup,
          ...level,
          action: 'sample',
          result,
          coordinate,
          offset: undefined,
          component: undefined,
        });
        return b.extract(texel, component?.kind === 'constant' ? Number(component.data[0]) : 0);
      });
      return b.vector(...texels);
    },
  },
  {
    name: 'shadow-by-comparing',
    retypes: (texture, setting) => isEmulatedShadow(texture, setting) && textureType({ ...texture, shadow: false }),
    rewrite(lookup, { b, next, options, warn }) {
      const { shadowReference } = lookup;
      const plain = {
        ...lookup,
        texture: textureType({ ...lookup.texture, shadow: false }),
        shadowReference: undefined,
      };
      if (!shadowReference) return next(plain);
      if (!options.shadowCompare) {
        warn(
          'compares depths in the shader, unfiltered and with lequal; choose the comparison with the `shadowCompare` option',
        );
      }
      const texel = next({ ...plain, result: vec4Type });
      const depth = lookup.action === 'gather' ? texel : b.splat(b.extract(texel, 0), memberCount(lookup.result) || 1);
      return COMPARISONS[options.shadowCompare ?? 'lequal'](
        b,
        b.splat(b.saturate(shadowReference), shapeOf(depth).rows),
        depth,
      );
    },
  },
];
