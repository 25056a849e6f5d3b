// Collects TGSI instructions, with the immediates and the scratch registers that they need.

/** What a lane holds where a listing says that it does not matter, so that a result which depends on it shows. */
const JUNK = '12345.0';

const CONSTANT_PICKS = new Map([
  ['0', '0.0'],
  ['1', '1.0'],
  ['h', '0.5'],
  ['_', JUNK],
]);

export class TgsiWriter {
  readonly #lines: string[] = [];
  readonly #immediates = new Map<string, string>();
  readonly #scratch = new Map<string, string>();
  readonly #firstScratch: number;

  constructor(firstScratch: number) {
    this.#firstScratch = firstScratch;
  }

  emit(opcode: string, ...operands: string[]): void {
    this.#lines.push(`${opcode} ${operands.join(', ')}`);
  }

  /** A register with this number in every lane. */
  number(value: string | number): string {
    const name = this.#immediates.get(`${value}`) ?? `IMM[${this.#immediates.size}]`;
    this.#immediates.set(`${value}`, name);
    return name;
  }

  /** The temporary that is kept for one purpose. */
  scratch(purpose: string): string {
    const name = this.#scratch.get(purpose) ?? `TEMP[${this.#firstScratch + this.#scratch.size}]`;
    this.#scratch.set(purpose, name);
    return name;
  }

  /**
   * Fills `lanes` of a register from a swizzle such as `x-y0_`, whose letters may each have a sign. `registerFor`
   * gives the register behind a letter.
   */
  gather(
    into: string,
    lanes: string,
    swizzle: string,
    registerFor: (letter: string) => string,
    { absolute = false, negate = false } = {},
  ): void {
    (swizzle.match(/-?./g) ?? []).forEach((pick, position) => {
      const letter = pick.slice(-1);
      const constant = CONSTANT_PICKS.get(letter);
      const value = constant ? this.number(constant) : `${registerFor(letter)}.${letter.repeat(4)}`;
      const sign = negate !== pick.startsWith('-') ? '-' : '';
      this.emit('MOV', `${into}.${lanes[position]}`, sign + (absolute ? `|${value}|` : value));
    });
  }

  /** The whole program, after the given header and declarations. */
  text(declarations: readonly string[]): string {
    return [
      ...declarations,
      ...Array.from(this.#scratch.values(), (name) => `DCL ${name}`),
      ...Array.from(this.#immediates, ([value, name]) => `${name} FLT32 {${Array(4).fill(value).join(', ')}}`),
      ...this.#lines,
      'END',
    ].join('\n');
  }
}
