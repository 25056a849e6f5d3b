// What the code that the checker builds computes.

import { describe, expect, test } from 'vitest';
import { check, compile } from '../../../src/compiler/index.ts';
import { dispatch } from '../../../src/execute/index.ts';

/** What `body` leaves in `out`, an array of `type`. `one` and `two` keep it from being folded away. */
function compute(body, { declarations = '', type = 'i32', count = 1, ...options } = {}) {
  const source = `@group(0) @binding(0) var<storage, read_write> out: array<${type}>;
    ${declarations}
    @compute @workgroup_size(1) fn main(@builtin(num_workgroups) groups: vec3u) {
      let one = i32(groups.x);
      let two = one + one;
      ${body}
    }`;
  const { code, reflection } = compile(source, { fileName: 'a.wgsl', target: 'essl310', ...options });
  const out = new { i32: Int32Array, f32: Float32Array, f64: Float64Array, i64: BigInt64Array }[type](count);
  dispatch(code, { buffers: { [reflection.buffers[0].emittedName]: out } });
  return count === 1 ? out[0] : [...out];
}

/** `note` appends a digit to `trail`, so the trail shows what ran and in which order. */
const TRAIL = 'var<private> trail = 0; fn note(digit: i32) -> i32 { trail = trail * 10 + digit; return digit; }';
const trailOf = (body) => compute(`${body} out[0] = trail;`, { declarations: TRAIL });

describe('order of evaluation', () => {
  test.each([
    ['_ = note(1) + note(2) * note(3);', 123],
    ['var a: array<i32, 4>; a[note(1)] = note(2);', 12],
    ['var a: array<i32, 4>; a[note(1)] += note(2); a[note(3)]++;', 123],
    ['_ = array(note(1), note(2))[note(1)];', 121],
    ['trail = 1; trail += note(2);', 3],
    ['trail = 1; let sum = trail + note(2); trail = sum;', 3],
    ['_ = note(1) > 1 && note(2) > 1; _ = note(3) > 1 && note(4) > 1;', 134],
    ['_ = note(1) > 1 || note(2) > 1 || note(3) > 1;', 12],
    ['_ = false && note(1) > 0; _ = true && note(2) > 0; _ = true || note(3) > 0;', 2],
    ['if note(1) > 1 {} else if note(2) > 1 { note(3); } else if note(4) > 1 {}', 123],
  ])('%s', (body, trail) => expect(trailOf(body)).toBe(trail));
});

describe('control flow', () => {
  test('continuing sees what the body declared, also after a continue', () => {
    const body = `var i = 0;
      loop {
        let twice = i * two;
        var fresh: i32;
        fresh += 1;
        if i == 1 { continue; }
        fresh += 10;
        continuing { out[i] = twice * 100 + fresh; i++; break if i == 3; }
      }`;
    expect(compute(body, { count: 3 })).toEqual([11, 201, 411]);
  });

  test('a pointer keeps its index in continuing', () => {
    const body = `var i = 0;
      loop {
        var cells = array(vec2(1, 2), vec2(3, 4));
        let cell = &cells[i];
        let result = &out[i];
        i++;
        continuing { *result = cell.y; break if i == two; }
      }`;
    expect(compute(body, { count: 2 })).toEqual([2, 4]);
  });

  test('a name in continuing may hide one of the body', () => {
    expect(trailOf('loop { let a = 1; continuing { note(a); let a = 2; note(a); break if a == 2; } }')).toBe(12);
  });

  test('a case never runs on, and break and continue find their statement', () => {
    const body = `for (var i = 0; i < 4; i++) {
      switch i { case 0, 3 { note(1); } case 1, default { note(2); if i == two { continue; } break; } }
      note(9);
    }`;
    expect(trailOf(body)).toBe(1929219);
  });

  test('a long chain of else if takes one branch', () => {
    const chain = Array.from({ length: 60 }, (_, index) => `if one * 50 <= ${index} { out[0] += ${index}; }`);
    expect(compute(`${chain.join(' else ')} else { out[0] = -1; }`)).toBe(50);
  });
});

describe('memory', () => {
  test('a pointer keeps the index that it was made with', () => {
    expect(compute('var i = one; let p = &out[i]; i = 0; *p = 7;', { count: 2 })).toEqual([0, 7]);
  });

  test('a let is a copy', () => {
    expect(compute('var a = array(1, 2); let b = a; a[1] = 5; out[0] = b[one] * 10 + a[one];')).toBe(25);
  });

  test('a swizzle is written lane by lane', () => {
    const body = `var v = vec4(1, 2, 3, 4);
      v.wx = v.xw; v.zy += vec2(10, 20); v.zyx.yx[one] = 9;
      for (var i = 0; i < 4; i++) { out[i] = v[i]; }`;
    expect(compute(body, { count: 4 })).toEqual([4, 22, 9, 1]);
  });

  test('a constant is indexed at run time', () => {
    const declarations = 'const table = array(array(1, 2), array(3, 4));';
    expect(compute('out[0] = table[one][one] * 10 + table[0][one] + vec3(0, 0, 500)[two];', { declarations })).toBe(
      542,
    );
  });

  test('@size and @align move the members after them', () => {
    const declarations = 'struct S { @size(8) a: i32, b: i32, @align(16) c: i32 }';
    const source = `${declarations} @group(0) @binding(0) var<storage, read_write> out: array<S, 2>;
      @compute @workgroup_size(1) fn main() { out[1] = S(1, 2, 3); }`;
    const { code, reflection } = compile(source, { language: 'wgsl', target: 'essl310' });
    const out = new Int32Array(16);
    dispatch(code, { buffers: { [reflection.buffers[0].emittedName]: out } });
    expect([...out.subarray(8)]).toEqual([1, 0, 2, 0, 3, 0, 0, 0]);
  });

  test('matrices are made and combined column by column', () => {
    const body = `let m = mat2x2(f32(one), 2, 3, 4);
      let n = m * m - 2 * m;
      out[0] = n[0].y; out[1] = (vec2(1, 10) * m).y; out[2] = (m * vec2(1, 10)).y;`;
    expect(compute(body, { type: 'f32', count: 3 })).toEqual([6, 43, 42]);
  });
});

describe('64-bit types', () => {
  test('an abstract float keeps all its bits', () => {
    const declarations = 'const third = 1.0 / 3; const pair = array(0.1, 1e300);';
    const body = 'out[0] = f64(one) * third; out[1] = pair[1]; var v: vec2<f64> = vec2(0.1); out[2] = v[one];';
    expect(compute(body, { declarations, type: 'f64', count: 3 })).toEqual([1 / 3, 1e300, 0.1]);
  });

  test('an abstract integer keeps all its bits', () => {
    expect(compute('out[0] = 9007199254740992; out[0] += i64(one); out[0]++; out[0] -= 1;', { type: 'i64' })).toBe(
      2n ** 53n + 1n,
    );
  });

  test('a selector is compared in both words', () => {
    const body = `for (var i = 1li; i < 1 << 34; i += 1 << 32) {
      switch i { case 1 { note(1); } case 0x100000001, 0x300000001 { note(2); } default { note(3); } }
    }`;
    expect(trailOf(body)).toBe(1232);
  });

  test('an index does not wrap', () => {
    expect(compute('let a = array(1, 2, 3); out[0] = a[u64(one)] * 10 + a[i64(one) << 32];')).toBe(23);
  });
});

describe('overrides', () => {
  const declarations = `override base = 2; @id(5) override scale = base * 10;
    override isSafe = base != 0 && 100 / base > 1;
    var<private> start = array(vec2(1, 2), vec2(3, scale))[base - 1];
    var<workgroup> cells: array<i32, base + 1>;`;
  const body = 'cells[two] = 1; out[0] = scale; out[1] = i32(isSafe); out[2] = start.y;';

  test.each([
    [{}, [20, 1, 20]],
    [{ base: 1 }, [10, 1, 2]],
    [{ 5: 7 }, [7, 1, 7]],
  ])('%j', (overrides, expected) => expect(compute(body, { declarations, count: 3, overrides })).toEqual(expected));

  test('give a workgroup its size', () => {
    const source = 'override n = 4u; @compute @workgroup_size(n, n / 2) fn main() {}';
    const { reflection } = compile(source, { language: 'wgsl', target: 'essl310', overrides: { n: 8 } });
    expect(reflection.workgroupSize).toEqual([8, 4, 1]);
  });
});

describe('messages', () => {
  const messagesOf = (source) =>
    check(source, { language: 'wgsl' }).map(({ severity, line, message }) => `${severity} ${line}: ${message}`);

  test('each fault is reported once, and what follows from it is not', () => {
    const source = `struct S { a: nothing }
      var<private> s: S;
      fn f() -> i32 {
        let a = s.a + missing;
        if 1 { let b: u32 = -1; }
        let c = missing;
        return a + c + missing;
      }`;
    expect(messagesOf(source).map((message) => message.split(':')[0])).toEqual([
      'error 1',
      'error 5',
      'error 5',
      'error 6',
    ]);
  });

  test.each([
    ['array<f32, 4>', 'the elements of array<f32, 4>'],
    ['Late', "'inner' in Late"],
    ['Close', "'after' in Close"],
  ])('a uniform %s draws a warning, unless the module requires the feature', (type, part) => {
    const source = `struct Inner { a: f32 } struct Late { a: f32, inner: Inner } struct Close { inner: Inner, after: f32 }
      @group(0) @binding(0) var<uniform> u: ${type};`;
    expect(messagesOf(source)).toEqual([expect.stringMatching(`^warning 2: .* need ${part} at a multiple of 16`)]);
    expect(messagesOf(`requires uniform_buffer_standard_layout; ${source}`)).toEqual([]);
  });

  const doubling = (first, next) =>
    [first, ...Array.from({ length: 40 }, (_, index) => next(`a${index + 1}`, `a${index}`))].join('\n');

  test.each([
    ['a long array', 'var<private> a: array<f32, 2000000>;', 'the limit of 1048576 elements'],
    ['a copy of one', '@group(0) @binding(0) var<storage> a: array<f32, 2000000>; fn f() { _ = a; }', 'the limit of'],
    ['a huge buffer', '@group(0) @binding(0) var<storage> a: array<vec4f, 2000000000>;', 'the limit is 4 GiB'],
    ['constants that double', doubling('const a0 = 1;', (a, b) => `const ${a} = array(${b}, ${b});`), 'the limit of'],
    ['structs that double', doubling('alias a0 = i32;', (a, b) => `struct ${a} { x: ${b}, y: ${b} }`), '16384 fields'],
    ['a deep formula', `override a = 1; override b = a${' + a'.repeat(300)};`, 'the limit of 256 levels'],
    ['many zero values', `fn f() { ${'_ = array<f32, 1000000>();'.repeat(20)} }`, '8000000 steps'],
  ])('%s is refused', (_, source, message) => expect(messagesOf(source)[0]).toContain(message));

  test('a flat sum of any length is read', () => {
    expect(messagesOf(`const_assert ${'1 + '.repeat(30_000)} 0 == 30000;`)).toEqual([]);
  });
});
