// Calls: tells constructors from functions, picks the overload, and copies arguments in and out.

import type { Node } from '../../../ir/module.ts';
import { type Type, voidType } from '../../../ir/types.ts';
import { using } from '../../../ir/usage.ts';
import { isOwnedByCall } from '../../../ir/variable.ts';
import { type BuiltinSignature, builtinSignatures } from '../built-ins/functions.ts';
import type { Expression, ExpressionOf, Sizes } from '../parse/syntax.ts';
import type { Token } from '../preprocess/lexer.ts';
import { construct } from './constructors.ts';
import { type Context, type Operand, type UserSignature, valueOperand } from './context.ts';
import { convert } from './conversions.ts';
import { checkExpression, checkValue } from './expressions.ts';
import { findType } from './names.ts';
import { inexactMatches, isAvailable, type Signature, takesExactly } from './overloads.ts';
import { checkLength, checkMemory, checkReadable, checkWritable, snapshot, store, whyNotValue } from './places.ts';
import { isOpaque } from './storage-rules.ts';
import { withSizes } from './type-syntax.ts';

interface Argument {
  readonly token: Token;
  readonly operand: Operand;
  /** Loaded in its turn, before it is known whether the overload wants a value. */
  readonly value: Operand;
  /** `Context.effects` at that moment. */
  readonly effects: number;
}

const RANKED_OVERLOADS = '400 - ARB_gpu_shader5 ARB_gpu_shader_fp64 ARB_gpu_shader_int64 MESA_shader_integer_functions';
/** Overloads that one message names. */
const MOST_LISTED = 4;

export function checkCall(context: Context, { token, callee, args }: ExpressionOf<'call'>): Operand {
  if (callee.kind === 'field') {
    if (token.text !== 'length' || args.length > 0)
      context.reject(token, "the only method is 'length()', which takes no arguments");
    return checkLength(context, token, checkExpression(context, callee.base));
  }
  const sizes: Sizes = [];
  let base: Expression = callee;
  for (; base.kind === 'index'; base = base.base) sizes.unshift(base.index);
  const name = base.token;
  const meaning = context.lookUp(context.functionKey(name.text));
  const type = base.kind === 'name' ? findType(context, name, meaning) : undefined;
  if (type) {
    const sized = withSizes(context, name, type, sizes);
    return construct(
      context,
      name,
      sized,
      args.map((argument) => checkValue(context, argument)),
    );
  }
  if (callee.kind !== 'name') context.reject(token, 'only a function or a type can be called');
  if (meaning && meaning.kind !== 'function')
    context.reject(name, `'${name.text}' is a ${meaning.kind} here, not a function; rename one of them`);

  const given = args.map((argument) => checkArgument(context, argument));
  const signature = resolve(
    context,
    name,
    meaning?.signatures ?? [],
    given.map(({ operand }) => operand.type),
  );
  context.b.span = name;
  return 'procedure' in signature
    ? callProcedure(context, name, signature, given)
    : callBuiltin(context, name, signature, given);
}

function checkArgument(context: Context, expression: Expression): Argument {
  const operand = checkExpression(context, expression);
  const value = whyNotValue(operand) ? operand : snapshot(context, operand);
  return { token: expression.token, operand, value, effects: context.effects };
}

const spellTypes = (types: readonly Type[]): string => `(${types.map(({ name }) => name).join(', ')})`;

function resolve(
  context: Context,
  name: Token,
  own: readonly UserSignature[],
  types: Type[],
): UserSignature | BuiltinSignature {
  const { dialect } = context;
  const ownExact = own.find((signature) => takesExactly(signature, types));
  if (ownExact) return ownExact;
  // Before 1.30, a function of the user's hides every built-in of its name.
  const builtins = own.length > 0 && !dialect.has('130 100') ? [] : builtinSignatures(name.text);
  const exact = builtins.find((signature) => takesExactly(signature, types) && isAvailable(context, signature));
  if (exact) return exact;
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
  const list = (signatures: readonly Signature[]): string =>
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
  const likeness = (signature: Signature): number =>
    signature.types.filter((type, index) => type === types[index]).length -
    Math.abs(signature.types.length - types.length);
  context.reject(name, `there is no ${call}; it takes ${list(candidates.sort((x, y) => likeness(y) - likeness(x)))}`);
}

function passIn(context: Context, name: Token, { token, operand, value }: Argument, type: Type): Operand {
  if (isOpaque(type)) return operand;
  checkReadable(context, token, operand);
  return value.type === type ? value : convert(context, token, value, type, `pass this to '${name.text}'`);
}

function copyOut(context: Context, name: Token, { token, operand }: Argument, value: Node): void {
  store(
    context,
    operand,
    convert(context, token, valueOperand(value), operand.type, `take this from '${name.text}'`).node,
  );
}

function callProcedure(
  context: Context,
  name: Token,
  { procedure, types, modes }: UserSignature,
  given: Argument[],
): Operand {
  const { b } = context;
  const written = given.filter((_, index) => modes[index] !== 'in');
  const args = given.map((argument, index) => {
    const { token, operand, effects } = argument;
    if (modes[index] === 'in') return passIn(context, name, argument, types[index]).node;
    checkWritable(context, token, operand);
    const { node, place } = operand;
    // A whole local can stand for the parameter, as long as nothing else reaches it between here and the return.
    const isLocal = node.kind === 'variable' && isOwnedByCall(node.data);
    const isShared = written.some((other) => other !== argument && other.operand.place?.root === place?.root);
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
  return valueOperand(result);
}

/** The reference that an atomic or an interpolation function works on. */
function passReference(context: Context, name: Token, { token, operand }: Argument, isAtomic: boolean): Node {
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
  context: Context,
  name: Token,
  { types, modes, emit }: BuiltinSignature,
  given: Argument[],
): Operand {
  const { b } = context;
  const { text } = name;
  const args: Node[] = [];
  const outputs: Argument[] = [];
  let constant = context.dialect.has('120 100');
  given.forEach((argument, index) => {
    const mode = modes[index];
    const { token, operand } = argument;
    if (mode === 'out') {
      checkWritable(context, token, operand);
      outputs.push(argument);
    } else if (mode === 'memory' || mode === 'input')
      args.push(passReference(context, name, argument, mode === 'memory'));
    else args.push(passIn(context, name, argument, types[index]).node);
    if (mode === 'constant' && !operand.constant)
      context.reject(token, `argument ${index + 1} of '${text}' must be a constant expression`);
    constant &&= operand.constant;
  });
  const first = given.at(0)?.operand.place;
  if (first && types[0].kind === 'image' && !/Size|Samples/.test(text)) {
    if (text !== 'imageStore') checkMemory(context, name, first, 'writeonly');
    if (text !== 'imageLoad') checkMemory(context, name, first, 'readonly');
  }
  const isNoise = text.startsWith('noise');
  if (isNoise)
    context.report.warn(name, `${text} always gives 0, as on most drivers; write a noise function of your own`);

  b.span = using(
    name,
    'call',
    text,
    given.map(({ operand }) => operand.type),
  );
  const emitted = emit(b, args, text, context);
  b.span = name;
  const results = Array.isArray(emitted) ? emitted : [emitted];
  const result = results[0];
  outputs.forEach((argument, index) => {
    copyOut(context, name, argument, results[index + 1] as Node);
  });
  if (result?.kind === 'intrinsic') context.effects++;
  if (!result) return { ...valueOperand(args[0]), type: voidType };
  return valueOperand(
    modes[0] === 'input' && first?.lanes ? b.swizzle(result, first.lanes) : result,
    constant && !isNoise,
  );
}
