// What the command says to a person. All of it goes to standard error, so that standard output can be piped.

import { styleText } from 'node:util';
import { WriteError } from '../files/write.ts';
import { type Diagnostic, formatDiagnostic } from '../ir/diagnostics.ts';

/** A mistake in how the command was called. The exit status is 2. */
export class UsageError extends Error {}

/** Whether the cause lies in the call or in the user's files, so that the message alone says enough. */
export const isWrongCall = (error: unknown): error is Error =>
  error instanceof UsageError || error instanceof WriteError || (error instanceof Error && 'syscall' in error);

type Style = Parameters<typeof styleText>[0];

export function paint(style: Style, text: string, stream: NodeJS.WriteStream = process.stderr): string {
  return stream.isTTY && stream.hasColors() ? styleText(style, text, { validateStream: false }) : text;
}

/** File names and shader text are the user's data, and must not reach a terminal as commands. */
export const plain = (text: string): string => text.replace(/(?![\t\n])\p{Cc}/gu, '\uFFFD');

export function clearProgress(): void {
  if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
}

export function say(text: string): void {
  clearProgress();
  process.stderr.write(`${text}\n`);
}

/** One line that is overwritten as the work goes on. A pipe or a file gets nothing. */
export function showProgress(done: number, total: number, name: string): void {
  if (!process.stderr.isTTY || total < 2) return;
  clearProgress();
  process.stderr.write(`[${done + 1}/${total}] ${plain(name)}`.slice(0, (process.stderr.columns || 80) - 1));
}

export function showDiagnostics(diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics) {
    const { severity } = diagnostic;
    const label = paint(severity === 'error' ? 'red' : 'yellow', severity);
    say(plain(formatDiagnostic(diagnostic)).replace(`: ${severity}: `, `: ${label}: `));
  }
}
