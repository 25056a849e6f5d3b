// Delivers the compiler's messages the way that WebGPU delivers a browser's.

import type { SourceMap } from '../api/options.ts';
import type { Diagnostic } from '../ir/diagnostics.ts';
import { decodeMappings } from '../support/source-maps.ts';

type Place = Pick<GPUCompilationMessage, 'lineNum' | 'linePos' | 'offset' | 'length'>;

/** As WebGPU marks a message that belongs to no line. */
const NO_PLACE: Place = { lineNum: 0, linePos: 0, offset: 0, length: 0 };

/** The place covers the word or the character that starts there. */
function placeAt(source: string, line: number, column: number): Place {
  const starts = [0, ...Array.from(source.matchAll(/\r\n?|\n/g), (lineEnd) => lineEnd.index + lineEnd[0].length)];
  const offset = starts[line - 1] + column - 1;
  const token = /^(?:\p{XID_Continue}+|.?)/u.exec(source.slice(offset)) as RegExpExecArray;
  return { lineNum: line, linePos: column, offset, length: token[0].length };
}

export const messageOf = ({ severity, message, line, column }: Diagnostic, source: string): GPUCompilationMessage => ({
  type: severity,
  message,
  ...placeAt(source, line, column),
});

/** Moves a browser's message from the lowered code to the statement that this came from. */
export function placeInSource(
  { type, message, lineNum }: GPUCompilationMessage,
  map: SourceMap | undefined,
  source: string,
): GPUCompilationMessage {
  const segment = map && decodeMappings(map.mappings)[lineNum - 1]?.[0];
  return { type, message, ...(segment ? placeAt(source, segment.line + 1, segment.column + 1) : NO_PLACE) };
}

/**
 * A page cannot raise a validation error or make an invalid module, so the browser is given a text that it refuses. The
 * fault lies at the line and column of the first error. A browser quotes that line, which shows the message.
 */
export function failingSource(diagnostics: readonly Diagnostic[]): string {
  const { line, column, message } = diagnostics.find(({ severity }) => severity === 'error') as Diagnostic;
  const comment = message.replace(/[\p{Cc}\u2028\u2029]/gu, ' ');
  return `${'\n'.repeat(line - 1)}${' '.repeat(column - 1)}^ // ${comment}`;
}

/** Makes `getCompilationInfo` give what `revise` makes of the browser's messages. */
export function withMessages(
  module: GPUShaderModule,
  revise: (messages: readonly GPUCompilationMessage[]) => GPUCompilationMessage[],
): GPUShaderModule {
  const getInfo = module.getCompilationInfo.bind(module);
  module.getCompilationInfo = async () => ({ messages: revise((await getInfo()).messages) });
  return module;
}
