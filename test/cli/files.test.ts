// The command and the plugin lose no file, and take a path however it is spelt.

import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, mkdtempSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PNG } from 'pngjs';
import { build } from 'vite';
import { beforeEach, describe, expect, test } from 'vitest';
import lowbeam from '../../src/plugin/vite.ts';
import { r500 } from '../../src/targets/radeon.ts';
import { useFolder, writeFiles } from '../support/folders.ts';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const shader = (head = '') => `#version 330\n${head}\nout vec4 color;\nvoid main() { color = vec4(1); }\n`;
const PASSING = `[vertex shader passthrough]\n[fragment shader]\nvoid main() { gl_FragColor = vec4(1); }
[test]\ndraw rect -1 -1 2 2\nprobe all rgba 1 1 1 1\n`;

const INPUTS = {
  'a.frag': shader(),
  'b.frag': shader('#include "lib.glsl"'),
  'lib.glsl': '#pragma once\nfloat one() { return 1.0; }\n',
  'deep/down/c.frag': shader(),
  'GPU.JSON': JSON.stringify({ ...r500, name: 'my\ngpu' }),
  'in.png': PNG.sync.write(new PNG({ width: 1, height: 1 })),
  'map.frag': 'uniform sampler2D map; void main() { gl_FragColor = texture2D(map, vec2(0)); }',
};

const root = useFolder();
let cwd = '';
const read = (name) => readFileSync(join(cwd, name), 'utf8');
const shell = (script) =>
  spawnSync('bash', ['-c', `lowbeam() { "${process.execPath}" "${CLI}" "$@"; }; ${script}`], { cwd, encoding: 'utf8' });

beforeEach(() => {
  cwd = mkdtempSync(join(root, 'case-'));
  writeFiles(cwd, INPUTS);
});

describe.skipIf(process.platform === 'win32')('the command', () => {
  test.each([
    'ln -s a.frag out; lowbeam compile a.frag -t webgl2 -o out',
    'ln a.frag out; lowbeam compile a.frag -t webgl2 --json -o out',
    'lowbeam compile a.frag -t webgl2 -o new/../a.frag',
    'ln -s deep/down door; lowbeam compile a.frag -t webgl2 -o door/../../a.frag',
    'lowbeam compile - --stage fragment -t webgl2 -o a.frag < a.frag',
    'lowbeam compile a.frag -t webgl2 -o /dev/stdout >> a.frag',
    'lowbeam compile b.frag -t webgl2 -o lib.glsl',
    'ln -s lib.glsl a.frag.glsl; lowbeam compile a.frag b.frag -t webgl2 -o .',
    'lowbeam compile a.frag -t GPU.JSON --json -o ./GPU.JSON',
    'ln -s a.frag out.map; lowbeam compile a.frag -t webgl2 --source-map -o out',
    'ln -s lib.glsl b.frag.d.ts; lowbeam compile b.frag -t webgl2 --types',
    'lowbeam run a.frag --size 1x1 -o a.frag',
    'lowbeam run b.frag --size 1x1 -o lib.glsl',
    'lowbeam run map.frag --size 1x1 --texture map=in.png -o deep/../in.png',
  ])('overwrites no input: %s', (script) => {
    expect(shell(script)).toMatchObject({ status: 2, stderr: expect.stringMatching(/would overwrite .*input/) });
    for (const [name, contents] of Object.entries(INPUTS))
      expect(readFileSync(join(cwd, name))).toEqual(Buffer.from(contents));
  });

  test.each([
    ['lowbeam compile a.frag -t webgl2 --types -o a.frag.d.ts', 'a.frag.d.ts'],
    ['ln -s out out.map; lowbeam compile a.frag -t webgl2 --source-map -o out', 'out'],
    ['ln -s b.frag.glsl a.frag.glsl; lowbeam compile a.frag b.frag -t webgl2 -o .', 'b.frag.glsl'],
  ])('puts no two outputs on one path: %s', (script, path) => {
    expect(shell(script)).toMatchObject({ status: 2, stderr: expect.stringContaining('would overwrite the output') });
    expect(existsSync(join(cwd, path))).toBe(false);
  });

  test('keeps the old output, and leaves nothing behind, when a write fails midway', () => {
    const source = `uniform vec4 u; void main() { ${'gl_FragColor += u;'.repeat(200)} }`;
    writeFiles(cwd, { 'long.frag': source, 'out/old': 'precious' });
    const limited = (rest) => shell(`trap '' XFSZ; ulimit -f 1; lowbeam compile long.frag -t webgl2 ${rest}`);
    expect(limited('-o out/old')).toMatchObject({ status: 2, stderr: expect.stringContaining('cannot write out/old') });
    expect([read('out/old'), readdirSync(join(cwd, 'out'))]).toEqual(['precious', ['old']]);
    expect(limited('> redirected').status).toBe(2);
  });

  test("keeps an output's mode and symbolic link, also one that leads nowhere yet", () => {
    shell(`echo old > real; chmod 640 real; ln -s real link; ln -s later link.map
      lowbeam compile a.frag -t webgl2 --source-map -o link`);
    expect(['link', 'link.map'].map((name) => lstatSync(join(cwd, name)).isSymbolicLink())).toEqual([true, true]);
    expect(statSync(join(cwd, 'real')).mode & 0o777).toBe(0o640);
    expect([read('real').slice(0, 15), JSON.parse(read('later')).version]).toEqual(['#version 300 es', 3]);
  });

  test.each([
    ['lowbeam compile a.frag -t webgl2 -o /dev/stdout', /^#version 300 es/],
    ['echo first > log; lowbeam compile a.frag -t webgl2 -o /dev/stdout >> log; cat log', /^first\n#version 300 es/],
    ['lowbeam compile a.frag -t webgl2 -o >(cat)', /^#version 300 es/],
    [
      'mkfifo pipe; timeout 60 cat pipe & lowbeam compile a.frag -t webgl2 -o pipe; wait; test -p pipe',
      /^#version 300 es/,
    ],
    ['lowbeam compile a.frag b.frag -t webgl2 --types -o /dev/null && ls *.ts', /^a.frag.d.ts\nb.frag.d.ts\n$/],
  ])('writes to devices and pipes: %s', (script, output) => {
    expect(shell(script)).toMatchObject({ status: 0, stdout: expect.stringMatching(output) });
  });

  test.skipIf(!existsSync('/dev/full')).each(['compile a.frag -t webgl2', 'rules'])(
    'says in one line that standard output is full: %s',
    (line) => {
      const stderr = expect.stringMatching(/^lowbeam: cannot write standard output: .*\n$/);
      expect(shell(`lowbeam ${line} > /dev/full`)).toMatchObject({ status: 2, stderr });
    },
  );

  test('does not mind a closed standard error', () => {
    expect(shell('set -o pipefail; lowbeam compile a.frag -t webgl2 --stats 2>&1 > /dev/null | true').status).toBe(0);
  });

  test('#pragma once holds for every name of a file', () => {
    writeFiles(cwd, {
      'deep/inner.glsl': '#include "lib.glsl"\n#include "once.frag"',
      'once.frag': shader('#pragma once\n#include "lib.glsl"\n#include "deep/inner.glsl"\n#include "alias.glsl"'),
    });
    const result = shell('ln -s lib.glsl alias.glsl; lowbeam compile ./once.frag -t webgl2 -I "$PWD"');
    expect(result).toMatchObject({ status: 0, stderr: '' });
  });

  test.each(['a.frag/x.glsl', 'a\0b', 'loop', 'x'.repeat(300)])('include path %# is an error at its line', (path) => {
    writeFiles(cwd, { 'bad.frag': shader(`#include "${path}"`) });
    const result = shell('ln -s loop loop; lowbeam compile bad.frag a.frag -t webgl2 -o out/');
    expect(result).toMatchObject({ status: 1, stderr: expect.stringMatching(/^bad.frag:2:10: error: cannot find/) });
    expect(readdirSync(join(cwd, 'out'))).toEqual(['a.frag.glsl']);
  });

  test("reads a profile named in capitals, and keeps the profile's name on one line", () => {
    expect(shell('lowbeam compile a.frag -t GPU.JSON').stdout).toMatch(/^LISTING my gpu\nFRAG\n/);
  });

  test('test reports a file that it cannot run, and goes on', () => {
    writeFiles(cwd, { 'tests/b.SHADER_TEST': PASSING, 'tests/folder.shader_test/c.shader_test': PASSING });
    expect(shell('ln -s nowhere tests/a.shader_test; lowbeam test tests')).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^FAIL tests\/a.shader_test\n.*\n2 passed, 1 failed\n$/),
      stderr: '',
    });
  });
});

describe('the plugin', () => {
  const bundle = (entry, options = {}) => {
    writeFiles(cwd, { 'entry.js': entry });
    const plugins = [lowbeam({ target: 'webgl2', ...options })];
    return build({
      root: cwd,
      logLevel: 'silent',
      plugins,
      build: { write: false, lib: { entry: 'entry.js', formats: ['es'], fileName: 'out' } },
    });
  };

  test.each(['SCENE.VERT', 'SCENE.vert'])('links SCENE.FRAG with %s', async (partner) => {
    writeFiles(cwd, { 'SCENE.FRAG': shader(), [partner]: '#version 330\nvoid main() { gl_Position = vec4(0.375); }' });
    const [{ output }] = await bundle("export { vertex } from './SCENE.FRAG?link';");
    expect(output[0].code).toContain('vec4(0.375)');
  });

  test('writes no declaration over an included file', async () => {
    writeFiles(cwd, { 'odd.frag': shader('#include "odd.frag.d.ts"'), 'odd.frag.d.ts': '// precious' });
    await expect(bundle("export { code } from './odd.frag';", { types: true })).rejects.toThrow('would overwrite');
    expect(read('odd.frag.d.ts')).toBe('// precious');
  });
});
