// What the user has chosen and typed, and the link that carries it.

import clouds from '../examples/clouds.glsl?raw';
import hash from '../examples/hash.frag?raw';
import mandelbrot from '../examples/mandelbrot.frag?raw';
import rings from '../examples/rings.tgsi?raw';
import sphere from '../examples/sphere.fp?raw';
import type { Options, Stage, Target } from '../src/compiler/index.ts';

export interface State {
  source: string;
  target: Target;
  stage: Stage;
  precision: 'exact' | 'fast' | 'float';
  lenient: boolean;
}

const DEFAULTS: State = { source: hash, target: 'webgl2', stage: 'fragment', precision: 'exact', lenient: false };

export const examples = new Map<string, State>([
  ['64-bit hash', DEFAULTS],
  ['Mandelbrot', { ...DEFAULTS, source: mandelbrot, precision: 'fast' }],
  ['Shadertoy clouds', { ...DEFAULTS, source: clouds, target: 'webgpu' }],
  ['ARB sphere', { ...DEFAULTS, source: sphere, target: 'r300' }],
  ['TGSI rings', { ...DEFAULTS, source: rings, target: 'r500' }],
]);

export function optionsFor({ source, target, precision, lenient }: State): Options {
  return {
    target,
    lenient,
    doubles: precision === 'exact' ? 'exact' : 'fast',
    defines: precision === 'float' ? { FLOAT: '1' } : {},
    preset: /\bvoid\s+mainImage\b/.test(source) ? 'shadertoy' : undefined,
  };
}

/** In the fragment, which a browser never sends to a server. */
export const toFragment = ({ lenient, ...others }: State): string =>
  `#${new URLSearchParams({ ...others, lenient: `${lenient}` })}`;

export function fromFragment(fragment: string): State {
  const given = Object.fromEntries(new URLSearchParams(fragment.slice(1)));
  return { ...DEFAULTS, ...given, lenient: given.lenient === 'true' };
}
