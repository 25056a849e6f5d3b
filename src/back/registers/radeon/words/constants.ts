// The packets that load constant registers. They are 32-bit floats, but for those of R300's fragment unit.

import { bitsToFloat, floatToBits } from '../../../../ir/ieee.ts';
import { range } from '../../../../ir/types.ts';
import { FLOAT_24, narrowFloat } from '../../../../targets/float-format.ts';
import type { Chip } from '../chips.ts';
import { bitFields, pack, unpack } from './bit-fields.ts';
import { ADDRESS, type ChipState, PacketWriter, R500_UPLOAD } from './packets.ts';

/** For each stage, the bits of a 32-bit float for each lane of its constant registers. */
export type ConstantWords<Lane = number> = Record<'vertex' | 'fragment', readonly Lane[]>;

const CONSTANT_RANGE = bitFields({ base: [0, 8], highest: [16, 8] });

const SINGLE = bitFields({ fraction: [7, 16], exponent: [23, 8], sign: [31, 1] });
const NARROW = bitFields({ fraction: [0, 16], exponent: [16, 7], sign: [23, 1] });

/** The difference between the two formats' biases. */
const REBIAS = 127 - 63;

function toFloat24(word: number): number {
  const { fraction, exponent, sign } = unpack(SINGLE, floatToBits(narrowFloat(bitsToFloat(word), FLOAT_24, 'cut')));
  return exponent && pack(NARROW, { fraction, exponent: Math.min(exponent - REBIAS, 127), sign });
}

function fromFloat24(word: number): number {
  const { fraction, exponent, sign } = unpack(NARROW, word);
  return exponent && pack(SINGLE, { fraction, exponent: exponent === 127 ? 255 : exponent + REBIAS, sign });
}

/** Throws a RangeError if there are more than the chip has. */
export function encodeConstantRegisters(words: ConstantWords, chip: Chip): Uint32Array {
  const { vertex, fragment } = words;
  for (const stage of ['vertex', 'fragment'] as const) {
    const [count, most] = [words[stage].length / 4, chip[stage].constants];
    if (count > most)
      throw new RangeError(`the ${stage} stage has ${count} constant registers, and ${chip.name} has ${most}`);
  }
  const out = new PacketWriter();
  if (vertex.length) {
    out.set(ADDRESS.vertexFlush, 0);
    out.set(ADDRESS.vertexConstantRange, pack(CONSTANT_RANGE, { base: 0, highest: vertex.length / 4 - 1 }));
    out.set(ADDRESS.vertexUploadPosition, chip.vertex.constantRow);
    out.upload(ADDRESS.vertexUploadPort, vertex);
  }
  if (!chip.isR500) out.set(ADDRESS.r300Constants, ...fragment.map(toFloat24));
  else if (fragment.length) {
    out.set(ADDRESS.r500UploadPosition, pack(R500_UPLOAD, { isConstant: true }));
    out.upload(ADDRESS.r500UploadPort, fragment);
  }
  return out.finish();
}

/** A lane that the stream does not load is undefined. */
export function decodeConstantRegisters(state: ChipState, chip: Chip): ConstantWords<number | undefined> {
  const { base, highest } = unpack(CONSTANT_RANGE, state.registers.get(ADDRESS.vertexConstantRange) ?? 0);
  const vertex = range(4 * (highest + 1)).map((lane) =>
    state.vertexMemory.get(4 * (chip.vertex.constantRow + base) + lane),
  );
  const fragment = range(4 * chip.fragment.constants).map((lane) => {
    if (chip.isR500) return state.r500Constants.get(lane);
    const word = state.registers.get(ADDRESS.r300Constants + 4 * lane);
    return word && fromFloat24(word);
  });
  return { vertex, fragment };
}
