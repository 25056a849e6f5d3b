// One API's live picture, or its buffers. A worker draws a slow frame in bands, so it shows progress and can be stopped.

import { Remote } from '../remote.ts';
import { elementCount } from '../run/inputs.ts';
import { type Api, FAILURES, HEIGHT, type Job, WIDTH } from '../run/machine.ts';
import { isAnimated, type Moment, START, valuesAt } from '../run/values.ts';
import type { Runner } from '../run/worker.ts';
import { bufferTables } from './buffers.ts';
import { element } from './dom.ts';

/** The style sheet dims a picture that is `stopped`, since it no longer shows the source. */
type Status = 'busy' | 'drawn' | 'stopped' | 'unavailable';

/** What a band should take. A driver resets the GPU after about two seconds. */
const BAND_MS = 80;
const FIRST_BAND_ROWS = 8;
/** A context that is lost again this soon was lost by the shader itself. */
const RECOVERY_MS = 10_000;

export interface Clock {
  readonly isRunning: boolean;
  now(): Moment;
}

export class Preview {
  readonly canvas: HTMLCanvasElement;
  readonly #api: Api;
  readonly #figure: HTMLElement;
  readonly #clock: Clock;
  readonly #runner = new Remote<Runner>(
    () => new Worker(new URL('../run/worker.ts', import.meta.url), { type: 'module' }),
  );
  #job: Job | undefined;
  #isLoaded = false;
  #isWorking = false;
  #isHalted = false;
  /** The next row to draw. After a change the bands go on from here and wrap around, so a drag shows in every part. */
  #top = 0;
  #staleRows = 0;
  #bandRows = FIRST_BAND_ROWS;
  #frameCount = 0;
  /** The clock's time in the last frame. */
  #drawnAt = 0;
  #lostAt = -Infinity;

  constructor(api: Api, clock: Clock) {
    this.#api = api;
    this.#clock = clock;
    this.#figure = element(api);
    this.canvas = this.#part<HTMLCanvasElement>('canvas');
    Object.assign(this.canvas, { width: WIDTH, height: HEIGHT });
    this.#part('.stop').addEventListener('click', () => this.#halt('Stopped.'));
    this.#part('.retry').addEventListener('click', () => this.#job && this.show(this.#job));
  }

  show(job: Job): void {
    if (this.#figure.dataset.state === 'unavailable') return;
    this.#job = job;
    this.#isLoaded = this.#isHalted = false;
    this.#bandRows = FIRST_BAND_ROWS;
    this.#top = this.#frameCount = 0;
    this.#figure.dataset.kind = job.program.compute ? 'buffers' : 'picture';
    this.#say('busy', 'waiting for the driver…');
    this.redraw();
  }

  /** There is nothing that this API can run. `kind` says whether a picture would have been expected. */
  clear(reason: string, kind: 'picture' | 'nothing' = 'picture'): void {
    if (this.#figure.dataset.state === 'unavailable') return;
    this.#job = undefined;
    if (kind === 'nothing' || this.#figure.dataset.kind !== 'buffers') this.#figure.dataset.kind = kind;
    this.#say('stopped', reason);
  }

  redraw(settings?: Job['settings']): void {
    if (this.#job && settings) this.#job = { ...this.#job, settings };
    this.#staleRows = HEIGHT;
    if (!this.#isWorking) void this.#work();
  }

  async #work(): Promise<void> {
    this.#isWorking = true;
    while (this.#job && !this.#isHalted && this.#staleRows > 0) {
      const { program } = this.#job;
      try {
        if (!this.#isLoaded) await this.#load(this.#job);
        else await (program.compute ? this.#compute(this.#job) : this.#drawFrame(this.#job));
      } catch (error) {
        this.#fail(error as Error, this.#job?.program === program);
      }
    }
    this.#isWorking = false;
  }

  async #load(job: Job): Promise<void> {
    // A program that arrives meanwhile takes this back.
    this.#isLoaded = true;
    await this.#runner.call('load', this.#api, job);
  }

  #isCurrent({ program }: Job): boolean {
    return this.#isLoaded && this.#job?.program === program;
  }

  async #compute(job: Job): Promise<void> {
    this.#staleRows = 0;
    this.#say('busy', 'running…');
    const started = performance.now();
    const values = valuesAt(job.program.reflection, job.settings, this.#clock.now());
    const buffers = await this.#runner.call('compute', values, job.settings);
    if (!this.#isCurrent(job)) return;
    this.#part('.buffers').replaceChildren(...bufferTables(buffers ?? {}, elementCount(job)));
    this.#say('drawn', `${Math.round(performance.now() - started)} ms a run`);
  }

  async #drawFrame(job: Job): Promise<void> {
    await new Promise(requestAnimationFrame);
    const { reflection } = job.program;
    const { seconds } = this.#clock.now();
    const step = seconds - this.#drawnAt || START.step;
    this.#drawnAt = seconds;
    const started = performance.now();
    for (let drawn = 0; drawn < HEIGHT && this.#staleRows > 0 && this.#isCurrent(job); ) {
      // Time stands still within a frame, while the pointer and the controls do not.
      const moment = { ...this.#clock.now(), seconds, step, frame: this.#frameCount };
      drawn += await this.#drawBand(job, valuesAt(reflection, (this.#job as Job).settings, moment));
      if (this.#staleRows > 0 && this.#isCurrent(job) && performance.now() - started > 4 * BAND_MS)
        this.#say('busy', `drawing, ${Math.round(100 - (100 * this.#staleRows) / HEIGHT)}%`);
    }
    if (!this.#isCurrent(job) || this.#staleRows > 0) return;
    this.#say('drawn', `${Math.round(performance.now() - started)} ms a frame`);
    if (!this.#clock.isRunning || !isAnimated(reflection)) return;
    this.#frameCount++;
    this.#staleRows = HEIGHT;
  }

  /** Gives the number of rows that it drew. */
  async #drawBand(job: Job, values: ReturnType<typeof valuesAt>): Promise<number> {
    const top = this.#bandRows === HEIGHT ? 0 : this.#top;
    const rows = Math.min(this.#bandRows, HEIGHT - top);
    this.#staleRows -= rows;
    this.#top = (top + rows) % HEIGHT;
    const started = performance.now();
    const pixels = await this.#runner.call('draw', values, top, rows);
    if (!this.#isCurrent(job)) return rows;
    this.canvas.getContext('2d')?.putImageData(new ImageData(pixels, WIDTH), 0, top);
    const affordable = Math.round((rows * BAND_MS) / (performance.now() - started));
    this.#bandRows = Math.max(2, Math.min(affordable, 4 * this.#bandRows, HEIGHT));
    return rows;
  }

  #fail({ name, message }: Error, isOfCurrentProgram: boolean): void {
    if (name === 'AbortError') return;
    if (name === FAILURES.unavailable) {
      this.#job = undefined;
      this.#runner.stop();
      this.#say('unavailable', message);
    } else if (name === FAILURES.lost && performance.now() - this.#lostAt > RECOVERY_MS) {
      this.#lostAt = performance.now();
      this.#runner.stop();
      if (this.#job) this.show(this.#job);
    } else if (isOfCurrentProgram) this.#halt(message);
  }

  #halt(reason: string): void {
    this.#isHalted = true;
    this.#isLoaded = false;
    this.#runner.stop();
    this.#say('stopped', reason);
  }

  #say(status: Status, text: string): void {
    this.#figure.dataset.state = status;
    this.#part('.status').textContent = text;
    this.#part('.stop').hidden = status !== 'busy';
    this.#part('.retry').hidden = status !== 'stopped' || !this.#job;
  }

  #part<Kind extends HTMLElement>(selector: string): Kind {
    return this.#figure.querySelector(selector) as Kind;
  }
}
