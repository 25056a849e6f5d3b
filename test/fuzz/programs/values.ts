// The types and values of generated programs. They share no code with the compiler, so they can judge its front end.
// Every scalar is a whole number, held as a bigint, and everything else is an array of its members.

import { times } from '../random.ts';

/** The program would leave the range in which every target is exact, or run too long. Its seed is passed over. */
export class OutOfRange extends Error {}

const PREFIXES = { bool: 'b', int: 'i', uint: 'u', float: '', double: 'd', int64_t: 'i64', uint64_t: 'u64' };
const SUFFIXES = { int: '', uint: 'u', float: '.0', double: '.0lf', int64_t: 'l', uint64_t: 'ul' };
const LARGEST_EXACT = 1n << 14n;

export const isReal = (scalar) => scalar === 'float' || scalar === 'double';
export const isUnsigned = (scalar) => scalar.startsWith('u');
export const bitsOf = (scalar) => (scalar.includes('64') ? 64 : 32);

export function vector(scalar, size = 1) {
  if (size === 1) return { kind: 'vector', name: scalar, scalar, size };
  return {
    kind: 'vector',
    name: `${PREFIXES[scalar]}vec${size}`,
    scalar,
    size,
    members: times(size, () => vector(scalar)),
  };
}

export function matrix(scalar, columns, rows) {
  const name = `${PREFIXES[scalar]}mat${columns}${rows === columns ? '' : `x${rows}`}`;
  return { kind: 'matrix', name, scalar, columns, rows, members: times(columns, () => vector(scalar, rows)) };
}

export function array(element, length) {
  return { kind: 'array', name: element.name.replace(/\[|$/, `[${length}]$&`), members: times(length, () => element) };
}

export const BOOL = vector('bool');
export const INT = vector('int');
export const FLOAT = vector('float');

export const fill = (type, make) => type.members?.map((member) => fill(member, make)) ?? make(type.scalar);

/** Applies `operate` lane by lane, and repeats scalars to fit. */
export function lanewise(operate, ...values) {
  const widest = values.find(Array.isArray);
  if (!widest) return BigInt(operate(...values));
  return widest.map((_, index) => lanewise(operate, ...values.map((value) => value[index] ?? value)));
}

export const scalarsOf = (value) => [value].flat(Infinity);

/** What a machine keeps of an exact result. Without `wraps`, integers may be held in floats. */
export function fit(scalar, value, wraps) {
  return lanewise((lane) => {
    if (scalar === 'bool') return lane !== 0n;
    if (wraps && !isReal(scalar)) return BigInt[isUnsigned(scalar) ? 'asUintN' : 'asIntN'](bitsOf(scalar), lane);
    if (lane > LARGEST_EXACT || lane < -LARGEST_EXACT) throw new OutOfRange();
    return lane;
  }, value);
}

export function spell(type, value) {
  if (type.members) return `${type.name}(${type.members.map((member, at) => spell(member, value[at])).join(', ')})`;
  if (type.scalar === 'bool') return `${value !== 0n}`;
  const text = `${value}${SUFFIXES[type.scalar]}`;
  return value < 0n ? `(${text})` : text;
}

/** The parts of a value that a host sets one at a time. */
export function leavesOf(name, type, value) {
  if (type.scalar) return [{ name, type, value }];
  return type.members.flatMap((member, at) =>
    leavesOf(type.fields ? `${name}.${type.fields[at]}` : `${name}[${at}]`, member, value[at]),
  );
}

export const contains = (type, test) => test(type) || !!type.members?.some((member) => contains(member, test));
