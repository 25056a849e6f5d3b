// Where GLSL needs a value to stand in its user, or needs it to have a temporary.

import { type Module, type Node, walkModule } from '../../ir/module.ts';
import type { Operation } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import type { GlslDialect } from '../../targets/glsl.ts';
import type { Machine } from '../../targets/profile.ts';
import type { InlineRule } from '../source/placement.ts';
import { countersOf, indexExpression } from './counters.ts';
import { has } from './dialect.ts';
import { holdsArray } from './type-measures.ts';

/** In ES these give less than highp, which the expression around them would take on. */
const IMPRECISE: ReadonlySet<Operation> = new Set([
  op.bitCount,
  op.findLSB,
  op.findMSB,
  op.unpackUnorm2x16,
  op.unpackSnorm2x16,
  op.unpackUnorm4x8,
  op.unpackSnorm4x8,
  op.unpackHalf2x16,
]);

export function inlineRule(module: Module, dialect: GlslDialect, machine: Machine): InlineRule {
  if (has(dialect, 'anyIndex') && has(dialect, 'arrayValues') && machine.control.loops === 'any') {
    return (node) =>
      dialect.es && node.kind === 'operation' && IMPRECISE.has(node.data.operation) ? false : undefined;
  }
  const counters = countersOf(module);
  const indices = new Set<Node>();
  walkModule(module, ({ args }) => {
    for (let reference of args) {
      for (; reference.kind === 'access'; reference = reference.args[0]) {
        for (const part of indexExpression(reference.args[1], counters) ?? []) indices.add(part);
      }
    }
  });
  return (node) => {
    if (indices.has(node) || holdsArray(node.type)) return true;
    // No array can go into a temporary, so a call must read its arrays where it stands.
    return node.kind === 'call' && node.args.some(({ type }) => holdsArray(type)) ? false : undefined;
  };
}
