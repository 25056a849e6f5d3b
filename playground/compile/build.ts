// Compiles the user's text: once for the chosen target, which is shown, and once for each API that runs it.

import {
  CompileError,
  compile,
  type Diagnostic,
  link,
  type Options,
  type Program,
  profileOf,
  type Source,
  type Stage,
  type Target,
} from '../../src/compiler/index.ts';
import type { Api } from '../run/machine.ts';
import type { State } from '../state.ts';
import { type Dialect, dialectOf, entryPointOf, inFloats } from './dialect.ts';
import { writeVertexStage } from './vertex-stage.ts';

/** The two editors. A message's `fileName` is one of these. */
export type Pane = 'source' | 'vertex';

/** `program` is missing if there is an error among the messages. */
export interface Attempt {
  readonly program?: Program;
  readonly diagnostics: readonly Diagnostic[];
}

export interface Build {
  readonly dialect: Dialect;
  readonly shown: Attempt;
  readonly milliseconds: number;
  readonly runs: Record<Api, Attempt>;
  /** The text of the vertex stage, if it is not in the source. */
  readonly vertex?: string;
}

function attempt(make: () => Program): Attempt {
  try {
    const program = make();
    return { program, diagnostics: program.warnings };
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    return { diagnostics: error.diagnostics };
  }
}

export function build(state: State): Build {
  const dialect = dialectOf(state);
  const isFloat = state.precision === 'float';
  const options: Omit<Options, 'target'> = {
    lenient: state.lenient,
    doubles: state.precision === 'fast' ? 'fast' : 'exact',
    defines: isFloat ? { FLOAT: '1' } : {},
    preset: dialect.preset,
  };
  const sourceOf = (fileName: Pane, text: string, stage: Stage): Source => ({
    fileName,
    stage,
    source: isFloat ? inFloats(text) : text,
    ...(dialect.language === 'wgsl' && { language: 'wgsl', entryPoint: entryPointOf(text, stage) }),
  });
  const main = sourceOf('source', state.source, dialect.stage);
  const sources = [main];
  let vertex: string | undefined;
  if (dialect.stage === 'fragment' && dialect.language === 'wgsl' && entryPointOf(state.source, 'vertex')) {
    sources.unshift(sourceOf('source', state.source, 'vertex'));
  } else if (dialect.stage === 'fragment') {
    const inputs = () =>
      attempt(() => compile(main.source, { ...options, ...main, target: 'essl310' })).program?.reflection;
    vertex = state.vertex || writeVertexStage(state.source, dialect, inputs() ?? {});
    sources.unshift(sourceOf('vertex', vertex, 'vertex'));
  }
  const linkFor = (target: Target, given = sources): Attempt =>
    attempt(() => link(given, { ...options, target, sourceMap: true }));
  // Whoever reads a register machine's listing did not ask for a vertex stage of ours.
  const isAlone = vertex && !state.vertex && profileOf(state.target).output === 'registers';
  const started = performance.now();
  const shown = linkFor(state.target, isAlone ? [main] : sources);
  const milliseconds = performance.now() - started;
  const runOn = (api: Api): Attempt => (api === state.target ? shown : linkFor(api));
  return { dialect, shown, milliseconds, vertex, runs: { webgl2: runOn('webgl2'), webgpu: runOn('webgpu') } };
}
