// Reads the files that record.ts made with the release, commit 5cca948.

import { readFileSync } from 'node:fs';

export const readStored = (name: string) =>
  JSON.parse(readFileSync(new URL(`stored/${name}.json`, import.meta.url), 'utf8'));
