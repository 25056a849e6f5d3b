// Parses an ARB_vertex_program or ARB_fragment_program, and holds it to every rule of its specification but the
// limits on resources. The result is in TGSI's terms, and each declaration's semantic is the binding's full name.

import type { Source } from '../../api/options.ts';
import { type Report, SourceFile, type Span } from '../../ir/diagnostics.ts';
import type { Opcode } from '../../ir/instruction-set.ts';
import { opcodeInfo } from '../../ir/instruction-set.ts';
import {
  type Destination,
  type Instruction,
  ONE,
  type Operand,
  type Register,
  type RegisterProgram,
  ZERO,
} from '../../ir/registers.ts';
import { using } from '../../ir/usage.ts';
import { MOST_REGISTERS, Scanner } from '../assembly/scanner.ts';
import { readBindings } from './binding-names.ts';
import { EPILOGUES, objectionTo } from './program-options.ts';
import { type Parameter, Symbols, type SymbolValue } from './symbols.ts';

const IN_BOTH_STAGES =
  'ABS|ADD|DP3|DP4|DPH|DST|EX2|FLR|FRC|LG2|LIT|MAD|MAX|MIN|MOV|MUL|POW|RCP|RSQ|SGE|SLT|SUB|SWZ|XPD';

const OPCODES: Record<string, RegExp> = {
  vertex: new RegExp(`^(${IN_BOTH_STAGES}|ARL|EXP|LOG)$`),
  fragment: new RegExp(`^(KIL|(${IN_BOTH_STAGES}|CMP|COS|LRP|SCS|SIN|TEX|TXB|TXP)(_SAT)?)$`),
};

const KEYWORDS: Record<string, RegExp> = {
  vertex: /^(ADDRESS|ALIAS|ATTRIB|END|OPTION|OUTPUT|PARAM|TEMP|program|result|state|vertex)$/,
  fragment: /^(ALIAS|ATTRIB|END|OPTION|OUTPUT|PARAM|TEMP|fragment|program|result|state|texture)$/,
};

/** The lanes that an opcode leaves undefined are best left alone. */
const DEFINED_LANES = new Map([
  ['XPD', 7],
  ['SCS', 3],
]);

const BLANK = /\s+|#[^\n]*/y;
const NUMBER = /(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:e[-+]?\d+)?/iy;
const IDENTITY = [0, 1, 2, 3];
const MOST_TEXTURE_UNITS = 32;
const MOST_ELEMENTS = 4 * MOST_REGISTERS;

class Parser {
  readonly program: RegisterProgram;
  readonly #symbols: Symbols;
  readonly #report: Report;
  readonly #units = new Set<number>();
  #elements = 0;
  #text: Scanner;
  /** While the text that an option stands for is read, the place of that option. */
  #option: Span | undefined;

  constructor({ source, fileName, stage: wanted }: Source, report: Report) {
    const text = new Scanner(new SourceFile(source, fileName), report, BLANK);
    const { span } = text;
    const header = text.match(/!!ARB[vf]p1\.0/y) ?? text.expected('the header !!ARBvp1.0 or !!ARBfp1.0');
    const stage = header.includes('v') ? 'vertex' : 'fragment';
    text.requireStage(stage, wanted, span);
    this.program = { stage, properties: [], declarations: [], immediates: [], instructions: [], span };
    this.#symbols = new Symbols(this.program);
    this.#report = report;
    this.#text = text;
  }

  /** Whatever follows END is ignored. */
  parse(expandsOptions: boolean): void {
    const text = this.#text;
    const { properties, stage } = this.program;
    const places: Span[] = [];
    while (text.match(/OPTION\b/y)) {
      const { span } = text;
      const option = text.word("an option's name");
      const objection = objectionTo(option, stage, properties);
      if (objection) text.fail(objection, span);
      if (!properties.includes(option)) places[properties.push(option) - 1] = span;
      text.expect(';');
    }
    while (text.peek() !== 'END') this.#statement();
    for (const [place, option] of expandsOptions ? properties.entries() : []) {
      this.#text = new Scanner(new SourceFile(EPILOGUES.get(option) ?? ''), this.#report, BLANK);
      this.#option = places[place];
      this.#symbols.names = new Map();
      while (!this.#text.atEnd) this.#statement();
    }
  }

  get #span(): Span {
    return this.#option ?? this.#text.span;
  }

  #has(option: string): boolean {
    return this.program.properties.some((property) => property.endsWith(option));
  }

  #statement(): void {
    const text = this.#text;
    const span = this.#span;
    const { stage } = this.program;
    const word = text.word('an instruction, a declaration or END');
    if (word === 'TEMP' || (word === 'ADDRESS' && stage === 'vertex')) {
      text.list(() => this.#declare(() => this.#symbols.allocate(text, word === 'TEMP' ? word : 'ADDR', span)));
    } else if (/^(ALIAS|ATTRIB|OUTPUT|PARAM)$/.test(word)) this.#declare(() => this.#initializer(word));
    else if (OPCODES[stage].test(word)) this.#instruction(word, using(span, 'instruction', word));
    else if (word === 'OPTION') text.fail('an OPTION must come before all else; move it up', span);
    else text.fail(`'${word}' is no instruction of an ARB ${stage} program; see docs/assembly.md`, span);
    text.expect(';');
  }

  #declare(read: () => SymbolValue): void {
    const text = this.#text;
    const { span } = text;
    const { names } = this.#symbols;
    const name = text.match(/[a-z_$][\w$]*/iy) ?? text.expected('a name');
    if ([OPCODES, KEYWORDS].some((words) => words[this.program.stage].test(name)))
      text.fail(`'${name}' is a reserved word; choose another name`, span);
    if (names.has(name)) text.fail(`'${name}' is declared already; choose another name`, span);
    names.set(name, read());
  }

  #initializer(keyword: string): SymbolValue {
    const text = this.#text;
    if (keyword === 'PARAM' && text.accept('[')) return this.#array();
    text.expect('=');
    const span = this.#span;
    if (keyword === 'ALIAS') return this.#named();
    if (keyword === 'PARAM') return this.#symbols.bind(text, this.#parameters(false)[0], span);
    return this.#binding(keyword === 'OUTPUT' ? 'result' : this.program.stage);
  }

  #array(): SymbolValue {
    const text = this.#text;
    const { span } = text;
    const size = text.peek(/\d/y) ? text.integer("an array's size", MOST_REGISTERS) : undefined;
    for (const punctuation of ']={') text.expect(punctuation);
    const elements: Parameter[] = [];
    text.list(() => {
      const at = text.span;
      for (const element of this.#parameters(true)) {
        elements.push(element);
        if (++this.#elements > MOST_ELEMENTS)
          text.fail(`the arrays have over ${MOST_ELEMENTS} elements in all; declare fewer`, span);
        if (typeof element === 'string') this.#symbols.bind(text, element, at);
      }
    });
    text.expect('}');
    if ((size ?? elements.length) !== elements.length)
      text.fail(`the array's size is ${size}, but it is given ${elements.length} vectors; make them agree`, span);
    return { elements };
  }

  #named(): SymbolValue {
    const text = this.#text;
    const { span } = text;
    const name = text.word('a name');
    return this.#symbols.names.get(name) ?? text.fail(`'${name}' is not declared; declare it before this`, span);
  }

  #binding(root: string): Register {
    const text = this.#text;
    const span = this.#span;
    if (text.peek() !== root) text.expected(`a binding that starts with '${root}'`);
    if (text.peek(/result\s*\.\s*color\s*\[/y) && !this.#has('draw_buffers'))
      text.fail('result.color takes no number here; in a fragment program, add OPTION ARB_draw_buffers');
    const [name] = readBindings(text, this.program.stage, false);
    if (!this.#option) this.#symbols.checkAttribute(text, name, span);
    if (name === 'result.position' && this.#has('position_invariant') && !this.#option)
      text.fail('with ARB_position_invariant a program has no result.position; remove one of them', span);
    return this.#symbols.bind(text, name, span);
  }

  #number(): number {
    const text = this.#text;
    const sign = text.match(/[-+]/y) === '-' ? -1 : 1;
    return sign * Number(text.match(NUMBER) ?? text.expected('a number'));
  }

  /** A number fills all four lanes, and braces give the first few of (0, 0, 0, 1). */
  #parameters(many: boolean): Parameter[] {
    const text = this.#text;
    const { span } = text;
    if (text.peek(/(state|program)\b/y)) return readBindings(text, this.program.stage, many);
    if (text.peek(/[a-z_$]/iy)) text.expected("a constant, or a binding that starts with 'state' or 'program'");
    if (!text.accept('{')) return [new Array(4).fill(this.#number())];
    const lanes = text.list(() => this.#number());
    if (lanes.length > 4) text.fail('a vector has four lanes; give at most four numbers', span);
    text.expect('}');
    return [[0, 0, 0, 1].map((lane, index) => lanes[index] ?? lane)];
  }

  #source(): Register {
    const text = this.#text;
    const span = this.#span;
    const { stage } = this.program;
    const name = text.peek(/[a-z_$][\w$]*/iy);
    if (name === stage || (name === 'result' && this.#option)) return this.#binding(name);
    if (name === 'result') text.fail('a result cannot be read; keep its value in a TEMP');
    if (!name && !text.peek(/[\d.{]/y)) text.expected('an operand');
    if (!name || name === 'state' || name === 'program')
      return this.#symbols.bind(text, this.#parameters(false)[0], span);
    const meaning = this.#named();
    if (!('elements' in meaning)) {
      if (meaning.file === 'OUT' || meaning.file === 'ADDR')
        text.fail(`'${name}' cannot be read as an operand; keep its value in a TEMP`, span);
      if (text.peek(/\[/y)) text.fail(`'${name}' is no array; remove the index`);
      return meaning;
    }
    if (!text.accept('[')) text.fail(`'${name}' is an array; give it an index`, span);
    let register: Register;
    if (text.peek(/\d/y)) {
      const index = text.integer(`an index of '${name}'`, meaning.elements.length - 1);
      register = this.#symbols.bind(text, meaning.elements[index], span);
    } else {
      const indirect = { ...this.#address(), lane: 0 };
      const sign = text.match(/[-+]/y);
      const offset = sign ? text.integer('an offset', MOST_REGISTERS - 1) : 0;
      const first = this.#symbols.indexed(text, meaning, span);
      register = { ...first, index: first.index + (sign === '-' ? -offset : offset), indirect };
    }
    text.expect(']');
    return register;
  }

  #address(): Register {
    const text = this.#text;
    const { span } = text;
    const meaning = this.#named();
    if ('elements' in meaning || meaning.file !== 'ADDR')
      return text.fail('this is no address register; in a vertex program, declare one with ADDRESS', span);
    if (!text.match(/\.\s*x\b/y)) text.fail("an address register has only the lane x; write '.x' after it");
    return meaning;
  }

  /** xyzw, or in a fragment program rgba if that is what `letters` starts with. */
  #alphabet(letters: string): string {
    return this.program.stage === 'fragment' && /^[rgba]/.test(letters) ? 'rgba' : 'xyzw';
  }

  #lanes(letters: string, span: Span): number[] {
    const alphabet = this.#alphabet(letters);
    const lanes = [...letters].map((letter) => alphabet.indexOf(letter));
    if (lanes.includes(-1)) this.#text.fail(`'${letters}' is no swizzle; use only the letters of ${alphabet}`, span);
    return lanes;
  }

  #operand(opcode: string, isScalar: boolean): Operand {
    const text = this.#text;
    const negate = text.match(/[-+]/y) === '-' ? 15 : 0;
    const register = this.#source();
    const { span } = text;
    const lanes = text.accept('.') ? this.#lanes(text.word('a swizzle'), span) : IDENTITY;
    if (isScalar && lanes.length > 1) text.fail(`${opcode} takes a scalar; pick one lane, as with '.x'`, span);
    if (lanes.length !== 1 && lanes.length !== 4)
      text.fail('a swizzle has one letter or four; add or remove some', span);
    const swizzle = IDENTITY.map((lane) => lanes[lane] ?? lanes[0]);
    // ARB's RSQ takes the magnitude, which TGSI's does not.
    return { ...register, swizzle, absolute: opcode === 'RSQ', negate: opcode === 'RSQ' ? 0 : negate };
  }

  #extendedOperand(): Operand {
    const text = this.#text;
    const register = this.#source();
    const { span } = text;
    let negate = 0;
    const picks = IDENTITY.map((lane) => {
      text.expect(',');
      if (text.match(/[-+]/y) === '-') negate |= 1 << lane;
      return text.match(/[01xyzwrgba]\b/y) ?? text.expected('0, 1 or the letter of a lane');
    });
    const lanes = this.#lanes(picks.join('').replace(/\d/g, ''), span);
    const swizzle = picks.map((pick) => (pick === '0' ? ZERO : pick === '1' ? ONE : (lanes.shift() as number)));
    return { ...register, swizzle, absolute: false, negate };
  }

  #destination(opcode: string): Destination {
    const text = this.#text;
    if (opcode === 'ARL') return { ...this.#address(), mask: 1 };
    const { span } = text;
    const register = text.peek() === 'result' ? this.#binding('result') : this.#named();
    if ('elements' in register || !/TEMP|OUT/.test(register.file))
      return text.fail('this cannot be written; write to a TEMP or a result', span);
    const letters = text.accept('.') ? text.word('a write mask') : 'xyzw';
    return { ...register, mask: text.mask(letters, this.#alphabet(letters), span) & (DEFINED_LANES.get(opcode) ?? 15) };
  }

  #instruction(word: string, span: Span): void {
    const text = this.#text;
    const [name, saturate] = word.split('_');
    const opcode = name === 'KIL' ? 'KILL_IF' : name === 'SWZ' ? 'MOV' : (name as Opcode);
    const { results, operands, samples } = opcodeInfo(opcode);
    text.requireRoom(this.program.instructions);
    const destinations = results.map(() => this.#destination(name));
    const sources = operands.map(({ rows }, place) => {
      if (place + results.length) text.expect(',');
      if (samples && place) return this.#sampler();
      return name === 'SWZ' ? this.#extendedOperand() : this.#operand(name, rows === 1 || name === 'ARL');
    });
    const instruction: Instruction = { opcode, destinations, sources, saturate: !!saturate, span };
    if (samples) {
      text.expect(',');
      if (text.peek(/SHADOW/y) && !this.#has('shadow'))
        text.fail('a shadow target needs an option; add OPTION ARB_fragment_program_shadow');
      const target = text.match(/((SHADOW)?([12]D|RECT)|3D|CUBE)\b/y) ?? text.expected('a texture target, such as 2D');
      instruction.texture = { target };
    }
    this.program.instructions.push(instruction);
  }

  #sampler(): Operand {
    const text = this.#text;
    const { span } = text;
    if (!text.match(/texture\b/y)) text.expected('a texture unit, such as texture[0]');
    const isNumbered = text.accept('[');
    const index = isNumbered ? text.integer('a texture unit', MOST_TEXTURE_UNITS - 1) : 0;
    if (isNumbered) text.expect(']');
    if (!this.#units.has(index)) this.program.declarations.push({ file: 'SAMP', first: index, last: index, span });
    this.#units.add(index);
    return { file: 'SAMP', index, swizzle: IDENTITY, absolute: false, negate: 0 };
  }
}

/** With `expandsOptions`, the fog and the position that options ask for become instructions. */
export function parseArb(source: Source, report: Report, expandsOptions = true): RegisterProgram {
  const parser = new Parser(source, report);
  parser.parse(expandsOptions);
  return parser.program;
}
