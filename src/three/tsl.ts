// `lowbeam/three/tsl`: a library's functions as nodes for three.js's WebGPURenderer, without the compiler. Everything
// exported here is kept in every later release.

export { setWideAttribute, type WideArray } from './attributes.ts';
export { functionNode, type Library } from './function-node.ts';
export { type WideUniform, WideValue, wideAttribute, wideUniform } from './wide-values.ts';
