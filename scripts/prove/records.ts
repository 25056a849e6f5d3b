// What `npm run prove` has shown of each row. A record names the code and the promise that it was made for by a hash.

import { readFileSync, writeFileSync } from 'node:fs';
import type { Method, Verdict } from './verdict.ts';

export type Status = 'proved' | 'exhausted' | 'sampled' | 'refuted';

export interface ProofRecord {
  readonly hash: string;
  readonly status: Status;
  readonly by?: Method;
  /** For a sampled row: how many inputs it has passed, beyond those of the tests. */
  readonly inputs?: number;
  /** Why there is no proof, or the operands on which the row is wrong. */
  readonly reason?: string;
}

export type Records = Record<string, ProofRecord>;

/** From the root of the project, where npm runs its scripts. */
const FILE = 'scripts/prove/records.json';

export const readRecords = (): Records => JSON.parse(readFileSync(FILE, 'utf8'));

export function writeRecords(records: Records): void {
  const sorted = Object.entries(records).sort(([first], [second]) => (first < second ? -1 : 1));
  writeFileSync(FILE, `${JSON.stringify(Object.fromEntries(sorted), undefined, 2)}\n`);
}

export const isCertain = (record: ProofRecord | undefined): boolean =>
  record?.status === 'proved' || record?.status === 'exhausted';

export function recordOf(hash: string, verdict: Verdict): ProofRecord {
  if (verdict.outcome !== 'proved')
    return { hash, status: verdict.outcome === 'open' ? 'sampled' : 'refuted', reason: verdict.reason };
  return verdict.by === 'exhaustion' ? { hash, status: 'exhausted' } : { hash, status: 'proved', by: verdict.by };
}
