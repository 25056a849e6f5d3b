// Parses attributes and diagnostic filters, and checks all that their spelling and their place decide.

import { limits } from '../../../ir/limits.ts';
import { nearest } from '../../../support/nearest.ts';
import { excerpt } from './cursor.ts';
import { ExpressionParser, NONE } from './expression-parser.ts';
import {
  type Attribute,
  attributeNamed,
  type DiagnosticFilter,
  type Expression,
  type Severity,
  type Token,
} from './syntax.ts';

/** What an attribute can stand before, as a message says it. */
export type Place =
  | 'a function'
  | 'a parameter'
  | 'a return type'
  | 'a struct member'
  | "a module-scope 'var'"
  | "an 'override'"
  | 'a block or a statement that has one';

interface AttributeRule {
  readonly places: readonly Place[];
  /** If it takes any arguments, it takes at least one. */
  readonly mostArguments: number;
  /** Whether its arguments are words, and not expressions. */
  readonly takesWords?: boolean;
}

const OF_FUNCTION: AttributeRule = { places: ['a function'], mostArguments: 0 };
const OF_MEMBER: AttributeRule = { places: ['a struct member'], mostArguments: 1 };
const OF_RESOURCE: AttributeRule = { places: ["a module-scope 'var'"], mostArguments: 1 };
const PORTS: readonly Place[] = ['a parameter', 'a return type', 'a struct member'];

const RULES = new Map<string, AttributeRule>([
  ['align', OF_MEMBER],
  ['binding', OF_RESOURCE],
  ['blend_src', OF_MEMBER],
  ['builtin', { places: PORTS, mostArguments: 1, takesWords: true }],
  ['compute', OF_FUNCTION],
  ['diagnostic', { places: ['a function', 'a block or a statement that has one'], mostArguments: 2 }],
  ['fragment', OF_FUNCTION],
  ['group', OF_RESOURCE],
  ['id', { places: ["an 'override'"], mostArguments: 1 }],
  ['interpolate', { places: PORTS, mostArguments: 2, takesWords: true }],
  ['invariant', { places: PORTS, mostArguments: 0 }],
  ['location', { places: PORTS, mostArguments: 1 }],
  ['must_use', OF_FUNCTION],
  ['size', OF_MEMBER],
  ['vertex', OF_FUNCTION],
  ['workgroup_size', { places: ['a function'], mostArguments: 3 }],
]);

const SEVERITIES = ['error', 'warning', 'info', 'off'];
const DIAGNOSTIC_RULES = ['derivative_uniformity', 'subgroup_uniformity'];

export const listOf = (items: readonly string[]): string =>
  items.length > 1 ? `${items.slice(0, -1).join(', ')} or ${items.at(-1)}` : items[0];

export const unknownWord = (what: string, word: string, known: readonly string[]): string =>
  `lowbeam knows no ${what} '${excerpt(word)}'; ${known.length > 6 ? `the nearest is '${nearest(word, known)}'` : `choose ${listOf(known)}`}`;

export class AttributeParser extends ExpressionParser {
  protected hasLocalFilters = false;

  /** Reads any attributes. Their place is known only from what follows, and then `checkPlace` must be called. */
  protected attributes(): readonly Attribute[] {
    if (!this.at('@')) return NONE;
    const attributes: Attribute[] = [];
    const filters: DiagnosticFilter[] = [];
    while (this.at('@')) {
      const offset = this.take();
      const { text, kind } = this.current;
      const rule = RULES.get(text);
      if (!rule) {
        if (kind === 'symbol' || kind === 'end') this.unexpected("an attribute's name");
        this.malformed(this.here(), unknownWord('attribute', text, [...RULES.keys()]));
      }
      this.take();
      const filter = text === 'diagnostic' ? this.filter(filters, false) : undefined;
      if (filter) this.hasLocalFilters = true;
      const attribute = { file: this.file, offset, text, args: filter ? NONE : this.#arguments(text, rule), filter };
      if (!filter && attributeNamed(attributes, text))
        this.malformed(attribute, `'@${text}' is given twice; remove one`);
      attributes.push(attribute);
    }
    return attributes;
  }

  #arguments(name: string, { mostArguments, takesWords }: AttributeRule): readonly Expression[] {
    if (mostArguments === 0) {
      if (this.at('(')) this.malformed(this.here(), `'@${name}' takes no arguments; remove the parentheses`);
      return NONE;
    }
    this.expect('(');
    const args: Expression[] = [];
    do args.push(takesWords ? this.plainName() : this.expression());
    while (this.hasMore(')'));
    if (args.length > mostArguments) {
      const most = mostArguments > 1 ? `at most ${mostArguments} arguments` : 'one argument';
      this.report.error(args[mostArguments], `'@${name}' takes ${most}; remove the rest`);
    }
    return args;
  }

  /** No place stands for one that takes no attribute. */
  protected checkPlace(attributes: readonly Attribute[], place?: Place): readonly Attribute[] {
    for (let index = 0; index < attributes.length; index++) {
      const { text } = attributes[index];
      const { places } = RULES.get(text) as AttributeRule;
      if (!place || !places.includes(place))
        this.report.error(attributes[index], `'@${text}' cannot stand here; it goes before ${listOf(places)}`);
    }
    return attributes;
  }

  /** Reads the attributes of a statement. */
  protected filters(): readonly DiagnosticFilter[] | undefined {
    if (this.current.text !== '@') return undefined;
    return this.checkPlace(this.attributes(), 'a block or a statement that has one').flatMap(
      ({ filter }) => filter ?? [],
    );
  }

  /** Reads `(severity, rule)`, and adds it to the filters that share its place. A directive may repeat another. */
  protected filter(others: DiagnosticFilter[], mayRepeat: boolean): DiagnosticFilter {
    this.expect('(');
    const severity = this.knownWord('severity', SEVERITIES).text as Severity;
    this.expect(',');
    const { file, offset, text: first } = this.plainName();
    // A rule in two parts belongs to some other compiler.
    const text = this.accept('.') ? `${first}.${this.word()}` : first;
    const filter = { file, offset, text, severity };
    this.accept(',');
    this.expect(')');
    if (text === first && !DIAGNOSTIC_RULES.includes(text))
      this.report.warn(filter, unknownWord('diagnostic rule', text, DIAGNOSTIC_RULES));
    const earlier = others.find((other) => other.text === text);
    if (!earlier) others.push(filter);
    else if (!mayRepeat || earlier.severity !== severity)
      this.report.error(filter, `'${text}' is already set to '${earlier.severity}' here; remove one of the two`);
    if (others.length > limits.diagnosticFilters)
      this.report.fail(
        filter,
        `there are more diagnostic filters here than the limit of ${limits.diagnosticFilters}; remove some`,
      );
    return filter;
  }

  protected knownWord(what: string, known: readonly string[]): Token {
    const word = this.plainName();
    if (!known.includes(word.text)) this.report.error(word, unknownWord(what, word.text, known));
    return word;
  }
}
