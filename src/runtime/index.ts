// The host side. It imports only types from the compiler, and everything exported here is kept in every later release.

export { type BufferValues, decodeBuffer, encodeBuffer } from './buffers.ts';
export type { Scalar } from './encode-lanes.ts';
export { type EncodedUniforms, encodeUniforms } from './encode-uniforms.ts';
export { type CompiledProgram, pairStages } from './pair-stages.ts';
export { type ThreeUniforms, threeUniforms } from './three.ts';
export type { UniformValues } from './uniform-store.ts';
export { encodeVertices, type VertexLayout, vertexLayout } from './vertices.ts';
export { createProgram, setVertexLayout, type WebGLBindings, type WebGLResource } from './webgl.ts';
export {
  bindGroupLayouts,
  createBindings,
  type WebGPUBindings,
  type WebGPUResource,
  workgroupCounts,
} from './webgpu.ts';
