// Shaders that grow in one direction. Each takes a size and gives a fragment shader, or both stages.

const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');

const HEAD = '#version 450\nuniform float u; uniform int n;\n';

export const fragment = (globals, body) => [
  {
    stage: 'fragment',
    source: `${HEAD}out vec4 colour;\n${globals}\nvoid main() {\nfloat x = u;\n${body}\ncolour = vec4(x);\n}`,
  },
];

const linked = (declare, write, read) => [
  { stage: 'vertex', source: `${HEAD}${declare('out')}\nvoid main() { ${write} gl_Position = vec4(u); }` },
  ...fragment(declare('in'), read),
];

const doublingStructs = (count) =>
  `struct S0 { float x; };${repeat(count, (i) => `struct S${i + 1} { S${i} a, b; };\n`)}`;
export const doublingConstants = (count) =>
  `const float c0 = 1.0;${repeat(count, (i) => `const float c${i + 1}${'[2]'.repeat(i + 1)} = { c${i}, c${i} };`)}`;
const nestedStructs = (count) => `struct S0 { float x; };${repeat(count, (i) => `struct S${i + 1} { S${i} a; };\n`)}`;
const calls = (count, body) =>
  `float f0(float x) { return sin(x); }\n${repeat(count, (i) => `float f${i + 1}(float x) { return ${body(`f${i}`)}; }\n`)}`;

/** The size is the number of lines or terms. */
export const LONG = {
  statements: (size) =>
    fragment(
      '',
      repeat(size, (i) => `x = x * u + ${i}.5;\n`),
    ),
  locals: (size) =>
    fragment('', `float v0 = u;${repeat(size, (i) => `float v${i + 1} = sin(v${i});\n`)} x = v${size};`),
  branches: (size) =>
    fragment(
      '',
      repeat(size, (i) => `if (x > ${i}.0) x *= u;\n`),
    ),
  returns: (size) =>
    fragment(
      '',
      repeat(size, (i) => `x *= u; if (x > ${i}.0) { colour = vec4(${i}); return; }\n`),
    ),
  elseIfs: (size) => fragment('', `${repeat(size, (i) => `if (u < ${i}.0) x = ${i}.5; else\n`)} x = 0.0;`),
  cases: (size) =>
    fragment('', `switch (n) { ${repeat(size, (i) => `case ${i}: x += ${i}.5; ${i % 3 ? 'break;' : ''}\n`)} }`),
  loops: (size) =>
    fragment(
      '',
      repeat(size, () => 'for (int i = 0; i < 2; i++) x *= u;\n'),
    ),
  functions: (size) =>
    fragment(
      repeat(size, (i) => `float f${i}(float x) { return x * u + ${i}.5; }\n`),
      repeat(size, (i) => `x = f${i}(x);\n`),
    ),
  globals: (size) =>
    fragment(
      repeat(size, (i) => `float g${i} = ${i}.5;\n`),
      repeat(size, (i) => `if (x > u) g${i} *= x; x += g${i};\n`),
    ),
  uniforms: (size) =>
    fragment(
      repeat(size, (i) => `uniform float u${i};\n`),
      repeat(size, (i) => `x += u${i};\n`),
    ),
  varyings: (size) =>
    linked(
      (storage) => repeat(size, (i) => `${storage} float v${i};\n`),
      repeat(size, (i) => `v${i} = u;\n`),
      repeat(size, (i) => `x += v${i};\n`),
    ),
  sum: (size) => fragment('', `x = u${repeat(size, (i) => ` + u * ${i}.5`)};`),
  conjunction: (size) => fragment('', `if (u > 0.0${repeat(size, (i) => ` && x++ != ${i}.5`)}) x = 2.0;`),
  table: (size) => fragment(`const float table[] = float[](0.5${repeat(size, (i) => `, ${i}.0`)});`, 'x = table[n];'),
  elements: (size) => fragment('', `float a[${size}];${repeat(size, (i) => `a[${i}] = x; x = a[${i >> 1}] * u;\n`)}`),
};

/** The size is a length, or a number of levels. */
export const HUGE = {
  uniformArray: (size) => fragment(`uniform vec4 a[${size}];`, 'x = a[n].x;'),
  unusedUniformArray: (size) => fragment(`uniform mat2 a[${size}], b[${size}], c[${size}];`, ''),
  blockArray: (size) => fragment(`uniform B { double a[${size}]; };`, 'x = float(a[n]);'),
  arrayOfBlocks: (size) => fragment(`uniform B { float a; } b[${size}];`, 'x = b[n].a;'),
  samplerArray: (size) => fragment(`uniform sampler2D s[${size}];`, 'x = texture(s[n], vec2(u)).x;'),
  varyingArray: (size) => linked((storage) => `${storage} vec4 v[${size}];`, 'v[n] = vec4(u);', 'x = v[n].x;'),
  attributeArray: (size) => [
    { stage: 'vertex', source: `${HEAD}in vec4 a[${size}]; void main() { gl_Position = a[n]; }` },
  ],
  outputArray: (size) => fragment(`out vec4 more[${size}];`, 'more[1] = vec4(u);'),
  localArray: (size) => fragment('', `vec4 a[${size}]; a[n].x = u; x = a[n + 1].x;`),
  manyArrays: (size) =>
    fragment(
      '',
      repeat(100, (i) => `vec4 a${i}[${size - i}]; a${i}[1].x = x; x = a${i}[2].x + a${i}[1].x * u;\n`),
    ),
  copiedArray: (size) =>
    fragment(
      `float a[${size}]; float[${size}] same(float b[${size}]) { return b; }`,
      `a[n] = u; ${repeat(50, () => 'a = same(a);')} x = a[1];`,
    ),
  comparedArray: (size) => fragment(`float a[${size}], b[${size}];`, 'a[n] = u; if (a == b) x = 2.0;'),
  bufferArray: (size) => [
    {
      stage: 'compute',
      source: `${HEAD}layout(local_size_x = 1) in; buffer B { double a[${size}], b[${size}]; }; void main() { a = b; }`,
    },
  ],
  sharedArray: (size) => [
    {
      stage: 'compute',
      source: `${HEAD}layout(local_size_x = 1) in; shared float a[${size}]; buffer B { float b; }; void main() { a[n] = u; barrier(); b = a[1]; }`,
    },
  ],
  countedLoop: (size) =>
    fragment('', `for (int i = 0; i < ${size}; i++) for (int j = 0; j < ${size}; j++) x = sin(x);`),
};

export const DEEP = {
  doublingStruct: (size) =>
    fragment(doublingStructs(size), `S${size} s, t; s${'.a'.repeat(size)}.x = u; if (s == t) x = 2.0;`),
  doublingUniform: (size) =>
    fragment(`${doublingStructs(size)} uniform S${size} s;`, `S${size} t = s; x = t${'.b'.repeat(size)}.x;`),
  callTree: (size) =>
    fragment(
      calls(size, (f) => `${f}(${f}(x))`),
      `x = f${size}(x);`,
    ),
  callChain: (size) =>
    fragment(
      calls(size, (f) => `${f}(x) + u`),
      `x = f${size}(x);`,
    ),
  nestedStruct: (size) =>
    fragment(`${nestedStructs(size)} uniform S${size} s;`, `S${size} t = s; x = t${'.a'.repeat(size)}.x;`),
  nestedArray: (size) =>
    fragment(`float a${'[1]'.repeat(size)};`, `a${'[n]'.repeat(size)} = u; x = a${'[0]'.repeat(size)};`),
  nestedIfs: (size) => fragment('', `${repeat(size, (i) => `if (x > ${i}.0) { x *= u;\n`)}${'}'.repeat(size)}`),
  nestedLoops: (size) => fragment('', `${'for (int i = 0; i < 2; i++)\n'.repeat(size)} x *= u;`),
  nestedSteps: (size) =>
    fragment(
      '',
      `${repeat(size, (i) => `do { if (x > ${i}.0) continue; if (x < u) continue;\n`)} x *= u; ${'} while (x < u);'.repeat(size)}`,
    ),
  nestedSwitches: (size) =>
    fragment('', `${'switch (int(x)) { case 0: x += u; default: x *= u;\n'.repeat(size)}${'}'.repeat(size)}`),
  nestedIndices: (size) => fragment('uniform int a[4];', `x = float(${'a['.repeat(size)}n${']'.repeat(size)});`),
  parentheses: (size) => fragment('', `x = ${'u - (x * '.repeat(size)}u${')'.repeat(size)};`),
  choices: (size) => fragment('', `x = ${repeat(size, (i) => `u < ${i}.0 ? x++ : `)}u;`),
  sharedValues: (size) =>
    fragment(
      '',
      `vec2 v0 = vec2(u, n);${repeat(size, (i) => `vec2 v${i + 1} = v${i}.yx * v${i} + v${i}.xx;\n`)} x = v${size}.x;`,
    ),
  doublingConstant: (size) => fragment(doublingConstants(size), `x = c${size}${'[n]'.repeat(size)};`),
};
