// `compile --binary` and `disassemble`.

import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { chipPart } from '../back/registers/words.ts';
import { useFolder, writeFiles } from '../support/folders.ts';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const cwd = useFolder();
const lowbeam = (line, input = '') =>
  spawnSync(process.execPath, [CLI, ...line.split(' ')], { cwd, input, encoding: 'utf8' });

writeFiles(cwd, {
  'a.vert': 'varying vec2 at; void main() { gl_Position = ftransform(); at = gl_MultiTexCoord0.xy; }',
  'a.frag': 'uniform sampler2D image; varying vec2 at; void main() { gl_FragColor = texture2D(image, at); }',
  'short.bin': 'abcde',
});

test('the packets in a file are those of --json, and disassemble to the listings', () => {
  expect(lowbeam('compile a.vert a.frag --target r500 --binary -o out/')).toMatchObject({ status: 0, stdout: '' });
  const bytes = readFileSync(join(cwd, 'out/a.vert.bin'));
  const { binary, vertex, fragment } = JSON.parse(
    lowbeam('compile a.vert a.frag --target r500 --binary --json').stdout,
  );
  expect(Array.from({ length: bytes.length / 4 }, (_, at) => bytes.readUInt32LE(4 * at))).toEqual(binary.commands);
  expect(binary.inputs).toEqual([0, 8]);
  expect(lowbeam('disassemble -', bytes)).toMatchObject({
    status: 0,
    stdout: chipPart(vertex.code) + chipPart(fragment.code),
  });
  expect(lowbeam('disassemble out/a.vert.bin --target r300')).toMatchObject({
    status: 1,
    stderr: 'out/a.vert.bin: error: the packets are for r500, not r300\n',
  });
});

test('a file that is not whole words is an error of the input', () => {
  expect(lowbeam('disassemble short.bin')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('has 5 bytes'),
  });
});

test('--binary for another target is a wrong call', () => {
  expect(lowbeam('compile a.frag --target webgl2 --binary')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no binary'),
  });
});
