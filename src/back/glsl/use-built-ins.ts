// Finds the variables that are the driver's own.

import { setEmittedName } from '../../interface/emitted-names.ts';
import { traitsOf } from '../../ir/built-ins.ts';
import type { Module } from '../../ir/module.ts';
import type { NumericType } from '../../ir/types.ts';
import { extensionFor } from '../../lower/settle-extensions.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { dialectOf, has } from './dialect.ts';
import { predeclarations } from './predeclared.ts';
import { preludeOf } from './prelude.ts';

export function useBuiltIns(module: Module, compilation: Compilation): Module {
  const table = predeclarations(compilation)[module.stage];
  const hostEnables = preludeOf(compilation.options) !== undefined;
  for (const variable of module.variables) {
    const { builtIn, storage } = variable;
    // Of the uniforms that OpenGL sets by itself, only the depth range is left in today's versions.
    if (!builtIn || (storage !== 'input' && storage !== 'output' && builtIn !== 'depthRange')) continue;
    const builtInName = traitsOf(builtIn).name;
    if (storage === 'uniform') setEmittedName(variable, builtInName, compilation);
    table.set(variable, { builtInName, extension: hostEnables ? undefined : extensionFor(module, variable) });
  }
  if (module.stage === 'fragment' && !has(dialectOf(compilation), 'inAndOut')) useBuiltInOutputs(module, compilation);
  return module;
}

/** GLSL ES 1.00 has no outputs of the user's own, so each goes by the name of the built-in that it is. */
function useBuiltInOutputs({ variables }: Module, compilation: Compilation): void {
  const table = predeclarations(compilation).fragment;
  const outputs = variables.filter(({ storage }) => storage === 'output');
  const isMultiple = outputs.some(({ qualifiers }) => qualifiers.location);
  const builtInName = traitsOf(isMultiple ? 'fragData' : 'fragColor').name;
  for (const output of outputs) {
    const { name, type, qualifiers, builtIn } = output;
    if (builtIn === 'fragDepth') {
      setEmittedName(output, 'gl_FragDepthEXT', compilation);
      table.set(output, { builtInName: 'gl_FragDepthEXT', extension: 'EXT_frag_depth' });
    } else if (!builtIn) {
      const { rows } = type as NumericType;
      const color = isMultiple ? `${builtInName}[${qualifiers.location}]` : builtInName;
      setEmittedName(output, rows < 4 ? `${color}.${'xyz'.slice(0, rows)}` : color, compilation);
      table.set(output, { builtInName, extension: qualifiers.location ? 'EXT_draw_buffers' : undefined });
      for (const info of compilation.reflection.outputs) if (info.emittedName === name) info.emittedName = color;
    }
  }
}
