// Looks up what a register program declares, and which registers it indexes at run time.

import type { Report, Span } from '../../ir/diagnostics.ts';
import type { Declaration, Register, RegisterProgram } from '../../ir/registers.ts';
import { range } from '../../ir/types.ts';
import { registerName } from './structure.ts';

/** Consecutive registers that an index can reach. */
export interface Extent {
  readonly first: Register;
  count: number;
}

export const registersOf = ({ first, count }: Extent): Register[] =>
  range(count).map((offset) => ({ file: first.file, buffer: first.buffer, index: first.index + offset }));

const extentOf = ({ file, buffer, first, last }: Omit<Declaration, 'span'>): Extent => ({
  first: { file, buffer, index: first },
  count: last - first + 1,
});

/** The same for every register of one file, or of one constant buffer. */
const fileKey = (register: Pick<Register, 'file' | 'buffer'>): string => registerName({ ...register, index: 0 });

export class Declarations {
  /** In the order of declaration, by name. */
  readonly registers = new Map<string, { register: Register; declaration: Declaration }>();
  /** No two overlap. */
  readonly extents: Extent[] = [];
  readonly #extentOf = new Map<string, Extent>();
  readonly #report: Report;

  constructor(program: RegisterProgram, report: Report) {
    this.#report = report;
    const { immediates, span } = program;
    const literals: Declaration = { file: 'IMM', first: 0, last: immediates.length - 1, span };
    const declarations = [...program.declarations, literals];
    for (const declaration of declarations) {
      for (const register of registersOf(extentOf(declaration))) {
        const name = registerName(register);
        const earlier = this.registers.get(name)?.declaration;
        // Mesa declares the lanes of one input or output apart when it packs two varyings there.
        if (earlier && (earlier.mask ?? 15) & (declaration.mask ?? 15))
          report.fail(declaration.span, `${name} is declared twice; remove one declaration`);
        this.registers.set(name, { register, declaration: earlier ?? declaration });
      }
    }
    this.#findExtents(program, declarations);
  }

  find(register: Register): Declaration | undefined {
    return this.registers.get(registerName(register))?.declaration;
  }

  require(register: Register, span: Span): Declaration {
    const name = registerName(register);
    const help = register.file === 'IMM' ? 'add an IMM line for it' : `add 'DCL ${name}'`;
    return this.find(register) ?? this.#report.fail(span, `${name} is not declared; ${help}`);
  }

  /** The extent that holds the register, or that its index moves within. */
  extent(register: Register): Extent | undefined {
    if (this.extents.length === 0) return undefined;
    if (!register.indirect) return this.#extentOf.get(registerName(register));
    return this.#extentOf.get(`${register.file}(${register.array})`) ?? this.#extentOf.get(`all ${fileKey(register)}`);
  }

  /** An index stays within the array that it names. One that names none can reach the whole file. */
  #findExtents({ instructions }: RegisterProgram, declarations: readonly Declaration[]): void {
    const wanted = new Map<string, { register: Register; span: Span }>();
    const constantBuffers = new Set(declarations.flatMap(({ file, buffer = 0 }) => (file === 'CONST' ? buffer : [])));
    for (const { destinations, sources, span } of instructions) {
      for (const register of [...destinations, ...sources]) {
        if (!register.indirect || register.file === 'SAMP') continue;
        for (const buffer of register.indirectBuffer ? constantBuffers : [register.buffer]) {
          const key = register.array
            ? `${register.file}(${register.array})`
            : `all ${fileKey({ ...register, buffer })}`;
          wanted.set(key, { register: { ...register, buffer }, span });
        }
      }
    }
    for (const [key, { register, span }] of wanted) {
      const { file, buffer = 0, array } = register;
      if (array && wanted.has(`all ${fileKey(register)}`)) continue;
      const reached = declarations.filter(
        (other) =>
          other.file === file && (other.buffer ?? 0) === buffer && (!array || other.array === array) && other.last >= 0,
      );
      if (!reached.length) this.#report.fail(span, `no ${array ? `array ${key}` : file} is declared; add a DCL for it`);
      const first = Math.min(...reached.map((other) => other.first));
      const extent = extentOf({ file, buffer, first, last: Math.max(...reached.map((other) => other.last)) });
      this.extents.push(extent);
      for (const name of [key, ...registersOf(extent).map(registerName)]) this.#extentOf.set(name, extent);
    }
  }
}
