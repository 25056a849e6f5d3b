// A word as a table of named fields, which serves for both writing and reading it.

/** The words are not a program that this decoder knows. */
export class DecodeError extends Error {
  override readonly name = 'DecodeError';
}

export function refuseWords(message: string): never {
  throw new DecodeError(message);
}

export type BitFields<Name extends string> = Record<Name, readonly [lowestBit: number, width: number]>;

/** Gives the table its type. */
export const bitFields = <Name extends string>(fields: BitFields<Name>): BitFields<Name> => fields;

export const hexWord = (word: number, digits = 8): string => `0x${word.toString(16).padStart(digits, '0')}`;

/** A field that is left out is zero. The checker has already refused what does not fit. */
export function pack<Name extends string>(
  fields: BitFields<Name>,
  values: Partial<Record<NoInfer<Name>, number | boolean>>,
): number {
  let word = 0;
  for (const name of Object.keys(values) as Name[]) {
    const [lowestBit, width] = fields[name];
    const value = Number(values[name] ?? 0);
    if (!(value >= 0 && value < 2 ** width)) throw new Error(`${value} does not fit the ${width} bits of ${name}`);
    word |= value << lowestBit;
  }
  return word >>> 0;
}

/** With `owner`, which names the word, a bit that is set outside every field is refused. */
export function unpack<Name extends string>(
  fields: BitFields<Name>,
  word: number,
  owner?: string,
): Record<Name, number> {
  const values = {} as Record<Name, number>;
  for (const name of Object.keys(fields) as Name[])
    values[name] = (word >>> fields[name][0]) & (2 ** fields[name][1] - 1);
  const stray = owner && (word ^ pack(fields, values)) >>> 0;
  if (stray) refuseWords(`${owner} has the word ${hexWord(word)}, whose bits ${hexWord(stray)} have no known meaning`);
  return values;
}

/** Numbers of one width side by side, the first in the lowest bits. */
export const packList = (values: readonly number[], width: number): number =>
  values.reduce((word, value, at) => word + value * 2 ** (at * width), 0);

export const unpackList = (word: number, width: number, count: number): number[] =>
  Array.from({ length: count }, (_, at) => (word >>> (at * width)) & (2 ** width - 1));
