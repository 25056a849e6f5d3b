// The `mappings` of a source map: signed numbers in base 64, each the difference from the segment before.

const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';

/** Where a stretch of one line of output came from. All count from 0. */
export interface Segment {
  readonly source: number;
  readonly line: number;
  readonly column: number;
}

export function encodeQuantity(value: number): string {
  let text = '';
  let rest = value < 0 ? -value * 2 + 1 : value * 2;
  for (; rest > 31; rest >>= 5) text += DIGITS[32 | (rest & 31)];
  return text + DIGITS[rest];
}

function decodeQuantities(text: string): number[] {
  const values: number[] = [];
  let [sum, shift] = [0, 0];
  for (const character of text) {
    const digit = DIGITS.indexOf(character);
    sum |= (digit & 31) << shift;
    shift += 5;
    if (digit & 32) continue;
    values.push(sum & 1 ? -(sum >> 1) : sum >> 1);
    [sum, shift] = [0, 0];
  }
  return values;
}

/** The segments of each line of output. */
export function decodeMappings(mappings: string): Segment[][] {
  let last: Segment = { source: 0, line: 0, column: 0 };
  return mappings.split(';').map((segments) =>
    segments
      .split(',')
      .filter((text) => text)
      .map((text) => {
        const [, source, line, column] = decodeQuantities(text);
        last = { source: last.source + source, line: last.line + line, column: last.column + column };
        return last;
      }),
  );
}
