// What a preset's host adds or decides as it draws.

import { describe, expect, test } from 'vitest';
import { check, compile } from '../../../src/compiler/index.ts';

const messages = (source, options) => check(source, options).map(({ line, message }) => `${line}: ${message}`);

describe('three, ahead of time', () => {
  const three = { stage: 'vertex', preset: 'three', target: 'webgl2' };

  test.each([
    ['#ifdef USE_INSTANCING', 'USE_INSTANCING'],
    ['#ifndef FLAT_SHADED', 'FLAT_SHADED'],
    ['#if NUM_DIR_LIGHTS > 0', 'NUM_DIR_LIGHTS'],
    ['#if 0\n#elif defined(USE_FOG)', 'USE_FOG'],
    ['#define LAMPS NUM_POINT_LIGHTS\n#if LAMPS', 'NUM_POINT_LIGHTS'],
  ])('warns of %s', (directive, macro) => {
    const line = directive.split('\n').length;
    expect(messages(`${directive}\n#endif\nvoid main() {}`, three)).toContainEqual(
      expect.stringMatching(`^${line}: '${macro}' counts as undefined.*lowbeam/three`),
    );
  });

  test.each([
    ['#ifdef USE_WAVES', {}],
    ['#ifdef USE_INSTANCING', { defines: { USE_INSTANCING: '' } }],
    ['#undef USE_INSTANCING\n#ifdef USE_INSTANCING', {}],
    ['#if 0\n#ifdef USE_INSTANCING\n#endif', {}],
    ['#ifdef USE_INSTANCING', { preset: 'webgl' }],
  ])('is silent on %s with %o', (directive, options) => {
    expect(messages(`${directive}\n#endif\nvoid main() {}`, { ...three, ...options })).toEqual([]);
  });

  test('a chunk that depends on the scene leads to the material', () => {
    expect(messages('#include <fog_pars_vertex>', three)).toEqual([expect.stringContaining("'lowbeam/three'")]);
  });

  test("three's functions are refused where three does not define them", () => {
    const source = 'void main() {\n#include <colorspace_fragment>\n}';
    expect(() => compile(source, { stage: 'fragment', preset: 'three', target: 'webgpu' })).toThrow(/only in GLSL/);
  });
});

describe('Shadertoy', () => {
  const toy = (body, options) =>
    compile(`void mainImage(out vec4 c, vec2 p) { c = ${body}; }`, {
      preset: 'shadertoy',
      target: 'webgl2',
      ...options,
    }).code;

  test('alpha is 1 unless it is kept', () => {
    expect(toy('vec4(0.25)')).toMatch(/vec4\(.*, 1\.0\)/);
    expect(toy('vec4(0.25)', { keepAlpha: true })).not.toContain('1.0');
  });

  test('__VERSION__ is 300', () => {
    expect(toy('vec4(__VERSION__)')).toContain('300.0');
  });
});
