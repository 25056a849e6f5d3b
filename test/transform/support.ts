// Builds IR by hand, in the forms that a front end for WGSL gives, and takes it through the whole compiler.

import { expect } from 'vitest';
import { listingsOf } from '../../src/back/registers/radeon/listing.ts';
import { buildProgram, emitProgram, linkSources, startCompilation } from '../../src/compiler/build-program.ts';
import { everything } from '../../src/compiler/everything.ts';
import { loadModules } from '../../src/execute/host/direct.ts';
import { loadGlsl } from '../../src/execute/host/load-glsl.ts';
import { loadRegisters } from '../../src/execute/host/load-registers.ts';
import { readBack } from '../../src/execute/host/read-back.ts';
import { ProgramState } from '../../src/execute/host/state.ts';
import { Rasteriser } from '../../src/execute/raster/rasteriser.ts';
import { Builder } from '../../src/ir/builder.ts';
import { openGlConventions, shaderConventions } from '../../src/ir/conventions.ts';
import { SourceFile } from '../../src/ir/diagnostics.ts';
import { vec4Type, voidType } from '../../src/ir/types.ts';
import { validate } from '../../src/ir/validate.ts';
import { combineSamplers } from '../../src/transform/combine-samplers.ts';
import { removeReferenceParameters } from '../../src/transform/remove-reference-parameters.ts';
import { sliceEntryPoint } from '../../src/transform/slice-entry-point.ts';
import { runOnFiles } from '../back/glsl/support.ts';
import { validateWithNaga } from '../back/wgsl/support.ts';
import { findProgram } from '../support/programs.ts';

const glslang = findProgram('glslangValidator');
const file = new SourceFile('\n'.repeat(10_000), 'sketch');

export const struct = (name, fields) => ({
  kind: 'struct',
  name,
  fields: fields.map(([name, type, qualifiers = {}]) => ({ name, type, qualifiers })),
});

export const value = (name, type, qualifiers = {}) => ({ name, type, qualifiers, direction: 'in' });

export const pointer = (name, type, storage, writable = storage !== 'uniform') => ({
  name,
  type,
  refersTo: { storage, writable },
});

/** A module under construction. The nth procedure stands on line n. */
export class Sketch {
  b = new Builder();
  module = {
    stage: 'fragment',
    settings: { language: 'sketch' },
    conventions: shaderConventions(openGlConventions),
    variables: [],
    procedures: [],
    entries: [],
    entryPoints: [],
    span: { file, offset: 0 },
  };

  /** Gives its reference. */
  global(name, type, storage, rest = {}) {
    const variable = { name, type, storage, qualifiers: {}, span: this.module.span, ...rest };
    this.module.variables.push(variable);
    return this.b.reference(variable);
  }

  /** `emit` gets a reference to each parameter, and gives the result if there is one. */
  procedure(name, declared, emit, resultQualifiers?) {
    const { b } = this;
    const span = { file, offset: this.module.procedures.length };
    const parameters = declared.map((each) => ({ storage: 'parameter', qualifiers: {}, span, ...each }));
    let result = voidType;
    b.span = span;
    const body = b.body(() => {
      const returned = emit(...parameters.map((parameter) => b.reference(parameter)));
      result = returned?.type ?? voidType;
      if (result !== voidType) b.return(returned);
    });
    const procedure = { name, parameters, result, resultQualifiers, body, span };
    this.module.procedures.push(procedure);
    return procedure;
  }

  entry(stage, name, declared, emit, resultQualifiers?) {
    const procedure = this.procedure(name, declared, emit, resultQualifiers);
    this.module.entries.push(procedure);
    this.module.entryPoints.push({ name, stage, ...(stage === 'compute' && { workgroupSize: [4, 1, 1] }) });
    return procedure;
  }

  /** Adds a vertex entry point that passes its attribute on, and a fragment one that gives the colour from `emit`. */
  paint(emit) {
    const corner = value('corner', vec4Type, { location: 0 });
    this.entry('vertex', 'cover', [corner], (input) => this.b.load(input), { builtIn: 'position' });
    this.entry('fragment', 'paint', [], emit, { location: 0 });
    return this;
  }

  /** Those of a compiler that also reads the language `sketch`, in which every source is this module. */
  get parts() {
    const read = () => {
      validate(this.module);
      return this.module;
    };
    const language = { name: 'sketch', read, sliceEntryPoint, passes: [removeReferenceParameters, combineSamplers] };
    return { ...everything, languages: [...everything.languages, language] };
  }

  /** Checks the text with naga or glslang, where one of them reads it. */
  compile(target, wanted = BOTH_STAGES, options = {}) {
    const program = buildProgram(this.parts, sourcesFor(wanted), { target, ...options });
    const stages = ['vertex', 'fragment', 'compute'].filter((stage) => program[stage]);
    if (target === 'webgpu') for (const stage of stages) validateWithNaga(program[stage].code);
    else if (glslang && GLSL_TARGETS.includes(target)) {
      const files = Object.fromEntries(stages.map((stage) => [`a.${stage.slice(0, 4)}`, program[stage].code]));
      expect(runOnFiles(glslang, files, ['-l']), Object.values(files).join('\n')).toMatchObject({ status: 0 });
    }
    return program;
  }

  /** As it is written, or as the executor reads the target's output back. */
  load(target?, wanted = BOTH_STAGES) {
    if (!target) return loadModules(linkSources(this.parts, sourcesFor(wanted), {}), {});
    const program = this.compile(target, wanted);
    const emitted = wanted.map(({ stage }) => ({ source: program[stage].code, stage }));
    if (GLSL_TARGETS.includes(target)) return loadGlsl(readBack(emitted), program.reflection, {});
    // A Radeon's slots are not in its text, but in the tables of the compile.
    const compilation = startCompilation(this.parts, { target });
    emitProgram(linkSources(this.parts, sourcesFor(wanted), {}), compilation);
    return loadRegisters(emitted, program.reflection, compilation.profile.vertex, listingsOf(compilation), {});
  }
}

export const BOTH_STAGES = [{ stage: 'vertex' }, { stage: 'fragment' }];
export const GLSL_TARGETS = ['webgl2', 'webgl1', 'glsl330', 'essl310'];
/** Every target whose output the executor reads, after `undefined` for the IR as it is written. */
export const RUNNABLE = [undefined, ...GLSL_TARGETS, 'tgsi', 'arb', 'r300', 'r500'];

export const sourcesFor = (wanted) => wanted.map((each) => ({ source: 'sketch', language: 'sketch', ...each }));

const CORNERS = [
  [-1, -1, 0, 1],
  [3, -1, 0, 1],
  [-1, 3, 0, 1],
];

/** Draws one pixel, and gives its bytes. The attribute `corner` covers it. */
export function drawPixel(executable, { uniforms = {}, textures = {}, attributes = {} } = {}) {
  const state = new ProgramState(executable);
  for (const [name, texture] of Object.entries(textures)) state.bind(name, texture);
  for (const [name, lanes] of Object.entries(uniforms)) state.set(name, lanes);
  state.flush(1);
  const surface = { width: 1, height: 1, data: new Uint8Array(4) };
  const feed = (invocation, corner) =>
    executable.setAttributes(invocation, (name) => (name === 'corner' ? CORNERS[corner] : attributes[name]));
  new Rasteriser(executable.stages.vertex, executable.stages.fragment, surface).draw([[0, 1, 2]], feed, [[0, 0, 1, 1]]);
  return [...surface.data];
}

/** The diagnostic that `action` throws. */
export function refusal(action) {
  try {
    action();
  } catch (error) {
    if (!error.diagnostics) throw error;
    return error.diagnostics[0];
  }
  throw new Error('nothing was refused');
}
