// Finds the outside programs that some tests need.

import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const PIGLIT_FOLDERS = ['/usr/lib/x86_64-linux-gnu/piglit/bin', '/usr/lib/aarch64-linux-gnu/piglit/bin'];

/**
 * The path of a program, from the environment variable of its name in capitals or else from PATH. If it is missing,
 * this says so and gives undefined, for `describe.skipIf`. With LOWBEAM_NO_SKIPS set, as in CI, it throws instead.
 */
export function findProgram(name: string, ...otherNames: string[]): string | undefined {
  const folders = [...(process.env.PATH ?? '').split(delimiter), ...PIGLIT_FOLDERS];
  const candidates = folders.flatMap((folder) => [name, ...otherNames].map((file) => join(folder, file)));
  const found = [process.env[name.toUpperCase()] ?? '', ...candidates].find((path) => existsSync(path));
  if (found) return found;
  const message = `${name} is not installed: put it on PATH, or set ${name.toUpperCase()}`;
  if (process.env.LOWBEAM_NO_SKIPS) throw new Error(message);
  process.stderr.write(`Skipping the tests that need it, because ${message}.\n`);
  return undefined;
}
