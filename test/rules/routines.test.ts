// Routines are compiled with the package, and must come back from their encoded form as the same code.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { compileRoutines } from '../../scripts/routines/compile-routines.ts';
import { compilerOf } from '../../src/compiler/create-compiler.ts';
import { everything } from '../../src/compiler/everything.ts';
import { callable } from '../../src/execute/run.ts';
import { glslLanguage } from '../../src/front/glsl/index.ts';
import { Report } from '../../src/ir/diagnostics.ts';
import * as op from '../../src/ir/operations.ts';
import { range, uintType } from '../../src/ir/types.ts';
import { validate } from '../../src/ir/validate.ts';
import { ruleModule } from '../../src/lower/trial.ts';
import { exact, routine } from '../../src/pipeline/rule.ts';
import mixing from './library/mixing.glsl';
import shared from './library/shared.glsl';

const row = routine('mixed', op.borrow, 'uint', exact, mixing, 'mixed');

test('a routine computes what its source does', () => {
  const source = '#version 450\n#extension GL_ARB_gpu_shader_int64 : require\n#include "mixing.glsl"\n';
  const include = (fileName) => ({
    fileName,
    source: readFileSync(new URL(`library/${fileName}`, import.meta.url), 'utf8'),
  });
  const read = glslLanguage.read({ source, stage: 'fragment' }, { include }, new Report(), {});
  const original = callable({ ...read, entries: read.procedures.slice(-1) });
  const module = ruleModule(row, [uintType, uintType]);
  validate(module);
  const decoded = callable(module);
  const operands = range(200).map((index) => [[Math.imul(index, 0x9e3779b1) >>> 0], [index]]);
  const results = operands.map((lanes) => decoded.call(...lanes)[0]);
  expect(results).toEqual(operands.map((lanes) => original.call(...lanes)[0]));
  expect(new Set(results).size).toBeGreaterThan(150);
});

test('files share their routines and their tables', () => {
  expect(Object.keys(mixing.routines)).toEqual(['swap', 'mixed']);
  expect(mixing.includes).toEqual([shared]);
  const { variables, procedures } = ruleModule(row, [uintType, uintType]);
  expect(variables.map(({ name }) => name)).toEqual(['FACTORS', 'STEPS']);
  expect(procedures.filter(({ name }) => name === 'halves')).toHaveLength(1);
});

test.for(['webgpu', 'webgl2', 'tgsi'] as const)('a table of 64-bit integers reaches %s', (target) => {
  const targets = everything.targets.map((definition) => ({
    ...definition,
    rules: [row, ...definition.rules.filter(({ operation }) => operation !== row.operation)],
  }));
  const source = `#version 450
uniform uvec2 u;
out uvec2 o;
void main() { o.x = usubBorrow(u.x, u.y, o.y); }`;
  const { compile } = compilerOf({ ...everything, languages: [glslLanguage], targets });
  const { code, lowerings } = compile(source, { stage: 'fragment', target });
  expect(lowerings.map(({ rule }) => rule)).toContain('mixed');
  expect(code).toMatch(target === 'tgsi' ? /4294967295/ : /FACTORS\[/);
});

test.for([
  ['float count; float next() { return count++; }', /the global variable 'count'/],
  ['float f(float x) { return x; }\nint f(int x) { return x; }', /another routine named 'f'/],
  ['float f(float x);\nfloat g(float x) { return f(x); }', /'f' has no body/],
  ['float f(float x) { if (x < 0.0) discard; return x; }', /cannot use .*discard/],
  ['float f(float x) { return y; }', /bad\.glsl:1/],
] as const)('the build refuses %s', ([source, message]) => {
  const folder = mkdtempSync(join(tmpdir(), 'lowbeam-routines-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'bad.glsl'), source);
  expect(() => compileRoutines(join(folder, 'bad.glsl'))).toThrow(message);
});
