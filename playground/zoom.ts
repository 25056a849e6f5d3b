// Steers a shader that has the uniforms `dvec2 center` and `double width`. JavaScript's numbers are doubles already.

import type { Reflection } from '../src/compiler/index.ts';
import type { UniformValues } from '../src/runtime/index.ts';

/** A press that moves less than this share of the canvas is a click. */
const SLIP = 0.01;

function initialDoubles({ uniforms }: Reflection, name: string, type: string): number[] | undefined {
  const initial = uniforms.find((uniform) => uniform.name === name && uniform.type === type)?.initial;
  return initial && [...new Float64Array(Uint32Array.from(initial).buffer)];
}

export class Zoom {
  /** The shader's own initializers. While they stay the same, so does the user's view. */
  #start: string | undefined;
  #view: { center: number[]; width: number } | undefined;
  readonly #onMove: () => void;

  constructor(onMove: () => void) {
    this.#onMove = onMove;
  }

  get width(): number | undefined {
    return this.#view?.width;
  }

  get uniforms(): UniformValues {
    return { ...this.#view };
  }

  follow(reflection: Reflection): void {
    const center = initialDoubles(reflection, 'center', 'dvec2');
    const [width] = initialDoubles(reflection, 'width', 'double') ?? [];
    const start = `${center} ${width}`;
    if (start !== this.#start) this.#view = center && width ? { center, width } : undefined;
    this.#start = start;
  }

  /** Keeps the point at `offset`, in widths from the centre, where it is. */
  scale(factor: number, offset: readonly number[] = [0, 0]): void {
    this.#move(
      offset.map((part) => part * (1 - factor)),
      factor,
    );
  }

  listenTo(canvas: HTMLCanvasElement): void {
    const offsetOf = ({ offsetX, offsetY }: MouseEvent): number[] => [
      offsetX / canvas.clientWidth - 0.5,
      (canvas.clientHeight / 2 - offsetY) / canvas.clientWidth,
    ];
    let grip: number[] | undefined;
    let isDragging = false;
    canvas.addEventListener('wheel', (event) => {
      if (!this.#view) return;
      event.preventDefault();
      this.scale(event.deltaY > 0 ? 1.25 : 0.8, offsetOf(event));
    });
    canvas.addEventListener('pointerdown', (event) => {
      canvas.setPointerCapture(event.pointerId);
      [grip, isDragging] = [offsetOf(event), false];
    });
    canvas.addEventListener('pointermove', (event) => {
      const here = offsetOf(event);
      const shift = grip?.map((part, axis) => part - here[axis]);
      if (!shift || (!isDragging && Math.hypot(...shift) < SLIP)) return;
      [grip, isDragging] = [here, true];
      this.#move(shift, 1);
    });
    canvas.addEventListener('pointerup', (event) => {
      if (!isDragging) this.scale(event.shiftKey ? 2 : 0.5, offsetOf(event));
      grip = undefined;
    });
  }

  #move(shift: readonly number[], factor: number): void {
    if (!this.#view) return;
    const { center, width } = this.#view;
    this.#view = { center: center.map((part, axis) => part + shift[axis] * width), width: width * factor };
    this.#onMove();
  }
}
