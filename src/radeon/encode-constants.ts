// Turns uniform values into the packets that load a program's constant registers.

import type { Reflection } from '../api/reflection.ts';
import { CHIPS, type Chip } from '../back/registers/radeon/chips.ts';
import { encodeConstantRegisters } from '../back/registers/radeon/words/constants.ts';
import { laneOffset, parseTypeName } from '../runtime/encode-lanes.ts';
import { encodeUniforms } from '../runtime/encode-uniforms.ts';
import type { UniformValues } from '../runtime/uniform-store.ts';
import { exactUpTo, FLOAT_24 } from '../targets/float-format.ts';
import type { Encoding } from '../targets/profile.ts';

export function chipNamed(name: Encoding): Chip {
  if (!Object.hasOwn(CHIPS, name))
    throw new RangeError(`'${name}' is no chip; choose one of ${Object.keys(CHIPS).join(', ')}`);
  return CHIPS[name];
}

/** A float may lose its last digits, but an integer that did would be another integer. */
function checkNarrowIntegers({ uniforms, buffers }: Reflection, floats: Float32Array): void {
  const most = exactUpTo(FLOAT_24);
  for (const { name, type, places = [] } of uniforms) {
    const shape = parseTypeName(type);
    for (const place of places.filter(({ asFloat, buffer }) => asFloat && buffers[buffer].name === 'fragment')) {
      for (let lane = 0; lane < shape.rows; lane++) {
        const value = floats[laneOffset(place, shape, lane) / floats.BYTES_PER_ELEMENT];
        if (Math.abs(value) > most)
          throw new RangeError(
            `r300 keeps '${name}' in a 24-bit float, which holds integers up to ${most}, and not ${value}`,
          );
      }
    }
  }
}

/**
 * Gives type-0 packets that load both stages' constants, the program's literals among them. `values` is as for
 * `encodeUniforms`. R300's fragment constants are cut to 24 bits: one that is too large becomes the largest there is,
 * one that is too small becomes zero, and an integer that does not fit throws a RangeError.
 */
export function encodeConstants<Uniforms>(
  reflection: Reflection<Uniforms>,
  values: UniformValues<Uniforms>,
  chipName: Encoding,
): Uint32Array {
  const chip = chipNamed(chipName);
  const { buffers } = encodeUniforms(reflection, values);
  const [vertex, fragment] = ['vertex', 'fragment'].map((stage) => buffers.find(({ name }) => name === stage)?.bytes);
  if (!vertex && !fragment) throw new RangeError('the reflection has no constant registers; compile for r300 or r500');
  if (fragment && !chip.isR500) checkNarrowIntegers(reflection, new Float32Array(fragment));
  const [vertexWords, fragmentWords] = [vertex, fragment].map((bytes) => (bytes ? [...new Uint32Array(bytes)] : []));
  return encodeConstantRegisters({ vertex: vertexWords, fragment: fragmentWords }, chip);
}
