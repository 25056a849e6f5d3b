// `lowbeam disassemble`, and the file format that it shares with `compile --binary`: 32-bit words, low byte first.

import { readFileSync } from 'node:fs';
import { writeOutputs, writeStandardOutput } from '../files/write.ts';
import { DecodeError, disassemble } from '../radeon/index.ts';
import type { Encoding } from '../targets/profile.ts';
import { inputName } from './flags.ts';
import { plain, say } from './terminal.ts';

const WORD = 4;

export function bytesOfWords(words: Uint32Array): Uint8Array {
  const bytes = Buffer.alloc(words.length * WORD);
  for (const [at, word] of words.entries()) bytes.writeUInt32LE(word, at * WORD);
  return bytes;
}

function wordsOfBytes(bytes: Buffer): number[] {
  if (bytes.length % WORD)
    throw new DecodeError(`it has ${bytes.length} bytes, and packets are whole words of ${WORD}`);
  return Array.from({ length: bytes.length / WORD }, (_, at) => bytes.readUInt32LE(at * WORD));
}

/** A program that decodes is listed even if it breaks the chip's rules, since the listing is what shows where. */
export function disassembleFile(file: string, { target, output }: { target?: Encoding; output?: string }): boolean {
  const input = file === '-' ? 0 : file;
  const complain = (message: string): void => say(`${plain(inputName(file))}: error: ${message}`);
  try {
    const { vertex = '', fragment = '', problems } = disassemble(wordsOfBytes(readFileSync(input)), target);
    if (output === undefined || output === '-') writeStandardOutput(vertex + fragment);
    else writeOutputs([{ path: output, what: 'the listing', contents: vertex + fragment }], [input]);
    problems.forEach(complain);
    return problems.length === 0;
  } catch (error) {
    if (!(error instanceof DecodeError)) throw error;
    complain(error.message);
    return false;
  }
}
