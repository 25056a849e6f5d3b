// Takes a module that calls nothing, and restates in ordinary operations what register machines do in their own way:
// a conditional discard tests signs, a face is a float, and a projector cannot go with a level or a gradient.

import { Copier } from '../../../ir/copy.ts';
import { type Module, type Node, type NodeOf, shapeOf, textureOperands, type Variable } from '../../../ir/module.ts';
import * as op from '../../../ir/operations.ts';
import { uniformLane } from '../../../ir/simplify.ts';
import { floatType, voidType } from '../../../ir/types.ts';
import { type Algebra, operandsOf } from '../../../optimize/algebra.ts';

/** The intrinsic that discards if any lane of its argument is negative. */
export const KILL = 'discardIfNegative';

const isFace = ({ name, register }: Variable): boolean => name === 'gl_FrontFacing' && register?.file !== 'SV';

class Preparer extends Copier<Algebra> {
  override module(module: Module): Module {
    for (const face of module.variables.filter(isFace)) this.variables.set(face, { ...face, type: floatType });
    return super.module(module);
  }

  protected override node(node: Node): Node | undefined {
    const { b } = this;
    const [first] = node.args;
    if (node.kind === 'load' && first.kind === 'variable' && isFace(first.data))
      return b.less(0, b.load(this.value(first)));
    if (node.kind === 'texture' && node.data.roles.includes('projector')) return this.#project(node);
    if (node.kind !== 'if' || node.data.accept[0]?.kind !== 'discard') return super.node(node);
    b.intrinsic(KILL, voidType, [b.vector(...this.#negativeWhen(this.value(first), 4))]);
    this.nodes(node.data.reject);
    return undefined;
  }

  /** At most `room` floats, of which one is negative exactly when a lane of the condition is true. None is -0. */
  #negativeWhen(condition: Node, room: number): Node[] {
    const { b } = this;
    const { rows } = shapeOf(condition);
    if (
      condition.kind === 'operation' &&
      condition.data.operation === op.any &&
      shapeOf(condition.args[0]).rows <= room
    ) {
      return this.#negativeWhen(condition.args[0], room);
    }
    const [x, y] = operandsOf(b, condition, op.less);
    if (x && shapeOf(x).scalar === 'float') return b.members(uniformLane(y) === 0 ? x : b.subtract(x, y));
    const [first, second] = rows * 2 <= room ? operandsOf(b, condition, op.or) : [];
    if (!first) return b.members(b.select(condition, b.literal(floatType, -1), 0));
    const lanes = this.#negativeWhen(first, room - rows);
    return [...lanes, ...this.#negativeWhen(second, room - lanes.length)];
  }

  #project(node: NodeOf<'texture'>): Node {
    const { b } = this;
    const operands = textureOperands({ ...node, args: this.values(node.args) });
    const { coordinate, shadowReference, projector, bias, lod, gradientX } = operands;
    if (!(bias || lod || gradientX)) return b.texture('sample', node.type, operands);
    const divided = (value: Node | undefined): Node | undefined =>
      value && b.multiply(value, b.reciprocal(projector as Node));
    const changes = {
      coordinate: divided(coordinate),
      shadowReference: divided(shadowReference),
      projector: undefined,
    };
    return b.texture('sample', node.type, { ...operands, ...changes });
  }
}

export const prepare = (module: Module, b: Algebra): Module => new Preparer(b).module(module);
