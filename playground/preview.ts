// One live picture. It draws one frame at a time, so a slow shader slows the picture and never the editor.

import { CompileError, link, type Options, type Program, type Source } from '../src/compiler/index.ts';
import type { UniformValues } from '../src/runtime/index.ts';
import type { Painter, Picture } from './painters.ts';

/** Gives a fragment shader its place in the picture, from 0 to 1, as `uv`, `gl_TexCoord[0]` and `gl_Color`. */
const COVER: Source = {
  stage: 'vertex',
  source: `#version 130
out vec2 uv;
void main() {
  uv = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
  gl_TexCoord[0] = vec4(uv, 0.0, 1.0);
  gl_FrontColor = vec4(1.0);
  gl_Position = vec4(2.0 * uv - 1.0, 0.0, 1.0);
}`,
};

export class Preview {
  readonly canvas: HTMLCanvasElement;
  readonly #figure: HTMLElement;
  readonly #target: 'webgl2' | 'webgpu';
  readonly #painter: Promise<Painter>;
  readonly #view: () => UniformValues;
  #waiting: Program | undefined;
  #shown: { program: Program; picture: Picture } | undefined;
  #isStale = false;
  #isBusy = false;

  /** `view` gives the uniforms that the user steers. */
  constructor(
    target: 'webgl2' | 'webgpu',
    open: (canvas: HTMLCanvasElement) => Promise<Painter>,
    view: () => UniformValues,
  ) {
    this.#target = target;
    this.#figure = document.getElementById(target) as HTMLElement;
    this.canvas = this.#figure.querySelector('canvas') as HTMLCanvasElement;
    this.#painter = open(this.canvas);
    this.#painter.catch((error: Error) => this.#say('failed', error.message));
    this.#view = view;
  }

  /** Gives the program, if the source compiles for this API. */
  show(fragment: Source, options: Options): Program | undefined {
    try {
      this.#waiting = link([COVER, fragment], { ...options, target: this.#target });
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      this.stop(error.diagnostics.find(({ severity }) => severity === 'error')?.message ?? '');
      return undefined;
    }
    const program = this.#waiting;
    this.#say('drawing', 'drawing…');
    this.redraw();
    return program;
  }

  stop(reason: string): void {
    this.#shown?.picture.destroy();
    this.#shown = this.#waiting = undefined;
    this.#say('failed', reason);
  }

  async redraw(): Promise<void> {
    this.#isStale = true;
    if (this.#isBusy) return;
    this.#isBusy = true;
    while (this.#isStale) {
      this.#isStale = false;
      await new Promise(requestAnimationFrame);
      await this.#frame().catch((error: Error) => this.#waiting ?? this.stop(error.message));
    }
    this.#isBusy = false;
  }

  async #frame(): Promise<void> {
    const next = this.#waiting;
    if (next) {
      this.#shown?.picture.destroy();
      this.#shown = this.#waiting = undefined;
      this.#shown = { program: next, picture: await (await this.#painter)(next) };
    }
    const shown = this.#shown;
    if (!shown) return;
    const { width, height } = this.canvas;
    const started = performance.now();
    const offered = Object.entries({
      resolution: [width, height],
      iResolution: [width, height, 1],
      targetHeight_: height,
      time: started / 1000,
      iTime: started / 1000,
      ...this.#view(),
    });
    const values = offered.filter(([name]) =>
      shown.program.reflection.uniforms.some((uniform) => uniform.name === name),
    );
    await shown.picture.draw(Object.fromEntries(values));
    if (this.#shown !== shown || this.#waiting) return;
    this.#say('drawn', `${Math.round(performance.now() - started)} ms a frame`);
    this.#isStale ||= values.some(([name]) => name === 'time' || name === 'iTime');
  }

  #say(state: 'drawing' | 'drawn' | 'failed', text: string): void {
    this.#figure.dataset.state = state;
    (this.#figure.querySelector('figcaption span') as HTMLElement).textContent = text;
  }
}
