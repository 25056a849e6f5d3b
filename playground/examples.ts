// The shaders in the menu. The first is what a new visitor sees.

import clouds from '../examples/clouds.glsl?raw';
import hash from '../examples/hash.frag?raw';
import mandelbrot from '../examples/mandelbrot.frag?raw';
import rings from '../examples/rings.tgsi?raw';
import ripples from '../examples/ripples.wgsl?raw';
import sphere from '../examples/sphere.fp?raw';
import factorials from './shaders/factorials.wgsl?raw';
import tunnel from './shaders/tunnel.frag?raw';
import { BLANK, type State } from './state.ts';

const WHOLE_SET = { center: '-0.65,0', width: '3.9', iterations: '400' };

export const examples = new Map<string, State>([
  ['64-bit hash', { ...BLANK, source: hash }],
  ['Mandelbrot', { ...BLANK, source: mandelbrot, precision: 'fast', settings: WHOLE_SET }],
  ['Mandelbrot, past floats', { ...BLANK, source: mandelbrot, precision: 'fast' }],
  ['Shadertoy clouds', { ...BLANK, source: clouds, target: 'webgpu' }],
  ['WGSL ripples', { ...BLANK, source: ripples }],
  ['WGSL compute', { ...BLANK, source: factorials, target: 'webgpu' }],
  ['Vulkan tunnel', { ...BLANK, source: tunnel, target: 'webgpu' }],
  ['ARB sphere', { ...BLANK, source: sphere, target: 'r300' }],
  ['TGSI rings', { ...BLANK, source: rings, target: 'r500' }],
]);
