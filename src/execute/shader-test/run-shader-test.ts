// Runs a `.shader_test` file, as it is written or as a target's back end emits it.

import type { Source } from '../../api/options.ts';
import { linkSources } from '../../compiler/build-program.ts';
import { everything } from '../../compiler/everything.ts';
import { CompileError, type Diagnostic, Report } from '../../ir/diagnostics.ts';
import { ExecutionError } from '../error.ts';
import type { LoadOptions } from '../host/load.ts';
import { linkToRun, loadLinked } from '../host/load.ts';
import { ProgramState } from '../host/state.ts';
import { CommandReader } from './commands.ts';
import { isComparison } from './named-textures.ts';
import { type Line, parseShaderTest, type ShaderTest } from './parse.ts';
import { type Mismatch, Scene } from './scene.ts';

export type TestOptions = LoadOptions & Pick<Source, 'fileName'>;

export type TestResult =
  | { outcome: 'pass' }
  /** The shaders are right, and the target says what it lacks. */
  | { outcome: 'refused'; message: string; diagnostics: Diagnostic[] }
  /** `message` says it all, for a person. The other fields are there when a command or a probe is at fault. */
  | ({ outcome: 'fail'; message: string; line?: number; command?: string } & Partial<Mismatch>);

const PASS: TestResult = { outcome: 'pass' };

function failure({ number, text }: Line, cause: string, mismatch?: Mismatch): TestResult {
  return { outcome: 'fail', message: `line ${number}: ${text}\n${cause}`, line: number, command: text, ...mismatch };
}

function describeMismatch({ x, y, expected, actual }: Mismatch): string {
  const color = (channels: readonly number[]): string => channels.map((channel) => channel.toFixed(3)).join(' ');
  return `at pixel (${x}, ${y})\n  expected ${color(expected)}\n  actual   ${color(actual)}`;
}

/** Gives the error of the given class that `attempt` throws, in place of its result. */
function catching<Result, Caught>(kind: new (...args: never[]) => Caught, attempt: () => Result): Result | Caught {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof kind) return error;
    throw error;
  }
}

function expectLinkError(command: Line, sources: readonly Source[], options: TestOptions): TestResult {
  let compiles = false;
  const onRead = (): void => {
    compiles = true;
  };
  const linked = catching(CompileError, () => linkSources(everything, sources, options, new Report(), onRead));
  if (!(linked instanceof CompileError)) return failure(command, 'the program links');
  return compiles ? PASS : failure(command, `a shader does not compile:\n${linked.message}`);
}

function runCommands({ commands, width, height, vertexData }: ShaderTest, state: ProgramState): TestResult {
  const reader = new CommandReader(new Scene(state, width, height), vertexData);
  const steps = commands.map((command) => catching(ExecutionError, () => reader.read(command.text)));
  for (const [index, step] of steps.entries()) {
    const fault = typeof step === 'function' ? catching(ExecutionError, step) : step;
    if (fault instanceof ExecutionError) return failure(commands[index], fault.message);
    if (fault) return failure(commands[index], describeMismatch(fault), fault);
  }
  return PASS;
}

/** A target that compares depths in the shader must be told how, as a driver would tell it from the texture's state. */
function comparisonOf({ commands }: ShaderTest): TestOptions['shadowCompare'] {
  const named = commands.flatMap(({ text }) => /compare_func\s+(\w+)/.exec(text)?.[1] ?? []);
  return named.find(isComparison) ?? 'greater';
}

/** Throws only for a fault of lowbeam's own. With a GLSL target, what GLSL leaves undefined comes out as noise. */
export function runShaderTest(text: string, options: TestOptions = {}): TestResult {
  const test = catching(ExecutionError, () => parseShaderTest(text));
  if (test instanceof ExecutionError) return { outcome: 'fail', message: test.message };
  const sources = test.sources.map((source) => ({ ...source, fileName: options.fileName }));
  const linkError = test.commands.find((command) => /^link\s+error/.test(command.text));
  if (linkError) return expectLinkError(linkError, sources, options);
  const defaults = { poison: options.target !== undefined, shadowCompare: comparisonOf(test) };
  const linked = catching(CompileError, () => linkToRun(sources, { ...defaults, ...options }));
  if (linked instanceof CompileError) return { outcome: 'fail', message: linked.message };
  const program = catching(CompileError, () => loadLinked(linked));
  if (!(program instanceof CompileError)) return runCommands(test, new ProgramState(program));
  return { outcome: 'refused', message: program.message, diagnostics: program.diagnostics };
}
