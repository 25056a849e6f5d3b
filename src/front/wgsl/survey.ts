// Tells what a source needs beyond plain WGSL, without checking it.

import { CompileError, Report, SourceFile } from '../../ir/diagnostics.ts';
import { parseWgsl } from './parse/index.ts';
import { readTokens } from './parse/lexer.ts';

export interface Needs {
  readonly wideTypes: boolean;
  readonly halves: boolean;
}

const WIDE_NAMES = ['f64', 'i64', 'u64'];
const WIDE_SUFFIX = /l[fiu]$/;
/** Most sources fail this, and are not even cut into tokens. */
const MAY_NEED = /\b(?:[fiu]64|f16|(?:\d[\w.]*|\.)l[fiu])\b/;

/** Gives nothing if the text is too faulty for `read`. */
function attempt<Result>(read: (report: Report) => Result): Result | undefined {
  try {
    return read(new Report());
  } catch (error) {
    if (error instanceof CompileError) return undefined;
    throw error;
  }
}

/** A module that emulates the types by hand often has its own `struct u64`, and then needs nothing. */
function namesWideTypes(file: SourceFile, words: readonly string[]): boolean {
  const syntax = attempt((report) => parseWgsl(file, report));
  if (syntax) return syntax.uses.flat().some(({ text, second }) => !second && WIDE_NAMES.includes(text));
  const isDeclared = (name: string): boolean =>
    words.some((word, index) => word === name && (words[index - 1] === 'struct' || words[index - 1] === 'alias'));
  return WIDE_NAMES.some((name) => words.includes(name) && !isDeclared(name));
}

export function surveyWgsl(text: string): Needs {
  const file = new SourceFile(text);
  const lexemes = (MAY_NEED.test(text) && attempt((report) => readTokens(file, report))?.lexemes) || [];
  const words = lexemes.map((lexeme) => lexeme.text);
  const hasWideLiteral = lexemes.some((lexeme) => lexeme.kind === 'number' && WIDE_SUFFIX.test(lexeme.text));
  return {
    wideTypes: hasWideLiteral || (WIDE_NAMES.some((name) => words.includes(name)) && namesWideTypes(file, words)),
    halves: words.some(
      (word, index) => word === 'enable' && words.slice(index, words.indexOf(';', index)).includes('f16'),
    ),
  };
}
