// Checks the rules further than the tests do, and records for each whether it is proved, exhausted or sampled.
//
//   npm run prove -- [PATTERN] [--only solve,sample,exhaust] [--seconds N] [--minutes N] [--again]
//
// Z3 gets `--seconds` for each rule. A long routine that it cannot prove gets a million inputs, and a rule of one
// 32-bit operand gets all of them, which takes minutes for each. Only what has changed is done, unless `--again` is
// given. Each result is saved as it comes, so a run can be stopped, or given `--minutes`, and taken up later.

import { parseArgs } from 'node:util';
import { operandTypes } from '../src/explain/chain.ts';
import type { Overload } from '../src/ir/operation.ts';
import { isWide } from '../src/ir/scalars.ts';
import { doubleFunctionRules } from '../src/lower/rules/double-functions.ts';
import { rules } from '../src/lower/rules/index.ts';
import { pairFunctionRules } from '../src/lower/rules/pair-functions.ts';
import type { Rule } from '../src/pipeline/rule.ts';
import { overloadsOf, rowSubject } from '../test/rules/checker/rows.ts';
import { findFault } from '../test/rules/checker/sample.ts';
import { type Sweep, sweepOf } from './prove/exhaust.ts';
import { currentRecord, hashOf, keyOf, type ProofRecord, readRecords, writeRecords } from './prove/records.ts';
import { solve } from './prove/solve.ts';
import { startSolver } from './prove/z3.ts';

interface Job {
  key: string;
  rule: Rule;
  overload: Overload;
  record: ProofRecord;
}

const MILLION = 1_000_000;
const SLICE = 2 ** 20;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string', default: 'solve,sample,exhaust' },
    seconds: { type: 'string', default: '20' },
    minutes: { type: 'string', default: 'Infinity' },
    again: { type: 'boolean' },
  },
});
const pattern = new RegExp(positionals[0] ?? '');
const deadline = Date.now() + 60_000 * Number(values.minutes);

const earlier = readRecords();
// The elementary functions of doubles are their own evaluators, and slow ones. `npm run maths` measures their rows.
const jobs = rules
  .filter((rule) => !rule.when && !doubleFunctionRules.includes(rule) && !pairFunctionRules.includes(rule))
  .flatMap((rule) =>
    overloadsOf(rule).map((overload): Job => {
      const key = keyOf(rule, overload);
      const kept = values.again && pattern.test(key) ? undefined : currentRecord(earlier, rule, overload);
      return { key, rule, overload, record: kept ?? { hash: hashOf(rule, overload), method: 'sampled' } };
    }),
  );

function* pending(phase: string, candidates = jobs): Generator<Job> {
  for (const job of values.only.includes(phase) ? candidates : []) {
    if (job.record.method === 'sampled' && pattern.test(job.key) && Date.now() < deadline) yield job;
  }
}

function finish({ key, record }: Job, change: Partial<ProofRecord>, fault?: string): void {
  if (fault) process.exitCode = 1;
  else Object.assign(record, change);
  console.log(`${key}: ${fault ? `BROKEN: ${fault}` : Object.values(change).filter(Boolean).join(', ')}`);
  const known = jobs.filter((job) => Object.keys(job.record).length > 2 || job.record.method !== 'sampled');
  writeRecords(Object.fromEntries(known.map((job) => [job.key, job.record])));
}

async function solveAll(): Promise<void> {
  const solver = await startSolver();
  const seconds = Number(values.seconds);
  for (const job of pending('solve')) {
    const { solver: excuse } = job.record;
    if (excuse && !(Number(/after ([\d.]+) s/.exec(excuse)?.[1]) < seconds)) continue;
    const verdict = await solve(solver, job.rule, job.overload, seconds);
    if (verdict.outcome === 'proved') finish(job, { method: 'proved', solver: undefined });
    else finish(job, { solver: verdict.reason }, verdict.outcome === 'broken' ? verdict.reason : undefined);
  }
  solver.stop();
}

/** The routines, and whatever else has operands too wide to be exhausted. */
function sampleAll(): void {
  const routines = jobs.filter(({ rule }) => typeof rule.body !== 'function');
  const wide = jobs.filter(({ overload }) => overload.operands.some(isWide) && !overload.operation.sizes);
  for (const job of pending('sample', [...routines, ...wide])) {
    const { rule, overload, record } = job;
    if (record.inputs) continue;
    const subject = rowSubject(rule, overload, operandTypes(overload, 1));
    finish(job, { inputs: MILLION }, findFault(subject, { count: MILLION, edges: Infinity, poolSize: 16_384 }));
  }
}

/** Milliseconds for a small spread of the inputs, so that the quick rules can go first. */
function pace(sweep: Sweep): number {
  const start = performance.now();
  for (let first = 0; first < 2 ** 32; first += 2 ** 26) sweep(first, first + 2 ** 11);
  return performance.now() - start;
}

function exhaustAll(): void {
  const sweeps = [...pending('exhaust')].flatMap((job) => {
    const sweep = sweepOf(job.rule, job.overload);
    return sweep ? { job, sweep, cost: Math.min(pace(sweep), pace(sweep)) } : [];
  });
  for (const { job, sweep } of sweeps.sort((first, second) => first.cost - second.cost)) {
    let fault: string | undefined;
    for (let first = 0; first < 2 ** 32 && !fault; first += SLICE) {
      if (Date.now() > deadline) return;
      fault = sweep(first, first + SLICE);
    }
    finish(job, { method: 'exhausted' }, fault);
  }
}

if (values.only.includes('solve')) await solveAll();
sampleAll();
exhaustAll();
const count = (method: string): string => `${jobs.filter(({ record }) => record.method === method).length} ${method}`;
console.log(['proved', 'exhausted', 'sampled'].map(count).join(', '));
