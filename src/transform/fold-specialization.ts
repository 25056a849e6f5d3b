// A specialization constant whose value some place needs at once is fixed by the reader when it meets that place. This
// folds the loads that came before, and those of the other stage, so that one id is either open or fixed in a program.

import type { Module } from '../ir/module.ts';
import type { Compilation } from '../pipeline/compilation.ts';
import { foldOverrides } from './fold-overrides.ts';

export const fixedIds = (modules: readonly Module[]): Set<number | undefined> =>
  new Set(modules.flatMap(({ fixedOverrides = [] }) => fixedOverrides.map(({ qualifiers }) => qualifiers.id)));

export function foldSpecialization(modules: readonly Module[], { report }: Compilation): Module[] {
  const fixed = fixedIds(modules);
  return foldOverrides(modules, {}, report, ({ qualifiers }) => fixed.has(qualifiers.id));
}
