// Gives each lookup the operands of one WGSL function: the layer stands apart, a stage without
// derivatives names its level, and sizes are unsigned. Image functions become intrinsics with WGSL's names.
// A texel outside its texture or image reads as zero, as WebGL 2 and GLSL ES 3.10 define; WGSL may give any texel.

import type { Builder } from '../../ir/builder.ts';
import type { Report } from '../../ir/diagnostics.ts';
import type { Intrinsic } from '../../ir/intrinsic.ts';
import * as intrinsics from '../../ir/intrinsics.ts';
import { type Node, rootVariable, type Stage, type TextureAction, type TextureOperands } from '../../ir/module.ts';
import { uniformLane } from '../../ir/simplify.ts';
import {
  coordinateCount,
  floatType,
  intType,
  numericType,
  range,
  type TextureType,
  type Type,
  uintType,
} from '../../ir/types.ts';
import { textureLoad, textureNumLayers, textureStore } from '../../ir/wgsl-intrinsics.ts';

interface TexelPlace {
  coordinate: Node;
  layer: Node | undefined;
}

/** WGSL takes only constant offsets, from this to one less than its negation. */
const LEAST_OFFSET = -8;

const isNativeOffset = (offset: Node): boolean =>
  offset.kind === 'constant' && offset.data.every((lane) => lane >= LEAST_OFFSET && lane < -LEAST_OFFSET);

export class TextureCalls {
  readonly #b: Builder;
  readonly #stage: Stage;
  readonly #report: Report;
  readonly #texture: Node;
  readonly #type: TextureType;

  constructor(b: Builder, stage: Stage, report: Report, texture: Node) {
    this.#b = b;
    this.#stage = stage;
    this.#report = report;
    this.#texture = texture;
    this.#type = texture.type as TextureType;
  }

  texture(action: TextureAction, result: Type, operands: TextureOperands): Node {
    const b = this.#b;
    if (action === 'size') return this.#size(operands.lod);
    if (action === 'levels' || action === 'samples') return this.#count(action);
    if (action === 'queryLod') return this.#refuse('WGSL has no textureQueryLod; compute the level from dFdx and dFdy');
    const [coordinate, layer] = this.#split(operands.coordinate as Node);
    if (action === 'fetch') {
      const { offset, sampleIndex, lod = sampleIndex ?? b.zero(intType) } = operands;
      const place = { coordinate: b.add(coordinate, offset ?? 0), layer };
      return b.select(this.#hasTexel(place, operands), this.#look(action, result, { ...place, lod }), 0);
    }
    const place = { coordinate, layer: layer && b.toInt(b.roundEven(layer)) };
    if (action === 'gather') return this.#gather(result, place, operands);
    if (this.#type.scalar !== 'float') return this.#sampleIntegers(result, place, operands);
    return this.#sample(result, place, operands);
  }

  /** `args` are those of the intrinsic, after the image. */
  image(intrinsic: Intrinsic, result: Type, [coordinate, ...texel]: readonly Node[]): Node {
    if (intrinsic === intrinsics.imageSize) return this.#size();
    if (intrinsic !== intrinsics.imageLoad && intrinsic !== intrinsics.imageStore)
      this.#refuse(`WebGPU has no ${intrinsic.name}; keep the values in a storage buffer`);
    const b = this.#b;
    const parts = this.#split(coordinate);
    const args = [this.#texture, ...parts, ...texel];
    if (intrinsic.writes) return b.intrinsic(textureStore, result, args);
    const isInside = this.#hasTexel({ coordinate: parts[0], layer: parts[1] }, {});
    return b.select(isInside, b.intrinsic(textureLoad, result, args), 0);
  }

  /** Indices are compared as unsigned numbers, so a negative one is beyond every count. */
  #hasTexel({ coordinate, layer }: TexelPlace, { lod, sampleIndex }: Partial<TextureOperands>): Node {
    const b = this.#b;
    const isBelow = (index: Node, count: Node): Node => b.less(b.toUint(index), b.toUint(count));
    const axes = isBelow(coordinate, this.#dimensions(lod));
    let isInside = axes.type.kind === 'scalar' ? axes : b.all(axes);
    for (const [what, index] of [
      ['layers', layer],
      ['levels', lod],
      ['samples', sampleIndex],
    ] as const) {
      // Every texture has a first layer, level and sample.
      if (index && uniformLane(index) !== 0) isInside = b.and(isInside, isBelow(index, this.#count(what)));
    }
    return isInside;
  }

  #look(action: TextureAction, result: Type, operands: Omit<TextureOperands, 'sampler'> = {}): Node {
    return this.#b.texture(action, result, { sampler: this.#texture, ...operands });
  }

  #refuse(message: string): never {
    return this.#report.fail(this.#b.span, message);
  }

  #warn(cause: string, outcome: string): void {
    this.#report.warn(this.#b.span, `${cause}, so '${rootVariable(this.#texture).name}' ${outcome}`);
  }

  /** The place in a layer, and the layer if there are any. */
  #split(coordinate: Node): Node[] {
    const b = this.#b;
    const count = coordinateCount(this.#type);
    return this.#type.arrayed ? [b.swizzle(coordinate, range(count)), b.extract(coordinate, count)] : [coordinate];
  }

  #count(what: 'levels' | 'samples' | 'layers'): Node {
    const b = this.#b;
    const isLayers = what === 'layers';
    return b.toInt(isLayers ? b.intrinsic(textureNumLayers, uintType, [this.#texture]) : this.#look(what, uintType));
  }

  #dimensions(lod?: Node): Node {
    const count = this.#type.dimension === 'Cube' ? 2 : coordinateCount(this.#type);
    return this.#b.toInt(this.#look('size', numericType('uint', count), { lod }));
  }

  #size(lod?: Node): Node {
    const size = this.#dimensions(lod);
    return this.#type.arrayed ? this.#b.vector(size, this.#count('layers')) : size;
  }

  #gather(result: Type, place: TexelPlace, { offset, shadowReference, component }: TextureOperands): Node {
    const b = this.#b;
    const operands = {
      component: shadowReference ? undefined : (component ?? b.zero(intType)),
      ...place,
      shadowReference,
    };
    if (!offset || isNativeOffset(offset)) return this.#look('gather', result, { ...operands, offset });
    // A gather reads the first level, where the size of a texel is known, so any offset can go into the coordinate.
    const coordinate = b.add(place.coordinate, b.divide(b.toFloat(offset), b.toFloat(this.#dimensions())));
    return this.#look('gather', result, { ...operands, coordinate });
  }

  #sampleIntegers(result: Type, { coordinate, layer }: TexelPlace, operands: TextureOperands): Node {
    const b = this.#b;
    if (this.#type.dimension === 'Cube') this.#refuse('WebGPU cannot sample a cube map of integers; use textureGather');
    this.#warn(
      'WebGPU cannot sample integers',
      'is read as with CLAMP_TO_EDGE, at the level given or else the first; use texelFetch',
    );
    const below = (count: Node, index: Node): Node => b.clamp(index, 0, b.subtract(count, 1));
    const lod = operands.lod
      ? below(this.#count('levels'), b.toInt(b.ceil(b.subtract(operands.lod, 0.5))))
      : b.zero(intType);
    const size = this.#dimensions(lod);
    const texel = b.add(b.toInt(b.floor(b.multiply(coordinate, b.toFloat(size)))), operands.offset ?? 0);
    return this.#look('fetch', result, {
      coordinate: below(size, texel),
      layer: layer && below(this.#count('layers'), layer),
      lod,
    });
  }

  #sample(result: Type, place: TexelPlace, operands: TextureOperands): Node {
    const { shadowReference, bias, lod, gradientX, gradientY, offset } = operands;
    if (offset && !isNativeOffset(offset)) {
      this.#refuse(
        `WGSL takes only constant texel offsets from ${LEAST_OFFSET} to 7; add the offset to the coordinate`,
      );
    }
    const hasDerivatives = this.#stage === 'fragment' && !lod && !gradientX;
    const level = hasDerivatives ? undefined : (lod ?? bias ?? this.#b.zero(floatType));
    if (shadowReference && (bias || gradientX || (lod && (lod.kind !== 'constant' || lod.data[0] > 0)))) {
      this.#warn('WGSL cannot choose the level of a depth comparison', 'is right only if it has no mipmaps');
    }
    const how = shadowReference
      ? { shadowReference, lod: level && this.#b.zero(floatType) }
      : gradientX
        ? { gradientX, gradientY }
        : { lod: level, bias: level ? undefined : bias };
    return this.#look('sample', result, { ...place, ...how, offset });
  }
}
