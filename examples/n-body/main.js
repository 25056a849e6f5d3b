import { wrapDevice } from 'lowbeam/webgpu';
import { plotBodies, plotDrifts } from './plot.js';
import { createSimulation, energyOf } from './simulation.js';

const FRAMES = 200;

// Floats hold all of these exactly, so both runs start from the same state.
const START = [
  { position: [0, 0], velocity: [0, 0], mass: 1 },
  { position: [1, 0], velocity: [0, 1], mass: 2 ** -12 },
  { position: [0, 1.5], velocity: [-0.8125, 0], mass: 2 ** -11 },
  { position: [-2.125, 0], velocity: [0, -0.6875], mass: 2 ** -10 },
];

// This call is all that f64 takes.
const device = wrapDevice(await (await navigator.gpu.requestAdapter()).requestDevice());

const source = await (await fetch(new URL('orbit.wgsl', import.meta.url))).text();
const simulations = ['f32', 'f64'].map((real) => [real, createSimulation(device, source, real, START)]);

export const drifts = { f32: [], f64: [] };
for (let frame = 0; frame < FRAMES; frame++) {
  for (const [real, advance] of simulations) {
    const bodies = await advance();
    drifts[real].push(Math.abs(energyOf(bodies) / energyOf(START) - 1));
    if (real === 'f64') plotBodies(document.querySelector('#orbits'), bodies);
  }
  plotDrifts(document.querySelector('#drift'), drifts, FRAMES);
  await new Promise(requestAnimationFrame);
}

const worst = (real) => Math.max(...drifts[real]).toExponential(1);
document.querySelector('#result').textContent =
  `The worst drift is ${worst('f32')} in f32, and ${worst('f64')} in f64.`;
