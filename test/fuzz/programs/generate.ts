// Writes a random, valid program as a `.shader_test` file, whose probes hold what the generator itself computed.

import { times } from '../random.ts';
import { Context } from './context.ts';
import { arithmetic, expression } from './expressions.ts';
import {
  braced,
  DISCARD,
  Discarded,
  declaration,
  effect,
  observe,
  returning,
  sequence,
  statements,
} from './statements.ts';
import { assign, call, combine, member, variable } from './terms.ts';
import { BOOL, contains, fill, leavesOf, OutOfRange, scalarsOf, spell, vector } from './values.ts';

const BASIC = ['float', 'float', 'int', 'int', 'bool'];

const MODERN = ['webgl2', 'webgpu', 'glsl330', 'essl310', 'tgsi'];

/** What a program may use, and the targets that it is sized for. The first three keep their integers within a float's. */
export const LEVELS = {
  tiny: {
    scalars: [...BASIC, 'float'],
    size: 1,
    typeDepth: 1,
    expressionDepth: 2,
    blockDepth: 1,
    targets: ['webgl1', 'arb', 'r500'],
  },
  small: {
    scalars: BASIC,
    size: 2,
    typeDepth: 2,
    expressionDepth: 2,
    blockDepth: 2,
    runTimeLoops: true,
    targets: ['webgl1', 'tgsi'],
  },
  medium: { scalars: BASIC, size: 3, typeDepth: 2, expressionDepth: 3, blockDepth: 2, targets: ['webgl1', 'webgl2'] },
  bits: {
    scalars: [...BASIC, 'uint'],
    size: 3,
    typeDepth: 2,
    expressionDepth: 3,
    blockDepth: 3,
    runTimeLoops: true,
    targets: MODERN,
  },
  wide: {
    scalars: [...BASIC, 'uint', 'int64_t', 'uint64_t', 'double'],
    size: 2,
    typeDepth: 2,
    expressionDepth: 3,
    blockDepth: 2,
    runTimeLoops: true,
    targets: MODERN,
  },
  doubles: {
    scalars: ['double', 'double', 'double', 'int64_t', 'uint', ...BASIC.slice(1, 3), 'bool'],
    size: 2,
    typeDepth: 1,
    expressionDepth: 2,
    blockDepth: 2,
    runTimeLoops: true,
    targets: MODERN,
  },
};

const HEADER = '#version 450 compatibility\n#extension GL_ARB_gpu_shader_int64 : enable';
const [WIDTH, HEIGHT] = [4, 2];
const VEC4 = vector('float', 4);

function struct(context) {
  const fields = [];
  const members = times(1 + context.random.below(3), () => context.type(context.level.typeDepth - 1));
  while (fields.length < members.length) fields.push(context.name((name) => fields.includes(name)));
  const type = { kind: 'struct', name: context.reservedName(), members, fields };
  context.structs.push(type);
  return `struct ${type.name} { ${members.map(({ name }, at) => `${name} ${fields[at]};`).join(' ')} };`;
}

/** Gives its declaration, and the commands that set it. */
function uniform(context, type) {
  const { random, level } = context;
  const [name, value] = [context.name(), context.value(type)];
  const term = context.declare(name, type, false);
  term.set(value);
  const set = (prefix) =>
    leavesOf(prefix + name, type, value).map(
      (leaf) =>
        `uniform ${leaf.type.name.replace('bool', 'int').replace('bvec', 'ivec')} ${leaf.name} ${scalarsOf(leaf.value).join(' ')}`,
    );
  if (random.oneIn(6)) return { text: `uniform ${type.name} ${name} = ${spell(type, value)};`, commands: [] };
  if (!level.scalars.includes('uint') || random.oneIn(2))
    return { text: `uniform ${type.name} ${name};`, commands: set('') };
  const block = context.reservedName();
  const layout = `layout(std140, ${random.pick(['row', 'column'])}_major) uniform ${block} { ${type.name} ${name}; }`;
  if (random.oneIn(2)) return { text: `${layout};`, commands: set('') };
  const instance = context.declare(
    context.name(),
    { kind: 'block', name: block, members: [type], fields: [name] },
    false,
  );
  instance.set([value]);
  context.scopes[0].set(instance.text, { term: member(instance, 0), writable: false });
  context.scopes[0].delete(name);
  return { text: `${layout} ${instance.text};`, commands: set(`${block}.`) };
}

function procedure(context, canDiscard) {
  const { random, level, procedures } = context;
  const result = random.oneIn(5) ? undefined : context.type();
  const types = times(random.below(4), () => context.type());
  const signature = types.map(({ name }) => name).join();
  const other = random.oneIn(2) && random.pick(procedures)?.name;
  const isOverload = other && !procedures.some((known) => known.name === other && known.signature === signature);
  const name = isOverload ? other : context.reservedName();
  const made = context.scoped(() => {
    const parameters = [];
    const starts = [];
    for (const type of types) {
      const direction = random.pick(['', 'in ', 'const ', 'out ', 'inout ', 'inout ']);
      const term = context.declare(context.name(), type, direction !== 'const ');
      parameters.push({ ...term, direction });
      if (direction === 'out ') starts.push(effect(assign(term, context.literal(type))));
    }
    const leave = () => returning(result && expression(context, result, level.expressionDepth - 1));
    const exits = [leave, leave, ...(canDiscard && random.oneIn(6) ? [() => DISCARD] : [])];
    const body = statements(context, level.size + random.below(2), level.blockDepth - 1, exits);
    return { parameters, body: braced(sequence([...starts, body, leave()])) };
  });
  procedures.push({ name, result, signature, ...made });
  const list = made.parameters.map(({ direction, type, text }) => `${direction}${type.name} ${text}`).join(', ');
  return `${result?.name ?? 'void'} ${name}(${list}) ${made.body.text}`;
}

/** The globals and functions of one stage, and statements for `main` that leave a result in the checksum. */
function work(context, canDiscard) {
  const { random, level } = context;
  context.procedures = [];
  context.checksum = variable(context.reservedName(), VEC4);
  const globals = times(level.size + random.below(2), () => declaration(context));
  const texts = times(level.size - random.below(2), () => procedure(context, canDiscard));
  const name = context.reservedName();
  const body = context.scoped(() =>
    braced(statements(context, 2 * level.size + 2, level.blockDepth, [() => returning()])),
  );
  const shown = [...context.scopes[0].values()]
    .filter(({ writable }) => writable)
    .map(({ term }) => observe(context, term));
  const reset = { text: `vec4 ${context.checksum.text};`, run: () => context.checksum.set(fill(VEC4, () => 0n)) };
  const start = sequence([reset, ...globals]);
  return {
    start,
    text: [start.text, ...texts, `void ${name}() ${body.text}`].join('\n'),
    steps: sequence([effect(call({ name, parameters: [], body }, [])), ...shown]),
  };
}

/** The vertex stage's results cross as varyings. One that is interpolated is rounded again on arrival. */
function vertexStage(context) {
  const { random, level } = context;
  const shared = new Map(context.scopes[0]);
  const names = times(1 + random.below(2), () => context.reservedName());
  const sum = context.reservedName();
  const { start, text, steps } = work(context, false);
  const isFlat = level.scalars.includes('uint');
  const varyings = names.map((name) => {
    const type = context.type(1);
    const fits =
      isFlat && !contains(type, ({ name }) => name === BOOL.name) && scalarsOf(fill(type, () => 0)).length < 12;
    return variable(name, fits ? type : vector('float', 1 + random.below(4)));
  });
  const stores = varyings.map((term) => effect(assign(term, expression(context, term.type, 1))));
  varyings.push(variable(sum, VEC4));
  const main = sequence([
    steps,
    ...stores,
    effect(assign(varyings.at(-1), arithmetic(context, 0).reduced(context.checksum, 256))),
  ]);
  const declare = (storage) =>
    varyings.map(({ type, text }) => `${isFlat ? 'flat ' : ''}${storage} ${type.name} ${text};`).join('\n');
  const arrivals = varyings.map((term) =>
    isFlat ? term : combine(term.type, 'floor($0 + 0.5)', [term], (value) => value),
  );
  context.scopes[0] = new Map([...shared, ...arrivals.map((term) => [term.text, { term, writable: false }])]);
  start.run();
  main.run();
  return { text: `${declare('out')}\n${text}`, main: main.text, inputs: declare('in'), sum: arrivals.at(-1) };
}

function write(context) {
  const { random, level } = context;
  const structs = times(random.below(level.size + 1), () => struct(context));
  const uniforms = times(1 + random.below(level.size + 1), () => uniform(context, context.type()));
  const common = [HEADER, ...structs, ...uniforms.map(({ text }) => text)].join('\n');
  const vertex = random.oneIn(3) ? vertexStage(context) : { text: '', main: '', inputs: '' };
  const pixel = context.declare(context.name(), vector('float', 2), false);
  const column = context.declare(context.name(), vector('int'), false);
  const { start, text, steps } = work(context, true);
  const math = arithmetic(context, 0);
  const total = math.reduced(vertex.sum ? math.binary(context.checksum, '+', vertex.sum) : context.checksum, 256);
  const colourAt = (x, y) => {
    pixel.set([BigInt(x - 1), BigInt(y)]);
    column.set(BigInt(x + y));
    try {
      start.run();
      steps.run();
    } catch (error) {
      if (error instanceof Discarded) return [0, 0, 0, 0];
      throw error;
    }
    return total.run().map((byte) => (Number(byte) / 255).toFixed(4));
  };
  const probes = times(WIDTH * HEIGHT, (at) => [at % WIDTH, Math.floor(at / WIDTH)]).map(
    ([x, y]) => `probe rgba ${x} ${y} ${colourAt(x, y).join(' ')}`,
  );
  return `[require]
GLSL >= 4.50
SIZE ${WIDTH} ${HEIGHT}

[vertex shader]
${common}
${vertex.text}
void main() ${braced({ text: `${vertex.main}\ngl_Position = gl_Vertex;` }).text}

[fragment shader]
${common}
${vertex.inputs}
vec2 ${pixel.text} = floor(gl_FragCoord.xy) - vec2(1.0, 0.0);
int ${column.text} = int(gl_FragCoord.x) + int(gl_FragCoord.y);
${text}
void main() ${braced({ text: `${steps.text}\ngl_FragColor = ${total.text} / 255.0;` }).text}

[test]
tolerance 0.001 0.001 0.001 0.001
clear color 0 0 0 0
clear
${uniforms.flatMap(({ commands }) => commands).join('\n')}
draw rect -1 -1 2 2
${probes.join('\n')}
`;
}

/** Gives the file and how many parts it has, or nothing if the program's values leave the exact range. */
export function generate(seed: number, level: keyof typeof LEVELS, omitted = new Set<number>()) {
  const context = new Context(seed, LEVELS[level], omitted);
  try {
    return { text: write(context), parts: context.parts };
  } catch (error) {
    if (error instanceof OutOfRange) return undefined;
    throw error;
  }
}
