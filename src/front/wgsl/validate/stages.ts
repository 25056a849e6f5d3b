// Checks all that an entry point names, itself or through the functions that it calls: that its stage has each thing, and
// that no two resources share a binding. Code that can never run counts too.

import type { Span } from '../../../ir/diagnostics.ts';
import type { Stage } from '../../../ir/module.ts';
import type { Context } from '../check/context.ts';
import type { Value } from '../check/value.ts';
import { listOf } from '../parse/attribute-parser.ts';
import type { FunctionDeclaration, ValueDeclaration } from '../parse/syntax.ts';
import type { Spend } from './budget.ts';
import { traitsOfFunction } from './function-traits.ts';

function limitsOfVariable({ type, place }: Value): { what: string; stages: readonly Stage[] } | undefined {
  if (place?.space === 'workgroup') return { what: 'workgroup variable', stages: ['compute'] };
  if (type.kind === 'storageTexture' ? type.access !== 'read' : place?.space === 'storage' && place.access !== 'read')
    return {
      what: `writable ${type.kind === 'storageTexture' ? 'texture' : 'buffer'}`,
      stages: ['fragment', 'compute'],
    };
  return undefined;
}

export function checkStage(context: Context, entry: FunctionDeclaration, stage: Stage, spend: Spend): void {
  const { report } = context;
  const functions = [entry];
  const seen = new Set<unknown>();
  const bound = new Map<string, ValueDeclaration>();
  const refuse = (span: Span, user: FunctionDeclaration, what: string, stages: readonly Stage[]): void => {
    const route = user === entry ? '' : `, which reaches '${user.text}',`;
    report.error(
      span,
      `the ${stage} shader '${entry.text}'${route} cannot use ${what}; only a ${listOf(stages)} shader can`,
    );
  };
  for (const user of functions) {
    const { uses, discard } = user;
    spend(entry, uses.length);
    if (discard && stage !== 'fragment') refuse(discard, user, "'discard'", ['fragment']);
    for (let index = 0; index < uses.length; index++) {
      const use = uses[index];
      const declaration = use.second;
      if (!declaration) {
        const stages = traitsOfFunction(use.text)?.stages;
        if (stages && !stages.includes(stage)) refuse(use, user, `'${use.text}'`, stages);
      }
      if (!declaration || seen.has(declaration)) continue;
      seen.add(declaration);
      if (declaration.kind === 'fn') functions.push(declaration);
      if (declaration.kind !== 'var') continue;
      const limited = limitsOfVariable(context.values.get(declaration) as Value);
      if (limited && !limited.stages.includes(stage))
        refuse(use, user, `the ${limited.what} '${use.text}'`, limited.stages);
      const { set, binding } = context.globals.get(declaration)?.qualifiers ?? {};
      if (binding === undefined) continue;
      const point = `@group(${set}) @binding(${binding})`;
      const other = bound.get(point);
      if (other)
        report.error(
          declaration,
          `'${entry.text}' uses both '${other.text}' and '${use.text}', which are at ${point}; give each its own binding`,
        );
      bound.set(point, declaration);
    }
  }
}
