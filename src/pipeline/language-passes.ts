// Finds the passes that a program's languages bring. They go before the back end's.

import type { Module } from '../ir/module.ts';
import type { Compilation } from './compilation.ts';
import type { Pass } from './pass.ts';

/** A pass that two of the languages bring runs once. */
export function languagePasses(linked: readonly Module[], { languages }: Compilation): Pass[] {
  const found: Pass[] = [];
  for (const { name, passes } of languages) {
    if (!passes || !linked.some(({ settings }) => settings.language === name)) continue;
    found.push(...passes.filter((pass) => !found.includes(pass)));
  }
  return found;
}
