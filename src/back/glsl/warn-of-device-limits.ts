// Warns where a program needs more than some devices have. It is no error, since the device at hand may have enough.

import { layOutBlock } from '../../ir/layout.ts';
import { describe, leavesOf } from '../../ir/leaves.ts';
import type { Module } from '../../ir/module.ts';
import { elementType, isNumeric, vectorCount } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { type Compilation, machineFor } from '../../pipeline/compilation.ts';
import { cellCount } from './type-measures.ts';

/** Each element of an array of blocks counts as a block, and so does a block that nothing reads. */
const uniformBlocksOf = ({ variables }: Module): Variable[] =>
  variables
    .filter(({ storage, block }) => storage === 'uniform' && block)
    .flatMap((variable) => Array.from({ length: cellCount(variable.type) }, () => variable));

function checkBlocks(module: Module, compilation: Compilation): void {
  const { report, profile } = compilation;
  const { limits } = machineFor(module, compilation);
  const { portableUniformBuffers = Infinity, portableUniformBytes = Infinity, uniformBytes = Infinity } = limits;
  const blocks = uniformBlocksOf(module);
  if (blocks.length > portableUniformBuffers) {
    const need = `the ${module.stage} shader has ${blocks.length} uniform blocks`;
    const limit = `the limit of many ${profile.name} devices is ${portableUniformBuffers}`;
    report.warn(
      blocks[portableUniformBuffers].span,
      `${need}, and ${limit} (MAX_${module.stage.toUpperCase()}_UNIFORM_BLOCKS); merge some`,
    );
  }
  for (const block of new Set(blocks)) {
    const { size } = layOutBlock(block);
    if (size <= portableUniformBytes || size > uniformBytes) continue;
    const limit = `the limit of some ${profile.name} devices is ${portableUniformBytes} (MAX_UNIFORM_BLOCK_SIZE)`;
    report.warn(
      block.span,
      `${describe(block)} has ${size} bytes, and ${limit}; split it, or keep the data in a texture`,
    );
  }
}

/** A block that two stages declare counts twice. */
function checkCombinedBlocks(modules: readonly Module[], compilation: Compilation): void {
  const { report, profile } = compilation;
  const most = machineFor(modules[0], compilation).limits.portableCombinedUniformBuffers ?? Infinity;
  const blocks = modules.flatMap(uniformBlocksOf);
  if (modules.length === 1 || blocks.length <= most) return;
  const limit = `the limit of many ${profile.name} devices is ${most} (MAX_COMBINED_UNIFORM_BLOCKS)`;
  report.warn(
    blocks[most].span,
    `the two stages have ${blocks.length} uniform blocks together, and ${limit}; merge some`,
  );
}

/**
 * The fewest rows of four lanes into which GLSL ES can pack these. Two pairs fit in a row, and the elements of one
 * array never share a row.
 */
function packedRows(uniforms: readonly Variable[]): number {
  let [rows, lanes, longest] = [0, 0, 0];
  for (const variable of uniforms) {
    for (const { type } of leavesOf(variable, (part) => elementType(part).kind === 'struct')) {
      const element = elementType(type);
      if (!isNumeric(element)) continue;
      const count = vectorCount(type);
      if (element.rows > 1) rows += element.rows === 2 ? count / 2 : count;
      lanes += count * element.rows;
      longest = Math.max(longest, count);
    }
  }
  return Math.ceil(Math.max(rows, lanes / 4, longest));
}

function checkLooseUniforms(module: Module, compilation: Compilation): void {
  const { report, profile } = compilation;
  const most = machineFor(module, compilation).limits.portableUniformVectors ?? Infinity;
  const uniforms = module.variables.filter(({ storage, block }) => storage === 'uniform' && !block);
  if (uniforms.reduce((sum, { type }) => sum + vectorCount(type), 0) <= most) return;
  const rows = packedRows(uniforms);
  if (rows <= most) return;
  const largest = uniforms.reduce((one, other) => (vectorCount(other.type) > vectorCount(one.type) ? other : one));
  const need = `the uniforms of the ${module.stage} shader fill at least ${rows} vectors`;
  const limit = `the limit of some ${profile.name} devices is ${most} (MAX_${module.stage.toUpperCase()}_UNIFORM_VECTORS)`;
  report.warn(largest.span, `${need}, and ${limit}; keep large data in a texture`);
}

function checkColors(module: Module, compilation: Compilation): void {
  const { report, profile } = compilation;
  const most = machineFor(module, compilation).limits.portableColorOutputs ?? Infinity;
  const over = module.variables.find(
    ({ storage, qualifiers }) => storage === 'output' && (qualifiers.location ?? 0) >= most,
  );
  if (module.stage !== 'fragment' || !over) return;
  const limit = `the limit of some ${profile.name} devices is ${most} colour outputs (MAX_DRAW_BUFFERS)`;
  report.warn(
    over.span,
    `this output is at location ${over.qualifiers.location}, and ${limit}; use fewer to run on all of them`,
  );
}

export function warnOfDeviceLimits(modules: readonly Module[], compilation: Compilation): readonly Module[] {
  for (const module of modules) {
    checkBlocks(module, compilation);
    checkLooseUniforms(module, compilation);
    checkColors(module, compilation);
  }
  checkCombinedBlocks(modules, compilation);
  return modules;
}
