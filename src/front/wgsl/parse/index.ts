// Parses a module: its directives, and then its declarations.

import type { Report, SourceFile, Span } from '../../../ir/diagnostics.ts';
import { NONE } from './expression-parser.ts';
import { END } from './lexer.ts';
import { type Global, reportRedeclaration, resolveGlobals } from './scopes.ts';
import { StatementParser } from './statement-parser.ts';
import type {
  Attribute,
  DiagnosticFilter,
  FunctionDeclaration,
  GlobalSyntax,
  MemberSyntax,
  ModuleSyntax,
  StructDeclaration,
  ValueDeclaration,
} from './syntax.ts';

const EXTENSIONS = ['f16', 'clip_distances', 'dual_source_blending', 'subgroups', 'primitive_index'];

const LANGUAGE_FEATURES = [
  'readonly_and_readwrite_storage_textures',
  'packed_4x8_integer_dot_product',
  'unrestricted_pointer_parameters',
  'pointer_composite_access',
  'uniform_buffer_standard_layout',
  'subgroup_id',
  'subgroup_uniformity',
  'texture_and_sampler_let',
  'texture_formats_tier1',
  'swizzle_assignment',
];

class ModuleParser extends StatementParser {
  readonly #enabled = new Map<string, Span>();
  readonly #required = new Map<string, Span>();
  readonly #filters: DiagnosticFilter[] = [];

  module(): ModuleSyntax {
    const { report } = this;
    const globals: Global[] = [];
    let isPastDirectives = false;
    while (this.current !== END) {
      const start = this.position;
      const { text } = this.current;
      try {
        if (text === 'enable' || text === 'requires' || text === 'diagnostic') {
          if (isPastDirectives)
            report.error(this.here(), `'${text}' must come before every declaration; move it to the top`);
          this.#directive();
          continue;
        }
        isPastDirectives = true;
        if (this.accept(';')) continue;
        this.uses = [];
        this.conditionalUses = [];
        globals.push({ syntax: this.#declaration(), uses: this.uses, progress: -1, isOrdered: false });
      } catch (error) {
        this.recover(error, start);
        this.scopes.unwind(0);
        this.depth = 0;
      }
    }
    const ordered = resolveGlobals(globals, report);
    report.throwIfFailed();
    const declarations = globals.map(({ syntax }) => syntax);
    return {
      enabled: this.#enabled,
      required: this.#required,
      filters: this.#filters,
      hasLocalFilters: this.hasLocalFilters,
      declarations,
      ordered,
      uses: globals.map(({ uses }) => uses),
    };
  }

  #directive(): void {
    if (this.accept('diagnostic')) {
      this.filter(this.#filters, true);
      this.expect(';');
      return;
    }
    const enables = this.at('enable');
    this.take();
    do {
      const word = enables
        ? this.knownWord('extension', EXTENSIONS)
        : this.knownWord('language feature', LANGUAGE_FEATURES);
      (enables ? this.#enabled : this.#required).set(word.text, word);
    } while (this.hasMore(';'));
  }

  #declaration(): GlobalSyntax {
    const attributes = this.attributes();
    const { text } = this.current;
    if (text === 'fn') return this.#function(this.checkPlace(attributes, 'a function'));
    let declaration: GlobalSyntax;
    if (text === 'var' || text === 'override' || text === 'const')
      declaration = this.valueDeclaration(true, attributes);
    else if (text === 'const_assert') declaration = this.constAssert();
    else if (text === 'struct') declaration = this.#struct();
    else if (this.accept('alias')) {
      const offset = this.offsets[this.position];
      const name = this.word();
      this.expect('=');
      declaration = { kind: 'alias', file: this.file, offset, text: name, type: this.name('a type') };
    } else {
      const advice =
        text === 'let'
          ? "outside a function, use 'const'"
          : 'one starts with fn, var, const, override, struct or alias';
      this.unexpected('a declaration', advice);
    }
    this.checkPlace(
      attributes,
      text === 'var' ? "a module-scope 'var'" : text === 'override' ? "an 'override'" : undefined,
    );
    if (text !== 'struct') this.expect(';');
    return declaration;
  }

  #struct(): StructDeclaration {
    const { file } = this;
    this.take();
    const offset = this.offsets[this.position];
    const text = this.word();
    this.expect('{');
    if (this.at('}')) this.unexpected('a member', 'a struct needs at least one');
    const members = new Map<string, MemberSyntax>();
    do {
      const attributes = this.checkPlace(this.attributes(), 'a struct member');
      const start = this.offsets[this.position];
      const name = this.word();
      this.expect(':', 'a member is written name: type');
      const member = { file, offset: start, text: name, attributes, type: this.name('a type') };
      const first = members.get(name);
      if (first) reportRedeclaration(this.report, member, first);
      members.set(name, member);
    } while (this.hasMore('}', 'commas separate members'));
    return { kind: 'struct', file, offset, text, members: [...members.values()] };
  }

  #parameter(): ValueDeclaration {
    const attributes = this.checkPlace(this.attributes(), 'a parameter');
    const offset = this.offsets[this.position];
    const text = this.word();
    this.expect(':', 'a parameter is written name: type');
    const type = this.name('a type');
    const { file } = this;
    return {
      kind: 'parameter',
      file,
      offset,
      text,
      isGlobal: false,
      attributes,
      template: undefined,
      type,
      initializer: undefined,
    };
  }

  #function(attributes: readonly Attribute[]): FunctionDeclaration {
    const { file, scopes, report, uses } = this;
    this.take();
    const offset = this.offsets[this.position];
    const text = this.word();
    this.expect('(');
    const parameters: ValueDeclaration[] = [];
    for (let more = !this.accept(')'); more; more = this.hasMore(')')) parameters.push(this.#parameter());
    const returns = this.accept('->');
    const resultAttributes = returns ? this.checkPlace(this.attributes(), 'a return type') : NONE;
    const result = returns ? this.name('a type') : undefined;
    const filters = this.filters();
    if (!this.at('{')) this.unexpected("'{'", returns ? undefined : "a return type follows '->'");
    // Parameters share the body's scope, and no type in the signature sees them.
    scopes.open();
    for (const parameter of parameters) scopes.declare(parameter, report);
    this.discard = undefined;
    this.conditions = 0;
    const body = this.openBlock(filters);
    this.closeBlock();
    scopes.close();
    const { conditionalUses, discard } = this;
    return {
      kind: 'fn',
      file,
      offset,
      text,
      attributes,
      parameters,
      result,
      resultAttributes,
      body,
      uses,
      conditionalUses,
      discard,
    };
  }
}

/** Reports as many faults of syntax as it can, and then throws, so a tree that comes back is sound. */
export const parseWgsl = (file: SourceFile, report: Report): ModuleSyntax => new ModuleParser(file, report).module();
