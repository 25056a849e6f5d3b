// Turns WGSL's own intrinsics and its form of lookups into the common ones.

import type { Builder } from '../ir/builder.ts';
import { Copier } from '../ir/copy.ts';
import type { Intrinsic } from '../ir/intrinsic.ts';
import * as common from '../ir/intrinsics.ts';
import type { TextureAction } from '../ir/module.ts';
import { type Module, type Node, type NodeOf, shapeOf, type TextureOperands, textureOperands } from '../ir/module.ts';
import { summaryOf } from '../ir/summary.ts';
import {
  coordinateCount,
  floatType,
  hasLevels,
  intType,
  numericType,
  range,
  type TextureType,
  vec4Type,
  voidType,
} from '../ir/types.ts';
import * as wgsl from '../ir/wgsl-intrinsics.ts';
import { type Pass, stagePass } from '../pipeline/pass.ts';
import { changedNode } from './patch.ts';

const typeOf = (texture: Node): TextureType => texture.type as TextureType;

/** The extent of a level, and then the number of layers if there are any, as ints. */
function sizeOf(b: Builder, texture: Node, level?: Node): Node {
  const type = typeOf(texture);
  const result = numericType('int', (type.dimension === 'Cube' ? 2 : coordinateCount(type)) + Number(type.arrayed));
  if (type.kind === 'image') return b.intrinsic(common.imageSize, result, [texture]);
  const lod = hasLevels(type) ? b.convert('int', level ?? b.zero(intType)) : undefined;
  return b.texture('size', result, { separateTexture: texture, lod });
}

const withLayer = (b: Builder, scalar: 'int' | 'float', coordinate: Node, layer?: Node): Node =>
  layer ? b.vector(b.convert(scalar, coordinate), b.convert(scalar, layer)) : b.convert(scalar, coordinate);

function fetchOperands(
  b: Builder,
  texture: Node,
  operands: TextureOperands,
  isGuarded: boolean,
): Partial<TextureOperands> {
  const { sampleIndex, layer } = operands;
  const lod = sampleIndex ? undefined : b.convert('int', operands.lod ?? b.zero(intType));
  const place = withLayer(b, 'int', operands.coordinate as Node, layer);
  const coordinate = isGuarded ? place : b.clamp(place, 0, b.subtract(sizeOf(b, texture, lod), 1));
  return { coordinate, lod, sampleIndex: sampleIndex && b.convert('int', sampleIndex) };
}

function sampleOperands(b: Builder, action: TextureAction, operands: TextureOperands): Partial<TextureOperands> {
  const { layer, lod, bias, component, shadowReference, offset } = operands;
  const coordinate = operands.coordinate as Node;
  // GLSL ES compares depths in an array at an offset only with given gradients.
  const needsGradients = action === 'sample' && layer && shadowReference && offset && !lod;
  return {
    coordinate: withLayer(b, 'float', coordinate, layer),
    lod: lod && b.convert('float', lod),
    bias: bias && b.clamp(bias, -16, 15.99),
    component: component && b.convert('int', component),
    ...(needsGradients && { gradientX: b.dFdx(coordinate), gradientY: b.dFdy(coordinate) }),
  };
}

/** Half a texel inside the edge, no filter reaches beyond it. */
function clampedOperands(b: Builder, texture: Node, { coordinate }: TextureOperands): Partial<TextureOperands> {
  const margin = b.divide(0.5, b.toFloat(sizeOf(b, texture)));
  return { coordinate: b.clamp(coordinate as Node, margin, b.subtract(1, margin)), lod: b.zero(floatType) };
}

function lowerLookup(b: Builder, node: NodeOf<'texture'>, isGuarded: boolean): Node {
  const { action } = node.data;
  const [texture] = node.args;
  const operands = textureOperands(node);
  if (action === 'size') return b.toUint(b.swizzle(sizeOf(b, texture, operands.lod), range(shapeOf(node).rows)));
  if (action === 'levels' || action === 'samples') return b.toUint(b.texture(action, intType, operands));
  const changes =
    action === 'fetch'
      ? fetchOperands(b, texture, operands, isGuarded)
      : action === 'sampleClamped'
        ? clampedOperands(b, texture, operands)
        : sampleOperands(b, action, operands);
  const readsDepth = node.type.kind === 'scalar' && !operands.shadowReference;
  const texel = b.texture(action === 'sampleClamped' ? 'sample' : action, readsDepth ? vec4Type : node.type, {
    ...operands,
    ...changes,
    layer: undefined,
  });
  return readsDepth ? b.extract(texel, 0) : texel;
}

/** GLSL waits and orders memory with separate functions. */
function barrier(b: Builder, order: Intrinsic): undefined {
  b.intrinsic(order, voidType, []);
  b.intrinsic(common.barrier, voidType, []);
}

function accessImage(b: Builder, intrinsic: Intrinsic, { type, args: [image, coordinate, ...rest] }: Node): Node {
  const layer = typeOf(image).arrayed ? rest.shift() : undefined;
  return b.intrinsic(intrinsic, type, [image, withLayer(b, 'int', coordinate, layer), ...rest]);
}

type Lowering = (b: Builder, node: Node) => Node | undefined;

const LOWERINGS = new Map<Intrinsic, Lowering>([
  [wgsl.arrayLength, (b, { args }) => b.toUint(b.intrinsic(common.length, intType, args))],
  // A plain load or store may be kept in a cache that other invocations do not see.
  [wgsl.atomicLoad, (b, { type, args }) => b.intrinsic(common.atomicOr, type, [args[0], b.zero(type)])],
  [wgsl.atomicStore, (b, { args }) => b.intrinsic(common.atomicExchange, args[1].type, args)],
  [wgsl.atomicSub, (b, { type, args }) => b.intrinsic(common.atomicAdd, type, [args[0], b.negate(args[1])])],
  [
    wgsl.atomicCompareExchangeWeak,
    (b, { type, args }) => {
      const old = b.intrinsic(common.atomicCompSwap, args[1].type, args);
      return b.construct(type, [old, b.equal(old, args[1])]);
    },
  ],
  [wgsl.workgroupBarrier, (b) => barrier(b, common.memoryBarrierShared)],
  [wgsl.storageBarrier, (b) => barrier(b, common.memoryBarrierBuffer)],
  [wgsl.textureBarrier, (b) => barrier(b, common.memoryBarrierImage)],
  [
    wgsl.workgroupUniformLoad,
    (b, { args }) => {
      barrier(b, common.memoryBarrierShared);
      const value = b.load(args[0]);
      barrier(b, common.memoryBarrierShared);
      return value;
    },
  ],
  [wgsl.textureNumLayers, (b, { args }) => b.toUint(b.members(sizeOf(b, args[0])).at(-1) as Node)],
  [wgsl.textureLoad, (b, node) => accessImage(b, common.imageLoad, node)],
  [wgsl.textureStore, (b, node) => accessImage(b, common.imageStore, node)],
]);

/** Copies the code, since what uses a result must be simplified again: no target can name the struct of an exchange. */
class FunctionLowerer extends Copier {
  readonly #isGuarded: boolean;

  constructor(isGuarded: boolean) {
    super();
    this.#isGuarded = isGuarded;
  }

  protected override node(node: Node): Node | undefined {
    const lowering = node.kind === 'intrinsic' && LOWERINGS.get(node.data);
    if (!lowering && node.kind !== 'texture') return super.node(node);
    const current = changedNode(node, this.values(node.args), node.data);
    return lowering ? lowering(this.b, current) : lowerLookup(this.b, current as NodeOf<'texture'>, this.#isGuarded);
  }
}

/** `isGuarded` says that whatever runs the code makes a fetch outside a texture safe. */
export function lowerWgslFunctionsIn(module: Module, isGuarded = true): Module {
  const { lookups, intrinsics } = summaryOf(module);
  const hasWork = lookups.length > 0 || intrinsics.some(({ data }) => LOWERINGS.has(data));
  return hasWork && module.settings.language === 'wgsl' ? new FunctionLowerer(isGuarded).module(module) : module;
}

export const lowerWgslFunctions: Pass = /* @__PURE__ */ stagePass('lower-wgsl-functions', (module, { profile }) =>
  lowerWgslFunctionsIn(module, !profile.glsl || profile.glsl.guardsAccesses === true),
);
