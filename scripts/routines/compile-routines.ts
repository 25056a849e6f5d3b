// Compiles a `.glsl` file of routines into a JavaScript module that exports its RoutineLibrary, so that lowering needs
// no GLSL front end when it runs.
//
// A file is GLSL 4.50 with 64-bit integers, and has no `#version`. One that several others include has the line
// `#pragma once`, and is a library of its own. Any other included file is a part of the one that includes it.

import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { glslLanguage } from '../../src/front/glsl/index.ts';
import { Report } from '../../src/ir/diagnostics.ts';
import { HIGHEST_DIGIT, marks, type RoutineLibrary, ZERO_DIGIT } from '../../src/pipeline/routines.ts';
import { writeRoutine } from './write-routine.ts';

const SURROUNDINGS = `#version 450
#extension GL_ARB_gpu_shader_int64 : require
#include "routines"
`;

/** The routines that the file and its parts define, as words, the files that it reads, and the libraries among those. */
function readRoutines(path: string): { routines: [string, string[]][]; included: string[]; libraries: string[] } {
  /** For each file, the library that its routines belong to. */
  const owners = new Map<string | undefined, string>();
  function include(name: string, from: string | undefined): { source: string; fileName: string } {
    const fileName = from === undefined ? path : resolve(dirname(from), name);
    const source = readFileSync(fileName, 'utf8');
    owners.set(fileName, /^#pragma once/m.test(source) ? fileName : (owners.get(from) ?? path));
    return { source, fileName };
  }
  const report = new Report();
  const { procedures } = glslLanguage.read({ source: SURROUNDINGS, stage: 'fragment' }, { include }, report, {});
  for (const procedure of procedures) {
    const { name, span, prototype } = procedure;
    if (prototype) report.error(span, `the routine '${name}' has no body`);
    if (procedures.find((other) => other.name === name) !== procedure)
      report.error(span, `there is another routine named '${name}'; routines are found by name, so rename one`);
  }
  report.throwIfFailed();
  const own = procedures.filter(({ span }) => owners.get(span.file.name) === path);
  return {
    routines: own.map((procedure) => [procedure.name, writeRoutine(procedure, report)]),
    included: [...owners.keys()].filter((file) => file !== path) as string[],
    libraries: [...new Set(owners.values())].filter((file) => file !== path),
  };
}

const digit = (value: number): string => String.fromCharCode(ZERO_DIGIT + value);

const spellPlace = (place: number): string =>
  digit(HIGHEST_DIGIT).repeat(Math.floor(place / HIGHEST_DIGIT)) + digit(place % HIGHEST_DIGIT);

function groupWords(words: readonly string[]): string {
  const startOf = (word = ''): string => word.slice(0, word[0] === marks.constant ? word.indexOf(',') + 1 : 1);
  const spelt = words.map((word, index) => {
    const start = startOf(word);
    return `${start === startOf(words[index - 1]) ? '' : `|${start}`} ${word.slice(start.length)}`;
  });
  return spelt.join('').slice(1);
}

function pack(routines: readonly [string, string[]][]): Omit<RoutineLibrary, 'includes'> {
  const counts = new Map<string, number>();
  for (const word of routines.flatMap(([, code]) => code)) counts.set(word, (counts.get(word) ?? 0) + 1);
  const byUse = [...counts].sort(([, first], [, second]) => second - first).map(([word]) => word);
  // Words whose places have as many digits are sorted, so that those which start alike make a group.
  const words = [...byUse.slice(0, HIGHEST_DIGIT).sort(), ...byUse.slice(HIGHEST_DIGIT).sort()];
  const spell = (code: string[]): string => code.map((word) => spellPlace(words.indexOf(word))).join('');
  return {
    words: groupWords(words),
    routines: Object.fromEntries(routines.map(([name, code]) => [name, spell(code)])),
  };
}

/** Throws a CompileError if the file is wrong. `included` has the files whose text it read besides. */
export function compileRoutines(path: string): { code: string; included: string[] } {
  const { routines, included, libraries } = readRoutines(resolve(path));
  const packed = pack(routines);
  const imports = libraries.map((file, index) => `import included${index} from ${JSON.stringify(file)};`);
  const code = `${imports.join('\n')}
export default {
  words: ${JSON.stringify(packed.words)},
  routines: ${JSON.stringify(packed.routines)},
  ${libraries.length ? `includes: [${libraries.map((_, index) => `included${index}`)}],` : ''}
};`;
  return { code, included };
}
