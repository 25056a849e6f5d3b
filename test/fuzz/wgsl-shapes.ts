// WGSL that grows in one direction. Each takes a size and gives a module with a fragment shader.

const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');
const nest = (count, before, middle, after) => before.repeat(count) + middle + after.repeat(count);

/** The last line makes the uniformity analysis run. */
const shader = (globals, body) => `@group(0) @binding(0) var<uniform> u: vec4f;
${globals}
@fragment fn main() -> @location(0) vec4f {
var x = u.x; var n = i32(u.y);
${body}
if u.z > 0 { return vec4(dpdx(x)); }
return vec4(f32(n));
}`;
const body = (code) => shader('', code);

const chain = (size, first, link, use) => shader(first + repeat(size, (i) => `\n${link(i + 1, i)}`), use);
const calls = (size, result) =>
  chain(
    size,
    'fn step0(x: f32) -> f32 { return sin(x); }',
    (i, j) => `fn step${i}(x: f32) -> f32 { return ${result(`step${j}`)}; }`,
    `x = step${size}(x);`,
  );
const structs = (size, members, use) =>
  chain(size, 'struct S0 { a: f32 }', (i, j) => `struct S${i} { ${members(`S${j}`)} }`, use);
const variables = (size) => repeat(size, (i) => `var v${i} = x;\n`);

/** The size is the number of lines or terms. */
export const LONG_WGSL = {
  statements: (size) => body(repeat(size, (i) => `x = x * u.x + ${i}.5;\n`)),
  lets: (size) => body(`let v0 = x;${repeat(size, (i) => `let v${i + 1} = sin(v${i});\n`)} x = v${size};`),
  pointers: (size) => body(`let p0 = &x;${repeat(size, (i) => `let p${i + 1} = &*p${i};\n`)} *p${size} = 1;`),
  sum: (size) => body(`x = x${' + x'.repeat(size)};`),
  constantSum: (size) => body(`x = 1${' + 1'.repeat(size)};`),
  overrideSum: (size) => shader(`override a = 1.0; override b = a${' + a'.repeat(size)};`, 'x = b;'),
  conjunction: (size) => body(`if x > 0${repeat(size, (i) => ` && x != ${i}`)} { x = 1; }`),
  overrideConjunction: (size) => shader(`override a = true; override b = a${' && a'.repeat(size)};`, 'x = f32(b);'),
  branches: (size) => body(repeat(size, (i) => `if x > ${i} { x *= u.x; }\n`)),
  returns: (size) => body(repeat(size, (i) => `if x > ${i} { return u; }\n`)),
  elseIfs: (size) => body(`${repeat(size, (i) => `if x < ${i} { x = ${i}.5; } else\n`)} { x = 0; }`),
  cases: (size) => body(`switch n { ${repeat(size, (i) => `case ${i} { x += ${i}.5; }\n`)} default {} }`),
  selectors: (size) => body(`switch n { case ${repeat(size, (i) => `${i},`)} { x = 1; } default {} }`),
  loops: (size) => body(repeat(size, () => 'for (var i = 0; i < n; i++) { x *= u.x; }\n')),
  variablesAndBranches: (size) => body(variables(size) + repeat(size, (i) => `if n > ${i} { x += v${i}; }\n`)),
  variablesAndLoops: (size) => body(variables(size) + repeat(size, (i) => `while n > ${i} { x += v${i}; n--; }\n`)),
  elements: (size) => body(`x = array(${repeat(size, (i) => `${i}.5,`)})[n];`),
  members: (size) =>
    shader(`struct S { ${repeat(size, (i) => `m${i}: f32,`)} }`, `var s: S; ${repeat(size, (i) => `x += s.m${i};\n`)}`),
  locations: (size) =>
    shader(`struct S { ${repeat(size, (i) => `@location(${i}) m${i}: f32,`)} } @fragment fn other(s: S) {}`, ''),
  parameters: (size) => shader(`fn f(${repeat(size, (i) => `p${i}: f32,`)}) {}`, `f(${'x,'.repeat(size)});`),
  arguments: (size) => body(`x = max(${'x,'.repeat(size)});`),
  bindings: (size) =>
    shader(
      repeat(size, (i) => `@group(1) @binding(${i}) var<uniform> b${i}: f32;\n`),
      repeat(size, (i) => `x += b${i};\n`),
    ),
  constants: (size) =>
    shader(`${repeat(size, (i) => `const c${i} = c${i + 1} + 1;\n`)} const c${size} = 0;`, 'x = c0;'),
  overrides: (size) => chain(size, 'override o0 = 1.0;', (i, j) => `override o${i} = o${j} + 1;`, `x = o${size};`),
  aliases: (size) => chain(size, 'alias A0 = f32;', (i, j) => `alias A${i} = A${j};`, `x = A${size}(n);`),
  cycle: (size) => chain(size, `const c0 = c${size};`, (i, j) => `const c${i} = c${j} + c0;`, ''),
  entryPoints: (size) =>
    shader(
      `fn all() { ${repeat(size, (i) => `g${i} = 1;`)} }${repeat(size, (i) => `var<private> g${i}: f32; @compute @workgroup_size(1) fn e${i}() { all(); }\n`)}`,
      '',
    ),
  pointersToGlobals: (size) =>
    shader(
      `var<private> g: f32; ${repeat(size, (i) => `var<private> g${i}: f32;`)} fn f(p: ptr<private, f32>) { ${repeat(size, (i) => `g${i} = *p;`)} }`,
      'f(&g);\n'.repeat(size),
    ),
  filters: (size) => repeat(size, (i) => `diagnostic(off, other.r${i});\n`) + body(''),
  unknownNames: (size) =>
    shader(
      repeat(size, (i) => `const c${i} = 1;\n`),
      repeat(size, (i) => `x = d${i};\n`),
    ),
  syntaxErrors: (size) => body('x = ;\n'.repeat(size)),
  warnings: (size) => body('@diagnostic(off, unknown) {}\n'.repeat(size)),
  name: (size) => body(`let ${'a'.repeat(size)} = x; x = ${'a'.repeat(size)};`),
  digits: (size) => body(`x = 0.${'1'.repeat(size)}; x = ${'1'.repeat(size)}z; x = 0x${'f'.repeat(size)};`),
  comments: (size) => body(nest(size, '/*', '', '*/')),
  comparisons: (size) => body(`x = ${'x < '.repeat(size)};`),
};

/** The size is the number of levels. */
export const DEEP_WGSL = {
  parentheses: (size) => body(`x = ${nest(size, '(x + ', 'x', ')')};`),
  calls: (size) => body(`x = ${nest(size, 'sin(', 'x', ')')};`),
  negations: (size) => body(`x = ${'- '.repeat(size)}x;`),
  addresses: (size) => body(`${'*&'.repeat(size)}x = 1;`),
  swizzles: (size) => body(`x = u${'.yx'.repeat(size)}.x;`),
  indices: (size) => body(`let a = array(0, 1); n = ${nest(size, 'a[', 'n', ']')};`),
  disjunctions: (size) => body(`if ${nest(size, 'x > 0 || (', 'x < 1', ')')} { x = 1; }`),
  blocks: (size) => body(nest(size, '{', 'x = 1;', '}')),
  ifs: (size) => body(nest(size, 'if x > 0 { x -= 1;', '', '}')),
  loops: (size) => body(nest(size, 'for (var i = 0; i < n; i++) {', 'x += 1;', '}')),
  continuings: (size) =>
    body(nest(size, 'loop { if x > 9 { continue; } continuing {', 'x += 1;', 'break if x > 1; } }')),
  switches: (size) => body(nest(size, 'switch n { default {', 'x += 1;', '} }')),
  arrayTypes: (size) => body(`var a: ${nest(size, 'array<', 'f32', ', 1>')};`),
  arrayLengths: (size) => body(`var a: ${nest(size, 'array<i32, 1 + ', 'array<i32, 1>', '()[0]>')};`),
  arrayAliases: (size) =>
    chain(size, 'alias A0 = f32;', (i, j) => `alias A${i} = array<A${j}, 1>;`, `var a: A${size}; let b = a;`),
  arrayValues: (size) => body(`let a0 = x; ${repeat(size, (i) => `let a${i + 1} = array(a${i});\n`)}`),
  doublingConstants: (size) =>
    chain(size, 'const c0 = 1;', (i, j) => `const c${i} = array(c${j}, c${j});`, `var v = c${size};`),
  doublingOverrides: (size) =>
    chain(size, 'override o0 = 1.0;', (i, j) => `override o${i} = o${j} * o${j};`, `x = o${size};`),
  structs: (size) => structs(size, (inner) => `a: ${inner}`, `var s = S${size}();`),
  doublingStructs: (size) => structs(size, (inner) => `a: ${inner}, b: ${inner}`, `var s = S${size}();`),
  callChain: (size) => calls(size, (inner) => `${inner}(x) + 1`),
  callTree: (size) => calls(size, (inner) => `${inner}(${inner}(x))`),
};

/** The size is a number in the text. */
export const HUGE_WGSL = {
  localArray: (size) => body(`var a: array<f32, ${size}>; a[n] = x; x = a[0];`),
  zeroArray: (size) => body(`const a = array<vec4f, ${size}>(); x = a[n].x;`),
  repeatedZeros: (size) => body(`x += array<f32, ${size}>()[1];\n`.repeat(200)),
  privateArray: (size) => shader(`var<private> a = array<f32, ${size}>();`, 'x = a[n];'),
  uniformArray: (size) => shader(`@group(1) @binding(0) var<uniform> a: array<f64, ${size}>;`, 'x = f32(a[n]);'),
  storageCopy: (size) =>
    shader(`@group(1) @binding(0) var<storage> a: array<vec3f, ${size}>;`, 'let b = a; x = b[n].x;'),
  padding: (size) =>
    shader(`struct S { @size(${size}) a: f32, b: f32 } @group(1) @binding(0) var<uniform> s: S;`, 'x = s.b;'),
  binding: (size) => shader(`@group(${size}) @binding(${size}) var<uniform> b: f32;`, 'x = b;'),
  location: (size) => body('').replace('@location(0)', `@location(${size})`),
};
