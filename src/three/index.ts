// `lowbeam/three`: doubles and 64-bit integers for three.js's WebGLRenderer. Everything exported here is kept in every
// later release.

export { setWideAttribute, type WideArray } from './attributes.ts';
export { LowbeamMaterial, type LowbeamMaterialParameters } from './material.ts';
