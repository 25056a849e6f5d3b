// A texture with its sampling state, under OpenGL's names.

export type Filter = 'nearest' | 'linear';
export type Wrap = 'repeat' | 'mirrored_repeat' | 'clamp_to_edge' | 'clamp_to_border';
export type Comparison = 'never' | 'less' | 'equal' | 'lequal' | 'greater' | 'notequal' | 'gequal' | 'always';

export interface Level {
  width: number;
  height: number;
  /** Slices, layers or faces. A cube array has six for each layer, and a multisample texture one for each sample. */
  depth: number;
  /** Four channels for each texel, as the shader reads them. Row 0 is at t = 0. */
  texels: Float32Array | Float64Array;
}

export interface Sampling {
  /** `nearest` if absent. */
  min?: Filter | `${Filter}_mipmap_${Filter}`;
  /** `nearest` if absent. */
  mag?: Filter;
  /** For s, t and r; `clamp_to_edge` if absent. */
  wrap?: readonly Wrap[];
  border?: readonly number[];
  /** What a shadow sampler asks, with the reference on the left; `lequal` if absent. */
  compare?: Comparison;
}

export interface Texture extends Sampling {
  levels: readonly Level[];
  samples?: number;
}

/** A separate sampler is bound as a texture is, and gives everything but the texels. */
export const withSampling = (texture: Texture, sampler: Sampling | undefined): Texture =>
  sampler ? { ...sampler, levels: texture.levels, samples: texture.samples } : texture;

export function makeLevel(
  [width, height = 1, depth = 1]: readonly number[],
  texel: (x: number, y: number, z: number) => readonly number[],
): Level {
  // Doubles, so that an integer texture keeps all 32 bits.
  const texels = new Float64Array(4 * width * height * depth);
  for (let index = 0; index < texels.length / 4; index++) {
    texels.set(
      texel(index % width, Math.floor(index / width) % height, Math.floor(index / (width * height))),
      4 * index,
    );
  }
  return { width, height, depth, texels };
}

/** What a unit with nothing bound gives. */
export const missingTexture = (): Texture => ({ levels: [makeLevel([1], () => [0, 0, 0, 1])] });

/** Where a texel's channels start, or undefined outside the level. */
export function texelIndex({ width, height, depth }: Level, [x, y = 0, z = 0]: readonly number[]): number | undefined {
  const isInside = x >= 0 && x < width && y >= 0 && y < height && z >= 0 && z < depth;
  return isInside ? 4 * ((z * height + y) * width + x) : undefined;
}

export function readTexel(level: Level, place: readonly number[]): number[] | undefined {
  const index = texelIndex(level, place);
  const { texels } = level;
  return index === undefined ? undefined : [texels[index], texels[index + 1], texels[index + 2], texels[index + 3]];
}

/** A 2D level and its mipmaps, in each of which a texel is the mean of four. */
export function withMipmaps(base: Level): Level[] {
  const { width, height } = base;
  if (width === 1 && height === 1) return [base];
  const at = (x: number, y: number): number[] =>
    readTexel(base, [Math.min(x, width - 1), Math.min(y, height - 1)]) as number[];
  const half = makeLevel([width >> 1 || 1, height >> 1 || 1], (x, y) => {
    const four = [at(2 * x, 2 * y), at(2 * x + 1, 2 * y), at(2 * x, 2 * y + 1), at(2 * x + 1, 2 * y + 1)];
    return four[0].map((_, channel) => four.reduce((sum, texel) => sum + texel[channel], 0) / 4);
  });
  return [base, ...withMipmaps(half)];
}
