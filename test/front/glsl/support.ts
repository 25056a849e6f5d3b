// Reads and runs GLSL for the front end's tests.

import { linkSources } from '../../../src/compiler/build-program.ts';
import { everything } from '../../../src/compiler/everything.ts';
import { runStage } from '../../../src/execute/run.ts';
import { readGlsl } from '../../../src/front/glsl/index.ts';
import { CompileError, Report } from '../../../src/ir/diagnostics.ts';
import { type Module, walkModule } from '../../../src/ir/module.ts';
import { validate } from '../../../src/ir/validate.ts';

/** Whatever is accepted must also be valid IR. */
export function read(source, { stage = 'fragment', fileName = undefined, ...options } = {}) {
  const report = new Report();
  let module: Module | undefined;
  try {
    module = readGlsl({ source, stage, fileName }, options, report);
    if (!report.failed) validate(module);
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
  }
  const of = (wanted) => report.diagnostics.filter(({ severity }) => severity === wanted);
  return { module, errors: of('error'), warnings: of('warning') };
}

export const messages = (source, options = {}) => read(source, options).errors.map(({ message }) => message);

export function accepted(source, options = {}) {
  const { module, errors } = read(source, options);
  if (errors.length > 0) throw new CompileError(errors);
  return module;
}

export const variable = (module, name) => module.variables.find((candidate) => candidate.name === name);

export function nodesOf(module, kind) {
  const nodes = [];
  walkModule(module, (node) => node.kind === kind && nodes.push(node));
  return nodes;
}

/** The outputs of one run of a whole shader. */
export function outputs(source, { stage = 'fragment', ...options } = {}, run = {}) {
  accepted(source, { stage, ...options });
  return runStage(linkSources(everything, [{ source, stage }], options)[0], run).outputs[0];
}

/** What `body` leaves in `result`. The uniforms `one` and `two` keep it from being folded away. */
export function compute(body, declarations = '') {
  const source = `#version 450
#extension GL_ARB_gpu_shader_int64 : require
uniform int one, two;
out vec4 result;
${declarations}
void main() { ${body} }`;
  return outputs(source, {}, { uniforms: { one: 1, two: 2 } }).result;
}
