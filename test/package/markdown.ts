// The code in the manual, so that tests run the very text that users read.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot } from '../support/browser.ts';

export function codeBlocks(page: string) {
  const blocks = readFileSync(join(projectRoot, page), 'utf8').matchAll(/^```(\w+)\n([\s\S]*?)^```$/gm);
  return Array.from(blocks, ([, language, code]) => ({ language, code }));
}

/** The blocks that open with a comment holding just a file's name, by that name. */
export function filesIn(page: string): Record<string, string> {
  const named = codeBlocks(page).map(({ code }) => /^\/\/ ([\w./-]+\.\w+)\n([\s\S]*)/.exec(code));
  return Object.fromEntries(named.flatMap((match) => (match ? [[match[1], match[2]]] : [])));
}
