// Values as a person writes them in a flag or in an import's query.

import type { Scalar } from '../runtime/encode-lanes.ts';

/** Takes the suffixes of GLSL and WGSL. A whole number becomes a bigint, so that a 64-bit one keeps every digit. */
export function parseScalar(word: string): Scalar | undefined {
  if (word === 'true' || word === 'false') return word === 'true';
  const [, sign, digits] = /^([-+]?)(0x[\da-f]+|\d+)(?:ul?|l?[iu]?)$/i.exec(word) ?? [];
  if (digits && word !== '-0') return BigInt(digits) * (sign === '-' ? -1n : 1n);
  const value = Number(word.replace(/^([-+]?)inf$/i, '$1Infinity').replace(/(?<=[\d.])(l?f|h)$/i, ''));
  return Number.isNaN(value) && word.toLowerCase() !== 'nan' ? undefined : value;
}
