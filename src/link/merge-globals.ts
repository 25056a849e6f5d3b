// Finds the declarations in a program's sources that mean one global variable, checks that they agree, and makes the
// one variable that stands for them all.

import type { Report } from '../ir/diagnostics.ts';
import type { Mention } from '../ir/mentions.ts';
import { mentionOf } from '../ir/mentions.ts';
import type { Module, Node, Settings } from '../ir/module.ts';
import { arrayType } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { memberPrecisions } from './check-uniforms.ts';
import { checkQualifiers, checkTypes, linkName, mismatch, reportMismatch, structureOf } from './match.ts';

/** All the declarations of one global so far. `variable` is the first, until a later one adds something to it. */
export interface MergedGlobal {
  variable: Variable;
  mention: Mention;
  isImplicitlySized: boolean;
  readonly isRedeclared: boolean;
  /** Those of the first declaration, from before its struct was merged with any other. */
  readonly memberPrecisions: string;
}

const isNamed = ({ mention }: MergedGlobal): boolean => mention !== 'declared';

/** `variable` is `declared` with its structs merged. */
export function globalFrom(source: Module, declared: Variable, variable = declared): MergedGlobal {
  const isCompared = source.settings.es && declared.storage === 'uniform' && !declared.block;
  return {
    variable,
    mention: mentionOf(source, declared),
    isImplicitlySized: source.implicitlySized?.has(declared) ?? false,
    isRedeclared: source.redeclared?.has(declared) ?? false,
    memberPrecisions: isCompared ? memberPrecisions(declared.type) : '',
  };
}

function change(global: MergedGlobal, changes: Partial<Variable>): void {
  global.variable = { ...global.variable, ...changes, origin: undefined };
}

/** An array that has no declared size grows to the length of the other declaration. */
function matchLengths(kept: MergedGlobal, later: MergedGlobal): void {
  const [first, second] = [kept.variable.type, later.variable.type];
  if (first.kind !== 'array' || second.kind !== 'array') return;
  if (structureOf(first.element) !== structureOf(second.element)) return;
  const [shorter, { element }] = first.length < second.length ? [kept, first] : [later, second];
  if (shorter.isImplicitlySized) change(shorter, { type: arrayType(element, Math.max(first.length, second.length)) });
  kept.isImplicitlySized &&= later.isImplicitlySized;
}

function sameConstant(first: Node, second: Node): boolean {
  const others = second.data as unknown[];
  return (
    first.args.length === second.args.length &&
    (first.data as unknown[]).every((lane, index) => Object.is(lane, others[index])) &&
    first.args.every((member, index) => sameConstant(member, second.args[index]))
  );
}

/** Checks that two declarations are of one global, and lets `kept` take over what only `later` says. */
export function mergeDeclarations(kept: MergedGlobal, later: MergedGlobal, report: Report): void {
  matchLengths(kept, later);
  const [first, second] = [kept.variable, later.variable];
  if (first.storage !== second.storage) reportMismatch(report, second, 'storage', first);
  if (!checkTypes(first, second, report)) return;
  checkQualifiers(first, second, ['packing', 'format', 'memory'], report);
  for (const key of ['location', 'binding', 'set'] as const) {
    const [mine, theirs] = [first.qualifiers[key], second.qualifiers[key]];
    if (theirs === undefined || mine === theirs) continue;
    if (mine === undefined) change(kept, { qualifiers: { ...kept.variable.qualifiers, [key]: theirs } });
    else reportMismatch(report, second, `its ${key}`, first);
  }
  const { initializer } = second;
  if (initializer && !first.initializer) change(kept, { initializer });
  else if (initializer && !sameConstant(first.initializer as Node, initializer))
    reportMismatch(report, second, 'its initializer', first);
  if (later.mention === 'assigned' || !isNamed(kept)) kept.mention = later.mention;
}

function checkWithinStage(kept: MergedGlobal, later: MergedGlobal, report: Report): void {
  const [first, second] = [kept.variable, later.variable];
  if (first.builtIn && !isNamed(kept) && !kept.isRedeclared) return;
  if (first.builtIn === 'fragCoord' && kept.isRedeclared !== later.isRedeclared) {
    reportMismatch(report, second, 'being declared again', first);
  } else if (first.block && first.storage !== 'uniform' && first.name !== second.name) {
    reportMismatch(report, second, 'its instance name', first);
  } else if (first.block?.hasInstanceName !== second.block?.hasInstanceName) {
    reportMismatch(report, second, 'having an instance name', first);
  }
  checkQualifiers(first, second, ['interpolation', 'sampling', 'invariant'], report);
}

function mergePrecisions(kept: MergedGlobal, later: MergedGlobal, { es, version }: Settings, report: Report): void {
  const [first, second] = [kept.variable, later.variable];
  const { precision } = second.qualifiers;
  // GLSL ES 1.00 lets the precisions of a uniform differ while at most one stage uses it.
  if (es && !second.block && (version !== 100 || (isNamed(kept) && isNamed(later)))) {
    if (kept.memberPrecisions && later.memberPrecisions && kept.memberPrecisions !== later.memberPrecisions)
      report.warn(second.span, mismatch(second, 'the precision of its members', first));
    checkQualifiers(first, second, ['precision'], report);
  } else if (isNamed(later) && !isNamed(kept) && precision !== first.qualifiers.precision) {
    change(kept, { qualifiers: { ...first.qualifiers, precision } });
  }
}

/** The globals of one stage. Its uniforms and buffers are in a table that all the stages share. */
export class StageGlobals {
  /** By `linkName`, in the order of their first declarations. */
  readonly all = new Map<string, MergedGlobal>();
  readonly #shared: Map<string, MergedGlobal>;
  readonly #report: Report;

  constructor(shared: Map<string, MergedGlobal>, report: Report) {
    this.#shared = shared;
    this.#report = report;
  }

  /** Gives the global that each variable of the source belongs to. `retype` merges a variable's structs. */
  add(source: Module, retype: (declared: Variable) => Variable): MergedGlobal[] {
    const own = new Set<string>();
    return source.variables.map((declared) => {
      // A front end may give two of its own variables one name.
      let key = linkName(declared);
      while (own.has(key) || (declared.synthetic && this.all.has(key))) key += "'";
      own.add(key);
      return this.#merge(key, globalFrom(source, declared, retype(declared)), source.settings);
    });
  }

  #merge(key: string, later: MergedGlobal, settings: Settings): MergedGlobal {
    const report = this.#report;
    const { variable } = later;
    const isShared = variable.storage === 'uniform' || variable.storage === 'buffer';
    const inStage = this.all.get(key);
    const kept = inStage ?? (isShared ? this.#shared.get(key) : undefined) ?? later;
    if (kept !== later) {
      if (inStage) checkWithinStage(kept, later, report);
      else if (kept.variable.block?.hasInstanceName !== variable.block?.hasInstanceName)
        report.warn(variable.span, mismatch(variable, 'having an instance name', kept.variable));
      mergePrecisions(kept, later, settings, report);
      mergeDeclarations(kept, later, report);
    }
    this.all.set(key, kept);
    if (isShared) this.#shared.set(key, kept);
    return kept;
  }
}
