import { drawWithWebGL } from './webgl2.js';
import { drawWithWebGPU } from './webgpu.js';

drawWithWebGL(document.querySelector('#webgl2'));
await drawWithWebGPU(document.querySelector('#webgpu'));
