// GLSL has some of its operations for fewer operands than the IR does. Afterwards each has a spelling, and the same
// result as in the IR: logic on vectors of bools goes through integers, a shift's count is masked, what takes one
// scalar for a whole vector is done lane by lane where the lanes differ, and what needs a guard has it.

import type { Builder } from '../../ir/builder.ts';
import { Copier } from '../../ir/copy.ts';
import { type Module, type Node, shapeOf } from '../../ir/module.ts';
import type { Overload } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { isRepeated } from '../../ir/queries.ts';
import { isOperation } from '../../ir/simplify.ts';
import { summaryOf } from '../../ir/summary.ts';
import { range } from '../../ir/types.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import type { GlslDialect } from '../../targets/glsl.ts';
import { guardFor } from '../source/guards.ts';
import { dialectOf, has } from './dialect.ts';

type Rewrite = (b: Builder, overload: Overload, args: Node[]) => Node;

const asItIs: Rewrite = (b, overload, args) => b.operate(overload, args);

const byLanes =
  (rewrite: Rewrite): Rewrite =>
  (b, overload, args) => {
    const operandsOf = (lane: number): Node[] => args.map((operand) => b.extract(operand, lane));
    return b.vector(...range(shapeOf(args[0]).rows).map((lane) => rewrite(b, overload, operandsOf(lane))));
  };

const throughIntegers: Rewrite = (b, { operation }, [x, y]) =>
  b.toBool(b.apply(operation === op.and ? op.multiply : op.add, b.toInt(x), b.toInt(y)));

const masked: Rewrite = (b, overload, [x, count]) =>
  b.apply(overload.operation, x, b.and(isRepeated(count) ? b.extract(count, 0) : count, 31));

function isBelow32(count: Node): boolean {
  if (count.kind === 'constant') return count.data.every((lane) => lane >= 0 && lane < 32);
  const isSameBits =
    count.kind === 'swizzle' || (isOperation(count, op.toUint) && shapeOf(count.args[0]).scalar === 'int');
  if (isSameBits) return isBelow32(count.args[0]);
  return isOperation(count, op.and) && count.args.some((mask) => mask.kind === 'constant' && isBelow32(mask));
}

function rewriteFor(node: Node, dialect: GlslDialect): Rewrite | undefined {
  if (node.kind !== 'operation') return undefined;
  const { data, args } = node;
  const { operation, scalar } = data;
  if (operation === op.shiftLeft || operation === op.shiftRight) return isBelow32(args[1]) ? undefined : masked;
  const guard = guardFor(data, args);
  if (guard?.selects) {
    // GLSL ES 1.00 takes only a plain expression of loop counters as an index, and the guard may need a temporary.
    if (!has(dialect, 'anyIndex')) return undefined;
    return has(dialect, 'integerMix') ? guard.rewrite : byLanes(guard.rewrite);
  }
  if (guard) return guard.rewrite;
  if (node.type.kind !== 'vector') return undefined;
  if (operation === op.and || operation === op.or) return scalar === 'bool' ? throughIntegers : undefined;
  if (operation === op.select) {
    const isSpelt = isRepeated(args[0]) || has(dialect, scalar === 'float' ? 'floatMix' : 'integerMix');
    return isSpelt ? undefined : byLanes(asItIs);
  }
  const isField = operation === op.bitfieldExtract || operation === op.bitfieldInsert;
  return isField && !args.slice(-2).every(isRepeated) ? byLanes(asItIs) : undefined;
}

class OperationFitter extends Copier {
  readonly #dialect: GlslDialect;

  constructor(dialect: GlslDialect) {
    super();
    this.#dialect = dialect;
  }

  protected override node(node: Node): Node | undefined {
    const rewrite = rewriteFor(node, this.#dialect);
    return rewrite ? rewrite(this.b, node.data as Overload, this.values(node.args)) : super.node(node);
  }
}

export function fitOperations(module: Module, compilation: Compilation): Module {
  const dialect = dialectOf(compilation);
  const isNeeded = summaryOf(module).operations.some((node) => rewriteFor(node, dialect));
  return isNeeded ? new OperationFitter(dialect).module(module) : module;
}
