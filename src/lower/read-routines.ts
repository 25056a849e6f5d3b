// Builds library routines from their encoded form (pipeline/routines.ts), each when it is first called for.

import type { Builder } from '../ir/builder.ts';
import type { Block, Case, Constant, Node, Procedure } from '../ir/module.ts';
import type { Operation, Overload } from '../ir/operation.ts';
import { isLong, type ScalarKind } from '../ir/scalars.ts';
import { arrayType, type Field, numericType, range, type StructType, type Type, voidType } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { HIGHEST_DIGIT, marks, type RoutineLibrary, ZERO_DIGIT } from '../pipeline/routines.ts';
import { operationsByName } from './operation-names.ts';

function wordsOfRoutine(library: RoutineLibrary, name: string): string[] {
  const all = library.words.split('|').flatMap((group) => {
    const [start, ...endings] = group.split(' ');
    return endings.map((ending) => start + ending);
  });
  const words: string[] = [];
  let place = 0;
  for (const character of library.routines[name]) {
    const digit = character.charCodeAt(0) - ZERO_DIGIT;
    place += digit;
    if (digit === HIGHEST_DIGIT) continue;
    words.push(all[place]);
    place = 0;
  }
  return words;
}

const ownerOf = (library: RoutineLibrary, name: string): RoutineLibrary | undefined =>
  Object.hasOwn(library.routines, name)
    ? library
    : library.includes?.map((other) => ownerOf(other, name)).find(Boolean);

/** Brings routines into one Builder, each once, with the tables and the structs that they share. */
export class RoutineImporter {
  readonly b: Builder;
  readonly #add: (procedure: Procedure) => void;
  readonly #procedures = new Map<RoutineLibrary, Map<string, Procedure>>();
  readonly #tables = new Map<Node, Variable>();
  readonly #structs: StructType[] = [];

  /** `add` is told of each routine that comes in, callees first. Tables join the Builder's variables. */
  constructor(b: Builder, add: (procedure: Procedure) => void) {
    this.b = b;
    this.#add = add;
  }

  routine(library: RoutineLibrary, name: string): Procedure {
    const owner = ownerOf(library, name);
    if (!owner) throw new Error(`the library has no routine ${name}`);
    const known = this.#procedures.get(owner) ?? new Map<string, Procedure>();
    this.#procedures.set(owner, known);
    let procedure = known.get(name);
    if (!procedure) {
      procedure = new RoutineReader(this, owner, name).procedure;
      known.set(name, procedure);
      this.#add(procedure);
    }
    return procedure;
  }

  table(name: string, initializer: Constant): Variable {
    let table = this.#tables.get(initializer);
    if (!table) {
      const { b } = this;
      const { type } = initializer;
      table = { name, type, storage: 'private', qualifiers: {}, span: b.span, initializer, synthetic: true };
      this.#tables.set(initializer, table);
      b.variables = [...b.variables, table];
    }
    return table;
  }

  struct(name: string, fields: readonly Field[]): StructType {
    const isSame = (other: StructType): boolean =>
      other.name === name &&
      other.fields.length === fields.length &&
      other.fields.every((field, index) => field.name === fields[index].name && field.type === fields[index].type);
    if (!this.#structs.some(isSame)) this.#structs.push({ kind: 'struct', name, fields });
    return this.#structs.find(isSame) as StructType;
  }
}

/** Everything takes the Builder's span, so a message about a routine points at the user's code that called for it. */
class RoutineReader {
  readonly procedure: Procedure;
  readonly #importer: RoutineImporter;
  readonly #library: RoutineLibrary;
  readonly #words: readonly string[];
  readonly #variables: Variable[] = [];
  readonly #values: Node[] = [];
  #place = 0;

  constructor(importer: RoutineImporter, library: RoutineLibrary, name: string) {
    this.#importer = importer;
    this.#library = library;
    this.#words = wordsOfRoutine(library, name);
    const { b } = importer;
    const result = this.#type();
    const parameters = this.#list(() => {
      const direction = this.#takes('out') ? 'out' : this.#takes('inout') ? 'inout' : 'in';
      return this.#variable({ name: this.#word(), type: this.#type(), storage: 'parameter', direction });
    });
    const body = b.body(() => this.#list(() => this.#node()));
    this.procedure = { name, parameters, result, body, span: b.span, synthetic: true };
  }

  #word(): string {
    return this.#words[this.#place++];
  }

  #takes(word: string): boolean {
    const isNext = this.#words[this.#place] === word;
    if (isNext) this.#place++;
    return isNext;
  }

  #list<Item>(read: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.#takes(marks.end)) items.push(read());
    return items;
  }

  #type(): Type {
    const word = this.#word();
    const rest = word.slice(1);
    if (word[0] === marks.array) return arrayType(this.#type(), Number(rest));
    if (word[0] === marks.struct) {
      const fields = this.#list(() => ({ name: this.#word(), type: this.#type(), qualifiers: {} }));
      return this.#importer.struct(rest, fields);
    }
    const [scalar, ...size] = word.split(',');
    return word === voidType.name ? voidType : numericType(scalar as ScalarKind, ...size.map(Number));
  }

  #variable(description: Omit<Variable, 'qualifiers' | 'span'>): Variable {
    const variable = { ...description, qualifiers: {}, span: this.#importer.b.span };
    this.#variables.push(variable);
    return variable;
  }

  #block(): Block {
    return this.#importer.b.block(() => this.#list(() => this.#node()));
  }

  #case(): Case {
    const labels = this.#word().split(',');
    const values = labels.filter((label) => label !== 'default').map(Number);
    return { values, isDefault: values.length < labels.length, body: this.#block() };
  }

  #operand(): Node {
    return this.#node() as Node;
  }

  #operands(count: number): Node[] {
    return range(count).map(() => this.#operand());
  }

  #keep(value: Node): Node {
    this.#values.push(value);
    return value;
  }

  /** Gives the value or the reference, unless the word is a statement's. */
  #node(): Node | undefined {
    const { b } = this.#importer;
    const word = this.#word();
    const rest = word.slice(1);
    switch (word[0]) {
      case marks.again:
        return this.#values.at(-1 - Number(rest));
      case marks.constant: {
        const [scalar, ...lanes] = rest.split(',') as [ScalarKind, ...string[]];
        const values = lanes.map((lane) => (isLong(scalar) ? BigInt(lane) : Number(lane)));
        return b.constant(numericType(scalar, lanes.length), values);
      }
      case marks.variable:
        return b.reference(this.#variables[Number(rest)]);
      case marks.table:
        return b.reference(this.#importer.table(rest, this.#operand() as Constant));
      case marks.access:
        return b.access(this.#operand(), this.#operand());
      case marks.read:
        return this.#keep(b.load(b.reference(this.#variables[Number(rest)])));
      case marks.load:
        return this.#keep(b.load(this.#operand()));
      case marks.operation: {
        const operation = operationsByName.get(rest) as Operation;
        const { operands } = operation.overloads.values().next().value as Overload;
        return this.#keep(b.apply(operation, ...this.#operands(operands.length)));
      }
      case marks.construct:
        return this.#keep(b.construct(this.#type(), this.#operands(Number(rest))));
      case marks.vector:
        return this.#keep(b.vector(...this.#operands(Number(rest))));
      case marks.extract:
        return this.#keep(b.extract(this.#operand(), Number(rest)));
      case marks.swizzle:
        return this.#keep(b.swizzle(this.#operand(), [...rest].map(Number)));
      case marks.call: {
        const args = this.#list(() => this.#operand());
        return this.#keep(b.call(this.#importer.routine(this.#library, rest), args));
      }
      default:
        this.#statement(word[0], rest);
        return undefined;
    }
  }

  #statement(mark: string, rest: string): void {
    const { b } = this.#importer;
    if (mark === marks.store) b.store(this.#operand(), this.#operand(), rest ? [...rest].map(Number) : undefined);
    else if (mark === marks.if) b.branch(this.#operand(), this.#block(), this.#block());
    else if (mark === marks.loop) b.loop(this.#block(), this.#block());
    else if (mark === marks.jump) b.jump(rest as 'break' | 'continue');
    else if (mark === marks.return) b.return(this.#takes(marks.end) ? undefined : this.#operand());
    else if (mark === marks.switch) {
      const selector = this.#operand();
      const cases = this.#list(() => this.#case());
      b.switch(selector, cases);
    } else {
      const initial = this.#takes(marks.end) ? undefined : this.#operand();
      const type = initial?.type ?? this.#type();
      b.declare(this.#variable({ name: rest, type, storage: 'local', synthetic: mark === marks.temporary }), initial);
    }
  }
}
