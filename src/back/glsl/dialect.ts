// What each version of GLSL can say.

import type { Compilation } from '../../pipeline/compilation.ts';
import type { GlslDialect } from '../../targets/glsl.ts';

/** The first ES version and the first desktop version that have each. No profile is for a desktop version before 3.30. */
const SINCE = {
  /** `in` and `out`, of any numeric type and with a location, in place of `attribute`, `varying` and `gl_FragColor`. */
  inAndOut: [300, 330],
  switches: [300, 330],
  /** An array can be built, assigned, returned and given an initializer. */
  arrayValues: [300, 330],
  /** An index need not be made of loop counters and constants. */
  anyIndex: [300, 330],
  uniformBlocks: [300, 330],
  /** `uint`, and the casts between a float and its bits. */
  unsignedIntegers: [300, 330],
  /** `dFdx` and its like need no extension. */
  derivatives: [300, 330],
  /** One `texture` serves every sampler, and `textureLod` needs no extension. */
  overloadedLookups: [300, 330],
  /** `mix` chooses between floats by a vector of bools. */
  floatMix: [300, 330],
  /** It also chooses between integers and between bools. */
  integerMix: [310, 450],
  bindings: [310, 420],
  earlyFragmentTests: [310, 420],
  /** An array of samplers or of blocks takes an index that is not a constant. */
  indexedResources: [320, 400],
} as const satisfies Record<string, readonly [es: number, desktop: number]>;

export type Ability = keyof typeof SINCE;

export const has = ({ version, es }: GlslDialect, ability: Ability): boolean => version >= SINCE[ability][es ? 0 : 1];

/** Every profile whose output is GLSL has one. */
export const dialectOf = ({ profile }: Compilation): GlslDialect => profile.glsl as GlslDialect;
