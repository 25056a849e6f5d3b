// `for`, `while` and `loop`. WGSL's `continuing` sees what the body declares, and the IR's `step` does not, so each
// such local is declared ahead of the loop.

import { type Block, isReference, type Node, rootVariable, walk } from '../../../ir/module.ts';
import type { Variable } from '../../../ir/variable.ts';
import type { ForStatement, LoopStatement, ValueDeclaration } from '../parse/syntax.ts';
import type { Context } from './context.ts';
import { checkBlock, checkCondition, checkStatement } from './statements.ts';
import type { Type } from './types.ts';
import type { Value } from './value.ts';

export function checkFor(context: Context, statement: ForStatement, result: Type): void {
  const { b } = context;
  const { initializer, condition, update } = statement;
  if (initializer) checkStatement(context, initializer, result);
  const body = b.block(() => {
    if (condition) b.if(b.not(checkCondition(context, condition)), () => b.jump('break'));
    checkBlock(context, statement.body, result);
  });
  const step = update && b.block(() => checkStatement(context, update, result));
  b.span = statement;
  b.loop(body, step);
}

/** Puts a reference's run-time indices in locals, and gives a function that makes the reference again from those. */
function keepIndices(context: Context, reference: Node, locals: Set<Variable>): () => Node {
  const { b } = context;
  if (reference.kind !== 'access') return () => reference;
  const { 0: base, 1: index } = reference.args;
  const rebuild = keepIndices(context, base, locals);
  if (index.kind === 'constant') return () => b.access(rebuild(), index);
  const kept = b.temporary('index', index);
  locals.add(rootVariable(kept));
  return () => b.access(rebuild(), b.load(kept));
}

/** Declares in the open block those of `locals` that `step` uses, and gives `body` with stores where it declared them. */
function hoist({ b }: Context, body: Block, step: Block, locals: Set<Variable>): Block {
  const hoisted = new Set<Variable>();
  walk(step, ({ args }) => {
    for (const argument of args)
      if (isReference(argument) && locals.has(rootVariable(argument))) hoisted.add(rootVariable(argument));
  });
  if (hoisted.size === 0) return body;
  for (const variable of hoisted) b.declare(variable);
  return b.block(() => {
    for (const node of body) {
      if (node.kind === 'declare' && hoisted.has(node.data))
        b.store(b.reference(node.data), node.args[0] ?? b.zero(node.data.type));
      else b.splice([node]);
    }
  });
}

export function checkLoop(context: Context, statement: LoopStatement, result: Type): void {
  const { b, values } = context;
  const { continuing, breakIf } = statement;
  const locals = new Set<Variable>();
  const pointers = new Map<ValueDeclaration, () => Node>();
  const body = b.block(() => {
    for (const inner of statement.body.statements) {
      checkStatement(context, inner, result);
      if (!continuing || (inner.kind !== 'var' && inner.kind !== 'let')) continue;
      const reference = values.get(inner)?.node;
      if (reference?.kind === 'access') pointers.set(inner, keepIndices(context, reference, locals));
      else if (reference?.kind === 'variable' && reference.data.span === inner) locals.add(reference.data);
    }
  });
  const step = b.block(() => {
    for (const [declaration, rebuild] of pointers)
      values.set(declaration, { ...(values.get(declaration) as Value), node: rebuild() });
    if (continuing) checkBlock(context, continuing, result);
    if (breakIf) b.if(checkCondition(context, breakIf), () => b.jump('break'));
  });
  b.span = statement;
  b.loop(hoist(context, body, step, locals), step);
}
