// The words that `@builtin` and `@interpolate` take, and what each means to the IR.

import type { BuiltIn } from '../../../ir/built-ins.ts';
import type { Side } from '../../../ir/entry-points.ts';
import type { Stage } from '../../../ir/module.ts';
import type { Interpolation, Qualifiers } from '../../../ir/types.ts';
import type { Mutable } from '../../../support/mutable.ts';
import { type Attribute, attributeNamed } from '../parse/syntax.ts';

/** The invocations that must agree on something: those of a workgroup or a draw, or only those of a subgroup. */
export type UniformityScope = 'workgroup' | 'subgroup';

export type Position = `${Stage} ${Side}`;

export interface BuiltInValue {
  readonly builtIn: BuiltIn;
  /** As WGSL spells it. `clip_distances` has none, as it takes several. */
  readonly type: string | undefined;
  readonly positions: readonly Position[];
  /** In a compute shader, the widest scope in which all invocations have the same value. */
  readonly uniformIn?: UniformityScope;
  readonly extension?: string;
}

const row = (
  builtIn: BuiltIn,
  type: string | undefined,
  positions: readonly Position[],
  extension?: string,
  uniformIn?: UniformityScope,
): BuiltInValue => ({ builtIn, type, positions, uniformIn, extension });

const COMPUTE: readonly Position[] = ['compute input'];
const IN_SUBGROUPS: readonly Position[] = ['compute input', 'fragment input'];

export const BUILT_IN_VALUES: ReadonlyMap<string, BuiltInValue> = new Map([
  ['vertex_index', row('vertexIndex', 'u32', ['vertex input'])],
  ['instance_index', row('instanceIndex', 'u32', ['vertex input'])],
  ['clip_distances', row('clipDistance', undefined, ['vertex output'], 'clip_distances')],
  ['position', row('position', 'vec4<f32>', ['vertex output', 'fragment input'])],
  ['front_facing', row('frontFacing', 'bool', ['fragment input'])],
  ['frag_depth', row('fragDepth', 'f32', ['fragment output'])],
  ['primitive_index', row('primitiveIndex', 'u32', ['fragment input'], 'primitive_index')],
  ['sample_index', row('sampleIndex', 'u32', ['fragment input'])],
  ['sample_mask', row('sampleMask', 'u32', ['fragment input', 'fragment output'])],
  ['local_invocation_id', row('localInvocationId', 'vec3<u32>', COMPUTE)],
  ['local_invocation_index', row('localInvocationIndex', 'u32', COMPUTE)],
  ['global_invocation_id', row('globalInvocationId', 'vec3<u32>', COMPUTE)],
  ['workgroup_id', row('workgroupId', 'vec3<u32>', COMPUTE, undefined, 'workgroup')],
  ['num_workgroups', row('workgroupCount', 'vec3<u32>', COMPUTE, undefined, 'workgroup')],
  ['subgroup_invocation_id', row('subgroupInvocationId', 'u32', IN_SUBGROUPS, 'subgroups')],
  ['subgroup_size', row('subgroupSize', 'u32', IN_SUBGROUPS, 'subgroups', 'workgroup')],
  ['subgroup_id', row('subgroupId', 'u32', COMPUTE, 'subgroups', 'subgroup')],
  ['num_subgroups', row('subgroupCount', 'u32', COMPUTE, 'subgroups', 'workgroup')],
]);

const SAMPLINGS = ['center', 'centroid', 'sample'];

export const INTERPOLATIONS: ReadonlyMap<string, { interpolation: Interpolation; samplings: readonly string[] }> =
  new Map([
    ['perspective', { interpolation: 'smooth', samplings: SAMPLINGS }],
    ['linear', { interpolation: 'noperspective', samplings: SAMPLINGS }],
    ['flat', { interpolation: 'flat', samplings: ['first', 'either'] }],
  ]);

export const builtInValueOf = (attributes: readonly Attribute[]): BuiltInValue | undefined =>
  BUILT_IN_VALUES.get(attributeNamed(attributes, 'builtin')?.args[0].text ?? '');

/** What `@builtin`, `@interpolate` and `@invariant` say. It passes over unknown words, which validation reports. */
export function wordQualifiers(attributes: readonly Attribute[]): Qualifiers {
  const qualifiers: Mutable<Qualifiers> = {};
  for (let index = 0; index < attributes.length; index++) {
    const { text, args } = attributes[index];
    if (text === 'invariant') qualifiers.invariant = true;
    else if (text === 'builtin') qualifiers.builtIn = BUILT_IN_VALUES.get(args[0].text)?.builtIn;
    else if (text === 'interpolate') {
      qualifiers.interpolation = INTERPOLATIONS.get(args[0].text)?.interpolation;
      const sampling = args[1]?.text;
      if (sampling === 'either') qualifiers.eitherVertex = true;
      else if (sampling === 'centroid' || sampling === 'sample') qualifiers.sampling = sampling;
    }
  }
  return qualifiers;
}
