// WGSL's `discard` lets the code run on, and GLSL's stops it. The difference shows only in derivatives that are taken
// afterwards. Where there are any, the fragment is marked, and discarded at the end.

import { Copier } from '../ir/copy.ts';
import { demote } from '../ir/intrinsics.ts';
import { type Block, blocksOf, type Module, type Node, type Procedure, rootVariable } from '../ir/module.ts';
import { summaryOf } from '../ir/summary.ts';
import { boolType } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { type Pass, stagePass } from '../pipeline/pass.ts';
import { Edit } from './edit.ts';

// What a piece of code may do, as bits.
const DEMOTES = 1;
const DERIVES = 2;
const DERIVES_AFTERWARDS = 4;

function isDerivative(node: Node): boolean {
  if (node.kind === 'operation') return Boolean(node.data.operation.derivative);
  if (node.kind !== 'texture' || node.data.action !== 'sample') return false;
  return !node.data.roles.includes('lod') && !node.data.roles.includes('gradientX');
}

const inSequence = (first: number, second: number): number =>
  first | second | (first & DEMOTES && second & DERIVES ? DERIVES_AFTERWARDS : 0);

function derivesAfterDemotion({ procedures }: Module): boolean {
  const known = new Map<Procedure, number>();
  const ofNode = (node: Node): number => {
    if (node.kind === 'call') return known.get(node.data) ?? 0;
    if (node.data === demote) return DEMOTES;
    const inside = blocksOf(node).reduce((bits, block) => bits | ofBlock(block), isDerivative(node) ? DERIVES : 0);
    return node.kind === 'loop' ? inSequence(inside, inside) : inside;
  };
  const ofBlock = (block: Block): number => block.reduce((bits, node) => inSequence(bits, ofNode(node)), 0);
  for (const procedure of procedures) known.set(procedure, ofBlock(procedure.body));
  return [...known.values()].some((bits) => bits & DERIVES_AFTERWARDS);
}

/** A discarded fragment must write nothing more, so it has to stop. */
function writesMemory(module: Module): boolean {
  const { stores, intrinsics } = summaryOf(module);
  return (
    stores.some(({ args }) => rootVariable(args[0]).storage === 'buffer') || intrinsics.some(({ data }) => data.writes)
  );
}

class DemotionLowering extends Copier {
  readonly #mark: Variable | undefined;

  constructor(mark?: Variable) {
    super();
    this.#mark = mark;
  }

  protected override node(node: Node): Node | undefined {
    const { b } = this;
    if (node.data !== demote) return super.node(node);
    if (this.#mark) b.store(b.reference(this.#mark), b.literal(boolType, true));
    else b.jump('discard');
    return undefined;
  }
}

export const lowerDemotion: Pass = /* @__PURE__ */ stagePass('lower-demotion', (module, { options }) => {
  if (!summaryOf(module).intrinsics.some(({ data }) => data === demote)) return module;
  if (options.exports || !derivesAfterDemotion(module) || writesMemory(module))
    return new DemotionLowering().module(module);
  const { span } = module;
  const mark: Variable = {
    name: 'isDiscarded',
    type: boolType,
    storage: 'private',
    qualifiers: {},
    span,
    synthetic: true,
  };
  const edit = new Edit(new DemotionLowering(mark).module(module));
  edit.add(mark);
  edit.after.push((b) => b.if(b.load(b.reference(mark)), () => b.jump('discard')));
  return edit.finish();
});
