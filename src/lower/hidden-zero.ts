// A zero that no driver can know to be zero, behind which rules hide a value that must not be reasoned about.
// It is a uniform that the host need never set, since a uniform starts as zero.

import { type Compilation, machineFor } from '../compilation.ts';
import { ensureGlobal } from '../ir/around-main.ts';
import type { Builder } from '../ir/builder.ts';
import { type Module, type Node, type Variable, walkModule } from '../ir/module.ts';
import { contains, floatType, isNumeric, type Type } from '../ir/types.ts';

const declare = (owner: Module | Builder): Variable =>
  ensureGlobal(owner, { name: 'hiddenZero_', type: floatType, storage: 'uniform', synthetic: true });

export const hiddenZero = (b: Builder): Node => b.load(b.reference(declare(b)));

const isDouble = (type: Type): boolean => isNumeric(type) && type.scalar === 'double';

/** A back end may list the uniforms before it legalises, so a module with fast doubles gets this one beforehand. */
export function reserveHiddenZero(module: Module, compilation: Compilation): void {
  if (compilation.options.doubles !== 'fast' || machineFor(module, compilation).scalars.includes('double')) return;
  let hasDoubles = false;
  walkModule(module, ({ type, args }) => {
    hasDoubles ||= contains(type, isDouble) || args.some((argument) => isDouble(argument.type));
  });
  if (hasDoubles) declare(module);
}
