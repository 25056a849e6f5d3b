// Compiles the `image*` built-ins to actions. An image is the first level of a texture, and is written in place.

import * as intrinsics from '../../ir/intrinsics.ts';
import { type NodeOf, rootVariable } from '../../ir/module.ts';
import { rounding } from '../../ir/operation.ts';
import type { TextureType } from '../../ir/types.ts';
import { roundToHalf } from '../../support/halves.ts';
import { atomicUpdate } from '../interpreter/atomics.ts';
import type { Action, Batch, Slots } from '../interpreter/batch.ts';
import { clampNumber, sizeQuery, texelPlace } from './sample.ts';
import { missingTexture, readTexel, texelIndex } from './texture.ts';

/** What a channel of a format such as `rgba8`, `rg16f` or `r8ui` keeps of a value. */
function quantiser(format: string): (value: number) => number {
  const [, bits = '32', kind = 'f'] = /^[rgba]+(\d+)(f|i|ui|_snorm|)$/.exec(format) ?? [];
  if (kind === 'f') return bits === '16' ? roundToHalf : (value) => value;
  const isSigned = kind === 'i' || kind === '_snorm';
  const most = 2 ** (Number(bits) - Number(isSigned)) - 1;
  if (kind.endsWith('i')) return (value) => clampNumber(value, isSigned ? -most - 1 : 0, most);
  return (value) => Math.round(clampNumber(value, isSigned ? -1 : 0, 1) * most) / most;
}

export function compileImageAccess(batch: Batch, node: NodeOf<'intrinsic'>, result: Slots, values: Slots[]): Action {
  const intrinsic = node.data;
  const type = node.args[0].type as TextureType;
  const { format = 'rgba32f' } = rootVariable(node.args[0]).qualifiers;
  const channels = format.replace(/_snorm|[^rgba]/g, '').length;
  const quantise = quantiser(format);
  const round = rounding(type.scalar);
  const missing = missingTexture();

  function answer(invocation: number): number[] {
    const [[unit], coordinate, ...data] = values.map((slots) => batch.lanes(slots, invocation));
    const image = batch.images[unit] ?? missing;
    if (intrinsic === intrinsics.imageSize) return sizeQuery(image, type);
    if (intrinsic === intrinsics.imageSamples) return [image.samples ?? 1];
    const [level] = image.levels;
    const place = texelPlace(image, type, coordinate, type.dimension === '2DMS' ? data.shift()?.[0] : 0);
    const old = (readTexel(level, place) ?? [0, 0, 0, 0]).map(round);
    const index = texelIndex(level, place);
    if (!intrinsic.writes || index === undefined || image === missing || batch.helpers[invocation]) return old;
    if (!intrinsic.update) {
      const texel = [0, 0, 0, 1].map((absent, channel) => (channel < channels ? quantise(data[0][channel]) : absent));
      level.texels.set(texel, index);
    } else level.texels[index] = atomicUpdate(intrinsic, type.scalar, old[0], data.flat()) as number;
    return old;
  }

  return batch.forActive((invocation) => batch.setLanes(result, invocation, answer(invocation)));
}
