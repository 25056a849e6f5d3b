// In WebGL a draw fails if the fragment stage has no colour output, so a stage that only discards or writes depth gets one.

import { isColorOutput } from '../../interface/host-facing.ts';
import type { Module } from '../../ir/module.ts';
import { vec4Type } from '../../ir/types.ts';
import { Edit } from '../../transform/edit.ts';

export function addColorOutput(module: Module): Module {
  if (module.stage !== 'fragment' || module.variables.some(isColorOutput)) return module;
  const edit = new Edit(module);
  edit.builtIn('fragColor', vec4Type, 'output');
  return edit.finish();
}
