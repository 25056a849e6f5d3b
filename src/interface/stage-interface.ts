// Collects the changes to one stage's inputs and outputs, and applies them together.

import { type Leaf, leavesOf } from '../ir/leaves.ts';
import type { Module } from '../ir/module.ts';
import { bitsOf } from '../ir/scalars.ts';
import { contains, isNumeric, isScalarOrVector, type Qualifiers, type Type } from '../ir/types.ts';
import { usedElements } from '../ir/used-elements.ts';
import type { Variable } from '../ir/variable.ts';
import { derive } from '../ir/variable.ts';
import type { Compilation } from '../pipeline/compilation.ts';
import type { InterfaceDialect, Role } from '../pipeline/interface-dialect.ts';
import { Edit } from '../transform/edit.ts';
import { setEmittedName } from './emitted-names.ts';
import { type Connection, receive, send } from './port.ts';

const LONGEST_STEM = 100;

/** What is cut into pieces or converted in every language, whatever the dialect keeps. */
const isAwkward = (type: Type): boolean =>
  type.kind === 'struct' ||
  (type.kind === 'array' && type.element.kind === 'array') ||
  (isNumeric(type) && (bitsOf(type.scalar) !== 32 || type.scalar === 'bool'));

export class StageInterface {
  readonly module: Module;
  readonly dialect: InterfaceDialect;
  readonly #ports = new Set<Variable>();
  readonly #edit: Edit;
  readonly #compilation: Compilation;

  constructor(module: Module, dialect: InterfaceDialect, compilation: Compilation) {
    this.#edit = new Edit(module);
    this.#compilation = compilation;
    this.module = module;
    this.dialect = dialect;
  }

  /** The largest pieces that the language takes, or with no `role` scalars and vectors. A built-in array loses its unused elements. */
  pieces(variable: Variable, role?: Role): Leaf[] {
    if (isScalarOrVector(variable.type)) return leavesOf(variable);
    const isBuiltInArray = variable.builtIn !== undefined && variable.type.kind === 'array';
    const splits = (type: Type): boolean =>
      !isScalarOrVector(type) &&
      (!role || isBuiltInArray || contains(type, isAwkward) || !this.dialect.keeps(type, role));
    const leaves = leavesOf(variable, splits);
    return isBuiltInArray ? usedElements(this.module, variable).map((index) => leaves[index]) : leaves;
  }

  /** A port for `like`'s side of the interface. It joins the module when something is connected to it. */
  port({ storage, span }: Variable, name: string, type: Type, qualifiers: Qualifiers): Variable {
    return { name, type, storage, qualifiers, span, synthetic: true };
  }

  /** Takes all the connections of one variable. With none, the variable drops out of the interface. */
  connect(variable: Variable, connections: readonly Connection[]): void {
    const first = connections.at(0);
    const slot = first?.slots[0];
    if (slot?.port.type === variable.type && !slot.lanes && first?.slots.length === 1 && connections.length === 1) {
      const { name, qualifiers } = slot.port;
      this.#edit.replace(variable, derive(variable, { name, qualifiers, builtIn: undefined }));
      setEmittedName(variable, name, this.#compilation);
      return;
    }
    for (const connection of connections) {
      for (const { port } of connection.slots) this.#ports.add(port);
      if (variable.storage === 'input') this.#edit.before.push((b) => receive(b, connection));
      else this.#edit.after.push((b) => send(b, connection));
    }
    this.#edit.makePrivate(variable);
  }

  finish(): Module {
    for (const port of this.#ports) setEmittedName(port, port.name, this.#compilation);
    if (this.#ports.size) this.#edit.variables = [...this.#ports, ...this.#edit.variables];
    return this.#edit.finish();
  }
}

export type NameMaker = (wanted: string) => string;

/** Hands out names that differ from each other. */
export function nameMaker(dialect: InterfaceDialect, taken: Set<string>): NameMaker {
  return (wanted) => {
    let name = dialect.legalName(wanted);
    // A dialect cuts a long name short, and must not cut the number off.
    const stem = wanted.slice(0, LONGEST_STEM);
    for (let suffix = 2; taken.has(name); suffix++) name = dialect.legalName(`${stem}_${suffix}`);
    taken.add(name);
    return name;
  };
}
