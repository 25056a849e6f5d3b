// Chooses the names of the output. A user's name stays unless the language reserves it or it would hide, or be hidden
// by, something that the code needs; then it gets a number. The compiler's own names give way to the user's.

import { type Module, nodesOfKind, type Procedure } from '../../ir/module.ts';
import { elementType, type StructType, type Type } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { linkName } from '../../link/match.ts';

export interface Naming {
  /** Gives the name that a global must have, if it has one. */
  emittedNameOf?(variable: Variable): string | undefined;
  /** Keywords, and the built-in types and functions that the output may name. False for `name_1`, `name_2`… */
  isReserved(name: string): boolean;
  /** Whether functions with different parameters may share a name. */
  readonly overloads: boolean;
  /** What the host declares around the output. */
  readonly globals?: readonly string[];
}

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
  readonly #minify: boolean;
  readonly #names: Map<Named, string>;
  readonly #fields: Map<StructType, readonly string[]>;
  readonly #globals: Set<string>;
  /** Every name of the user's, in any scope. */
  readonly #wanted = new Set<string>();
  /** The parameter lists of the functions that have each name. */
  readonly #signatures = new Map<string, Set<string>>();
  /** The names that no local may hide: types, and what `fresh` gave. */
  readonly #pinned: Set<string>;
  /** The names that the open scopes declare, and the global ones that their procedure uses. */
  #visible = new Set<string>();
  #declared: string[] = [];
  /** Where the search for a free number goes on, for each name. */
  readonly #numbers = new Map<string, number>();

  private constructor(naming: Naming, minify: boolean, program?: Names) {
    this.#naming = naming;
    this.#minify = minify;
    this.#names = new Map(program ? program.#names : []);
    this.#fields = new Map(program ? program.#fields : []);
    this.#globals = new Set(program ? program.#globals : naming.globals);
    this.#pinned = new Set(program ? program.#pinned : []);
  }

  /** The names for each stage of a program. What the stages share has the same name in all. */
  static of(modules: readonly Module[], naming: Naming, minify = false): Names[] {
    const program = new Names(naming, false);
    const shared = modules.flatMap(({ variables }) => variables.filter((variable) => isPublic(variable, naming)));
    for (const variable of shared) {
      const name = naming.emittedNameOf?.(variable);
      if (name) program.#keep(variable, name);
    }
    for (const { entries } of modules) for (const entry of entries) program.#nameProcedure(entry);
    // A pass that retypes a uniform makes a variable and structs for each stage.
    const firsts = new Map<string, Variable>();
    const firstOf = (variable: Variable): Variable => {
      const key = `${variable.storage} ${linkName(variable)} ${variable.type.name}`;
      const first = firsts.get(key) ?? variable;
      firsts.set(key, first);
      return first;
    };
    const models = shared.map(firstOf);
    program.#nameAll(models);
    for (let index = 0; index < shared.length; index++) {
      const variable = shared[index];
      const first = models[index];
      program.#names.set(variable, program.get(first));
      program.#nameStructs(variable.type, first.type, variable.block?.hasInstanceName === false);
    }
    return modules.map((module) => {
      const names = new Names(naming, minify, program);
      names.#nameModule(module);
      return names;
    });
  }

  /** A local must have been declared. A struct is named when it is first asked for. */
  get(named: Named): string {
    const known = this.#names.get(named);
    if (known) return known;
    if (!('fields' in named)) throw new Error(`'${named.name}' is not declared`);
    const name = this.#keep(named, this.#choose(named.name, false, this.#isGlobalOrVisible));
    this.#pinned.add(name);
    return name;
  }

  field(struct: StructType, index: number): string {
    let fields = this.#fields.get(struct);
    if (!fields) {
      const own = new Set(struct.fields.map(({ name }) => name));
      const given = new Set<string>();
      fields = struct.fields.map(({ name }) => {
        const isTaken = (other: string): boolean => given.has(other) || (other !== name && own.has(other));
        const chosen = this.#choose(name, false, isTaken);
        given.add(chosen);
        return chosen;
      });
      this.#fields.set(struct, fields);
    }
    return fields[index];
  }

  /** A global name for something that only the printer knows of. It is the user's own, such as a block's, or a hint. */
  fresh(hint: string, isSynthetic = true): string {
    const name = this.#choose(hint, isSynthetic, this.#isGlobalOrVisible);
    this.#globals.add(name);
    this.#pinned.add(name);
    return name;
  }

  /** Runs `print` in the outermost scope of a procedure that names these globals. */
  procedure(globals: Iterable<Variable | Procedure>, print: () => void): void {
    this.#visible = new Set(Array.from(globals, (named) => this.get(named)));
    this.#numbers.clear();
    this.scope(print);
  }

  /** The names that `print` declares are free again afterwards. */
  scope(print: () => void): void {
    const outer = this.#declared;
    this.#declared = [];
    print();
    for (const name of this.#declared) this.#visible.delete(name);
    this.#declared = outer;
  }

  /** Names a local or a parameter, or from a hint a temporary, in the open scope. */
  declare(local: Variable | string): string {
    const hint = typeof local === 'string' ? local : local.name;
    const name = this.#choose(hint, typeof local === 'string' || local.synthetic, this.#isPinnedOrVisible);
    this.#visible.add(name);
    this.#declared.push(name);
    if (typeof local !== 'string') this.#names.set(local, name);
    return name;
  }

  readonly #isPinnedOrVisible = (name: string): boolean => this.#visible.has(name) || this.#pinned.has(name);
  readonly #isGlobalOrVisible = (name: string): boolean => this.#globals.has(name) || this.#visible.has(name);

  #keep(named: Named, name: string): string {
    this.#names.set(named, name);
    this.#globals.add(name);
    return name;
  }

  #choose(hint: string, isSynthetic: boolean | undefined, isTaken: (name: string) => boolean): string {
    const stem = this.#minify ? '' : spell(hint);
    const isOwn = stem === hint && !isSynthetic;
    if (stem && !isTaken(stem) && (isOwn || !this.#wanted.has(stem)) && !this.#naming.isReserved(stem)) return stem;
    const start = stem.endsWith('_') ? stem : `${stem}_`;
    for (let number = this.#numbers.get(stem) ?? 1; ; number++) {
      const name = stem ? start + number : shortName(number - 1);
      if (isTaken(name) || this.#wanted.has(name) || (!stem && this.#naming.isReserved(name))) continue;
      this.#numbers.set(stem, number + 1);
      return name;
    }
  }

  /** Gives the structs in `type` the names of those in `model`. The fields of a block with no instance name are globals. */
  #nameStructs(type: Type, model: Type, isOpen = false): void {
    const struct = elementType(type);
    if (struct.kind !== 'struct' || this.#names.has(struct)) return;
    const like = elementType(model) as StructType;
    this.#names.set(struct, this.get(like));
    const fields = struct.fields.map(({ name }, index) =>
      isOpen && struct === like ? this.fresh(name, false) : this.field(like, index),
    );
    this.#fields.set(struct, fields);
    struct.fields.forEach((field, index) => {
      this.#nameStructs(field.type, like.fields[index].type);
    });
  }

  #nameAll(variables: readonly Variable[]): void {
    for (const { name, synthetic } of variables) if (!synthetic && !this.#minify) this.#wanted.add(name);
    for (const variable of variables) {
      if (this.#names.has(variable)) continue;
      const { name, synthetic, storage, block } = variable;
      const isBuiltIn = (storage === 'input' || storage === 'output') && name.startsWith('gl_');
      // A block with no instance name goes by its block's name, which its struct needs.
      const hint = block?.hasInstanceName === false ? `${name}_block` : name;
      this.#keep(variable, isBuiltIn ? name : this.#choose(hint, synthetic, this.#isGlobalOrVisible));
    }
  }

  #nameProcedure(procedure: Procedure): void {
    const { name, synthetic, parameters } = procedure;
    const signature = parameters.map(({ type }) => type.name).join();
    const others = this.#signatures.get(name);
    // Each stage has its own `main`.
    const shares = others && (name === 'main' || (this.#naming.overloads && !synthetic && !others.has(signature)));
    const chosen = this.#keep(procedure, shares ? name : this.#choose(name, synthetic, this.#isGlobalOrVisible));
    if (chosen === name) this.#signatures.set(name, (others ?? new Set<string>()).add(signature));
  }

  #nameModule(module: Module): void {
    if (!this.#minify) {
      const want = ({ name, synthetic }: Variable | Procedure): unknown => synthetic || this.#wanted.add(name);
      for (const procedure of module.procedures) [procedure, ...procedure.parameters].forEach(want);
      for (const { data } of nodesOfKind(module, 'declare')) want(data);
    }
    this.#nameAll(module.variables);
    for (const procedure of module.procedures) if (!this.#names.has(procedure)) this.#nameProcedure(procedure);
  }
}
