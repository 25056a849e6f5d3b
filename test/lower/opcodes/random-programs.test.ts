// Random programs give what a model of the opcodes gives: as they are read, and after lowering on every machine.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { COMPOUND_OPCODES, FORMS, operandCount, runOnce, tgsi } from '../../support/assembly.ts';
import { MEANINGS, runModel } from './model.ts';

const RUNS = Number(process.env.LOWBEAM_RUNS ?? 50);
const TEMPORARIES = ['TEMP[0]', 'TEMP[1]'];
const CONSTANTS = ['CONST[0]', 'CONST[1]', 'CONST[2]', 'CONST[3]'];

const four = (item) => fc.array(item, { minLength: 4, maxLength: 4 });
const vector = four(fc.integer({ min: -12, max: 12 }).map((quarters) => quarters / 4));
const sometimes = fc.constantFrom(false, false, true);

const source = fc.record({
  register: fc.constantFrom(...TEMPORARIES, ...TEMPORARIES, ...CONSTANTS.slice(2), 'IMM[0]'),
  swizzle: fc.oneof(fc.constant([0, 1, 2, 3]), four(fc.nat(3))),
  absolute: sometimes,
  negate: sometimes,
});

const instruction = fc.constantFrom(...Object.keys(MEANINGS)).chain((opcode) =>
  fc.record({
    opcode: fc.constant(opcode),
    saturate: sometimes,
    destination: fc.constantFrom(...TEMPORARIES),
    mask: fc.integer({ min: 1, max: 15 }),
    sources: fc.array(source, { minLength: operandCount(opcode), maxLength: operandCount(opcode) }),
  }),
);

function spell({ opcode, saturate, destination, mask, sources }) {
  const operands = sources.map(({ register, swizzle, absolute, negate }) => {
    const bar = absolute ? '|' : '';
    return `${negate ? '-' : ''}${bar}${register}.${swizzle.map((lane) => 'xyzw'[lane]).join('')}${bar}`;
  });
  const letters = [...'xyzw'].filter((_, lane) => mask & (1 << lane)).join('');
  return `${opcode}${saturate ? '_SAT' : ''} ${[`${destination}.${letters}`, ...operands].join(', ')}`;
}

/** A machine without integers must keep one way to round, and one way to compare. */
const lowerable = (target) =>
  COMPOUND_OPCODES.filter((opcode) => /^(tgsi|webgl2)$/.test(target) || !/^(CMP|SLT|SGE)$/.test(opcode));

test.each([
  [undefined, 'fragment'],
  ...Object.values(FORMS).flat(),
  ['arb', 'fragment'],
  ['arb', 'vertex'],
  ['webgl2', 'fragment'],
  ['webgl1', 'vertex'],
])('on %s, in a %s shader', { timeout: 1000 * RUNS }, (target, stage) => {
  let compared = 0;
  const lower = target === 'tgsi' ? fc.subarray(['FRC', ...COMPOUND_OPCODES]) : fc.subarray(lowerable(target));
  const program = fc.array(instruction, { minLength: 1, maxLength: 6 });
  const property = fc.property(program, four(vector), vector, lower, (instructions, constants, literal, lowered) => {
    const { destination } = instructions.at(-1);
    const start = TEMPORARIES.map((name, index) => `MOV ${name}, ${CONSTANTS[index]}`);
    const body = [...start, ...instructions.map(spell), `MOV OUT[0], ${destination}`].join('\n');
    const registers = { 'IMM[0]': literal, 'TEMP[0]': constants[0], 'TEMP[1]': constants[1] };
    for (const [index, name] of CONSTANTS.entries()) registers[name] = constants[index];
    runModel(instructions, registers);

    const text = tgsi(stage, body, `IMM FLT32 {${literal}}`);
    runOnce(text, constants, { target, lower: lowered }).forEach((lane, index) => {
      const wanted = registers[destination][index];
      if (!(Math.abs(wanted) < 1e18)) return;
      const tolerance = typeof wanted === 'number' ? 0 : 2e-3 + 1e-4 * Math.abs(wanted);
      expect(Math.abs(lane - wanted), `lane ${index} is ${lane}, not ${wanted}, after\n${body}`).toBeLessThanOrEqual(
        tolerance,
      );
      compared++;
    });
  });
  fc.assert(property, { seed: 4, numRuns: RUNS });
  expect(compared).toBeGreaterThan(2.5 * RUNS);
});
