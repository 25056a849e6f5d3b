// Collects changes to a module's global variables, and code to run at the start and at each end of its entry point.
// `finish` gives a new module with all of them, which shares with the original whatever code they leave alone.

import { Builder } from '../ir/builder.ts';
import { type BuiltIn, traitsOf } from '../ir/built-ins.ts';
import { endsInJump } from '../ir/emitter.ts';
import type { Block, Module, Node } from '../ir/module.ts';
import { summaryOf } from '../ir/summary.ts';
import type { Type } from '../ir/types.ts';
import { derive, plainName, type Storage, type Variable } from '../ir/variable.ts';
import { mapBlocks, patchCode } from './patch.ts';
import { keepClean } from './remove-dead-code.ts';

export type Snippet = (b: Builder) => void;

/** Lets a snippet name a variable that has since been replaced. */
class SnippetBuilder extends Builder {
  readonly #replacements: ReadonlyMap<Variable, Variable>;

  constructor(firstId: number, replacements: ReadonlyMap<Variable, Variable>) {
    super(firstId);
    this.#replacements = replacements;
  }

  override reference(variable: Variable): Node {
    return super.reference(this.#replacements.get(variable) ?? variable);
  }
}

export class Edit {
  /** As it was before any change. */
  readonly module: Module;
  /** The globals as they stand now. */
  variables: readonly Variable[];
  readonly before: Snippet[] = [];
  readonly after: Snippet[] = [];
  /** From each variable that has been replaced to the one that stands for it now. */
  readonly #replacements = new Map<Variable, Variable>();
  /** An output that becomes private can leave code dead. A mere change of name or qualifiers cannot. */
  #keepsStorage = true;

  constructor(module: Module) {
    this.module = module;
    this.variables = module.variables;
  }

  find(wanted: BuiltIn): Variable | undefined {
    return this.variables.find(({ builtIn }) => builtIn === wanted);
  }

  add(variable: Variable): Variable {
    this.variables = [...this.variables, variable];
    return variable;
  }

  /** The built-in, which is added if the module lacks it. */
  builtIn(builtIn: BuiltIn, type: Type, storage: Storage, qualifiers: Variable['qualifiers'] = {}): Variable {
    const { name } = traitsOf(builtIn);
    return this.find(builtIn) ?? this.add({ name, type, storage, qualifiers, span: this.module.span, builtIn });
  }

  /** The global of this name and storage, which is added if the module lacks it. A `synthetic` one is never the user's. */
  ensure(wanted: Pick<Variable, 'name' | 'type' | 'storage'> & Partial<Variable>): Variable {
    const isIt = ({ name, storage, synthetic }: Variable): boolean =>
      name === wanted.name && storage === wanted.storage && Boolean(synthetic || !wanted.synthetic);
    return this.variables.find(isIt) ?? this.add({ qualifiers: {}, span: this.module.span, ...wanted });
  }

  /** Puts another variable in its place, in the list of globals, in the code and in every snippet. */
  replace(variable: Variable, replacement: Variable): Variable {
    const current = this.#replacements.get(variable) ?? variable;
    for (const [earlier, later] of this.#replacements)
      if (later === current) this.#replacements.set(earlier, replacement);
    this.#replacements.set(current, replacement);
    if (replacement.storage !== current.storage) this.#keepsStorage = false;
    this.variables = this.variables.map((other) => (other === current ? replacement : other));
    return replacement;
  }

  /** Takes an input or an output out of the interface. The code goes on using it as a private variable. */
  makePrivate(variable: Variable): Variable {
    const { type, qualifiers, span, synthetic } = variable;
    const { precision } = qualifiers;
    const name = plainName(variable);
    return this.replace(variable, { name, type, storage: 'private', qualifiers: { precision }, span, synthetic });
  }

  /**
   * Makes an input or an output private, and gives a new variable, with these changes, that takes its place in the
   * interface. The caller adds a snippet that copies between the two, in which `variable` means the private one.
   */
  detach(variable: Variable, changes: Partial<Variable> = {}): Variable {
    const outer = derive(variable, changes);
    const inner = this.makePrivate(variable);
    this.variables = [...this.variables.map((other) => (other === inner ? outer : other)), inner];
    return outer;
  }

  /** Gives the original itself if nothing has changed. */
  finish(): Module {
    const { variables } = this;
    let { module } = this;
    if (this.#replacements.size) module = patchCode(module, { variables: this.#replacements });
    if (this.#keepsStorage) keepClean(this.module, module);
    if (variables !== module.variables) module = { ...module, variables };
    return this.before.length || this.after.length ? this.#wrap(module) : module;
  }

  #wrap(module: Module): Module {
    const [entry] = module.entries;
    // Patching keeps ids, and the original's summary is usually there already.
    const b = new SnippetBuilder(summaryOf(this.module).nextId, this.#replacements);
    b.span = entry.span;
    const build = (snippets: readonly Snippet[]): Block =>
      b.body(() => {
        for (const snippet of snippets) snippet(b);
      });
    const withEnds = (block: Block): Block =>
      block.flatMap((node) => (node.kind === 'return' ? [...build(this.after), node] : mapBlocks(node, withEnds)));

    const start = build(this.before);
    const middle = this.after.length ? withEnds(entry.body) : entry.body;
    const wrapped = { ...entry, body: start.concat(middle, endsInJump(middle) ? [] : build(this.after)) };
    const procedures = module.procedures.map((procedure) => (procedure === entry ? wrapped : procedure));
    return { ...module, procedures, entries: [wrapped] };
  }
}
