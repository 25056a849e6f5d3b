import type { OverrideInfo } from '../api/reflection.ts';
import { boolType } from '../ir/types.ts';
import { sourceOf, type Variable } from '../ir/variable.ts';

/** `type` is in the source's spelling. */
export function describeOverride(override: Variable, type: string, isFixed: boolean): OverrideInfo {
  const { name, qualifiers, initializer } = override;
  const info: OverrideInfo = { name, type };
  const lane = initializer?.data[0];
  if (qualifiers.id !== undefined) info.id = qualifiers.id;
  if (lane !== undefined)
    info.value = sourceOf(override).type === boolType ? lane > 0 : typeof lane === 'bigint' ? `${lane}` : lane;
  if (isFixed) info.fixed = true;
  return info;
}
