// Tells which file a path leads to, however it is spelt.

import { type BigIntStats, existsSync, fstatSync, lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, sep } from 'node:path';

/** Absent if the path leads nowhere: also through a file, round a loop of links, or with a zero byte in it. */
export function statusOf(file: string | number): BigIntStats | undefined {
  try {
    return typeof file === 'number' ? fstatSync(file, { bigint: true }) : statSync(file, { bigint: true });
  } catch {
    return undefined;
  }
}

export const isFile = (path: string): boolean => statusOf(path)?.isFile() ?? false;

export const isFolder = (path: string): boolean => statusOf(path)?.isDirectory() ?? false;

/** The same for every name of one regular file, hard links included. Takes a path or a file descriptor. */
export function identityOf(file: string | number): string | undefined {
  const status = statusOf(file);
  if (!status?.isFile()) return undefined;
  // Some network and virtual drives number every file 0.
  return status.ino === 0n && typeof file === 'string' ? realpathSync(file) : `${status.dev}:${status.ino}`;
}

/** The file descriptor of this process that a result of `followLinks` stands for, as `/dev/fd/1` does for 1. */
export function descriptorAt(place: string): number | undefined {
  const isOpenFile = existsSync('/dev/fd') && dirname(place) === realpathSync('/dev/fd');
  return isOpenFile ? Number(basename(place)) : undefined;
}

const MOST_LINKS = 40;

/**
 * The absolute path at which a write to `path` lands. Unlike `realpath`, it takes a file, a folder or the target of a
 * link that does not exist yet, and it stops at a file descriptor.
 */
export function followLinks(path: string, followed = 0): string {
  const parent = dirname(path);
  // The system reports a loop of links.
  if (parent === path || followed > MOST_LINKS) return realpathSync.native(path);
  const folder = followLinks(parent, followed);
  const place = join(folder, basename(path));
  if (!lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink() || descriptorAt(place) !== undefined) return place;
  const target = readlinkSync(place);
  // Not `join`, which would cancel a `..` against a link before it.
  return followLinks(isAbsolute(target) ? target : folder + sep + target, followed + 1);
}
