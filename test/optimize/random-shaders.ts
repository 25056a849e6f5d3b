// Random fragment shaders that are dense in control flow, calls, aggregates and run-time indices. Every value is a
// small whole number, so any order of the arithmetic gives exactly the same picture.

export const uniforms = {
  u: [3, -2, 0, 1],
  count: 3,
  flag: true,
  'table[0]': [1, 2],
  'table[1]': [-3, 0],
  'table[2]': [2, 2],
};

const GLOBALS = `#version 130
uniform vec4 u;
uniform int count;
uniform bool flag;
uniform vec2 table[3];
struct Pair { float first; vec2 second; };
vec4 g = vec4(1.0, 0.0, -1.0, 2.0);
float cells[3];
Pair pair;
mat2 m;
`;

/** With `runTimeLoops`, some loops have bounds that only a machine with loops can follow. */
export function randomShader(seed, runTimeLoops) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const below = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
  const oneOf = (...makers) => {
    const choices = makers.filter(Boolean);
    const choice = choices[below(choices.length)];
    return typeof choice === 'function' ? choice() : choice;
  };
  const swizzle = (length) => Array.from({ length }, () => 'xyzw'[below(4)]).join('');
  const mask = (length) => {
    const lanes = [...'xyzw'];
    return Array.from({ length }, () => lanes.splice(below(lanes.length), 1)).join('');
  };
  let functions = 0;
  let names = 0;
  let counters: string[] = [];

  const index = (length, depth) =>
    oneOf(
      `${below(length)}`,
      counters.length && (() => `${oneOf(...counters)} % ${length}`),
      () => `int(abs(${value(1, depth - 1)})) % ${length}`,
    );

  const value = (length, depth) => {
    const type = length > 1 ? `vec${length}` : 'float';
    const part = () => value(length, depth - 1);
    if (depth <= 0)
      return oneOf(() => `${oneOf('u', 'g', 'a', 'a', 'b')}.${swizzle(length)}`, `${type}(${below(5) - 2}.0)`);
    return oneOf(
      part,
      () => `(${part()} ${oneOf('+', '-')} ${part()})`,
      () => `clamp(${part()} * ${part()}, -9.0, 9.0)`,
      () => `${oneOf('min', 'max', 'step')}(${part()}, ${part()})`,
      () => `${oneOf('abs', '-', 'sign')}(${part()})`,
      () => `clamp(${part()}, 0.0, 1.0)`,
      () => `(${condition(depth - 1)} ? ${part()} : ${part()})`,
      () => `${type}(${condition(depth - 1)})`,
      length > 1 && (() => `${type}(${value(1, depth - 1)}, ${value(length - 1, depth - 1)})`),
      length === 1 && (() => oneOf(`cells[${index(3, depth)}]`, `b[${index(4, depth)}]`, 'pair.first')),
      length === 1 && (() => `float(int(${part()}) / ${oneOf('3', '-2', 'count')})`),
      length === 1 && (() => `clamp(dot(${value(3, depth - 1)}, ${value(3, depth - 1)}), -9.0, 9.0)`),
      length === 2 && (() => oneOf(`table[${index(3, depth)}]`, `m[${index(2, depth)}]`, 'pair.second', '(m * u.xy)')),
    );
  };

  const condition = (depth) =>
    oneOf(
      () => `${value(1, depth)} ${oneOf('<', '<=', '>', '>=', '==', '!=')} ${value(1, depth)}`,
      () => `a.${swizzle(1)} ${oneOf('<', '>')} ${below(2)}.0`,
      () => `${oneOf('any', 'all')}(lessThan(${value(2, 0)}, ${value(2, 0)}))`,
      counters.length && (() => `${oneOf(...counters)} == ${oneOf('1', 'count - 1')}`),
      depth > 0 && (() => `((${condition(depth - 1)}) ${oneOf('&&', '||', '^^')} (${condition(depth - 1)}))`),
      depth > 0 && (() => oneOf('flag', `!(${condition(depth - 1)})`)),
    );

  const assignment = () => {
    const length = below(4) + 1;
    const [target, size] = oneOf(
      () => [`${oneOf('a', 'b', 'g')}.${mask(length)}`, length],
      () => [`${oneOf('a', 'b')}.${mask(length)}`, length],
      () => [oneOf(`cells[${index(3, 1)}]`, `a[${index(4, 1)}]`, 'pair.first'), 1],
      () => [oneOf(`m[${index(2, 1)}]`, 'pair.second'), 2],
    );
    return `${target} = clamp(${value(size, 2)}, -9.0, 9.0);`;
  };

  const loop = (depth, exit) => {
    const counter = `i${names++}`;
    const bound = oneOf('2', '3', runTimeLoops && 'count');
    counters = [...counters, counter];
    const body = block(depth - 1, [exit, 'break;', 'continue;']);
    counters = counters.slice(0, -1);
    return oneOf(
      `for (int ${counter} = 0; ${counter} < ${bound}; ${counter}++) ${body}`,
      `int ${counter} = 0; while (${counter} < ${bound}) { ${counter}++; ${body} }`,
      `int ${counter} = 0; do ${body} while (++${counter} < ${bound});`,
    );
  };

  const choice = (depth, jumps) => {
    const labels = ['case 0:', 'case 1: case -1:', 'default:', 'case 2:'];
    const arm = (label) => `${label} ${block(depth - 1, [...jumps, 'break;'])} ${oneOf('break;', 'break;', ' ')}`;
    return `switch (int(${value(1, 0)})) { ${labels.map(arm).join(' ')} }`;
  };

  const statement = (depth, jumps) =>
    oneOf(
      assignment,
      assignment,
      () => `if (${condition(1)}) { ${assignment()} ${oneOf(...jumps)} }`,
      functions && (() => `a.${swizzle(1)} = f${below(functions)}(${oneOf('a', 'g', 'u')}, b);`),
      depth > 0 && (() => `if (${condition(1)}) ${block(depth - 1, jumps)}`),
      depth > 0 && (() => `if (${condition(1)}) ${block(depth - 1, jumps)} else ${block(depth - 1, jumps)}`),
      depth > 0 && (() => loop(depth, jumps[0])),
      depth > 0 && below(2) === 0 && (() => choice(depth, jumps)),
    );

  const block = (depth, jumps) => {
    const statements = Array.from({ length: below(2) + 1 + +(depth > 1) }, () => statement(depth, jumps));
    return `{\n${statements.join('\n')} ${below(12) === 0 ? oneOf(...jumps) : ''}\n}`;
  };

  let text = GLOBALS;
  for (const count = below(3); functions < count; functions++) {
    text += `float f${functions}(vec4 a, inout vec4 b) { ${block(1, ['return a.y;'])} return ${value(1, 0)}; }\n`;
  }
  return `${text}
    void run(inout vec4 a, inout vec4 b) ${block(2, ['return;'])}
    void main() {
      vec4 a = vec4(floor(gl_FragCoord.xy) - 2.0, u.zw), b = a.yxxy * u;
      run(a, b);
      if (${oneOf('false', 'false', () => condition(1))}) discard;
      vec4 rest = vec4(cells[0] + pair.first, cells[1] + m[0].x, cells[2] + m[1].y, pair.second.y);
      gl_FragColor = (128.0 + 5.0 * a + 3.0 * b + 2.0 * g + rest) / 255.0;
    }`;
}
