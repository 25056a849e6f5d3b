// Turns a layout into what the reflection says about one leaf.

import type { Place } from '../api/reflection.ts';
import type { Layout } from '../ir/layout.ts';
import { memberAt } from '../ir/layout.ts';

/** What a host needs to write the leaf at `path`. */
export function placeOf(block: Layout, path: readonly number[], buffer: number): Place {
  const place: Place = { buffer, offset: 0 };
  let layout = block;
  for (const index of path) {
    if (layout.type.kind === 'array' && layout.type.length === 0) place.arrayStride = layout.stride;
    const member = memberAt(layout, index);
    place.offset += member.offset;
    layout = member.layout;
  }
  if (layout.type.kind === 'matrix') {
    const column = layout.members[0].layout;
    place.columnStride = layout.stride;
    if (column.stride !== column.members[0].layout.size) place.rowStride = column.stride;
  }
  return place;
}
