// Gives a fragment shader the `fragCoord` that it expects, on a target that counts rows from the other end or has its
// pixel centres elsewhere. Counting from the other end takes the height of the target, which only the host knows.

import type { Builder } from '../../ir/builder.ts';
import { hasMovedOrigin } from '../../ir/conventions.ts';
import { isMentioned } from '../../ir/mentions.ts';
import { type Module, type Node, walkModule } from '../../ir/module.ts';
import { summaryOf } from '../../ir/summary.ts';
import { floatType } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { hostOf } from '../../pipeline/presets.ts';
import { conventionsOf } from '../../targets/profile.ts';
import type { Edit } from '../../transform/edit.ts';

/** The uniform through which the host gives the height of what it draws into, in pixels. */
export const TARGET_HEIGHT = 'targetHeight_';

type Height = (b: Builder) => Node;

/** False if the code only takes swizzles without y. */
function readsRow(module: Module, fragCoord: Variable): boolean {
  if (!summaryOf(module).globals.has(fragCoord)) return false;
  let reads = false;
  const isFragCoord = (node: Node): boolean => node.kind === 'variable' && node.data === fragCoord;
  walkModule(module, (node) => {
    for (let index = 0; index < node.args.length; index++) {
      const { kind, args } = node.args[index];
      if ((kind !== 'load' && (kind !== 'access' || index > 0)) || !isFragCoord(args[0])) continue;
      reads ||= node.kind !== 'swizzle' || node.data.includes(1);
    }
  });
  return reads;
}

/** Undefined if the shader can do without. */
function heightFor(edit: Edit, fragCoord: Variable, { options, profile, report }: Compilation): Height | undefined {
  const isTopFirst = conventionsOf(profile).windowY === 'down';
  // Hosts count on finding the uniform whenever `origin_upper_left` is emulated, whatever the code reads.
  const isEmulated = !isTopFirst && hasMovedOrigin(edit.module.conventions);
  if (!isEmulated && !readsRow(edit.module, fragCoord)) return undefined;
  const resolution = !isEmulated && hostOf(options)?.resolution;
  if (resolution) {
    const size = edit.ensure({ ...resolution, storage: 'uniform' });
    return (b) => b.extract(b.load(b.reference(size)), 1);
  }
  const height = edit.ensure({ name: TARGET_HEIGHT, type: floatType, storage: 'uniform', synthetic: true });
  const name = edit.module.settings.language === 'wgsl' ? 'the position' : `${fragCoord.name}.y`;
  const cause = `${profile.name} counts the rows of ${name} from the other end`;
  const otherWay =
    isTopFirst || edit.module.conventions.windowY === 'down'
      ? `, or compile ${options.flipY ? 'without' : 'with'} flipY`
      : '';
  report.warn(fragCoord.span, `${cause}; set the uniform '${height.name}' to the height of the target${otherWay}`);
  return (b) => b.load(b.reference(height));
}

export function convertFragCoord(edit: Edit, movesOrigin: boolean, compilation: Compilation): void {
  const fragCoord = edit.find('fragCoord');
  if (!fragCoord || !isMentioned(edit.module, fragCoord)) return;
  const height = movesOrigin && heightFor(edit, fragCoord, compilation);
  const hasIntegerCenter = edit.module.conventions.pixelCenter === 'integer';
  if (!height && !hasIntegerCenter) return;
  const given = edit.detach(fragCoord);
  edit.before.push((b) => {
    const [x, y, z, w] = b.members(b.load(b.reference(given)));
    const place = b.vector(x, height ? b.subtract(height(b), y) : y);
    b.store(b.reference(fragCoord), b.vector(hasIntegerCenter ? b.subtract(place, 0.5) : place, z, w));
  });
}
