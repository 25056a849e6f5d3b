// GLSL ES wants the initializer of a global variable to be constant, but browsers ask less of ES 1.00.

import { type Block, isReference, rootVariable, walk } from '../../../ir/module.ts';

/** Whether an initializer's code only computes with uniforms and other globals, which is what browsers allow. */
export function browsersCanInitialize(code: Block): boolean {
  let allowed = true;
  walk(code, ({ kind, args: [first] }) => {
    // The locals here are the temporaries of `?:` and its like.
    const storage = first && isReference(first) ? rootVariable(first).storage : 'local';
    const readsGlobal = kind === 'load' && (storage === 'uniform' || storage === 'private');
    allowed &&= kind !== 'call' && (storage === 'local' || readsGlobal);
  });
  return allowed;
}
