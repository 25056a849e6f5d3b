// The option `twoSidedColor`: a back face reads the back colours in place of the front ones.

import type { Module } from '../../ir/module.ts';
import { summaryOf } from '../../ir/summary.ts';
import { boolType, vec4Type } from '../../ir/types.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { machineFor } from '../../pipeline/compilation.ts';
import { Edit } from '../../transform/edit.ts';
import { filterInput } from './filter-input.ts';

const SIDES = [
  ['color', 'backColor'],
  ['secondaryColor', 'backSecondaryColor'],
] as const;

export function chooseTwoSidedColor(module: Module, compilation: Compilation): Module {
  if (module.stage !== 'fragment') return module;
  const readsFacing = [...summaryOf(module).globals.keys()].some(({ builtIn }) => builtIn === 'frontFacing');
  if (machineFor(module, compilation).registers?.backColors && !readsFacing) return module;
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
