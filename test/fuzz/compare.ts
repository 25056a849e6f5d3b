// Runs a generated program as it is written and on a target, and holds each to the generator's own results.

import { runShaderTest } from '../../src/execute/index.ts';
import { generate } from './programs/generate.ts';
import { times } from './random.ts';
import { shrink } from './shrink.ts';

/** Options that must not change a program's values. Without `target`, it runs as it is written. */
export const optionsFor = (seed: number, target?: string) =>
  target && {
    target,
    minify: seed % 3 === 1,
    doubles: seed % 2 ? 'fast' : 'exact',
    routines: seed % 4 < 2 ? 'auto' : 'table',
  };

/** `passed`, `refused`, or what went wrong. */
export function outcomeOf(text: string, options?): string {
  try {
    const result = runShaderTest(text, options);
    return { pass: 'passed', refused: 'refused' }[result.outcome] ?? result.message;
  } catch (error) {
    return error.stack;
  }
}

export const isFault = (outcome: string): boolean => outcome !== 'passed' && outcome !== 'refused';

/** The smallest form of a failing program that still fails. */
export async function shrinkProgram(seed, level, fails: (text: string) => boolean): Promise<string> {
  const all = times(generate(seed, level).parts, (part) => part);
  const textOf = (kept) => {
    const omitted = new Set(all);
    for (const part of kept) omitted.delete(part);
    return generate(seed, level, omitted)?.text;
  };
  return textOf(
    await shrink(all, (kept) => {
      const text = textOf(kept);
      return text !== undefined && fails(text);
    }),
  );
}
