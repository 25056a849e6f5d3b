// The variables behind a register program: one for each register, or one array for each extent that is indexed.
// Each holds floats, unless its bits must survive, when it holds ints.

import type { SourceRegister } from '../../ir/assembly.ts';
import type { Builder } from '../../ir/builder.ts';
import type { ModuleDraft } from '../../ir/module.ts';
import { type Node, rootVariable, shapeOf } from '../../ir/module.ts';
import type { Register, RegisterFile, RegisterProgram } from '../../ir/registers.ts';
import { arrayType, type NumericType, numericType, range, type Type, vec4Type } from '../../ir/types.ts';
import type { Storage, Variable } from '../../ir/variable.ts';
import type { Mutable } from '../../support/mutable.ts';
import { type AssemblyDialect, hostName, type RegisterBinding } from './assembly-dialect.ts';
import { BuiltIns } from './built-in-registers.ts';
import { type Declarations, type Extent, registersOf } from './declared-registers.ts';
import { BitFlow, joinLanes, type LaneValue, splitLanes, survivesAsFloat } from './lane-values.ts';
import { registerName } from './structure.ts';

/** A vector in memory, and the key of its variable in the BitFlow. */
export interface VectorPlace {
  readonly reference: Node;
  readonly key: string;
}

/** Whether the variable with this key must hold ints. */
export type HoldsBits = (key: string, file: RegisterFile) => boolean;

const STORAGE: Partial<Record<RegisterFile, Storage>> = { IN: 'input', SV: 'input', OUT: 'output', CONST: 'uniform' };

export class RegisterVariables {
  readonly flow = new BitFlow();
  /** The table of `Module.assembly`. */
  readonly registers = new Map<Variable, SourceRegister>();
  readonly builtIns: BuiltIns;
  readonly #b: Builder;
  readonly #module: ModuleDraft;
  readonly #program: RegisterProgram;
  readonly #declarations: Declarations;
  readonly #language: AssemblyDialect;
  readonly #holdsBits: HoldsBits;
  readonly #bindings = new Map<string, RegisterBinding>();
  /** By the name of a binding, or for a private variable of a register. */
  readonly #places = new Map<string, VectorPlace>();
  readonly #arrays = new Map<Extent, VectorPlace>();

  constructor(
    b: Builder,
    module: ModuleDraft,
    program: RegisterProgram,
    declarations: Declarations,
    language: AssemblyDialect,
    holdsBits: HoldsBits,
  ) {
    this.#b = b;
    this.#module = module;
    this.#program = program;
    this.#declarations = declarations;
    this.#language = language;
    this.#holdsBits = holdsBits;
    const everyParts = this.#interface().flatMap((register) => this.binding(register).parts ?? []);
    this.builtIns = new BuiltIns(b, module, everyParts);
  }

  #interface(): Register[] {
    const declared = Array.from(this.#declarations.registers.values(), ({ register }) => register);
    return declared.filter(({ file }) => STORAGE[file]);
  }

  binding(register: Register): RegisterBinding {
    const name = registerName(register);
    const binding = this.#bindings.get(name) ?? this.#language.bind(register, this.#declarations.find(register));
    this.#bindings.set(name, binding);
    return binding;
  }

  /** Makes the variables that exist whether or not they are used, and fills the copies of indexed inputs. */
  begin(): void {
    for (const extent of this.#declarations.extents) this.#arrays.set(extent, this.#array(extent));
    for (const register of this.#interface()) {
      this.#b.span = this.#declarations.require(register, this.#b.span).span;
      if (register.file === 'CONST' || this.#language.keepsRegisters) this.external(register);
    }
  }

  #hostName(name: string): string {
    return hostName(this.#language, this.#module.stage, name);
  }

  add(variable: Omit<Variable, 'span' | 'qualifiers'> & Partial<Variable>, register?: SourceRegister): Node {
    const complete = { qualifiers: {}, span: this.#b.span, ...variable };
    this.#module.variables.push(complete);
    if (register) this.registers.set(complete, register);
    return this.#b.reference(complete);
  }

  #type(key: string, file: RegisterFile): Type {
    return numericType(file === 'ADDR' || this.#holdsBits(key, file) ? 'int' : 'float', 4);
  }

  /** The register as the outside sees it. Absent if it is not one whole vector there. */
  external(register: Register): VectorPlace | undefined {
    const { file, index, buffer } = register;
    const { name, parts, qualifiers = {}, declaration, isFloat } = this.binding(register);
    const key = `${file} ${name}`;
    const kept = { file, index, buffer, declaration };
    let place = this.#places.get(key);
    if (place) return place;
    if (parts) {
      const reference = this.builtIns.whole(parts, qualifiers);
      const variable = this.builtIns.sole(parts, qualifiers);
      if (variable) this.registers.set(variable, kept);
      place = reference && { reference, key };
    } else {
      const consumer = file === 'OUT' ? this.#language.consumers?.find((input) => input.name === name) : undefined;
      const reference = this.add(
        {
          name: file === 'CONST' ? this.#hostName(name) : name,
          type: consumer?.type ?? (isFloat ? vec4Type : this.#type(key, file)),
          storage: STORAGE[file] as Storage,
          qualifiers: { ...consumer?.qualifiers, ...qualifiers },
        },
        kept,
      );
      place = { reference, key };
      if (consumer && shapeOf(reference).scalar === 'int') this.flow.demand(this.load(place));
    }
    if (place) this.#places.set(key, place);
    return place;
  }

  /** Indexed constants are one uniform if the host sets every one of them. Anything else is indexed in a copy. */
  #array(extent: Extent): VectorPlace {
    const b = this.#b;
    const { file, index, buffer } = extent.first;
    const registers = registersOf(extent);
    const key = `${registerName(extent.first)} onward`;
    const type = arrayType(this.#type(key, file), extent.count);
    const bindings = file === 'CONST' ? registers.map((register) => this.binding(register)) : [];
    if (bindings.length && bindings.every(({ parts }) => !parts)) {
      const elementNames = bindings.map(({ name }) => this.#hostName(name));
      const declaration = bindings[0].declaration && bindings.map((binding) => binding.declaration).join(', ');
      const register = { file, index, buffer, declaration };
      const reference = this.add(
        {
          name: this.#hostName(registerName(extent.first)),
          elementNames,
          type,
          storage: 'uniform',
        },
        register,
      );
      bindings.forEach(({ name }, offset) => {
        this.#places.set(`${file} ${name}`, { reference: b.access(reference, offset), key });
      });
      return { reference, key };
    }
    const reference = this.add({ name: `${file.toLowerCase()}s${index}`, type, storage: 'private' });
    if (file === 'TEMP' || file === 'OUT' || file === 'ADDR') return { reference, key };
    const { scalar } = type.element as NumericType;
    const values = registers.map((register) => {
      const lanes = this.#declarations.find(register) ? this.input(register) : splitLanes(b.zero(type.element));
      this.#record(key, lanes, range(4));
      return joinLanes(b, lanes, scalar);
    });
    const contents = b.construct(type, values);
    const variable: Mutable<Variable> = rootVariable(reference);
    if (contents.kind === 'constant') variable.initializer = contents;
    else b.store(reference, contents);
    return { reference, key };
  }

  /** The element of an extent's array for the register `index`. */
  element(extent: Extent, index: Node | number): VectorPlace {
    const { reference, key } = this.#arrays.get(extent) as VectorPlace;
    return { reference: this.#b.access(reference, index), key };
  }

  /** Where a temporary, an address or an output is kept while control flow divides and joins. */
  home(register: Register): VectorPlace {
    const external = register.file === 'OUT' && this.external(register);
    if (external) return external;
    const key = registerName(register);
    const name = register.file.toLowerCase() + register.index;
    const place = this.#places.get(key) ?? {
      reference: this.add({ name, type: this.#type(key, register.file), storage: 'private' }),
      key,
    };
    this.#places.set(key, place);
    return place;
  }

  /** The lanes of a register that the program cannot write. */
  input(register: Register): LaneValue[] {
    if (register.file === 'IMM')
      return splitLanes(this.#b.constant(numericType('int', 4), this.#program.immediates[register.index].words));
    const place = this.external(register);
    const { parts = '', qualifiers } = this.binding(register);
    return place ? this.load(place) : this.builtIns.read(parts, qualifiers);
  }

  load({ reference, key }: VectorPlace): LaneValue[] {
    const value = this.#b.load(reference);
    return this.flow.cellsOf(key).map((origin, index) => ({ value, index, origin }));
  }

  /** `lanes[i]` goes to lane `targets[i]`. */
  store({ reference, key }: VectorPlace, lanes: readonly LaneValue[], targets: readonly number[]): void {
    if (targets.length === 0) return;
    this.#record(key, lanes, targets);
    this.#b.store(reference, joinLanes(this.#b, lanes, shapeOf(reference).scalar), targets);
  }

  #record(key: string, lanes: readonly LaneValue[], targets: readonly number[]): void {
    const cells = this.flow.cellsOf(key);
    lanes.forEach((lane, place) => {
      if (lane.origin) cells[targets[place]].sources.push(lane.origin);
      this.flow.storesBits ||= !survivesAsFloat(this.#b, lane);
    });
  }
}
