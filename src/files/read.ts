// Shaders from the file system, for the command and the bundler plugins.

import { readFileSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import type { Options } from '../options.ts';

/** A file descriptor of 0 is standard input. */
export const readText = (path: string | 0): string => new TextDecoder().decode(readFileSync(path));

export const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;

/** Looks beside the including file and then in each of `folders`. `onRead` hears of each file found, to watch it. */
export function includeFrom(folders: readonly string[], onRead?: (path: string) => void): Options['include'] {
  return (path, from) => {
    const places = isAbsolute(path) ? [path] : [dirname(from ?? '.'), ...folders].map((folder) => join(folder, path));
    const fileName = places.find(isFile);
    if (fileName === undefined) return undefined;
    onRead?.(fileName);
    return { source: readText(fileName), fileName };
  };
}
