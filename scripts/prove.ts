// Checks the lowerings and the optimiser's identities further than the tests do, and records what it finds.
//
//   npm run prove -- [PATTERN] [--conflicts N] [--quick] [--again] [--accept-losses]
//   npm run prove -- --check
//
// Only rows that are new or have changed are tried, unless `--again` is given, which also tries those that are only
// sampled. `--conflicts` bounds each query of the SAT solver. `--quick` leaves out what takes minutes: running all 2^32
// inputs, and a million inputs for a long routine with no proof. A row that had a proof and no longer gets one keeps its
// old record, and so goes on failing `--check`, until `--accept-losses` says that this is meant.

import { parseArgs } from 'node:util';
import { operandTypes } from '../src/explain/chain.ts';
import { isWide } from '../src/ir/scalars.ts';
import { rowSubject } from '../test/rules/checker/rows.ts';
import { findFault } from '../test/rules/checker/sample.ts';
import { checkRecords } from './prove/check-records.ts';
import { allObligations, claimsFor, hashOf, isElementary, type Obligation } from './prove/obligations.ts';
import { isCertain, type ProofRecord, readRecords, recordOf, writeRecords } from './prove/records.ts';
import { solve } from './prove/solve.ts';
import { stopZ3 } from './prove/z3.ts';

const MILLION = 1_000_000;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    check: { type: 'boolean' },
    conflicts: { type: 'string', default: '300000' },
    quick: { type: 'boolean' },
    again: { type: 'boolean' },
    'accept-losses': { type: 'boolean' },
  },
});

/** For a routine, or anything else whose operands are too wide to be exhausted. */
function sampleFurther({ parts: [[rule, overload]] }: Obligation, record: ProofRecord): ProofRecord {
  const isLong = typeof rule.body !== 'function' || (overload.operands.some(isWide) && !overload.operation.sizes);
  if (!isLong || rule.when || isElementary(rule)) return record;
  const subject = rowSubject(rule, overload, operandTypes(overload, 1));
  const fault = findFault(subject, { count: MILLION, edges: Infinity, poolSize: 16_384 });
  return fault ? { hash: record.hash, status: 'refuted', reason: fault } : { ...record, inputs: MILLION };
}

async function prove(obligation: Obligation): Promise<void> {
  const { key } = obligation;
  const [hash, earlier] = [hashOf(obligation), readRecords()[key]];
  const isCurrent = earlier?.hash === hash;
  if (isCurrent && (isCertain(earlier) || !values.again)) return;
  const started = Date.now();
  const budget = { conflicts: Number(values.conflicts), mayExhaust: !values.quick };
  let record = recordOf(hash, await solve(() => claimsFor(obligation), budget));
  if (record.status === 'sampled' && isCurrent && earlier.inputs) record = { ...record, inputs: earlier.inputs };
  else if (record.status === 'sampled' && !values.quick) record = sampleFurther(obligation, record);
  const isLost = isCertain(earlier) && record.status === 'sampled' && !values['accept-losses'];
  if (isLost || record.status === 'refuted') process.exitCode = 1;
  // Read afresh, so that two runs with different patterns can share the file.
  if (!isLost) writeRecords({ ...readRecords(), [key]: record });
  const seconds = ((Date.now() - started) / 1000).toFixed(1);
  console.log(
    `${key}: ${isLost ? 'LOST ITS PROOF' : record.status} in ${seconds} s (${record.by ?? record.reason ?? 'every input'})`,
  );
}

const obligations = allObligations();
if (values.check) {
  const faults = await checkRecords(obligations, readRecords());
  console.log(faults.length ? faults.join('\n') : `All ${obligations.length} records hold.`);
  if (faults.length) process.exitCode = 1;
} else {
  const pattern = new RegExp(positionals[0] ?? '');
  for (const obligation of obligations.filter(({ key }) => pattern.test(key))) await prove(obligation);
  const records = readRecords();
  const current = obligations.filter(({ key }) => key in records).map(({ key }) => [key, records[key]] as const);
  writeRecords(Object.fromEntries(current));
  const statuses = current.map(([, { status }]) => status);
  console.log(
    [...new Set(statuses)].map((status) => `${statuses.filter((own) => own === status).length} ${status}`).join(', '),
  );
}
await stopZ3();
