// The last copy of a legal module, after which each node has one spelling in WGSL. Intrinsics then go by WGSL's names,
// `discard` is one of them since it ends nothing, and no input or output variable is left.

import { Copier } from '../../ir/copy.ts';
import type { Intrinsic } from '../../ir/intrinsic.ts';
import * as intrinsics from '../../ir/intrinsics.ts';
import {
  type Block,
  blocksOf,
  type Module,
  type Node,
  type NodeOf,
  type Procedure,
  rootVariable,
  textureOperands,
  walk,
} from '../../ir/module.ts';
import { isHandedBack, writtenBy } from '../../ir/queries.ts';
import { boolType, uintType, voidType } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { removeDeadCode } from '../../transform/remove-dead-code.ts';
import { replaceLanes } from '../../transform/replace-lanes.ts';
import { zeroVariables } from '../source/zero-variables.ts';
import { EntryPoint } from './entry-point.ts';
import { Indices } from './indices.ts';
import { arrayLength, atomicLoad, atomicStore, demote, opaqueFalse, workgroupBarrier } from './intrinsics.ts';
import { atomicCells, barriersOf, type Cell, cellOf, compareAndSwap } from './memory.ts';
import { operateInWgsl } from './operations.ts';
import { separateCases } from './separate-cases.ts';
import { TextureCalls } from './textures.ts';

/** An infinity or a NaN, which WGSL can only make while it runs. */
const hasNonFinite = (constant: Node): boolean =>
  constant.kind === 'constant' && (!constant.data.every(Number.isFinite) || constant.args.some(hasNonFinite));

/** Whether WGSL sees a way out of a loop in this block, which may stand inside a statement that `break` would leave. */
const hasWayOut = (block: Block, isNested = false): boolean =>
  block.some(
    (node) =>
      node.kind === 'return' ||
      (node.kind === 'break' && !isNested) ||
      blocksOf(node).some((inner) => hasWayOut(inner, isNested || node.kind !== 'if')),
  );

class Reshaper extends Copier {
  readonly #module: Module;
  readonly #compilation: Compilation;
  readonly #entryPoint: EntryPoint | undefined;
  readonly #atomics: ReadonlySet<Cell | undefined>;
  readonly #indices: Indices;
  #barriers: Intrinsic[] | undefined;
  /** Set while the entry point is being copied. */
  #open: EntryPoint | undefined;
  #openLoops = 0;

  constructor(module: Module, compilation: Compilation, entryPoint: EntryPoint | undefined) {
    super();
    this.#module = module;
    this.#compilation = compilation;
    this.#entryPoint = entryPoint;
    this.#atomics = atomicCells(module);
    this.#indices = new Indices(module);
    for (const [variable, copy] of entryPoint?.privates ?? []) this.variables.set(variable, copy);
    for (const variable of module.variables) {
      if (variable.storage !== 'private' || !variable.initializer || !hasNonFinite(variable.initializer)) continue;
      this.variables.set(variable, { ...variable, initializer: undefined });
    }
  }

  override module(module: Module): Module {
    // Callees come first, so that no other procedure is copied once the entry point is open.
    for (const procedure of module.procedures) this.procedure(procedure);
    const copy = super.module(module);
    const variables = module.variables.map((variable) => this.#entryPoint?.privates.get(variable));
    return { ...copy, variables: copy.variables.map((variable, index) => variables[index] ?? variable) };
  }

  override value(node: Node): Node {
    if (node.kind !== 'access' || !this.#indices.needsRaising(node)) return super.value(node);
    return this.b.access(this.value(node.args[0]), this.b.max(this.value(node.args[1]), 0));
  }

  protected override signature(original: Procedure): Procedure {
    this.#open = this.#module.entries.includes(original) ? this.#entryPoint : undefined;
    if (!this.#open) return super.signature(original);
    return { ...original, parameters: [...this.#open.parameters.values()], result: this.#open.result };
  }

  protected override body(original: Procedure): void {
    const { b } = this;
    b.span = original.span;
    if (this.#module.entries.includes(original)) this.#start();
    this.#copyWrittenParameters(original);
    super.body(original);
    const result = this.#open?.result ?? original.result;
    if (b.reachable && result !== voidType) b.return(this.#open?.emitOutputs(b) ?? b.zero(result));
  }

  #start(): void {
    const { b } = this;
    for (const variable of this.#module.variables) {
      const copy = this.variables.get(variable);
      if (copy && variable.initializer) b.store(b.reference(copy), b.adopt(variable.initializer));
    }
    this.#open?.emitInputs(b);
    for (const [input, parameter] of this.#open?.parameters ?? []) {
      if (this.#open?.isDirect(input)) this.variables.set(input, parameter);
    }
  }

  /** WGSL's parameters are values. */
  #copyWrittenParameters({ parameters, body }: Procedure): void {
    const { b } = this;
    const values = new Set(parameters.filter((parameter) => !isHandedBack(parameter)));
    if (!values.size) return;
    const written: Variable[] = [];
    walk(body, (node) => {
      if (node.kind !== 'store' && node.kind !== 'call') return;
      for (const variable of writtenBy(node)) if (values.delete(variable)) written.push(variable);
    });
    for (const parameter of written) {
      const copy = b.temporary(parameter.name, b.load(b.reference(this.variables.get(parameter) as Variable)));
      this.variables.set(parameter, rootVariable(copy));
    }
  }

  protected override node(node: Node): Node | undefined {
    const { b } = this;
    const first = node.args[0];
    switch (node.kind) {
      case 'operation':
        return operateInWgsl(b, node.data, this.values(node.args));
      case 'load':
        return this.#isAtomic(first) ? b.intrinsic(atomicLoad, node.type, [this.value(first)]) : super.node(node);
      case 'store':
        if (this.#isAtomic(first)) b.intrinsic(atomicStore, voidType, this.values(node.args));
        else if (node.data && node.data.length > 1)
          this.#storeLanes(this.value(first), this.value(node.args[1]), node.data);
        else break;
        return undefined;
      case 'texture': {
        const operands = textureOperands(node, this.values(node.args));
        return this.#callsOn(operands.sampler).texture(node.data.action, node.type, operands);
      }
      case 'intrinsic':
        return this.#intrinsic(node);
      case 'switch':
        separateCases(b, this.value(first), node.data, (body) => this.nodes(body));
        return undefined;
      case 'declare':
        if (first || !this.#openLoops) break;
        // WGSL promises a fresh zero in every turn, but Chromium keeps the last turn's value unless one is written.
        b.declare(this.local(node.data), b.zero(node.data.type));
        return undefined;
      case 'loop':
        this.#loop(node);
        return undefined;
      case 'discard':
        return b.intrinsic(demote, voidType, []);
      case 'return':
        if (!this.#open) break;
        b.return(this.#open.emitOutputs(b));
        return undefined;
    }
    return super.node(node);
  }

  #isAtomic(reference: Node): boolean {
    return this.#atomics.size > 0 && this.#atomics.has(cellOf(reference));
  }

  #callsOn(texture: Node): TextureCalls {
    return new TextureCalls(this.b, this.#module.stage, this.#compilation.report, texture);
  }

  /** WGSL assigns to one lane or to all. Other invocations may own the rest of a vector that they can see. */
  #storeLanes(reference: Node, value: Node, lanes: readonly number[]): void {
    const { b } = this;
    if (cellOf(reference)) {
      for (const [index, lane] of lanes.entries()) b.store(reference, b.extract(value, index), [lane]);
      return;
    }
    b.store(reference, replaceLanes(b, b.load(reference), value, lanes));
  }

  #intrinsic({ data: intrinsic, type, args: original }: NodeOf<'intrinsic'>): Node | undefined {
    const { b } = this;
    const args = this.values(original);
    if (intrinsic.subject === 'image') return this.#callsOn(args[0]).image(intrinsic, type, args.slice(1));
    if (intrinsic === intrinsics.length) return b.toInt(b.intrinsic(arrayLength, uintType, args));
    if (intrinsic === intrinsics.atomicCompSwap) return compareAndSwap(b, args);
    if (intrinsic.orders.length === 0) return b.intrinsic(intrinsic, type, args);
    this.#barriers ??= barriersOf(this.#module);
    if (intrinsic.waits) for (const barrier of this.#barriers) b.intrinsic(barrier, voidType, []);
    else if (!this.#barriers.includes(workgroupBarrier)) {
      const message = `WebGPU orders memory only at barrier(), so ${intrinsic.name}() does nothing; use atomics, or another dispatch`;
      this.#compilation.report.warn(b.span, message);
    }
    return undefined;
  }

  /** WGSL rejects a loop with no way out, even where it never runs. `bool()` is a `false` that does not fold. */
  #loop({ data, span }: NodeOf<'loop'>): void {
    const { b } = this;
    this.#openLoops++;
    const body = b.block(() => {
      if (!hasWayOut(data.body) && !hasWayOut(data.step))
        b.if(b.intrinsic(opaqueFalse, boolType, []), () => b.jump('break'));
      this.nodes(data.body);
    });
    const step = this.block(data.step);
    this.#openLoops--;
    b.span = span;
    b.loop(body, step);
  }
}

export function reshape(legal: Module, compilation: Compilation): Module {
  // An `out` parameter is a pointer, and would show what the caller's variable held.
  const module = zeroVariables(legal, [], false);
  const entryPoint = compilation.options.exports ? undefined : new EntryPoint(module, compilation);
  return removeDeadCode(new Reshaper(module, compilation, entryPoint).module(module));
}
