// Scratch folders that are removed after the tests of a file.

import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';

export function useFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'lowbeam-')));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Takes contents by relative path. */
export function writeFiles(folder: string, files: Record<string, string | Uint8Array>): void {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
}
