// The texture functions. What follows the texture among a function's arguments depends on the texture's type, so each
// row says which textures it takes and what it adds to their coordinates. Lookups are emitted in WGSL's own form.

import type { Node, SeparateOperands, TextureAction, TextureOperands } from '../../../ir/module.ts';
import { coordinateCount, floatType } from '../../../ir/types.ts';
import { textureLoad, textureNumLayers, textureStore } from '../../../ir/wgsl-intrinsics.ts';
import { isHandle, numericType, type TextureType, type Type, voidType } from '../check/types.ts';
import { computedValue, type Value } from '../check/value.ts';
import type { BuiltInCall, BuiltInTable } from './call.ts';

type Role = Exclude<keyof TextureOperands, 'sampler' | 'projector'> | 'texel';

/** What the specification calls each. */
const ROLE_NAMES: Record<Role, string> = {
  component: 'component',
  separateTexture: 'texture',
  separateSampler: 'sampler',
  coordinate: 'coords',
  layer: 'array_index',
  shadowReference: 'depth_ref',
  bias: 'bias',
  lod: 'level',
  gradientX: 'ddx',
  gradientY: 'ddy',
  offset: 'offset',
  sampleIndex: 'sample_index',
  texel: 'value',
};

interface Textures {
  readonly text: string;
  has(texture: TextureType): boolean;
}

interface TextureFunction {
  readonly action: TextureAction | 'store' | 'layers';
  readonly textures: Textures;
  /** The parameters between the layer and the offset. */
  readonly extra: readonly Role[];
  /** It compares depths at the first level, and has no parameter for that. */
  readonly isAtFirstLevel?: boolean;
}

const isMultisampled = ({ ir }: TextureType): boolean => ir.dimension === '2DMS';
const hasLevels = (texture: TextureType): boolean => texture.kind === 'texture' && !isMultisampled(texture);
const isFilterable = (texture: TextureType): boolean => hasLevels(texture) && texture.scalar === 'f32';

/** The parameters in order, and whether the last may be left out. */
function parametersOf({ action, extra }: TextureFunction, texture: TextureType): [Role[], boolean] {
  const { arrayed, dimension, shadow } = texture.ir;
  const roles: Role[] = ['separateTexture'];
  if (action === 'size' && hasLevels(texture)) return [[...roles, 'lod'], true];
  if (action === 'size' || action === 'layers' || action === 'levels' || action === 'samples') return [roles, false];
  if (action !== 'fetch' && action !== 'store') roles.push('separateSampler');
  if (action === 'gather' && !shadow) roles.unshift('component');
  roles.push('coordinate');
  if (arrayed) roles.push('layer');
  roles.push(...extra);
  if (action === 'fetch' && texture.kind === 'texture') roles.push(hasLevels(texture) ? 'lod' : 'sampleIndex');
  const hasOffset = (action === 'sample' || action === 'gather') && (dimension === '2D' || dimension === '3D');
  if (hasOffset) roles.push('offset');
  return [roles, hasOffset];
}

function checkOperand(call: BuiltInCall, index: number, role: Role, row: TextureFunction, texture: TextureType): Value {
  const name = ROLE_NAMES[role];
  const value = call.args[index];
  const rows = coordinateCount(texture.ir);
  const filters = row.action === 'sample' || row.action === 'sampleClamped' || row.action === 'gather';
  const floats = (count: number): Value => call.converted(index, numericType('f32', count), name);
  switch (role) {
    case 'separateTexture':
      return value;
    case 'separateSampler': {
      const compares = row.extra.includes('shadowReference');
      if (value.type.kind === 'sampler' && value.type.ir.shadow === compares) return value;
      const wanted = compares ? 'sampler_comparison' : 'sampler';
      return call.context.reject(
        call.spanOf(index),
        `${call.name} needs a ${wanted} here, but is given ${value.type.name}`,
      );
    }
    case 'coordinate':
      return filters ? floats(rows) : call.integers(index, rows, name);
    case 'gradientX':
    case 'gradientY':
      return floats(rows);
    case 'shadowReference':
    case 'bias':
      return floats(1);
    case 'lod':
      return filters && !texture.ir.shadow ? floats(1) : call.integers(index, 1, name);
    case 'texel':
      return call.converted(index, numericType(texture.scalar, 4), name);
    case 'offset': {
      const offset = call.converted(index, numericType('i32', rows), name);
      call.limit(index, name, -8, 7, true);
      return offset;
    }
    default: {
      const integer = call.integers(index, 1, name);
      if (role === 'component') call.limit(index, name, 0, 3, true);
      return integer;
    }
  }
}

function resultOf({ action }: TextureFunction, { ir, scalar }: TextureType): Type {
  if (action === 'store') return voidType;
  if (action === 'size') return numericType('u32', ir.dimension === 'Cube' ? 2 : coordinateCount(ir));
  if (action === 'layers' || action === 'levels' || action === 'samples') return numericType('u32');
  return numericType(scalar, ir.shadow && action !== 'gather' ? 1 : 4);
}

function checkCall(call: BuiltInCall, row: TextureFunction): Value {
  const { context, args } = call;
  const { b } = context;
  const { action, textures } = row;
  const texture = args.find(({ type }) => isHandle(type))?.type as TextureType | undefined;
  if (!texture || texture.kind === 'sampler' || !textures.has(texture)) return call.mismatch(textures.text);
  const { 0: roles, 1: isLastOptional } = parametersOf(row, texture);
  const missing = roles.length - args.length;
  if ((missing && !(missing === 1 && isLastOptional)) || args[roles.indexOf('separateTexture')]?.type !== texture) {
    const list = roles.map((role) => ROLE_NAMES[role]).join(', ');
    call.mismatch(`(${list}) for ${texture.name}${isLastOptional ? ', of which the last is optional' : ''}`);
  }
  const nodes: Node[] = [];
  const operands: Partial<Record<Role, Node>> = {};
  for (let index = 0; index < args.length; index++) {
    nodes.push(context.nodeOf(checkOperand(call, index, roles[index], row, texture)));
    operands[roles[index]] = nodes[index];
  }
  if (row.isAtFirstLevel) operands.lod = b.zero(floatType);
  const result = resultOf(row, texture);
  const isImage = texture.kind === 'storageTexture';
  let node: Node;
  if (action === 'layers') node = b.intrinsic(textureNumLayers, result.ir, nodes);
  else if (action === 'store') node = b.intrinsic(textureStore, result.ir, nodes);
  else if (isImage && action === 'fetch') node = b.intrinsic(textureLoad, result.ir, nodes);
  else node = b.texture(action, result.ir, isImage ? { sampler: nodes[0] } : (operands as SeparateOperands));
  return computedValue(result, node);
}

export function addTextureFunctions(table: BuiltInTable): void {
  const add = (
    name: string,
    action: TextureFunction['action'],
    textures: Textures,
    extra: readonly Role[] = [],
    isAtFirstLevel = false,
  ): void => {
    const row = { action, textures, extra, isAtFirstLevel };
    table.set(`texture${name}`, { isStatement: action === 'store', check: (call) => checkCall(call, row) });
  };
  const filterable: Textures = { text: 'a texture of f32 or of depths that is not multisampled', has: isFilterable };
  const colors: Textures = {
    text: 'a 2D, 3D or cube texture of f32',
    has: (texture) => isFilterable(texture) && !texture.ir.shadow && texture.ir.dimension !== '1D',
  };
  const depths: Textures = {
    text: 'a depth texture that is not multisampled',
    has: (texture) => hasLevels(texture) && texture.ir.shadow,
  };
  add('Sample', 'sample', filterable);
  add('SampleLevel', 'sample', filterable, ['lod']);
  add('SampleBias', 'sample', colors, ['bias']);
  add('SampleGrad', 'sample', colors, ['gradientX', 'gradientY']);
  add('SampleCompare', 'sample', depths, ['shadowReference']);
  add('SampleCompareLevel', 'sample', depths, ['shadowReference'], true);
  add('SampleBaseClampToEdge', 'sampleClamped', {
    text: 'texture_2d<f32> or texture_external',
    has: (texture) =>
      texture.kind === 'externalTexture' ||
      (colors.has(texture) && texture.ir.dimension === '2D' && !texture.ir.arrayed),
  });
  add('Gather', 'gather', {
    text: 'a 2D or cube texture that is not multisampled',
    has: ({ kind, ir }) => kind === 'texture' && (ir.dimension === '2D' || ir.dimension === 'Cube'),
  });
  add('GatherCompare', 'gather', depths, ['shadowReference']);
  add('Load', 'fetch', {
    text: 'a texture that is neither a cube nor write-only',
    has: ({ access, ir }) => access !== 'write' && ir.dimension !== 'Cube',
  });
  const writable: Textures = {
    text: 'a storage texture whose access is write or read_write',
    has: ({ kind, access }) => kind === 'storageTexture' && access !== 'read',
  };
  add('Store', 'store', writable, ['texel']);
  add('Dimensions', 'size', { text: 'a texture', has: () => true });
  add('NumLayers', 'layers', { text: 'an array texture', has: ({ ir }) => ir.arrayed });
  add('NumLevels', 'levels', { text: 'a texture that can have mipmaps', has: hasLevels });
  add('NumSamples', 'samples', { text: 'a multisampled texture', has: isMultisampled });
}
