import { describe, expect, test } from 'vitest';
import { linkSources } from '../../src/compiler/build-program.ts';
import { everything } from '../../src/compiler/everything.ts';
import { Builder } from '../../src/ir/builder.ts';
import { printModule } from '../../src/ir/print.ts';
import { floatType, intType, numericType, voidType } from '../../src/ir/types.ts';
import { validate } from '../../src/ir/validate.ts';
import { removeDeadCode } from '../../src/transform/remove-dead-code.ts';

const unknown = (b, scalar, rows = 1) => b.load(b.temporary('x', numericType(scalar, rows)));

describe('the builder', () => {
  test('folds constants, and keeps the two zeros apart', () => {
    const b = new Builder();
    expect(b.multiply(b.literal(intType, 0x40000000), 2).data).toEqual([-(2 ** 31)]);
    expect(b.negate(b.zero(floatType)).data).toEqual([-0]);
    expect(b.literal(floatType, -0)).not.toBe(b.literal(floatType, 0));
  });

  test('applies only the identities that hold in every bit', () => {
    const b = new Builder();
    const [real, whole] = [unknown(b, 'float'), unknown(b, 'int')];
    expect([b.add(whole, 0), b.multiply(1, real), b.add(real, -0)]).toEqual([whole, real, real]);
    expect([b.add(real, 0).kind, b.multiply(real, 0).kind]).toEqual(['operation', 'operation']);
  });

  test('cancels a join and its parts through a swizzle', () => {
    const b = new Builder();
    const [low, high] = [unknown(b, 'uint', 2), unknown(b, 'uint', 2)];
    expect(b.high(b.swizzle(b.join('int64', low, high), [1]))).toBe(b.swizzle(high, [1]));
  });

  test('shares a value only where it is visible', () => {
    const b = new Builder();
    const x = unknown(b, 'float');
    const outer = b.sqrt(x);
    let inner = x;
    b.block(() => {
      expect(b.sqrt(x)).toBe(outer);
      inner = b.sin(x);
    });
    expect(b.sin(x)).not.toBe(inner);
  });
});

test('the validator catches a value used outside its block', () => {
  const b = new Builder();
  const body = b.body(() => {
    const x = b.temporary('x', floatType);
    let inner = x;
    b.if(b.less(b.load(x), 0), () => {
      inner = b.sin(b.load(x));
    });
    b.store(x, inner);
  });
  const main = { name: 'main', parameters: [], result: voidType, body };
  expect(() => validate({ variables: [], procedures: [main] })).toThrow(/not visible/);
});

test('dead code goes, with the loops, calls and globals that only feed it', () => {
  const source = `#version 330
    uniform float u; out float color; float unread; float kept;
    float pure(float x) { return x * x; }
    void note() { unread = u; }
    void keep() { kept = u; }
    void main() {
      float sum = 0.0;
      for (int i = 0; i < int(u); i++) sum += pure(sum);
      keep();
      if (u > 1.0) discard;
      color = kept;
    }`;
  const module = removeDeadCode(linkSources(everything, [{ source, stage: 'fragment' }], {})[0]);
  validate(module);
  expect(printModule(module).replace(/%\d+/g, '%')).toBe(`uniform float u
output float color
private float kept
void keep()
  float % = load u
  store kept, %
void main()
  call keep
  float % = load u
  bool % = less 1, %
  if %
    accept:
      discard
  float % = load kept
  store color, %
`);
});
