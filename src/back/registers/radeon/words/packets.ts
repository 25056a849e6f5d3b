// The command stream: packets that write the chip's registers, and what a chip holds after a stream.

import { bitFields, hexWord, pack, refuseWords, unpack } from './bit-fields.ts';

/** The addresses of the registers. Where both chips have one for the same thing, it is the same. */
export const ADDRESS = {
  vertexControl: 0x2080,
  outputsPresent: 0x2090,
  coordinateLanes: 0x2094,
  vertexStateControl: 0x2180,
  vertexAssembly: 0x2184,
  vertexUploadPosition: 0x2200,
  vertexUploadPort: 0x2208,
  r300FlowEntries: 0x2230,
  vertexFlush: 0x2284,
  loopIndices: 0x2290,
  vertexCodeRange: 0x22d0,
  vertexConstantRange: 0x22d4,
  lastAttributeRead: 0x22d8,
  flowKinds: 0x22dc,
  r500FlowEntries: 0x2500,
  spriteControl: 0x4008,
  r500Pointers: 0x4074,
  r500UploadPosition: 0x4250,
  r500UploadPort: 0x4254,
  colorRounding: 0x428c,
  rasterCounts: 0x4300,
  routeCount: 0x4304,
  r300Pointers: 0x4310,
  r500Routes: 0x4320,
  r300Routes: 0x4330,
  fragmentConfiguration: 0x4600,
  highestTemporary: 0x4604,
  r300CodeRange: 0x4608,
  r300Nodes: 0x4610,
  r300TextureCode: 0x4620,
  r500FlowControl: 0x4624,
  r500CodeEnds: 0x4630,
  r500CodeRange: 0x4634,
  r500CodeOffset: 0x4638,
  depthFormat: 0x46b4,
  r300RgbAddresses: 0x46c0,
  r300AlphaAddresses: 0x47c0,
  r300RgbOperations: 0x48c0,
  r300AlphaOperations: 0x49c0,
  depthSource: 0x4bd8,
  r300Constants: 0x4c00,
  r500LoopConstants: 0x4c00,
};

const HEADER = bitFields({ register: [0, 13], staysPut: [15, 1], moreWords: [16, 14], kind: [30, 2] });

const [WRITES, FILLER, COMMAND] = [0, 2, 3];

export const R500_UPLOAD = bitFields({ index: [0, 9], isConstant: [16, 1] });

export const WORDS_IN_VERTEX_SLOT = 4;
export const WORDS_IN_R500_SLOT = 6;

export class PacketWriter {
  readonly #words: number[] = [];

  /** Writes the register at `address`, and those after it. */
  set(address: number, ...values: number[]): void {
    this.#packet(address, false, values);
  }

  /** Sends all the words through one register. */
  upload(port: number, values: readonly number[]): void {
    this.#packet(port, true, values);
  }

  finish(): Uint32Array {
    return Uint32Array.from(this.#words);
  }

  #packet(address: number, staysPut: boolean, values: readonly number[]): void {
    if (values.length === 0) return;
    this.#words.push(
      pack(HEADER, { kind: WRITES, register: address / 4, staysPut, moreWords: values.length - 1 }),
      ...values,
    );
  }
}

function checkWords(stream: ArrayLike<number>): void {
  if (stream instanceof Uint8Array) refuseWords('the stream is bytes; give its 32-bit words, as in a Uint32Array');
  if (!Number.isInteger(stream?.length)) refuseWords('the stream is no array of words, as binary.commands is');
  const at = Array.from(stream).findIndex(
    (word) => typeof word !== 'number' || (word >>> 0 !== word && (word | 0) !== word),
  );
  if (at >= 0) refuseWords(`word ${at} is ${stream[at]}, which is no 32-bit number`);
}

/** The registers and upload memories as a stream leaves them. Commands, such as draws, are passed over. */
export class ChipState {
  readonly registers = new Map<number, number>();
  /** By word. Code and constants share it. */
  readonly vertexMemory = new Map<number, number>();
  readonly r500Code = new Map<number, number>();
  readonly r500Constants = new Map<number, number>();
  /** For each upload port, where its next word goes. */
  readonly #ports = new Map<number, { memory: Map<number, number>; next: number }>();

  constructor(stream: ArrayLike<number>) {
    checkWords(stream);
    for (let at = 0; at < stream.length; ) {
      const where = `the packet at word ${at}, ${hexWord(stream[at])},`;
      const { kind, register, staysPut, moreWords } = unpack(HEADER, stream[at++]);
      if (kind === FILLER) continue;
      if (kind !== WRITES && kind !== COMMAND)
        refuseWords(`${where} is of type ${kind}; only types 0, 2 and 3 are known`);
      const [count, left] = [moreWords + 1, stream.length - at];
      if (count > left) refuseWords(`${where} has ${count} words, and the stream ends after ${left} of them`);
      for (let offset = 0; kind === WRITES && offset < count; offset++)
        this.#write(4 * (register + (staysPut ? 0 : offset)), stream[at + offset]);
      at += count;
    }
  }

  /** The register at `address`, or one of the array that starts there. */
  read(address: number, index = 0): number {
    const own = address + 4 * index;
    return (
      this.registers.get(own) ?? refuseWords(`the program needs register ${hexWord(own, 4)}, which is never written`)
    );
  }

  #write(address: number, word: number): void {
    this.registers.set(address, word);
    if (address === ADDRESS.vertexUploadPosition) {
      this.#ports.set(ADDRESS.vertexUploadPort, {
        memory: this.vertexMemory,
        next: WORDS_IN_VERTEX_SLOT * (word & 0x7ff),
      });
    } else if (address === ADDRESS.r500UploadPosition) {
      const { index, isConstant } = unpack(R500_UPLOAD, word);
      const [memory, width] = isConstant ? [this.r500Constants, 4] : [this.r500Code, WORDS_IN_R500_SLOT];
      this.#ports.set(ADDRESS.r500UploadPort, { memory, next: width * index });
    } else if (address === ADDRESS.vertexUploadPort || address === ADDRESS.r500UploadPort) {
      const port =
        this.#ports.get(address) ?? refuseWords(`port ${hexWord(address, 4)} is written before its position`);
      port.memory.set(port.next++, word);
    }
  }
}

/** The words of one slot in an upload memory. */
export const wordsOfSlot = (
  memory: ReadonlyMap<number, number>,
  slot: number,
  width: number,
  owner: string,
): number[] =>
  Array.from({ length: width }, (_, at) => memory.get(slot * width + at) ?? refuseWords(`${owner} is never uploaded`));
