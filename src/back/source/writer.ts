// Collects lines of code with their places in the source, and gives the text, indented or minified, and its source map.

import type { Options, SourceMap } from '../../api/options.ts';
import { nowhere, type Span } from '../../ir/diagnostics.ts';
import { encodeQuantity } from '../../support/source-maps.ts';

/** Drops each blank, unless that would join two words, make `--` or `++`, or open a comment. */
const squeeze = (text: string): string =>
  text.replace(/([\w\x80-\uffff] (?=[\w\x80-\uffff])|- (?=-)|\+ (?=\+)|\/ (?=\*))| /g, '$1');

class Mappings {
  readonly map: SourceMap = { version: 3, sources: [], sourcesContent: [], names: [], mappings: '' };
  /** The last segment: the output's column, the source, its line and its column. */
  #previous = [0, 0, 0, 0];
  #separator = '';

  add(column: number, { file, offset }: Span): void {
    const { sources, sourcesContent } = this.map;
    const place = file.locate(offset);
    const name = place.fileName ?? 'shader';
    // Two sources may have one name, or none.
    let source = sources.findIndex((other, index) => other === name && sourcesContent[index] === file.text);
    if (source < 0) {
      source = sources.push(name) - 1;
      sourcesContent.push(file.text);
    }
    const segment = [column, source, Math.max(0, place.line - 1), place.column - 1];
    this.map.mappings +=
      this.#separator + segment.map((item, index) => encodeQuantity(item - this.#previous[index])).join('');
    this.#previous = segment;
    this.#separator = ',';
  }

  endLine(): void {
    this.map.mappings += ';';
    this.#previous[0] = 0;
    this.#separator = '';
  }
}

export class Writer {
  /** Each with its indentation. */
  #lines: string[] = [];
  #spans: Span[] = [];
  #indentation = '';

  /** A line that ends in `{` indents those after it, up to the one that starts with its `}`. */
  line(text: string, span: Span = nowhere): void {
    // Reading a character also makes the engine join the text's pieces, which take several times the memory.
    if (text[0] === '}') this.#indentation = this.#indentation.slice(2);
    this.#lines.push(this.#indentation + text);
    this.#spans.push(span);
    if (text[text.length - 1] === '{') this.#indentation += '  ';
  }

  /** A blank line, unless there is one already or nothing comes before it. */
  gap(): void {
    if (!this.#lines.at(-1)) return;
    this.#lines.push('');
    this.#spans.push(nowhere);
  }

  /** Adds the lines of another writer, so that parts can be written in any order. */
  append(other: Writer): void {
    if (other.#lines.length) this.gap();
    this.#lines = this.#lines.concat(other.#lines);
    this.#spans = this.#spans.concat(other.#spans);
  }

  finish({ minify, sourceMap }: Pick<Options, 'minify' | 'sourceMap'>): { code: string; map?: SourceMap } {
    if (!minify && !sourceMap) return { code: `${this.#lines.join('\n')}\n` };
    const mappings = sourceMap ? new Mappings() : undefined;
    let code = '';
    let lineStart = 0;
    const endLine = (): void => {
      code += '\n';
      lineStart = code.length;
      mappings?.endLine();
    };
    this.#lines.forEach((line, index) => {
      const text = line.trimStart();
      const span = this.#spans[index];
      const standsAlone = !minify || text[0] === '#';
      if (standsAlone && code.length > lineStart) endLine();
      if (!minify) code += line.slice(0, line.length - text.length);
      if (span !== nowhere) mappings?.add(code.length - lineStart, span);
      code += standsAlone ? text : squeeze(text);
      if (standsAlone) endLine();
    });
    if (code.length > lineStart) endLine();
    return mappings ? { code, map: mappings.map } : { code };
  }
}
