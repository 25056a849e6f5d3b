// What running a program looks like in either API.

import type { Program } from '../../src/compiler/index.ts';
import type { BufferValues, UniformValues } from '../../src/runtime/index.ts';
import type { Settings } from '../state.ts';

export type Api = 'webgl2' | 'webgpu';

export const WIDTH = 480;
export const HEIGHT = 320;

export type Runnable = Pick<Program, 'reflection'> &
  Partial<Record<'vertex' | 'fragment' | 'compute', { code: string }>>;

export interface Job {
  readonly program: Runnable;
  /** Vertices, or workgroups. */
  readonly count: number;
  readonly settings: Settings;
}

export interface Loaded {
  /** Gives the RGBA bytes of some rows of the picture, from the top down. */
  draw(values: UniformValues, top: number, rows: number): Promise<Uint8ClampedArray<ArrayBuffer>>;
  /** Gives what each storage buffer holds afterwards, by its name. */
  compute?(values: UniformValues, settings: Settings): Promise<Record<string, BufferValues>>;
  destroy(): void;
}

export type Machine = (job: Job) => Promise<Loaded>;

/** An error's name is all of its class that reaches the page from a worker. */
export const FAILURES = { unavailable: 'ApiUnavailable', lost: 'ContextLost' } as const;

export const failure = (kind: keyof typeof FAILURES, message: string): Error =>
  Object.assign(new Error(message), { name: FAILURES[kind] });

/** What every sampler reads: four squares. */
export const TEXELS = new Uint8Array([230, 80, 60, 255, 250, 210, 90, 255, 60, 130, 220, 255, 240, 240, 240, 255]);

/** The picture is shown as a canvas without alpha would show it. */
export function opaque(pixels: Uint8ClampedArray<ArrayBuffer>): Uint8ClampedArray<ArrayBuffer> {
  for (let alpha = 3; alpha < pixels.length; alpha += 4) pixels[alpha] = 255;
  return pixels;
}
