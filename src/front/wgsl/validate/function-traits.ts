// What validation must know of the built-in functions that involve other invocations, or memory. Any other works in every
// stage, and its result depends on its arguments alone.

import type { Stage } from '../../../ir/module.ts';
import type { UniformityScope } from './built-in-values.ts';

export interface FunctionTraits {
  /** The stages that may call it, if not all. */
  readonly stages?: readonly Stage[];
  /** The invocations that must all make the call together. */
  readonly needs?: UniformityScope;
  /** The diagnostic rule that can relax that need. */
  readonly rule?: 'derivative_uniformity' | 'subgroup_uniformity';
  /** The argument on which those invocations must agree too. */
  readonly uniformArgument?: number;
  /** Whether its result can differ between invocations that give it the same arguments: always, or only between subgroups. */
  readonly varies?: 'always' | 'by subgroup';
  /** What it does to the memory that its first argument points at. */
  readonly access?: 'read' | 'write';
}

const DERIVATIVE: FunctionTraits = {
  stages: ['fragment'],
  needs: 'workgroup',
  rule: 'derivative_uniformity',
  varies: 'always',
};
const BARRIER: FunctionTraits = { stages: ['compute'], needs: 'workgroup' };
const SUBGROUP: FunctionTraits = {
  stages: ['fragment', 'compute'],
  needs: 'subgroup',
  rule: 'subgroup_uniformity',
  varies: 'always',
};
const ATOMIC: FunctionTraits = { stages: ['fragment', 'compute'], varies: 'always', access: 'write' };

/** A start of a name, the ends that can follow it, and the traits of those functions. */
const FAMILIES: readonly (readonly [string, string, FunctionTraits])[] = [
  ['dpd', 'x xCoarse xFine y yCoarse yFine', DERIVATIVE],
  ['fwidth', ' Coarse Fine', DERIVATIVE],
  ['textureSample', ' Bias Compare', DERIVATIVE],
  ['', 'storageBarrier textureBarrier workgroupBarrier', BARRIER],
  ['', 'workgroupUniformLoad', { ...BARRIER, uniformArgument: 0, access: 'read' }],
  ['atomic', 'Store Add Sub Max Min And Or Xor Exchange CompareExchangeWeak', ATOMIC],
  ['atomic', 'Load', { ...ATOMIC, access: 'read' }],
  [
    'subgroup',
    'Add All And Any Ballot Broadcast BroadcastFirst Max Min Mul Or Xor',
    { ...SUBGROUP, varies: 'by subgroup' },
  ],
  ['subgroup', 'Elect ExclusiveAdd ExclusiveMul InclusiveAdd InclusiveMul Shuffle', SUBGROUP],
  ['subgroupShuffle', 'Down Up Xor', { ...SUBGROUP, uniformArgument: 1 }],
  ['quad', 'Broadcast SwapDiagonal SwapX SwapY', SUBGROUP],
];

let table: Map<string, FunctionTraits> | undefined;

/** Takes a name that the source does not declare. */
export function traitsOfFunction(name: string): FunctionTraits | undefined {
  table ??= new Map(
    FAMILIES.flatMap(([start, ends, traits]) => ends.split(' ').map((end) => [start + end, traits] as const)),
  );
  return table.get(name);
}
