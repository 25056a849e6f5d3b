// Shaders from the file system, for the command and the bundler plugins.

import { readFileSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import type { Options } from '../api/options.ts';
import { isFile } from './identity.ts';

/** A file descriptor of 0 is standard input. */
export const readText = (path: string | 0): string => new TextDecoder().decode(readFileSync(path));

/** `extension` is in lower case and has its dot. The path's may be in either case. */
export const hasExtension = (path: string, extension: string): boolean => path.toLowerCase().endsWith(extension);

/** Looks beside the including file and then in each of `folders`. `onRead` hears of each file found. */
export function includeFrom(folders: readonly string[], onRead?: (path: string) => void): Options['include'] {
  return (path, from) => {
    const places = isAbsolute(path) ? [path] : [dirname(from ?? '.'), ...folders].map((folder) => join(folder, path));
    const fileName = places.find(isFile);
    if (fileName === undefined) return undefined;
    onRead?.(fileName);
    return { source: readText(fileName), fileName };
  };
}
