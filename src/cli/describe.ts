// `lowbeam targets`, `rules` and `explain`.

import { targets } from '../targets/index.ts';
import type { TargetProfile } from '../targets/profile.ts';
import { targetOf } from './flags.ts';

function printTable(rows: readonly (readonly string[])[]): void {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  for (const row of rows)
    console.log(
      row
        .map((cell, column) => cell.padEnd(widths[column]))
        .join('  ')
        .trimEnd(),
    );
}

const stamped = (profile: TargetProfile): TargetProfile => ({ version: 1, ...profile });

export function listTargets(name: string | undefined, { json }: { json?: boolean }): boolean {
  if (name !== undefined || json)
    console.log(JSON.stringify(name === undefined ? targets.map(stamped) : stamped(targetOf(name)), undefined, 2));
  else printTable(targets.map(({ name, description = '' }) => [name, description]));
  return true;
}
