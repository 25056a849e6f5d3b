// Each way into lowbeam, from the packed tarball in an empty folder. The users' files are those of the manual.

import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import { createServer, build as viteBuild } from 'vite';
import { beforeAll, describe, expect, test } from 'vitest';
import { chromiumPath, projectRoot, useBrowser } from '../support/browser.ts';
import { useFolder, writeFiles } from '../support/folders.ts';
import { installLowbeam } from './install.ts';
import { checkerOf, codeBlocks, filesIn, MANUAL } from './markdown.ts';

const root = useFolder();
const run = (command) => spawnSync(command, { cwd: root, shell: true, encoding: 'utf8' });
const succeeds = (command) => {
  const { status, stdout, stderr } = run(command);
  expect({ command, status, said: status ? stdout + stderr : '' }).toEqual({ command, status: 0, said: '' });
  return stdout;
};
const PAGES = ['webgl', 'webgpu', 'three', 'toy', 'fallback', 'wrapped', 'vulkan', 'vulkan-webgl', 'material', 'nodes'];
let packed = [];

beforeAll(() => {
  packed = installLowbeam(root, ['three', 'vite', 'rollup', 'esbuild', 'webpack', 'typescript']);
  cpSync(join(projectRoot, 'examples'), join(root, 'examples'), { recursive: true });
  for (const page of MANUAL) writeFiles(root, filesIn(page));
  writeFiles(root, {
    // Only a resolver finds the first file, and only a look into the folder finds the second.
    'node_modules/shades/package.json': '{ "name": "shades", "exports": { "./quarter": "./src/quarter.glsl" } }',
    'node_modules/shades/src/quarter.glsl': '#pragma once\nconst float quarter = 0.25;',
    'node_modules/shades/src/paint.glsl': '#include "quarter.glsl"\nvec4 paint(float x) { return vec4(x); }',
    'packaged.frag': `#include "shades/quarter"\n#include "shades/src/paint.glsl"
      #ifdef ON\nvoid main() { gl_FragColor = paint(quarter * (SCALE)); }\n#endif`,
    'chunk.glsl': '#include "shades/quarter"\n#include <common>\n// #include "nothing"',
  });
  for (const page of PAGES)
    writeFiles(root, { [`${page}.html`]: `<canvas></canvas><script type="module" src="./${page}.js"></script>` });
});

test('the package holds only what users need', () => {
  expect(packed.filter((path) => !/^(dist\/.*\.(js|d\.ts)|examples\/\w+\.frag)$/.test(path)).sort()).toEqual([
    'LICENSE',
    'README.md',
    'client.d.ts',
    'package.json',
  ]);
});

test("the README's command works", () => {
  expect(succeeds('npx lowbeam compile examples/hash.frag --target webgl2')).toMatch(/^#version 300 es/);
});

const samplesIn = (wanted) =>
  MANUAL.flatMap((page) =>
    codeBlocks(page)
      .filter((block) => checkerOf(page, block) === wanted)
      .map(({ code }) => [page, code]),
  );

test.each(samplesIn('script'))('a script in %s runs', (_, code) => {
  writeFiles(root, { 'snippet.js': code });
  // Each ends by logging something, and its last comment says what.
  expect(succeeds('node snippet.js').trim()).toBe(/\/\/ (.*)\n$/.exec(code)[1]);
});

test('the command finds an include in node_modules, and takes signatures', () => {
  writeFiles(root, {
    'deep/uses.glsl': '#include "shades/src/paint.glsl"\nvec4 paint(vec2 a, vec2 b) { return paint(a.x); }',
  });
  expect(succeeds('npx lowbeam compile deep/uses.glsl -t webgpu --exports "paint(vec2,vec2)" --prefix my_')).toMatch(
    /^fn paint\(a: vec2f.*fn my_paint\(/s,
  );
});

test.each(samplesIn('commands'))('commands in %s run', (_, code) => {
  for (const line of code.trim().split('\n'))
    succeeds(line.replace(/^(npx )?lowbeam/, 'node node_modules/lowbeam/dist/cli.js'));
});

test('imports have types, and a misspelt uniform fails the type check', () => {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: 'preserve',
    target: 'es2022',
    types: ['lowbeam/client'],
  };
  writeFiles(root, {
    'tsconfig.json': JSON.stringify({ compilerOptions, files: ['typed.ts', 'shaders.d.ts', 'imports.ts'] }),
    'imports.ts': `import { code } from './cover.vert'; import { vertex } from './plane.frag?link&preset=three';
      import program from './plane.frag?link&target=webgpu'; import { createBindings } from 'lowbeam/runtime';
      import both from './both.wgsl'; import { compute } from './both.wgsl?target=webgpu';
      export const texts: string[] = [both.vertex.code, compute.code, code, vertex.code, program.fragment.code];
      export const bind = (device: GPUDevice) => createBindings(device, program.reflection).write({ anything: 1 });`,
  });
  expect(run('node node_modules/typescript/bin/tsc').stdout).toMatch(/^typed.ts.*Unused '@ts-expect-error'[^\n]*\n$/);
  succeeds('npx lowbeam compile square.frag --target webgl2 --types');
  succeeds('node node_modules/typescript/bin/tsc');
});

test('a declaration takes whole arrays, structs and vector objects', () => {
  const compilerOptions = { strict: true, noEmit: true, module: 'preserve', target: 'es2022', types: [] };
  writeFiles(root, {
    'lit.json': JSON.stringify({ compilerOptions, files: ['lit.ts'] }),
    'lit.frag': `struct Light { vec3 tint; float power; }; uniform Light lights[2]; uniform vec2 points[2];
      void main() { gl_FragColor = vec4(lights[1].tint * lights[0].power, points[1].x); }`,
    'lit.ts': `import { encodeUniforms } from 'lowbeam/runtime'; import { reflection } from './lit.frag';
      encodeUniforms(reflection, { lights: [{ tint: { r: 1, g: 1, b: 0 } }], points: [{ x: 1, y: 2 }, [3, 4]] });
      encodeUniforms(reflection, { 'lights[1]': { power: 2 }, points: new Float32Array(4) });
      // @ts-expect-error There is no such member.
      encodeUniforms(reflection, { lights: [{ powr: 2 }] });`,
  });
  succeeds('npx lowbeam compile lit.frag --target webgl2 --types');
  succeeds('node node_modules/typescript/bin/tsc --project lit.json');
});

const BUILDS = {
  // Rollup resolves no package by itself.
  rollup: `plugins.push({ name: 'packages', resolveId: (id) => id === 'shades/quarter' ? new URL(import.meta.resolve(id)).pathname : null });
    const bundle = await (await import('rollup')).rollup({ input: entry, plugins }); await bundle.write({ file: out });`,
  esbuild: `await (await import('esbuild')).build({ entryPoints: [entry], bundle: true, format: 'esm', outfile: out, plugins });`,
  webpack: `const config = { mode: 'production', entry, plugins, experiments: { outputModule: true },
      output: { path: process.cwd(), filename: out, library: { type: 'module' } } };
    (await import('webpack')).default(config, (error, stats) => { if (error || stats.hasErrors()) throw error ?? stats.toString(); console.log(stats.toString('errors-warnings')); });`,
};

describe.each(Object.keys(BUILDS))('%s', (bundler) => {
  function build(source, options = '') {
    writeFiles(root, {
      'wrong.frag': 'void main() {\n\n  gl_FragColor = missing;\n}',
      'entry.js': source,
      'build.js': `import lowbeam from 'lowbeam/${bundler}';
        const [entry, out, plugins] = ['./entry.js', '${bundler}.out.js', [lowbeam({ target: 'webgl2', ${options} })]];
        ${BUILDS[bundler]}`,
    });
  }

  test('builds the same import for two targets, without the compiler', async () => {
    build(
      "export { code, reflection } from './square.frag'; export { code as wgsl } from './square.frag?target=webgpu';",
    );
    succeeds('node build.js');
    const file = join(root, `${bundler}.out.js`);
    const { code, wgsl, reflection } = await import(pathToFileURL(file).href);
    expect([code.slice(0, 15), wgsl.includes('@fragment'), reflection.uniforms[0].name]).toEqual([
      '#version 300 es',
      true,
      'root',
    ]);
    expect(readFileSync(file).length).toBeLessThan(6000);
  });

  test('takes a WGSL file as a linked program and as one module', async () => {
    build(`export { default as linked } from './both.wgsl';
      export { default as whole } from './both.wgsl?target=webgpu&minify';`);
    succeeds('node build.js');
    const { linked, whole } = await import(`${pathToFileURL(join(root, `${bundler}.out.js`)).href}?wgsl`);
    expect([linked.vertex.code, linked.fragment.code]).toEqual([
      expect.stringContaining('gl_Position'),
      expect.stringContaining('numbers'),
    ]);
    expect(whole.code).toMatch(/fn cover\(.*fn paint\(/s);
    expect(whole.vertex).toBe(whole.fragment);
  });

  const built = (name) => import(`${pathToFileURL(join(root, `${bundler}.out.js`)).href}?${name}`);

  test("finds an include in a package, through the bundler's resolver or past it", async () => {
    build(
      "export { code } from './packaged.frag?defines=SCALE:2.0+1.0,ON'; export { default as text } from './chunk.glsl';",
    );
    succeeds('node build.js');
    const { code, text } = await built('packaged');
    expect(code).toContain('0.75');
    expect(text).toMatch(
      /^#ifndef (\w+)\n#define \1\n+const float quarter = 0.25;\n+#endif\n+#include <common>\n\/\/ #inc/,
    );
  });

  test('reports an unknown query and an unknown option', () => {
    build("export { code } from './square.frag?double=fast&exclude=x';", 'minfy: true');
    const { status, stdout, stderr } = run('node build.js');
    expect(status).toBe(0);
    expect(stdout + stderr).toMatch(/option 'minfy'; the nearest is 'minify'/);
    expect(stdout + stderr).toMatch(/query 'double'; the nearest is 'doubles'/);
    expect(stdout + stderr).toMatch(/a query cannot set 'exclude'/);
  });

  test('fails at the right line', () => {
    build("export { code } from './wrong.frag';");
    expect(run('node build.js')).toMatchObject({ status: 1, stderr: expect.stringMatching(/wrong.frag:3:18: error/) });
  });
});

test("Vite's aliases apply to includes, and a shader with no stage is imported as text with a warning", async () => {
  writeFiles(root, {
    'aliased.glsl': '#include "@shades/paint.glsl"\nvoid main() {}',
    'aliased.js': "export { default } from './aliased.glsl';",
  });
  const warnings = [];
  const [{ output }] = await viteBuild({
    root,
    logLevel: 'silent',
    resolve: { alias: { '@shades': join(root, 'node_modules/shades/src') } },
    build: {
      write: false,
      lib: { entry: 'aliased.js', formats: ['es'] },
      rollupOptions: { onwarn: ({ message }) => warnings.push(message) },
    },
  });
  expect(output[0].code).toMatch(/quarter = 0.25.*vec4 paint.*void main/);
  expect(warnings).toEqual([expect.stringMatching(/aliased.glsl:2:1: warning: this file has no stage/)]);
});

describe.skipIf(!chromiumPath)('Vite, in Chromium', () => {
  const browsing = useBrowser(join(root, 'dist'));
  const input = PAGES.map((page) => join(root, `${page}.html`));
  beforeAll(() => viteBuild({ root, logLevel: 'error', build: { rollupOptions: { input } } }));

  async function centre() {
    const { data, width, height } = PNG.sync.read(await browsing.page.locator('canvas').screenshot());
    const start = 4 * (width * (height >> 1) + (width >> 1));
    return [...data.subarray(start, start + 3)];
  }

  test('every script that the manual names is a page here', () => {
    const scripts = MANUAL.flatMap((page) => Object.keys(filesIn(page))).filter((name) => /^[\w-]+\.js$/.test(name));
    expect(scripts.sort()).toEqual(PAGES.map((page) => `${page}.js`).sort());
  });

  test.each(PAGES)('the %s example draws green', async (page) => {
    await browsing.page.goto(`${browsing.url}/${page}.html`);
    await expect.poll(centre, { timeout: 60_000 }).toEqual([0, 255, 0]);
  });

  test('the compiler stays out of the bundle', () => {
    const folder = join(root, 'dist/assets');
    const withCompiler = readdirSync(folder).filter((name) =>
      readFileSync(join(folder, name)).includes('CompileError'),
    );
    expect(withCompiler).not.toEqual([]);
    // Only these two pages compile as they run.
    const pages = PAGES.filter((page) =>
      withCompiler.some((name) => readFileSync(join(root, `dist/${page}.html`)).includes(name)),
    );
    expect(pages).toEqual(['wrapped', 'material']);
  });

  test('a change to an include reloads the page, and an error in it shows in the overlay', async () => {
    writeFiles(root, {
      'tint.glsl': 'const vec4 tint = vec4(0, 0, 1, 1);',
      'live.frag': '#include "tint.glsl"\nvoid main() { gl_FragColor = tint; }',
      'live.js': readFileSync(join(root, 'webgl.js'), 'utf8')
        .replace('square.frag', 'live.frag')
        .replace(/use\(.*\)/, 'use()'),
      'live.html': '<canvas></canvas><script type="module" src="./live.js"></script>',
    });
    const server = await createServer({
      root,
      logLevel: 'silent',
      server: { host: '127.0.0.1', port: 0 },
      optimizeDeps: { noDiscovery: true },
    });
    try {
      await browsing.page.goto(`${(await server.listen()).resolvedUrls.local[0]}live.html`);
      await expect.poll(centre, { timeout: 60_000 }).toEqual([0, 0, 255]);
      writeFiles(root, { 'tint.glsl': 'const vec4 tint = vec4(1, 1, 0, 1);' });
      await expect.poll(() => centre().catch(() => []), { timeout: 60_000 }).toEqual([255, 255, 0]);
      writeFiles(root, { 'tint.glsl': '\nconst vec4 tint = blue;' });
      expect(await browsing.page.locator('vite-error-overlay .file').textContent({ timeout: 60_000 })).toMatch(
        /tint.glsl:2:18/,
      );
    } finally {
      await server.close();
    }
  });
});
