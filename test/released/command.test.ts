// Every command and every flag of the release is still there, and still works.

import { spawn, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { PNG } from 'pngjs';
import { expect, test, vi } from 'vitest';
import { useFolder, writeFiles } from '../support/folders.ts';
import { OPTION_EFFECTS } from './option-effects.ts';
import { readStored } from './stored.ts';

const CLI = resolve('dist/cli.js');
const { commands } = readStored('surface');
const cwd = useFolder();
const read = (name: string): string => readFileSync(join(cwd, name), 'utf8');
const attempt = (line: string, input = '') =>
  spawnSync(process.execPath, [CLI, ...line.split(' ')], { cwd, input, encoding: 'utf8' });

function lowbeam(line: string, input = '') {
  const result = attempt(line, input);
  expect(result.status, result.stderr).toBe(0);
  return result;
}

/** The flags that `check`, `run` and `test` share with `compile`. Without `-D`, `-I` or `--lenient`, SHADER is wrong. */
const SHARED = `-t webgl2 --lower floor --doubles fast --stage fragment --language glsl -D SCALE=1 -I library --lenient
  --loop-limit 9 --two-sided-color --force-alpha-one --clamp st=0 --shadow-compare less`.replace(/\s+/g, ' ');

const SHADER = `#include "level.glsl"
uniform sampler2D picture;
uniform float green;
void main() { gl_FragColor = vec4(LEVEL * SCALE, green, texture2D(picture, vec2(0.5)).b, 0.0); }
`;

writeFiles(cwd, {
  'library/level.glsl': '#define LEVEL 0.625\n',
  'shared.txt': `#version 110\n${SHADER}`,
  'shared.shader_test': `[require]\nGLSL >= 1.10\n[vertex shader passthrough]\n[fragment shader]\n${SHADER}[test]
uniform float green 0.25\ndraw rect -1 -1 2 2\nprobe rgba 1 1 0.625 0.25 0 1\n`,
  'blue.png': PNG.sync.write(Object.assign(new PNG({ width: 1, height: 1 }), { data: Buffer.of(0, 0, 200, 255) })),
  'toy.glsl': OPTION_EFFECTS.preset.source,
  'a.vert': 'void main() { gl_Position = gl_Vertex; }\n',
  'a.frag': 'uniform vec4 tint;\nvoid main() {\n  gl_FragColor = fract(tint);\n}\n',
  'bad.frag': 'void main() { gl_FragColor = nothing; }\n',
  'phone.json': JSON.stringify(readStored('profiles/old-phone')),
});

test.for(Object.keys(commands))('%s has its flags', (name) => {
  const help = lowbeam(`${name} --help`).stdout;
  expect(commands[name].filter((flag) => !new RegExp(`${flag}\\s`).test(help))).toEqual([]);
});

test.for(Object.values(OPTION_EFFECTS).filter(({ flags }) => flags))(
  'compile $flags',
  ({ source, base, flags, shows }) => {
    const { stdout } = lowbeam(`compile - --json --stage ${base.stage} --target ${base.target} ${flags}`, source);
    expect(JSON.stringify(JSON.parse(stdout))).toMatch(shows);
  },
);

test('compile links, and reports sizes', () => {
  const { vertex, fragment, reflection } = JSON.parse(lowbeam('compile a.vert a.frag -t webgpu --link --json').stdout);
  expect([vertex.code, fragment.code]).toEqual([expect.stringMatching(/@vertex/), expect.stringMatching(/@fragment/)]);
  expect(reflection.uniforms).toMatchObject([{ name: 'tint' }]);
  expect(lowbeam('compile a.frag -t webgl2 --stats').stderr).toMatch(/instruction/);
});

test('compile takes a stored profile, and a language', () => {
  expect(lowbeam('compile a.frag -t phone.json').stdout).toMatch(/^#version 300 es/);
  expect(attempt('compile a.frag -t webgl2 --language tgsi').status).toBe(1);
});

test('compile writes the output, its types and a map that locate reads', () => {
  lowbeam('compile a.frag -t webgl2 --output out/a.glsl --source-map --types');
  const line =
    read('out/a.glsl')
      .split('\n')
      .findIndex((text) => text.includes('fract')) + 1;
  expect(lowbeam(`locate out/a.glsl ${line}`).stdout).toMatch(/a\.frag:3/);
  expect(read('out/a.frag.d.ts')).toContain('tint');
});

test('compile watches', async ({ onTestFinished }) => {
  const change = (level: number) => writeFiles(cwd, { 'live.frag': `void main() { gl_FragColor = vec4(${level}); }` });
  change(0.25);
  const child = spawn(process.execPath, [CLI, ...'compile live.frag -t webgl2 -o live.glsl --watch'.split(' ')], {
    cwd,
  });
  onTestFinished(() => child.kill());
  const patience = { timeout: 60_000, interval: 500 };
  await vi.waitFor(() => expect(read('live.glsl')).toContain('0.25'), patience);
  // The change is made again until it is seen, since the watch may start after the first output is written.
  await vi.waitFor(() => {
    change(0.75);
    expect(read('live.glsl')).toContain('0.75');
  }, patience);
});

test('check', () => {
  expect(attempt('check shared.txt --stage fragment').status).toBe(1);
  lowbeam(`check shared.txt ${SHARED}`);
  lowbeam('check toy.glsl --preset shadertoy');
  expect(JSON.parse(attempt('check bad.frag --json').stdout)).toMatchObject([{ severity: 'error', line: 1 }]);
});

test('run', () => {
  const picture = (line: string) => {
    lowbeam(`run ${line} --size 2x1 -o picture.png`);
    return [...PNG.sync.read(readFileSync(join(cwd, 'picture.png'))).data];
  };
  const pixel = [159, 51, 200, 255];
  expect(picture(`shared.txt ${SHARED} --uniform green=0.2 --texture picture=blue.png`)).toEqual([...pixel, ...pixel]);
  expect(picture('toy.glsl --preset shadertoy --uniform iTime=0.4')[0]).toBe(102);
});

test('test', () => {
  expect(attempt('test shared.shader_test').status).toBe(1);
  const { stdout, stderr } = lowbeam(`test shared.shader_test ${SHARED}`);
  expect(stdout + stderr).toContain('1 passed');
});

test('targets, rules and explain', () => {
  const names = ['webgl2', 'webgl1', 'webgpu', 'glsl330', 'essl310', 'tgsi', 'arb', 'r300', 'r500'];
  expect(lowbeam('targets').stdout.match(/^\w+/gm)).toEqual(expect.arrayContaining(names));
  expect(JSON.parse(lowbeam('targets r500').stdout)).toMatchObject({ version: 1, name: 'r500' });
  expect(Object.values(JSON.parse(lowbeam('targets --json').stdout)).map(({ name }) => name)).toEqual(
    expect.arrayContaining(names),
  );
  expect(lowbeam('rules --target webgl2').stdout).toContain('findMSB');
  expect(lowbeam('explain floor -t webgl2 --lower floor --stage vertex').stdout).toContain('fract(');
  expect(lowbeam('explain multiply.double --target webgl2 --doubles fast').stdout).toContain('pair');
});

test('the version, and the exit status of a wrong call', () => {
  for (const flag of ['-V', '--version']) expect(lowbeam(flag).stdout).toMatch(/^\d+\.\d+\.\d+/);
  expect(attempt('compile a.frag -t nothing').status).toBe(2);
});
