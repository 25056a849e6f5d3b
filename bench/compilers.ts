// lowbeam and its peers, each as a function from a fragment shader to WGSL.

import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import { median } from './measure.ts';

/** A fragment shader as lowbeam is given it, and as the peers are, which read only Vulkan's GLSL. */
export interface Sample {
  readonly source: string;
  readonly vulkan: string;
}

/** Gives nothing if the compiler refuses the shader, which only naga may. */
export type Translate = (sample: Sample) => string | undefined;

interface Emscripten {
  compileGLSL(source: string, stage: string): Uint32Array;
  HEAPU8: Uint8Array;
  _malloc(size: number): number;
  _free(address: number): void;
  _spirv_to_wgsl(address: number, size: number): void;
  _return_string_callback(address: number, length: number): void;
}

/** Babylon.js ships glslang and Tint as WebAssembly, each with a script that is meant for a page. */
export const babylonAsset = (name: string, extension: string): Buffer =>
  readFileSync(`node_modules/@babylonjs/core/assets/${name}/${name}.${extension}`);

async function startBabylonModule(name: string): Promise<[Emscripten]> {
  const create = compileFunction(`${babylonAsset(name, 'js')};return Module`, ['process', 'module', 'exports'])(
    undefined,
    {},
    {},
  );
  const settings = { wasmBinary: babylonAsset(name, 'wasm') };
  await new Promise<void>((started) => create(Object.assign(settings, { onRuntimeInitialized: () => started() })));
  // In a list, because the module has a `then` that would never settle.
  return [settings as unknown as Emscripten];
}

export const loadBuilt = (project = '.'): Promise<typeof import('../src/compiler/index.ts')> =>
  import(pathToFileURL(resolve(project, 'dist/index.js')).href);

export const COMPILERS: Record<string, () => Promise<Translate>> = {
  async lowbeam() {
    const { compile } = await loadBuilt();
    return ({ source }) => compile(source, { stage: 'fragment', target: 'webgpu' }).code;
  },

  async naga() {
    const { translate } = await import('naga-wasm');
    return ({ vulkan }) => {
      try {
        return translate({ from: 'glsl', to: 'wgsl', source: vulkan, parse: { stage: 'fragment' } });
      } catch (error) {
        if ((error as Error).name === 'NagaError') return undefined;
        throw error;
      }
    };
  },

  async 'glslang + Tint'() {
    const [[glslang], [tint]] = await Promise.all(['glslang', 'twgsl'].map(startBabylonModule));
    return ({ vulkan }) => {
      const words = glslang.compileGLSL(vulkan, 'fragment');
      const address = tint._malloc(words.byteLength);
      let code = '';
      tint.HEAPU8.set(new Uint8Array(words.buffer, words.byteOffset, words.byteLength), address);
      tint._return_string_callback = (start, length) => {
        code = new TextDecoder().decode(tint.HEAPU8.subarray(start, start + length));
      };
      tint._spirv_to_wgsl(address, words.byteLength);
      tint._free(address);
      return code;
    };
  },
};

/**
 * The median milliseconds that each compiler takes in `rounds` after `warmUp` others, or null where it refuses the
 * shader. The compilers take turns, so that a busy machine slows them alike.
 */
export function timeInTurn(
  compilers: readonly Translate[],
  sample: Sample,
  warmUp: number,
  rounds: number,
): (number | null)[] {
  const times = compilers.map((): number[] => []);
  for (let round = 0; round < warmUp + rounds; round++) {
    // The text differs in each round, so that no cache of results could answer.
    const fresh = { source: `${sample.source}// ${round}\n`, vulkan: `${sample.vulkan}// ${round}\n` };
    compilers.forEach((translate, index) => {
      const started = performance.now();
      const code = translate(fresh);
      const time = performance.now() - started;
      if (code === undefined) return;
      if (!code.includes('fn main')) throw new Error(`a compiler gave no WGSL, but: ${code}`);
      if (round >= warmUp) times[index].push(time);
    });
  }
  return times.map((own) => (own.length ? median(own) : null));
}

export const loadCompilers = (): Promise<Translate[]> => Promise.all(Object.values(COMPILERS).map((load) => load()));
