// Shaders from the file system, for the command and the bundler plugins.

import { readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import type { Options } from '../api/options.ts';
import { isFile } from './identity.ts';

/** A file descriptor of 0 is standard input. */
export const readText = (path: string | 0): string => new TextDecoder().decode(readFileSync(path));

/** `extension` is in lower case and has its dot. The path's may be in either case. */
export const hasExtension = (path: string, extension: string): boolean => path.toLowerCase().endsWith(extension);

export type Include = NonNullable<Options['include']>;

/** Gives the first of `places` that is a file. */
export function readFirst(places: readonly string[]): ReturnType<Include> {
  const fileName = places.find(isFile);
  return fileName === undefined ? undefined : { source: readText(fileName), fileName };
}

/** Beside the including file, and then in each of `folders`. */
export const placesNearby = (path: string, from: string | undefined, folders: readonly string[]): string[] =>
  isAbsolute(path) ? [path] : [dirname(from ?? '.'), ...folders].map((folder) => join(folder, path));

/** In each `node_modules` above the including file, as Node looks for a package. A package's `exports` do not apply. */
export function placesInPackages(path: string, from: string | undefined): string[] {
  if (isAbsolute(path) || path.startsWith('.')) return [];
  // A package manager may install a package as a link, with its dependencies beside the real folder.
  const starts = new Set([resolve(from ?? 'stdin'), ...(from && isFile(from) ? [realpathSync(from)] : [])]);
  const folders = [...starts].flatMap((start) => createRequire(start).resolve.paths(`${path}/`) ?? []);
  return folders.map((folder) => join(folder, path));
}

/** `onRead` hears of each file found. */
export function includeFrom(folders: readonly string[], onRead?: (path: string) => void): Include {
  return (path, from) => {
    const found = readFirst(placesNearby(path, from, folders)) ?? readFirst(placesInPackages(path, from));
    if (found) onRead?.(found.fileName);
    return found;
  };
}
