// The OPTIONs of ARB programs. Those that stand for fixed-function work are written out here, as ARB text.

import type { Stage } from '../../ir/module.ts';

/** Options in one group exclude each other. */
const GROUPS: Record<string, string[][]> = {
  vertex: [['ARB_position_invariant']],
  fragment: [
    ['ARB_fog_linear', 'ARB_fog_exp', 'ARB_fog_exp2'],
    ['ARB_precision_hint_fastest', 'ARB_precision_hint_nicest'],
    ['ARB_draw_buffers'],
    ['ATI_draw_buffers'],
    ['ARB_fragment_program_shadow'],
    ['ARB_fragment_coord_origin_upper_left'],
    ['ARB_fragment_coord_pixel_center_integer'],
  ],
};

/** Why the option cannot join the earlier ones, if it cannot. */
export function objectionTo(option: string, stage: Stage, earlier: readonly string[]): string | undefined {
  const group = GROUPS[stage].find((options) => options.includes(option));
  if (!group) return `a ${stage} program has no option ${option}; it has ${GROUPS[stage].flat().join(', ')}`;
  const rival = earlier.find((other) => other !== option && group.includes(other));
  return rival && `${option} excludes ${rival}; remove one of them`;
}

const fog = (factor: string): string => `
  TEMP f; PARAM p = state.fog.params; ATTRIB z = fragment.fogcoord; ${factor}
  MOV_SAT result.color, result.color; LRP result.color.xyz, f.x, result.color, state.fog.color;`;

const DECAY = `MUL f.x, f, -${Math.LOG2E}; EX2_SAT f.x, f.x;`;

/** What runs after the program's own instructions. Unlike those, it can read a result. */
export const EPILOGUES = new Map([
  [
    'ARB_position_invariant',
    [...'xyzw']
      .map((lane, row) => `DP4 result.position.${lane}, state.matrix.mvp.row[${row}], vertex.position;`)
      .join(''),
  ],
  ['ARB_fog_linear', fog('SUB f.x, p.z, z; MUL_SAT f.x, f, p.w;')],
  ['ARB_fog_exp', fog(`MUL f.x, p, z; ${DECAY}`)],
  ['ARB_fog_exp2', fog(`MUL f.x, p, z; MUL f.x, f, f; ${DECAY}`)],
]);
