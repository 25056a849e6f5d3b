// What both APIs draw: two squares that pass through each other, so that only a depth test can order them.

export const vertices = {
  position: [-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0],
  texCoord: [0, 0, 1, 0, 0, 1, 1, 1],
};

/** Two by two. The first row is at v = 0, the bottom of a square: blue and white, under red and green. */
export const texels = Uint8Array.of(0, 0, 255, 255, 255, 255, 255, 255, 255, 0, 0, 255, 0, 255, 0, 255);

const [NEAR, FAR] = [1, 10];

/** OpenGL's perspective matrix, with z from -w to w. lowbeam's WGSL converts it. */
const projection = [
  [2, 0, 0, 0],
  [0, 2, 0, 0],
  [0, 0, (FAR + NEAR) / (NEAR - FAR), -1],
  [0, 0, (2 * FAR * NEAR) / (NEAR - FAR), 0],
].flat();

/** The uniforms of each draw. */
export const squares = [
  { projection, place: [0, 0.2, -3], turn: 0.6, brightness: 1 },
  { projection, place: [0, -0.2, -3], turn: -0.6, brightness: 0.6 },
];

const read = async (fileName) => ({ fileName, source: await (await fetch(new URL(fileName, import.meta.url))).text() });

export const sources = await Promise.all([read('scene.vert'), read('scene.frag')]);
