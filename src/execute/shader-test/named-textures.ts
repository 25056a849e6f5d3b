// The textures that a test's `texture` command makes, and what `texparameter` changes in them.

import { CHOICES } from '../../compiler/check-options.ts';
import { ExecutionError } from '../error.ts';
import { toByte } from '../raster/rasteriser.ts';
import { type Comparison, type Level, makeLevel, type Texture } from '../textures/texture.ts';

type Color = readonly number[];

const RGBW: readonly Color[] = [
  [1, 0, 0, 1],
  [0, 1, 0, 1],
  [0, 0, 1, 1],
  [1, 1, 1, 1],
];

/** The colours go bottom left, bottom right, top left, top right. */
function quadrants(width: number, height: number, colors: readonly Color[]): Level {
  const stored = colors.map((color) => color.map((channel) => toByte(channel) / 255));
  return makeLevel([width, height], (x, y) => stored[Number(x >= width >> 1) + 2 * Number(y >= height >> 1)]);
}

/** `numbers` are those after the unit. */
export function makeTexture(kind: string, numbers: readonly number[]): Texture {
  const [width = 1, height = 1, ...rest] = kind === 'checkerboard' ? numbers.slice(1) : numbers;
  if (!(width >= 1 && height >= 1 && width * height <= 1 << 24)) {
    throw new ExecutionError(`a texture cannot be ${width} by ${height}`);
  }
  if (kind === 'rgbw') return { levels: [quadrants(width, height, RGBW)] };
  if (kind === 'checkerboard') {
    const [first, second] = [rest.slice(0, 4), rest.slice(4, 8)];
    return { levels: [quadrants(width, height, [first, second, second, first])] };
  }
  if (kind === 'miptree') {
    const levels = RGBW.map((color, level) => makeLevel([8 >> level, 8 >> level], () => color));
    return { levels, min: 'nearest_mipmap_nearest' };
  }
  if (!/^shadow(1D|2D|Rect)$/.test(kind)) throw new ExecutionError(`there is no texture '${kind}'`);
  const depthAt = (x: number): Color => [...new Array(3).fill(Math.fround(x / (width - 1))), 1];
  return { levels: [makeLevel([width, height], depthAt)], compare: 'greater' };
}

export const isComparison = (word: string): word is Comparison => CHOICES.shadowCompare.includes(word);

export function withParameter(texture: Texture, key: string, value: string): Texture {
  if (key === 'min' && /^(nearest|linear)(_mipmap_(nearest|linear))?$/.test(value)) {
    return { ...texture, min: value as Texture['min'] };
  }
  if (key === 'mag' && (value === 'nearest' || value === 'linear')) return { ...texture, mag: value };
  if (key === 'compare_func' && isComparison(value)) return { ...texture, compare: value };
  if (key === 'depth_mode' && value === 'luminance') return texture;
  throw new ExecutionError(`the texture parameter '${key} ${value}' is not supported`);
}
