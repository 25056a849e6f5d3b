// Keeps the bytes of buffers that hold halves, on a device that has none. Each becomes an array of words.

import { Copier } from '../../../ir/copy.ts';
import { atomicCompSwap } from '../../../ir/intrinsics.ts';
import { layOut } from '../../../ir/layout.ts';
import { isReference, type Module, type Node, rootVariable } from '../../../ir/module.ts';
import { stepsOf } from '../../../ir/queries.ts';
import { summaryOf } from '../../../ir/summary.ts';
import { contains, isSmallType, memberCount, range, type StructType, type Type, uintType } from '../../../ir/types.ts';
import { derive, sourceOf, type Variable } from '../../../ir/variable.ts';
import { atomicLoad, atomicStore } from '../../../ir/wgsl-intrinsics.ts';
import { type Compilation, machineFor } from '../../../pipeline/compilation.ts';
import { removeDeadCode } from '../../../transform/remove-dead-code.ts';
import { compareAndSwap } from '../atomics.ts';
import { makeWholeBuffersRaw } from './make-buffers-raw.ts';

const holdsHalves = (variable: Variable): boolean =>
  (variable.storage === 'uniform' || variable.storage === 'buffer') && contains(sourceOf(variable).type, isSmallType);

/** Declares the words of a buffer atomic if any atomic function touches them, as a store to one half does. */
class AtomicWords extends Copier {
  override module(module: Module): Module {
    for (const { data, args } of summaryOf(module).intrinsics) {
      const variable = data.subject === 'memory' && (data.reads || data.writes) && rootVariable(args[0]);
      if (variable && holdsHalves(variable) && !this.variables.has(variable))
        this.variables.set(variable, derive(variable, { qualifiers: { ...variable.qualifiers, atomic: true } }));
    }
    return this.variables.size ? super.module(module) : module;
  }

  protected override node(node: Node): Node | undefined {
    const [place] = node.args;
    const variable = place && isReference(place) && rootVariable(place);
    if (!variable || !holdsHalves(variable) || !this.variables.has(variable)) return super.node(node);
    if (node.data === atomicCompSwap) return compareAndSwap(this.b, this.values(node.args));
    if (node.kind !== 'load' && node.kind !== 'store') return super.node(node);
    return this.b.intrinsic(node.kind === 'load' ? atomicLoad : atomicStore, node.type, this.values(node.args));
  }
}

/**
 * A uniform array has elements of 16 bytes, so it could be longer than the buffer that the host binds. Such a uniform
 * becomes a struct with a member for each word instead.
 */
class ShortUniforms extends Copier {
  override module(module: Module): Module {
    for (const variable of module.variables.filter((each) => each.storage === 'uniform' && holdsHalves(each))) {
      const words = Math.ceil(layOut(sourceOf(variable).type, 'wgsl').size / 4);
      if (words % 4 === 0) continue;
      const fields = range(words).map((index) => ({ name: `word${index}`, type: uintType, qualifiers: {} }));
      const type: StructType = { kind: 'struct', name: `${variable.name}_words`, fields };
      this.variables.set(variable, derive(variable, { type }));
    }
    return this.variables.size ? removeDeadCode(super.module(module)) : module;
  }

  protected override node(node: Node): Node | undefined {
    const original = node.kind === 'load' ? rootVariable(node.args[0]) : undefined;
    const struct = original?.storage === 'uniform' && this.variables.get(original);
    if (!struct) return super.node(node);
    const { b } = this;
    const last = memberCount(struct.type) - 1;
    const quad = (index: number): Node =>
      b.vector(...range(4).map((lane) => b.load(b.access(b.reference(struct), Math.min(4 * index + lane, last)))));
    const pick = (value: Node, index: Node): Node =>
      index.kind === 'constant'
        ? b.extract(value, Number(index.data[0]))
        : b.load(b.access(b.temporary('words', value), index));
    const quads = b.construct(original.type as Type, range(memberCount(original.type)).map(quad));
    return stepsOf(node.args[0]).reduce((value: Node, step) => pick(value, this.value(step.args[1])), quads);
  }
}

export function layOutHalfBuffers(module: Module, compilation: Compilation): Module {
  if (!module.variables.some(holdsHalves) || machineFor(module, compilation).scalars.includes('float16')) return module;
  return new ShortUniforms().module(new AtomicWords().module(makeWholeBuffersRaw(module, holdsHalves, compilation)));
}
