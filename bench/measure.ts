// Timing, and tables as Markdown.

import { execFileSync } from 'node:child_process';

export const median = (values: readonly number[]): number =>
  values.toSorted((first, second) => first - second)[values.length >> 1];

export const geometricMean = (values: readonly number[]): number =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

export function milliseconds(run: () => unknown): number {
  const started = performance.now();
  run();
  return performance.now() - started;
}

/** Runs one of the benchmark's probes in a new process, where nothing is loaded or warm yet. */
export function inNewProcess<Result>(probe: string, ...args: unknown[]): Result {
  const command = ['scripts/run.js', 'bench/probe.ts', probe];
  return JSON.parse(execFileSync(process.execPath, command, { input: JSON.stringify(args), encoding: 'utf8' }));
}

export function table(headings: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  const cell = (value: string | number): string =>
    typeof value === 'number' ? `${Number(value.toPrecision(3))}` : value;
  return [headings, headings.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n');
}
