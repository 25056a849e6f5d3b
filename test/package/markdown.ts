// The code in the manual, so that tests run the very text that users read.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot } from '../support/browser.ts';

export const MANUAL = [
  'README.md',
  ...readdirSync(join(projectRoot, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];

export function codeBlocks(page: string) {
  const blocks = readFileSync(join(projectRoot, page), 'utf8').matchAll(/^```(\w*).*\n([\s\S]*?)^```$/gm);
  return Array.from(blocks, ([, language, code]) => ({ language, code }));
}

/** The blocks that open with a comment holding just a file's name, by that name. */
export function filesIn(page: string): Record<string, string> {
  const named = codeBlocks(page).map(({ code }) => /^\/\/ ([\w./-]+\.\w+)\n([\s\S]*)/.exec(code));
  return Object.fromEntries(named.flatMap((match) => (match ? [[match[1], match[2]]] : [])));
}

/** Which test runs a block. manual.test.ts fails for a block that has none. */
export function checkerOf(page: string, { language, code }): string | undefined {
  if (/^\/\/ [\w./-]+\.\w+\n/.test(code)) return 'file';
  if (page === 'docs/host-code.md') return 'test/runtime/docs.test.ts';
  if (!language && code.includes('─►')) return 'a diagram needs none';
  if (language === 'ir') return 'test/cli/passes.test.ts';
  if (code.startsWith('LISTING')) return 'test/back/registers/fit.test.ts';
  if (code.startsWith('npm install')) return '.ci/run';
  return { js: 'script', sh: 'commands', glsl: 'shader', wgsl: 'shader', ts: 'rule' }[language];
}
