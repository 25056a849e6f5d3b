// Writes results so that nothing is lost: no input is overwritten, and a file is replaced whole or not at all.

import { randomUUID } from 'node:crypto';
import {
  accessSync,
  type BigIntStats,
  chmodSync,
  chownSync,
  constants,
  mkdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { descriptorAt, followLinks, identityOf, statusOf } from './identity.ts';

type Contents = string | Uint8Array;

export interface Destination {
  readonly path: string;
  /** How a message names it, such as `the source map of a.frag`. */
  readonly what: string;
}

export interface Output extends Destination {
  readonly contents: Contents;
}

/** Paths of files that were read, or 0 for standard input. */
export type Inputs = Iterable<string | 0>;

/** An output that was refused or could not be written. What stood at its path is still there. */
export class WriteError extends Error {}

export const endsInSeparator = (path: string): boolean => path.endsWith('/') || path.endsWith(sep);

/** Whether the path is like `/dev/null` or `/dev/stdout`, so that no other file belongs beside it. */
export function isDevice(path: string): boolean {
  const place = followLinks(path);
  return descriptorAt(place) !== undefined || (statusOf(place)?.isCharacterDevice() ?? false);
}

/** Equal for two paths if a write to one would replace the other. A device or a pipe keeps nothing, and has none. */
function claimOf(path: string): string | undefined {
  const place = followLinks(path);
  return statusOf(place) ? identityOf(place) : place;
}

function refuse({ what, path }: Destination, victim: string): never {
  throw new WriteError(`${what}, ${path}, would overwrite ${victim}; write it somewhere else`);
}

/** Throws if one of the destinations is an input, or if two are the same file. */
export function checkDestinations(destinations: readonly Destination[], inputs: Inputs): void {
  const owners = new Map<string | undefined, string>();
  for (const input of inputs) owners.set(identityOf(input), input === 0 ? 'standard input' : `the input ${input}`);
  for (const destination of destinations) {
    const claim = claimOf(destination.path);
    if (claim === undefined) continue;
    const owner = owners.get(claim);
    if (owner) refuse(destination, owner);
    owners.set(claim, destination.what);
  }
}

export function writeStandardOutput(contents: Contents): void {
  // Node's stream takes no notice when a file accepts only part of a write, as on a disk that fills up.
  if (statusOf(1)?.isFile()) writeFileSync(1, contents);
  else process.stdout.write(contents);
}

function copyPermissions({ uid, gid, mode }: BigIntStats, path: string): void {
  try {
    chownSync(path, process.getuid?.() === 0 ? Number(uid) : -1, Number(gid));
  } catch {
    // A user can give a file only to a group that they are in.
  }
  chmodSync(path, Number(mode & 0o7777n));
}

/** Fills a new file beside `place`, and then renames it, which the system does in one step. */
function replaceFile(place: string, contents: Contents, old: BigIntStats | undefined): void {
  // Renaming would get round a file's being read-only.
  if (old) accessSync(place, constants.W_OK);
  else mkdirSync(dirname(place), { recursive: true });
  const draft = join(dirname(place), `.lowbeam-${randomUUID()}.tmp`);
  try {
    writeFileSync(draft, contents, { flag: 'wx', mode: old ? 0o600 : 0o666, flush: old !== undefined });
    if (old) copyPermissions(old, draft);
    renameSync(draft, place);
  } finally {
    rmSync(draft, { force: true });
  }
}

function writeOutput({ path, contents }: Output): void {
  try {
    const place = followLinks(path);
    const descriptor = descriptorAt(place);
    const old = statusOf(place);
    const isReplaceable = descriptor === undefined && (!old || old.isFile()) && !endsInSeparator(path);
    if (isReplaceable) replaceFile(place, contents, old);
    else if (descriptor === 1) writeStandardOutput(contents);
    else if (descriptor === 2) process.stderr.write(contents);
    else writeFileSync(path, contents);
  } catch (cause) {
    throw new WriteError(`cannot write ${path}: ${(cause as Error).message}`, { cause });
  }
}

/** Writes nothing at all if `checkDestinations` objects to any of them. */
export function writeOutputs(outputs: readonly Output[], inputs: Inputs): void {
  checkDestinations(outputs, inputs);
  // A file system that ignores case shows that two new names are one only when the first exists.
  const written = new Map<string | undefined, string>();
  for (const output of outputs) {
    const identity = identityOf(output.path);
    const earlier = identity && written.get(identity);
    if (earlier) refuse(output, earlier);
    writeOutput(output);
    written.set(identityOf(output.path), output.what);
  }
}
