// The register and the meaning of each built-in input and output.

import type { Stage } from '../../../ir/module.ts';
import type { Variable } from '../../../ir/variable.ts';

export interface Slot {
  /** Absent if it takes the first register that nothing else does. */
  readonly index?: number;
  /** TGSI's semantic, with the index of the variable's first register. Vertex inputs have none. */
  readonly semantic?: string;
  readonly semanticIndex: number;
  /** What ARB assembly calls it, with `#` for the semantic index. Absent if it has no name there. */
  readonly binding?: string;
  readonly isSystemValue?: boolean;
}

/** The first register of those that are not built in. */
export const FIRST_ATTRIBUTE = 16;
export const FIRST_VARYING = { vertex: 16, fragment: 12, compute: 0 };
export const FIRST_COLOR = 3;

/** A row is a name, a register (`+` for any, `SV` for a system value), a semantic and its index, and a binding. */
const TABLES: Record<string, string> = {
  'vertex input': `Vertex 0 - 0 position, Normal 2 - 0 normal, Color 3 - 0 color, SecondaryColor 4 - 0 color.secondary,
    FogCoord 5 - 0 fogcoord, MultiTexCoord 8 - 0 texcoord[#], VertexID SV VERTEXID, InstanceID SV INSTANCEID,
    BaseVertex SV BASEVERTEX, BaseInstance SV BASEINSTANCE, DrawID SV DRAWID`,
  'vertex output': `Position 0 POSITION 0 position, FrontColor 1 COLOR 0 color,
    FrontSecondaryColor 2 COLOR 1 color.secondary, FogFragCoord 3 FOG 0 fogcoord, TexCoord 4 TEXCOORD 0 texcoord[#],
    PointSize 12 PSIZE 0 pointsize, BackColor 13 BCOLOR 0 color.back, BackSecondaryColor 14 BCOLOR 1 color.back.secondary,
    ClipDistance + CLIPDIST`,
  'fragment input': `FragCoord 0 POSITION 0 position, Color 1 COLOR 0 color, SecondaryColor 2 COLOR 1 color.secondary,
    FogFragCoord 3 FOG 0 fogcoord, TexCoord 4 TEXCOORD 0 texcoord[#], FrontFacing + FACE, PointCoord + PCOORD,
    BackColor + BCOLOR, BackSecondaryColor + BCOLOR 1, ClipDistance + CLIPDIST, PrimitiveID + PRIMID, Layer + LAYER,
    ViewportIndex + VIEWPORT_INDEX, SampleID SV SAMPLEID, SamplePosition SV SAMPLEPOS, SampleMaskIn SV SAMPLEMASK,
    HelperInvocation SV HELPER_INVOCATION`,
  'fragment output': `FragColor 0 COLOR 0 color, FragDepth 2 POSITION 0 depth, FragData ${FIRST_COLOR} COLOR 0 color[#],
    SampleMask 1 SAMPLEMASK`,
};

export function builtInSlot(stage: Stage, { name, storage }: Variable): Slot | undefined {
  const [, stem, number] = /^gl_(\D+)(\d?)$/.exec(name) ?? [];
  const rows = TABLES[`${stage} ${storage}`].split(',').map((row) => row.trim().split(' '));
  const row = rows.find(([own]) => own === stem);
  if (!row) return undefined;
  const [, register, semantic, semanticIndex = 0, binding] = row;
  return {
    index: /\d/.test(register) ? +register + +number : undefined,
    semantic: semantic === '-' ? undefined : semantic,
    semanticIndex: +semanticIndex + +number,
    binding,
    isSystemValue: register === 'SV',
  };
}
