// `lowbeam run`: renders a fragment shader on the CPU, to a PNG.

import { readFileSync } from 'node:fs';
import { InvalidArgumentError } from 'commander';
import { PNG } from 'pngjs';
import { linkToRun, loadLinked } from '../execute/host/load.ts';
import { type Picture, renderLoaded } from '../execute/render.ts';
import { checkDestinations, writeOutputs, writeStandardOutput } from '../files/write.ts';
import { type Flags, inputsOf, optionsOf, scalarOf, settings, sourceOf } from './flags.ts';
import { clearProgress, showDiagnostics, showProgress, UsageError } from './terminal.ts';

export interface RunFlags extends Flags {
  output: string;
  size: [number, number];
  uniform?: string[];
  texture?: string[];
}

export function parseSize(text: string): [number, number] {
  const [, width, height] = /^([1-9]\d*)x([1-9]\d*)$/i.exec(text) ?? [];
  if (!width) throw new InvalidArgumentError('Write the width and the height, as in 640x480.');
  return [Number(width), Number(height)];
}

function readPicture(path: string): Picture {
  const bytes = readFileSync(path);
  try {
    const { width, height, data } = PNG.sync.read(bytes);
    return { width, height, data };
  } catch {
    throw new UsageError(`${path} is not a PNG file that can be read; save the texture as PNG`);
  }
}

export function runShader(file: string, flags: RunFlags): boolean {
  const { source, ...about } = sourceOf(file, flags);
  const [entryPoint, other] = flags.entryPoint ?? [];
  if (other) throw new UsageError('run draws with a vertex stage of its own; name only the fragment entry point');
  const inputs = new Set(inputsOf([file], flags));
  const options = { ...optionsOf(flags, (path) => inputs.add(path)), ...about };
  const [width, height] = flags.size;
  const uniforms = settings('--uniform', flags.uniform, (text, name) =>
    text
      .trim()
      .split(/[\s,]+/)
      .map((word) => scalarOf(word, `--uniform ${name}`)),
  );
  const textures = settings('--texture', flags.texture, (path) => {
    inputs.add(path);
    return readPicture(path);
  });
  const linked = linkToRun([{ source, ...about, stage: 'fragment', entryPoint }], options);
  const program = loadLinked(linked);
  showDiagnostics(linked.report.diagnostics);
  const destination = flags.output === '-' ? undefined : { path: flags.output, what: 'the picture' };
  // Before the rendering, which can take minutes.
  if (destination) checkDestinations([destination], inputs);
  const onProgress = (done: number): void => showProgress(Math.round(done * height) - 1, height, 'rows');
  const { data } = renderLoaded(program, { ...options, width, height, uniforms, textures, onProgress });
  clearProgress();
  const contents = PNG.sync.write(Object.assign(new PNG({ width, height }), { data: Buffer.from(data) }));
  if (destination) writeOutputs([{ ...destination, contents }], inputs);
  else writeStandardOutput(contents);
  return true;
}
