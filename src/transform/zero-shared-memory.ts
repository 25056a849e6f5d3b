// WGSL's workgroup memory starts at zero, and the IR's shared memory does not. The invocations clear it between them,
// and wait for one another before the shader's own code starts.

import type { Builder } from '../ir/builder.ts';
import { barrier } from '../ir/intrinsics.ts';
import type { Module, Node } from '../ir/module.ts';
import { memberCount, range, uintType, voidType } from '../ir/types.ts';
import { type Pass, stagePass } from '../pipeline/pass.ts';
import { Edit } from './edit.ts';

/** Clears part by part, since a target may let only atomic functions touch some parts. */
function clear(b: Builder, reference: Node): void {
  const { type } = reference;
  const member = (index: Node | number): void => clear(b, b.access(reference, index));
  if (type.kind === 'array') b.repeat(type.length, member);
  else if (type.kind === 'struct') range(memberCount(type)).forEach(member);
  else b.store(reference, b.zero(type));
}

/** Each invocation takes the elements of the outermost arrays that have its own number, modulo `invocations`. */
function clearTogether(b: Builder, reference: Node, self: Node, invocations: number): void {
  const { type } = reference;
  if (type.kind === 'struct')
    for (const index of range(memberCount(type))) clearTogether(b, b.access(reference, index), self, invocations);
  else if (type.kind === 'array') {
    b.repeat(Math.ceil(type.length / invocations), (turn) => {
      const index = b.add(b.multiply(b.toUint(turn), invocations), self);
      b.if(b.less(index, type.length), () => clear(b, b.access(reference, index)));
    });
  } else b.if(b.equal(self, 0), () => clear(b, reference));
}

function zeroShared(module: Module): Module {
  const { workgroupSize } = module.settings;
  const shared = module.variables.filter(({ storage }) => storage === 'shared');
  if (!workgroupSize || !shared.length) return module;
  const [x, y, z] = workgroupSize;
  const edit = new Edit(module);
  const self = edit.builtIn('localInvocationIndex', uintType, 'input');
  edit.before.push((b) => {
    for (const variable of shared) clearTogether(b, b.reference(variable), b.load(b.reference(self)), x * y * z);
    b.intrinsic(barrier, voidType, []);
  });
  return edit.finish();
}

export const zeroSharedMemory: Pass = /* @__PURE__ */ stagePass('zero-shared-memory', zeroShared);
