// Where GLSL needs a value to stand in its user, or needs it to have a temporary.

import { type Module, type Node, walkModule } from '../../ir/module.ts';
import type { GlslDialect } from '../../targets/glsl.ts';
import type { Machine } from '../../targets/profile.ts';
import type { InlineRule } from '../source/placement.ts';
import { holdsArray } from './copy-arrays.ts';
import { countersOf, indexExpression } from './counters.ts';
import { has } from './dialect.ts';

/** In ES these give less than highp, which the expression around them would take on. */
const IMPRECISE = /^(bitCount|find[LM]SB|unpack)/;

export function inlineRule(module: Module, dialect: GlslDialect, machine: Machine): InlineRule {
  if (has(dialect, 'modern') && machine.control.loops === 'any') {
    return (node) => (dialect.es && node.kind === 'operation' && IMPRECISE.test(node.data.key) ? false : undefined);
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
