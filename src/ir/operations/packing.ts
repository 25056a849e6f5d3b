// Several small floats in one uint, the first in its lowest bits.

import { floatToHalf, halfToFloat } from '../../support/halves.ts';
import { roundEven } from '../ieee.ts';
import { fixedSizes, type Operation, whole } from '../operation.ts';
import { range } from '../types.ts';

function packer(name: string, count: number, encode: (value: number) => number): Operation {
  const width = 32 / count;
  return whole(name, ['float'], ['T', 'uint'], fixedSizes([count], 1), () => ([lanes]) => [
    lanes.reduce((packed, lane, index) => packed | ((encode(lane) & ((1 << width) - 1)) << (index * width)), 0),
  ]);
}

/** `decode` gets each field twice: as an unsigned and as a signed number. */
function unpacker(name: string, count: number, decode: (unsigned: number, signed: number) => number): Operation {
  const width = 32 / count;
  return whole(
    name,
    ['uint'],
    ['T', 'float'],
    fixedSizes([1], count),
    () =>
      ([[packed]]) =>
        range(count).map((index) => {
          const raised = packed << (32 - width * (index + 1));
          return decode(raised >>> (32 - width), raised >> (32 - width));
        }),
  );
}

const normalised = (least: number, scale: number) => (value: number) =>
  roundEven(Math.fround(Math.min(Math.max(value, least), 1) * scale));

export const packUnorm2x16 = packer('packUnorm2x16', 2, normalised(0, 65535));
export const packSnorm2x16 = packer('packSnorm2x16', 2, normalised(-1, 32767));
export const packUnorm4x8 = packer('packUnorm4x8', 4, normalised(0, 255));
export const packSnorm4x8 = packer('packSnorm4x8', 4, normalised(-1, 127));
export const packHalf2x16 = packer('packHalf2x16', 2, floatToHalf);
export const unpackUnorm2x16 = unpacker('unpackUnorm2x16', 2, (field) => field / 65535);
export const unpackSnorm2x16 = unpacker('unpackSnorm2x16', 2, (_, field) => Math.max(field / 32767, -1));
export const unpackUnorm4x8 = unpacker('unpackUnorm4x8', 4, (field) => field / 255);
export const unpackSnorm4x8 = unpacker('unpackSnorm4x8', 4, (_, field) => Math.max(field / 127, -1));
export const unpackHalf2x16 = unpacker('unpackHalf2x16', 2, halfToFloat);
