// Compiles a texture node to an action.

import { type NodeOf, shapeOf, type TextureOperands } from '../../ir/module.ts';
import { rounding } from '../../ir/operation.ts';
import type { TextureType } from '../../ir/types.ts';
import type { Action, Batch, Slots } from '../interpreter/batch.ts';
import { gatherTexels, levelOfDetail, levelUsed, type SampleRequest, sample, sizeQuery, texelPlace } from './sample.ts';
import { missingTexture, readTexel, withSampling } from './texture.ts';

export function compileLookup(batch: Batch, node: NodeOf<'texture'>, result: Slots, values: readonly Slots[]): Action {
  const { action, roles } = node.data;
  const type = node.args[0].type as TextureType;
  const missing = missingTexture();
  const operands = new Map(roles.map((role, index) => [role, values[index]]));

  function operand(role: keyof TextureOperands, invocation: number): number[] | undefined {
    const slots = operands.get(role);
    return slots && batch.lanes(slots, invocation);
  }

  function projected(role: keyof TextureOperands, invocation: number): number[] {
    const [projector] = operand('projector', invocation) ?? [1];
    return operand(role, invocation)?.map((lane) => Math.fround(lane / projector)) ?? [];
  }

  function gradient(invocation: number, axis: number): number[] {
    const given = operand(axis ? 'gradientY' : 'gradientX', invocation);
    if (given || !batch.inQuads) return given ?? [];
    const before = projected('coordinate', invocation & ~(1 << axis));
    return projected('coordinate', invocation | (1 << axis)).map((lane, index) => lane - before[index]);
  }

  function detail(lookup: SampleRequest, invocation: number): number {
    const [lod] = operand('lod', invocation) ?? [];
    const [bias] = operand('bias', invocation) ?? [0];
    return lod ?? levelOfDetail(lookup, [gradient(invocation, 0), gradient(invocation, 1)]) + bias;
  }

  function answer(invocation: number): number[] {
    const scalar = (role: keyof TextureOperands): number => operand(role, invocation)?.[0] ?? 0;
    const texels = batch.textures[scalar(roles[0])] ?? missing;
    const sampler = operands.has('separateSampler') ? batch.textures[scalar('separateSampler')] : undefined;
    const texture = withSampling(texels, sampler);
    if (action === 'size') return sizeQuery(texture, type, scalar('lod'));
    if (action === 'levels') return [texture.levels.length];
    if (action === 'samples') return [texture.samples ?? 1];
    const offset = operand('offset', invocation);
    if (action === 'fetch') {
      const lanes = (operand('coordinate', invocation) ?? []).map((lane, axis) => lane + (offset?.[axis] ?? 0));
      const level = texture.levels[scalar('lod')];
      return (level && readTexel(level, texelPlace(texture, type, lanes, scalar('sampleIndex')))) ?? [0, 0, 0, 0];
    }
    const [shadowReference] = projected('shadowReference', invocation);
    const lookup = { texture, type, offset, shadowReference, coordinate: projected('coordinate', invocation) };
    if (action === 'gather') return gatherTexels(lookup, scalar('component'));
    if (action === 'queryLod') return [levelUsed(texture, detail(lookup, invocation)), detail(lookup, invocation)];
    const isSameAtAnyDetail = (texture.min ?? 'nearest') === (texture.mag ?? 'nearest');
    return sample(lookup, isSameAtAnyDetail ? 0 : detail(lookup, invocation));
  }

  const round = rounding(shapeOf(node).scalar);
  return batch.forActive((invocation) => batch.setLanes(result, invocation, answer(invocation).map(round)));
}
