// The attributes that a whole module's declarations keep from the source. Each text ends in a blank, or is empty.

import type { BuiltIn } from '../../../ir/built-ins.ts';
import type { Qualifiers } from '../../../ir/types.ts';
import { BUILT_IN_NAMES } from '../spelling.ts';

/** These need an `enable`, which only a WGSL source brings. */
const OPTIONAL_BUILT_IN_NAMES: Partial<Record<BuiltIn, string>> = {
  clipDistance: 'clip_distances',
  primitiveIndex: 'primitive_index',
};

export const attribute = (name: string, value: string | number | undefined): string =>
  value === undefined ? '' : `@${name}(${value}) `;

function interpolationOf({ interpolation, sampling, eitherVertex }: Qualifiers): string | undefined {
  if (interpolation === 'flat') return eitherVertex ? 'flat, either' : 'flat';
  const kind = interpolation === 'noperspective' ? 'linear' : 'perspective';
  return sampling ? `${kind}, ${sampling}` : kind === 'linear' ? kind : undefined;
}

/** Of an entry point's parameter or result, or of a field of one. */
export function stageAttributes(qualifiers: Qualifiers = {}): string {
  const { builtIn, invariant, location, index } = qualifiers;
  if (builtIn)
    return (
      attribute('builtin', BUILT_IN_NAMES[builtIn] ?? OPTIONAL_BUILT_IN_NAMES[builtIn]) +
      (invariant ? '@invariant ' : '')
    );
  return (
    attribute('location', location) +
    attribute('blend_src', index) +
    attribute('interpolate', interpolationOf(qualifiers))
  );
}
