// A program of one instruction takes no more than drivers' own expansions do, but where those are wrong.

import { describe, expect, test } from 'vitest';
import { compile } from '../../../src/compiler/index.ts';
import { rules } from '../../../src/lower/rules/index.ts';
import { COMPOUND_OPCODES, FORMS, operandCount, tgsi } from '../../support/assembly.ts';

/** For each form, the opcodes that take each number of instructions in the well-known expansions. */
const KNOWN = {
  generic: { 2: 'FRC FLR CEIL TRUNC LRP DP2', 3: 'DP3 POW', 4: 'DP4 DST', 6: 'EXP', 7: 'LOG', 9: 'LIT' },
  fragment: {
    1: 'ABS SUB SFL DP2 DPH DST RSQ',
    2: 'CLAMP FLR CEIL LRP SLT SGE SGT SLE SEQ SNE XPD',
    3: 'TRUNC ROUND SSG POW',
    8: 'LIT',
  },
  vertex: { 1: 'ABS SUB SFL SGT SLE DP2 DP3 DPH', 2: 'CLAMP FLR CEIL LRP XPD', 3: 'SSG CMP SEQ SNE LIT', 5: 'TRUNC' },
};

const SINES = { r300: { fragment: [7, 11], vertex: [7, 11] }, r500: { fragment: [3, 4], vertex: [4, 5] } };

/** Where being right costs more: the count, and the rule whose note says why. */
const DEARER = {
  'generic LOG': [9, 'logParts-by-lanes'],
  'fragment ROUND': [8, 'roundEven-by-fract'],
  'fragment SGE': [4, 'setGreaterEqual-by-sign'],
  'fragment SLE': [4, 'setGreaterEqual-by-sign'],
  'fragment SEQ': [3, 'setEqual-by-sign'],
  'fragment SNE': [4, 'setNotEqual-by-opposite'],
  'r300 fragment DST': [3, 'distanceVector-by-lanes'],
  'vertex CMP': [6, 'selectNegative-by-min-max'],
  'r300 vertex FLR': [3, 'floor-by-max-of-fract'],
  'r300 vertex CEIL': [3, 'ceil-by-floor'],
  'r300 vertex TRUNC': [6, 'trunc-by-raising'],
  'r300 vertex LIT': [4, 'lit-by-litPositive'],
};

const DEFINED_LANES = { XPD: '.xyz', SCS: '.xy' };

function compileOne(opcode, target, stage, lower) {
  // A vertex unit reads one input and one constant at a time, and R300's fragment unit has few swizzles.
  const sources = ['IN[0]', 'CONST[0]', stage === 'vertex' ? 'CONST[0].wzyx' : 'CONST[1]'];
  const operands = [`OUT[0]${DEFINED_LANES[opcode] ?? ''}`, ...sources.slice(0, operandCount(opcode))];
  const input = stage === 'vertex' ? 'DCL IN[0]' : 'DCL IN[0], GENERIC[0], PERSPECTIVE';
  return compile(tgsi(stage, `${opcode} ${operands.join(', ')}`, input), { target, lower });
}

const machines = Object.entries(FORMS).flatMap(([form, list]) => list.map((machine) => [...machine, form]));

describe.each(machines)('on %s, in a %s shader', (target, stage, form) => {
  const [sine, both] = SINES[target]?.[stage] ?? [];
  // The known expansions of these take `D2A` or a swizzle that R300's fragment unit is not confirmed to have.
  const unconfirmed = target === 'r300' && stage === 'fragment' ? ['DP2', 'DPH'] : [];
  const known = Object.entries(KNOWN[form]).flatMap(([count, names]) =>
    names.split(' ').map((name) => [name, Number(count) + Number(unconfirmed.includes(name))]),
  );
  const sines = Object.entries(sine ? { SIN: sine, COS: sine, SCS: both } : {});

  test.each([...known, ...sines])('%s takes at most %i instructions, or its rule says why', (opcode, count) => {
    const { stats, lowerings } = compileOne(opcode, target, stage, form === 'generic' ? [opcode] : []);
    const [allowed = count, reason] = DEARER[`${form} ${opcode}`] ?? DEARER[`${target} ${form} ${opcode}`] ?? [];
    expect(stats.instructions).toBeLessThanOrEqual(allowed);
    if (!reason) return;
    expect(stats.instructions).toBeGreaterThan(count);
    expect(lowerings.map(({ rule }) => rule)).toContain(reason);
    expect(rules.find(({ name }) => name === reason).accuracy.note).toBeTruthy();
  });
});

test('making an integer on R300’s vertex unit pays nothing for infinities', () => {
  const source = 'attribute vec4 a; void main() { gl_Position = vec4(ivec4(a)); }';
  expect(compile(source, { target: 'r300', stage: 'vertex' }).stats.instructions).toBe(5);
  expect(compileOne('TRUNC', 'r300', 'vertex', []).stats.instructions).toBe(6);
});

describe('the lower option', () => {
  const opcodes = ['FRC', ...COMPOUND_OPCODES].filter((opcode) => opcode !== 'SWZ');

  test.each(opcodes)('takes %s away by itself, on every register target', (opcode) => {
    for (const [target, stage] of [...machines, ['arb', 'fragment'], ['arb', 'vertex']]) {
      // A Radeon builds all its rounding on FRC, and its only selection and comparisons cannot go either.
      if (target.startsWith('r') && /^(FRC|CMP|SLT|SGE)$/.test(opcode)) continue;
      const { code } = compileOne(opcode, target, stage, [opcode]);
      if (!(target.startsWith('r') && /^DP/.test(opcode))) expect(code).not.toMatch(new RegExp(`\\b${opcode}\\b`));
    }
  });

  test('builds FRC and FLR from a conversion where there are integers', () => {
    const { code } = compileOne('FRC', 'tgsi', 'fragment', ['FRC', 'FLR']);
    expect(code).toContain('F2I');
    expect(code).not.toMatch(/FRC|FLR/);
  });

  test.each(['arb', 'r300', 'r500'])('says that %s needs FRC or FLR', (target) => {
    expect(() => compileOne('FLR', target, 'fragment', ['FRC', 'FLR'])).toThrow(
      /compute FLR with FLR and FRC lowered.*no integers/,
    );
  });

  test('leaves a program with nothing to lower no longer than it was', () => {
    const body = `DP3 TEMP[0].x, CONST[0], CONST[1]
      IF TEMP[0].xxxx
        TEX TEMP[1], CONST[2], SAMP[0], SHADOW2D
      ELSE
        ARL ADDR[0].x, CONST[3].xxxx
        LIT_SAT TEMP[1], -|CONST[ADDR[0].x-1]|
      ENDIF
      LRP OUT[0], TEMP[0].xxxx, TEMP[1], CONST[1]`;
    const { stats } = compile(tgsi('fragment', body, 'DCL SAMP[0] DCL ADDR[0]'), { target: 'tgsi' });
    expect(stats.instructions).toBeLessThanOrEqual(body.split('\n').length);
  });
});

test.each([
  ['1.0, 3.0', true],
  ['-2.5, 4.0', true],
  ['1e8, 1.0', false],
])('mix(%s, t) is one multiply-add only if that ends on the second constant', (ends, isOneStep) => {
  const source = `uniform float t; void main() { gl_FragColor = vec4(mix(${ends}, t)); }`;
  const { lowerings } = compile(source, { target: 'r300', stage: 'fragment' });
  expect(lowerings.some(({ rule }) => rule === 'mix-of-constants')).toBe(isOneStep);
});
