// The register and the meaning of each built-in input and output.

import type { BuiltIn } from '../../../ir/built-ins.ts';
import type { Stage } from '../../../ir/module.ts';
import type { Storage, Variable } from '../../../ir/variable.ts';

export interface RegisterSlot {
  /** Absent if it takes the first register that nothing else does. */
  readonly index?: number;
  /** TGSI's semantic, with the index of the variable's first register. Vertex inputs have none. */
  readonly semantic?: string;
  readonly semanticIndex: number;
  /** What ARB assembly calls it, with `#` for the semantic index. Absent if it has no name there. */
  readonly binding?: string;
  readonly isSystemValue?: boolean;
  /** TGSI's word for how a fragment input is interpolated when the source does not say, if not PERSPECTIVE. */
  readonly interpolation?: 'COLOR' | 'LINEAR' | 'CONSTANT';
}

/** The first register of those that are not built in. */
export const FIRST_ATTRIBUTE = 16;
export const FIRST_VARYING = { vertex: 16, fragment: 12, compute: 0 };
export const FIRST_COLOR = 3;

type Slots = Partial<Record<BuiltIn, RegisterSlot>>;

const attribute = (index: number, binding: string, semanticIndex = 0): RegisterSlot => ({
  index,
  semanticIndex,
  binding,
});
const coordinates = (unit: number): RegisterSlot => attribute(8 + unit, 'texcoord[#]', unit);
const fixed = (index: number, semantic: string, semanticIndex: number, binding?: string): RegisterSlot => ({
  index,
  semantic,
  semanticIndex,
  binding,
});
const anywhere = (semantic: string, semanticIndex = 0): RegisterSlot => ({ semantic, semanticIndex });
const systemValue = (semantic: string): RegisterSlot => ({ semantic, semanticIndex: 0, isSystemValue: true });

const VERTEX_INPUTS: Slots = {
  vertex: attribute(0, 'position'),
  normal: attribute(2, 'normal'),
  color: attribute(3, 'color'),
  secondaryColor: attribute(4, 'color.secondary'),
  fogCoord: attribute(5, 'fogcoord'),
  multiTexCoord0: coordinates(0),
  multiTexCoord1: coordinates(1),
  multiTexCoord2: coordinates(2),
  multiTexCoord3: coordinates(3),
  multiTexCoord4: coordinates(4),
  multiTexCoord5: coordinates(5),
  multiTexCoord6: coordinates(6),
  multiTexCoord7: coordinates(7),
  vertexIndex: systemValue('VERTEXID'),
  instanceIndex: systemValue('INSTANCEID'),
  baseVertex: systemValue('BASEVERTEX'),
  baseInstance: systemValue('BASEINSTANCE'),
  drawIndex: systemValue('DRAWID'),
};

const VARYINGS: Slots = {
  fogFragCoord: fixed(3, 'FOG', 0, 'fogcoord'),
  texCoord: fixed(4, 'TEXCOORD', 0, 'texcoord[#]'),
  clipDistance: anywhere('CLIPDIST'),
};

const VERTEX_OUTPUTS: Slots = {
  ...VARYINGS,
  position: fixed(0, 'POSITION', 0, 'position'),
  frontColor: fixed(1, 'COLOR', 0, 'color'),
  frontSecondaryColor: fixed(2, 'COLOR', 1, 'color.secondary'),
  pointSize: fixed(12, 'PSIZE', 0, 'pointsize'),
  backColor: fixed(13, 'BCOLOR', 0, 'color.back'),
  backSecondaryColor: fixed(14, 'BCOLOR', 1, 'color.back.secondary'),
};

const FRAGMENT_INPUTS: Slots = {
  ...VARYINGS,
  fragCoord: { ...fixed(0, 'POSITION', 0, 'position'), interpolation: 'LINEAR' },
  color: { ...fixed(1, 'COLOR', 0, 'color'), interpolation: 'COLOR' },
  secondaryColor: { ...fixed(2, 'COLOR', 1, 'color.secondary'), interpolation: 'COLOR' },
  backColor: { ...anywhere('BCOLOR'), interpolation: 'COLOR' },
  backSecondaryColor: { ...anywhere('BCOLOR', 1), interpolation: 'COLOR' },
  frontFacing: { ...anywhere('FACE'), interpolation: 'CONSTANT' },
  pointCoord: anywhere('PCOORD'),
  primitiveIndex: anywhere('PRIMID'),
  layer: anywhere('LAYER'),
  viewportIndex: anywhere('VIEWPORT_INDEX'),
  sampleIndex: systemValue('SAMPLEID'),
  samplePosition: systemValue('SAMPLEPOS'),
  sampleMaskIn: systemValue('SAMPLEMASK'),
  helperInvocation: systemValue('HELPER_INVOCATION'),
};

const FRAGMENT_OUTPUTS: Slots = {
  fragColor: fixed(0, 'COLOR', 0, 'color'),
  sampleMask: fixed(1, 'SAMPLEMASK', 0),
  fragDepth: fixed(2, 'POSITION', 0, 'depth'),
  fragData: fixed(FIRST_COLOR, 'COLOR', 0, 'color[#]'),
};

const SLOTS: Partial<Record<Stage, Partial<Record<Storage, Slots>>>> = {
  vertex: { input: VERTEX_INPUTS, output: VERTEX_OUTPUTS },
  fragment: { input: FRAGMENT_INPUTS, output: FRAGMENT_OUTPUTS },
};

export const builtInSlot = (stage: Stage, { builtIn, storage }: Variable): RegisterSlot | undefined =>
  builtIn && SLOTS[stage]?.[storage]?.[builtIn];
