// Finds what a name in an expression or a declaration stands for. A built-in or a preset's variable is declared when
// it is first named.

import type { BuiltIn } from '../../../ir/built-ins.ts';
import { limits } from '../../../ir/limits.ts';
import { arrayType, numericType, type Type, vec4Type } from '../../../ir/types.ts';
import type { Storage, Variable } from '../../../ir/variable.ts';
import { EVERYWHERE, LEGACY } from '../../opengl/availability.ts';
import { builtinStruct, builtinVariables } from '../../opengl/variables.ts';
import { builtinConstant, MOST_BUILTIN_ELEMENTS, MOST_DRAW_BUFFERS } from '../built-ins/constants.ts';
import type { BuiltinType } from '../dialect/keywords.ts';
import { findBuiltinType, isKeyword } from '../dialect/keywords.ts';
import type { Token } from '../parse/syntax.ts';
import type { CheckContext, NameMeaning, VariableMeaning } from './context.ts';
import { meaningOf } from './context.ts';
import { isUnsized, trackImplicitArray } from './implicit-arrays.ts';

export function variableMeaning(
  context: CheckContext,
  variable: Variable,
  isConst = false,
  most: number = limits.arrayLength,
): VariableMeaning {
  if (isUnsized(variable.type)) trackImplicitArray(context, variable, most);
  return meaningOf(variable, isConst);
}

function declareImplicitly(
  context: CheckContext,
  use: Token,
  name: string,
  type: Type,
  storage: Storage,
  builtIn?: BuiltIn,
): NameMeaning {
  const variable: Variable = { name, type, storage, qualifiers: {}, span: use, builtIn };
  context.module.variables.push(variable);
  return variableMeaning(context, variable, false, MOST_BUILTIN_ELEMENTS);
}

function declareBuiltin(context: CheckContext, use: Token): NameMeaning | undefined {
  const { b, dialect, stage, module, redeclared } = context;
  if (use.text === 'gl_WorkGroupSize' && stage === 'compute') {
    const size =
      module.settings.workgroupSize ?? context.reject(use, "'layout(local_size_x = ...) in;' must come first");
    return { kind: 'constant', value: b.constant(numericType('uint', 3), size) };
  }
  const entries = builtinVariables(use.text);
  const entry =
    entries.length === 0
      ? builtinConstant(use.text)
      : (entries.find((candidate) => (candidate.stage ?? stage) === stage) ??
        context.reject(use, `'${use.text}' exists only in a ${entries[0].stage} shader`));
  if (!entry) return undefined;
  if (entry.availability === LEGACY && !dialect.es) dialect.expect(LEGACY, use, use.text);
  else dialect.require(entry.availability, use, use.text);
  const drawBuffers = dialect.has('110 300 EXT_draw_buffers') ? MOST_DRAW_BUFFERS : 1;
  if ('lanes' in entry) {
    const lanes = use.text === 'gl_MaxDrawBuffers' ? [drawBuffers] : entry.lanes;
    return { kind: 'constant', value: b.constant(numericType('int', lanes.length), lanes) };
  }
  const { name, builtIn, storage } = entry;
  if (stage === 'vertex' && storage === 'output' && redeclared.has('gl_PerVertex') && !redeclared.has(name))
    context.report.error(use, `'${name}' is not in the redeclared gl_PerVertex; add it there`);
  const type = builtIn === 'fragData' ? arrayType(vec4Type, drawBuffers) : entry.type;
  const meaning = context.scopes.globals.get(name) ?? declareImplicitly(context, use, name, type, storage, builtIn);
  context.scopes.globals.set(name, meaning);
  return meaning;
}

function declareFromPrelude(context: CheckContext, use: Token): NameMeaning | undefined {
  const declaration = context.prelude?.variables.get(use.text);
  if (!declaration) return undefined;
  return declareImplicitly(context, use, use.text, declaration.type, declaration.storage);
}

export function resolveName(context: CheckContext, name: Token): NameMeaning {
  const { text } = name;
  let meaning = context.scopes.lookUp(text);
  if (!meaning) {
    meaning =
      context.vulkan?.findName(name) ??
      (text.startsWith('gl_') ? declareBuiltin(context, name) : declareFromPrelude(context, name));
    if (!meaning) {
      if (isKeyword(context.dialect, text)) context.rejectUnknown(name, `'${text}' is a reserved word, not a value`);
      context.rejectUnknown(name, `'${text}' is not declared`, '; declare it before this use');
    }
    context.scopes.globals.set(text, meaning);
  }
  if (meaning.kind !== 'broken') return meaning;
  return meaning.reason ? context.reject(name, meaning.reason) : context.abandon();
}

function findBuiltinStruct(name: string): BuiltinType | undefined {
  const type = builtinStruct(name);
  return type && { type, needs: [name === 'gl_DepthRangeParameters' ? EVERYWHERE : LEGACY] };
}

/** The type that `name` stands for, if it is a type's name. One that this version lacks is reported. */
export function findType(context: CheckContext, name: Token, meaning: NameMeaning | undefined): Type | undefined {
  const { text } = name;
  if (meaning?.kind === 'broken') context.abandon();
  if (meaning) return meaning.kind === 'type' ? meaning.type : undefined;
  const found = findBuiltinType(text) ?? findBuiltinStruct(text);
  for (let index = 0; found && index < found.needs.length; index++) {
    if (context.dialect.has(found.needs[index]) || context.doubtful.has(text)) continue;
    context.dialect.require(found.needs[index], name, `the type ${text}`);
    context.doubtful.add(text);
  }
  return found?.type;
}
