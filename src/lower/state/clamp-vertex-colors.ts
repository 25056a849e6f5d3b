// OpenGL keeps the legacy colours within 0 to 1 before it interpolates them.

import type { BuiltIn } from '../../ir/built-ins.ts';
import type { Module } from '../../ir/module.ts';
import type { Variable } from '../../ir/variable.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { Edit } from '../../transform/edit.ts';

const VERTEX_COLORS = new Set<BuiltIn | undefined>([
  'frontColor',
  'frontSecondaryColor',
  'backColor',
  'backSecondaryColor',
]);

export const isVertexColor = ({ builtIn }: Variable): boolean => VERTEX_COLORS.has(builtIn);

/** A register machine's colour outputs clamp by themselves, and a TGSI source says where it wants to. */
export function clampVertexColors(module: Module, { profile }: Compilation): Module {
  if (module.stage !== 'vertex' || profile.output === 'registers' || module.settings.language === 'tgsi') return module;
  const edit = new Edit(module);
  for (const color of module.variables.filter(isVertexColor))
    edit.after.push((b) => b.store(b.reference(color), b.saturate(b.load(b.reference(color)))));
  return edit.finish();
}
