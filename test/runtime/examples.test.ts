import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { chromiumPath, useBrowser } from '../support/browser.ts';

const wrap = (value) => BigInt.asUintN(64, value);

function hash(key) {
  const first = wrap((key ^ (key >> 30n)) * 0xbf58476d1ce4e5b9n);
  const second = wrap((first ^ (first >> 27n)) * 0x94d049bb133111ebn);
  return second ^ (second >> 31n);
}

/** In the shader's order, since each addition rounds. */
function sumOfGroup(values) {
  const partial = Array.from({ length: 64 }, (_, lane) => values[lane] ?? 0);
  for (let width = 32; width > 0; width >>= 1) {
    for (let lane = 0; lane < width; lane++) partial[lane] += partial[lane + width];
  }
  return partial[0];
}

describe.skipIf(!chromiumPath)('the examples', () => {
  const browsing = useBrowser();

  /** Gives what the example's script exports, once it has run to its end. */
  async function open(name) {
    await browsing.page.goto(`${browsing.url}/examples/${name}/index.html`);
    return browsing.page.evaluate(`import('./main.js').then((exports) => ({ ...exports }))`);
  }

  test('compute-sum equals JavaScript in every bit', async () => {
    const { values, keys, seed, sums, hashes } = await open('compute-sum');
    expect(values).toHaveLength(1000);
    const groups = Array.from({ length: 16 }, (_, group) => values.slice(group * 64, group * 64 + 64));
    expect([...sums]).toEqual(groups.map(sumOfGroup));
    expect([...hashes]).toEqual([...keys].map((key) => hash(wrap(key + seed))));
  });

  test('n-body keeps its energy in f64, and loses it in f32', async () => {
    const { drifts } = await open('n-body');
    expect(drifts.f64).toHaveLength(200);
    expect(Math.max(...drifts.f64)).toBeLessThan(1e-12);
    expect(Math.max(...drifts.f32)).toBeGreaterThan(1e-7);
  });

  test('textured-scene is upright, depth-tested and the same in WebGL 2 and WebGPU', async () => {
    await open('textured-scene');
    const shot = async (id) => PNG.sync.read(await browsing.page.locator(id).screenshot());
    const [webgl, webgpu] = [await shot('#webgl2'), await shot('#webgpu')];
    const at = ({ data, width }, x, y) => [...data.subarray((y * width + x) * 4, (y * width + x) * 4 + 3)];
    // The bright square is nearer on the left, and the dim one on the right.
    for (const picture of [webgl, webgpu]) {
      expect([at(picture, 100, 80), at(picture, 156, 80), at(picture, 100, 176), at(picture, 156, 176)]).toEqual([
        [255, 0, 0],
        [0, 153, 0],
        [0, 0, 255],
        [153, 153, 153],
      ]);
    }
    // The two APIs may settle a pixel centre that lies exactly on an edge differently.
    const differing = webgl.data.filter((channel, index) => Math.abs(channel - webgpu.data[index]) > 1);
    expect(differing.length).toBeLessThan(webgl.data.length / 1000);
  });
});
