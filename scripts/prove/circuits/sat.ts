// CaDiCaL, the SAT solver, as a program. It is limited in conflicts, so a verdict does not depend on the machine.

import { spawnSync } from 'node:child_process';
import type { Bit } from './gates.ts';

/** The literals that are true in a solution. */
export type Answer = ReadonlySet<Bit> | 'impossible' | 'unknown';

const SATISFIABLE = 10;
const UNSATISFIABLE = 20;

export function satisfy(dimacs: string, mostConflicts: number): Answer {
  const options = { input: dimacs, encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
  const { status, stdout, stderr, error } = spawnSync('cadical', ['--unsat', '-c', String(mostConflicts)], options);
  if (error) throw new Error('the proofs need the SAT solver `cadical` on PATH', { cause: error });
  if (status === UNSATISFIABLE) return 'impossible';
  if (status === 0) return 'unknown';
  if (status !== SATISFIABLE) throw new Error(`cadical failed: ${stderr}`);
  const literals = Array.from(stdout.matchAll(/^v (.*)/gm), ([, line]) => line.split(' ').map(Number));
  return new Set(literals.flat());
}
