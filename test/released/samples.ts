// The programs whose reflections are stored, and what a host gives each. The stored results depend on these values, so
// add a sample rather than change one.

const BLOCKS = `#version 430
#extension GL_ARB_gpu_shader_int64 : require
struct Light { vec3 place; float power[2]; };
layout(std140) uniform Scene { layout(row_major) mat2x3 skew; dvec3 origin; Light lights[2]; bool lit; } scene;
uniform int64_t ticks = -5l;
uniform ivec2 grid[2][2];
in dvec3 point;
in mat2 turn;
in uint id;
flat out uint mark;
void main() {
  mark = id + uint(ticks) + uint(grid[id][1].x);
  vec3 moved = vec3(point - scene.origin) + scene.skew * turn[1] + scene.lights[id].place;
  gl_Position = vec4(moved, scene.lit ? scene.lights[1].power[1] : 1.0);
}`;

const LEGACY = `uniform int count;
uniform bool lit;
uniform vec3 tints[2];
void main() {
  gl_Position = ftransform();
  gl_FrontColor = lit ? vec4(tints[0] * float(count) + tints[1] * 0.375, 1.0) : gl_Color;
}`;

const PAINT = `#version 430
layout(local_size_x = 8, local_size_y = 4) in;
layout(rgba8, binding = 1) writeonly uniform image2D canvas;
uniform sampler2DShadow depths;
void main() { imageStore(canvas, ivec2(gl_GlobalInvocationID), vec4(textureLod(depths, vec3(0.5), 0.0))); }`;

const matrix = Array.from({ length: 16 }, (_, index) => index + 0.5);

/** A source is a path in the project, or a name and a text. */
export const SAMPLES = {
  scene: {
    sources: ['examples/textured-scene/scene.vert', 'examples/textured-scene/scene.frag'],
    targets: ['webgl2', 'webgl1', 'glsl330', 'webgpu', 'tgsi', 'r500'],
    uniforms: { projection: matrix, place: [1, 2, 3], turn: 0.6 },
    vertices: { position: [0, 1, 2, 3, 4, 5], texCoord: [0.25, 0.5, 0.75, 1] },
  },
  hash: {
    sources: ['examples/hash.frag'],
    targets: ['webgl2', 'webgpu', 'tgsi'],
    uniforms: { seed: 0x1234567890abcdefn },
  },
  sum: {
    sources: ['examples/compute-sum/sum.comp'],
    targets: ['essl310', 'webgpu'],
    uniforms: { seed: 42n },
    buffers: { Input: { 'items[].value': [0.1, -2.5], 'items[].key': [1n, 2n ** 63n] } },
  },
  blocks: {
    sources: [{ fileName: 'blocks.vert', source: BLOCKS }],
    targets: ['webgl2', 'webgpu'],
    uniforms: {
      'Scene.skew': [1, 2, 3, 4, 5, 6],
      'Scene.origin': [0.1, 0.2, 0.3],
      'Scene.lights[1].power[1]': 7,
      'Scene.lit': true,
      'grid[1][0]': [-1, 2],
    },
    vertices: { point: [0.1, 0.2, 0.3], turn: [1, 2, 3, 4], id: [9] },
    buffers: { Scene: { 'Scene.lights[].power[]': [1, 2, 3, 4], 'Scene.skew': [6, 5, 4, 3, 2, 1] } },
  },
  legacy: {
    sources: [{ fileName: 'legacy.vert', source: LEGACY }],
    targets: ['webgl1', 'arb', 'r300'],
    uniforms: { count: -3, lit: true, 'tints[1]': [1, 2, 3], gl_ModelViewProjectionMatrix: matrix },
  },
  paint: { sources: [{ fileName: 'paint.comp', source: PAINT }], targets: ['essl310', 'webgpu'], uniforms: {} },
};
