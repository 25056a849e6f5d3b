// From a triangle in clip space to the pixels that it covers, and each pixel's share of the three vertices.
// Pixel (0, 0) is the bottom left, and counter-clockwise is front.

export type Rectangle = readonly [x: number, y: number, width: number, height: number];

type Position = readonly number[];

/** A corner of a clipped triangle: x, y, z and w, then its weights of the three original vertices. */
type Corner = readonly number[];

/** Corners snap to this fraction of a pixel, as on a GPU. The edge tests are then exact, so no seam can open. */
const SUBPIXELS = 256;
/** x and y are clipped this many half windows out, which keeps those tests within a double. */
const GUARD_BAND = 8;

const PLANES: readonly ((corner: Corner) => number)[] = [
  ([, , z, w]) => w + z,
  ([, , z, w]) => w - z,
  ([x, , , w]) => GUARD_BAND * w + x,
  ([x, , , w]) => GUARD_BAND * w - x,
  ([, y, , w]) => GUARD_BAND * w + y,
  ([, y, , w]) => GUARD_BAND * w - y,
];

/** Sutherland and Hodgman's algorithm, for one plane. */
function clip(polygon: readonly Corner[], distance: (corner: Corner) => number): Corner[] {
  return polygon.flatMap((corner, index) => {
    const next = polygon[(index + 1) % polygon.length];
    if (distance(corner) >= 0 === distance(next) >= 0) return distance(corner) >= 0 ? [corner] : [];
    // Always from the inside out, so that two triangles cut a shared edge at the same point.
    const [inside, outside] = distance(corner) >= 0 ? [corner, next] : [next, corner];
    const share = distance(inside) / (distance(inside) - distance(outside));
    const crossing = inside.map((lane, place) => lane + share * (outside[place] - lane));
    return inside === corner ? [corner, crossing] : [crossing];
  });
}

/** An edge as a·x + b·y + c at the centre of pixel (x, y), in subpixels squared: positive inside. */
type Edge = readonly [a: number, b: number, c: number];

/** A triangle that lies inside the clip volume. */
export class Facet {
  readonly isFront: boolean;
  readonly isEmpty: boolean;
  readonly #corners: readonly Corner[];
  /** Each is opposite the corner of the same index. */
  readonly #edges: readonly Edge[];
  readonly #area: number;
  readonly #bottom: number;
  readonly #top: number;

  constructor(corners: readonly Corner[], width: number, height: number) {
    const snap = (lane: number, w: number, size: number): number =>
      Math.round(((lane / w + 1) * size - 1) * (SUBPIXELS / 2));
    const xs = corners.map(([x, , , w]) => snap(x, w, width));
    const ys = corners.map(([, y, , w]) => snap(y, w, height));
    const area = (xs[1] - xs[0]) * (ys[2] - ys[0]) - (xs[2] - xs[0]) * (ys[1] - ys[0]);
    const turn = Math.sign(area);
    this.isFront = area > 0;
    this.isEmpty = !turn;
    this.#corners = corners;
    this.#area = Math.abs(area);
    this.#bottom = Math.ceil(Math.min(...ys) / SUBPIXELS);
    this.#top = Math.floor(Math.max(...ys) / SUBPIXELS);
    this.#edges = [1, 2, 0].map((from) => {
      const to = (from + 1) % 3;
      const [a, b] = [turn * (ys[from] - ys[to]), turn * (xs[to] - xs[from])];
      return [a * SUBPIXELS, b * SUBPIXELS, -a * xs[from] - b * ys[from]];
    });
  }

  /** Visits each row's run of covered pixels in a rectangle. A centre on a left or a bottom edge is covered. */
  forEachRun([left, bottom, width, height]: Rectangle, visit: (y: number, start: number, end: number) => void): void {
    for (let y = Math.max(bottom, this.#bottom); y < Math.min(bottom + height, this.#top + 1); y++) {
      let start = left;
      let end = left + width;
      for (const [a, b, c] of this.#edges) {
        const rest = b * y + c;
        if (a > 0) start = Math.max(start, Math.ceil(-rest / a));
        else if (a < 0) end = Math.min(end, Math.ceil(-rest / a));
        else if (rest < 0 || (rest === 0 && b < 0)) end = start;
      }
      if (start < end) visit(y, start, end);
    }
  }

  /** Writes a pixel's depth, its 1/w, and its perspective-correct weights of the three original vertices. */
  interpolate(x: number, y: number, sample: Float64Array): void {
    sample.fill(0);
    for (let index = 0; index < 3; index++) {
      const edge = this.#edges[index];
      const corner = this.#corners[index];
      const share = (edge[0] * x + edge[1] * y + edge[2]) / this.#area / corner[3];
      sample[0] += share * corner[2];
      sample[1] += share;
      for (let vertex = 0; vertex < 3; vertex++) sample[2 + vertex] += share * corner[4 + vertex];
    }
    sample[0] = (sample[0] + 1) / 2;
    for (let vertex = 0; vertex < 3; vertex++) sample[2 + vertex] /= sample[1];
  }
}

/** What is left of a triangle after clipping. Each of `clipDistances` has one value for each vertex. */
export function facetsOf(
  positions: readonly Position[],
  clipDistances: readonly (readonly number[])[],
  width: number,
  height: number,
): Facet[] {
  if (!positions.flat().every(Number.isFinite)) return [];
  const corners = positions.map((position, vertex) => [...position, ...[0, 1, 2].map((own) => Number(own === vertex))]);
  const userPlanes = clipDistances.map(
    (distances) => (corner: Corner) => distances.reduce((sum, own, vertex) => sum + own * corner[4 + vertex], 0),
  );
  const [first, ...others] = [...PLANES, ...userPlanes].reduce<readonly Corner[]>(clip, corners);
  return others
    .slice(1)
    .map((corner, index) => new Facet([first, others[index], corner], width, height))
    .filter(({ isEmpty }) => !isEmpty);
}
