// `lowbeam locate`: from a place in the output, as a browser reports it, back to the user's line.

import { SourceMap } from 'node:module';
import { hasExtension, readText } from '../files/read.ts';
import { plain, say, UsageError } from './terminal.ts';

function readMap(path: string): SourceMap {
  const text = readText(path);
  try {
    return new SourceMap(JSON.parse(text));
  } catch {
    throw new UsageError(`${path} is not a source map; compile with --source-map to get one`);
  }
}

export function locate(file: string, place: string): boolean {
  const [, line, column] = /^(\d+)(?::(\d+))?$/.exec(place) ?? [];
  if (!line) throw new UsageError(`'${place}' is not a place; write LINE or LINE:COLUMN`);
  const map = readMap(hasExtension(file, '.map') ? file : `${file}.map`);
  // Without a column, the last entry that starts on the line stands for it.
  const entry = map.findEntry(Number(line) - 1, column ? Number(column) - 1 : Number.MAX_SAFE_INTEGER);
  if (!('originalSource' in entry) || entry.generatedLine !== Number(line) - 1) {
    say(`line ${line} of the output comes from no line of the source`);
    return false;
  }
  const { sources, sourcesContent } = map.payload;
  const text = sourcesContent[sources.indexOf(entry.originalSource)]?.split('\n')[entry.originalLine] ?? '';
  console.log(plain(`${entry.originalSource}:${entry.originalLine + 1}:${entry.originalColumn + 1}\n  ${text}`));
  return true;
}
