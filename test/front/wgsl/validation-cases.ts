// Sources at the edges of the rules in src/front/wgsl/validate, in the form of syntax-cases.ts.

const POSITION = '-> @builtin(position) vec4f { return vec4f(); }';
const vertex = (body) => `@vertex fn main() -> @builtin(position) vec4f { ${body} return vec4f(); }`;
const compute = (body, inputs = '') => `@compute @workgroup_size(1) fn main(${inputs}) { ${body} }`;
const lanes = (body) =>
  compute(body, '@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u');
const fragment = (body) => `@fragment fn main(@location(0) u: f32) { ${body} }`;

const TWO_POINTERS = 'fn g(p: ptr<function, i32>, q: ptr<function, i32>)';
const SAME_BINDING = '@group(0) @binding(1) var<uniform> a: f32; @group(0) @binding(1) var b: sampler;';
const NOT_UNIFORM = 'must be called in uniform control flow';
const OFF = '@diagnostic(off, derivative_uniformity)';

export const VALIDATION_CASES = {
  'inputs and outputs': [
    [
      `struct V { @builtin(position) @invariant p: vec4f, @location(0) @interpolate(flat, either) i: u32 }
      @vertex fn v(@location(0) i: u32) -> V { return V(); } @fragment fn f(v: V) -> @location(0) u32 { return 1; }`,
    ],
    ['@fragment fn f(@builtin(sample_mask) m: u32) -> @builtin(sample_mask) u32 { return m; }'],
    ['@fragment fn f(u: f32) {}', "'u' is a fragment input; give it '@location' or '@builtin'"],
    ['@fragment fn f() -> f32 { return 1; }', 'the result is a fragment output'],
    ['@fragment fn f(@location(0) i: vec2i) {}', 'vec2<i32> cannot be interpolated'],
    ['@fragment fn f(@location(0) @interpolate(flat, center) u: f32) {}', 'choose first or either'],
    ['@fragment fn f(@location(0) @interpolate(smoth) u: f32) {}', "lowbeam knows no interpolation 'smoth'"],
    ['@fragment fn f(@builtin(positon) p: vec4f) {}', "the nearest is 'position'"],
    ['@fragment fn f(@builtin(position) @location(0) p: vec4f) {}', 'has both'],
    ['@fragment fn f(@builtin(position) p: vec4f, @builtin(position) q: vec4f) {}', "same built-in value as 'p'"],
    ['struct S { @location(0) a: f32 } @fragment fn f(s: S, @location(0) b: f32) {}', "same location as 'a'"],
    ['struct S { @location(0) a: f32 } struct T { s: S } @fragment fn f(t: T) {}', 'a struct inside a struct'],
    [`@vertex fn f(@builtin(front_facing) b: bool) ${POSITION}`, 'cannot be a vertex input; it is a fragment input'],
    ['@vertex fn f() {}', 'gives no position'],
    [`@vertex @fragment fn f() ${POSITION}`, 'is already a vertex shader'],
    [compute('', '@location(0) u: f32'), 'is not a built-in value'],
    [compute('', '@builtin(subgroup_size) size: u32'), "put 'enable subgroups;' at the top"],
    ['fn f(@location(0) u: f32) {}', "'@location' is for entry points"],
    ['struct S { @builtin(position) p: vec3f }', 'cannot be vec3<f32>; declare it as vec4<f32>'],
    ['struct S { @location(0) b: bool }', 'a location cannot hold bool'],
    ['struct S { @location(0) a: f32, @location(0) b: f32 }', 'same location'],
    ['struct S { @interpolate(flat) a: f32 }', "goes only with '@location'"],
    ['struct S { @invariant @location(0) a: vec4f }', 'goes only with @builtin(position)'],
  ],
  'stages and bindings': [
    [`${SAME_BINDING} @fragment fn f() { _ = a; } @fragment fn g() { _ = b; }`],
    [`${SAME_BINDING} fn g() { _ = b; } ${fragment('_ = a; g();')}`, 'which are at @group(0) @binding(1)'],
    [`fn g() { discard; } ${compute('')}`],
    [`fn g() { discard; } ${compute('g();')}`, "the compute shader 'main', which reaches 'g', cannot use 'discard'"],
    [compute('return; _ = dpdx(1.0);'), "cannot use 'dpdx'; only a fragment shader can"],
    [`fn dpdx() {} ${compute('dpdx(); let fwidth = 1; _ = fwidth;')}`],
    [fragment('workgroupBarrier();'), 'only a compute shader can'],
    [`var<workgroup> w: f32; ${fragment('_ = w;')}`, "the workgroup variable 'w'"],
    [`@group(0) @binding(0) var<storage> s: f32; ${vertex('_ = s;')}`],
    [`@group(0) @binding(0) var<storage, read_write> s: f32; ${vertex('_ = s;')}`, "the writable buffer 's'"],
  ],
  behaviours: [
    ['fn f(t: bool) -> i32 { if t { return 1; } else { loop { return 2; continuing { break if t; } } } }'],
    ['fn f() -> i32 { switch 1 { default { return 1; } } }'],
    ['fn f() -> i32 { switch 1 { default { break; return 1; } } }', 'can reach its end'],
    ['fn f() -> i32 { while true { return 1; } }', 'can reach its end'],
    ['fn f() -> i32 { discard; }', 'can reach its end'],
    ['fn f() { loop { continue; break; } }', 'this loop never ends'],
    ['fn f() { return; for (;;) { switch 1 { default { break; } } } }', 'this loop never ends'],
  ],
  aliasing: [
    [`${TWO_POINTERS} { _ = *p + *q; } fn f() { var x = 1; g(&x, &x); }`],
    [`${TWO_POINTERS} { *p = 1; _ = q; } fn f() { var x = 1; g(&x, &x); }`],
    [`${TWO_POINTERS} { *p = *q; } fn f() { var x = array(1, 2); g(&x[0], &x[1]); }`, "points into 'x', which another"],
    [`${TWO_POINTERS} { (*p)++; _ = -*q; } fn f(r: ptr<function, i32>) { let s = r; g(r, s); }`, "points into 'r'"],
    [
      'var<private> x: i32; fn h() { x = 1; } fn g(p: ptr<private, i32>) { h(); _ = *p; } fn f() { g(&x); }',
      "which 'g' also uses by name",
    ],
    [
      `var<workgroup> x: atomic<i32>; fn g(p: ptr<workgroup, atomic<i32>>) { atomicStore(p, atomicLoad(&x)); }
       fn f() { g(&x); }`,
      'also uses by name',
    ],
  ],
  uniformity: [
    [lanes('if group.x == 0 { workgroupBarrier(); } if lane == 0 { } workgroupBarrier();')],
    [lanes('var x = lane; x = 0; if x == 0 { workgroupBarrier(); }')],
    [lanes('var x = vec2(lane); x.x = 0; x.y = 0; if x.x == 0 { workgroupBarrier(); }'), NOT_UNIFORM],
    [lanes('var x = vec2(lane); x.yx = vec2(0); if x.x == 0 { workgroupBarrier(); }')],
    [lanes('var x = vec3(lane); x.yx = vec2(0); if x.x == 0 { workgroupBarrier(); }'), NOT_UNIFORM],
    [lanes('var x = 0u; while x == 0 { workgroupBarrier(); x = lane; }'), NOT_UNIFORM],
    [lanes('var x = 0; if lane == 0 { x = 0; } if x == 0 { workgroupBarrier(); }'), NOT_UNIFORM],
    [lanes('if lane == 0 { return; } workgroupBarrier();'), NOT_UNIFORM],
    [lanes('loop { if lane == 0 { break; } } workgroupBarrier();')],
    [lanes('loop { workgroupBarrier(); continuing { break if lane == 0; } }'), NOT_UNIFORM],
    [lanes('if lane == 0 { return; workgroupBarrier(); }')],
    [`var<workgroup> w: u32; ${lanes('if workgroupUniformLoad(&w) == 0 { workgroupBarrier(); }')}`],
    [`var<workgroup> w: u32; ${lanes('if w == 0 { workgroupBarrier(); }')}`, "the workgroup variable 'w'"],
    [`var<workgroup> w: array<u32, 2>; ${lanes('_ = workgroupUniformLoad(&w[lane]);')}`, 'uniform value in argument 1'],
    [
      `fn g(p: ptr<function, u32>, v: u32) { *p = v; } ${lanes('var x = lane; g(&x, 0); if x == 0 { workgroupBarrier(); }')}`,
    ],
    [
      `fn g(p: ptr<function, u32>, v: u32) { *p = v; } ${lanes('var x = 0u; g(&x, lane); if x == 0 { workgroupBarrier(); }')}`,
      NOT_UNIFORM,
    ],
    [`fn g(n: u32) { if n == 0 { workgroupBarrier(); } } ${lanes('g(lane);')}`, "'g' leads to 'workgroupBarrier'"],
    [fragment('if u > 0 { discard; } _ = dpdx(u);')],
    [fragment('_ = u > 0 && dpdx(u) > 0;'), NOT_UNIFORM],
    [fragment(`if u > 0 ${OFF} { _ = dpdx(u); }`)],
    [`diagnostic(off, derivative_uniformity); ${fragment('if u > 0 { _ = dpdx(u); }')}`],
    [
      `diagnostic(off, derivative_uniformity); @diagnostic(error, derivative_uniformity) ${fragment('if u > 0 { _ = dpdx(u); }')}`,
      NOT_UNIFORM,
    ],
    [`fn g() { _ = dpdx(1.0); } ${OFF} ${fragment('if u > 0 { g(); }')}`, NOT_UNIFORM],
    [`${OFF} ${lanes('if lane == 0 { workgroupBarrier(); }')}`, NOT_UNIFORM],
    [`enable subgroups; ${lanes('if subgroupAny(group.x == 0) { _ = subgroupAdd(1); }')}`],
    [
      `enable subgroups; ${lanes('if subgroupAny(group.x == 0) { workgroupBarrier(); }')}`,
      "the result of 'subgroupAny'",
    ],
    [`enable subgroups; ${lanes('_ = subgroupShuffleUp(1, lane);')}`, 'uniform value in argument 2'],
  ],
};
