// Rewrites that stand in for OpenGL state, or for parts of the pipeline around the shaders that a machine lacks.
// Each row adds code at the start or at the end of `main`, and all of a stage's rows share one copy.

import { isColorOutput } from '../interface/host-facing.ts';
import { aroundMain, type Snippet } from '../ir/around-main.ts';
import { sourceRegisterOf } from '../ir/assembly.ts';
import type { Builder } from '../ir/builder.ts';
import type { Feature } from '../ir/features.ts';
import { detach, ensureGlobal, makePrivate, usedElements } from '../ir/globals.ts';
import { type Leaf, leavesOf, referenceTo } from '../ir/leaves.ts';
import type { Module, Node, Stage } from '../ir/module.ts';
import { arrayType, boolType, elementType, floatType, isScalarOrVector, memberCount, vec4Type } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { varyingsOf } from '../link/link-varyings.ts';
import { type Compilation, machineFor } from '../pipeline/compilation.ts';
import { extensionFor } from './extensions.ts';

/** One stage, with the code that the rows have so far added around its `main`. */
class Edit {
  readonly module: Module;
  readonly compilation: Compilation;
  /** Every stage of the program, this one included. */
  readonly program: readonly Module[];
  readonly before: Snippet[] = [];
  readonly after: Snippet[] = [];

  constructor(module: Module, program: readonly Module[], compilation: Compilation) {
    this.module = module;
    this.program = program;
    this.compilation = compilation;
  }

  find(name: string): Variable | undefined {
    return this.module.variables.find((variable) => variable.name === name);
  }

  builtIn(name: string, type: Variable['type'], storage: Variable['storage']): (b: Builder) => Node {
    const variable = ensureGlobal(this.module, { name, type, storage });
    return (b) => b.load(b.reference(variable));
  }

  /** The code sees `change` of what arrives. A later row works nearer to the interface, so its code runs first. */
  filterInput(variable: Variable, change: (b: Builder, value: Node, leaf: Leaf) => Node): void {
    const leaves = leavesOf(variable, (type) => !isScalarOrVector(type));
    const outer = detach(this.module, variable);
    this.before.unshift((b) => {
      for (const leaf of leaves)
        b.store(referenceTo(b, variable, leaf.path), change(b, b.load(referenceTo(b, outer, leaf.path)), leaf));
    });
  }
}

interface StateRewrite {
  readonly stage: Stage;
  /** The row applies only to machines without this. */
  readonly unless?: Feature;
  rewrite(edit: Edit): void;
}

/** Whether an output is one of the legacy colours, which OpenGL keeps within 0 to 1. */
export const isVertexColor = ({ name }: Variable): boolean => /^gl_(Front|Back)(Secondary)?Color$/.test(name);

function twoSidedColor(edit: Edit): void {
  for (const color of edit.compilation.options.twoSidedColor ? ['Color', 'SecondaryColor'] : []) {
    const front = edit.find(`gl_${color}`);
    if (!front) continue;
    const back = ensureGlobal(edit.module, {
      name: `gl_Back${color}`,
      type: vec4Type,
      storage: 'input',
      qualifiers: front.qualifiers,
    });
    const facing = edit.builtIn('gl_FrontFacing', boolType, 'input');
    edit.filterInput(front, (b, value) => b.select(facing(b), value, b.load(b.reference(back))));
  }
}

function forceAlphaOne({ module, compilation, after }: Edit): void {
  for (const output of compilation.options.forceAlphaOne ? module.variables.filter(isColorOutput) : []) {
    if (elementType(output.type) !== vec4Type) continue;
    const paths = output.type === vec4Type ? [[]] : usedElements(module, output).map((index) => [index]);
    for (const path of paths) after.push((b) => b.store(referenceTo(b, output, path), b.literal(floatType, 1), [3]));
  }
}

/** OpenGL clamps these before it interpolates them. A register machine's colour outputs do so by themselves. */
function clampVertexColors({ module, compilation, after }: Edit): void {
  if (compilation.profile.output === 'registers' || module.settings.language === 'tgsi') return;
  for (const color of module.variables.filter(isVertexColor)) {
    after.push((b) => b.store(b.reference(color), b.saturate(b.load(b.reference(color)))));
  }
}

const isLinear = ({ qualifiers }: Leaf): boolean => qualifiers.interpolation === 'noperspective';

/** Interpolating v·w with perspective, and then multiplying by the interpolated 1/w, interpolates v without it. */
function linearVaryings(edit: Edit): void {
  const { module } = edit;
  for (const variable of varyingsOf(module)) {
    const linear = leavesOf(variable, (type) => !isScalarOrVector(type)).filter(isLinear);
    if (linear.length === 0) continue;
    if (module.stage === 'fragment') {
      const position = edit.builtIn('gl_FragCoord', vec4Type, 'input');
      edit.filterInput(variable, (b, value, leaf) =>
        isLinear(leaf) ? b.multiply(value, b.extract(position(b), 3)) : value,
      );
      continue;
    }
    const position = edit.builtIn('gl_Position', vec4Type, 'output');
    for (const { path } of linear) {
      const place = (b: Builder): Node => referenceTo(b, variable, path);
      edit.after.push((b) => b.store(place(b), b.multiply(b.load(place(b)), b.extract(position(b), 3))));
    }
  }
}

/** Varyings meet by name, so this one must not be that of one of the user's. */
function nameForDistances(program: readonly Module[]): string {
  const isTaken = (wanted: string): boolean =>
    program.some(({ variables }) => variables.some(({ name, synthetic }) => name === wanted && !synthetic));
  let name = 'clipDistance_';
  for (let number = 2; isTaken(name); number++) name = `clipDistance_${number}`;
  return name;
}

/** The distances become a varying, and the fragment stage discards where one is negative. */
function clipDistances(edit: Edit): void {
  const { module, program, compilation } = edit;
  const own = edit.find('gl_ClipDistance');
  if (own && extensionFor(module, own)) return;
  const name = nameForDistances(program);
  if (own) Object.assign(own, { name, synthetic: true, builtIn: undefined });
  if (module.stage === 'vertex') {
    if (own && program.length === 1) {
      const cause = `${compilation.profile.name} has no clip distances, so nothing is clipped`;
      compilation.report.warn(
        own.span,
        `${cause}; link the two stages together, and the fragment stage discards instead`,
      );
    }
    return;
  }
  const written = program[0].variables.find((variable) => variable.name === name && variable.storage === 'output');
  if (!written) return;
  const distances = ensureGlobal(module, { name, type: written.type, storage: 'input', synthetic: true });
  distances.type = arrayType(floatType, Math.max(memberCount(distances.type), memberCount(written.type)));
  edit.before.push((b) => {
    const outside = usedElements(program[0], written).map((index) =>
      b.less(b.load(referenceTo(b, distances, [index])), 0),
    );
    b.if(
      outside.reduce((any, next) => b.or(any, next), b.zero(boolType)),
      () => b.jump('discard'),
    );
  });
}

function dropSecondSource({ module, compilation: { report, profile } }: Edit): void {
  for (const output of module.variables.filter(({ qualifiers }) => qualifiers.index === 1)) {
    report.warn(
      output.span,
      `${profile.name} has no dual-source blending, so '${output.name}' goes nowhere; blend without it`,
    );
    makePrivate(output);
  }
}

/** It matters only to user clip planes, which are fixed-function state that no target has. */
function dropClipVertex({ module, compilation: { report, profile } }: Edit): void {
  const output = module.variables.find(
    (output) =>
      output.builtIn === 'clipVertex' && !(sourceRegisterOf(module, output) && profile.output === 'registers'),
  );
  if (!output) return;
  report.warn(
    output.span,
    `${profile.name} has no user clip planes, so gl_ClipVertex has no effect; write gl_ClipDistance to clip`,
  );
  makePrivate(output);
}

const REWRITES: readonly StateRewrite[] = [
  { stage: 'vertex', rewrite: dropClipVertex },
  { stage: 'vertex', rewrite: clampVertexColors },
  { stage: 'vertex', unless: 'clipDistances', rewrite: clipDistances },
  { stage: 'vertex', unless: 'noperspectiveVaryings', rewrite: linearVaryings },
  { stage: 'fragment', unless: 'dualSourceBlending', rewrite: dropSecondSource },
  { stage: 'fragment', rewrite: forceAlphaOne },
  { stage: 'fragment', rewrite: twoSidedColor },
  { stage: 'fragment', unless: 'clipDistances', rewrite: clipDistances },
  { stage: 'fragment', unless: 'noperspectiveVaryings', rewrite: linearVaryings },
];

/** A library has no `main` to add to, and comes back as it is. */
export function rewriteState(modules: readonly Module[], compilation: Compilation): Module[] {
  if (compilation.options.exports) return [...modules];
  return modules.map((module) => {
    const { features } = machineFor(module, compilation);
    const edit = new Edit(module, modules, compilation);
    for (const { stage, unless, rewrite } of REWRITES) {
      if (stage === module.stage && !(unless && features.includes(unless))) rewrite(edit);
    }
    return aroundMain(module, edit.before, edit.after);
  });
}
