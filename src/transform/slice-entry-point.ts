// Cuts one stage out of a module that has entry points. The slice is what a front end for a single stage would give: a
// `main`, global inputs and outputs, and only the procedures and globals that `main` reaches. Its `main` just calls the
// entry point, so the slice shares all other code with the whole.

import type { Source } from '../api/options.ts';
import { Builder } from '../ir/builder.ts';
import { type BuiltIn, traitsOf } from '../ir/built-ins.ts';
import { Copier } from '../ir/copy.ts';
import type { Report } from '../ir/diagnostics.ts';
import {
  builtInOf,
  type EntryValue,
  entryOutputsOf,
  entryValuesIn,
  globalTypeOf,
  type Side,
} from '../ir/entry-points.ts';
import { type Module, type Node, type Procedure, type Settings, type Stage, walk } from '../ir/module.ts';
import { summaryOf } from '../ir/summary.ts';
import { type NumericType, type Qualifiers, type Type, voidType } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { refuseOpenOverrides } from './fold-overrides.ts';

type Wanted = Pick<Source, 'stage' | 'entryPoint'>;

/** Gives its place in `entryPoints` and in `entries`. */
export function chooseEntryPoint(
  { entryPoints = [], entries, span }: Module,
  { stage, entryPoint }: Wanted,
  report: Report,
): number {
  const list = (choices: typeof entryPoints): string =>
    choices.map((each) => `'${each.name}' (${each.stage})`).join(', ');
  const help = entryPoints.length ? `the source has ${list(entryPoints)}` : 'add one, or name functions in `exports`';
  const fitting = entryPoints.filter((each) =>
    entryPoint === undefined ? each.stage === (stage ?? each.stage) : each.name === entryPoint,
  );
  const what = stage ? `${stage} entry point` : 'entry point';
  if (fitting.length === 0) {
    report.fail(span, `there is no ${entryPoint === undefined ? what : `entry point '${entryPoint}'`}; ${help}`);
  }
  const [index, rival] = fitting.map((each) => entryPoints.indexOf(each));
  if (rival !== undefined) {
    report.fail(entries[rival].span, `there is more than one ${what}; set \`entryPoint\` to one of ${list(fitting)}`);
  }
  if (stage && fitting[0].stage !== stage) report.fail(entries[index].span, `'${entryPoint}' is no ${what}; ${help}`);
  return index;
}

/** The roots and all that they call, in the module's order. */
export function reachedFrom(roots: readonly Procedure[], { procedures }: Module): Procedure[] {
  const reached = new Set(roots);
  // A set's iteration takes in what is added on the way.
  for (const { body } of reached) walk(body, (node) => node.kind === 'call' && reached.add(node.data));
  return procedures.filter((procedure) => reached.has(procedure));
}

/** Declares a stage's inputs and outputs, and emits the code that carries values between them and the entry point. */
class Wrapper {
  readonly variables: Variable[] = [];
  readonly #b: Builder;
  readonly #stage: Stage;

  constructor(stage: Stage, firstId: number) {
    this.#stage = stage;
    this.#b = new Builder(firstId);
  }

  wrap(entry: Procedure): Procedure {
    const b = this.#b;
    b.span = entry.span;
    const body = b.body(() => {
      const args = entry.parameters.map((parameter) => {
        const values = entryValuesIn(parameter).map((value) => this.#receive(value));
        return parameter.type.kind === 'struct' ? b.construct(parameter.type, values) : values[0];
      });
      const result = b.call(entry, args);
      entryOutputsOf(entry).forEach((output, index) => {
        this.#send(output, result.type.kind === 'struct' ? b.extract(result, index) : result);
      });
    });
    return { name: 'main', parameters: [], result: voidType, body, span: entry.span };
  }

  #receive(input: EntryValue): Node {
    this.#b.span = input.span;
    return this.#convert(this.#b.load(this.#declare(input, 'input')), input.type);
  }

  #send(output: EntryValue, value: Node): void {
    this.#b.span = output.span;
    const reference = this.#declare(output, 'output');
    this.#b.store(reference, this.#convert(value, reference.type));
  }

  #convert(value: Node, type: Type): Node {
    return value.type === type ? value : this.#b.convert((type as NumericType).scalar, value);
  }

  /** Gives the reference that holds the value: the new global, or the one word of a mask. */
  #declare(value: EntryValue, storage: Side): Node {
    const { span } = value;
    const { builtIn: _, ...qualifiers } = value.qualifiers;
    const builtIn = builtInOf(value, storage);
    const type = builtIn ? (globalTypeOf(builtIn, value.type, this.#stage, storage) as Type) : value.type;
    const name = builtIn ? traitsOf(builtIn).name : this.#freeName(value.name, storage);
    const variable: Variable = {
      name,
      type,
      storage,
      qualifiers: this.#applicable(qualifiers, storage, builtIn),
      span,
      builtIn,
    };
    this.variables.push(variable);
    const reference = this.#b.reference(variable);
    return type.kind === 'array' && type !== value.type ? this.#b.access(reference, 0) : reference;
  }

  /** A struct that serves both stages has qualifiers that mean nothing at an attribute, a colour or a built-in input. */
  #applicable(qualifiers: Qualifiers, side: Side, builtIn: BuiltIn | undefined): Qualifiers {
    const { interpolation, sampling, invariant, ...others } = qualifiers;
    if (this.#stage === 'vertex' && side === 'output') return qualifiers;
    return this.#stage === 'fragment' && side === 'input' && !builtIn ? { ...others, interpolation, sampling } : others;
  }

  /** The reflection lists attributes by name, and the fields of two structs may have the same. */
  #freeName(wanted: string, side: Side): string {
    const isTaken = (name: string): boolean =>
      this.variables.some((other) => other.name === name && other.storage === side);
    let name = wanted;
    for (let suffix = 2; isTaken(name); suffix++) name = `${wanted}_${suffix}`;
    return name;
  }
}

/** The name `main` is the wrapper's. */
const makeWay = (procedure: Procedure): Procedure =>
  procedure.name === 'main' ? { ...procedure, name: 'sourceMain' } : procedure;

/** For the rare source in which `main` is an ordinary function, whose callers must then be copied too. */
class MainRenamer extends Copier {
  protected override signature(original: Procedure): Procedure {
    return makeWay(super.signature(original));
  }
}

function renameMain(module: Module): Module {
  const renamer = new MainRenamer();
  const { setup } = module;
  const copy = renamer.module({ ...module, entries: setup ? [...module.entries, setup] : module.entries });
  const renamedSetup = setup && renamer.procedure(setup);
  const isKept = (procedure: Procedure): boolean => procedure !== renamedSetup;
  return {
    ...copy,
    procedures: copy.procedures.filter(isKept),
    entries: copy.entries.filter(isKept),
    setup: renamedSetup,
  };
}

/** Takes a module whose overrides are folded. With no `entryPoint`, `stage` must have just one. With neither, the module must. */
export function sliceEntryPoint(module: Module, wanted: Wanted, report: Report): Module {
  const index = chooseEntryPoint(module, wanted, report);
  const hasOtherMain = module.procedures.some((each) => each.name === 'main' && !module.entries.includes(each));
  const { entryPoints = [], ...whole } = hasOtherMain ? renameMain(module) : module;
  const { name, stage, workgroupSize } = entryPoints[index];
  const original = whole.entries[index];
  const setups = whole.setup ? [whole.setup] : [];
  const entry = makeWay(original);
  const procedures = reachedFrom([original, ...setups], whole).map((each) => (each === original ? entry : each));
  const { globals, nextId } = summaryOf({ procedures: [...procedures, ...setups] });
  const variables = whole.variables.filter((variable) => globals.has(variable));
  const openSizes = workgroupSize?.flatMap((size) => (typeof size === 'number' ? [] : size)) ?? [];
  refuseOpenOverrides([...variables, ...openSizes], report);
  const wrapper = new Wrapper(stage, nextId);
  const main = wrapper.wrap(entry);
  return {
    ...whole,
    stage,
    settings: { ...whole.settings, entryPoint: name, workgroupSize: workgroupSize as Settings['workgroupSize'] },
    variables: [...variables, ...wrapper.variables],
    procedures: [...procedures, main],
    entries: [main],
  };
}
