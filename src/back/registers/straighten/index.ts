// The passes that take a linked stage to the form that instructions are selected from: one procedure of native
// operations, with only the branches, loops and run-time indices that its machine has. What cannot be made so is a
// located error.

import { Copier } from '../../../ir/copy.ts';
import type { Module } from '../../../ir/module.ts';
import { legalise } from '../../../lower/legalise.ts';
import { fuse } from '../../../optimize/fuse.ts';
import type { Compilation } from '../../../pipeline/compilation.ts';
import { type Pass, stagePass } from '../../../pipeline/pass.ts';
import { removeDeadCode } from '../../../transform/remove-dead-code.ts';
import { checkFlattened } from './check-flattened.ts';
import { checkFloatFormat } from './check-float-format.ts';
import { forwardStores, inlineAndFlatten, inlineRoutines, replaceIndexing } from './flattening.ts';
import { algebraFor } from './progress.ts';
import { restate } from './restate.ts';

type Turn = 'vertex' | 'fragment';
type Rewrite = (module: Module, compilation: Compilation) => Module;

/** Lowering leaves work for the identities, which its own Builder does not apply. */
const simplify: Rewrite = (module, compilation) =>
  removeDeadCode(new Copier(algebraFor(module, compilation)).module(module));

const fuseProducts: Rewrite = (module, compilation) =>
  module.settings.precise ? module : fuse(module, algebraFor(module, compilation));

const STEPS: readonly (readonly [verb: string, rewrite: Rewrite])[] = [
  ['flatten', inlineAndFlatten],
  ['replace-indexing', replaceIndexing],
  ['forward-stores', forwardStores],
  ['check-flattened', checkFlattened],
  ['check-float-format', checkFloatFormat],
  ['restate', restate],
  ['legalise', legalise],
  ['inline-routines', inlineRoutines],
  ['simplify', simplify],
  ['legalise-again', legalise],
  ['fuse', fuseProducts],
];

/** Only a vertex stage waits for another. A compute stage, if a profile claims one, takes the fragment stage's turn. */
const turnOf = ({ stage }: Module): Turn => (stage === 'vertex' ? 'vertex' : 'fragment');

/** Each serves one stage, and is named for it, as in `flatten-fragment`. */
export const straighteningPasses = (turn: Turn): Pass[] =>
  STEPS.map(([verb, rewrite]) =>
    stagePass(`${verb}-${turn}`, (module, compilation) =>
      turnOf(module) === turn ? rewrite(module, compilation) : module,
    ),
  );
