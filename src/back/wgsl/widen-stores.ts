// WGSL assigns to one lane of a vector or to all of them, so a store to several becomes one of those.

import type { Builder } from '../../ir/builder.ts';
import type { Module, NodeOf } from '../../ir/module.ts';
import { rootVariable } from '../../ir/module.ts';
import { summaryOf } from '../../ir/summary.ts';
import { rewriteNodes } from '../../transform/patch.ts';
import { replaceLanes } from '../../transform/replace-lanes.ts';

const writesSomeLanes = ({ data }: NodeOf<'store'>): boolean => data !== undefined && data.length > 1;

function widen(b: Builder, { args: { 0: reference, 1: value }, data }: NodeOf<'store'>): undefined {
  const lanes = data as readonly number[];
  // Other invocations may own the rest of a vector that they can see.
  const { storage, refersTo } = rootVariable(reference);
  const memory = refersTo?.storage ?? storage;
  if (memory === 'buffer' || memory === 'shared')
    for (const [index, lane] of lanes.entries()) b.store(reference, b.extract(value, index), [lane]);
  else b.store(reference, replaceLanes(b, b.load(reference), value, lanes));
}

export const widenStores = (module: Module): Module =>
  rewriteNodes(module, summaryOf(module).stores.filter(writesSomeLanes), widen);
