// Takes a module that calls nothing, and restates in ordinary operations what register machines do in their own way:
// a conditional discard tests signs, a face is a float, a projector cannot go with a level or a gradient, a loop may
// have only so many turns, and an address is a floor.

import { sourceRegisterOf } from '../../../ir/assembly.ts';
import { Copier } from '../../../ir/copy.ts';
import { defineIntrinsic } from '../../../ir/intrinsic.ts';
import { type Block, type Module, type Node, type NodeOf, shapeOf, textureOperands } from '../../../ir/module.ts';
import * as op from '../../../ir/operations.ts';
import { uniformLane } from '../../../ir/simplify.ts';
import { summaryOf } from '../../../ir/summary.ts';
import { floatType, voidType } from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import { derive } from '../../../ir/variable.ts';
import type { Algebra } from '../../../optimize/algebra.ts';
import { operandsOf } from '../../../optimize/patterns.ts';
import type { Compilation } from '../../../pipeline/compilation.ts';
import { machineFor } from '../../../pipeline/compilation.ts';
import type { Machine } from '../../../targets/profile.ts';
import type { LoopPlan } from './plan-loops.ts';
import { planLoops } from './plan-loops.ts';
import { algebraFor, progressOf } from './progress.ts';
import { type FloatLane, findSureIndices } from './sure-indices.ts';

/** The intrinsic that discards if any lane of its argument is negative. */
export const KILL = defineIntrinsic('discardIfNegative', { values: [1, 1], hasEffect: true });

/** The intrinsic that stands first in a loop, and says how many turns the machine is to take. */
export const TURNS = defineIntrinsic('loopTurns', { values: [1, 1], hasEffect: true });

class Restater extends Copier<Algebra> {
  readonly #loops: ReadonlyMap<number, LoopPlan>;
  readonly #machine: Machine;
  /** The input that tells the side by its value. As a system value, the side stays a bool. */
  #face: Variable | undefined;
  #sureIndices: ReadonlyMap<Node, FloatLane> | undefined;

  constructor(b: Algebra, loops: ReadonlyMap<number, LoopPlan>, machine: Machine) {
    super(b);
    this.#loops = loops;
    this.#machine = machine;
  }

  override module(module: Module): Module {
    const face = module.variables.find(({ builtIn }) => builtIn === 'frontFacing');
    if (face && sourceRegisterOf(module, face)?.file !== 'SV') {
      this.#face = face;
      this.variables.set(face, derive(face, { type: floatType }));
    }
    const { scalars, registers } = this.#machine;
    if (registers?.indexed.length && !scalars.includes('int') && module.settings.language === 'glsl')
      this.#sureIndices = findSureIndices(module);
    return super.module(module);
  }

  protected override node(node: Node): Node | undefined {
    const { b } = this;
    const [first] = node.args;
    if (node.kind === 'load' && first.kind === 'variable' && first.data === this.#face) {
      const isPositive = b.less(0, b.load(this.value(first)));
      return this.#machine.registers?.facing === 'inverted' ? b.not(isPositive) : isPositive;
    }
    const converted = this.#sureIndices?.get(node);
    if (converted) return b.hold('int', b.floorFinite(b.abs(b.swizzle(this.value(converted[0]), [converted[1]]))));
    if (node.kind === 'texture' && node.data.roles.includes('projector')) return this.#project(node);
    if (node.kind === 'loop' && this.#loops.has(node.id)) {
      const { turns, rounds } = this.#loops.get(node.id) as LoopPlan;
      if (rounds > 1) this.#lengthen(node.data.body, turns, rounds);
      else this.#loop(turns, () => this.nodes(node.data.body));
    } else if (node.kind === 'if' && node.data.accept[0]?.kind === 'discard') {
      b.intrinsic(KILL, voidType, [b.vector(...this.#negativeWhen(this.value(first), 4))]);
      this.nodes(node.data.reject);
    } else return super.node(node);
    return undefined;
  }

  /** Only a machine that takes every turn of a loop gains from being told of fewer. */
  #loop(turns: number, body: () => void): void {
    const { b } = this;
    const { nestedTurns, loopTurns } = this.#machine.limits;
    const block = b.block(() => {
      if (nestedTurns && turns !== loopTurns) b.intrinsic(TURNS, voidType, [b.literal(floatType, turns)]);
      body();
    });
    b.loop(block);
  }

  /** Leaves the loop before the machine would, and starts it again from a loop around it. */
  #lengthen(body: Block, turns: number, rounds: number): void {
    const { b } = this;
    this.#loop(rounds, () => {
      const left = b.temporary('turnsLeft', b.literal(floatType, turns - 1));
      this.#loop(turns, () => {
        this.nodes(body);
        const after = b.add(b.load(left), -1);
        b.store(left, after);
        b.if(b.equal(after, 0), () => b.jump('break'));
      });
      b.if(b.notEqual(b.load(left), 0), () => b.jump('break'));
    });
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

function checkFacing(module: Module, { report, profile }: Compilation): void {
  for (const [{ builtIn, name }, { span }] of summaryOf(module).globals) {
    if (builtIn === 'frontFacing')
      report.fail(span, `${profile.name} has no input for ${name}; use twoSidedColor, or draw each side by itself`);
  }
}

export function restate(module: Module, compilation: Compilation): Module {
  const progress = progressOf(module, compilation);
  const machine = machineFor(module, compilation);
  if (machine.registers?.facing === 'none') checkFacing(module, compilation);
  const loops = planLoops(module, progress.briefLoops, machine.limits);
  progress.restated = new Restater(algebraFor(module, compilation), loops, machine).module(module);
  return progress.restated;
}
