// The command and the bundler plugin on WGSL files.

import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PNG } from 'pngjs';
import { rollup } from 'rollup';
import { describe, expect, test } from 'vitest';
import lowbeam from '../../src/plugin/rollup.ts';
import { useFolder, writeFiles } from '../support/folders.ts';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const cwd = useFolder();
const read = (name) => readFileSync(join(cwd, name), 'utf8');
const command = (line, input = '') =>
  spawnSync(process.execPath, [CLI, ...line.split(' ')], { cwd, input, encoding: 'utf8' });

const COVER = `@vertex fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4f(4 * vec2f(vec2(index & 1, index >> 1)) - 1, 0, 1);
}\n`;
const SCENE = `struct Settings { distance: f64 }
@group(0) @binding(0) var<uniform> settings: Settings;
override brightness = 0.25;
@id(7) override isDark = false;
@fragment fn plain() -> @location(0) vec4f {
  let remainder = f32(fract(settings.distance));
  return vec4f(remainder, select(brightness, 0, isDark), 0, 1);
}
${COVER}@compute @workgroup_size(1) fn advance() {}\n`;
const RED = '@fragment fn red() -> @location(0) vec4f { return vec4f(1, 0, 0, 1); }\n';

writeFiles(cwd, {
  'scene.wgsl': SCENE,
  'several.wgsl': SCENE + RED,
  'cover.wgsl': COVER,
  'red.wgsl': RED,
  'wrong.wgsl': `${COVER}fn broken() { let x: f64 = 1f; }`,
});

describe('the command', () => {
  test('minifies one module for WebGPU, and keeps the names that a host uses', () => {
    const { status, stdout } = command('compile scene.wgsl --target webgpu --minify');
    expect(status).toBe(0);
    for (const kept of ['fn plain(', 'fn cover(', 'fn advance(', 'override brightness', '@id(7)'])
      expect(stdout.split(kept)).toHaveLength(2);
    expect(stdout).not.toMatch(/remainder|f64|==>/);
    const saved = `\uFEFF${SCENE.replaceAll('\n', '\r\n')}`;
    expect(command('compile - --language wgsl --target webgpu --minify', saved).stdout).toBe(stdout);
  });

  test('links the stages for WebGL, each with its own file and source map', () => {
    expect(command('compile scene.wgsl --target webgl2 --source-map --types -o out/').status).toBe(0);
    expect(readdirSync(join(cwd, 'out')).sort().join(' ')).toBe(
      'scene.wgsl.d.ts scene.wgsl.frag.glsl scene.wgsl.frag.glsl.map scene.wgsl.vert.glsl scene.wgsl.vert.glsl.map',
    );
    const line =
      read('out/scene.wgsl.frag.glsl')
        .split('\n')
        .findIndex((text) => text.includes('remainder =')) + 1;
    expect(command(`locate out/scene.wgsl.frag.glsl ${line}`).stdout).toMatch(/^scene.wgsl:6:/);
    expect(read('out/scene.wgsl.d.ts')).toMatch(
      /"settings.distance"\?: number;[\s\S]*const vertex[\s\S]*const fragment/,
    );
    expect(command('compile scene.wgsl --target webgl2').stdout.match(/^==>.*/gm)).toEqual([
      '==> scene.wgsl (vertex) <==',
      '==> scene.wgsl (fragment) <==',
    ]);
  });

  test('takes the entry points that are named, and asks where there are several', () => {
    expect(command('compile several.wgsl --target webgl2')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/'plain' \(fragment\), 'red'/),
    });
    const program = JSON.parse(command('compile several.wgsl --target webgl2 --entry-point cover,red --json').stdout);
    expect([program.vertex.code, program.fragment.code].map((code) => /cover|plain|red/.exec(code)[0])).toEqual([
      'cover',
      'red',
    ]);
    expect(command('compile several.wgsl --target essl310 -e advance').stdout).toMatch(/^#version 310 es/);
    expect(command('compile several.wgsl --target webgl2 -e plain,red').stderr).toContain('two fragment entry points');
    expect(command('compile cover.wgsl red.wgsl --link --target webgpu').stdout).toMatch(/fn cover[\s\S]*fn red/);
  });

  test('fixes overrides, and declares those that are left to the pipeline', () => {
    expect(command('compile scene.wgsl --target webgpu --override brightness=0.75 --types').stdout).not.toContain(
      'brightness',
    );
    expect(read('scene.wgsl.d.ts')).toMatch(
      /EntryPoint = "plain" \| "cover" \| "advance";[^/]*\/\*\* isDark.*\n {2}"7"/,
    );
    expect(command('compile scene.wgsl --target webgpu --override brightness=much').status).toBe(2);
  });

  test('checks', () => {
    expect(command('check scene.wgsl --target webgl2').stderr).toMatch(/compute/);
    expect(command('check scene.wgsl --target webgl2 -e cover,plain')).toMatchObject({ status: 0, stderr: '' });
    expect(command('check wrong.wgsl -e cover,cover').stderr.match(/^wrong.wgsl:4:\d+: error/gm)).toHaveLength(1);
  });

  test.each(['', ' --target webgl2', ' --target webgpu'])('runs%s', (target) => {
    const settings = '-e plain --override brightness=1 --uniform settings.distance=123456789.2';
    expect(command(`run several.wgsl ${settings} --size 2x2 -o a.png${target}`).stderr).toBe('');
    expect([...PNG.sync.read(readFileSync(join(cwd, 'a.png'))).data.subarray(0, 4)]).toEqual([51, 255, 0, 255]);
  });
});

describe('the plugin', () => {
  async function load(path, options = {}, others = []) {
    writeFiles(cwd, { 'entry.js': `export { default } from './${path}';` });
    const plugins = [lowbeam({ target: 'webgl2', ...options }), ...others];
    const { output } = await (await rollup({ input: join(cwd, 'entry.js'), plugins })).generate({
      format: 'iife',
      name: 'shader',
    });
    return new Function(`${output[0].code}; return shader;`)();
  }

  test('takes entry points and overrides from the query', async () => {
    const { vertex, reflection } = await load('several.wgsl?entryPoint=cover,plain&overrides=7:true', {
      overrides: { brightness: 0.5 },
    });
    expect(vertex.code).toContain('gl_Position');
    expect(reflection.overrides.map(({ value }) => value)).toEqual([0.5, true]);
    await expect(load('scene.wgsl?overrides=brightness:much')).rejects.toThrow(/scene.wgsl:3:\d+: error/);
  });

  test('links two files, and gives source maps', async () => {
    const { vertex, fragment, code } = await load('red.wgsl?link=./cover.wgsl', { sourceMap: true });
    expect([vertex.map.sourcesContent, fragment.map.sourcesContent, code]).toEqual([[COVER], [RED], fragment.code]);
  });

  test('leaves what is excluded to other plugins', async () => {
    const asText = {
      transform: (text, id) => (id.endsWith('.wgsl') ? `export default ${JSON.stringify(text)}` : null),
    };
    expect(await load('red.wgsl', { exclude: /\.wgsl$/ }, [asText])).toBe(RED);
  });
});
