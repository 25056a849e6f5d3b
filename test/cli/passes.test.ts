import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const SOURCE = `#version 400
uniform uint bits;
out vec4 color;
void main() { float unused = 1.0; color = vec4(findMSB(bits)); }`;

const lowbeam = (line) => spawnSync(process.execPath, [CLI, ...line.split(' ')], { input: SOURCE, encoding: 'utf8' });
const compile = (flags) => lowbeam(`compile - --stage fragment ${flags}`);

test('--print-after shows the IR on standard error, and leaves the code as it is', () => {
  const { status, stdout, stderr } = compile('-t webgl2 --print-after link,remove-dead-code,lower-operations');
  expect([status, stdout]).toEqual([0, compile('-t webgl2').stdout]);
  const [, linked, live, lowered] = stderr.split(/^== fragment stage after .* ==$/m);
  expect([linked, live, lowered].map((text) => text.includes('unused'))).toEqual([true, false, false]);
  expect([linked, live, lowered].map((text) => text.includes('= findMSB '))).toEqual([true, true, false]);
});

const SOURCES = {
  glsl: 'void main() { gl_FragColor = vec4(1); }',
  wgsl: '@fragment fn paint() -> @location(0) vec4f { return vec4f(1); }',
};

test.each([
  ...['webgl1', 'webgl2', 'webgpu', 'tgsi', 'r500'].map((target) => [target, 'glsl']),
  ['webgl2', 'wgsl'],
  ['webgpu', 'wgsl'],
])('the passes that %s lists for %s are those that run', (target, language) => {
  const flags = ['-t', target, '--language', language];
  const listed = lowbeam(`passes ${flags.join(' ')}`)
    .stdout.trim()
    .split('\n');
  const { stderr } = spawnSync(
    process.execPath,
    [CLI, 'compile', '-', '--stage=fragment', ...flags, '--print-after=all'],
    {
      input: SOURCES[language],
      encoding: 'utf8',
    },
  );
  expect(Array.from(stderr.matchAll(/^== fragment stage after (.*) ==$/gm), ([, name]) => name)).toEqual(listed);
  expect(new Set(listed).size).toBe(listed.length);
});

test('a pass that does not exist is a wrong call', () => {
  const { status, stderr } = compile('-t webgpu --print-after remove-dead');
  expect(status).toBe(2);
  expect(stderr).toContain("did you mean 'remove-dead-code'?");
});

test('the shader traced in docs/architecture.md goes through the passes as shown', () => {
  const page = readFileSync(new URL('../../docs/architecture.md', import.meta.url), 'utf8');
  const [, input] = /```glsl\n([^`]*)```/.exec(page);
  const steps = [...page.matchAll(/```ir (\S+)\n([^`]*)```/g)];
  expect(steps).toHaveLength(3);
  for (const [, pass, shown] of steps) {
    const flags = ['compile', '-', '--stage=fragment', '-t', 'webgl2', '--print-after', pass];
    const { stdout, stderr } = spawnSync(process.execPath, [CLI, ...flags], { input, encoding: 'utf8' });
    expect(stderr).toBe(`== fragment stage after ${pass} ==\n${shown}\n`);
    expect(page).toContain(`\`${/color = .*/.exec(stdout)[0]}\``);
  }
});
