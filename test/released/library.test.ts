// Every export and every option of the release is still there, and still works. This imports the built package, as a
// user's program does. The host helpers are put to work in reflections.test.ts.

import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { CompileError, check, compile, link, profileOf } from 'lowbeam';
import { dispatch, ExecutionError, render, runShaderTest } from 'lowbeam/execute';
import { rollup } from 'rollup';
import { build as viteBuild } from 'vite';
import { describe, expect, test } from 'vitest';
import webpack from 'webpack';
import { useFolder, writeFiles } from '../support/folders.ts';
import { OPTION_EFFECTS } from './option-effects.ts';
import { readStored } from './stored.ts';

const { entries, options } = readStored('surface');
const folder = useFolder();
const RED = 'uniform float red; void main() { gl_FragColor = vec4(red, 0.0, 0.0, 1.0); }';

test.for(Object.keys(entries))('%s has its exports', async (entry) => {
  const exported = await import(entry);
  expect(entries[entry].values.filter((name) => typeof exported[name] !== 'function')).toEqual([]);
});

test('the types are there, and take what they took', () => {
  const imports = Object.entries(entries).map(
    ([entry, { types }], index) =>
      `import type { ${types.map((name) => `${name} as ${name}${index}`)} } from '${entry}';`,
  );
  const uses = Object.values(OPTION_EFFECTS).map(
    ({ base, change }) => `compile('', ${JSON.stringify({ ...base, ...change })}).code.trim();`,
  );
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: 'preserve',
    skipLibCheck: true,
    types: ['lowbeam/client'],
  };
  writeFiles(folder, {
    'typed.ts': [
      ...imports,
      "import { compile } from 'lowbeam';",
      "import { reflection } from './a.frag';",
      'reflection.uniforms[0].name.trim();',
      ...uses,
    ].join('\n'),
    'tsconfig.json': JSON.stringify({ compilerOptions, files: ['typed.ts'] }),
  });
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(process.cwd(), join(folder, 'node_modules/lowbeam'), 'junction');
  const { status, stdout } = spawnSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', folder], {
    encoding: 'utf8',
  });
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
});

test.for(options)('the option %s has its effect', (name) => {
  const { source, base, change, shows } = OPTION_EFFECTS[name];
  const outcome = (given): string => {
    try {
      return JSON.stringify(compile(source, given));
    } catch (error) {
      if (error instanceof CompileError) return 'refused';
      throw error;
    }
  };
  expect(Object.keys(change)).toEqual([name]);
  expect(outcome(base)).not.toMatch(shows);
  expect(outcome({ ...base, ...change })).toMatch(shows);
});

describe('lowbeam', () => {
  test('compile and link give their fields', () => {
    const number = expect.any(Number);
    const shader = {
      code: expect.stringContaining('void main'),
      stats: { instructions: number, temporaries: number, constants: number },
      lowerings: [{ operation: 'floor.float', rule: expect.any(String), uses: 1, cost: number }],
    };
    const source = RED.replace('(red', '(floor(red)');
    const given = { target: 'webgl2', lower: ['floor'] };
    const whole = { reflection: { version: 1, uniforms: [{ name: 'red' }] }, warnings: [] };
    expect(compile(source, { ...given, fileName: 'a.frag' })).toMatchObject({ ...shader, ...whole });
    const linked = link([{ source, stage: 'fragment', language: 'glsl' }], given);
    expect(linked).toMatchObject({ fragment: shader, ...whole });
  });

  test('check gives what compile throws', () => {
    const source = 'void main() {\n  gl_FragColor = nothing;\n}';
    const place = { fileName: 'a.frag', line: 2, column: 18, sourceLine: '  gl_FragColor = nothing;' };
    const diagnostics = check(source, { fileName: 'a.frag' });
    expect(diagnostics).toMatchObject([{ severity: 'error', message: expect.stringContaining('nothing'), ...place }]);
    const attempt = () => compile(source, { fileName: 'a.frag', target: 'webgl2' });
    expect(attempt).toThrow(CompileError);
    expect(attempt).toThrow(expect.objectContaining({ diagnostics }));
  });

  test.for(['webgl2', 'webgl1', 'webgpu', 'glsl330', 'essl310', 'tgsi', 'arb', 'r300', 'r500'])(
    'profileOf gives a copy that stands for %s',
    (target) => {
      const profile = profileOf(target);
      expect(profile).toMatchObject({ version: 1, name: target, output: readStored(`profiles/${target}`).output });
      const { code } = compile(RED, { stage: 'fragment', target: profile });
      profile.fragment.costs = {};
      expect(compile(RED, { stage: 'fragment', target }).code).toBe(code);
    },
  );
});

describe('lowbeam/execute', () => {
  test('render draws', () => {
    const source =
      'uniform sampler2D t; uniform float x; void main() { gl_FragColor = texture2D(t, vec2(x)).bgra * x; }';
    const textures = { t: { width: 1, height: 1, data: Uint8Array.of(20, 40, 60, 80) } };
    const progress = [];
    const given = { width: 1, height: 1, uniforms: { x: 0.5 }, textures, onProgress: (done) => progress.push(done) };
    expect([...render(source, given).data]).toEqual([30, 20, 10, 40]);
    expect(progress.at(-1)).toBe(1);
    expect(() => render(source, { ...given, width: 0 })).toThrow(ExecutionError);
  });

  test('dispatch writes buffers in place', () => {
    const source = `#version 430
      layout(local_size_x = 1) in;
      buffer Data { uint data[]; };
      uniform uint scale;
      void main() { data[gl_GlobalInvocationID.x] *= scale; }`;
    const data = Uint32Array.of(1, 2, 3);
    dispatch(source, { workgroups: [2], uniforms: { scale: 7 }, buffers: { Data: data } });
    expect([...data]).toEqual([7, 14, 3]);
  });

  test('runShaderTest tells a pass from a failure', () => {
    const text = (red) =>
      `[require]\nGLSL >= 1.10\n[vertex shader passthrough]\n[fragment shader]\n${RED}\n[test]\nuniform float red ${red}\ndraw rect -1 -1 2 2\nprobe rgb 1 1 1 0 0\n`;
    expect([1, 0].map((red) => runShaderTest(text(red)).outcome)).toEqual(['pass', 'fail']);
  });
});

/** Each bundles `input` as a module, in the file `output`. */
const BUNDLERS = {
  esbuild: (plugin, input, output) =>
    build({ entryPoints: [input], outfile: output, bundle: true, format: 'esm', plugins: [plugin] }),
  rollup: async (plugin, input, output) => (await rollup({ input, plugins: [plugin] })).write({ file: output }),
  vite: (plugin, input, output) =>
    viteBuild({
      configFile: false,
      logLevel: 'error',
      root: folder,
      plugins: [plugin],
      build: { outDir: join(output, '..'), lib: { entry: input, formats: ['es'], fileName: () => 'bundle.mjs' } },
    }),
  webpack: (plugin, input, output) =>
    new Promise((resolve, reject) => {
      const place = { path: join(output, '..'), filename: 'bundle.mjs', library: { type: 'module' } };
      const settings = { mode: 'none', entry: input, output: place, experiments: { outputModule: true } };
      webpack({ ...settings, plugins: [plugin] }, (error, stats) => (error ? reject(error) : resolve(stats)));
    }),
};

test.for(Object.keys(BUNDLERS))('lowbeam/%s compiles an import', async (name) => {
  const root = join(folder, name);
  writeFiles(root, {
    'main.js': "export { code, reflection } from './a.frag';",
    'a.frag': '#include "red.glsl"\n',
    'library/red.glsl': RED,
  });
  const { default: lowbeam } = await import(/* @vite-ignore */ `lowbeam/${name}`);
  const plugin = lowbeam({ target: 'webgpu', includeFolders: [join(root, 'library')], types: true });
  const output = join(root, 'out/bundle.mjs');
  await BUNDLERS[name](plugin, join(root, 'main.js'), output);
  const { code, reflection } = await import(pathToFileURL(output).href);
  expect(code).toContain('@fragment');
  expect(reflection.uniforms).toMatchObject([{ name: 'red' }]);
  expect(readFileSync(join(root, 'a.frag.d.ts'), 'utf8')).toContain('red');
});
