// Parses TGSI text, as Mesa prints it today and as it did before 2017. Old opcode names become today's.

import type { Source } from '../../api/options.ts';
import { type Report, SourceFile, type Span } from '../../ir/diagnostics.ts';
import { doubleToBits, floatToBits, splitBits } from '../../ir/ieee.ts';
import { isOpcode, opcodeInfo } from '../../ir/instruction-set.ts';
import type { Stage } from '../../ir/module.ts';
import type {
  Declaration,
  Destination,
  Immediate,
  Instruction,
  Operand,
  Register,
  RegisterFile,
  RegisterProgram,
} from '../../ir/registers.ts';
import { range } from '../../ir/types.ts';
import { using } from '../../ir/usage.ts';
import { TEXTURE_TARGET } from '../assembly/lift-lookups.ts';
import { MOST_REGISTERS, Scanner } from '../assembly/scanner.ts';

const STAGES = new Map<string, Stage>([
  ['VERT', 'vertex'],
  ['FRAG', 'fragment'],
]);

/** How many registers each file can have. */
const FILES = new Map([
  ...['TEMP', 'CONST', 'IMM'].map((file) => [file, MOST_REGISTERS] as const),
  ...['IN', 'OUT', 'SV', 'ADDR', 'SAMP', 'SVIEW'].map((file) => [file, 128] as const),
]);

const MOST_BUFFERS = 32;
const HIGHEST_LABEL = 2 ** 24;

const OLD_NAMES = new Map([
  ['KIL', 'KILL_IF'],
  ['KILP', 'KILL'],
]);

/** These have two sources and read neither, so a text may leave both out. */
const CONSTANT_COMPARISONS = new Set(['SFL', 'STR']);

/** The words of a declaration that are not its semantic. COLOR is both, and the semantic comes first. */
const QUALIFIER = /^(CONSTANT|LINEAR|PERSPECTIVE|CENTER|CENTROID|SAMPLE|LOCAL|INVARIANT|CYLWRAP_\w+)$/;

const REAL = /[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf|nan)/iy;

class Parser {
  readonly #text: Scanner;
  readonly #program: RegisterProgram;

  constructor(text: Scanner, wanted: Stage | undefined) {
    const { span } = text;
    this.#text = text;
    const stage =
      STAGES.get(this.#word('VERT or FRAG')) ??
      text.fail('lowbeam reads TGSI vertex and fragment shaders only; start the text with VERT or FRAG', span);
    text.requireStage(stage, wanted, span);
    this.#program = { stage, properties: [], declarations: [], immediates: [], instructions: [], span };
  }

  #word(what: string): string {
    return this.#text.word(what).toUpperCase();
  }

  parse(): RegisterProgram {
    const text = this.#text;
    const { instructions, properties } = this.#program;
    let end: number | undefined;
    let inSubroutine = false;
    while (!text.atEnd) {
      text.match(/\d+\s*:/y);
      const { span } = text;
      const word = this.#word('an instruction');
      if (end !== undefined && !inSubroutine && word !== 'BGNSUB')
        text.fail('only subroutines can follow END; move this before it', span);
      if (word === 'PROPERTY') properties.push(`${this.#word('a property')} ${this.#word("the property's value")}`);
      else if (word === 'DCL') this.#declaration(span);
      else if (word === 'IMM') this.#immediate(span);
      else if (word === 'END' && !inSubroutine) end = instructions.length;
      else instructions.push(this.#instruction(word, using(span, 'instruction', word)));
      if (word.endsWith('SUB') && word !== 'SUB') inSubroutine = word === 'BGNSUB';
    }
    if (end === undefined) return text.fail('the shader has no END; add one after its last instruction');
    // END takes a position in the text, but none in the list.
    for (const call of instructions) if (call.label !== undefined && call.label > end) call.label--;
    return this.#program;
  }

  #file(): RegisterFile {
    const text = this.#text;
    const { span } = text;
    const file = this.#word('a register');
    if (!FILES.has(file))
      text.fail(`'${file}' is no register file that lowbeam reads; use one of ${[...FILES.keys()].join(', ')}`, span);
    return file as RegisterFile;
  }

  #index(file: RegisterFile): number {
    return this.#text.integer(`the number of a ${file} register`, (FILES.get(file) as number) - 1);
  }

  /** One pair of brackets, or for a constant two, of which the first names its buffer. */
  #brackets<Item>(file: RegisterFile, read: () => Item, numberOf: (item: Item) => number): [Item, Item | undefined] {
    const text = this.#text;
    const { span } = text;
    const items: Item[] = [];
    do {
      text.expect('[');
      items.unshift(read());
      text.expect(']');
    } while (file === 'CONST' && items.length < 2 && text.peek(/\[/y));
    if (items.length > 1 && numberOf(items[1]) >= MOST_BUFFERS)
      text.fail(`there is no such constant buffer; use a number below ${MOST_BUFFERS}`, span);
    return [items[0], items[1]];
  }

  #mask(): number | undefined {
    const text = this.#text;
    const { span } = text;
    return text.accept('.') ? text.mask(this.#word('a write mask').toLowerCase(), 'xyzw', span) : undefined;
  }

  #declaration(span: Span): void {
    const text = this.#text;
    const file = this.#file();
    const readRange = (): number[] => [this.#index(file), ...(text.accept('..') ? [this.#index(file)] : [])];
    const [[first, last = first], [buffer] = []] = this.#brackets(file, readRange, ([number]) => number);
    if (last < first || file === 'IMM')
      text.fail(`this declares no register; give a rising range, of any file but IMM`, span);
    const words: string[] = [];
    const declaration: Declaration = { file, first, last, buffer, mask: this.#mask(), words, span };
    while (text.accept(',')) {
      const word = this.#word('a semantic or a qualifier');
      if (word === 'ARRAY') declaration.array = this.#arrayNumber() ?? text.expected("'('");
      else if (declaration.semantic || QUALIFIER.test(word) || !/IN|OUT|SV$/.test(file)) words.push(word);
      else {
        const isNumbered = text.accept('[');
        declaration.semantic = { name: word, index: isNumbered ? text.integer("a semantic's number", 255) : 0 };
        if (isNumbered) text.expect(']');
      }
    }
    this.#program.declarations.push(declaration);
  }

  #arrayNumber(): number | undefined {
    const text = this.#text;
    if (!text.accept('(')) return undefined;
    const number = text.integer("an array's number", MOST_REGISTERS);
    text.expect(')');
    return number;
  }

  #immediate(span: Span): void {
    const text = this.#text;
    const { immediates } = this.#program;
    if (text.accept('[')) {
      if (this.#index('IMM') !== immediates.length)
        text.fail(`immediates count up from 0; number this one ${immediates.length}`, span);
      text.expect(']');
    }
    if (immediates.length === MOST_REGISTERS) text.fail(`there are over ${MOST_REGISTERS} immediates; use fewer`, span);
    const type = (text.match(/(FLT|U?INT)(32|64)/iy) ?? text.expected('a type such as FLT32')).toUpperCase();
    text.expect('{');
    const words = text.list(() => this.#number(type)).flat();
    if (words.length !== 4)
      text.fail(`an immediate fills four lanes; give ${type.endsWith('64') ? 2 : 4} values`, span);
    text.expect('}');
    immediates.push({ type: type as Immediate['type'], words });
  }

  /** Hexadecimal digits are the value's bits, whatever its type. */
  #number(type: string): number[] {
    const text = this.#text;
    const { span } = text;
    const width = Number(type.slice(-2));
    const digits = text.match(type.startsWith('FLT') ? /0x[\da-f]+/iy : /0x[\da-f]+|[-+]?\d+/iy);
    if (!digits && type.startsWith('FLT')) {
      const value = Number((text.match(REAL) ?? text.expected('a number')).replace(/inf/i, 'Infinity'));
      return width === 32 ? [floatToBits(value)] : splitBits(doubleToBits(value));
    }
    const bits = BigInt((digits ?? text.expected('a whole number')).slice(0, 64));
    if (BigInt.asUintN(width, bits) !== bits && BigInt.asIntN(width, bits) !== bits)
      text.fail(`this number does not fit in ${width} bits; use a smaller one`, span);
    return splitBits(bits).slice(0, width / 32);
  }

  /** A number, or a lane of a register with a number added. */
  #subscript(file: RegisterFile): Pick<Register, 'index' | 'indirect'> {
    const text = this.#text;
    if (!text.peek(/[a-z]/iy)) return { index: this.#index(file) };
    const address = this.#file();
    const [index] = this.#brackets(address, () => this.#index(address), Number);
    const [lane] = this.#swizzle([1]);
    const sign = text.match(/[-+]/y);
    const offset = sign ? this.#index(file) : 0;
    return { index: sign === '-' ? -offset : offset, indirect: { file: address, index, lane } };
  }

  #register(): Register {
    const file = this.#file();
    const [{ index, indirect }, buffer] = this.#brackets(
      file,
      () => this.#subscript(file),
      (subscript) => subscript.index,
    );
    const array = this.#arrayNumber();
    return { file, index, indirect, buffer: buffer?.index, indirectBuffer: buffer?.indirect, array };
  }

  /** The last letter is repeated to make four. */
  #swizzle(lengths: readonly number[]): number[] {
    const text = this.#text;
    const { span } = text;
    const letters = text.accept('.') ? this.#word('a swizzle').toLowerCase() : 'xyzw'.slice(0, lengths[0]);
    if (!lengths.includes(letters.length) || /[^xyzw]/.test(letters))
      text.fail(`'${letters}' is no swizzle; write ${lengths[0]} of the letters x, y, z and w`, span);
    return range(4).map((lane) => 'xyzw'.indexOf(letters[Math.min(lane, letters.length - 1)]));
  }

  #destination(): Destination {
    const { span } = this.#text;
    const register = this.#register();
    if (!/TEMP|OUT|ADDR/.test(register.file))
      this.#text.fail(`${register.file} registers cannot be written; write to TEMP, OUT or ADDR`, span);
    return Object.assign(register, { mask: this.#mask() ?? 15 });
  }

  #operand(isSampler: boolean, lengths = [4, 1]): Operand {
    const text = this.#text;
    const { span } = text;
    const negate = text.accept('-') ? 15 : 0;
    const absolute = text.accept('|');
    const register = this.#register();
    if (isSampler ? register.file !== 'SAMP' : /SAMP|SVIEW/.test(register.file))
      text.fail(
        `${register.file} cannot stand here; name ${isSampler ? 'a sampler, such as SAMP[0]' : 'a value'}`,
        span,
      );
    const swizzle = this.#swizzle(lengths);
    if (absolute) text.expect('|');
    return Object.assign(register, { swizzle, absolute, negate });
  }

  #instruction(word: string, span: Span): Instruction {
    const text = this.#text;
    const [, stem, saturate, precise] = /^(.*?)(_SAT)?(_PRECISE)?$/.exec(word) as RegExpExecArray;
    const opcode = OLD_NAMES.get(stem) ?? stem;
    if (!isOpcode(opcode)) return text.fail(`'${stem}' is no opcode that lowbeam reads; see docs/assembly.md`, span);
    const { results, operands, samples } = opcodeInfo(opcode);
    text.requireRoom(this.#program.instructions);
    const count = results.length + operands.length;
    let place = 0;
    const next = <Item>(read: () => Item): Item => {
      if (place++ && !text.accept(',')) text.expected(`',' (${opcode} takes ${count} registers)`);
      return read();
    };
    const destinations = results.map(() => next(() => this.#destination()));
    const isBare = CONSTANT_COMPARISONS.has(opcode) && !text.peek(/,/y);
    const sources = isBare ? [] : operands.map(() => next(() => this.#operand(samples && place === count)));
    const instruction: Instruction = { opcode, destinations, sources, saturate: !!saturate, precise: !!precise, span };
    if (samples) {
      text.expect(',');
      if (!TEXTURE_TARGET.test(text.peek()?.toUpperCase() ?? '')) text.expected('a texture target, such as 2D');
      const target = this.#word('');
      const offsets = text.accept(',') ? text.list(() => this.#operand(false, [3, 4])) : undefined;
      instruction.texture = { target, offsets };
    }
    if (text.peek(/,/y)) text.fail(`${opcode} takes ${count} registers; remove the others`);
    const label = text.accept(':') ? text.integer('a label', HIGHEST_LABEL) : undefined;
    if (opcode === 'CAL') instruction.label = label;
    return instruction;
  }
}

export function parseTgsi({ source, fileName, stage }: Source, report: Report): RegisterProgram {
  return new Parser(new Scanner(new SourceFile(source, fileName), report, /\s+/y), stage).parse();
}
