// The IR's contract.
//
// A function is a tree of blocks, and a block is a list of nodes that run in order. A node's value is computed where
// the node stands, never changes, and is visible from there to the end of its block, nested blocks included. There
// are no phis: what must leave a block goes through a variable. Constants and references are the exception: they
// stand in no block and cost nothing, so they can be used wherever their own arguments are visible.
//
// Code that runs for every node loops by index and unpacks with `{ 0: x, 1: y }`. A compile is over before the engine
// has optimised most of it, and until then `for…of` and `[x, y]` allocate an iterator each time.
//
// Nothing in a module changes once a front end has finished it. A pass gives a new module, which shares with the old
// one whatever it leaves alone: it patches the code (transform/patch.ts), or copies it through a Builder (copy.ts).

import type { Mutable } from '../support/mutable.ts';
import type { Assembly } from './assembly.ts';
import type { ShaderConventions } from './conventions.ts';
import type { Span } from './diagnostics.ts';
import type { Intrinsic } from './intrinsic.ts';
import type { Mention } from './mentions.ts';
import type { Lane, Overload } from './operation.ts';
import type { NumericType, Qualifiers, Type } from './types.ts';
import type { Variable } from './variable.ts';

export type Stage = 'vertex' | 'fragment' | 'compute';

export const STAGES: readonly Stage[] = ['vertex', 'fragment', 'compute'];

/** The name shadows no global, unlike `Function`. */
export interface Procedure {
  /** Overloads share a name. */
  readonly name: string;
  readonly parameters: readonly Variable[];
  readonly result: Type;
  readonly resultQualifiers?: Qualifiers;
  /** Empty for a prototype. */
  readonly body: Block;
  readonly span: Span;
  /** Declared and called here, and defined in another source of the stage. None is left after linking. */
  readonly prototype?: boolean;
  /** A routine of lowbeam's own, so its name gives way to the user's. */
  readonly synthetic?: boolean;
}

/** The extensions that only WebGL has, by their names in GLSL without the `GL_`. */
export const webGlExtensions = ['ANGLE_multi_draw', 'ANGLE_clip_cull_distance', 'OVR_multiview2'] as const;

export type WebGlExtension = (typeof webGlExtensions)[number];

export interface Settings {
  readonly language: 'glsl' | 'wgsl' | 'tgsi' | 'arb';
  /** The name of the entry point that this stage was sliced for. */
  readonly entryPoint?: string;
  /** The GLSL version, such as 330. */
  readonly version?: number;
  readonly es?: boolean;
  readonly workgroupSize?: [number, number, number];
  /** Set if a pipeline can change `workgroupSize`, which is then what the overrides' defaults give. Each is a uint. */
  readonly workgroupFormulas?: readonly Node[];
  /** The source asks that shared memory start at zero. */
  readonly zeroesShared?: boolean;
  readonly earlyFragmentTests?: boolean;
  /** The members of `gl_PerVertex`, if the source declares that block again. */
  readonly perVertex?: readonly string[];
  /** Where the source first asks that arithmetic be neither fused nor reordered. */
  readonly precise?: Span;
  /** Those that the source enables, and after `settleExtensions` those that the output may enable. */
  readonly extensions?: readonly WebGlExtension[];
  /** The names in WGSL's `enable` and `requires` directives. */
  readonly enables?: readonly string[];
  readonly requires?: readonly string[];
  /** From `layout(num_views = N) in;`. */
  readonly views?: { count: number; span: Span };
}

/** One of the ways into a source that has several. entry-points.ts says what its procedure takes and gives. */
export interface EntryPoint {
  /** What `Source.entryPoint` asks for. No two in a module are the same. */
  readonly name: string;
  readonly stage: Stage;
  /** For the compute stage, and no other. Each is a number, or the override that gives it. */
  readonly workgroupSize?: readonly [number | Variable, number | Variable, number | Variable];
  /**
   * The globals that its text names, or that of a function which it calls, even in code that can never run. WebGPU
   * derives a pipeline's layout from these. If absent, they are those that its code reaches.
   */
  readonly uses?: ReadonlySet<Variable>;
}

/** One stage, or before linking one source of a stage, or a whole source with its `entryPoints`. */
export interface Module {
  readonly stage: Stage;
  readonly settings: Settings;
  /** What the code assumes: the source's, until `convert-conventions` has made them the target's. */
  readonly conventions: ShaderConventions;
  /** Every global variable, in the order of declaration. A built-in is here only if the source names it. */
  readonly variables: readonly Variable[];
  /** After linking, a callee comes before its callers, and there is no recursion. */
  readonly procedures: readonly Procedure[];
  /** `main` alone, or a library's exports. Empty before linking. */
  readonly entries: readonly Procedure[];
  /**
   * Set by a front end whose sources name their entry points, even if there are none. The procedure of
   * `entryPoints[i]` is `entries[i]`, so that a pass has only one list to keep true. Such a module is whole: `stage`
   * means nothing, callees come before their callers, and no global is an input or an output. Any further
   * entries are functions that the output must keep.
   */
  readonly entryPoints?: readonly EntryPoint[];
  /** The names of the entry points that a whole module is compiled for, and that the reflection describes. */
  readonly chosen?: readonly string[];
  /** For the reflection: the overrides that have become constants, each with its value as its initializer. */
  readonly fixedOverrides?: readonly Variable[];
  /** Runs the global initializers that are not constant. Linking moves it to the start of `main`. */
  readonly setup?: Procedure;
  /** The global `const`s, with their initializers. Code uses their values; the linker checks that sources agree. */
  readonly constants?: readonly Variable[];
  /** For the linker: the arrays whose length comes from their highest constant index, which another source may raise. */
  readonly implicitlySized?: ReadonlySet<Variable>;
  /** For the linker: the built-ins that the source declares again, to qualify or to size them. */
  readonly redeclared?: ReadonlySet<Variable>;
  /** Read it through the functions of mentions.ts. */
  readonly mentions?: ReadonlyMap<Variable, Mention>;
  /** Present if the source is TGSI or ARB assembly. */
  readonly assembly?: Assembly;
  /** The start of the source. */
  readonly span: Span;
}

/** A module that a front end is still building. */
export interface ModuleDraft extends Mutable<Module> {
  settings: Mutable<Settings>;
  variables: Variable[];
  procedures: Procedure[];
  constants?: Variable[];
}

export type Block = readonly Node[];

/** Every node has these fields in this order, which keeps the passes' property accesses monomorphic. */
interface Shape<Kind extends string, Data> {
  readonly kind: Kind;
  /** Dense, and unique among the nodes of one Builder, so passes keep their facts in arrays. */
  readonly id: number;
  readonly type: Type;
  readonly args: readonly Node[];
  readonly data: Data;
  readonly span: Span;
}

/** A scalar or vector has its lanes in `data`. A matrix, array or struct has its members in `args`. */
export type Constant = Shape<'constant', readonly Lane[]>;

/**
 * A place in memory; `type` is the type of what is there. `access` takes [reference, index] and steps into a lane,
 * column, element or field. A field's index is a constant. An index out of range reads and writes no other variable.
 */
export type Reference = Shape<'variable', Variable> | Shape<'access', undefined>;

/** `sampleClamped` is WGSL's `textureSampleBaseClampToEdge`, and stays only where lookups keep WGSL's form. */
export type TextureAction =
  'sample' | 'sampleClamped' | 'fetch' | 'gather' | 'size' | 'levels' | 'samples' | 'queryLod';

export interface TextureOperands {
  /** A combined sampler. A lookup that has a `separateTexture` has no such operand, and `textureOperands` repeats that one here. */
  sampler: Node;
  /** In place of `sampler`. The other operands and the result are the same as with a combined sampler. */
  separateTexture?: Node;
  /** Goes with a separate texture for `sample`, `gather` and `queryLod`, and for no other action. */
  separateSampler?: Node;
  /** An array's layer is its last lane. It holds neither the projector nor the shadow reference. */
  coordinate?: Node;
  /**
   * The layer as an integer of its own. That is WGSL's form, which its reader and its back end give lookups. There,
   * any integer operand may be unsigned, sizes are, and a lookup in a depth texture gives one float.
   */
  layer?: Node;
  /** Divides the coordinate and the shadow reference. */
  projector?: Node;
  shadowReference?: Node;
  bias?: Node;
  lod?: Node;
  gradientX?: Node;
  gradientY?: Node;
  offset?: Node;
  /** The channel that `gather` reads: a constant int. */
  component?: Node;
  sampleIndex?: Node;
}

export type SeparateOperands = Omit<TextureOperands, 'sampler'> & { separateTexture: Node };

/** A case without `break` at its end runs on into the next. */
export interface Case {
  readonly values: readonly number[];
  readonly isDefault: boolean;
  readonly body: Block;
}

export type If = Shape<'if', { readonly accept: Block; readonly reject: Block }>;

/**
 * Runs `body` and then `step` until a `break`; `continue` goes to `step`. `step` sees none of the values or locals of
 * `body`, and leaves the loop only by its last node, which is `break` or an `if` that holds just that. So `while (c)`
 * opens its body with `if (!c) break`, and `do` ends its step with it.
 */
export type Loop = Shape<'loop', { readonly body: Block; readonly step: Block }>;

export type Switch = Shape<'switch', readonly Case[]>;

export type Node =
  | Constant
  | Reference
  | Shape<'operation', Overload>
  /** A vector from two or more scalars and vectors of its own scalar kind, or anything else from its members. */
  | Shape<'construct', undefined>
  /** One column, element or field. Indexing by a run-time value needs a reference. */
  | Shape<'extract', number>
  /** Lanes of a vector, or a scalar repeated. */
  | Shape<'swizzle', readonly number[]>
  /** Starts a local's life, with the value in `args` or else zero, each time it runs. */
  | Shape<'declare', Variable>
  | Shape<'load', undefined>
  /** Takes [reference, value]. With `data`, lane i of the value goes to lane `data[i]`, and the others stay. */
  | Shape<'store', readonly number[] | undefined>
  /**
   * An `out` or `inout` argument is a `variable` reference to a local that no other argument names. An argument that
   * holds a sampler or an image is a reference of any kind, and is not written. So is a separate texture or sampler.
   * A parameter with `refersTo` takes a reference too. Every other argument is a value.
   */
  | Shape<'call', Procedure>
  /** `roles` names `args`. A shadow `sample` gives one float, or where registers are kept the whole texel. `size` gives as many ints as GLSL does. */
  | Shape<'texture', { readonly action: TextureAction; readonly roles: readonly (keyof TextureOperands)[] }>
  /** If the intrinsic has a subject, that is the first argument, and a reference. */
  | Shape<'intrinsic', Intrinsic>
  | If
  | Loop
  | Switch
  /** Each ends its block. `break` leaves the nearest loop or switch, and `return` may carry a value. */
  | Shape<'break' | 'continue' | 'return' | 'discard', undefined>;

export type NodeOf<Kind extends Node['kind']> = Extract<Node, { kind: Kind }>;

export const isReference = (node: Node): node is Reference => node.kind === 'variable' || node.kind === 'access';

export const isJump = ({ kind }: Node): boolean =>
  kind === 'break' || kind === 'continue' || kind === 'return' || kind === 'discard';

/** The type of a node that is known to be a scalar, a vector or a matrix. */
export const shapeOf = (node: Node): NumericType => node.type as NumericType;

export function rootVariable(reference: Node): Variable {
  let node = reference;
  while (node.kind === 'access') node = node.args[0];
  if (node.kind !== 'variable') throw new Error(`expected a reference, found ${node.kind}`);
  return node.data;
}

/** `args` may be the copies of the node's own. */
export function textureOperands(node: NodeOf<'texture'>, args = node.args): TextureOperands {
  const operands: TextureOperands = { sampler: args[0] };
  node.data.roles.forEach((role, index) => {
    operands[role] = args[index];
  });
  return operands;
}

const NO_BLOCKS: readonly Block[] = [];

/** A hot loop asks this before it iterates over `blocksOf`, since even an empty iteration allocates. */
export const hasBlocks = ({ kind }: Node): boolean => kind === 'if' || kind === 'loop' || kind === 'switch';

export function blocksOf(node: Node): readonly Block[] {
  if (node.kind === 'if') return [node.data.accept, node.data.reject];
  if (node.kind === 'loop') return [node.data.body, node.data.step];
  return node.kind === 'switch' ? node.data.map((branch) => branch.body) : NO_BLOCKS;
}

/** Visits each node of a block in order, and a node before the blocks inside it. */
export function walk(block: Block, visit: (node: Node) => void): void {
  for (let index = 0; index < block.length; index++) {
    const node = block[index];
    visit(node);
    if (hasBlocks(node)) for (const inner of blocksOf(node)) walk(inner, visit);
  }
}

export function walkModule(module: Module, visit: (node: Node) => void): void {
  for (const procedure of module.procedures) walk(procedure.body, visit);
}
