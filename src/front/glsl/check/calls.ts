// Calls: tells constructors from functions, picks the overload, and copies arguments in and out.

import type { Node } from '../../../ir/module.ts';
import { isSmallType, type Type, voidType } from '../../../ir/types.ts';
import { using } from '../../../ir/usage.ts';
import { isOwnedByCall } from '../../../ir/variable.ts';
import { builtinSignatures, builtinSignaturesFor } from '../built-ins/functions.ts';
import type { BuiltinSignature, FunctionSignature } from '../built-ins/signature.ts';
import type { Expression, ExpressionOf, Token } from '../parse/syntax.ts';
import { makeExpression, tokenAt } from '../parse/syntax.ts';
import { checkConstructor } from './constructors.ts';
import { type CheckContext, type Term, type UserSignature, valueTerm } from './context.ts';
import { convert, INT_TO_UINT } from './conversions.ts';
import { checkExpression, checkValue } from './expressions.ts';
import { findType } from './name-lookup.ts';
import { findExact, inexactMatches, isAvailable } from './overloads.ts';
import { checkLength, checkMemory, checkReadable, checkWritable, snapshot, store, whyNotValue } from './places.ts';
import { isOpaque } from './storage-rules.ts';
import { withSizes } from './type-syntax.ts';

interface Argument {
  readonly token: Token;
  readonly operand: Term;
  /** Loaded in its turn, before it is known whether the overload wants a value. */
  readonly value: Term;
  /** `CheckContext.effects` at that moment. */
  readonly effects: number;
}

const RANKED_OVERLOADS = `${INT_TO_UINT} ARB_gpu_shader_fp64 ARB_gpu_shader_int64`;
/** Overloads that one message names. */
const MOST_LISTED = 4;

/** `checked` is the first argument, if the caller has checked that already. */
export function checkCall(
  context: CheckContext,
  { token, first: callee, second: args }: ExpressionOf<'call'>,
  checked?: Term,
): Term {
  if (callee.kind === 'field') {
    if (token.text !== 'length' || args.length > 0)
      context.reject(token, "the only method is 'length()', which takes no arguments");
    return checkLength(context, token, checkExpression(context, callee.first));
  }
  const sizes: (Expression | undefined)[] = [];
  let base: Expression = callee;
  for (; base.kind === 'index'; base = base.first) sizes.unshift(base.second);
  const name = base.token;
  const meaning = context.scopes.lookUp(context.functionKey(name.text));
  const type = base.kind === 'name' ? findType(context, name, meaning) : undefined;
  if (type) return checkConstructor(context, name, withSizes(context, name, type, sizes), args);
  if (callee.kind !== 'name') context.reject(token, 'only a function or a type can be called');
  if (meaning && meaning.kind !== 'function')
    context.reject(name, `'${name.text}' is a ${meaning.kind} here, not a function; rename one of them`);

  const given = new Array<Argument>(args.length);
  const types = new Array<Type>(args.length);
  for (let index = 0; index < args.length; index++) {
    const operand = (index === 0 && checked) || checkExpression(context, args[index]);
    const value = operand.place && !whyNotValue(operand) ? snapshot(context, operand) : operand;
    given[index] = { token: args[index].token, operand, value, effects: context.effects };
    types[index] = operand.type;
  }
  const own = meaning?.signatures ?? [];
  // Before 1.30, a function of the user's hides every built-in of its name.
  const hidesBuiltins = own.length > 0 && !context.dialect.has('130 100');
  const signature =
    findExact(context, own, types) ??
    (hidesBuiltins ? undefined : findExact(context, builtinSignaturesFor(name.text, types[0]), types)) ??
    resolveByConversion(
      context,
      name,
      own,
      hidesBuiltins ? [] : builtinSignatures(name.text, types.some(isSmallType)),
      types,
    );
  context.b.span = name;
  return 'procedure' in signature
    ? callProcedure(context, name, signature, given)
    : callBuiltin(context, name, signature, given, types);
}

const spellTypes = (types: readonly Type[]): string => `(${types.map(({ name }) => name).join(', ')})`;

function resolveByConversion(
  context: CheckContext,
  name: Token,
  own: readonly UserSignature[],
  standard: readonly BuiltinSignature[],
  types: Type[],
): UserSignature | BuiltinSignature {
  const { dialect } = context;
  const hosted = own.length ? undefined : context.prelude?.functions?.get(name.text);
  const builtins = hosted ? [hosted] : standard;
  const usable = builtins.filter((signature) => isAvailable(context, signature));
  let matches: (UserSignature | BuiltinSignature)[] = inexactMatches(
    context,
    own,
    types,
    dialect.has(RANKED_OVERLOADS),
  );
  if (matches.length === 0) matches = inexactMatches(context, usable, types, true);
  if (matches.length === 1) return matches[0];

  const call = name.text + spellTypes(types);
  const list = (signatures: readonly FunctionSignature[]): string =>
    signatures
      .slice(0, MOST_LISTED)
      .map((signature) => spellTypes(signature.types))
      .join(' or ');
  if (matches.length > 1) context.reject(name, `${call} is ambiguous; convert the arguments to ${list(matches)}`);
  const [elsewhere] = inexactMatches(context, builtins, types, true);
  const lacking = elsewhere?.needs?.find((need) => !dialect.has(need));
  if (lacking) context.reject(name, dialect.explain(lacking, call));
  if (elsewhere) context.reject(name, `${call} exists only in a ${elsewhere.stage} shader`);
  const candidates = [...own, ...(usable.length > 0 ? usable : builtins)];
  if (candidates.length === 0 || context.doubtful.has(name.text))
    context.rejectUnknown(name, `there is no function '${name.text}'`, '; declare it before this call');
  const likeness = (signature: FunctionSignature): number =>
    signature.types.filter((type, index) => type === types[index]).length -
    Math.abs(signature.types.length - types.length);
  context.reject(name, `there is no ${call}; it takes ${list(candidates.sort((x, y) => likeness(y) - likeness(x)))}`);
}

function passIn(context: CheckContext, name: Token, { token, operand, value }: Argument, type: Type): Term {
  // It was loaded, so it has a value.
  if (value !== operand && value.type === type && !operand.place?.member) return value;
  if (isOpaque(type)) return operand;
  checkReadable(context, token, operand);
  return value.type === type ? value : convert(context, token, value, type, `pass this to '${name.text}'`);
}

function copyOut(context: CheckContext, name: Token, { token, operand }: Argument, value: Node): void {
  store(
    context,
    operand,
    convert(context, token, valueTerm(value), operand.type, `take this from '${name.text}'`).node,
  );
}

function callProcedure(
  context: CheckContext,
  name: Token,
  { procedure, types, modes }: UserSignature,
  given: Argument[],
): Term {
  const { b } = context;
  const args = given.map((argument, index) => {
    const { token, operand, effects } = argument;
    if (modes[index] === 'in') return passIn(context, name, argument, types[index]).node;
    checkWritable(context, token, operand);
    const { node, place } = operand;
    // A whole local can stand for the parameter, as long as nothing else reaches it between here and the return.
    const isLocal = node.kind === 'variable' && isOwnedByCall(node.data);
    const isShared = given.some(
      (other, position) => modes[position] !== 'in' && other !== argument && other.operand.place?.root === place?.root,
    );
    if (isLocal && !isShared && !place?.lanes && node.type === types[index] && effects === context.effects) return node;
    const start = modes[index] === 'out' ? types[index] : passIn(context, name, argument, types[index]).node;
    return b.temporary(procedure.parameters[index].name, start);
  });
  const result = b.call(procedure, args);
  context.effects++;
  given.forEach((argument, index) => {
    if (modes[index] !== 'in' && args[index] !== argument.operand.node)
      copyOut(context, name, argument, b.load(args[index]));
  });
  return valueTerm(result);
}

/** The reference that an atomic or an interpolation function works on. */
function passReference(context: CheckContext, name: Token, { token, operand }: Argument, isAtomic: boolean): Node {
  const { node, place } = operand;
  const storage = place?.root?.variable.storage;
  if (isAtomic ? storage !== 'buffer' && storage !== 'shared' : storage !== 'input')
    context.reject(
      token,
      `'${name.text}' works only on ${isAtomic ? 'a buffer or shared variable' : 'a fragment input'}`,
    );
  if (isAtomic) checkWritable(context, token, operand);
  else if (place?.lanes) context.dialect.require('440 -', token, `swizzles in '${name.text}'`);
  return isAtomic && place?.lanes && node.type.kind === 'vector' ? context.b.access(node, place.lanes[0]) : node;
}

function callBuiltin(
  context: CheckContext,
  name: Token,
  { types, modes, emit, forbids }: BuiltinSignature,
  given: Argument[],
  givenTypes: Type[],
): Term {
  const { b } = context;
  const { text } = name;
  const args: Node[] = [];
  let constant = !emit.isNeverConstant;
  for (let index = 0; index < given.length; index++) {
    const mode = modes[index];
    const argument = given[index];
    const { token, operand } = argument;
    if (mode === 'out') checkWritable(context, token, operand);
    else if (mode === 'memory' || mode === 'input')
      args.push(passReference(context, name, argument, mode === 'memory'));
    else args.push(passIn(context, name, argument, types[index]).node);
    if (mode === 'constant' && !operand.constant)
      context.reject(token, `argument ${index + 1} of '${text}' must be a constant expression`);
    constant &&= operand.constant;
  }
  const first = given[0]?.operand.place;
  if (first && forbids) for (const qualifier of forbids) checkMemory(context, name, first, qualifier);
  if (emit.globals)
    for (const global of emit.globals)
      args.push(checkValue(context, makeExpression('name', tokenAt(global, name))).node);

  b.span = using(name, 'call', text, givenTypes);
  const emitted = emit(b, args, text, context);
  b.span = name;
  const hasOutputs = Array.isArray(emitted);
  for (let index = 0, output = 1; hasOutputs && index < given.length; index++)
    if (modes[index] === 'out') copyOut(context, name, given[index], emitted[output++] as Node);
  const result = hasOutputs ? emitted[0] : emitted;
  if (!result) return { ...valueTerm(args[0]), type: voidType };
  if (result.kind === 'intrinsic') context.effects++;
  const node = modes[0] === 'input' && first?.lanes ? b.swizzle(result, first.lanes) : result;
  return valueTerm(node, constant && context.dialect.has('120 100'));
}
