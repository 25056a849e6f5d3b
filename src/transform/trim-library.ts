// A library is not sliced, so this does for it what slicing does for a stage: it keeps only the globals that the code
// names, and refuses an override among them that has no value.

import { summaryOf } from '../ir/summary.ts';
import { type Pass, stagePass } from '../pipeline/pass.ts';
import { refuseOpenOverrides } from './fold-overrides.ts';

export const trimLibrary: Pass = /* @__PURE__ */ stagePass(
  'trim-library',
  (module, { report }) => {
    const { globals } = summaryOf(module);
    refuseOpenOverrides([...globals.keys()], report);
    return { ...module, variables: module.variables.filter((variable) => globals.has(variable)) };
  },
  ({ options }) => options.exports !== undefined,
);
