// `lowbeam/execute`: runs shaders on the CPU, as they are written or as they are compiled for a target.

export { type DispatchOptions, dispatch } from './compute.ts';
export { ExecutionError } from './error.ts';
export { type Picture, type RenderOptions, render } from './render.ts';
export { runShaderTest, type TestOptions, type TestResult } from './shader-test/run-shader-test.ts';
export type { Level, Sampling, Texture } from './textures/texture.ts';
