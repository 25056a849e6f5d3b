// WGSL's built-in functions. Which stages may call each, and which need uniform control flow, is for validate/ to say.

import { using } from '../../../ir/usage.ts';
import type { Call, Context } from '../check/context.ts';
import type { Type } from '../check/types.ts';
import type { Value } from '../check/value.ts';
import { checkBitcast } from './bitcast.ts';
import { type BuiltIn, BuiltInCall, type BuiltInTable } from './call.ts';
import { addDecompositions } from './decompose.ts';
import { addMemoryFunctions } from './memory.ts';
import { addNumericFunctions } from './numeric.ts';
import { addPackingFunctions } from './packing.ts';
import { addSubgroupFunctions } from './subgroups.ts';
import { addTextureFunctions } from './textures.ts';

let table: BuiltInTable | undefined;

function builtIns(): BuiltInTable {
  if (table) return table;
  table = new Map([['bitcast', { check: checkBitcast }]]);
  addNumericFunctions(table);
  addDecompositions(table);
  addPackingFunctions(table);
  addTextureFunctions(table);
  addMemoryFunctions(table);
  addSubgroupFunctions(table);
  return table;
}

export const isBuiltInFunction = (name: string): boolean => builtIns().has(name);

export const builtInFunctionNames = (): string[] => [...builtIns().keys()];

/** Takes arguments that are loaded, and may be abstract. `template` is the type between angle brackets, if there is one. */
export function callBuiltIn(
  context: Context,
  syntax: Call,
  args: readonly Value[],
  template: Type | undefined,
  isStatement: boolean,
): Value {
  const builtIn = builtIns().get(syntax.text) as BuiltIn;
  const call = new BuiltInCall(context, syntax, args, template);
  if (template && builtIn.check !== checkBitcast)
    context.reject(syntax, `${call.name} takes no type in angle brackets; its arguments decide`);
  if (isStatement && !builtIn.isStatement)
    context.reject(syntax, `the result of ${call.name} must be used; assign it, if only to _`);
  // A target that lacks something can then name the function that needs it.
  const { b } = context;
  const { span } = b;
  b.span = using(syntax, 'instruction', syntax.text);
  const value = builtIn.check(call);
  b.span = span;
  return value;
}
