// What CI asks of the records: that none says a row is wrong, and that no row has lost a proof by changing.

import { claimsFor, hashOf, type Obligation } from './obligations.ts';
import { isCertain, type Records } from './records.ts';
import { solve } from './solve.ts';

/** More changed rows than this would take CI too long to prove again. */
const MOST_PROVED_AGAIN = 6;
const BUDGET = { conflicts: 200_000, mayExhaust: true };

/** Gives one complaint for each fault. */
export async function checkRecords(obligations: readonly Obligation[], records: Records): Promise<string[]> {
  const keys = new Set(obligations.map(({ key }) => key));
  const faults = Object.keys(records)
    .filter((key) => !keys.has(key))
    .map((key) => `${key} has a record and no row; run npm run prove`);
  let room = MOST_PROVED_AGAIN;
  for (const obligation of obligations) {
    const { key } = obligation;
    const record = records[key];
    if (record?.hash === hashOf(obligation)) {
      if (record.status === 'refuted') faults.push(`${key} is wrong: ${record.reason}`);
    } else if (!isCertain(record) || room-- <= 0) faults.push(`${key} is new or has changed; run npm run prove`);
    else {
      const verdict = await solve(() => claimsFor(obligation), BUDGET);
      if (verdict.outcome !== 'proved') faults.push(`${key} has changed and lost its proof: ${verdict.reason}`);
    }
  }
  return faults;
}
