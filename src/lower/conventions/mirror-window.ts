// For a target whose window y grows the other way: mirrors what a fragment shader measures along that axis, which is
// derivatives and places within a pixel.

import { Copier } from '../../ir/copy.ts';
import { interpolateAtOffset } from '../../ir/intrinsics.ts';
import type { Module, Node } from '../../ir/module.ts';
import { summaryOf } from '../../ir/summary.ts';
import { Edit } from '../../transform/edit.ts';

const isAlongY = (node: Node): boolean => node.kind === 'operation' && node.data.operation.along === 'y';

const takesOffset = (node: Node): boolean => node.kind === 'intrinsic' && node.data === interpolateAtOffset;

class WindowMirror extends Copier {
  protected override node(node: Node): Node | undefined {
    const { b } = this;
    if (isAlongY(node)) return b.negate(super.node(node) as Node);
    if (!takesOffset(node)) return super.node(node);
    const [input, offset] = this.values(node.args);
    const [x, y] = b.members(offset);
    return b.intrinsic(interpolateAtOffset, node.type, [input, b.vector(x, b.negate(y))]);
  }
}

/** Takes a built-in that is a place in the unit square. */
export function mirrorPlace(edit: Edit, builtIn: 'samplePosition' | 'pointCoord'): void {
  const position = edit.find(builtIn);
  if (!position || !summaryOf(edit.module).globals.has(position)) return;
  const given = edit.detach(position);
  edit.before.push((b) => {
    const [x, y] = b.members(b.load(b.reference(given)));
    b.store(b.reference(position), b.vector(x, b.subtract(1, y)));
  });
}

export function mirrorWindow(module: Module): Module {
  const { operations, intrinsics } = summaryOf(module);
  const measuresY = operations.some(isAlongY) || intrinsics.some(takesOffset);
  const edit = new Edit(measuresY ? new WindowMirror().module(module) : module);
  mirrorPlace(edit, 'samplePosition');
  return edit.finish();
}
