// `lowbeam/radeon`: what a driver for the R300 or R500 needs beside `binary`. It imports none of the compiler's passes.
// Everything exported here is kept in every later release.

export { DecodeError } from '../back/registers/radeon/words/bit-fields.ts';
export { type Disassembly, disassemble } from './disassemble.ts';
export { encodeConstants } from './encode-constants.ts';
