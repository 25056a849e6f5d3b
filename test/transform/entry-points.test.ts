import { describe, expect, test } from 'vitest';
import { buildProgram } from '../../src/compiler/build-program.ts';
import { compilerOf } from '../../src/compiler/create-compiler.ts';
import { Report } from '../../src/ir/diagnostics.ts';
import { printModule } from '../../src/ir/print.ts';
import { arrayType, boolType, floatType, numericType, uintType, vec4Type } from '../../src/ir/types.ts';
import { validate } from '../../src/ir/validate.ts';
import { removeDeadCode } from '../../src/transform/remove-dead-code.ts';
import { sliceEntryPoint } from '../../src/transform/slice-entry-point.ts';
import { drawPixel, pointer, RUNNABLE, refusal, Sketch, sourcesFor, struct, value } from './support.ts';

const POSITION = { builtIn: 'position' };

/** The two fragment entry points name the varyings crosswise, so only their locations can pair them. */
function scene({ helperName = 'scale', vertexName = 'place' } = {}) {
  const sketch = new Sketch();
  const { b } = sketch;
  const gain = sketch.global('gain', floatType, 'uniform');
  const spare = sketch.global('spare', vec4Type, 'uniform');
  const scale = sketch.procedure(helperName, [value('x', vec4Type)], (x) => b.multiply(b.load(x), b.load(gain)));
  const Between = struct('Between', [
    ['first', vec4Type, { location: 2 }],
    ['clip', vec4Type, POSITION],
    ['second', vec4Type, { location: 0 }],
  ]);
  const Vertex = struct('Vertex', [['tint', vec4Type, { location: 1 }]]);
  sketch.entry(
    'vertex',
    vertexName,
    [value('corner', vec4Type, { location: 0 }), value('vertex', Vertex)],
    (corner, vertex) => {
      const tint = b.load(b.access(vertex, 0));
      return b.construct(Between, [tint, b.load(corner), b.call(scale, [tint])]);
    },
  );
  sketch.entry(
    'fragment',
    'scaled',
    [value('first', vec4Type, { location: 0 })],
    (first) => b.call(scale, [b.load(first)]),
    { location: 0 },
  );
  const Targets = struct('Targets', [['color', vec4Type, { location: 0 }]]);
  sketch.entry('fragment', 'plain', [value('between', Between)], (between) =>
    b.construct(Targets, [b.add(b.load(b.access(between, 0)), b.load(spare))]),
  );
  return sketch;
}

const pair = (entryPoint) => [{ stage: 'vertex' }, { stage: 'fragment', entryPoint }];
const SETTING = { uniforms: { gain: 0.5 }, attributes: { tint: [0.8, 0, 0.8, 0.8] } };

describe('a program of two entry points', () => {
  test.each(RUNNABLE)('draws through varyings that match by location, on %s', (target) => {
    expect(drawPixel(scene().load(target, pair('scaled')), SETTING)).toEqual([51, 0, 51, 51]);
    expect(drawPixel(scene().load(target, pair('plain')), SETTING)).toEqual([204, 0, 204, 204]);
  });

  test.each(['webgpu', 'webgl2'])('lists only what it reaches, on %s', (target) => {
    const { reflection, warnings } = scene().compile(target, pair('scaled'));
    expect(reflection.uniforms.map(({ name }) => name)).toEqual(['gain']);
    expect(reflection.attributes).toMatchObject([
      { name: 'corner', location: 0 },
      { name: 'tint', location: 1 },
    ]);
    expect(warnings).toEqual([]);
  });

  test.each([{ helperName: 'main' }, { vertexName: 'main' }])('may have a function called main: %o', (names) => {
    scene(names).compile('webgpu', pair('scaled'));
    expect(drawPixel(scene(names).load('webgl2', pair('scaled')), SETTING)).toEqual([51, 0, 51, 51]);
  });

  test('runs the global initializers first', () => {
    const sketch = new Sketch();
    const { b } = sketch;
    const level = sketch.global('level', floatType, 'uniform');
    const doubled = sketch.global('doubled', floatType, 'private');
    sketch.procedure('setup', [], () => b.store(doubled, b.multiply(b.load(level), 2)));
    sketch.module.setup = sketch.module.procedures.pop();
    sketch.paint(() => b.splat(b.load(doubled), 4));
    expect(drawPixel(sketch.load('webgl2'), { uniforms: { level: 0.2 } })).toEqual([102, 102, 102, 102]);
  });

  test.each([
    [value('first', vec4Type, { location: 1 }), /no output of the vertex shader matches 'first'/],
    [value('first', floatType, { location: 2 }), /differs in type/],
    [value('first', vec4Type, { location: 2, interpolation: 'flat' }), /differs in its interpolation/],
  ])('is refused if a varying has no match: %#', (input, message) => {
    const sketch = scene();
    sketch.entry('fragment', 'odd', [input], () => {});
    expect(refusal(() => sketch.compile('webgl2', pair('odd')))).toMatchObject({
      line: 5,
      message: expect.stringMatching(message),
    });
  });
});

test('a slice shares its code with the whole, which stays as it was', () => {
  const { module } = scene();
  const before = printModule(module);
  const slice = sliceEntryPoint(module, { entryPoint: 'scaled' }, new Report());
  validate(slice);
  expect(slice.stage).toBe('fragment');
  expect(slice.procedures.map(({ name }) => name)).toEqual(['scale', 'scaled', 'main']);
  expect(slice.procedures[0]).toBe(module.procedures[0]);
  expect(slice.procedures[1]).toBe(module.entries[1]);
  expect(printModule(module)).toBe(before);
  expect(before).toContain('fragment entry point scaled\n');
  expect(before).toContain('vec4 scaled(in vec4 first @0) @0\n');
});

test('a pass keeps a whole module valid', () => {
  const sketch = scene();
  sketch.procedure('unused', [], () => {});
  sketch.entry('compute', 'idle', [], () => void sketch.b.temporary('dead', floatType));
  const cleaned = removeDeadCode(sketch.module);
  validate(cleaned);
  expect(cleaned.procedures.map(({ name }) => name)).toEqual(['scale', 'place', 'scaled', 'plain', 'idle']);
  expect(cleaned.entries[3].body).toEqual([]);
});

describe('built-ins', () => {
  test.each(['webgpu', 'webgl2', 'glsl330'])('are converted to the types that %s gives them', (target) => {
    const sketch = new Sketch();
    const { b } = sketch;
    const Between = struct('Between', [
      ['clip', vec4Type, { ...POSITION, invariant: true }],
      ['index', uintType, { location: 0, interpolation: 'flat' }],
    ]);
    const indices = [
      value('vertex', uintType, { builtIn: 'vertexIndex' }),
      value('instance', uintType, { builtIn: 'instanceIndex' }),
    ];
    sketch.entry('vertex', 'place', indices, (vertex, instance) =>
      b.construct(Between, [b.splat(b.toFloat(b.load(vertex)), 4), b.load(instance)]),
    );
    const inputs = [value('between', Between), value('front', boolType, { builtIn: 'frontFacing' })];
    const depth = (between, front) => b.add(b.extract(b.load(b.access(between, 0)), 2), b.toFloat(b.load(front)));
    sketch.entry('fragment', 'paint', inputs, depth, { builtIn: 'fragDepth' });
    const { vertex, fragment } = sketch.compile(target);
    expect(vertex.code).toMatch(/gl_VertexID|vertex_index/);
    expect(fragment.code).toMatch(/gl_FragCoord|builtin\(position\)/);
    expect(fragment.code).toMatch(/gl_FragDepth|frag_depth/);
  });

  test('give a sample mask as one word', () => {
    const sketch = new Sketch();
    const mask = { builtIn: 'sampleMask' };
    sketch.entry(
      'fragment',
      'halve',
      [value('mask', uintType, mask)],
      (given) => sketch.b.and(sketch.b.load(given), 5),
      mask,
    );
    expect(sketch.compile('webgpu', [{}]).fragment.code.match(/sample_mask/g)).toHaveLength(2);
  });

  test.each(['webgpu', 'essl310'])('and the workgroup size reach a compute shader for %s', (target) => {
    const sketch = scene();
    const { b } = sketch;
    const Data = { ...struct('Data', [['items', arrayType(uintType, 0)]]), blockOf: 'buffer' };
    const data = sketch.global('data', Data, 'buffer', { block: { name: 'Data', hasInstanceName: true } });
    sketch.entry('compute', 'fill', [value('id', numericType('uint', 3), { builtIn: 'globalInvocationId' })], (id) => {
      const index = b.extract(b.load(id), 0);
      b.store(b.access(b.access(data, 0), index), index);
    });
    const { compute, reflection } = sketch.compile(target, [{ entryPoint: 'fill' }]);
    expect(reflection.workgroupSize).toEqual([4, 1, 1]);
    expect(compute.code).toMatch(/gl_GlobalInvocationID|global_invocation_id/);
  });
});

describe('the choice of entry point', () => {
  const ALL = "'place' (vertex), 'scaled' (fragment), 'plain' (fragment)";

  test.each([
    [
      { stage: 'fragment' },
      4,
      "there is more than one fragment entry point; set `entryPoint` to one of 'scaled' (fragment), 'plain' (fragment)",
    ],
    [{}, 3, `there is more than one entry point; set \`entryPoint\` to one of ${ALL}`],
    [{ stage: 'compute' }, 1, `there is no compute entry point; the source has ${ALL}`],
    [{ entryPoint: 'plane' }, 1, `there is no entry point 'plane'; the source has ${ALL}`],
    [{ stage: 'vertex', entryPoint: 'plain' }, 4, `'plain' is no vertex entry point; the source has ${ALL}`],
  ])('is refused for %o', (wanted, line, message) => {
    expect(refusal(() => scene().compile('webgl2', [wanted]))).toMatchObject({ fileName: 'sketch', line, message });
  });

  test('is an option of compile', () => {
    const { compile } = compilerOf(scene().parts);
    expect(compile('x', { language: 'sketch', target: 'webgl2', entryPoint: 'plain' }).code).toContain('spare');
    const { warnings } = compile('void main() {}', { stage: 'fragment', target: 'webgl2', entryPoint: 'plain' });
    expect(warnings).toMatchObject([{ message: expect.stringContaining('no named entry points') }]);
  });

  test('is not needed for a library', () => {
    const { compile } = compilerOf(scene().parts);
    expect(compile('x', { language: 'sketch', target: 'webgl2', exports: ['scale'] }).code).toContain('vec4 scale(');
  });

  test('is not needed by check, which tries each one on the target', () => {
    const sketch = scene();
    sketch.entry('compute', 'idle', [], () => {});
    const check = (options) => compilerOf(sketch.parts).check('x', { language: 'sketch', ...options });
    expect(check({})).toEqual([]);
    expect(check({ target: 'webgl2', stage: 'fragment' })).toEqual([]);
    expect(check({ target: 'webgl2' })).toMatchObject([{ message: expect.stringContaining('no compute shaders') }]);
    expect(check({ entryPoint: 'plane' })).toMatchObject([{ message: expect.stringContaining("'plane'") }]);
  });
});

describe('the passes of a language', () => {
  function passesRun(parts, sources) {
    const names = [];
    buildProgram(parts, sources, { target: 'webgpu' }, (name) => names.push(name));
    return names;
  }

  test('run first, and only for its sources', () => {
    const { parts } = scene();
    expect(passesRun(parts, sourcesFor(pair('plain'))).slice(1, 3)).toEqual([
      'remove-reference-parameters',
      'combine-samplers',
    ]);
    expect(passesRun(parts, [{ source: 'void main() {}', stage: 'fragment' }])).not.toContain('combine-samplers');
  });
});

test.each([
  ['fragment', [value('x', floatType)], /needs either a built-in or a location/],
  ['fragment', [value('x', boolType, { location: 0 })], /cannot be such an input/],
  ['fragment', [value('x', uintType, { builtIn: 'vertexIndex' })], /cannot be such an input/],
  ['fragment', [value('x', floatType, POSITION)], /cannot be such an input/],
  [
    'fragment',
    [value('x', floatType, { location: 0 }), value('y', floatType, { location: 0 })],
    /has the place of another/,
  ],
  ['fragment', [pointer('x', floatType, 'local')], /no value/],
  ['compute', [value('x', floatType, { location: 0 })], /cannot be such an input/],
  ['vertex', [], /gives no position/],
])('the validator refuses a malformed %s entry point: %#', (stage, parameters, message) => {
  const sketch = new Sketch();
  sketch.entry(stage, 'odd', parameters, () => {});
  expect(() => validate(sketch.module)).toThrow(message);
});

test('the validator refuses a call of an entry point', () => {
  const sketch = new Sketch();
  const first = sketch.entry('compute', 'first', [], () => {});
  sketch.entry('compute', 'second', [], () => sketch.b.call(first, []));
  expect(() => validate(sketch.module)).toThrow(/'first' is an entry point/);
});
