// `lowbeam/core` as it is built: what a bundler keeps of it, and that it compiles as `lowbeam` does.

import { readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import { buildSync } from 'esbuild';
import * as lowbeam from 'lowbeam';
import * as core from 'lowbeam/core';
import { expect, test } from 'vitest';
import { projectRoot } from '../support/browser.ts';

const { createCompiler, glsl, webgpu, webgl2 } = core;
const example = (name) => ({ source: readFileSync(`${projectRoot}/examples/${name}`, 'utf8'), fileName: name });
const TARGETS = ['webgl2', 'webgl1', 'glsl330', 'essl310', 'webgpu', 'tgsi', 'arb', 'r300', 'r500'];

function outcome({ link }, source, options) {
  try {
    return link([source], options);
  } catch (error) {
    if (!(error instanceof lowbeam.CompileError)) throw error;
    return error.diagnostics;
  }
}

const parts = { ...core };

test.each(TARGETS)('a compiler with only %s gives what the whole one does', (target) => {
  const compiler = createCompiler({ languages: [glsl, core.tgsi, core.arbInput], targets: [parts[target]] });
  for (const source of ['hash.frag', 'mandelbrot.frag', 'rings.tgsi', 'sphere.fp'].map(example))
    expect(outcome(compiler, source, { target })).toEqual(outcome(lowbeam, source, { target }));
});

test.each([
  [['wgsl'], ['webgpu'], 'webgpu'],
  [['wgsl'], ['webgl2'], 'webgl2'],
  [['wgsl', 'glsl'], ['webgpu'], 'webgpu'],
])('a compiler from %s to %s gives what the whole one does', (languages, targets, target) => {
  const compiler = createCompiler({
    languages: languages.map((name) => parts[name]),
    targets: targets.map((name) => parts[name]),
  });
  const source = `@group(0) @binding(0) var<uniform> turn: vec2<f64>;
    @fragment fn paint() -> @location(0) vec4f { return vec4f(f32(sin(turn.x) / turn.y)); }`;
  const sources = [{ source, language: 'wgsl' }];
  if (languages.includes('glsl')) sources.push({ source: 'void main() { gl_Position = vec4(0); }', stage: 'vertex' });
  expect(compiler.link(sources, { target })).toEqual(lowbeam.link(sources, { target }));
});

test('what a compiler was not given is refused by name', () => {
  const { compile, check } = createCompiler({ languages: [glsl], targets: [webgpu, webgl2] });
  const { source } = example('hash.frag');
  expect(() => compile(source, { stage: 'fragment', target: 'r500' })).toThrow(/no target 'r500'.*webgpu, webgl2/);
  expect(() => compile(source, { stage: 'fragment', target: lowbeam.profileOf('r500') })).toThrow(/createCompiler/);
  expect(check(example('rings.tgsi').source)[0].message).toMatch(/no language 'tgsi'/);
  expect(compile(source, { stage: 'fragment', target: lowbeam.profileOf('essl310') }).code).toMatch(/^#version 310 es/);
  expect(() => createCompiler({ languages: ['glsl'], targets: [webgpu] })).toThrow(/`languages` takes/);
});

test("either entry's CompileError catches the other's, and no other error", () => {
  const errors = [new core.CompileError([]), new lowbeam.CompileError([]), new WebAssembly.CompileError(), new Error()];
  for (const { CompileError } of [core, lowbeam])
    expect(errors.map((error) => error instanceof CompileError)).toEqual([true, true, false, false]);
  class Own extends core.CompileError {}
  expect([new Own([]), errors[0]].map((error) => error instanceof Own)).toEqual([true, false]);
});

function bundledFiles(language, target) {
  const contents = `import { createCompiler, ${language}, ${target} } from 'lowbeam/core';
    export default createCompiler({ languages: [${language}], targets: [${target}] });`;
  const stdin = { contents, resolveDir: projectRoot };
  const { metafile, warnings } = buildSync({ stdin, bundle: true, format: 'esm', write: false, metafile: true });
  expect(warnings).toEqual([]);
  const files = Object.entries(Object.values(metafile.outputs)[0].inputs).filter(([, file]) => file.bytesInOutput > 0);
  return files.map(([path]) => path);
}

const bundledFolders = (language, target) =>
  [...new Set(bundledFiles(language, target).flatMap((path) => /(front|back)\/\w+/.exec(path)?.[0] ?? []))].sort();

test('only a bundle from WGSL to WebGPU does without the linker', () => {
  const linking = (...names) =>
    bundledFiles(...names).filter((path) => /link-program|common-passes|settle-interface/.test(path));
  expect(linking('wgsl', 'webgpu')).toEqual([]);
  expect(linking('wgsl', 'webgl2')).toHaveLength(3);
});

test.each([
  ['glsl', 'webgpu', ['back/source', 'back/wgsl', 'front/glsl', 'front/opengl']],
  ['tgsiInput', 'webgl2', ['back/glsl', 'back/source', 'front/assembly', 'front/opengl', 'front/tgsi']],
  ['wgsl', 'webgpu', ['back/source', 'back/wgsl', 'front/wgsl']],
  ['arbInput', 'r300', ['back/registers', 'front/arb', 'front/assembly', 'front/opengl']],
])('a bundle of %s and %s holds no other front end or back end', (language, target, folders) => {
  expect(bundledFolders(language, target)).toEqual(folders);
});

// In a bundle of its own, since a bundler might drop the routine that the folder runs.
test.each(['', 'webgpu'])('a bundle with the targets [%s] folds a function of doubles', (targets) => {
  const contents = `import { createCompiler, glsl, webgpu } from 'lowbeam/core';
    export default createCompiler({ languages: [glsl], targets: [${targets}] });`;
  const stdin = { contents, resolveDir: projectRoot };
  const [{ text }] = buildSync({ stdin, bundle: true, format: 'iife', globalName: 'bundle', write: false }).outputFiles;
  const { check } = runInNewContext(`${text}; bundle.default`);
  const source = `#version 450
    #extension GL_LOWBEAM_wide_math : require
    float sizeIsPositive[sin(1e300lf) == -0.8178819121159085lf ? 1 : 0];`;
  expect(check(source, { stage: 'fragment' })).toHaveLength(0);
});
