// Compiles the GLSL of the lowering routines, each file once.

import { glslLanguage } from '../front/glsl/index.ts';
import { Report } from '../ir/diagnostics.ts';
import type { Module } from '../ir/module.ts';
import type { LibraryLoader } from '../pipeline/compilation.ts';

const libraries = new Map<string, Module>();

export const loadLibrary: LibraryLoader = (source) => {
  let library = libraries.get(source);
  if (!library) {
    const report = new Report();
    library = glslLanguage.read({ source, stage: 'fragment' }, {}, report, {});
    report.throwIfFailed();
    libraries.set(source, library);
  }
  return library;
};
