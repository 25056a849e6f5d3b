// In the IR a variable starts at zero. This pass writes that zero wherever the language would not, and where it could
// show: the variable may be read, or handed back, before all of it has been written.

import type { Builder } from '../../ir/builder.ts';
import { Copier } from '../../ir/copy.ts';
import { endsInJump } from '../../ir/emitter.ts';
import {
  type Block,
  blocksOf,
  hasBlocks,
  isReference,
  type Module,
  type Node,
  type Procedure,
  rootVariable,
} from '../../ir/module.ts';
import { alwaysReturns } from '../../ir/queries.ts';
import { contains, memberCount, range, type Type } from '../../ir/types.ts';
import type { Storage, Variable } from '../../ir/variable.ts';
import { derive } from '../../ir/variable.ts';

/** For each variable, a bit for each lane, column, element or field that is written on every path to here. */
type Written = Map<Variable, number>;

const ALL = -1;
const MOST_MEMBERS = 30;
/** An array with more elements is cleared in a loop. */
const LONGEST_CONSTRUCTED = 8;

const isLong = (type: Type): boolean =>
  contains(type, (part) => part.kind === 'array' && part.length > LONGEST_CONSTRUCTED);

/** Finds the variables whose zero can show. */
class Exposure {
  readonly exposed = new Set<Variable>();
  readonly #tracks: (variable: Variable) => boolean;
  readonly #scopes: Written[] = [];
  /** What the end of the procedure reads. */
  #results: readonly Variable[] = [];

  constructor(tracks: (variable: Variable) => boolean) {
    this.#tracks = tracks;
  }

  procedure({ body }: Procedure, results: readonly Variable[]): void {
    this.#results = results;
    this.#scopes.push(this.#block(body));
    // WebGL refuses to draw with an output that nothing writes, even if every fragment is discarded.
    if (!alwaysReturns(body)) for (const result of results) this.#read(result);
    this.#scopes.pop();
  }

  #read(variable: Variable): void {
    if (!this.#tracks(variable)) return;
    const count = memberCount(variable.type);
    const needed = count && count <= MOST_MEMBERS ? (1 << count) - 1 : ALL;
    const written = this.#scopes.reduce((bits, scope) => bits | (scope.get(variable) ?? 0), 0);
    if ((written & needed) !== needed) this.exposed.add(variable);
  }

  #block(block: Block): Written {
    const written: Written = new Map();
    const write = (variable: Variable, bits: number): void => {
      if (this.#tracks(variable)) written.set(variable, (written.get(variable) ?? 0) | bits);
    };
    this.#scopes.push(written);
    for (let index = 0; index < block.length; index++) {
      const node = block[index];
      const first = node.args[0];
      if (node.kind === 'load') this.#read(rootVariable(first));
      else if (node.kind === 'store') write(rootVariable(first), bitsStored(first, node.data));
      else if (node.kind === 'declare' && first) write(node.data, ALL);
      else if (node.kind === 'return') for (const result of this.#results) this.#read(result);
      else if (node.kind === 'call') {
        node.args.forEach((argument, place) => {
          if (node.data.parameters[place].direction === 'out') write(rootVariable(argument), ALL);
          else if (isReference(argument)) this.#read(rootVariable(argument));
        });
      } else if (hasBlocks(node)) {
        const arms = blocksOf(node).map((inner) => ({ inner, wrote: this.#block(inner) }));
        const [one, other = one] = node.kind === 'if' ? arms.filter(({ inner }) => !endsInJump(inner)) : [];
        for (const [variable, bits] of one?.wrote ?? []) write(variable, bits & (other.wrote.get(variable) ?? 0));
      }
    }
    this.#scopes.pop();
    return written;
  }
}

function bitsStored({ kind, args: [base, index] }: Node, lanes: readonly number[] | undefined): number {
  if (kind === 'variable') return lanes ? lanes.reduce((bits, lane) => bits | (1 << lane), 0) : ALL;
  const isMember = !lanes && base.kind === 'variable' && index.kind === 'constant' && index.data[0] < MOST_MEMBERS;
  return isMember ? 1 << Number(index.data[0]) : 0;
}

export function clear(b: Builder, reference: Node): void {
  const { type } = reference;
  const member = (index: Node | number): void => clear(b, b.access(reference, index));
  if (!isLong(type)) b.store(reference, b.zero(type));
  else if (type.kind === 'array') b.repeat(type.length, member);
  else range(memberCount(type)).forEach(member);
}

class Zeroer extends Copier {
  readonly #exposed: ReadonlySet<Variable>;
  /** What each procedure clears as it starts. */
  readonly #starts: (procedure: Procedure) => Variable[];

  constructor(exposed: ReadonlySet<Variable>, starts: (procedure: Procedure) => Variable[]) {
    super();
    this.#exposed = exposed;
    this.#starts = starts;
  }

  protected override body(original: Procedure): void {
    const { b } = this;
    b.span = original.span;
    for (const variable of this.#starts(original)) {
      if (this.#exposed.has(variable)) clear(b, b.reference(this.variables.get(variable) ?? variable));
    }
    super.body(original);
  }

  protected override node(node: Node): Node | undefined {
    const { b } = this;
    if (node.kind !== 'declare' || !this.#exposed.has(node.data)) return super.node(node);
    const local = this.local(node.data);
    if (isLong(local.type)) clear(b, b.declare(local));
    else b.declare(local, b.zero(local.type));
    return undefined;
  }
}

const hasOutParameter = ({ parameters }: Procedure): boolean => parameters.some(({ direction }) => direction === 'out');

/**
 * `unset` is the storage that the language does not zero; none zeroes an `out` parameter. A library has no `main`, so
 * its private variables get an initializer. Gives `module` itself if nothing shows.
 */
export function zeroVariables(module: Module, unset: readonly Storage[], isLibrary: boolean): Module {
  if (!unset.length && !module.procedures.some(hasOutParameter)) return module;
  const tracks = ({ storage, direction, initializer }: Variable): boolean =>
    direction === 'out' || (unset.includes(storage) && !(storage === 'private' && initializer));
  const exposure = new Exposure(tracks);
  const globals = isLibrary ? [] : module.variables.filter(tracks);
  const starts = (procedure: Procedure): Variable[] =>
    module.entries.includes(procedure)
      ? [...globals, ...procedure.parameters.filter(tracks)]
      : procedure.parameters.filter(tracks);
  for (const procedure of module.procedures) {
    if (!unset.length && !hasOutParameter(procedure)) continue;
    exposure.procedure(
      procedure,
      starts(procedure).filter(({ storage }) => storage !== 'private'),
    );
  }
  if (exposure.exposed.size === 0) return module;
  const zeroer = new Zeroer(exposure.exposed, starts);
  for (const variable of isLibrary ? module.variables : []) {
    if (variable.storage === 'private' && tracks(variable))
      zeroer.variables.set(variable, derive(variable, { initializer: zeroer.b.zero(variable.type) }));
  }
  return zeroer.module(module);
}
