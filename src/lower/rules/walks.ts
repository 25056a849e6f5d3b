// Two ways to go over the lanes or columns of a value: written out, or in a loop. A formula is stated once over a
// Walk and becomes a row for each. Drivers inline every call, so the loop wins where the arithmetic inside is long.

import type { Builder } from '../../ir/builder.ts';
import type { Node } from '../../ir/module.ts';
import { everyReal, type Operation } from '../../ir/operation.ts';
import { lanesOf } from '../../ir/simplify.ts';
import { intType, memberCount, type NumericType, range } from '../../ir/types.ts';
import { exact, type Rule, rule } from '../../pipeline/rule.ts';
import { scalarOf } from './common.ts';

export interface Walk {
  readonly isLoop: boolean;
  /** Gives a function from an index to that lane or column. */
  members(value: Node): (index: Node) => Node;
  /** A vector or matrix, from a function that makes each member. */
  collect(type: NumericType, member: (index: Node) => Node): Node;
  /** The sum of `count` products of the type, from the first to the last. */
  sum(type: NumericType, count: number, factors: (index: Node) => [Node, Node]): Node;
}

/** Rounds twice. A float's is one instruction on a four-component machine. */
export const productPlus = (b: Builder, x: Node, y: Node, z: Node): Node =>
  scalarOf(x) === 'float' ? b.multiplyAdd(x, y, z) : b.add(z, b.multiply(x, y));

function writtenOut(b: Builder): Walk {
  const indices = (count: number): Node[] => range(count).map((index) => b.literal(intType, index));
  return {
    isLoop: false,
    members: (value) => (index) => b.extract(value, Number(lanesOf(index)[0])),
    collect: (type, member) => b.construct(type, indices(memberCount(type)).map(member)),
    sum(_, count, factors) {
      const [first, ...others] = indices(count).map(factors);
      return others.reduce((total, [x, y]) => productPlus(b, x, y, total), b.multiply(...first));
    },
  };
}

function looping(b: Builder): Walk {
  return {
    isLoop: true,
    members(value) {
      const copy = b.temporary('members', value);
      return (index) => b.load(b.access(copy, index));
    },
    collect(type, member) {
      const result = b.temporary('result', type);
      b.repeat(memberCount(type), (index) => b.store(b.access(result, index), member(index)));
      return b.load(result);
    },
    sum(type, count, factors) {
      // Adding to -0 changes nothing, not even another -0.
      const total = b.temporary('sum', b.literal(type, -0));
      b.repeat(count, (index) => b.store(total, b.add(b.load(total), b.multiply(...factors(index)))));
      return b.load(total);
    },
  };
}

/** Both rows of a formula. Only doubles are ever long enough for the loop. */
export function walkedRules(
  operation: Operation,
  formula: (b: Builder, walk: Walk, ...operands: Node[]) => Node,
): Rule[] {
  return [
    rule(`${operation.name}-written-out`, operation, everyReal, exact, (b, ...all) =>
      formula(b, writtenOut(b), ...all),
    ),
    rule(`${operation.name}-in-a-loop`, operation, ['double'], exact, (b, ...all) => formula(b, looping(b), ...all)),
  ];
}
