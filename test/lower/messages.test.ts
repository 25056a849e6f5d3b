// A message about an operation names what the user wrote, with their types, and none of the operations that it became.

import { describe, expect, test } from 'vitest';
import { linkSources } from '../../src/compiler/build-program.ts';
import { everything } from '../../src/compiler/everything.ts';
import { CompileError, compile } from '../../src/compiler/index.ts';
import { operandTypes } from '../../src/explain/chain.ts';
import { builtinNames, builtinSignatures } from '../../src/front/glsl/built-ins/functions.ts';
import { nowhere } from '../../src/ir/diagnostics.ts';
import { opcodes } from '../../src/ir/instruction-set.ts';
import { shapeOf } from '../../src/ir/module.ts';
import * as op from '../../src/ir/operations.ts';
import { scalarKinds } from '../../src/ir/scalars.ts';
import { summaryOf } from '../../src/ir/summary.ts';
import { isNumeric, numericType } from '../../src/ir/types.ts';
import { explainRefusal } from '../../src/lower/explain-missing.ts';
import { targets } from '../../src/targets/index.ts';
import { settingsOf } from '../rules/checker/chains.ts';
import { tgsi } from '../support/assembly.ts';

/** These names of operations are also words of the messages' own sentences. */
const PLAIN_ENGLISH = ['and', 'or', 'not', 'any', 'max'];
const OWN_NAMES = new Set(Object.keys(op).filter((name) => !PLAIN_ENGLISH.includes(name)));

/** The names of operations in a message that the user's text does not have. */
const strangeNames = (message, written) =>
  message.match(/\w+/g).filter((word) => OWN_NAMES.has(word) && !written.match(/\w+/g).includes(word));

/** A shader whose fifth line is `statement`, which has the variables a, b, c and d of these types, and shows one value. */
function glsl(types, statement, shown = 'a') {
  const letters = types.map((_, index) => 'abcd'[index]);
  return `#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_LOWBEAM_wide_math : require
${types.map(({ name }, index) => `uniform ${name} ${letters[index]}0; ${name} ${letters[index]} = ${letters[index]}0;`).join(' ')}
out vec4 color; void main() { ${statement};
color = vec4(float(${shown})); }`;
}

const namesOf = (types, separator) => types.map(({ name }) => name).join(separator);
const ofExpression = (types, expression, subject) => ({
  source: glsl(types, '', `\n${expression}\n`),
  line: 7,
  subject,
});

function calls() {
  // `truncate` is an old extension's name for `trunc`.
  return builtinNames()
    .filter((name) => name !== 'truncate')
    .flatMap((name) => {
      const signatures = builtinSignatures(name).filter(
        ({ types, modes }) => types.length && types.every(isNumeric) && modes.every((mode) => /^(in|out)$/.test(mode)),
      );
      const oneForEachKind = new Map(signatures.map((signature) => [signature.types[0].scalar, signature]));
      return [...oneForEachKind.values()].map(({ types }) => {
        const call = `${name}(${[...'abcd'.slice(0, types.length)]})`;
        const subject = `${name}(${namesOf(types, ', ')})`;
        return name.endsWith('Extended')
          ? { source: glsl(types, call, 'c'), line: 5, subject }
          : ofExpression(types, call, subject);
      });
    });
}

function operators() {
  return scalarKinds.flatMap((scalar) => {
    const [one, two] = [numericType(scalar), numericType(scalar, 2)];
    const isInteger = scalar.includes('int');
    const arithmetic = `+ - * / += < >= ${isInteger ? '% & | ^ << >> <<=' : ''}`;
    const binary = `== != ${scalar === 'bool' ? '^^' : arithmetic}`.trim().split(' ');
    const unary = scalar === 'bool' ? ['!'] : ['-', '++', '--', ...(isInteger ? ['~'] : [])];
    const constructors = scalarKinds.filter((to) => to !== scalar).map((to) => numericType(to, 2).name);
    return [
      ...binary.map((text) => ofExpression([one, one], `a ${text} b`, `'${text}' of ${one.name} and ${one.name}`)),
      ...unary.map((text) => ofExpression([one], `${text}a`, `'${text}' of ${one.name}`)),
      ...constructors.map((name) => ofExpression([two], `${name}(a)`, `${name}(${two.name})`)),
    ];
  });
}

function instructions() {
  const computing = [...opcodes()].filter(
    ([name, { results, samples }]) => results.length && !samples && !/^(INTERP|U?AR[LR])/.test(name),
  );
  return computing.map(([name, { results, operands }]) => {
    const registers = [...results.map((_, at) => `TEMP[${at}]`), ...operands.map((_, at) => `CONST[${at}]`)];
    return { source: tgsi('fragment', `${name} ${registers.join(', ')}\nMOV OUT[0], TEMP[0]`), line: 6, subject: name };
  });
}

function diagnosticsOf(source, options) {
  try {
    return compile(source, { stage: 'fragment', ...options }).warnings;
  } catch (error) {
    if (error instanceof CompileError) return error.diagnostics;
    throw error;
  }
}

const uses = [...calls(), ...operators(), ...instructions()].map((use) => {
  const [module] = linkSources(everything, [{ source: use.source, stage: 'fragment' }], {});
  return { ...use, operations: summaryOf(module).operations };
});

describe.each(targets.map((target) => [target.name, target] as const))('on %s', (name, target) => {
  const settings = settingsOf(target);

  test('every function, operator, constructor and opcode is refused under its own name', () => {
    const faults = [];
    let named = 0;
    for (const { plan, options } of settings.filter(({ stage }) => stage === 'fragment')) {
      const isMissing = ({ data, args }) => plan.step(data, args.map(shapeOf)).cost === Infinity;
      for (const { source, line, subject } of uses.filter(({ operations }) => operations.some(isMissing))) {
        const diagnostics = diagnosticsOf(source, options);
        const refusals = diagnostics.filter((own) => own.line === line && own.message.includes('cannot compute'));
        named += refusals.length;
        faults.push(
          ...refusals.filter(({ message }) => !message.startsWith(`${name} cannot compute ${subject}:`)),
          ...diagnostics.filter(({ message }) => strangeNames(message, source).length),
        );
      }
    }
    expect(faults).toEqual([]);
    // A target with integers can compute everything in a fragment shader.
    if (target.fragment.scalars.includes('uint')) expect(named).toBe(0);
    else expect(named).toBeGreaterThan(300);
  }, 120_000);

  test('no operation is named where the compiler has added it', () => {
    const overloads = Object.values(op).flatMap((operation) => [...operation.overloads.values()]);
    const messages = settings.flatMap(({ plan }) =>
      overloads
        .map((overload) => plan.step(overload, operandTypes(overload, 2)))
        .filter(({ cost }) => cost === Infinity)
        .map((step) => explainRefusal(step, nowhere, name, plan)),
    );
    expect(messages.length).toBeGreaterThan(0);
    expect(messages.flatMap((message) => strangeNames(message, name))).toEqual([]);
  }, 120_000);
});

const [int, float, double] = ['int', 'float', 'double'].map((scalar) => numericType(scalar));

test.each([
  ['a shift', glsl([int], 'a = a << a'), {}, /^webgl1 cannot compute '<<' of int and int: .* small constant/],
  ['a macro', glsl([int], '\n#define MIX(x) (x ^ x + 1)\na = MIX(a)'), {}, /compute '\^' of int and int:/],
  ['mixed operands', glsl([float, double], 'b = a * b', 'b'), {}, /compute '\*' of float and double:/],
  ['an implicit conversion', glsl([float], 'double x = a + 1.0', 'x'), {}, /the conversion from float to double:/],
  ['a uniform of fast doubles', glsl([double], ''), { doubles: 'fast' }, /compute with double values here:/],
  [
    'the lower option',
    '!!ARBfp1.0\nCMP_SAT result.color, fragment.color, program.env[0], program.env[1];\nEND',
    { target: 'r300', lower: ['CMP'] },
    /^r300 cannot compute CMP_SAT with CMP lowered/,
  ],
])('%s', (_, source, options, words) => {
  expect(diagnosticsOf(source, { target: 'webgl1', ...options })[0].message).toMatch(words);
});
