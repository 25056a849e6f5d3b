// What `npm run prove` has shown of each rule. A record counts only while the rule's expansion and promise are those
// that it was made for.

import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import type { Overload } from '../../src/ir/operation.ts';
import { printModule } from '../../src/ir/print.ts';
import type { Rule } from '../../src/pipeline/rule.ts';
import { rowSubject, shapesOf } from '../../test/rules/checker/rows.ts';

export type Method = 'proved' | 'exhausted' | 'sampled';

export interface ProofRecord {
  hash: string;
  method: Method;
  /** For a sampled rule: how many inputs it has passed, beyond those of the tests. */
  inputs?: number;
  /** Why Z3 has no proof. */
  solver?: string;
}

export type Records = Record<string, ProofRecord>;

/** From the root of the project, where npm runs its scripts. */
const FILE = 'scripts/prove/records.json';

export const readRecords = (): Records => JSON.parse(readFileSync(FILE, 'utf8'));

export function writeRecords(records: Records): void {
  const sorted = Object.entries(records).sort(([first], [second]) => (first < second ? -1 : 1));
  writeFileSync(FILE, `${JSON.stringify(Object.fromEntries(sorted), undefined, 2)}\n`);
}

export const keyOf = ({ name }: Rule, { scalar }: Overload): string => `${name} ${scalar}`;

/** Takes a rule with no `when`. */
export function hashOf(rule: Rule, overload: Overload): string {
  const { ulps, relative, absolute, eitherZero, domain } = rule.accuracy;
  const shapes = shapesOf(overload).slice(0, overload.operation.sizes ? undefined : 1);
  const code = shapes.map((types) => printModule(rowSubject(rule, overload, types).module)).join('');
  // A node's number also counts the nodes that were made and then simplified away.
  const numbers = new Map<string, number>();
  const renumbered = code.replace(/%\d+/g, (id) => `%${numbers.get(id) ?? numbers.set(id, numbers.size).get(id)}`);
  const promise = JSON.stringify([overload.key, ulps, relative, absolute, eitherZero, domain?.text]);
  return createHash('sha256')
    .update(promise + renumbered)
    .digest('hex')
    .slice(0, 16);
}

export function currentRecord(records: Records, rule: Rule, overload: Overload): ProofRecord | undefined {
  const record = records[keyOf(rule, overload)];
  return record && !rule.when && record.hash === hashOf(rule, overload) ? record : undefined;
}
