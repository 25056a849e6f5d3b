// Takes a module that calls nothing, and restates in ordinary operations what register machines do in their own way:
// a conditional discard tests signs, a face is a float, a projector cannot go with a level or a gradient, and a loop
// may have only so many turns.

import { sourceRegisterOf } from '../../../ir/assembly.ts';
import { Copier } from '../../../ir/copy.ts';
import { defineIntrinsic } from '../../../ir/intrinsic.ts';
import { type Block, type Module, type Node, type NodeOf, shapeOf, textureOperands } from '../../../ir/module.ts';
import * as op from '../../../ir/operations.ts';
import { uniformLane } from '../../../ir/simplify.ts';
import { floatType, voidType } from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import { derive } from '../../../ir/variable.ts';
import { type Algebra, operandsOf } from '../../../optimize/algebra.ts';
import type { Compilation } from '../../../pipeline/compilation.ts';
import { machineFor } from '../../../pipeline/compilation.ts';
import { algebraFor, progressOf } from './progress.ts';

/** The intrinsic that discards if any lane of its argument is negative. */
export const KILL = defineIntrinsic('discardIfNegative', { values: [1, 1], hasEffect: true });

class Restater extends Copier<Algebra> {
  readonly #brief: ReadonlySet<number>;
  readonly #loopTurns: number | undefined;
  /** The input that tells the side by its sign. As a system value, the side stays a bool. */
  #face: Variable | undefined;

  constructor(b: Algebra, brief: ReadonlySet<number>, loopTurns: number | undefined) {
    super(b);
    this.#brief = brief;
    this.#loopTurns = loopTurns;
  }

  override module(module: Module): Module {
    const face = module.variables.find(({ builtIn }) => builtIn === 'frontFacing');
    if (face && sourceRegisterOf(module, face)?.file !== 'SV') {
      this.#face = face;
      this.variables.set(face, derive(face, { type: floatType }));
    }
    return super.module(module);
  }

  protected override node(node: Node): Node | undefined {
    const { b } = this;
    const [first] = node.args;
    if (node.kind === 'load' && first.kind === 'variable' && first.data === this.#face)
      return b.less(0, b.load(this.value(first)));
    if (node.kind === 'texture' && node.data.roles.includes('projector')) return this.#project(node);
    if (node.kind === 'loop' && this.#loopTurns && !this.#brief.has(node.id)) {
      this.#lengthen(node.data.body, this.#loopTurns - 1);
    } else if (node.kind === 'if' && node.data.accept[0]?.kind === 'discard') {
      b.intrinsic(KILL, voidType, [b.vector(...this.#negativeWhen(this.value(first), 4))]);
      this.nodes(node.data.reject);
    } else return super.node(node);
    return undefined;
  }

  /** Leaves the loop before the machine would, and starts it again from a loop around it. */
  #lengthen(body: Block, turns: number): void {
    const { b } = this;
    const rounds = b.block(() => {
      const left = b.temporary('turnsLeft', b.literal(floatType, turns));
      const turn = b.block(() => {
        this.nodes(body);
        const after = b.add(b.load(left), -1);
        b.store(left, after);
        b.if(b.equal(after, 0), () => b.jump('break'));
      });
      b.loop(turn);
      b.if(b.notEqual(b.load(left), 0), () => b.jump('break'));
    });
    b.loop(rounds);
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
    const operands = textureOperands(node, this.values(node.args));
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

export function restate(module: Module, compilation: Compilation): Module {
  const progress = progressOf(module, compilation);
  const { loopTurns } = machineFor(module, compilation).limits;
  progress.restated = new Restater(algebraFor(module, compilation), progress.briefLoops, loopTurns).module(module);
  return progress.restated;
}
