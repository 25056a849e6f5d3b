// GL_KHR_memory_scope_semantics. Every target's atomics are relaxed and reach the whole device, so a scope asks nothing
// more of them, and an ordering becomes the barriers that OpenGL has.

import * as intrinsics from '../../../ir/intrinsics.ts';
import { intType, voidType } from '../../../ir/types.ts';
import { checkCall } from '../check/calls.ts';
import { type CheckContext, type Term, valueTerm } from '../check/context.ts';
import { checkExpression, constantInteger } from '../check/expressions.ts';
import { type Expression, type ExpressionOf, makeExpression, type Token, tokenAt } from '../parse/syntax.ts';

const WORKGROUP = 2;
const SUBGROUP = 3;
const INVOCATION = 4;
const [BUFFER, SHARED, IMAGE] = [0x40, 0x100, 0x800];

/** The numbers are SPIR-V's. */
export const SCOPE_CONSTANTS: Readonly<Record<string, number>> = {
  gl_ScopeDevice: 1,
  gl_ScopeWorkgroup: WORKGROUP,
  gl_ScopeSubgroup: SUBGROUP,
  gl_ScopeInvocation: INVOCATION,
  gl_ScopeQueueFamily: 5,
  gl_SemanticsRelaxed: 0,
  gl_SemanticsAcquire: 2,
  gl_SemanticsRelease: 4,
  gl_SemanticsAcquireRelease: 8,
  gl_SemanticsMakeAvailable: 0x2000,
  gl_SemanticsMakeVisible: 0x4000,
  gl_SemanticsVolatile: 0x8000,
  gl_StorageSemanticsNone: 0,
  gl_StorageSemanticsBuffer: BUFFER,
  gl_StorageSemanticsShared: SHARED,
  gl_StorageSemanticsImage: IMAGE,
  gl_StorageSemanticsOutput: 0x1000,
};

const BARRIERS = [
  [BUFFER, intrinsics.memoryBarrierBuffer],
  [SHARED, intrinsics.memoryBarrierShared],
  [IMAGE, intrinsics.memoryBarrierImage],
] as const;

export const voidTerm = ({ b }: CheckContext): Term => ({ ...valueTerm(b.zero(intType)), type: voidType });

const readConstants = (context: CheckContext, args: readonly Expression[]): number[] =>
  args.map((argument) => constantInteger(context, argument, 'a scope, and each kind of semantics,'));

function order(context: CheckContext, token: Token, storage: number): void {
  context.b.span = token;
  context.effects++;
  for (const [bit, barrier] of BARRIERS)
    if (storage & bit && (bit !== SHARED || context.stage === 'compute')) context.b.intrinsic(barrier, voidType, []);
}

function checkBarrier(context: CheckContext, token: Token, args: readonly Expression[]): Term {
  const values = readConstants(context, args);
  const execution = values.length === 4 ? values[0] : INVOCATION;
  if (execution !== INVOCATION && (execution !== WORKGROUP || context.stage !== 'compute'))
    context.reject(token, 'only the workgroup of a compute shader can wait at a barrier; use gl_ScopeWorkgroup');
  // `barrier` orders shared memory by itself.
  order(context, token, values[values.length - 2] & (execution === WORKGROUP ? ~SHARED : -1));
  if (execution === WORKGROUP) context.b.intrinsic(intrinsics.barrier, voidType, []);
  return voidTerm(context);
}

function checkAtomic(context: CheckContext, { token, second: args }: ExpressionOf<'call'>, count: number): Term {
  const [, storage, semantics] = readConstants(context, args.slice(count));
  if (storage && semantics & 0xe) {
    const cause = "the target's atomics are relaxed, so this one orders no other memory";
    context.report.warn(token, `${cause}; within a workgroup use a barrier, and between workgroups another dispatch`);
  }
  const operands = args.slice(0, count);
  const subject = checkExpression(context, args[0]);
  // An update that changes nothing reads, and one whose result is dropped writes.
  if (token.text === 'atomicLoad')
    operands.push(makeExpression('number', tokenAt(subject.type === intType ? '0' : '0u', token)));
  const name = tokenAt(token.text.replace('Load', 'Or').replace('Store', 'Exchange'), token);
  const result = checkCall(context, makeExpression('call', name, makeExpression('name', name), operands), subject);
  return token.text === 'atomicStore' ? voidTerm(context) : result;
}

/** Takes a call of a name that the user has not declared. */
export function checkScopedCall(context: CheckContext, call: ExpressionOf<'call'>): Term | undefined {
  const { token, second: args } = call;
  const { text } = token;
  if ((text === 'controlBarrier' && args.length === 4) || (text === 'memoryBarrier' && args.length === 3))
    return checkBarrier(context, token, args);
  if (!/^atomic(Add|Min|Max|And|Or|Xor|Exchange|CompSwap|Load|Store)$/.test(text)) return undefined;
  const [count, qualifying] = text === 'atomicCompSwap' ? [3, 5] : [text === 'atomicLoad' ? 1 : 2, 3];
  return args.length === count + qualifying ? checkAtomic(context, call, count) : undefined;
}
