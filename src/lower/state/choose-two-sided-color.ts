// The option `twoSidedColor`: a back face reads the back colours in place of the front ones.

import type { Module } from '../../ir/module.ts';
import { boolType, vec4Type } from '../../ir/types.ts';
import { Edit } from '../../transform/edit.ts';
import { filterInput } from './filter-input.ts';

const SIDES = [
  ['color', 'backColor'],
  ['secondaryColor', 'backSecondaryColor'],
] as const;

export function chooseTwoSidedColor(module: Module): Module {
  if (module.stage !== 'fragment') return module;
  const edit = new Edit(module);
  for (const [frontColor, backColor] of SIDES) {
    const front = edit.find(frontColor);
    if (!front) continue;
    const back = edit.builtIn(backColor, vec4Type, 'input', front.qualifiers);
    const facing = edit.builtIn('frontFacing', boolType, 'input');
    filterInput(edit, front, (b, value) => b.select(b.load(b.reference(facing)), value, b.load(b.reference(back))));
  }
  return edit.finish();
}
