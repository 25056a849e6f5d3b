// Runs the directives of one source and expands its macros. It gives the tokens that the parser reads, closed by an
// `end` token, and leaves the version and the extensions in the Dialect.

import type { Options } from '../../../api/options.ts';
import { type Report, SourceFile, type Span } from '../../../ir/diagnostics.ts';
import { limits } from '../../../ir/limits.ts';
import { WEBGL, WEBGL1 } from '../../opengl/availability.ts';
import type { Dialect } from '../dialect/dialect.ts';
import { evaluateDirective } from './directive-expression.ts';
import { END, Lexicon } from './lexemes.ts';
import { Lexer } from './lexer.ts';
import { Macros, spell } from './macros.ts';
import type { RawToken } from './tokens.ts';
import { isName, TokenList } from './tokens.ts';

interface Conditional {
  readonly span: Span;
  /** `waiting` has found no true branch yet, and `done` has passed it or lies in a skipped branch. */
  state: 'taking' | 'waiting' | 'done';
  hasElse: boolean;
}

interface OpenFile {
  readonly lexer: Lexer;
  readonly conditionals: Conditional[];
  /** The value of `__FILE__`. */
  number: number;
}

/** A host that adds to a shader's text at run time, when a compile ahead of time is over. */
export interface PreprocessingHost {
  /** The macros that it may define. */
  readonly macros: RegExp;
  readonly macroAdvice: string;
  /** What `#include` stands for if the `include` option finds nothing. */
  readonly chunks: ReadonlyMap<string, string>;
  readonly chunkAdvice: string;
}

export class Preprocessor {
  readonly report: Report;
  readonly dialect: Dialect;
  readonly macros: Macros;
  readonly lexicon = new Lexicon();
  /** Where `#pragma STDGL invariant(all)` stands, if it does. */
  invariantAll: Span | undefined;
  /** What `__VERSION__` gives if the source has no `#version` of its own. */
  hostVersion: number | undefined;
  host: PreprocessingHost | undefined;
  /** The names that the source has undefined, and so settled for itself. */
  readonly #undefined = new Set<string>();
  readonly #options: Partial<Options>;
  readonly #output = new TokenList();
  readonly #files: OpenFile[] = [];
  readonly #includedOnce = new Set<string | undefined>();
  #length = 0;
  #hasDirectives = false;
  #hasVersion = false;
  /** Set while the text is for another stage, in a file that holds several. */
  #isForOtherStage = false;
  /** If set, `#pragma stage` divides the text, and this is the stage to read. */
  stage: string | undefined;
  /** How many braces are open after the first `scanned` tokens of the output. */
  readonly #braces = { scanned: 0, open: 0 };

  constructor(dialect: Dialect, options: Partial<Options>, report: Report) {
    this.report = report;
    this.dialect = dialect;
    this.#options = options;
    this.macros = new Macros(report, dialect, this.lexicon, (name) => this.#predefined(name));
  }

  /** Defines a macro as `-D` does. The name may have parameters. */
  define(name: string, value: string): void {
    const lexer = new Lexer(
      new SourceFile(`${name} ${`${value}`.replaceAll('\n', ' ')}`, 'defines'),
      this.lexicon,
      this.report,
    );
    const first = lexer.next();
    if (!isName(first)) this.report.fail(first, `'${name}' in the 'defines' option is not a macro's name`);
    this.macros.define(first, lexer.restOfLine());
  }

  run(file: SourceFile): TokenList {
    const { lexer } = this.#open(file, { file, offset: 0 });
    this.macros.expand({ read: () => this.#read(), copyPlain: () => this.#copyPlain() }, this.#output);
    this.#output.push(lexer);
    return this.#output;
  }

  get #current(): OpenFile {
    return this.#files[this.#files.length - 1];
  }

  #open(file: SourceFile, span: Span): OpenFile {
    this.#length += file.text.length;
    if (this.#length > limits.sourceLength)
      this.report.fail(span, `the shader is longer than the limit of ${limits.sourceLength} characters`);
    this.#files.push({ lexer: new Lexer(file, this.lexicon, this.report), conditionals: [], number: 0 });
    return this.#current;
  }

  #predefined(name: RawToken): number | undefined {
    const { text } = name;
    const { dialect } = this;
    if (text === '__LINE__') return name.file.locate(name.offset).line;
    if (text === '__FILE__') return this.#current.number;
    if (text === '__VERSION__') return this.hostVersion ?? dialect.version;
    const defined =
      (text === 'GL_ES' && dialect.es) ||
      (text === 'GL_FRAGMENT_PRECISION_HIGH' && dialect.has('130 100')) ||
      (text === 'GL_core_profile' && dialect.has('150 -')) ||
      (text === 'GL_compatibility_profile' && dialect.has('150 -') && dialect.has('- - ARB_compatibility')) ||
      (text.startsWith('GL_') && dialect.advertises(text.slice(3)));
    return defined ? 1 : undefined;
  }

  get #isSkipping(): boolean {
    const { conditionals } = this.#current;
    return (
      this.#isForOtherStage || (conditionals.length > 0 && conditionals[conditionals.length - 1].state !== 'taking')
    );
  }

  #copyPlain(): void {
    const { lexer } = this.#current;
    if (!this.#isSkipping) this.macros.spend(lexer, lexer.copyPlain(this.#output, this.macros.allowance));
  }

  /** The next token outside directives and skipped branches. */
  #read(): RawToken | undefined {
    for (;;) {
      const { lexer, conditionals } = this.#current;
      const token = lexer.next();
      const skipping = this.#isSkipping;
      this.macros.spend(token, 1);
      if (token.lexeme === END) {
        const unclosed = conditionals.pop();
        if (unclosed) this.report.fail(unclosed.span, "this conditional never ends; add '#endif'");
        if (this.#files.length === 1) return undefined;
        this.#files.pop();
      } else if (token.gap === 'line' && token.text === '#') {
        const [name, ...rest] = lexer.restOfLine();
        this.macros.spend(token, rest.length);
        if (this.stage && name?.text === 'pragma' && rest[0]?.text === 'stage')
          this.#isForOtherStage = rest[1]?.text !== this.stage;
        else if (name && !this.#conditional(name, rest, skipping) && !skipping) this.#directive(name, rest);
        this.#hasDirectives = true;
      } else if (!skipping) return token;
    }
  }

  /** Returns whether the directive was one of the `#if` family. */
  #conditional(directive: RawToken, rest: RawToken[], skipping: boolean): boolean {
    const { text } = directive;
    const { conditionals } = this.#current;
    const test = (): Conditional['state'] => {
      if (this.host) this.#warnOfHostMacros(rest, this.host);
      const holds = text.endsWith('def')
        ? this.macros.isDefined(this.#onlyName(directive, rest)) === (text === 'ifdef')
        : evaluateDirective(this, directive, this.macros.expandList(rest, true), 1)[0];
      return holds ? 'taking' : 'waiting';
    };
    if (text === 'if' || text === 'ifdef' || text === 'ifndef') {
      conditionals.push({ span: directive, state: skipping ? 'done' : test(), hasElse: false });
      return true;
    }
    if (text !== 'elif' && text !== 'else' && text !== 'endif') return false;
    const open = conditionals.at(-1) ?? this.report.fail(directive, `this '#${text}' has no '#if'`);
    if (text !== 'elif') this.#expectEnd(directive, rest[0]);
    if (text === 'endif') conditionals.pop();
    else {
      if (open.hasElse) this.report.fail(directive, `'#${text}' cannot follow '#else'`);
      open.hasElse = text === 'else';
      open.state = open.state !== 'waiting' ? 'done' : open.hasElse ? 'taking' : test();
    }
    return true;
  }

  #warnOfHostMacros(condition: RawToken[], { macros, macroAdvice }: PreprocessingHost): void {
    for (const token of this.macros.withBodies(condition)) {
      if (macros.test(token.text) && !this.macros.isDefined(token) && !this.#undefined.has(token.text))
        this.report.warn(condition[0], `'${token.text}' counts as undefined here, but ${macroAdvice}`);
    }
  }

  #expectEnd(directive: RawToken, extra: RawToken | undefined): void {
    if (extra) this.dialect.tolerate(extra, `'${extra.text}' has no meaning in this '#${directive.text}'; remove it`);
  }

  #macroName(directive: RawToken, name: RawToken | undefined): RawToken {
    return name && isName(name)
      ? name
      : this.report.fail(name ?? directive, `'#${directive.text}' needs a macro's name`);
  }

  #onlyName(directive: RawToken, rest: RawToken[]): RawToken {
    this.#expectEnd(directive, rest[1]);
    return this.#macroName(directive, rest[0]);
  }

  #directive(directive: RawToken, rest: RawToken[]): void {
    switch (directive.text) {
      case 'define': {
        const name = this.#macroName(directive, rest[0]);
        this.#checkOwnership(name, true);
        if (!this.macros.define(name, rest.slice(1)))
          this.dialect.tolerate(name, `macro '${name.text}' already has another definition; '#undef' it first`);
        break;
      }
      case 'undef': {
        const name = this.#onlyName(directive, rest);
        this.#checkOwnership(name, this.dialect.es);
        this.macros.undefine(name);
        this.#undefined.add(name.text);
        break;
      }
      case 'version':
        this.#version(directive, rest);
        break;
      case 'extension':
        this.#extension(directive, rest);
        break;
      case 'line':
        this.#line(directive, this.macros.expandList(rest));
        break;
      case 'pragma':
        this.#pragma(directive, rest.map(({ text }) => text).join(' '));
        break;
      case 'include':
        this.#include(directive, rest);
        break;
      case 'error':
        this.report.error(directive, `#error ${spell(rest)}`);
        break;
      default:
        this.report.error(directive, `there is no directive '#${directive.text}'`);
    }
  }

  #checkOwnership(name: RawToken, checksPrefix: boolean): void {
    const { text } = name;
    if (text === 'defined' || (text[0] === '_' && this.#predefined(name) !== undefined))
      this.report.error(name, `'${text}' is built in, and cannot be changed`);
    else if (checksPrefix && text.startsWith('GL_'))
      this.dialect.tolerate(name, "macro names that start with 'GL_' are reserved; choose another");
  }

  #version(directive: RawToken, [number, profile, extra]: RawToken[]): void {
    if (this.#hasVersion) this.report.fail(directive, "the shader already has a '#version'; remove one");
    if (this.#hasDirectives || this.#output.lexemes.length > 0)
      this.dialect.tolerate(directive, "only comments may come before '#version'; move it to the top");
    this.#hasVersion = true;
    // A preset's language already holds both of WebGL's.
    if (!this.#options.preset || !/^[13]00$/.test(number?.text)) {
      this.dialect.setVersion(number ?? directive, Number(number?.text), profile?.text);
      this.hostVersion = undefined;
    }
    if (!/^[1-9]\d*$/.test(number.text))
      this.report.warn(number, `a version is a decimal integer; write '#version ${Number(number.text)}'`);
    this.#expectEnd(directive, extra);
  }

  #extension(directive: RawToken, rest: RawToken[]): void {
    const { dialect, report } = this;
    const [, name, behavior] = /^(\w+) ?: ?(require|enable|warn|disable)$/.exec(spell(rest)) ?? [];
    if (!name) {
      report.error(
        directive,
        "expected '#extension NAME : require', with 'enable', 'warn' or 'disable' as other choices",
      );
      return;
    }
    if (this.#output.lexemes.length > 0 && !dialect.isVulkan) {
      const message = "'#extension' comes after the first declaration; move it to the top";
      // To enable what this version does not offer is never more than a warning, wherever it is asked.
      if (behavior === 'enable' && !dialect.advertises(name.slice(3))) report.warn(directive, message);
      else dialect.tolerate(directive, message, WEBGL1);
    }
    // The parser sees only the final state, so a late 'disable' must not take a feature from the code above it.
    const enable = (extension: string): void => {
      if (behavior !== 'disable' || this.#output.lexemes.length === 0)
        dialect.enable(extension, behavior !== 'disable');
    };
    if (name === 'all') {
      if (behavior === 'warn' || behavior === 'disable')
        dialect.extensions.forEach((extension) => {
          if (behavior === 'disable' || dialect.isPortable(extension)) enable(extension);
        });
      else report.error(rest[2], "'all' takes only 'warn' or 'disable'");
    } else if (name.startsWith('GL_') && dialect.extensions.has(name.slice(3))) {
      enable(name.slice(3));
      if (behavior === 'require') dialect.required.add(name.slice(3));
    } else {
      const message = `lowbeam does not have the extension ${name} in ${dialect.es ? 'GLSL ES' : 'desktop GLSL'}`;
      const advice = dialect.adviceOn(name);
      if (behavior === 'require') report.error(rest[0], message + (advice || `; guard its use with '#ifdef ${name}'`));
      else report.warn(rest[0], message + advice);
    }
  }

  #line(directive: RawToken, tokens: RawToken[]): void {
    const name = tokens.at(-1)?.lexeme.kind === 'string' ? tokens.pop()?.text.slice(1, -1) : undefined;
    const [line, number] = evaluateDirective(this, directive, tokens, 2);
    const { lexer } = this.#current;
    if (number !== undefined) this.#current.number = Number(number);
    // Before 3.30 the number is that of the directive's own line.
    if (lexer.lexeme !== END)
      lexer.file.renumber(lexer.nextLineOffset, Number(line) + (this.dialect.has('330 100') ? 0 : 1), name);
  }

  #pragma(directive: RawToken, text: string): void {
    if (text === 'once') this.#includedOnce.add(this.#identityOf(directive.file.name));
    const invariant = text === 'STDGL invariant ( all )';
    if (invariant) this.invariantAll = directive;
    if (!invariant && !/^(optimize|debug) \( (on|off) \)$/.test(text)) return;
    const braces = this.#braces;
    for (; braces.scanned < this.#output.lexemes.length; braces.scanned++) {
      const symbol = this.#output.lexemes[braces.scanned].text;
      braces.open += symbol === '{' ? 1 : symbol === '}' ? -1 : 0;
    }
    if (braces.open > 0)
      this.dialect.tolerate(directive, "this '#pragma' stands inside a function; move it out", WEBGL);
  }

  #identityOf(fileName: string | undefined): string | undefined {
    return fileName && (this.#options.identifyFile?.(fileName) ?? fileName);
  }

  #include(directive: RawToken, rest: RawToken[]): void {
    const { report } = this;
    const span = rest[0] ?? directive;
    const written = spell(isName(span) ? this.macros.expandList(rest) : rest);
    if (!/^("[^"]+"|<[^>]+>)$/.test(written)) report.fail(span, `expected '#include "path"' or '#include <path>'`);
    const path = written.slice(1, -1);
    const chunk = this.host?.chunks.get(path);
    const advice = "supply it through the 'include' option, or name its folder with -I";
    const found =
      this.#options.include?.(path, directive.file.name) ??
      (chunk === undefined ? undefined : { source: chunk, fileName: written }) ??
      report.fail(span, `cannot find '${path}'; ${advice}${this.host ? `; ${this.host.chunkAdvice}` : ''}`);
    if (this.#includedOnce.has(this.#identityOf(found.fileName))) return;
    // A file may come round a second time, since its include guard then ends the cycle.
    const names = this.#files.map(({ lexer }) => lexer.file.name);
    const [first, last] = [names.indexOf(found.fileName), names.lastIndexOf(found.fileName)];
    if (first !== last) {
      const cycle = names.slice(first, last + 1).join(' -> ');
      report.fail(span, `the includes form a cycle: ${cycle}; add '#pragma once'`);
    }
    if (names.length > limits.includeDepth)
      report.fail(span, `includes nest deeper than the limit of ${limits.includeDepth}`);
    this.#open(new SourceFile(found.source, found.fileName), span);
  }
}
