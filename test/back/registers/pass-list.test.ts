// The register back end's named passes, and what each shows.

import { describe, expect, test } from 'vitest';
import { buildProgram, startCompilation } from '../../../src/compiler/build-program.ts';
import { everything } from '../../../src/compiler/everything.ts';
import { check } from '../../../src/compiler/index.ts';
import { summaryOf } from '../../../src/ir/summary.ts';

const TABLE = Array.from({ length: 16 }, (_, index) => `${index * index}.0`).join(', ');

const vertex = `#version 120
const float squares[16] = float[](${TABLE});
uniform int n;
varying vec4 wanted, unread;
vec4 twice(vec4 x) { return x + x; }
void main() { gl_Position = gl_Vertex; wanted = twice(gl_Vertex) * squares[n]; unread = gl_Vertex.wzyx; }`;

const fragment = `#version 120
varying vec4 wanted, unread;
vec4 pick(bool first) { return first ? wanted : unread; }
void main() { gl_FragColor = pick(true); }`;

function stagesAfterEachPass(target) {
  const after = {};
  const sources = [
    { source: vertex, stage: 'vertex' },
    { source: fragment, stage: 'fragment' },
  ];
  buildProgram(everything, sources, { target }, (pass, modules) => {
    after[pass] = modules;
  });
  return after;
}

const namesIn = ({ variables }, wanted) =>
  variables.filter(({ storage }) => storage === wanted).map(({ name }) => name);

describe('the list of passes', () => {
  test('has no name twice', () => {
    const names = startCompilation(everything, { target: 'r500' }).backEnd.passes.map(({ name }) => name);
    expect(names).toEqual([...new Set(names)]);
  });

  test('flattens the fragment stage before the vertex stage', () => {
    const after = stagesAfterEachPass('r500');
    const calls = (pass) => after[pass].map((module) => summaryOf(module).calls.length);
    expect(['list-resources', 'flatten-fragment', 'flatten-vertex'].map(calls)).toEqual([
      [1, 1],
      [1, 0],
      [0, 0],
    ]);
  });

  test('drops a varying that only flattening shows to be unread, and leaves the earlier module as it was', () => {
    const after = stagesAfterEachPass('r500');
    expect(namesIn(after['fuse-fragment'][0], 'output')).toContain('unread');
    expect(namesIn(after['drop-unread-varyings'][0], 'output').sort()).toEqual(['gl_Position', 'wanted']);
  });

  test('makes a uniform of a long table, and leaves the earlier module as it was', () => {
    const after = stagesAfterEachPass('r500');
    expect(namesIn(after['check-sets'][0], 'uniform')).toEqual(['n']);
    expect(namesIn(after['keep-tables-in-constants'][0], 'uniform')).toContainEqual(expect.stringMatching(/Table/));
  });
});

describe.each(['gl_DrawID', 'gl_BaseVertex', 'gl_BaseInstance'])('%s', (name) => {
  const messages = (target, statement = `gl_Position = vec4(${name});`) =>
    check(`#version 460\nvoid main() {\n${statement}\n}`, { target, stage: 'vertex' }).map(
      ({ severity, line, message }) => `${severity} ${line}: ${message}`,
    );

  test.each(['r300', 'r500'])('is a warning on %s', (target) => {
    expect(messages(target)).toEqual([
      `warning 3: ${target} has no ${name}, so nothing gives it a value; pass the number in a uniform`,
    ]);
  });

  test('is no warning in TGSI, or where nothing uses its value', () => {
    expect(messages('tgsi')).toEqual([]);
    expect(messages('r500', `int unused = ${name}; gl_Position = vec4(1);`)).toEqual([]);
  });
});
