// The two previews, the clock and the pointer that they share, and zooming. A shader can be zoomed if it has the
// uniforms `center` and `width`. The view is those two settings, so a link carries it.

import type { Reflection, UniformInfo } from '../../src/api/reflection.ts';
import type { Build } from '../compile/build.ts';
import { usualCount } from '../run/inputs.ts';
import { type Api, HEIGHT, type Job, WIDTH } from '../run/machine.ts';
import { driverOf, laneCount, lanesOf, type Moment, START, uniformsIn } from '../run/values.ts';
import type { Settings, State } from '../state.ts';
import { element } from './dom.ts';
import { listenForGestures, type Point } from './gestures.ts';
import { type Clock, Preview } from './preview.ts';

const APIS: readonly Api[] = ['webgl2', 'webgpu'];
const CENTER: Point = [WIDTH / 2, HEIGHT / 2];

export function jobFor({ runs }: Build, api: Api, { count, settings }: State): Job | undefined {
  const { program } = runs[api];
  const canRun = program?.fragment ?? program?.compute;
  return program && canRun && { program, settings, count: count || usualCount(program) };
}

export class Pictures implements Clock {
  isRunning = !matchMedia('(prefers-reduced-motion: reduce)').matches;
  readonly #previews = APIS.map((api) => new Preview(api, this));
  readonly #onZoom: (view: Settings) => void;
  #moment = START;
  #readAt = performance.now();
  #settings: Settings = {};
  #view: [center: UniformInfo, width: UniformInfo] | undefined;
  #followsPointer = false;

  constructor(onZoom: (view: Settings) => void) {
    this.#onZoom = onZoom;
    for (const { canvas } of this.#previews) {
      listenForGestures(canvas, {
        onPointer: (at, phase) => this.#point(at, phase),
        onMove: (from, to, factor) => this.#move(from, to, factor),
        canZoom: () => this.#view !== undefined,
      });
    }
    element('zoom-in').addEventListener('click', () => this.#move(CENTER, CENTER, 0.25));
    element('zoom-out').addEventListener('click', () => this.#move(CENTER, CENTER, 4));
    element('play').addEventListener('click', () => this.#play(!this.isRunning));
    this.#play(this.isRunning);
  }

  now(): Moment {
    const step = (performance.now() - this.#readAt) / 1000;
    this.#readAt = performance.now();
    if (this.isRunning) this.#moment = { ...this.#moment, seconds: this.#moment.seconds + step };
    return this.#moment;
  }

  /** `reflection` is that of a program which runs, if there is one. */
  show(build: Build, state: State, reflection: Reflection | undefined): void {
    const { stage } = build.dialect;
    this.#settings = state.settings;
    APIS.forEach((api, index) => {
      const job = jobFor(build, api, state);
      const error = build.runs[api].diagnostics.find(({ severity }) => severity === 'error');
      const preview = this.#previews[index];
      if (job) preview.show(job);
      else if (stage === 'vertex') preview.clear('A vertex stage by itself has no picture.', 'nothing');
      else if (stage === 'compute' && api === 'webgl2') preview.clear('It has no compute shaders.', 'nothing');
      else
        preview.clear(reflection ? `Line ${error?.line}: ${error?.message}` : 'Out of date: the source has an error.');
    });
    if (!reflection) return;
    const uniforms = uniformsIn(reflection);
    const find = (wanted: string, lanes: number) =>
      uniforms.find((each) => each.name === wanted && laneCount(each) === lanes);
    const [center, width] = [find('center', 2), find('width', 1)];
    this.#view = center && width && [center, width];
    this.#followsPointer = uniforms.some((uniform) => driverOf(uniform)?.points);
    element('zoom').hidden = !this.#view;
    element('play').hidden = !uniforms.some((uniform) => driverOf(uniform)?.moves);
    element('pictures').classList.toggle('steered', Boolean(this.#view) || this.#followsPointer);
  }

  redraw(settings = this.#settings): void {
    this.#settings = settings;
    for (const preview of this.#previews) preview.redraw(settings);
  }

  #play(isRunning: boolean): void {
    this.now();
    this.isRunning = isRunning;
    element('play').textContent = isRunning ? 'Pause' : 'Play';
    this.redraw();
  }

  /** Shadertoy's z and w are where the press began, and negative once it is over. */
  #point(pointer: Point, phase: 'hover' | 'press' | 'drag' | 'release'): void {
    const [x, y, ...press] = this.#moment.drag.map(Math.abs);
    const drags = {
      hover: this.#moment.drag,
      press: [...pointer, ...pointer],
      drag: [...pointer, press[0], -press[1]],
      release: [x, y, -press[0], -press[1]],
    };
    this.#moment = { ...this.#moment, pointer, drag: drags[phase] };
    if (this.#followsPointer) this.redraw();
  }

  #move(from: Point, to: Point, factor: number): void {
    if (!this.#view) return;
    const [center, [width]] = this.#view.map((uniform) => lanesOf(uniform, this.#settings).map(Number));
    const moved = center.map(
      (part, axis) => part + ((from[axis] - CENTER[axis] - factor * (to[axis] - CENTER[axis])) / WIDTH) * width,
    );
    this.#onZoom({ center: moved.join(), width: `${width * factor}` });
  }
}
