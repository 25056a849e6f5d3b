// Random register programs give the same values before and after everything that follows instruction selection.

import { describe, expect, test } from 'vitest';
import { emitStages } from '../../../src/back/registers/emit.ts';
import { binaryOf, listingsOf } from '../../../src/back/registers/radeon/listing.ts';
import { startCompilation } from '../../../src/compiler/build-program.ts';
import { everything } from '../../../src/compiler/everything.ts';
import { profileOf } from '../../../src/compiler/index.ts';
import { translateListing } from '../../../src/execute/listing/translate.ts';
import { parseArb } from '../../../src/front/arb/parse.ts';
import { parseTgsi } from '../../../src/front/tgsi/parse.ts';
import { CompileError, Report } from '../../../src/ir/diagnostics.ts';
import { encodeUniforms } from '../../../src/runtime/encode-uniforms.ts';
import { COUNTS, evaluate, randomProgram, seeded } from './random-program.ts';
import { faultsOfWords } from './words.ts';

const PROGRAMS = Number(process.env.LOWBEAM_RANDOM_PROGRAMS ?? 150);

/** Reading ARB text numbers its registers afresh, so this gives each the number in its binding again. */
function readArb(source) {
  const program = parseArb({ source }, new Report());
  const renumber = (register) => {
    const bound = program.declarations.find(({ file, first }) => file === register.file && first === register.index);
    const name = bound?.semantic?.name;
    return name ? { ...register, index: Number(/\d+/.exec(name) ?? 0) } : register;
  };
  for (const instruction of program.instructions) {
    instruction.sources = instruction.sources.map(renumber);
    instruction.destinations = instruction.destinations.map(renumber);
  }
  return program;
}

// The values are compared in every bit, so R300 gets floats of full width here.
const PROFILES = { tgsi: 'tgsi', arb: 'arb', r300: profileOf('r300'), r500: 'r500' };
delete PROFILES.r300.fragment.floatFormat;

/** Gives false if the program is over a limit. */
function holdsFor(target, stage, seed) {
  const compilation = startCompilation(everything, { target: PROFILES[target] });
  const { reflection, profile } = compilation;
  const program = randomProgram(seed, stage, profile[stage]);
  reflection.buffers.push({ kind: 'uniform', name: stage, size: 16 * COUNTS.CONST, stages: [stage] });
  let code: string;
  try {
    [{ code }] = emitStages([program], compilation);
  } catch (error) {
    if (error instanceof CompileError) return false;
    throw new Error(`seed ${seed}`, { cause: error });
  }
  const listing = listingsOf(compilation)[stage];
  if (listing) expect(faultsOfWords({ [stage]: { code }, binary: binaryOf(compilation) }), `seed ${seed}`).toEqual([]);
  const after =
    target === 'arb' ? readArb(code) : parseTgsi({ source: listing ? translateListing(listing) : code }, new Report());
  const constants = new Float32Array(encodeUniforms(reflection, {}).buffers[0].bytes);
  const below = seeded(seed);
  // Many are zero, so that branches go both ways.
  const value = () => (below(4) ? below(33) / 8 - 1.5 : 0);
  for (let run = 0; run < 3; run++) {
    const inputs = Float32Array.from({ length: 4 * COUNTS.IN }, value);
    constants.set(Array.from({ length: 4 * COUNTS.CONST }, value));
    const read = (file, index) => (file === 'IN' ? inputs : constants).subarray(4 * index, 4 * index + 4);
    expect(evaluate(after, read), `seed ${seed}\n${code}`).toEqual(evaluate(program, read));
  }
  return true;
}

describe.each(['tgsi', 'arb', 'r300', 'r500'])('%s', (target) => {
  test.each(['vertex', 'fragment'])(
    'random %s programs keep their values',
    (stage) => {
      const fitted = Array.from({ length: PROGRAMS }, (_, seed) => holdsFor(target, stage, seed)).filter(Boolean);
      expect(fitted.length).toBeGreaterThan(0.95 * PROGRAMS);
    },
    600_000,
  );
});
