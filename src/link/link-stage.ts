// Joins the sources of one stage into one module, with its entries found and its procedures in order.

import { Builder } from '../ir/builder.ts';
import type { ShaderConventions } from '../ir/conventions.ts';
import type { Report } from '../ir/diagnostics.ts';
import { type Module, type Procedure, rootVariable, type Settings, walk } from '../ir/module.ts';
import type { Precision, StructType } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { Retyper, Retyping } from '../transform/retype.ts';
import { checkRecursion, orderProcedures, signatureOf } from './call-graph.ts';
import { memberPrecisions } from './check-uniforms.ts';
import { checkQualifiers, linkName, mergeDeclarations, mismatch, reportMismatch, structureOf } from './match.ts';

const PRECISIONS: readonly Precision[] = ['lowp', 'mediump', 'highp'];

/** One struct stands for both, so it must be as precise as either. */
function raisePrecisions(kept: StructType, other: StructType): void {
  kept.fields.forEach(({ qualifiers }, index) => {
    const { precision } = other.fields[index].qualifiers;
    if (PRECISIONS.indexOf(precision ?? 'highp') > PRECISIONS.indexOf(qualifiers.precision ?? 'highp'))
      qualifiers.precision = precision;
  });
}

/** What the stages of one program share. */
export class Linkage {
  readonly report: Report;
  /** Uniforms and buffers, by `linkName`. */
  readonly uniforms = new Map<string, Variable>();
  /** By the same names, the `memberPrecisions` of the first declaration. */
  readonly precisions = new Map<string, string>();
  readonly #structs = new Map<string, StructType>();
  /** Makes structs that match one and the same type. */
  readonly retyping = new Retyping({
    type: (type) => {
      if (type.kind !== 'struct') return type;
      const structure = `${type.blockOf} ${structureOf(type)}`;
      const first = this.#structs.get(structure) ?? type;
      this.#structs.set(structure, first);
      if (first !== type) raisePrecisions(first, type);
      return first;
    },
  });

  constructor(report: Report) {
    this.report = report;
  }
}

/** Copies one source. A call to what another source defines goes through that source's own copier. */
class SourceCopier extends Retyper {
  readonly #stage: StageLinker;

  constructor(stage: StageLinker) {
    super(stage.linkage.retyping, stage.b);
    this.#stage = stage;
    this.finished = stage.procedures;
  }

  override procedure(original: Procedure): Procedure {
    const definition = this.#stage.resolve(original);
    const owner = this.#stage.owners.get(definition) ?? this;
    return owner === this ? super.procedure(definition) : owner.procedure(definition);
  }

  protected override body(original: Procedure): void {
    for (const [copier, setup] of original.name === 'main' ? this.#stage.setups : []) copier.nodes(setup.body);
    super.body(original);
  }
}

class StageLinker {
  readonly b = new Builder();
  readonly linkage: Linkage;
  readonly procedures: Procedure[] = [];
  readonly owners = new Map<Procedure, SourceCopier>();
  readonly setups: [SourceCopier, Procedure][] = [];
  readonly definitions = new Map<string, Procedure>();
  readonly globals = new Map<string, Variable>();
  /** Whether some global of a source is stood for by another, so that the source's code must be copied. */
  replacesGlobals = false;
  readonly #constants = new Map<string, Variable>();
  readonly #initialised = new Set<Variable>();

  constructor(linkage: Linkage) {
    this.linkage = linkage;
  }

  add(source: Module): SourceCopier {
    const { report } = this.linkage;
    const copier = new SourceCopier(this);
    const own = new Set<string>();
    for (const declared of source.variables) {
      // A front end may give two of its own variables one name.
      let key = linkName(declared);
      while (own.has(key) || (declared.synthetic && this.globals.has(key))) key += "'";
      own.add(key);
      if (source.settings.es) this.#comparePrecisions(key, declared, source.settings);
      const kept = this.#merge(key, copier.global(declared), source);
      copier.variables.set(declared, kept);
      this.replacesGlobals ||= kept !== declared;
    }
    for (const constant of source.constants ?? []) {
      const earlier = this.#constants.get(constant.name);
      if (earlier) mergeDeclarations(earlier, constant, report);
      else this.#constants.set(constant.name, constant);
    }
    for (const procedure of source.procedures.filter(({ prototype }) => !prototype)) {
      const signature = signatureOf(procedure);
      const earlier = this.definitions.get(signature);
      if (earlier && this.owners.get(earlier) !== copier && !procedure.synthetic) {
        report.error(procedure.span, `'${signature}' is defined in two sources of the stage; keep one`);
      }
      this.definitions.set(signature, procedure);
      this.owners.set(procedure, copier);
    }
    if (source.setup?.body.length) this.#addSetup(copier, source.setup);
    return copier;
  }

  resolve(callee: Procedure): Procedure {
    const definition = callee.prototype ? this.definitions.get(signatureOf(callee)) : callee;
    const shape = ({ result, parameters }: Procedure): string =>
      `${structureOf(result)} ${parameters.map(({ direction, type }) => `${direction} ${structureOf(type)}`)}`;
    return definition && (definition === callee || shape(definition) === shape(callee)) ? definition : callee;
  }

  /** Must see a variable before its struct is merged with another source's. */
  #comparePrecisions(key: string, declared: Variable, { version }: Settings): void {
    const { report, precisions, uniforms } = this.linkage;
    const own = declared.storage === 'uniform' && !declared.block && memberPrecisions(declared.type);
    if (!own) return;
    const earlier = uniforms.get(key);
    if (!earlier) precisions.set(key, own);
    else if (
      (precisions.get(key) ?? own) !== own &&
      (version !== 100 || (earlier.staticallyUsed && declared.staticallyUsed))
    )
      report.warn(declared.span, mismatch(declared, 'the precision of its members', earlier));
  }

  #merge(key: string, variable: Variable, { settings }: Module): Variable {
    const { report, uniforms } = this.linkage;
    const isShared = variable.storage === 'uniform' || variable.storage === 'buffer';
    const inStage = this.globals.get(key);
    const kept = inStage ?? (isShared ? uniforms.get(key) : undefined) ?? variable;
    if (kept !== variable) {
      if (inStage && (kept.staticallyUsed || !kept.name.startsWith('gl_') || kept.redeclared))
        checkWithinStage(kept, variable, report);
      else if (!inStage && kept.block?.hasInstanceName !== variable.block?.hasInstanceName)
        report.warn(variable.span, mismatch(variable, 'having an instance name', kept));
      // GLSL ES 1.00 lets the precisions of a uniform differ while at most one stage uses it.
      const isCompared = settings.version !== 100 || (kept.staticallyUsed && variable.staticallyUsed);
      if (settings.es && isCompared && !variable.block) checkQualifiers(kept, variable, ['precision'], report);
      else if (variable.staticallyUsed && !kept.staticallyUsed)
        kept.qualifiers.precision = variable.qualifiers.precision;
      mergeDeclarations(kept, variable, report);
    }
    this.globals.set(key, kept);
    if (isShared) uniforms.set(key, kept);
    return kept;
  }

  #addSetup(copier: SourceCopier, setup: Procedure): void {
    const written = new Set<Variable>();
    walk(setup.body, (node) => {
      const variable = node.kind === 'store' && copier.variables.get(rootVariable(node.args[0]));
      if (!variable) return;
      written.add(variable);
      if (this.#initialised.has(variable)) {
        const cause = `'${variable.name}' has initializers in two sources, and they are not constant`;
        this.linkage.report.error(node.span, `${cause}; keep one`);
      }
    });
    for (const variable of written) this.#initialised.add(variable);
    this.setups.push([copier, setup]);
  }
}

function checkWithinStage(kept: Variable, later: Variable, report: Report): void {
  if (kept.name === 'gl_FragCoord' && kept.redeclared !== later.redeclared) {
    reportMismatch(report, later, 'being declared again', kept);
  } else if (kept.block && kept.storage !== 'uniform' && kept.name !== later.name) {
    reportMismatch(report, later, 'its instance name', kept);
  } else if (kept.block?.hasInstanceName !== later.block?.hasInstanceName) {
    reportMismatch(report, later, 'having an instance name', kept);
  }
  checkQualifiers(kept, later, ['interpolation', 'sampling', 'invariant'], report);
}

function mergeSettings(sources: readonly Module[], report: Report): Settings {
  const merged = { ...sources[0].settings };
  if (sources.length === 1) return merged;
  for (const { settings, span } of sources.slice(1)) {
    if (settings.language !== 'glsl' || merged.language !== 'glsl' || Boolean(settings.es) !== Boolean(merged.es)) {
      report.error(span, 'only GLSL sources of one dialect can share a stage; give this one a program of its own');
    }
    merged.version = Math.max(merged.version ?? 0, settings.version ?? 0);
    merged.earlyFragmentTests ||= settings.earlyFragmentTests;
    if (settings.extensions) merged.extensions = [...(merged.extensions ?? []), ...settings.extensions];
    merged.views ??= settings.views;
    merged.precise ??= settings.precise;
    merged.workgroupSize ??= settings.workgroupSize;
  }
  const names = (source: Module, pattern: RegExp): boolean => source.variables.some(({ name }) => pattern.test(name));
  const requireAgreement = (
    what: string,
    concerned: readonly Module[],
    value: (settings: Settings, conventions: ShaderConventions) => unknown,
  ): void => {
    const textOf = ({ settings, conventions }: Module): string => `${value(settings, conventions)}`;
    const odd = concerned.find((source) => textOf(source) !== textOf(concerned[0]));
    if (odd) report.error(odd.span, `the sources of this stage differ in ${what}; declare it the same way in each`);
  };
  const withFragCoord = sources.filter((source) => names(source, /^gl_FragCoord$/));
  requireAgreement('the layout of gl_FragCoord', withFragCoord, (_, own) => [own.fragCoordY, own.pixelCenter]);
  const withPerVertex = sources.filter(
    (source) => source.settings.perVertex || names(source, /^gl_(Position|PointSize|ClipDistance)$/),
  );
  requireAgreement('gl_PerVertex', withPerVertex, (own) => own.perVertex);
  const withSize = sources.filter(({ settings }) => settings.workgroupSize);
  requireAgreement('the local size', withSize, (own) => own.workgroupSize);
  const withViews = sources.filter(({ settings }) => settings.views);
  requireAgreement('the number of views', withViews, (own) => own.views?.count);
  return merged;
}

function findEntries(stage: StageLinker, exports: readonly string[] | undefined, { span }: Module): Procedure[] {
  const definitions = [...stage.definitions.values()];
  return [...new Set(exports ?? ['main'])].flatMap((wanted) => {
    const found = definitions.filter(({ name }) => name === wanted);
    if (found.length) return found;
    const help = exports
      ? 'define it, or leave it out of `exports`'
      : 'define `void main()`, or name functions in `exports`';
    return stage.linkage.report.fail(span, `there is no function '${wanted}'; ${help}`);
  });
}

export function linkStage(sources: readonly Module[], linkage: Linkage, exports?: readonly string[]): Module {
  const { report } = linkage;
  const [first] = sources;
  const stage = new StageLinker(linkage);
  const [copier] = sources.map((source) => stage.add(source));
  const settings = mergeSettings(sources, report);
  const entries = findEntries(stage, exports, first);
  const setups = stage.setups.map(([, setup]) => setup);
  if (exports && setups.length) {
    report.error(setups[0].body[0].span, 'a library has no main to run this initializer in; make it constant');
  }
  if (first.stage === 'compute' && !settings.workgroupSize && !exports) {
    report.error(first.span, 'a compute shader needs its local size; add `layout(local_size_x = 64) in;`');
  }
  const resolve = (callee: Procedure): Procedure => stage.resolve(callee);
  const procedures = orderProcedures([...setups, ...entries], resolve, report);
  if (procedures.length - setups.length < stage.definitions.size)
    checkRecursion([...stage.definitions.values()], report, resolve);
  report.throwIfFailed();
  // Only a source that names `fragCoord` says how it is laid out, and those agree.
  const { conventions } =
    sources.find(({ variables }) => variables.some(({ builtIn }) => builtIn === 'fragCoord')) ?? first;
  const linked = {
    stage: first.stage,
    settings,
    conventions,
    variables: [...stage.globals.values()],
    assembly: first.assembly,
    span: first.span,
  };
  if (sources.length === 1 && !setups.length && !stage.replacesGlobals && !linkage.retyping.affects(first)) {
    return { ...linked, procedures, entries };
  }
  return { ...linked, procedures: stage.procedures, entries: entries.map((entry) => copier.procedure(entry)) };
}
