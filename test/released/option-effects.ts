// For each option of the release: a shader, and what `shows` in its result as JSON once `change` is added to `base`.
// `flags` asks the command for the same change.

const painting = (declarations: string, color: string): string =>
  `${declarations}\nvoid main() { gl_FragColor = ${color}; }\n`;

const PLAIN = painting('uniform vec4 tint;', 'floor(tint)');
const on = (target: string) => ({ stage: 'fragment', target });

export const OPTION_EFFECTS = {
  target: {
    source: PLAIN,
    base: on('webgl2'),
    change: { target: 'webgpu' },
    flags: '--target webgpu',
    shows: /@fragment/,
  },
  lower: {
    source: PLAIN,
    base: on('webgl2'),
    change: { lower: ['floor'] },
    flags: '--lower floor',
    shows: /floor\.float/,
  },
  doubles: {
    source: '#version 400\nuniform double x; out vec4 color; void main() { color = vec4(x * x); }',
    base: on('webgl2'),
    change: { doubles: 'fast' },
    flags: '--doubles fast',
    shows: /"multiply\.double","rule":"[^"]*pair/,
  },
  defines: {
    source: painting('', 'vec4(LEVEL)'),
    base: on('webgl2'),
    change: { defines: { LEVEL: '0.375' } },
    flags: '--define LEVEL=0.375',
    shows: /vec4\(0\.375\)/,
  },
  include: {
    source: painting('#include "level.glsl"', 'vec4(LEVEL)'),
    base: on('webgl2'),
    change: { include: (fileName: string) => ({ fileName, source: '#define LEVEL 0.625\n' }) },
    flags: '--include library',
    shows: /vec4\(0\.625\)/,
  },
  lenient: {
    source: painting('#version 110\nuniform float x;', 'vec4(x * 3)'),
    base: on('webgl2'),
    change: { lenient: true },
    flags: '--lenient',
    shows: /x \* 3\.0/,
  },
  preset: {
    source: 'void mainImage(out vec4 color, in vec2 place) { color = vec4(iTime); }',
    base: on('webgl2'),
    change: { preset: 'shadertoy' },
    flags: '--preset shadertoy',
    shows: /uniform float iTime/,
  },
  exports: {
    source: 'float twice(float x) { return x + x; }',
    base: on('webgpu'),
    change: { exports: ['twice'] },
    flags: '--exports twice',
    shows: /fn twice\(x: f32\) -> f32/,
  },
  flipY: {
    source: 'void main() { gl_Position = gl_Vertex; }',
    base: { stage: 'vertex', target: 'webgpu' },
    change: { flipY: true },
    flags: '--flip-y',
    shows: /"frontFace":"cw"/,
  },
  twoSidedColor: {
    source: painting('', 'gl_Color'),
    base: on('webgl2'),
    change: { twoSidedColor: true },
    flags: '--two-sided-color',
    shows: /gl_FrontFacing/,
  },
  clampCoords: {
    source: painting('uniform sampler2D picture; varying vec2 place;', 'texture2D(picture, place)'),
    base: on('webgl2'),
    change: { clampCoords: { s: [0] } },
    flags: '--clamp s=0',
    shows: /clamp\(/,
  },
  forceAlphaOne: {
    source: PLAIN,
    base: on('webgl2'),
    change: { forceAlphaOne: true },
    flags: '--force-alpha-one',
    shows: /\b1\.0\b/,
  },
  shadowCompare: {
    source: painting('uniform sampler2DShadow depths; varying vec3 place;', 'shadow2D(depths, place)'),
    base: on('webgl1'),
    change: { shadowCompare: 'notequal' },
    flags: '--shadow-compare notequal',
    shows: /!=/,
  },
  varyingLocations: {
    source: painting('varying vec4 tint;', 'tint'),
    base: on('webgpu'),
    change: { varyingLocations: { tint: 5 } },
    shows: /@location\(5\)/,
  },
  loopLimit: {
    source: 'uniform int n; void main() { for (int i = 0; i < n; i++) gl_FragColor += 0.125; }',
    base: on('webgl1'),
    change: { loopLimit: 37 },
    flags: '--loop-limit 37',
    shows: /i < 37/,
  },
  minify: { source: PLAIN, base: on('webgl2'), change: { minify: true }, flags: '--minify', shows: /main\(\)\{/ },
  sourceMap: { source: PLAIN, base: on('webgl2'), change: { sourceMap: true }, shows: /"map":\{"version":3/ },
};
