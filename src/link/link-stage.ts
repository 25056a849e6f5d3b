// Joins the sources of one stage into one module, with its entries found and its procedures in order.

import { Builder } from '../ir/builder.ts';
import type { Report } from '../ir/diagnostics.ts';
import type { Module, Procedure } from '../ir/module.ts';
import { rootVariable, walk } from '../ir/module.ts';
import { sourceOf } from '../ir/variable.ts';
import { patchCode } from '../transform/patch.ts';
import type { Retyping } from '../transform/retype.ts';
import { Retyper } from '../transform/retype.ts';
import { checkRecursion, orderProcedures, signatureOf } from './call-graph.ts';
import { findExports } from './find-exports.ts';
import { structureOf } from './match.ts';
import type { MergedGlobal } from './merge-globals.ts';
import { globalFrom, mergeDeclarations, StageGlobals } from './merge-globals.ts';
import { mergeConventions, mergeSettings } from './merge-settings.ts';

/** Copies one source. A call to what another source defines goes through that source's own copier. */
class SourceCopier extends Retyper {
  readonly #stage: StageLinker;

  constructor(stage: StageLinker, retyping: Retyping) {
    super(retyping, stage.b);
    this.#stage = stage;
    this.finished = stage.procedures;
  }

  override procedure(original: Procedure): Procedure {
    const definition = this.#stage.resolve(original);
    const owner = this.#stage.owners.get(definition) ?? this;
    return owner === this ? super.procedure(definition) : owner.procedure(definition);
  }

  protected override body(original: Procedure): void {
    for (const { copier, setup } of original.name === 'main' ? this.#stage.setups : []) copier.nodes(setup.body);
    super.body(original);
  }
}

interface LinkedSource {
  readonly source: Module;
  readonly copier: SourceCopier;
  /** One for each of the source's variables. */
  readonly globals: readonly MergedGlobal[];
}

/** Every stage takes in its sources before any is finished, since a later one may add to a uniform that they share. */
export class StageLinker {
  readonly b = new Builder();
  readonly procedures: Procedure[] = [];
  readonly owners = new Map<Procedure, SourceCopier>();
  readonly setups: { copier: SourceCopier; setup: Procedure }[] = [];
  readonly #report: Report;
  readonly #structs: Retyping;
  readonly #globals: StageGlobals;
  readonly #sources: LinkedSource[];
  readonly #definitions = new Map<string, Procedure>();
  readonly #constants = new Map<string, MergedGlobal>();
  readonly #initialised = new Set<MergedGlobal>();

  constructor(sources: readonly Module[], structs: Retyping, shared: Map<string, MergedGlobal>, report: Report) {
    this.#report = report;
    this.#structs = structs;
    this.#globals = new StageGlobals(shared, report);
    this.#sources = sources.map((source) => this.#add(source));
  }

  readonly resolve = (callee: Procedure): Procedure => {
    const definition = callee.prototype && this.#definitions.get(signatureOf(callee));
    const shape = ({ result, parameters }: Procedure): string =>
      `${structureOf(result)} ${parameters.map(({ direction, type }) => `${direction} ${structureOf(type)}`)}`;
    return definition && shape(definition) === shape(callee) ? definition : callee;
  };

  finish(exports: readonly string[] | undefined): Module {
    const sources = this.#sources.map(({ source }) => source);
    const [first] = sources;
    const setups = this.setups.map(({ setup }) => setup);
    const settings = mergeSettings(sources, this.#report);
    const reached = findCode(
      { ...first, settings, procedures: [...this.#definitions.values()] },
      setups,
      exports,
      this.#report,
      this.resolve,
    );
    const globals = [...this.#globals.all.values()];
    const linked: Module = {
      ...asLinked(first),
      ...reached,
      settings,
      conventions: mergeConventions(sources),
      fixedOverrides: sources.flatMap(({ fixedOverrides = [] }) => fixedOverrides),
      variables: globals.map(({ variable }) => variable),
      mentions: new Map(globals.map(({ variable, mention }) => [sourceOf(variable), mention])),
    };

    for (const { source, copier, globals } of this.#sources) {
      source.variables.forEach((declared, index) => {
        if (declared !== globals[index].variable) copier.variables.set(declared, globals[index].variable);
      });
    }
    const [{ copier }] = this.#sources;
    if (sources.length > 1 || setups.length > 0 || this.#structs.affects(first))
      return {
        ...linked,
        procedures: this.procedures,
        entries: reached.entries.map((entry) => copier.procedure(entry)),
      };
    return copier.variables.size > 0 ? patchCode(linked, { variables: copier.variables }) : linked;
  }

  #add(source: Module): LinkedSource {
    const report = this.#report;
    const copier = new SourceCopier(this, this.#structs);
    const linked = { source, copier, globals: this.#globals.add(source, (declared) => copier.global(declared)) };
    for (const constant of source.constants ?? []) {
      const earlier = this.#constants.get(constant.name);
      if (earlier) mergeDeclarations(earlier, globalFrom(source, constant), report);
      else this.#constants.set(constant.name, globalFrom(source, constant));
    }
    for (const procedure of source.procedures.filter(({ prototype }) => !prototype)) {
      const signature = signatureOf(procedure);
      const earlier = this.#definitions.get(signature);
      if (earlier && this.owners.get(earlier) !== copier && !procedure.synthetic) {
        report.error(procedure.span, `'${signature}' is defined in two sources of the stage; keep one`);
      }
      this.#definitions.set(signature, procedure);
      this.owners.set(procedure, copier);
    }
    if (source.setup?.body.length) this.#addSetup(linked, source.setup);
    return linked;
  }

  #addSetup({ source, copier, globals }: LinkedSource, setup: Procedure): void {
    const byVariable = new Map(source.variables.map((declared, index) => [declared, globals[index]]));
    const written = new Set<MergedGlobal>();
    walk(setup.body, (node) => {
      const global = node.kind === 'store' && byVariable.get(rootVariable(node.args[0]));
      if (!global) return;
      written.add(global);
      if (this.#initialised.has(global)) {
        const cause = `'${global.variable.name}' has initializers in two sources, and they are not constant`;
        this.#report.error(node.span, `${cause}; keep one`);
      }
    });
    for (const global of written) this.#initialised.add(global);
    this.setups.push({ copier, setup });
  }
}

/** The module without what only the linker needs. */
const asLinked = (source: Module): Module => ({
  ...source,
  setup: undefined,
  constants: undefined,
  implicitlySized: undefined,
  redeclared: undefined,
});

function findEntries(
  { procedures, span }: Module,
  exports: readonly string[] | undefined,
  report: Report,
): Procedure[] {
  if (exports) return findExports(procedures, exports, span, report);
  const found = procedures.filter(({ name }) => name === 'main');
  const help = 'define `void main()`, or name functions in `exports`';
  return found.length ? found : report.fail(span, `there is no function 'main'; ${help}`);
}

/** Takes a stage whose `procedures` are all its definitions, and gives its entries and what they reach. */
function findCode(
  stage: Module,
  setups: readonly Procedure[],
  exports: readonly string[] | undefined,
  report: Report,
  resolve = (callee: Procedure): Procedure => callee,
): Pick<Module, 'entries' | 'procedures'> {
  const entries = findEntries(stage, exports, report);
  if (exports && setups.length) {
    report.error(setups[0].body[0].span, 'a library has no main to run this initializer in; make it constant');
  }
  if (stage.stage === 'compute' && !stage.settings.workgroupSize && !exports) {
    report.error(stage.span, 'a compute shader needs its local size; add `layout(local_size_x = 64) in;`');
  }
  const procedures = orderProcedures([...setups, ...entries], resolve, report);
  if (procedures.length - setups.length < stage.procedures.length) checkRecursion(stage.procedures, report, resolve);
  report.throwIfFailed();
  return { entries, procedures };
}

/** For a program of one source, with no initializer to run. There is nothing to merge, so its code stays as it is. */
export function linkAlone(source: Module, exports: readonly string[] | undefined, report: Report): Module {
  const stage = asLinked(source);
  const definitions = source.procedures.filter(({ prototype }) => !prototype);
  return { ...stage, ...findCode({ ...stage, procedures: definitions }, [], exports, report) };
}
