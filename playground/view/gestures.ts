// Turns what a mouse or fingers do on a picture into pointer positions, pans and zooms.

import { HEIGHT, WIDTH } from '../run/machine.ts';

/** In the picture's pixels, from the bottom left. */
export type Point = readonly [x: number, y: number];

export interface GestureListeners {
  onPointer(at: Point, phase: 'hover' | 'press' | 'drag' | 'release'): void;
  /** What was at `from` should now be at `to`, in a view that is `factor` times as wide. */
  onMove(from: Point, to: Point, factor: number): void;
  canZoom(): boolean;
}

/** A press that moves fewer pixels than this is a click. */
const SLIP = 4;

const distance = (one: Point, other: Point): number => Math.hypot(one[0] - other[0], one[1] - other[1]);
const middle = (one: Point, other: Point): Point => [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2];

export function listenForGestures(canvas: HTMLCanvasElement, { onPointer, onMove, canZoom }: GestureListeners): void {
  const held = new Map<number, Point>();
  let hasMoved = false;
  const pointOf = ({ offsetX, offsetY }: MouseEvent): Point => [
    (offsetX / canvas.clientWidth) * WIDTH,
    (1 - offsetY / canvas.clientHeight) * HEIGHT,
  ];

  canvas.addEventListener('wheel', (event) => {
    if (!canZoom()) return;
    event.preventDefault();
    // A touchpad sends many small steps, and a wheel few large ones.
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : 30 * event.deltaY;
    onMove(pointOf(event), pointOf(event), 2 ** (Math.min(Math.max(pixels, -150), 150) / (event.ctrlKey ? 60 : 300)));
  });
  canvas.addEventListener('pointerdown', (event) => {
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, pointOf(event));
    hasMoved = held.size > 1;
    onPointer(pointOf(event), 'press');
  });
  canvas.addEventListener('pointermove', (event) => {
    const [from, to] = [held.get(event.pointerId), pointOf(event)];
    onPointer(to, from ? 'drag' : 'hover');
    if (!from || (!hasMoved && distance(from, to) < SLIP)) return;
    hasMoved = true;
    held.set(event.pointerId, to);
    const other = [...held].find(([id]) => id !== event.pointerId)?.[1];
    if (!other) onMove(from, to, 1);
    else if (distance(to, other) > 0 && distance(from, other) > 0)
      onMove(middle(from, other), middle(to, other), distance(from, other) / distance(to, other));
  });
  canvas.addEventListener('pointerup', (event) => {
    if (held.delete(event.pointerId) && !hasMoved) onMove(pointOf(event), pointOf(event), event.shiftKey ? 2 : 0.5);
    onPointer(pointOf(event), 'release');
  });
  canvas.addEventListener('pointercancel', ({ pointerId }) => held.delete(pointerId));
}
