// Refuses a reshaped module that is too deep or too large for WGSL or for the device. Bindings are counted in bind.ts.

import { type Compilation, machineFor } from '../../compilation.ts';
import type { Report } from '../../ir/diagnostics.ts';
import { type Block, blocksOf, type Module, type Node } from '../../ir/module.ts';
import { layOut, roundUp } from '../../link/layout.ts';
import type { Port } from './entry-point.ts';

const MOST_PARAMETERS = 255;
/** Chromium counts a statement and each block or case inside it as one level. */
const DEEPEST_STATEMENT = 127;

const LEVELS: Partial<Record<Node['kind'], number>> = { if: 2, loop: 2, switch: 3 };

function checkDepth(block: Block, depth: number, report: Report): void {
  for (const node of block) {
    const inside = depth + (LEVELS[node.kind] ?? 1);
    if (inside > DEEPEST_STATEMENT) {
      report.fail(node.span, 'these statements are nested too deeply for WGSL; move the inner ones into a function');
    }
    for (const inner of blocksOf(node)) checkDepth(inner, inside, report);
  }
}

export function checkLimits(module: Module, compilation: Compilation): void {
  const { report, profile } = compilation;
  const { limits } = machineFor(module, compilation);
  const check = (need: number, limit: number | undefined, what: string, span = module.span): void => {
    if (limit === undefined || need <= limit) return;
    report.fail(span, `this needs ${need} ${what}, and ${profile.name} has ${limit}; make it smaller`);
  };
  for (const { parameters, body, span } of module.procedures) {
    check(parameters.length, MOST_PARAMETERS, 'parameters', span);
    checkDepth(body, 1, report);
  }
  if (module.stage === 'fragment' && !compilation.options.exports) {
    const inputs = module.entries[0].parameters.filter((parameter: Port) => parameter.builtIn !== 'position');
    check(
      inputs.length,
      limits.varyings,
      'varyings, counting gl_FrontFacing and the sample inputs',
      inputs.at(-1)?.span,
    );
  }
  if (module.settings.earlyFragmentTests) {
    report.warn(
      module.span,
      'WebGPU ignores early_fragment_tests, so hidden fragments may write to buffers and images',
    );
  }
  const [x = 1, y = 1, z = 1] = module.settings.workgroupSize ?? [];
  check(x * y * z, limits.invocations, 'invocations in a workgroup');
  check(z, limits.workgroupDepth, 'invocations along z');
  let bytes = 0;
  for (const { storage, type, span } of module.variables) {
    if (storage !== 'shared') continue;
    bytes += roundUp(layOut(type, 'std430').size, 16);
    check(bytes, limits.sharedBytes, 'bytes of shared memory', span);
  }
}
