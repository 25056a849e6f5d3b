// Runs a claim on every value of its operands, where those have at most 32 bits in all. Generated C does the work,
// but only as a sieve: any input that it cannot pass goes to the real executor, which has the last word.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { hasError } from '../../src/explain/accuracy.ts';
import type { Lane } from '../../src/ir/operation.ts';
import { isReal } from '../../src/ir/scalars.ts';
import { range } from '../../src/ir/types.ts';
import { edgesOf, fromBits, poolOf, toBits } from '../../test/rules/checker/inputs.ts';
import { fromBitsInC, nameInC, statementsInC, toBitsInC } from './c-source.ts';
import { widthOf } from './circuits/blast.ts';
import { type Assignment, agreements, type Claim, operandsFrom, showOperands, unknownsOf } from './claim.ts';
import { allOf, convert, implies, isFiniteReal, t } from './meanings/lanes.ts';
import { constant, evaluatorOf, FALSE, subterms, type Term } from './terms.ts';
import type { Verdict } from './verdict.ts';

/** From the root of the project, where npm runs its scripts. */
const FOLDER = 'scripts/prove';
const FLAGS =
  '-O3 -march=native -fwrapv -ffp-contract=off -fno-math-errno -fno-trapping-math -fno-builtin -fno-thread-jumps';

/** More than this, and the executor would take minutes over them. */
const MOST_SUSPECTS = 2 ** 22;
const BATCH = 4096;

const widthOfAll = (unknowns: readonly Term[]): number =>
  unknowns.reduce((sum, { scalar }) => sum + widthOf(scalar), 0);

/** A lemma brings unknowns that are not operands. */
export const canExhaust = (claim: Claim): boolean =>
  widthOfAll(unknownsOf(claim)) <= 32 && !claim.routine && claim.lemmas.length === 0;

/** That a lane's error is within the promise, as `allowedError` has it. It leaves infinities to the executor. */
function isClose({ accuracy, operands }: Claim, right: Term, actual: Term): Term {
  if (!hasError(accuracy) || right.scalar !== 'float') return FALSE;
  const { ulps = 0, relative = 0, absolute = 0 } = accuracy;
  const power = t.uintBitsToFloat(t.max(t.and(t.floatBitsToUint(right), 0x7f800000), 0x800000));
  const sizes = [right, ...operands.flat().filter(({ scalar }) => isReal(scalar))].map((x) =>
    t.abs(convert('double', x)),
  );
  const scale = sizes.map((size) => t.select(isFiniteReal(size), size, 0)).reduce((x, y) => t.max(x, y));
  const errors = [ulps && t.multiply(t.toDouble(power), ulps * 2 ** -23), relative && t.multiply(scale, relative)];
  const error = [...errors, absolute].reduce<Term>((sum, own) => t.add(sum, own), constant('double', 0));
  return t.and(isFiniteReal(right), t.lessEqual(t.abs(t.subtract(t.toDouble(actual), t.toDouble(right))), error));
}

/** `sieve.c` has the loops that call these. */
function sourceOf(claim: Claim, passes: Term, probes: readonly Term[]): string {
  const unknowns = unknownsOf(claim);
  const fields = unknowns.map((x, index): [Term, string] => {
    const field = `bits >> ${widthOfAll(unknowns.slice(0, index))} & ${2 ** widthOf(x.scalar) - 1}u`;
    return [x, fromBitsInC(x.scalar, field)];
  });
  const define = (head: string, roots: readonly Term[], end: string): string =>
    `INLINE int32_t ${head} {\n  int32_t doubt = 0;\n${statementsInC(roots, new Map(fields))}\n  ${end};\n}\n`;
  const prints = probes.map((x) => `show(${toBitsInC(x.scalar, nameInC(x))});`).join(' ');
  const { premise } = claim;
  return [
    define('isInDomain(uint32_t bits)', [premise], `return ${nameInC(premise)} | doubt`),
    define('isSuspect(uint32_t bits)', [passes], `return (${nameInC(passes)} ^ 1) | doubt`),
    define('probe(uint32_t bits)', probes, `${prints} return doubt`),
  ].join('\n');
}

function assignmentOf(unknowns: readonly Term[], bits: number): Assignment {
  const field = (index: number): bigint => BigInt(bits) >> BigInt(widthOfAll(unknowns.slice(0, index)));
  return new Map(unknowns.map((x, index) => [x, fromBits(x.scalar, BigInt.asUintN(widthOf(x.scalar), field(index)))]));
}

type Run = (args: readonly (string | number)[]) => string[];

/** Holds the C to the evaluators, in every step of both sides. */
function crossCheck(claim: Claim, probes: readonly Term[], run: Run): void {
  const unknowns = unknownsOf(claim);
  const pools = unknowns.map(({ scalar }) => [
    ...edgesOf(scalar),
    ...poolOf(scalar, 'pattern', 256),
    ...poolOf(scalar, 'ordinary', 256),
  ]);
  const inputs = range(600).map((sample) =>
    unknowns.reduceRight((bits, { scalar }, index) => {
      const lane = pools[index][(sample * (2 * index + 1)) % pools[index].length];
      return bits * 2 ** widthOf(scalar) + Number(toBits(scalar, lane));
    }, 0),
  );
  const compute = evaluatorOf(probes);
  for (const [index, line] of run(['probe', ...inputs]).entries()) {
    const values = assignmentOf(unknowns, inputs[index]);
    const expected = compute(values).map((lane: Lane, place) => toBits(probes[place].scalar, lane));
    const found = line.split(' ');
    const wrong = probes.find((_, place) => found[place] !== String(expected[place]));
    if (wrong && found.at(-1) === 'sure') {
      throw new Error(`the C for ${wrong.overload?.key} is wrong on ${showOperands(operandsFrom(claim, values))}`);
    }
  }
}

/** The terms that no undefined result goes into. */
function definedTerms(claim: Claim, root: Term): Term[] {
  const defined = new Set(claim.operands.flat());
  for (const term of subterms([root])) {
    if (term.name !== 'unknown' && term.args.every((arg) => defined.has(arg))) defined.add(term);
  }
  return [...defined];
}

/** So few inputs need no sieve: the real code runs on them all. */
export const hasFewInputs = (claim: Claim): boolean => widthOfAll(unknownsOf(claim)) <= 16;

export function runAll(claim: Claim): Verdict {
  const unknowns = unknownsOf(claim);
  const fault = claim.replay(
    range(2 ** widthOfAll(unknowns)).map((bits) => operandsFrom(claim, assignmentOf(unknowns, bits))),
  );
  return fault ? { outcome: 'refuted', reason: fault } : { outcome: 'proved', by: 'exhaustion' };
}

/** `span` limits the run to the inputs whose bits are from the first number up to the second. */
export function exhaust(claim: Claim, span = [0, 2 ** widthOfAll(unknownsOf(claim))]): Verdict {
  const { premise, right, actual } = claim;
  const lanes = agreements(claim).map((agrees, lane) => t.or(agrees, isClose(claim, right[lane], actual[lane])));
  const passes = implies(premise, allOf(lanes));
  const probes = definedTerms(claim, passes);
  const folder = mkdtempSync(join(tmpdir(), 'lowbeam-exhaust-'));
  try {
    const program = join(folder, 'sieve');
    writeFileSync(join(folder, 'claim.h'), sourceOf(claim, passes, probes));
    execFileSync('gcc', [...FLAGS.split(' '), '-I', folder, '-o', program, join(FOLDER, 'sieve.c'), '-lm']);
    const run: Run = (args) =>
      execFileSync(program, args.map(String), { encoding: 'utf8', maxBuffer: 2 ** 28 })
        .split('\n')
        .slice(0, -1);
    crossCheck(claim, probes, run);

    const unknowns = unknownsOf(claim);
    const suspects = run(['sweep', ...span, MOST_SUSPECTS]);
    for (let first = 0; first < suspects.length; first += BATCH) {
      const batch = suspects.slice(first, first + BATCH);
      const fault = claim.replay(batch.map((bits) => operandsFrom(claim, assignmentOf(unknowns, Number(bits)))));
      if (fault) return { outcome: 'refuted', reason: fault };
    }
    if (suspects.length < MOST_SUSPECTS) return { outcome: 'proved', by: 'exhaustion' };
    return { outcome: 'open', reason: 'too many of its inputs are left to the executor' };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
