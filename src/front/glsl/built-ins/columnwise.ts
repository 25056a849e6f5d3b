// The IR's lanewise operations take no matrices, but GLSL's operators do.

import type { Builder } from '../../../ir/builder.ts';
import type { Node } from '../../../ir/module.ts';
import { memberCount, range } from '../../../ir/types.ts';

/** Applies a lanewise operation column by column, if an operand is a matrix. */
export function columnwise(b: Builder, operands: Node[], apply: (...operands: Node[]) => Node): Node {
  const type = operands.find((operand) => operand.type.kind === 'matrix')?.type;
  if (!type) return apply(...operands);
  const column = (index: number): Node =>
    apply(...operands.map((operand) => (operand.type === type ? b.extract(operand, index) : operand)));
  return b.construct(type, range(memberCount(type)).map(column));
}
