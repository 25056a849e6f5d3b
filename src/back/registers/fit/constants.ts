// Where a program's literals go. Text has its own way to write them, and a chip has only its constant registers,
// which the host fills from the reflection.

import type { BufferInfo, Reflection } from '../../../api/reflection.ts';
import type { Register, RegisterProgram } from '../../../ir/registers.ts';
import { range } from '../../../ir/types.ts';
import type { Shelf } from '../passes/pack-literals.ts';
import { LANE, REGISTER } from '../select/layout.ts';
import { ALL, lanesIn, type Step } from '../steps/step.ts';
import { arrayAround } from './needs.ts';

export const declaredConstants = ({ declarations }: RegisterProgram): number =>
  declarations.reduce(
    (count, { file, buffer, last }) => (file === 'CONST' && !buffer ? Math.max(count, last + 1) : count),
    0,
  );

/** For ARB text that keeps the source's bindings: it declares only those that it reads, and an indexed array whole. */
export function parametersRead(steps: readonly Step[], { declarations }: RegisterProgram): number {
  const reads = steps.flatMap(({ sources }) => sources).filter(({ file }) => file === 'CONST');
  const arrays = new Set(reads.filter(({ indirect }) => indirect).map((read) => arrayAround(read, declarations)));
  const read = new Set(reads.filter(({ indirect }) => !indirect).map(({ index }) => index));
  for (const { first, last } of arrays) for (let index = first; index <= last; index++) read.add(index);
  return read.size;
}

const constantBuffer = ({ stage }: RegisterProgram, { buffers }: Reflection): BufferInfo =>
  buffers.find(({ name, emittedName }) => name === stage && !emittedName) as BufferInfo;

/** The registers in which uniforms leave lanes unused. One that no uniform is in may belong to the host. */
export function spareLanes(program: RegisterProgram, reflection: Reflection): Shelf[] {
  const buffer = constantBuffer(program, reflection);
  const taken = new Map<number, number>();
  for (const { type, places = [] } of reflection.uniforms) {
    for (const { offset } of places.filter((place) => reflection.buffers[place.buffer] === buffer)) {
      const [, columns = 1, rows = columns] = /mat(\d)(?:x(\d))?|$/.exec(type) ?? [];
      const size = +(/vec(\d)/.exec(type)?.[1] ?? rows);
      for (const column of range(+columns)) {
        const index = Math.floor(offset / REGISTER) + column;
        taken.set(index, (taken.get(index) ?? 0) | (((1 << size) - 1) << ((offset / LANE) % 4)));
      }
    }
  }
  const count = declaredConstants(program);
  return [...taken]
    .filter(([index, lanes]) => index < count && ALL & ~lanes)
    .map(([index, lanes]) => ({ file: 'CONST', index, type: 'FLT32', free: ALL & ~lanes, words: [] }));
}

export const firstLiteralRegister = (program: RegisterProgram, inConstants: boolean): Register =>
  inConstants ? { file: 'CONST', index: declaredConstants(program) } : { file: 'IMM', index: 0 };

/** Adds the literals to the stage's buffer, so that `encodeUniforms` gives complete constant registers. */
export function recordLiterals(shelves: readonly Shelf[], program: RegisterProgram, reflection: Reflection): void {
  const buffer = constantBuffer(program, reflection);
  for (const { index, words } of shelves) {
    for (const lane of lanesIn(ALL)) {
      const word = words[lane];
      if (word === undefined) continue;
      buffer.literals ??= [];
      const offset = index * REGISTER + lane * LANE;
      const last = buffer.literals.at(-1);
      if (last && last.offset + last.words.length * LANE === offset) last.words.push(word);
      else buffer.literals.push({ offset, words: [word] });
      buffer.size = Math.max(buffer.size, (index + 1) * REGISTER);
    }
  }
}
