// Collects TGSI instructions, with the immediates and the scratch registers that they need.

import { letters, withModifiers } from '../../back/registers/print/spelling.ts';
import type { ZeroTest } from '../../back/registers/radeon/opcodes.ts';
import { UNUSED } from '../../back/registers/radeon/slots.ts';
import type { Opcode } from '../../ir/instruction-set.ts';
import { HALF, ONE, type Operand, ZERO } from '../../ir/registers.ts';
import type { FloatFormat } from '../../targets/float-format.ts';
import { FLOAT_32, largestIn, smallestIn } from '../../targets/float-format.ts';

/** What a lane holds where a listing says that it does not matter, so that a result which depends on it shows. */
const JUNK = '12345.0';

const CONSTANT_PICKS: Record<number, string> = { [ZERO]: '0.0', [ONE]: '1.0', [HALF]: '0.5', [UNUSED]: JUNK };

const COMPARING_OPCODES: Record<ZeroTest, Opcode> = { '==': 'SEQ', '!=': 'SNE', '<': 'SLT', '>': 'SGT', '>=': 'SGE' };

export class TgsiWriter {
  readonly #lines: string[] = [];
  readonly #immediates = new Map<string, string>();
  readonly #scratch = new Map<string, string>();
  readonly #firstScratch: number;
  #loopDepth = 0;

  constructor(firstScratch: number) {
    this.#firstScratch = firstScratch;
  }

  emit(opcode: string, ...operands: string[]): void {
    this.#lines.push(`${opcode} ${operands.join(', ')}`);
  }

  /** A register with this number in every lane. */
  number(value: string | number, type: 'FLT32' | 'UINT32' = 'FLT32'): string {
    const contents = `${type} {${Array(4).fill(value).join(', ')}}`;
    const name = this.#immediates.get(contents) ?? `IMM[${this.#immediates.size}]`;
    this.#immediates.set(contents, name);
    return name;
  }

  /** The temporary that is kept for one purpose. */
  scratch(purpose: string): string {
    const name = this.#scratch.get(purpose) ?? `TEMP[${this.#firstScratch + this.#scratch.size}]`;
    this.#scratch.set(purpose, name);
    return name;
  }

  /** Fills `lanes` of a register from an operand. `registerFor` gives the register behind a lane that it picks. */
  gather(
    into: string,
    lanes: readonly number[],
    { swizzle, absolute, negate }: Pick<Operand, 'swizzle' | 'absolute' | 'negate'>,
    registerFor: (lane: number) => string,
  ): void {
    swizzle.forEach((pick, position) => {
      const value =
        pick >= ZERO ? this.number(CONSTANT_PICKS[pick]) : `${registerFor(pick)}.${letters([pick]).repeat(4)}`;
      this.emit(
        'MOV',
        `${into}.${letters([lanes[position]])}`,
        withModifiers(value, absolute, negate & (1 << position)),
      );
    });
  }

  /** Gives 1 where a value compares so with zero, and 0 elsewhere. */
  compare(into: string, value: string, comparison: ZeroTest): void {
    this.emit(COMPARING_OPCODES[comparison], into, value, this.number(0));
  }

  /** Moves a value as a narrower format holds it, as `narrowFloat` does. */
  narrow(into: string, value: string, format: FloatFormat, rounding: 'cut' | 'nearest'): void {
    const [bits, test] = [this.scratch('narrow'), this.scratch('narrow test')];
    const dropped = 2 ** (FLOAT_32.fractionBits - format.fractionBits);
    const largest = this.number(largestIn(format));
    // Only finite numbers are clamped, and only for those is x - x zero.
    this.emit('ADD', test, value, `-${value}`);
    this.emit('SEQ', test, test, this.number(0));
    this.emit('MIN', bits, value, largest);
    this.emit('MAX', bits, bits, `-${largest}`);
    this.emit('CMP', bits, `-${test}`, bits, value);
    this.emit('SLT', test, `|${bits}|`, this.number(smallestIn(format)));
    this.emit('CMP', bits, `-${test}`, this.number(0), bits);
    const word = this.scratch('narrow word');
    this.emit('UADD', word, bits, this.number(rounding === 'cut' ? 0 : dropped / 2, 'UINT32'));
    this.emit('AND', word, word, this.number(2 ** 32 - dropped, 'UINT32'));
    this.emit('MUL', into, word, this.number(1));
  }

  /** Starts a loop that ends by itself after so many turns. */
  beginLoop(turns: number): void {
    const left = this.scratch(`turns ${++this.#loopDepth}`);
    this.emit('MOV', `${left}.x`, this.number(Math.min(turns + 1, Number.MAX_SAFE_INTEGER)));
    this.emit('BGNLOOP');
    this.emit('ADD', `${left}.x`, left, this.number(-1));
    this.breakUnless(`${left}.xxxx`);
  }

  breakUnless(condition: string): void {
    this.emit('IF', condition);
    for (const opcode of ['ELSE', 'BRK', 'ENDIF']) this.emit(opcode);
  }

  endLoop(): void {
    this.#loopDepth--;
    this.emit('ENDLOOP');
  }

  /** The whole program, after the given header and declarations. */
  text(declarations: readonly string[]): string {
    return [
      ...declarations,
      ...Array.from(this.#scratch.values(), (name) => `DCL ${name}`),
      ...Array.from(this.#immediates, ([contents, name]) => `${name} ${contents}`),
      ...this.#lines,
      'END',
    ].join('\n');
  }
}
