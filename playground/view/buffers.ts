// What a compute shader has left in its storage buffers.

import type { BufferValues } from '../../src/runtime/index.ts';
import { make, table } from './dom.ts';

const MOST_ROWS = 256;

/** A column for each member. A list that is a whole multiple of `elements` shows that many lanes in each row. */
export function bufferTables(buffers: Record<string, BufferValues>, elements: number): HTMLElement[] {
  return Object.entries(buffers).map(([name, members]) => {
    const columns = Object.values(members).map((value) => {
      const lanes = typeof value === 'object' ? value : [value];
      const each = lanes.length % elements ? 1 : lanes.length / elements;
      return Array.from({ length: Math.min(lanes.length / each, MOST_ROWS) }, (_, index) =>
        lanes.slice(index * each, (index + 1) * each).join(', '),
      );
    });
    const rows = Array.from({ length: Math.max(...columns.map(({ length }) => length)) }, (_, index) => [
      `${index}`,
      ...columns.map((cells) => cells[index] ?? ''),
    ]);
    const caption = rows.length === MOST_ROWS ? `${name}, the first ${MOST_ROWS} rows` : name;
    return make('div', { className: 'buffer' }, make('h3', {}, caption), table(['', ...Object.keys(members)], rows));
  });
}
