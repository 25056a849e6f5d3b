// What a target is: plain JSON. A field states a fact about the machine and never names a pass.

import type { Conventions } from '../ir/conventions.ts';
import { openGlConventions, webGpuConventions } from '../ir/conventions.ts';
import type { Feature } from '../ir/features.ts';
import type { Stage } from '../ir/module.ts';
import type { ScalarKind } from '../ir/scalars.ts';
import type { FloatFormat } from './float-format.ts';
import type { GlslDialect } from './glsl.ts';
import type { RegisterUnit } from './register-unit.ts';

export const limitNames = [
  // Vertex attribute locations.
  'attributes',
  // Four-component varyings.
  'varyings',
  // How many of those every device has. Varyings are packed to stay within it, and passing it is a warning.
  'portableVaryings',
  'colorOutputs',
  // How many of those every device has. Passing it is a warning.
  'portableColorOutputs',
  'samplers',
  // How many of those every device has. Passing it is a warning.
  'portableSamplers',
  'images',
  'uniformBuffers',
  // In one uniform buffer.
  'uniformBytes',
  // What every device has, for GLSL output: uniform blocks in a stage and in a program, bytes in one, and
  // four-component vectors for the other uniforms of a stage. Passing one is a warning.
  'portableUniformBuffers',
  'portableCombinedUniformBuffers',
  'portableUniformBytes',
  'portableUniformVectors',
  'storageBuffers',
  // WebGPU's, which are 4 if this is absent.
  'bindGroups',
  'sharedBytes',
  // In one workgroup.
  'invocations',
  // The most that `local_size_x`, `local_size_y` and `local_size_z` may be.
  'workgroupWidth',
  'workgroupHeight',
  'workgroupDepth',
  // Scalars and vectors in one variable that is not in a buffer.
  'variableVectors',
  // Of one function.
  'parameters',
  // Statements and their blocks inside one another, in one function.
  'statementDepth',
  // Issue slots of any kind.
  'instructions',
  'arithmetic',
  'texture',
  'indirections',
  'temporaries',
  'constants',
  'branchDepth',
  'loopDepth',
  'loopTurns',
  // Loops in a program.
  'flowEntries',
  // Where a break only switches writes off, so that a loop always takes all its turns: the turns that it is bearable
  // for one nest of loops to take.
  'nestedTurns',
] as const;

/** A limit that is absent does not apply. */
export type Limits = Partial<Record<(typeof limitNames)[number], number>>;

/** One stage of a target. */
export interface Machine {
  scalars: readonly ScalarKind[];
  /** Set if a register machine's floats are narrower than IEEE 754's 32 bits. */
  floatFormat?: FloatFormat;
  /**
   * The operations that it has, and what one instruction of each costs. `floor` means every overload whose types are
   * among `scalars`, and `floor.float` means that one.
   */
  costs: Readonly<Record<string, number>>;
  /** The same, for operations whose cost is paid for each lane. */
  costsPerLane?: Readonly<Record<string, number>>;
  /** The absolute error that an approximation of an operation may have. Without an entry, none is admissible. */
  tolerance?: Readonly<Record<string, { absolute: number }>>;
  control: { branches: boolean; loops: 'any' | 'counted' | 'none'; calls: boolean };
  features: readonly Feature[];
  limits: Readonly<Limits>;
  /** Every stage of a target whose output is `registers` has this. */
  registers?: RegisterUnit;
}

/** The chips whose machine words lowbeam can write. */
export const encodings = ['r300', 'r500'] as const;

export type Encoding = (typeof encodings)[number];

export interface TargetProfile extends Partial<Record<Stage, Machine>> {
  /** The version of this format. 1 if absent. */
  version?: 1;
  name: string;
  description?: string;
  output: 'glsl' | 'wgsl' | 'registers';
  /** A target whose output is `glsl` has this. */
  glsl?: GlslDialect;
  /** The chip whose words the option `binary` gives. The limits are then held against all that those words need. */
  encoding?: Encoding;
  /** The coordinates of the API that runs the output. If absent, WebGPU's for `wgsl`, and OpenGL's for the others. */
  conventions?: Conventions;
}

export const conventionsOf = ({ conventions, output }: TargetProfile): Conventions =>
  conventions ?? (output === 'wgsl' ? webGpuConventions : openGlConventions);

/**
 * Whether the output can ask for the upper left origin and for integer pixel centres. WGSL has no words for that,
 * though a stored profile for it may list the feature.
 */
export const takesFragCoordLayout = (profile: TargetProfile, { features }: Machine): boolean =>
  profile.output !== 'wgsl' && conventionsOf(profile).windowY === 'up' && features.includes('fragCoordConventions');

/** The same cost for each of the operations, whose names are separated by blanks. */
export function costing(cost: number, names: string): Record<string, number> {
  return Object.fromEntries(
    names
      .trim()
      .split(/\s+/)
      .map((name) => [name, cost]),
  );
}

/** For a machine whose registers have no types, so that reading the same bits as another kind is no instruction. */
export const freeCasts = costing(0, 'floatBitsToUint uintBitsToFloat toInt.uint toUint.int');
