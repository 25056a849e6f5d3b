import { View } from './earth.js';
import { startWebGl } from './webgl.js';
import { startWebGpu } from './webgpu.js';

const { altitude, eastward, flying, doubles, reading } = document.forms[0].elements;
const view = new View();
const painters = [
  startWebGl(document.querySelector('#webgl'), view),
  await startWebGpu(document.querySelector('#webgpu'), view),
];

function draw() {
  const metres = 10 ** altitude.valueAsNumber;
  const [unit, size] = metres < 1 ? ['cm', 0.01] : metres < 1000 ? ['m', 1] : ['km', 1000];
  reading.value = `${Math.round(metres / size).toLocaleString('en')} ${unit}`;
  view.moveTo(eastward.valueAsNumber * metres, 0, metres);
  for (const paint of painters) paint(doubles.checked);
}

function fly(milliseconds) {
  requestAnimationFrame(fly);
  if (!flying.checked) return;
  const [low, high] = [Number(altitude.min), Number(altitude.max)];
  altitude.value = low + ((high - low) * (1 + Math.cos(milliseconds / 5000))) / 2;
  eastward.value = 0.1 * Math.sin(milliseconds / 700);
  draw();
}

document.forms[0].addEventListener('input', ({ target }) => {
  if (target.type === 'range') flying.checked = false;
  draw();
});
flying.checked = !matchMedia('(prefers-reduced-motion: reduce)').matches;
draw();
requestAnimationFrame(fly);
