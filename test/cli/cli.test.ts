import { spawn, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { useFolder, writeFiles } from '../support/folders.ts';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const cwd = useFolder();
const read = (name) => readFileSync(join(cwd, name), 'utf8');
const lowbeam = (line, input = '') =>
  spawnSync(process.execPath, [CLI, ...line.split(' ')], { cwd, input, encoding: 'utf8' });

const GOOD = '#version 400\nuniform uint bits;\nout vec4 color;\nvoid main() {\n  color = vec4(findMSB(bits));\n}\n';
const TEST = `[require]\nGLSL >= 1.10\n[vertex shader passthrough]\n[fragment shader]\nvoid main() { gl_FragColor = vec4(1, 0, 0, 1); }
[test]\ndraw rect -1 -1 2 2\nprobe rgba 1 1 COLOR\n`;

writeFiles(cwd, {
  'good.frag': GOOD,
  'good.vert': '#version 400\nin vec4 position;\nvoid main() { gl_Position = position; }\n',
  'bad.frag': 'void main() {\n  gl_FragColor = colour;\n  int x = true;\n}\n',
  'other/good.frag': GOOD,
  'including.frag': '#include "tint.glsl"\nvoid main() { gl_FragColor = vec4(TINT * SCALE); }\n',
  'library/tint.glsl': '#define TINT 0.25\n',
  'red.shader_test': TEST.replace('COLOR', '1 0 0 1'),
  'green.shader_test': TEST.replace('COLOR', '0 1 0 1'),
});

describe('compile', () => {
  test('prints the code and nothing else, from a file or from standard input as Windows saves it', () => {
    const fromFile = lowbeam('compile good.frag --target webgl2 --stats');
    expect(fromFile.status).toBe(0);
    expect(fromFile.stdout).toMatch(/^#version 300 es\n[\s\S]*\}\n$/);
    expect(fromFile.stderr).toMatch(/findMSB.uint by/);
    const saved = `\uFEFF${GOOD.replaceAll('\n', '\r\n')}`;
    expect(lowbeam('compile - --stage fragment --target webgl2', saved).stdout).toBe(fromFile.stdout);
  });

  test('reports several errors without colour, and leaves an existing output alone', () => {
    writeFiles(cwd, { 'kept.glsl': 'precious' });
    const { status, stdout, stderr } = lowbeam('compile bad.frag --target webgl2 -o kept.glsl');
    expect([status, stdout, read('kept.glsl')]).toEqual([1, '', 'precious']);
    expect(stderr).toMatch(/^bad.frag:2:18: error: .*'colour'.*\n {4}gl_FragColor = colour;\n {19}\^\nbad.frag:3:/);
    expect(stderr).not.toContain('\x1b');
  });

  test('goes on past a bad file, into a folder', () => {
    const { status, stderr } = lowbeam('compile bad.frag good.frag good.vert --target webgpu -o many');
    expect(status).toBe(1);
    expect(stderr).toContain('2 of 3 files compiled');
    expect(readdirSync(join(cwd, 'many')).sort()).toEqual(['good.frag.wgsl', 'good.vert.wgsl']);
  });

  test('links, as JSON', () => {
    const program = JSON.parse(lowbeam('compile good.vert good.frag --link --json --target webgl2').stdout);
    expect(program.vertex.code).toContain('gl_Position');
    expect(program.reflection).toMatchObject({ attributes: [{ name: 'position' }], uniforms: [{ name: 'bits' }] });
  });

  test('takes macros and include folders', () => {
    expect(lowbeam('compile including.frag --target webgl2 -I library -D SCALE=3.0').stdout).toContain('vec4(0.75)');
  });

  test('takes a profile from a file, and names a faulty field', () => {
    const profile = JSON.parse(lowbeam('targets webgl2').stdout);
    profile.fragment.costs.findMSB = 1;
    writeFiles(cwd, {
      'mine.json': `\uFEFF${JSON.stringify(profile)}`,
      'faulty.json': JSON.stringify({ ...profile, output: 'hlsl' }),
    });
    expect(lowbeam('compile good.frag --target mine.json').stdout).toContain('findMSB(bits)');
    expect(lowbeam('compile good.frag --target faulty.json')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/faulty.json: .*'output' is "hlsl"/),
    });
  });

  test('writes a source map that leads back to the line', () => {
    lowbeam('compile good.frag --target webgl2 --source-map -o mapped.glsl');
    const line =
      read('mapped.glsl')
        .split('\n')
        .findIndex((text) => text.includes('color = ')) + 1;
    expect(lowbeam(`locate mapped.glsl ${line}`).stdout).toMatch(/^good.frag:5:\d+\n +color = vec4\(findMSB/);
  });

  test('watches includes, and survives an error', async () => {
    writeFiles(cwd, {
      'watched/a.frag': '#include "b.glsl"\nvoid main() { gl_FragColor = vec4(B); }',
      'watched/b.glsl': '#define B 0.125',
    });
    const watcher = spawn(
      process.execPath,
      [CLI, ...'compile watched/a.frag -t webgl2 -o watched/out --watch'.split(' ')],
      { cwd },
    );
    let said = '';
    watcher.stderr.on('data', (text) => {
      said += text;
    });
    const patiently = { timeout: 60_000 };
    try {
      await expect.poll(() => said, patiently).toContain('watching');
      writeFiles(cwd, { 'watched/b.glsl': '#define B oops' });
      await expect.poll(() => said, patiently).toContain('failed');
      expect(read('watched/out')).toContain('0.125');
      writeFiles(cwd, { 'watched/b.glsl': '#define B 0.375' });
      await expect.poll(() => read('watched/out'), patiently).toContain('0.375');
    } finally {
      watcher.kill();
    }
  });
});

test.each([
  ['compile good.frag', /--target/],
  ['compile good.frag --target webgl3', /choose one of webgl2/],
  ['compile good.frag --target webgl2 --lower LPR', /did you mean/],
  ['compile missing.frag --target webgl2', /missing.frag/],
  ['compile good.frag --target webgl2 -o good.frag', /would overwrite/],
  ['compile good.frag other/good.frag --target webgl2 -o both', /would overwrite/],
  ['run good.frag --size big -o a.png', /640x480/],
  ['run good.frag --uniform bits=many -o a.png', /'many' is not a number/],
  ['transpile', /unknown command/],
])('a wrong call exits with 2: %s', (line, message) => {
  expect(lowbeam(line)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
});

test('check needs no main, and with a target says what that cannot do', () => {
  expect(lowbeam('check library/tint.glsl good.frag')).toMatchObject({ status: 0, stdout: '', stderr: '' });
  expect(lowbeam('check good.frag --target r300')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('good.frag:5:'),
  });
});

test('run draws with 64-bit uniforms and textures, the right way up', () => {
  const image = Object.assign(new PNG({ width: 1, height: 2 }), {
    data: Buffer.from([255, 0, 0, 255, 0, 0, 255, 255]),
  });
  writeFiles(cwd, {
    'in.png': PNG.sync.write(image),
    'wide.frag': `#version 400\n#extension GL_ARB_gpu_shader_int64 : require
      uniform uint64_t key; uniform sampler2D image; out vec4 color;
      void main() { color = texelFetch(image, ivec2(gl_FragCoord.xy), 0); color.g = float(key & 1ul); }`,
  });
  for (const target of ['', ' --target webgl2']) {
    expect(
      lowbeam(`run wide.frag --uniform key=18446744073709551615 --texture image=in.png --size 1x2 -o out.png${target}`)
        .status,
    ).toBe(0);
    expect([...PNG.sync.read(readFileSync(join(cwd, 'out.png'))).data]).toEqual([255, 255, 0, 255, 0, 255, 255, 255]);
  }
});

test('test prints the command and both colours of a failure', () => {
  const { status, stdout } = lowbeam('test red.shader_test green.shader_test --target r500');
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /FAIL green.shader_test\n.*probe rgba 1 1 0 1 0 1[\s\S]*expected 0.000 1.000[\s\S]*actual +1.000 0.000/,
  );
  expect(stdout).toContain('1 passed, 1 failed');
});

test('help has examples, and targets lists all nine', () => {
  expect(lowbeam('compile --help')).toMatchObject({ status: 0, stdout: expect.stringContaining('Examples:') });
  expect(lowbeam('targets').stdout.trim().split('\n')).toHaveLength(9);
});

test('explain gives the chain, its cost and accuracy, and the code', () => {
  expect(lowbeam('explain findMSB.uint --target webgl2').stdout).toMatch(
    /^findMSB\(uint\): findMSB-[\w-]+, cost \d+, exact\n[\s\S]*int example\(highp uint a\)/,
  );
  expect(lowbeam('explain SIN --target r300').stdout).toMatch(/absolute, which is worse than GLSL allows[\s\S]*FRC/);
  expect(lowbeam('explain bitCount --target r300')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('no true integers'),
  });
});

test('rules lists the table, or what one target uses', () => {
  expect(lowbeam('rules').stdout).toMatch(/^findMSB +uint.* exact$/m);
  expect(lowbeam('rules --target r300').stdout).not.toContain('findMSB');
});
