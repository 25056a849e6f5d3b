// Every operation, each exported under its own name. The Builder has a method for each.

export * from './operations/arithmetic.ts';
export * from './operations/bits.ts';
export * from './operations/conversions.ts';
export * from './operations/geometry.ts';
export * from './operations/opcodes.ts';
export * from './operations/packing.ts';
export * from './operations/transcendental.ts';
