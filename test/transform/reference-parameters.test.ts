import { describe, expect, test } from 'vitest';
import { StageBindings } from '../../src/execute/host/bindings.ts';
import { runStage } from '../../src/execute/run.ts';
import { Report } from '../../src/ir/diagnostics.ts';
import * as intrinsics from '../../src/ir/intrinsics.ts';
import { printModule } from '../../src/ir/print.ts';
import { writtenBy } from '../../src/ir/queries.ts';
import { arrayType, floatType, intType, range, uintType, voidType } from '../../src/ir/types.ts';
import { validate } from '../../src/ir/validate.ts';
import { removeDeadCode } from '../../src/transform/remove-dead-code.ts';
import { removeReferenceParameters } from '../../src/transform/remove-reference-parameters.ts';
import { sliceEntryPoint } from '../../src/transform/slice-entry-point.ts';
import { drawPixel, pointer, RUNNABLE, refusal, Sketch, struct, value } from './support.ts';

const fragmentOf = ({ module }) => sliceEntryPoint(module, { stage: 'fragment' }, new Report());
const withoutReferences = (module) => removeReferenceParameters.run([module], { report: new Report() })[0];

const Row = arrayType(floatType, 3);
const Table = struct('Table', [
  ['count', floatType],
  ['row', Row],
]);

/** With `pick` 1 and `steps` (1, 2, 4), the colour is (10, 24, 7, 14) out of 255. */
function tables(storage) {
  const sketch = new Sketch();
  const { b } = sketch;
  const pick = sketch.global('pick', intType, 'uniform');
  const steps = sketch.global('steps', Row, 'uniform');
  const globals = storage === 'private' ? ['one', 'two'].map((name) => sketch.global(name, Table, storage)) : undefined;
  const read = sketch.procedure('read', [pointer('step', floatType, 'uniform')], (step) => b.load(step));
  const add = sketch.procedure('add', [pointer('sum', floatType, storage), value('x', floatType)], (sum, x) =>
    b.store(sum, b.add(b.load(sum), b.load(x))),
  );
  const both = sketch.procedure('both', [pointer('p', floatType, storage), pointer('q', floatType, storage)], (p, q) =>
    b.add(b.load(p), b.load(q)),
  );
  const fill = sketch.procedure('fill', [pointer('table', Table, storage)], (table) => {
    b.repeat(3, (index) => {
      const step = b.call(read, [b.access(steps, index)]);
      b.call(add, [b.access(b.access(table, 1), index), step]);
      b.call(add, [b.access(table, 0), step]);
    });
  });
  return sketch.paint(() => {
    const [one, two] = globals ?? ['one', 'two'].map((name) => b.temporary(name, Table));
    const element = (table, index) => b.access(b.access(table, 1), index);
    for (const table of [one, two, two]) b.call(fill, [table]);
    const before = b.load(b.access(one, 0));
    b.call(add, [element(one, b.load(pick)), b.literal(floatType, 8)]);
    b.call(add, [element(two, 2), b.literal(floatType, 6)]);
    b.call(add, [b.access(one, 0), b.literal(floatType, 3)]);
    const sum = b.call(both, [b.access(one, 0), element(one, 1)]);
    return b.divide(
      b.vector(b.load(element(one, 1)), b.add(sum, b.load(element(two, 1))), before, b.load(element(two, 2))),
      255,
    );
  });
}

describe.each(['local', 'private'])('references to %s and uniform memory', (storage) => {
  const uniforms = { pick: 1, steps: [1, 2, 4] };

  test.each(RUNNABLE)('reach whole variables and their parts, on %s', (target) => {
    expect(drawPixel(tables(storage).load(target), { uniforms })).toEqual([10, 24, 7, 14]);
  });

  test('become valid WGSL', () => {
    expect(tables(storage).compile('webgpu').fragment.code).toContain('fn read_steps(');
  });

  test('keep their effects through the removal of dead code', () => {
    const cleaned = removeDeadCode(fragmentOf(tables(storage)));
    validate(cleaned);
    expect(runStage(cleaned, { uniforms }).outputs[0].result.map((lane) => Math.round(lane * 255))).toEqual([
      10, 24, 7, 14,
    ]);
  });
});

test('calls that differ only in their indices share a copy', () => {
  const text = printModule(withoutReferences(fragmentOf(tables('private'))));
  expect(text.match(/^void add_one\(.*/gm)).toEqual([
    'void add_one(in int sumIndex, in float x)',
    'void add_one(in float x)',
  ]);
});

test('a reference to a local is handed back only if it is written', () => {
  const text = printModule(withoutReferences(fragmentOf(tables('local'))));
  expect(text).toContain('void fill(inout Table table)');
  expect(text).toContain('float both(in float p, in float q)');
});

test('a module without references comes back as it is', () => {
  const module = fragmentOf(new Sketch().paint(() => {}));
  expect(withoutReferences(module)).toBe(module);
});

test.each([undefined, 'webgl2', 'r500'])('an index keeps the value that it had at the call, on %s', (target) => {
  const sketch = new Sketch();
  const { b } = sketch;
  const pick = sketch.global('pick', intType, 'uniform');
  const cursor = sketch.global('cursor', intType, 'private');
  const row = sketch.global('row', Row, 'private');
  const mark = sketch.procedure('mark', [pointer('cell', floatType, 'private')], (cell) => {
    b.store(cursor, b.add(b.load(cursor), 1));
    b.store(cell, b.literal(floatType, 1));
  });
  sketch.paint(() => {
    b.store(cursor, b.load(pick));
    b.call(mark, [b.access(row, b.load(cursor))]);
    return b.vector(...b.members(b.load(row)), b.divide(b.toFloat(b.load(cursor)), 255));
  });
  expect(drawPixel(sketch.load(target), { uniforms: { pick: 1 } })).toEqual([0, 255, 0, 2]);
});

describe('references to workgroup and storage memory', () => {
  function kernel() {
    const sketch = new Sketch();
    const { b } = sketch;
    const Items = arrayType(uintType, 0);
    const Data = {
      ...struct('Data', [
        ['total', uintType],
        ['items', Items],
      ]),
      blockOf: 'buffer',
    };
    const data = sketch.global('data', Data, 'buffer', {
      block: { name: 'Data', hasInstanceName: true },
      qualifiers: { packing: 'std430' },
    });
    const tile = sketch.global('tile', arrayType(uintType, 4), 'shared');
    const put = sketch.procedure('put', [pointer('cell', uintType, 'shared'), value('x', uintType)], (cell, x) =>
      b.store(cell, b.load(x)),
    );
    const count = sketch.procedure(
      'count',
      [pointer('total', uintType, 'buffer'), value('x', uintType)],
      (total, x) => {
        b.intrinsic(intrinsics.atomicAdd, uintType, [total, b.load(x)]);
      },
    );
    const parameters = [
      pointer('items', Items, 'buffer'),
      pointer('cell', uintType, 'shared', false),
      value('at', uintType),
    ];
    const keep = sketch.procedure('keep', parameters, (items, cell, at) => {
      const length = b.toUint(b.intrinsic(intrinsics.length, intType, [items]));
      b.store(b.access(items, b.load(at)), b.add(b.load(cell), length));
    });
    sketch.entry('compute', 'reverse', [value('lane', uintType, { builtIn: 'localInvocationIndex' })], (input) => {
      const lane = b.load(input);
      b.call(put, [b.access(tile, lane), b.multiply(lane, 10)]);
      b.intrinsic(intrinsics.barrier, voidType, []);
      b.call(keep, [b.access(data, 1), b.access(tile, b.subtract(3, lane)), lane]);
      b.call(count, [b.access(data, 0), lane]);
    });
    return sketch;
  }

  test.each([undefined, 'essl310'])('work with atomics, barriers and run-time sized arrays, on %s', (target) => {
    const { compute } = kernel().load(target, [{ stage: 'compute' }]).stages;
    const words = new Uint32Array(6);
    for (const variable of compute.module.variables) {
      if (variable.storage === 'buffer') compute.batch.memory.set(variable, [new DataView(words.buffer)]);
      if (variable.storage === 'shared') compute.batch.memory.set(variable, [new DataView(new ArrayBuffer(16))]);
    }
    const inputs = new StageBindings(compute, 'input');
    for (const lane of range(4)) inputs.setAll({ gl_LocalInvocationIndex: lane }, lane);
    compute.run(4);
    expect([...words]).toEqual([6, 35, 25, 15, 5, 0]);
  });

  test('become valid WGSL', () => {
    expect(kernel().compile('webgpu', [{}]).compute.code).toContain('atomicAdd(&data.total');
  });

  test('count as written by a call only if they are writable', () => {
    const calls = kernel().module.entries[0].body.filter(({ kind }) => kind === 'call');
    expect(calls.map((call) => writtenBy(call).map(({ name }) => name))).toEqual([['tile'], ['data'], ['data']]);
  });
});

test('a call is dead just if what it writes through a reference is', () => {
  const sketch = new Sketch();
  const { b } = sketch;
  const [seen, unseen] = ['seen', 'unseen'].map((name) => sketch.global(name, floatType, 'private'));
  const set = sketch.procedure('set', [pointer('p', floatType, 'private')], (p) => b.store(p, b.literal(floatType, 1)));
  const prepare = sketch.procedure('prepare', [], () => {
    b.call(set, [seen]);
    b.call(set, [unseen]);
  });
  sketch.paint(() => {
    b.call(prepare, []);
    return b.splat(b.load(seen), 4);
  });
  const cleaned = removeDeadCode(fragmentOf(sketch));
  expect(printModule(cleaned)).not.toContain('unseen');
  expect(runStage(cleaned).outputs[0].result).toEqual([1, 1, 1, 1]);
});

test('copies that run away are refused at a call', () => {
  const sketch = new Sketch();
  const { b } = sketch;
  const cells = range(20).map((index) => sketch.global(`cell${index}`, floatType, 'private'));
  const pointers = (count) => range(count).map((index) => pointer(`p${index}`, floatType, 'private'));
  let callee = sketch.procedure('last', pointers(4), (first) => b.load(first));
  for (const count of [3, 2, 1, 0]) {
    const inner = callee;
    callee = sketch.procedure(`level${count}`, pointers(count), (...given) =>
      cells.map((cell) => b.call(inner, [...given, cell])).reduce((sum, term) => b.add(sum, term)),
    );
  }
  sketch.paint(() => b.splat(b.call(callee, []), 4));
  expect(refusal(() => sketch.compile('webgl2'))).toMatchObject({
    line: 2,
    message: expect.stringMatching(/copy of 'last'.*limit of 4096/),
  });
  expect(() => sketch.load()).toThrow(/sketch:2: .* over 4096/);
});

test('a library can export a reference to a local, and no other', () => {
  expect(tables('local').compile('webgpu', [{}], { exports: ['fill'] }).fragment.code).toContain(
    'ptr<function, Table>',
  );
  expect(refusal(() => tables('private').compile('webgpu', [{}], { exports: ['fill'] }))).toMatchObject({
    line: 4,
    message: expect.stringContaining("'fill' cannot be exported"),
  });
});

describe('the validator refuses', () => {
  const cases = {
    'a value for a reference': [
      ({ b, set }) => b.call(set, [b.zero(floatType), b.temporary('y', floatType)]),
      /wrong types/,
    ],
    'another kind of memory': [
      ({ b, set }) => b.call(set, [b.temporary('y', floatType), b.temporary('z', floatType)]),
      /wrong types/,
    ],
    'a store through a read-only reference': [({ b, fixed }) => b.store(fixed, b.zero(floatType)), /wrong types/],
    'a read-only reference for a writable one': [({ b, set, fixed, x }) => b.call(set, [fixed, x]), /wrong types/],
    'two references to a variable that is written': [({ b, set, x }) => b.call(set, [x, x]), /'x' has two names/],
    'a reference to a global that is also named': [
      ({ b, set, x, named }) => b.call(set, [named, x]),
      /'named' has two names/,
    ],
  };

  test.each(Object.keys(cases))('%s', (title) => {
    const [emit, message] = cases[title];
    const sketch = new Sketch();
    const { b } = sketch;
    const [x, named] = ['x', 'named'].map((name) => sketch.global(name, floatType, 'private'));
    const set = sketch.procedure('set', [pointer('p', floatType, 'private'), pointer('q', floatType, 'private')], (p) =>
      b.store(p, b.load(named)),
    );
    validate(sketch.module);
    sketch.procedure('caller', [pointer('fixed', floatType, 'private', false)], (fixed) =>
      emit({ b, set, x, named, fixed }),
    );
    expect(() => validate(sketch.module)).toThrow(message);
  });
});
