// Runs one stage of a TGSI or ARB program once, as it is written or as a target's back end emits it.

import { load } from '../../src/execute/host/load.ts';
import { opcodes } from '../../src/ir/instruction-set.ts';

/** The targets and stages that stand for each form of a lowering. */
export const FORMS = {
  generic: [['tgsi', 'fragment']],
  fragment: [
    ['r300', 'fragment'],
    ['r500', 'fragment'],
  ],
  vertex: [
    ['r300', 'vertex'],
    ['r500', 'vertex'],
  ],
};

/** Every opcode that `lower` can take away, with FRC left to build the rounding on. */
export const COMPOUND_OPCODES =
  `ABS SUB SWZ SFL CLAMP FLR CEIL TRUNC ROUND SSG LRP CMP SLT SGE SGT SLE SEQ SNE DP2 DP3 DP4
  DPH XPD DST POW RSQ EXP LOG LIT SIN COS SCS`.split(/\s+/);

export const operandCount = (opcode) => opcodes().get(opcode).operands.length;

/** A shader with one output, and four each of constants and temporaries. */
export const tgsi = (stage, body, declarations = '') => `${stage === 'vertex' ? 'VERT' : 'FRAG'}
DCL OUT[0], ${stage === 'vertex' ? 'POSITION' : 'COLOR'}
DCL CONST[0..3]
DCL TEMP[0..3]
${declarations}
${body}
END
`;

/** The lanes of the first output, or undefined if the fragment is discarded. A list of uniforms is CONST[0] onward. */
export function runOnce(source, uniforms = {}, options = {}, stageName = undefined) {
  const program = load([{ source, stage: stageName }], options);
  const named = Array.isArray(uniforms) ? uniforms.map((lanes, index) => [`CONST[${index}]`, lanes]) : undefined;
  program.setUniforms(named ? Object.fromEntries(named) : uniforms);
  const [stage] = Object.values(program.stages);
  stage.run(1);
  const output = stage.module.variables.find(({ storage }) => storage === 'output');
  return stage.batch.discarded[0] ? undefined : stage.read(output, 0).slice(0, 4);
}
