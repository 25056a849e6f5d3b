// lowbeam cannot read WGSL, so for such a target what runs is the IR, as far as the target's own passes lower it.

import type { Options } from '../../api/options.ts';
import { startCompilation } from '../../compiler/build-program.ts';
import { everything } from '../../compiler/everything.ts';
import { cargoOf } from '../../interface/join-components.ts';
import { openGlConventions } from '../../ir/conventions.ts';
import type { Module } from '../../ir/module.ts';
import type { Variable } from '../../ir/variable.ts';
import { legalisePasses } from '../../lower/legalise.ts';
import { makeBuffersRaw } from '../../lower/raw-buffers.ts';
import { languagePasses } from '../../pipeline/language-passes.ts';
import { type Pass, programPass } from '../../pipeline/pass.ts';
import { runPasses } from '../../pipeline/run-passes.ts';
import type { InterpreterOptions } from '../interpreter/interpreter.ts';
import { hasWideScalars } from './bindings.ts';
import { loadModules } from './direct.ts';
import type { Executable } from './executable.ts';

/** Legalising would move the members of such a buffer from where the host puts them. */
const holdsWideValues = ({ storage, type }: Variable): boolean => storage === 'buffer' && hasWideScalars(type);

const keepWideBuffers = programPass('keep-wide-buffers', (modules) => makeBuffersRaw(modules, holdsWideValues));

/**
 * By name, the passes that shape the interface for WebGPU's host, and what runs in their place. The executor reaches
 * variables as the source declares them.
 */
export const STAND_INS: ReadonlyMap<string, readonly Pass[]> = new Map([
  ['settle-interface', []],
  ['split-resources', []],
  ['lay-out-buffers', [keepWideBuffers]],
]);

/** The passes after legalising restate the code in WGSL's own forms, which the interpreter does not know. */
function passesToRun(passes: readonly Pass[]): Pass[] {
  const end = passes.findLastIndex((pass) => legalisePasses.includes(pass)) + 1;
  return passes.slice(0, end).flatMap((pass) => STAND_INS.get(pass.name) ?? pass);
}

/** Takes a program that the target has accepted. */
export function loadLowered(linked: readonly Module[], options: Options, running: InterpreterOptions): Executable {
  const started = startCompilation(everything, options);
  // The rasteriser has OpenGL's conventions, whatever the target has.
  const compilation = { ...started, profile: { ...started.profile, conventions: openGlConventions } };
  const modules = runPasses(
    [...languagePasses(linked, compilation), ...passesToRun(compilation.backEnd.passes)],
    linked,
    compilation,
  );
  return loadModules(modules, running, cargoOf(compilation));
}
