// Refuses a module that is too deep or too large for its language or for the device.

import { layOut, roundUp } from '../../ir/layout.ts';
import { type Block, blocksOf, hasBlocks, type Module, type Node } from '../../ir/module.ts';
import { summaryOf } from '../../ir/summary.ts';
import { type Compilation, machineFor } from '../../pipeline/compilation.ts';

/** Chromium counts a statement and each block or case inside it as one level. */
const LEVELS: Partial<Record<Node['kind'], number>> = { if: 2, loop: 2, switch: 3 };
const MOST_LEVELS = 3;

function checkDepth(block: Block, room: number, compilation: Compilation): void {
  const { report, profile } = compilation;
  for (const node of block) {
    if (room > 0 && !hasBlocks(node)) continue;
    const inside = room - (LEVELS[node.kind] ?? 1);
    if (inside < 0) {
      report.fail(
        node.span,
        `these statements are nested too deeply for ${profile.name}; move the inner ones into a function`,
      );
    }
    for (const inner of blocksOf(node)) checkDepth(inner, inside, compilation);
  }
}

export function checkLimits(module: Module, compilation: Compilation): void {
  const { report, profile } = compilation;
  const { limits } = machineFor(module, compilation);
  const check = (need: number, limit: number | undefined, what: string, span = module.span): void => {
    if (limit === undefined || need <= limit) return;
    const otherwise = profile.output === 'wgsl' && span === module.span ? ', or give `device` one that has more' : '';
    report.fail(span, `this needs ${need} ${what}, and ${profile.name} has ${limit}; make it smaller${otherwise}`);
  };
  const { statementDepth = Infinity } = limits;
  const mayBeTooDeep = summaryOf(module).depth * MOST_LEVELS + 1 >= statementDepth;
  for (const { parameters, body, span } of module.procedures) {
    check(parameters.length, limits.parameters, 'parameters', span);
    if (mayBeTooDeep) checkDepth(body, statementDepth - 1, compilation);
  }
  if (module.stage !== 'compute') return;
  const [x = 1, y = 1, z = 1] = module.settings.workgroupSize ?? [];
  check(x * y * z, limits.invocations, 'invocations in a workgroup');
  check(x, limits.workgroupWidth, 'invocations along x');
  check(y, limits.workgroupHeight, 'invocations along y');
  check(z, limits.workgroupDepth, 'invocations along z');
  let bytes = 0;
  for (const { storage, type, span } of module.variables) {
    if (storage !== 'shared') continue;
    bytes += roundUp(layOut(type, 'std430').size, 16);
    check(bytes, limits.sharedBytes, 'bytes of shared memory', span);
  }
}
