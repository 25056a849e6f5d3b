// The names of types that WGSL declares itself. A user's declaration may hide any of them.

import * as ir from '../../../ir/types.ts';
import { numericType, OPAQUE, SCALARS, type Scalar, type TextureType, type Type } from './types.ts';

/** A name that gives a type once it has its template list. */
export type Generator =
  | { readonly kind: 'numericOf'; readonly rows: number; readonly columns: number }
  | { readonly kind: 'textureOf' | 'storageTextureOf'; readonly dimension: ir.Dimension; readonly arrayed: boolean }
  | { readonly kind: 'arrayOf' | 'atomicOf' | 'pointerOf' };

export type Predeclared = Type | Generator;

const SUFFIXES: Record<string, Scalar> = { f: 'f32', h: 'f16', i: 'i32', u: 'u32' };

/** The end of a texture's name, what it means, and whether there are depth textures and storage textures of that shape. */
const TEXTURE_SHAPES: [string, ir.Dimension, arrayed: boolean, depth: boolean, storage: boolean][] = [
  ['1d', '1D', false, false, true],
  ['2d', '2D', false, true, true],
  ['2d_array', '2D', true, true, true],
  ['3d', '3D', false, false, true],
  ['cube', 'Cube', false, true, false],
  ['cube_array', 'Cube', true, true, false],
  ['multisampled_2d', '2DMS', false, true, false],
];

export function handleType(
  kind: TextureType['kind'],
  name: string,
  type: ir.TextureType,
  storage?: Pick<TextureType, 'format' | 'access'>,
): TextureType {
  const scalar = type.scalar === 'float' ? 'f32' : type.scalar === 'int' ? 'i32' : 'u32';
  return { kind, name, holds: OPAQUE, size: 0, alignment: 1, ir: type, scalar, ...storage };
}

function describeAll(): Map<string, Predeclared> {
  const all = new Map<string, Predeclared>([
    ['array', { kind: 'arrayOf' }],
    ['atomic', { kind: 'atomicOf' }],
    ['ptr', { kind: 'pointerOf' }],
  ]);
  const add = (type: Type): unknown => all.set(type.name, type);
  for (const scalar of Object.keys(SCALARS) as Scalar[]) add(numericType(scalar));
  for (let rows = 2; rows <= 4; rows++) {
    for (let columns = 1; columns <= 4; columns++) {
      const name = columns > 1 ? `mat${columns}x${rows}` : `vec${rows}`;
      all.set(name, { kind: 'numericOf', rows, columns });
      for (const suffix of columns > 1 ? 'fh' : 'fhiu')
        all.set(name + suffix, numericType(SUFFIXES[suffix], rows, columns));
    }
  }
  for (const [shape, dimension, arrayed, hasDepth, hasStorage] of TEXTURE_SHAPES) {
    all.set(`texture_${shape}`, { kind: 'textureOf', dimension, arrayed });
    if (hasStorage) all.set(`texture_storage_${shape}`, { kind: 'storageTextureOf', dimension, arrayed });
    if (!hasDepth) continue;
    const depth = ir.textureType({ kind: 'separateTexture', scalar: 'float', dimension, arrayed, shadow: true });
    add(handleType('texture', `texture_depth_${shape}`, depth));
  }
  add(handleType('externalTexture', 'texture_external', ir.externalTextureType));
  add(handleType('sampler', 'sampler', ir.separateSamplerType));
  add(handleType('sampler', 'sampler_comparison', ir.separateComparisonSamplerType));
  return all;
}

let predeclared: Map<string, Predeclared> | undefined;

export function predeclaredTypes(): ReadonlyMap<string, Predeclared> {
  predeclared ??= describeAll();
  return predeclared;
}

export const isGenerator = (meaning: Predeclared): meaning is Generator => !('ir' in meaning);
