import { linkSources } from '../../src/compiler/build-program.ts';
import { everything } from '../../src/compiler/everything.ts';
import { runStage, type StageRun } from '../../src/execute/run.ts';

/** Runs a fragment shader that writes `result`, and gives that output for each invocation. */
export function results(declarations: string, body: string, run?: StageRun, type = 'vec4') {
  const source = `#version 460
    #extension GL_ARB_gpu_shader_int64 : enable
    out ${type} result;
    ${declarations}
    void main() { ${body} }`;
  const [module] = linkSources(everything, [{ source, stage: 'fragment' }], {});
  return runStage(module, run).outputs.map((outputs) => outputs?.result);
}

export const each = (name: string, values: readonly (number | number[])[]) => ({
  inputs: values.map((value) => ({ [name]: value })),
});
