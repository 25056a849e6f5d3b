// Chooses the names of the output. A user's name stays unless the language reserves it or it would hide, or be hidden
// by, something that the code needs; then it gets a number. The compiler's own names give way to the user's.

import type { Module, Procedure } from '../../ir/module.ts';
import { summaryOf } from '../../ir/summary.ts';
import { elementType, type StructType, type Type } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { linkName } from '../../link/match.ts';

export interface Naming {
  /** Gives the name that a global must have, if it has one. */
  emittedNameOf?(variable: Variable): string | undefined;
  /** Keywords, and the built-in types and functions that the output may name. False for `name_1`, `name_2`… */
  isReserved(name: string): boolean;
  /** Set if the output is in the source's language: whether a name can be spelt as it is. Fields then keep theirs. */
  isSpeakable?(name: string): boolean;
  /** The functions that the host calls, each with the name that it must have. */
  readonly exported?: ReadonlyMap<Procedure, string>;
  /** Goes before every other global name. */
  readonly prefix?: string;
  /** Whether functions with different parameters may share a name. */
  readonly overloads: boolean;
  /** Ends the names of blocks and of their global members, to keep them from those of a stage that is compiled apart. */
  readonly blockSuffix?: string;
  /** What the host declares around the output. */
  readonly globals?: readonly string[];
  /** What to name a global after, or undefined if the output never names it. Without this, a built-in port keeps its name. */
  hintFor?(variable: Variable): NameHint | undefined;
}

/** A `synthetic` name gives way to the user's. */
export type NameHint = Pick<Variable, 'name' | 'synthetic'>;

type Named = Variable | Procedure | StructType;

/** WebGL 1 allows 256 characters, and drivers add prefixes. */
const LONGEST_NAME = 200;
const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';

/** Nearly every name, which one test then spares three replacements. */
const PLAIN_NAME = /^(?!(?:gl|GL|webgl)_|.*__)[A-Za-z]\w*$/;

/** A name that any of the languages accepts, keywords aside. */
function spell(name: string): string {
  if (name.length <= LONGEST_NAME && PLAIN_NAME.test(name)) return name;
  const plain = name.slice(0, LONGEST_NAME).replace(/[\W_]+/g, '_');
  return plain.replace(/^_?(gl|GL|webgl)_/, '$1').replace(/^(?=\d|_?$)/, 'x');
}

/** A name that the language takes, and that depends on nothing else in the shader. */
export function legalName(name: string, { isReserved }: Naming): string {
  const plain = spell(name);
  return isReserved(plain) ? `${plain}_` : plain;
}

const shortName = (index: number): string =>
  (index < LETTERS.length ? '' : shortName(Math.floor(index / LETTERS.length) - 1)) + LETTERS[index % LETTERS.length];

/** The host and the other stage see these, so they have one name in a program, and `minify` leaves it alone. */
const isPublic = (variable: Variable, { emittedNameOf }: Naming): boolean =>
  variable.storage === 'uniform' || variable.storage === 'buffer' || emittedNameOf?.(variable) !== undefined;

export class Names {
  readonly #naming: Naming;
  #minify = false;
  #names = new Map<Named, string>();
  #fields = new Map<StructType, readonly string[]>();
  #globals: Set<string>;
  /** Every name of the user's, in any scope. */
  readonly #wanted = new Set<string>();
  /** The parameter lists of the functions that have each name, in a language with overloads. */
  readonly #signatures = new Map<string, Set<string>>();
  /** The names that no local may hide: types, and what `fresh` gave. */
  #pinned = new Set<string>();
  /** The names that the open scopes declare, and the global ones that their procedure uses. */
  readonly #visible = new Set<string>();
  /** The names that the open scopes declare, outermost first. */
  readonly #declared: string[] = [];
  /** Where the search for a free number goes on, for each name. */
  readonly #numbers = new Map<string, number>();

  private constructor(naming: Naming) {
    this.#naming = naming;
    this.#globals = new Set(naming.globals);
  }

  /** The names for each stage of a program. What the stages share has the same name in all. */
  static of(modules: readonly Module[], naming: Naming, minify = false): Names[] {
    const program = new Names(naming);
    program.#nameShared(modules);
    // The last stage can go on with the program's own tables.
    return modules.map((module, index) => {
      const names = index < modules.length - 1 ? program.#copy() : program;
      names.#nameModule(module, minify);
      return names;
    });
  }

  #copy(): Names {
    const copy = new Names(this.#naming);
    copy.#names = new Map(this.#names);
    copy.#fields = new Map(this.#fields);
    copy.#globals = new Set(this.#globals);
    copy.#pinned = new Set(this.#pinned);
    return copy;
  }

  /** A local must have been declared. A struct is named when it is first asked for. */
  get(named: Named): string {
    const known = this.#names.get(named);
    if (known) return known;
    if (!('fields' in named)) throw new Error(`'${named.name}' is not declared`);
    const name = this.#keep(named, this.#chooseGlobal(named.name, false));
    this.#pinned.add(name);
    return name;
  }

  field(struct: StructType, index: number): string {
    let fields = this.#fields.get(struct);
    if (!fields && this.#naming.isSpeakable && !this.#minify) return struct.fields[index].name;
    if (!fields) {
      // A field's own name is free for it alone.
      const own = new Set<string>();
      const given = new Set<string>();
      for (const { name } of struct.fields) own.add(name);
      fields = struct.fields.map(({ name }) => {
        own.delete(name);
        const chosen = this.#choose(name, false, given, own);
        own.add(name);
        given.add(chosen);
        return chosen;
      });
      this.#fields.set(struct, fields);
    }
    return fields[index];
  }

  /** A global name for something that only the printer knows of. It is the user's own, such as a block's, or a hint. */
  fresh(hint: string, isSynthetic = true): string {
    const name = this.#chooseGlobal(hint, isSynthetic);
    this.#globals.add(name);
    this.#pinned.add(name);
    return name;
  }

  /** Opens the outermost scope of a procedure that names these globals. `endScope(0)` closes it. */
  startProcedure(globals: ReadonlySet<Variable | Procedure>): void {
    this.#visible.clear();
    this.#numbers.clear();
    globals.forEach(this.keepVisible, this);
  }

  /** Keeps the open procedure's locals from hiding a global. */
  keepVisible(named: Variable | Procedure): void {
    const name = this.#names.get(named);
    if (name) this.#visible.add(name);
  }

  startScope(): number {
    return this.#declared.length;
  }

  /** Takes what `startScope` gave. The names declared since then are free again. */
  endScope(scope: number): void {
    while (this.#declared.length > scope) this.#visible.delete(this.#declared.pop() as string);
  }

  /** Names a local or a parameter, or from a hint a temporary, in the open scope. */
  declare(local: Variable | string, isSynthetic = typeof local === 'string' || local.synthetic === true): string {
    const hint = typeof local === 'string' ? local : local.name;
    const name = this.#choose(hint, isSynthetic, this.#visible, this.#pinned);
    this.#visible.add(name);
    this.#declared.push(name);
    if (typeof local !== 'string') this.#names.set(local, name);
    return name;
  }

  #keep(named: Named, name: string): string {
    this.#names.set(named, name);
    this.#globals.add(name);
    return name;
  }

  #chooseGlobal(hint: string, isSynthetic: boolean | undefined): string {
    return this.#choose(hint, isSynthetic, this.#globals, this.#visible, this.#naming.prefix);
  }

  #choose(
    hint: string,
    isSynthetic: boolean | undefined,
    taken: Set<string>,
    alsoTaken: Set<string>,
    prefix = '',
  ): string {
    const wanted = prefix + hint;
    const stem = this.#minify ? '' : this.#naming.isSpeakable?.(wanted) ? wanted : spell(wanted);
    if (stem && !taken.has(stem) && !alsoTaken.has(stem)) {
      const isOwn = stem === hint && !isSynthetic;
      if ((isOwn || !this.#wanted.has(stem)) && !this.#naming.isReserved(stem)) return stem;
    }
    const start = stem.endsWith('_') ? stem : `${stem}_`;
    for (let number = this.#numbers.get(stem) ?? 1; ; number++) {
      const name = stem ? start + number : prefix + shortName(number - 1);
      if (taken.has(name) || alsoTaken.has(name) || this.#wanted.has(name)) continue;
      if (!stem && this.#naming.isReserved(name)) continue;
      this.#numbers.set(stem, number + 1);
      return name;
    }
  }

  /** Gives the structs in `type` the names of those in `model`. The fields of a block with no instance name are globals. */
  #nameStructs(type: Type, model: Type, block?: Variable['block']): void {
    const struct = elementType(type);
    if (struct.kind !== 'struct' || this.#names.has(struct)) return;
    const like = elementType(model) as StructType;
    const suffix = (block && this.#naming.blockSuffix) ?? '';
    this.#names.set(struct, suffix ? this.fresh(like.name + suffix) : this.get(like));
    const fields = struct.fields.map(({ name }, index) =>
      block?.hasInstanceName === false && struct === like ? this.fresh(name + suffix, false) : this.field(like, index),
    );
    this.#fields.set(struct, fields);
    struct.fields.forEach((field, index) => {
      this.#nameStructs(field.type, like.fields[index].type);
    });
  }

  #want({ name, synthetic }: NameHint): void {
    if (!synthetic) this.#wanted.add(name);
  }

  #nameGlobal(variable: Variable): void {
    if (this.#names.has(variable)) return;
    const { storage, block, builtIn } = variable;
    const naming = this.#naming;
    const hint = naming.hintFor ? naming.hintFor(variable) : variable;
    if (!hint) return;
    const isGiven = builtIn && !naming.hintFor && (storage === 'input' || storage === 'output');
    // A block with no instance name goes by its block's name, which its struct needs.
    const name = block?.hasInstanceName === false ? `${hint.name}_block` : hint.name;
    this.#keep(variable, isGiven ? name : this.#chooseGlobal(name, hint.synthetic));
  }

  #nameProcedure(procedure: Procedure): void {
    const { name, synthetic, parameters } = procedure;
    if (!this.#naming.overloads) {
      this.#keep(procedure, this.#chooseGlobal(name, synthetic));
      return;
    }
    const signature = parameters.map(({ type }) => type.name).join();
    const others = this.#signatures.get(name);
    const shares = others && !synthetic && !others.has(signature);
    const chosen = this.#keep(procedure, shares ? name : this.#chooseGlobal(name, synthetic));
    if (chosen === name) this.#signatures.set(name, (others ?? new Set<string>()).add(signature));
  }

  #nameShared(modules: readonly Module[]): void {
    const naming = this.#naming;
    const shared: Variable[] = [];
    for (const { variables } of modules) {
      for (let index = 0; index < variables.length; index++) {
        const variable = variables[index];
        if (!isPublic(variable, naming) || (naming.hintFor && !naming.hintFor(variable))) continue;
        shared.push(variable);
        const name = naming.emittedNameOf?.(variable);
        if (name) this.#keep(variable, name);
      }
    }
    for (const [entry, name] of naming.exported ?? []) this.#keep(entry, name);
    for (const { entries } of naming.exported ? [] : modules) {
      for (const entry of entries) {
        // Each stage is a text of its own, so their entry points may have one name.
        if (entries !== modules[0].entries && modules[0].entries.some((other) => this.get(other) === entry.name))
          this.#keep(entry, entry.name);
        else this.#nameProcedure(entry);
      }
    }
    if (!shared.length) return;
    // A pass that retypes a uniform makes a variable and structs for each stage.
    const firsts = new Map<string, Variable>();
    const firstOf = (variable: Variable): Variable => {
      const key = `${variable.storage} ${linkName(variable)} ${variable.type.name}`;
      const first = firsts.get(key) ?? variable;
      firsts.set(key, first);
      return first;
    };
    const models = modules.length > 1 ? shared.map(firstOf) : shared;
    models.forEach(this.#want, this);
    models.forEach(this.#nameGlobal, this);
    shared.forEach((variable, index) => {
      this.#names.set(variable, this.get(models[index]));
      this.#nameStructs(variable.type, models[index].type, variable.block);
    });
  }

  #nameModule(module: Module, minify: boolean): void {
    const { variables, procedures } = module;
    this.#minify = minify;
    this.#signatures.clear();
    if (minify) this.#wanted.clear();
    else {
      const { declarations } = summaryOf(module);
      for (let index = 0; index < declarations.length; index++) this.#want(declarations[index].data);
      variables.forEach(this.#want, this);
      for (const procedure of procedures) {
        this.#want(procedure);
        procedure.parameters.forEach(this.#want, this);
      }
    }
    variables.forEach(this.#nameGlobal, this);
    for (const procedure of procedures) if (!this.#names.has(procedure)) this.#nameProcedure(procedure);
  }
}
