// The host side. It imports only types from the compiler, and everything exported here is kept in every later release.

export { type EncodedUniforms, encodeUniforms } from './encode-uniforms.ts';
export type { Scalar } from './words.ts';
