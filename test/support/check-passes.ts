// Runs before every test file. Whatever a test compiles is then validated after each pass, and frozen, so that a pass
// which changes a module that it was given throws.

import { vi } from 'vitest';
import { validate } from '../../src/ir/validate.ts';

/** Spans lead to the source's text, and the operations and intrinsics are tables. None of that is a module's own. */
const FOREIGN = new Set(['span', 'operation', 'update']);

function freeze(root) {
  const pending = [root];
  for (let value = pending.pop(); value; value = pending.pop()) {
    if (Object.isFrozen(value) || ArrayBuffer.isView(value)) continue;
    // A token serves as a span, and keeps its file's cache of line starts.
    if ('file' in value && 'offset' in value) continue;
    Object.freeze(value);
    for (const key in value) {
      const part = value[key];
      if (typeof part === 'object' && part && !FOREIGN.has(key)) pending.push(part);
    }
  }
}

vi.mock('../../src/pipeline/run-passes.ts', async (importOriginal) => {
  const { runPasses } = await importOriginal();
  const checked = new WeakSet();

  function check(pass, modules) {
    for (const module of modules.filter((each) => !checked.has(each))) {
      checked.add(module);
      try {
        validate(module);
      } catch (cause) {
        throw new Error(`after the pass ${pass}: ${cause.message}`, { cause });
      }
      freeze(module);
    }
  }

  return {
    runPasses(passes, linked, compilation, observe) {
      check('link', linked);
      return runPasses(passes, linked, compilation, (pass, modules) => {
        check(pass, modules);
        observe?.(pass, modules);
      });
    },
  };
});
