import { describe, expect, test } from 'vitest';
import { check } from '../../../src/compiler/index.ts';
import { readNumber } from '../../../src/front/wgsl/parse/literals.ts';
import { CHECKER_CASES, WIDE_CASES } from './checker-cases.ts';
import { SYNTAX_CASES } from './syntax-cases.ts';
import { VALIDATION_CASES } from './validation-cases.ts';

const messagesOf = (source, wanted = 'error') =>
  check(source, { language: 'wgsl' })
    .filter(({ severity }) => severity === wanted)
    .map(({ line, column, message }) => `${line}:${column}: ${message}`);

describe.each(
  Object.entries({ ...SYNTAX_CASES, ...VALIDATION_CASES, ...CHECKER_CASES, 'types that browsers lack': WIDE_CASES }),
)('%s', (_, rows) => {
  test.each(rows.map(([source, message]) => [source, message]))('%j', (source, message) => {
    if (message) expect(messagesOf(source)[0]).toContain(message);
    else expect(messagesOf(source)).toEqual([]);
  });
});

test('a byte-order mark and CRLF change no message', () => {
  const source = '// first\nconst a = 1;\nconst b = a +;\n';
  expect(messagesOf(source)).toEqual(["3:14: expected an expression, but found ';'"]);
  expect(messagesOf(`\uFEFF${source.replaceAll('\n', '\r\n')}`)).toEqual(messagesOf(source));
});

test('each fault of syntax gets one message, and reading goes on after it', () => {
  const source = `#import noise
    struct S { a: i32; b: i32; }
    fn f(a i32) { let x = 1; }
    fn g() {
      let a = (1;
      for (var i = 0; i < ; i++) { break; }
      if a { let b = ; } else { break; }
      loop { if 1 + { } else { } break; }
    }
    const c = 1 2;`;
  expect(messagesOf(source).map((message) => Number.parseInt(message, 10))).toEqual([1, 2, 3, 5, 6, 7, 7, 8, 10]);
});

test.each([
  ['18446744073709551615lu', { kind: 'int', first: 2n ** 64n - 1n, second: 'lu' }],
  ['0x7fffffffffffffffli', { kind: 'int', first: 2n ** 63n - 1n, second: 'li' }],
  ['0.1lf', { kind: 'float', first: 0.1, second: 'lf' }],
  ['1lf', { kind: 'float', first: 1, second: 'lf' }],
  ['0x1.0000000000001p0lf', { kind: 'float', first: 1 + 2 ** -52, second: 'lf' }],
  ['0x1.fffffffffffffp1023', { kind: 'float', first: Number.MAX_VALUE, second: '' }],
  ['65504h', { kind: 'float', first: 65504, second: 'h' }],
  ['18446744073709551616lu', expect.stringContaining('too large for u64')],
  ['9223372036854775808li', expect.stringContaining('too large for i64')],
  ['65505h', expect.stringContaining('too large for f16')],
])('the literal %s', (text, expected) => {
  expect(readNumber(text)).toEqual(expected);
});

test('an unknown diagnostic rule is a warning, unless it names another compiler', () => {
  expect(messagesOf('diagnostic(off, derivative); diagnostic(off, other.rule);', 'warning')).toEqual([
    "1:17: lowbeam knows no diagnostic rule 'derivative'; choose derivative_uniformity or subgroup_uniformity",
  ]);
});

describe('a failure of uniformity', () => {
  const source = `fn slope(x: f32) -> f32 {
      return dpdx(x);
    }
    @fragment fn main(@location(0) u: f32) {
      let isLeft = u < 0.5;
      if isLeft { return; }
      _ = slope(u);
    }`;
  const message =
    "7:11: 'slope' leads to 'dpdx' on line 2, so it must be called in uniform control flow, but whether it runs " +
    "depends on the condition on line 6, and that on the input 'u' on line 4, which can differ between invocations; " +
    'move the call to where every invocation reaches it, or allow this with diagnostic(off, derivative_uniformity)';

  test('names the call, the condition and what makes it differ', () => {
    expect(messagesOf(source)).toEqual([message]);
  });

  test('is a warning where a filter says so', () => {
    const relaxed = `diagnostic(warning, derivative_uniformity); ${source}`;
    expect([messagesOf(relaxed), messagesOf(relaxed, 'warning')]).toEqual([[], [message]]);
  });
});

test.each([
  ['@fragment fn f(@location(0) d: f64) {}', 'f64 cannot be interpolated'],
  ['@fragment fn f() -> @location(0) u64 { return 1; }', 'no texture format holds u64'],
  ['enable dual_source_blending; struct S { @location(0) @blend_src(0) a: f32 }', 'do not suit dual-source blending'],
  ['enable clip_distances; struct S { @builtin(clip_distances) d: array<f32, 9> }', 'an array of at most 8 f32'],
])('%s is refused', (source, message) => {
  expect(messagesOf(source)).toEqual([expect.stringContaining(message)]);
});
