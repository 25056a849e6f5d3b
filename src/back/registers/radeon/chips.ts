// What the fields of each chip's words have room for. A profile may claim less, and one that claims more has no binary.

import type { Encoding } from '../../../targets/profile.ts';

export interface Chip {
  readonly name: Encoding;
  readonly isR500: boolean;
  readonly vertex: {
    readonly slots: number;
    readonly temporaries: number;
    readonly constants: number;
    readonly attributes: number;
    readonly flowEntries: number;
    readonly loopDepth: number;
    /** The registers that all the vertices in flight share. */
    readonly memory: number;
    /** Where the constants start in the upload memory, in rows of four words. */
    readonly constantRow: number;
    /** How many vertex units the largest model has. */
    readonly units: number;
  };
  readonly fragment: {
    /** Of any kind on R500, and of arithmetic on R300. */
    readonly slots: number;
    readonly textureSlots: number;
    readonly nodes: number;
    readonly temporaries: number;
    readonly constants: number;
    readonly branchDepth: number;
  };
}

const bothVertexUnits = { temporaries: 32, constants: 256, attributes: 16, flowEntries: 16 };

export const CHIPS: Record<Encoding, Chip> = {
  r300: {
    name: 'r300',
    isR500: false,
    vertex: { ...bothVertexUnits, slots: 256, loopDepth: 1, memory: 72, constantRow: 512, units: 4 },
    fragment: { slots: 64, textureSlots: 32, nodes: 4, temporaries: 32, constants: 32, branchDepth: 0 },
  },
  r500: {
    name: 'r500',
    isR500: true,
    vertex: { ...bothVertexUnits, slots: 1024, loopDepth: 8, memory: 128, constantRow: 1024, units: 8 },
    fragment: { slots: 512, textureSlots: 512, nodes: 0, temporaries: 128, constants: 256, branchDepth: 32 },
  },
};
