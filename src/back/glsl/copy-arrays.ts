// In GLSL ES 1.00 an array, or a struct with one in it, is no value: it cannot be built, assigned, returned or given an
// initializer. Afterwards each is copied element by element, and is loaded only as the argument of a call.

import type { Builder } from '../../ir/builder.ts';
import { Copier } from '../../ir/copy.ts';
import type { Report } from '../../ir/diagnostics.ts';
import { isReference, type Module, type Node, type Procedure } from '../../ir/module.ts';
import { summaryOf } from '../../ir/summary.ts';
import { memberCount, voidType } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { derive } from '../../ir/variable.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { removeDeadCode } from '../../transform/remove-dead-code.ts';
import { Placement } from '../source/placement.ts';
import { holdsArray } from './type-measures.ts';

/** A longer array is copied in a loop. */
const LONGEST_UNROLLED = 4;

/** `source` is a constant, a construct, or a load of memory that still holds the value. */
function assign(b: Builder, target: Node, source: Node): void {
  const { type } = target;
  const member = (index: Node | number): void => {
    const part = source.kind === 'load' ? b.load(b.access(source.args[0], index)) : b.extract(source, index as number);
    assign(b, b.access(target, index), part);
  };
  if (!holdsArray(type)) b.store(target, source);
  else if (source.kind === 'load' && type.kind === 'array' && type.length > LONGEST_UNROLLED)
    b.repeat(type.length, member);
  else for (let index = 0; index < memberCount(type); index++) member(index);
}

class ArrayCopier extends Copier {
  readonly #module: Module;
  /** Knows which loads can wait until they are used. The others need a copy. */
  readonly #placement: Placement;
  readonly #tables: readonly Variable[];
  readonly #results = new Map<Procedure, Variable>();
  #result: Variable | undefined;

  constructor(module: Module, report: Report) {
    super();
    this.#module = module;
    this.#placement = new Placement(module, ({ kind }) => (kind === 'call' ? false : undefined));
    this.#tables = module.variables.filter(
      ({ storage, type, initializer }) => storage === 'private' && initializer && holdsArray(type),
    );
    for (const table of this.#tables) {
      this.variables.set(table, derive(table, { initializer: undefined }));
      if (module.entries[0].name === 'main' || !this.#placement.isWritten(table)) continue;
      report.error(table.span, `a library for GLSL ES 1.00 cannot initialise the array '${table.name}'; make it const`);
    }
  }

  protected override signature(original: Procedure): Procedure {
    const copy = super.signature(original);
    const { result: type, span, resultQualifiers: qualifiers = {} } = original;
    if (!holdsArray(type)) return copy;
    const result: Variable = {
      name: 'result',
      type,
      storage: 'parameter',
      direction: 'out',
      qualifiers,
      span,
      synthetic: true,
    };
    this.#results.set(original, result);
    return { ...copy, result: voidType, parameters: [...copy.parameters, result] };
  }

  protected override body(original: Procedure): void {
    const { b } = this;
    const outer = this.#result;
    this.#result = this.#results.get(original);
    for (const table of this.#module.entries.includes(original) ? this.#tables : []) {
      b.span = table.span;
      assign(b, b.reference(this.variables.get(table) as Variable), b.adopt(table.initializer as Node));
    }
    super.body(original);
    this.#result = outer;
  }

  protected override node(node: Node): Node | undefined {
    const { b } = this;
    const [first, second] = node.args;
    if (node.kind === 'call') return this.#call(this.procedure(node.data), node);
    if (node.kind === 'store' && holdsArray(first.type)) assign(b, this.value(first), this.value(second));
    else if (node.kind === 'declare' && first && holdsArray(first.type)) {
      assign(b, b.declare(this.local(node.data)), this.value(first));
    } else if (node.kind === 'return' && this.#result) {
      assign(b, b.reference(this.#result), this.value(first));
      b.return();
    } else if (node.kind === 'extract' && holdsArray(first.type) && this.value(first).kind === 'load') {
      return b.load(b.access(this.value(first).args[0], node.data));
    } else {
      const value = super.node(node);
      const mayChange =
        node.kind === 'load' ? !this.#placement.isInline(node) : node.args.some(({ type }) => holdsArray(type));
      return value && holdsArray(node.type) && mayChange ? this.#inMemory(value) : value;
    }
    return undefined;
  }

  #inMemory(value: Node): Node {
    const copy = this.b.temporary('array', value.type);
    assign(this.b, copy, value);
    return this.b.load(copy);
  }

  #call(callee: Procedure, { args, type }: Node): Node {
    const { b } = this;
    const given = this.values(args).map((value) =>
      holdsArray(value.type) && !isReference(value) && value.kind !== 'load' ? this.#inMemory(value) : value,
    );
    if (!holdsArray(type)) return b.call(callee, given);
    const result = b.temporary('result', type);
    b.call(callee, [...given, result]);
    return b.load(result);
  }
}

export function copyArrays(module: Module, { report }: Compilation): Module {
  const isNeeded =
    module.variables.some(({ type }) => holdsArray(type)) ||
    module.procedures.some(
      ({ parameters, result }) => holdsArray(result) || parameters.some(({ type }) => holdsArray(type)),
    ) ||
    [...summaryOf(module).types].some(holdsArray);
  return isNeeded ? removeDeadCode(new ArrayCopier(module, report).module(module)) : module;
}
