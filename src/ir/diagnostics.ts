// Places in the user's text, and the messages that point at them.

export interface Diagnostic {
  severity: 'error' | 'warning';
  /** The cause, then after a semicolon what would work. */
  message: string;
  fileName?: string;
  line: number;
  column: number;
  /** The text of the line that the message points at. */
  sourceLine?: string;
}

/** A place in a source file. Tokens have this shape, so most spans cost no allocation. */
export interface Span {
  readonly file: SourceFile;
  readonly offset: number;
  readonly usage?: Usage;
}

/**
 * What the source asks for at a place. A constructor is a `call`, and a `conversion` is an implicit one. An
 * `instruction` goes by its name alone, and so does a function of WGSL, whose types the IR would misspell.
 */
export interface Usage {
  readonly form: 'operator' | 'call' | 'conversion' | 'instruction';
  /** As the source spells it. For a conversion, the type that it gives. */
  readonly name: string;
  /** Those of the operands, before any is converted. */
  readonly types: readonly { readonly name: string }[];
}

interface Renumbering {
  offset: number;
  line: number;
  fileName: string | undefined;
}

const LONGEST_EXCERPT = 160;
const MOST_ERRORS = 50;
const MOST_WARNINGS = 100;

function countUpTo(sorted: readonly number[], limit: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class SourceFile {
  /** Without a byte-order mark, and with every line end as LF. */
  readonly text: string;
  readonly name: string | undefined;
  readonly #renumberings: Renumbering[] = [];
  #lineStarts: number[] | undefined;

  constructor(text: string, name?: string) {
    this.text = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
    this.name = name;
  }

  /** Gives the line that starts at `offset` a new number, as `#line` does. Calls come in the order of the text. */
  renumber(offset: number, line: number, fileName?: string): void {
    this.#renumberings.push({ offset, line, fileName: fileName ?? this.#renumberings.at(-1)?.fileName });
  }

  locate(offset: number): Pick<Diagnostic, 'fileName' | 'line' | 'column' | 'sourceLine'> {
    this.#lineStarts ??= [0, ...Array.from(this.text.matchAll(/\n/g), (match) => match.index + 1)];
    const physical = countUpTo(this.#lineStarts, offset);
    const start = this.#lineStarts[physical - 1];
    const end = (this.#lineStarts[physical] ?? this.text.length + 1) - 1;
    const moved = this.#renumberings.findLast((renumbering) => renumbering.offset <= offset);
    const fileName = moved?.fileName ?? this.name;
    return {
      ...(fileName !== undefined && { fileName }),
      line: moved ? moved.line + physical - countUpTo(this.#lineStarts, moved.offset) : physical,
      column: offset - start + 1,
      sourceLine: this.text.slice(start, end),
    };
  }
}

/** For what has no place of its own, such as a wrong option. */
export const nowhere: Span = { file: new SourceFile(''), offset: 0 };

export function formatDiagnostic({ severity, message, fileName, line, column, sourceLine }: Diagnostic): string {
  const heading = `${fileName ?? 'shader'}:${line}:${column}: ${severity}: ${message}`;
  if (!sourceLine) return heading;
  const start = Math.max(0, Math.min(column - LONGEST_EXCERPT / 2, sourceLine.length - LONGEST_EXCERPT));
  // A control character in the user's text must not reach a terminal as a command.
  const excerpt = sourceLine.slice(start, start + LONGEST_EXCERPT).replace(/(?!\t)\p{Cc}/gu, ' ');
  return `${heading}\n  ${excerpt}\n  ${excerpt.slice(0, column - 1 - start).replace(/[^\t]/g, ' ')}^`;
}

/** The only thing that a bad shader throws. */
export class CompileError extends Error {
  override readonly name = 'CompileError';
  readonly diagnostics: Diagnostic[];

  constructor(diagnostics: Diagnostic[]) {
    super(diagnostics.map(formatDiagnostic).join('\n'));
    this.diagnostics = diagnostics;
  }

  /** `lowbeam` and `lowbeam/core` each have a copy of this class, and a program may catch with either. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: a subclass must go on testing for itself
    if (this !== CompileError) return Object.prototype.isPrototypeOf.call(this.prototype, value as object);
    return value instanceof Error && value.name === 'CompileError' && 'diagnostics' in value;
  }
}

/** Collects the messages of one compile. The same message at the same place is kept once. */
export class Report {
  readonly diagnostics: Diagnostic[] = [];
  #errors = 0;

  get failed(): boolean {
    return this.#errors > 0;
  }

  /** Records an error and goes on, so that one run finds several. Throws once there are too many to read. */
  error(span: Span, message: string): void {
    if (this.#add('error', span, message) && ++this.#errors >= MOST_ERRORS) this.throwIfFailed();
  }

  /** Records an error that nothing can follow, such as a limit passed. */
  fail(span: Span, message: string): never {
    this.error(span, message);
    throw new CompileError(this.diagnostics);
  }

  warn(span: Span, message: string): void {
    if (this.diagnostics.length < MOST_WARNINGS) this.#add('warning', span, message);
  }

  /** Takes over the messages of a step that ran with a report of its own. */
  include({ diagnostics }: Report): void {
    for (const diagnostic of diagnostics) if (this.#keep(diagnostic) && diagnostic.severity === 'error') this.#errors++;
  }

  throwIfFailed(): void {
    if (this.failed) throw new CompileError(this.diagnostics);
  }

  #add(severity: Diagnostic['severity'], span: Span, message: string): boolean {
    return this.#keep({ severity, message, ...span.file.locate(span.offset) });
  }

  #keep(diagnostic: Diagnostic): boolean {
    const repeats = (other: Diagnostic): boolean =>
      other.message === diagnostic.message &&
      other.line === diagnostic.line &&
      other.column === diagnostic.column &&
      other.fileName === diagnostic.fileName;
    if (this.diagnostics.some(repeats)) return false;
    this.diagnostics.push(diagnostic);
    return true;
  }
}
