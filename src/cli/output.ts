// Where results go.

import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** `-` is standard output. */
export function writeOutput(path: string, contents: string | Uint8Array): void {
  if (path === '-') {
    process.stdout.write(contents);
    return;
  }
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
}
