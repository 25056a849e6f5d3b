import { expect, test } from 'vitest';
import { limits } from '../../../src/ir/limits.ts';
import { compute, messages } from './support.ts';

const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');
const inMain = (body) => `#version 450\nuniform bool c; uniform float u;\nvoid main() { float x; ${body}; }`;
const doubling = (count) => `struct S0 { float x; };${repeat(count, (i) => `struct S${i + 1} { S${i} a, b; };`)}`;

test('a sum of 5,000 terms', () => {
  expect(compute(`result.x = one${' + two'.repeat(5000)};`)[0]).toBe(10001);
});

test.each([0, 23, 24, 25, 1999, 2000])('a chain of 2,000 else-ifs takes branch %i', (wanted) => {
  const chain = repeat(2000, (index) => `if (${wanted} * one <= ${index}) result.x += ${index}; else `);
  expect(compute(`${chain} result.x = 2000;`)[0]).toBe(wanted);
});

test.each([
  ['parentheses', (n) => inMain(`x = ${'('.repeat(n)}u${')'.repeat(n)}`)],
  ['calls', (n) => inMain(`x = ${'abs('.repeat(n)}u${')'.repeat(n)}`)],
  ['signs', (n) => inMain(`x = ${'- '.repeat(n)}u`)],
  ['swizzles', (n) => inMain(`x = u${'.x'.repeat(n)}`)],
  ['choices', (n) => inMain(`${'c ? '.repeat(n)}x++${' : u'.repeat(n)}`)],
  ['loops', (n) => inMain(`${'while (c) '.repeat(n)}x++`)],
  ['macro arguments', (n) => `#define F(a) a\nint x = ${'F('.repeat(n)}1${')'.repeat(n)};`],
  ['conditions', (n) => `#if ${'!'.repeat(n)}1\n#endif`],
  ['structs', (n) => `struct S0 { float x; };${repeat(n, (i) => `struct S${i + 1} { S${i} x; };`)}`],
])('nested %s are read up to the limit, and refused far past it', (_, make) => {
  expect(messages(make(limits.nesting - 6))).toEqual([]);
  expect(messages(make(20_000))).toEqual([expect.stringContaining('the limit of')]);
});

test.each([
  ['sourceLength', () => ' '.repeat(limits.sourceLength + 1)],
  ['tokens', () => `#define A0\n${repeat(60, (i) => `#define A${i + 1} A${i} A${i}\n`)}A60`],
  ['operations', () => `${doubling(12)} S12 a, b; void f() { ${'a == b;'.repeat(100)} }`],
  ['includeDepth', () => '#include "a"'],
  ['arrayLength', () => 'float a[2000000000];'],
  ['typeSize', () => 'mat4 a[1000000];'],
  ['structFields', () => doubling(20)],
  ['overloads', () => repeat(2000, (i) => `void f(float a[${i + 1}]);`)],
])('the limit on %s', (name, make) => {
  const include = (path) => ({ source: `#include "${path}a"`, fileName: path });
  expect(messages(make(), { include })).toEqual([expect.stringContaining(`the limit of ${limits[name]}`)]);
});
