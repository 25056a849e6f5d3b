// What the names of GLSL output must keep clear of: the language's own words, and those of the host's prelude.

import { emittedNameOf } from '../../interface/emitted-names.ts';
import type { Module } from '../../ir/module.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import type { Naming } from '../source/names.ts';
import { preludeOf } from './prelude.ts';
import { isReservedInGlsl } from './reserved-words.ts';

export function glslNaming(modules: readonly Module[], compilation: Compilation): Naming {
  const prelude = preludeOf(compilation.options);
  // Vulkan's stages may have different blocks of one name, and OpenGL would take those for the same.
  const isApart = compilation.options.preset === 'vulkan' && modules[0].stage === 'fragment';
  return {
    overloads: true,
    blockSuffix: isApart ? '_fragment' : undefined,
    emittedNameOf: (variable) => emittedNameOf(variable, compilation),
    isReserved: prelude ? (name) => isReservedInGlsl(name) || prelude.otherNames.test(name) : isReservedInGlsl,
    globals: prelude && modules.flatMap(({ stage }) => [...prelude.variables[stage].keys()]),
  };
}
