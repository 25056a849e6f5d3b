// The names of an ARB program, and the registers that they and its bindings are given.

import type { Span } from '../../ir/diagnostics.ts';
import { floatToBits } from '../../ir/ieee.ts';
import type { Register, RegisterFile, RegisterProgram } from '../../ir/registers.ts';
import { MOST_REGISTERS, type Scanner } from '../assembly/scanner.ts';

/** A binding's name, or the lanes of a literal. */
export type Parameter = string | readonly number[];

export interface ParameterArray {
  readonly elements: readonly Parameter[];
  /** Its own run of registers, once it has been indexed through an address register. */
  indexed?: Register;
}

export type SymbolValue = Register | ParameterArray;

/** The generic attribute that a conventional one shares its storage with. */
const ALIASES = ['position', 'weight[0]', 'normal', 'color', 'color.secondary', 'fogcoord'];

function attributeNumber(name: string): number {
  const [, kind, index] = /(attrib|texcoord)\[(\d+)/.exec(name) ?? [];
  return kind ? Number(index) + (kind === 'attrib' ? 0 : 8) : ALIASES.indexOf(name.slice('vertex.'.length));
}

export class Symbols {
  names = new Map<string, SymbolValue>();
  readonly #program: RegisterProgram;
  readonly #counts = new Map<RegisterFile, number>();
  readonly #bound = new Map<string, Register>();
  readonly #attributes = new Map<number, string>();
  readonly #indexed = new Set<string>();
  #arrays = 0;

  constructor(program: RegisterProgram) {
    this.#program = program;
  }

  allocate(text: Scanner, file: RegisterFile, span: Span, binding?: string, array?: number): Register {
    const index = this.#counts.get(file) ?? 0;
    if (index === MOST_REGISTERS) text.fail(`the program needs over ${MOST_REGISTERS} registers; use fewer`, span);
    this.#counts.set(file, index + 1);
    const semantic = binding === undefined ? undefined : { name: binding, index: 0 };
    if (file !== 'IMM') this.#program.declarations.push({ file, first: index, last: index, array, semantic, span });
    return { file, index };
  }

  /** Equal bindings, and equal literals, share a register. */
  bind(text: Scanner, parameter: Parameter, span: Span): Register {
    const isLiteral = typeof parameter !== 'string';
    const words = isLiteral ? parameter.map(floatToBits) : [];
    const key = isLiteral ? words.join() : parameter;
    let register = this.#bound.get(key);
    if (register) return register;
    const file = isLiteral ? 'IMM' : /^(vertex|fragment)/.test(key) ? 'IN' : key.startsWith('result') ? 'OUT' : 'CONST';
    register = this.allocate(text, file, span, key);
    if (isLiteral) this.#program.immediates.push({ type: 'FLT32', words });
    this.#bound.set(key, register);
    return register;
  }

  checkAttribute(text: Scanner, name: string, span: Span): void {
    const number = name.startsWith('vertex') ? attributeNumber(name) : -1;
    const other = this.#attributes.get(number) ?? name;
    if (other !== name) text.fail(`${name} and ${other} share their storage; use only one of them`, span);
    if (number >= 0) this.#attributes.set(number, name);
  }

  /** The first register of an array that is indexed at run time. */
  indexed(text: Scanner, array: ParameterArray, span: Span): Register {
    if (array.indexed) return array.indexed;
    const number = ++this.#arrays;
    const registers = array.elements.map((element) => {
      if (typeof element !== 'string')
        return this.allocate(text, 'CONST', span, `{${element.join()}}`.replaceAll('Infinity', '1e39'), number);
      if (this.#indexed.has(element))
        text.fail(`${element} is twice in arrays that an address register indexes; bind it there only once`, span);
      this.#indexed.add(element);
      return this.allocate(text, 'CONST', span, element, number);
    });
    array.indexed = { ...registers[0], array: number };
    return array.indexed;
  }
}
