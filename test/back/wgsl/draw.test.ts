import { describe, expect, test } from 'vitest';
import { compile } from '../../../src/compiler/index.ts';
import { pairStages } from '../../../src/runtime/index.ts';
import { chromiumPath, useBrowser } from '../../support/browser.ts';
import { build, COVER, HEAD, run } from './support.ts';

const [RED, GREEN, BLUE, WHITE] = [0xff0000ff, 0xff00ff00, 0xffff0000, 0xffffffff];
const solid = (texel) => ({ size: [1, 1], texels: Uint32Array.of(texel) });
const quadrants = { texels: Uint32Array.of(RED, GREEN, BLUE, WHITE) };

describe.skipIf(!chromiumPath)('drawing in Chromium', () => {
  const browsing = useBrowser();
  const draw = async (text, job, options = { flipY: true }, vertex = COVER) =>
    (await run(browsing, build({ vertex, fragment: `in vec2 uv; out vec4 color;\n${text}` }, options), job)).pixels;
  const shade = async (text, job) => (await draw(text, { size: 1, ...job }))[0][0];

  const ORIENTATION = 'void main() { color = vec4(uv.y, gl_FragCoord.y, dFdy(uv.y), gl_FrontFacing); }';
  const BOTTOM = [0.25, 0.5, 0.5, 1];
  const TOP = [0.75, 1.5, 0.5, 1];

  test('flipY stores the bottom row first, and needs no uniform', async () => {
    expect((await draw(ORIENTATION)).map(([left]) => left)).toEqual([BOTTOM, TOP]);
  });

  test('without flipY the top row is first, and the shader still sees what OpenGL gives', async () => {
    const pixels = await draw(ORIENTATION, { uniforms: { targetHeight_: 2 } }, {});
    expect(pixels.map(([left]) => left)).toEqual([TOP, BOTTOM]);
  });

  test("gl_FragCoord's conventions, and its depth", async () => {
    const text = `layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;
      void main() { color = gl_FragCoord; }`;
    expect((await draw(text, {}, {}))[0][1]).toEqual([1, 0, 0.25, 1]);
    expect((await draw(text, { uniforms: { targetHeight_: 2 } }))[0][1]).toEqual([1, 1, 0.25, 1]);
  });

  test('a local without an initializer is zero in every turn of a loop, and in every call', async () => {
    const text = `uniform int turns;
      float fresh() { float x; return ++x; }
      void main() {
        for (int i = 0; i < turns; i++) { float x; float a[2]; color += vec4(++x, ++a[i / 4], fresh(), 1); }
      }`;
    expect(await shade(text, { uniforms: { turns: 3 } })).toEqual([3, 3, 3, 3]);
  });

  test('an out parameter starts at zero, whatever its argument held', async () => {
    const text = `void set(out float read, out vec2 partly) { read += 1.0; partly.x = 2.0; }
      void main() { float x = 5.0; vec2 y = vec2(6.0); set(x, y); color = vec4(x, y, 1); }`;
    expect(await shade(text)).toEqual([1, 2, 0, 1]);
  });

  test('samplers in arrays of structs, chosen at run time and passed on', async () => {
    const color = await shade(
      `struct Layer { float gain; sampler2D maps[2]; };
      uniform Layer layers[2];
      uniform int i, j;
      vec4 read(sampler2D map) { return texture(map, uv); }
      vec4 weigh(Layer layer, int map) { return layer.gain * read(layer.maps[map]); }
      void main() { color = weigh(layers[i], j) + weigh(layers[0], 0); }`,
      {
        uniforms: { i: 1, j: 0, 'layers[0].gain': 2, 'layers[1].gain': 3 },
        textures: {
          'layers[0].maps[0]': solid(RED),
          'layers[0].maps[1]': solid(GREEN),
          'layers[1].maps[0]': solid(BLUE),
          'layers[1].maps[1]': solid(WHITE),
        },
      },
    );
    expect(color).toEqual([2, 0, 3, 5]);
  });

  const layers = { size: [1, 1, 3], dimension: '2d-array', texels: Uint32Array.of(RED, GREEN, BLUE) };
  const cube = { size: [1, 1, 6], dimension: 'cube', texels: Uint32Array.of(RED, GREEN, BLUE, WHITE, RED, RED) };
  const depths = { format: 'depth16unorm', compare: 'less', texels: Uint16Array.of(0, 65535, 65535, 65535) };
  const integers = { format: 'r32sint', texels: Int32Array.of(-1, -2, -3, -4) };

  test.each([
    ['sampler2D', 'textureProj(map, vec3(1.5, 0.5, 2.0))', quadrants, [0, 1, 0, 1]],
    ['sampler2D', 'textureOffset(map, uv * 0.5, ivec2(0, 1), 1.0)', quadrants, [0, 0, 1, 1]],
    ['sampler2D', 'textureGrad(map, uv * 1.5, uv, uv)', quadrants, [1, 1, 1, 1]],
    ['sampler2D', 'texelFetchOffset(map, ivec2(0), 0, ivec2(1, 0))', quadrants, [0, 1, 0, 1]],
    ['sampler2D', 'textureGather(map, uv, 2)', quadrants, [1, 1, 0, 0]],
    ['sampler2D', 'textureGatherOffset(map, uv, ivec2(uv.x * 2.0, 0))', quadrants, [1, 1, 0, 0]],
    ['sampler2D', 'vec4(textureSize(map, 0), textureQueryLevels(map), 0)', quadrants, [2, 2, 1, 0]],
    ['sampler2DRect', 'texture(map, vec2(0.5, 1.5))', quadrants, [0, 0, 1, 1]],
    ['sampler2DArray', 'texture(map, vec3(uv, 0.6))', layers, [0, 1, 0, 1]],
    ['sampler2DArray', 'vec4(textureSize(map, 0), texelFetch(map, ivec3(0, 0, 2), 0).b)', layers, [1, 1, 3, 1]],
    ['sampler1DArray', 'textureLod(map, vec2(0.5, 7.0), 0.0)', layers, [0, 0, 1, 1]],
    ['samplerCube', 'texture(map, vec3(-1.0, uv))', cube, [0, 1, 0, 1]],
    [
      'sampler2DShadow',
      'vec4(texture(map, uv.xyx * 0.5), textureLod(map, uv.xyx * 1.5, 0.0), 0, 0)',
      depths,
      [0, 1, 0, 0],
    ],
    ['sampler2DShadow', 'textureGather(map, uv, 0.5)', depths, [1, 1, 1, 0]],
    ['isampler2D', 'vec4(texture(map, vec2(0.75, 0.25)).x, textureGather(map, uv).xy, 0)', integers, [-2, -3, -4, 0]],
  ])('%s: %s', async (type, lookup, map, expected) => {
    const text = `uniform ${type} map; void main() { if (uv.x > 0.0) color = ${lookup}; }`;
    expect(await shade(text, { textures: { map } })).toEqual(expected);
  });

  test('the vertex stage samples the first level', async () => {
    const vertex = `uniform sampler2D map; flat out vec4 texel;\n${COVER.replace(/}$/, 'texel = texture(map, vec2(0.75, 0.25)); }')}`;
    const job = { textures: { map: quadrants } };
    const pixels = await draw('flat in vec4 texel; void main() { color = texel; }', job, {}, vertex);
    expect(pixels[0][0]).toEqual([0, 1, 0, 1]);
  });

  test('a discard in a function ends the loops that would never end for that pixel', async () => {
    const pixels = await draw(
      `float checked(float x) { if (x > 0.5) return x; else discard; }
      void main() {
        for (float x = checked(uv.x) - 0.25; color.r < 2.0; ) color.r += x * float(uv.x > 0.5);
        for (int i = 0; ; i++) { if (uv.y < 0.5) discard; if (uv.y > 0.5 && i == 3) return; color.g++; }
      }`,
    );
    expect(pixels.flat()).toEqual([...Array(3).fill([0, 0, 0, 0]), [2, 3, 0, 0]]);
  });

  test('a discarded pixel writes nothing to a buffer', async () => {
    const fragment = `in vec2 uv; out vec4 color; uniform int turns; buffer Out { int count; };
      void main() { if (uv.x < 0.5) discard; for (int i = 0; i < turns; i++) color += 1.0; atomicAdd(count, 1); }`;
    const job = { uniforms: { turns: 1 }, buffers: { Out: {} } };
    expect((await run(browsing, build({ vertex: COVER, fragment }), job)).count).toBe(2);
  });

  test('stages that were compiled apart share a bind group and their uniforms', async () => {
    const common = 'uniform float gain; uniform sampler2D map; layout(std140) uniform Block { float bias; };';
    const texts = {
      vertex: `${common} out float level;\n${COVER.replace(/}$/, 'level = gain + bias + texture(map, uv).r; }')}`,
      fragment: `uniform vec2 own; ${common} in vec2 uv; in float level; out vec3 color;
        void main() { color = vec3(level, gain * bias, own.y * texture(map, uv).r); }`,
    };
    const stages = Object.entries(texts).map(([stage, text]) => compile(HEAD + text, { stage, target: 'webgpu' }));
    const job = { size: 1, uniforms: { gain: 2, bias: 4, own: [0, 5] }, textures: { map: solid(RED) } };
    expect((await run(browsing, pairStages(...stages), job)).pixels).toEqual([[[7, 8, 5, 1]]]);
  });

  test.each([
    ['if', 62, (body) => `if (uv.x > color.x) { color.y++; ${body} }`],
    ['for', 61, (body) => `for (int i = 0; i < turns; i++) { ${body} }`],
    ['do', 61, (body) => `do { ${body} } while (turns < 0);`],
    ['switch', 41, (body) => `switch (turns) { case 1: ${body} }`],
  ])('Chromium takes the deepest nest of %s that lowbeam does', async (_, most, wrap) => {
    const nest = (depth) => Array.from({ length: depth }).reduce(wrap, 'color.x = 1.0;');
    const attempt = (depth) => {
      const source = `${HEAD}in vec2 uv; out vec4 color; uniform int turns; void main() { ${nest(depth)} }`;
      return compile(source, { stage: 'fragment', target: 'webgpu' }).code;
    };
    expect(() => attempt(most + 1)).toThrow(/nested too deeply for webgpu/);
    const messages = await browsing.page.evaluate(async (code) => {
      const device = await (await navigator.gpu.requestAdapter()).requestDevice();
      return (await device.createShaderModule({ code }).getCompilationInfo()).messages.map(({ message }) => message);
    }, attempt(most));
    expect(messages).toEqual([]);
  });
});
