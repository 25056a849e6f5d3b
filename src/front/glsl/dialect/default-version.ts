// Without `#version`, desktop OpenGL reads a shader as GLSL 1.10 and WebGL reads it as GLSL ES 1.00. Unless the caller
// says which is meant, the text gives a first guess, and what fails as 1.10 is read again as WebGL would read it.

import type { Options } from '../../../api/options.ts';
import { CompileError, Report } from '../../../ir/diagnostics.ts';

const VERSION = /#\s*version\b/;
const PRECISION_STATEMENT = /\bprecision\s+(low|medium|high)p\b/;
/** A shader with one of these is written for the desktop too. */
const PORTABILITY = /\bGL_ES\b|#\s*define\s+precision\b/;
const SIGN_OF_ES = /\b(GL_ES|(low|medium|high)p)\b/;
const INPUT_OR_EXTENSION = /\b(attribute|varying|uniform)\b|#\s*(extension|include)\b/;
const MAIN = /\bmain\b/;

const withoutComments = (text: string): string =>
  text.includes('//') || text.includes('/*') ? text.replace(/\/\/.*|\/\*[\s\S]*?(\*\/|$)/g, ' ') : text;

/** Each sign comes after text that it must contain, which is much quicker to look for. */
const SIGNS_OF_DESKTOP: [string, RegExp][] = [
  ['#', VERSION],
  ['#', PORTABILITY],
  ['GL_ES', PORTABILITY],
  ['ftransform', /\bftransform/],
  ['gl_', /\bgl_(Vertex|Normal|\w*TexCoord|(Front)?Color|\w*Matrix)/],
];

/** The first guess: whether the source has no version, and a precision statement that GLSL 1.10 would reject. */
export function isForWebGl(text: string): boolean {
  if (text.startsWith('#version') || !text.includes('precision')) return false;
  const code = withoutComments(text);
  return (
    PRECISION_STATEMENT.test(code) &&
    !SIGNS_OF_DESKTOP.some(({ 0: hint, 1: sign }) => code.includes(hint) && sign.test(code))
  );
}

/**
 * Whether code could be meant for a browser, which takes only whole shaders and can do nothing with one that has no
 * inputs. Anything else keeps its errors as GLSL 1.10.
 */
function maySuitWebGl(code: string, isLibrary: boolean): boolean {
  const isWhole = isLibrary || MAIN.test(code) || PORTABILITY.test(code);
  return isWhole && (SIGN_OF_ES.test(code) || INPUT_OR_EXTENSION.test(code));
}

type Read<Result> = (options: Partial<Options>, report: Report) => Result;

interface Attempt<Result> {
  report: Report;
  errors: number;
  /** Absent if there are errors. */
  result?: Result;
}

function attempt<Result>(read: Read<Result>, options: Partial<Options>): Attempt<Result> {
  const report = new Report();
  try {
    const result = read(options, report);
    report.throwIfFailed();
    return { report, errors: 0, result };
  } catch (error) {
    if (!(error instanceof CompileError) || !report.failed) throw error;
    return { report, errors: report.diagnostics.filter(({ severity }) => severity === 'error').length };
  }
}

/**
 * Runs `read`, which reads and may link the GLSL `texts`, and throws if it reports an error. The second reading covers
 * the whole program, since its stages must agree on precisions and on what `#ifdef GL_ES` selects.
 */
export function settleDefaultVersion<Result>(
  texts: readonly string[],
  options: Partial<Options>,
  report: Report,
  read: Read<Result>,
): Result {
  let chosen = attempt(read, options);
  if (chosen.errors > 0 && options.defaultVersion === undefined && !options.preset) {
    const codes = texts.map(withoutComments);
    const program = codes.join('\n');
    if (codes.some((code) => !VERSION.test(code) && !isForWebGl(code)) && maySuitWebGl(program, !!options.exports)) {
      const second = attempt(read, { ...options, defaultVersion: 100 });
      // If both fail, the user needs the errors of the language that the shader is written in.
      const isLikelier = second.errors < chosen.errors && SIGN_OF_ES.test(program);
      if (second.errors === 0 || isLikelier) chosen = second;
    }
  }
  report.include(chosen.report);
  report.throwIfFailed();
  return chosen.result as Result;
}
