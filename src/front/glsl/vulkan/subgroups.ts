// GL_KHR_shader_subgroup, as far as WebGPU's `subgroups` feature reaches. Each function is the intrinsic that WGSL
// has for it, or a few of those.

import type { Builder } from '../../../ir/builder.ts';
import type { BuiltIn } from '../../../ir/built-ins.ts';
import { defineIntrinsic } from '../../../ir/intrinsic.ts';
import { type Node, shapeOf } from '../../../ir/module.ts';
import { bitsOf } from '../../../ir/scalars.ts';
import { boolType, isScalarOrVector, numericType, type Type, uintType } from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import { type CheckContext, meaningOf, type NameMeaning, type Term, valueTerm } from '../check/context.ts';
import { convert } from '../check/conversions.ts';
import { checkConstant, checkValue } from '../check/expressions.ts';
import { type ExpressionOf, makeExpression, type Token, tokenAt } from '../parse/syntax.ts';

const PARTS = 'basic vote arithmetic ballot shuffle shuffle_relative quad';
export const SUBGROUP_EXTENSIONS = PARTS.split(' ').map((part) => `KHR_shader_subgroup_${part}`);
/** Each part brings the basic one, and lowbeam does not ask that the others be named one by one. */
const SUBGROUPS = `- - ${SUBGROUP_EXTENSIONS.join(' ')}`;

const ballotType = numericType('uint', 4);

const VARIABLES: Readonly<Record<string, BuiltIn>> = {
  gl_SubgroupSize: 'subgroupSize',
  gl_SubgroupInvocationID: 'subgroupInvocationId',
  gl_SubgroupID: 'subgroupId',
  gl_NumSubgroups: 'subgroupCount',
};

export function findSubgroupVariable(context: CheckContext, name: Token): NameMeaning | undefined {
  const { text } = name;
  if (!Object.hasOwn(VARIABLES, text)) return undefined;
  const builtIn = VARIABLES[text];
  context.dialect.require(SUBGROUPS, name, text);
  if (
    context.stage === 'vertex' ||
    (context.stage === 'fragment' && (builtIn === 'subgroupId' || builtIn === 'subgroupCount'))
  )
    context.reject(name, `WebGPU has no ${text} in a ${context.stage} shader; use it in a compute shader`);
  const variable: Variable = { name: text, type: uintType, storage: 'input', qualifiers: {}, span: name, builtIn };
  context.module.variables.push(variable);
  return meaningOf(variable);
}

/** Its result depends on which invocations are active, so it must stay where it is. */
function call(b: Builder, name: string, type: Type, args: readonly Node[]): Node {
  const values = [args.length, args.length] as const;
  return b.intrinsic(defineIntrinsic(name, { values, hasEffect: true, features: ['subgroups'] }), type, args);
}

/** WGSL moves and combines only numbers, so bools travel as uints. */
function onNumbers(b: Builder, name: string, [value, ...others]: readonly Node[]): Node {
  if (shapeOf(value).scalar !== 'bool') return call(b, name, value.type, [value, ...others]);
  return b.toBool(onNumbers(b, name, [b.toUint(value), ...others]));
}

/** The bits of a ballot that stand for the first `count` invocations. */
function firstBits(b: Builder, count: Node): Node {
  const inWord = b.clamp(
    b.subtract(b.splat(b.toInt(count), 4), b.constant(numericType('int', 4), [0, 32, 64, 96])),
    0,
    32,
  );
  const partial = b.subtract(b.shiftLeft(b.literal(ballotType, 1), b.toUint(b.and(inWord, 31))), 1);
  return b.select(b.equal(inWord, 32), b.literal(ballotType, 0xffffffff), partial);
}

function countBits(b: Builder, ballot: Node, count: Node): Node {
  const counts = b.members(b.bitCount(b.and(ballot, firstBits(b, count))));
  return b.toUint(counts.reduce((sum, each) => b.add(sum, each)));
}

function bitAt(b: Builder, ballot: Node, index: Node): Node {
  const word = b.load(b.access(b.temporary('ballot', ballot), b.shiftRight(index, 5)));
  return b.toBool(b.and(b.shiftRight(word, b.and(index, 31)), 1));
}

/** The lowest or the highest bit of a ballot. The last word in `order` that has any wins. */
function findBit(b: Builder, positions: Node, order: readonly number[]): Node {
  const found = order.reduce<Node>(
    (earlier, word) => {
      const position = b.extract(positions, word);
      return b.select(b.less(position, 0), earlier, b.add(position, 32 * word));
    },
    b.literal(numericType('int'), -1),
  );
  return b.toUint(found);
}

/** Takes the arguments, and a reader of built-in variables. */
type Emit = (b: Builder, args: Node[], read: (name: string) => Node) => Node;

/** A parameter is a type, or `any` scalar or vector, or `numbers`, or `bits` for all but floats, or a `constant` uint. */
type Parameter = Type | 'any' | 'numbers' | 'bits' | 'constant';

function listFunctions(): Map<string, [Parameter[], Emit]> {
  const table = new Map<string, [Parameter[], Emit]>();
  const add = (name: string, parameters: Parameter[], emit: Emit): unknown =>
    table.set(`subgroup${name}`, [parameters, emit]);
  const native = (names: string, parameters: Parameter[], wgslName?: string): void => {
    for (const name of names.split(' '))
      add(name, parameters, (b, args) => onNumbers(b, wgslName ?? `subgroup${name}`, args));
  };
  const vote = (b: Builder, name: string, args: Node[]): Node => call(b, `subgroup${name}`, boolType, args);
  const [SIZE, SELF] = ['gl_SubgroupSize', 'gl_SubgroupInvocationID'];
  native('Add Mul Min Max InclusiveAdd InclusiveMul ExclusiveAdd ExclusiveMul', ['numbers']);
  native('And Or Xor', ['bits']);
  native('BroadcastFirst', ['any']);
  // WGSL's broadcast wants a constant, and Vulkan's does not always.
  native('Broadcast', ['any', uintType], 'subgroupShuffle');
  native('Shuffle ShuffleXor ShuffleUp ShuffleDown', ['any', uintType]);
  native('QuadBroadcast', ['any', 'constant'], 'quadBroadcast');
  native('QuadSwapHorizontal', ['any'], 'quadSwapX');
  native('QuadSwapVertical', ['any'], 'quadSwapY');
  native('QuadSwapDiagonal', ['any'], 'quadSwapDiagonal');
  add('Elect', [], (b) => vote(b, 'Elect', []));
  for (const name of ['All', 'Any']) add(name, [boolType], (b, args) => vote(b, name, args));
  add('AllEqual', ['any'], (b, [value]) => {
    const same = b.equal(value, onNumbers(b, 'subgroupBroadcastFirst', [value]));
    return vote(b, 'All', [same.type.kind === 'scalar' ? same : b.all(same)]);
  });
  add('Ballot', [boolType], (b, args) => call(b, 'subgroupBallot', ballotType, args));
  add('BallotBitCount', [ballotType], (b, [ballot], read) => countBits(b, ballot, read(SIZE)));
  add('BallotExclusiveBitCount', [ballotType], (b, [ballot], read) => countBits(b, ballot, read(SELF)));
  add('BallotInclusiveBitCount', [ballotType], (b, [ballot], read) => countBits(b, ballot, b.add(read(SELF), 1)));
  add('BallotBitExtract', [ballotType, uintType], (b, [ballot, index]) => bitAt(b, ballot, index));
  add('InverseBallot', [ballotType], (b, [ballot], read) => bitAt(b, ballot, read(SELF)));
  add('BallotFindLSB', [ballotType], (b, [ballot]) => findBit(b, b.findLSB(ballot), [3, 2, 1, 0]));
  add('BallotFindMSB', [ballotType], (b, [ballot], read) =>
    findBit(b, b.findMSB(b.and(ballot, firstBits(b, read(SIZE)))), [0, 1, 2, 3]),
  );
  return table;
}

let functions: ReturnType<typeof listFunctions> | undefined;

/** Browsers refuse a constant that names an invocation beyond these. */
const LARGEST_SUBGROUP = 128;
const QUAD = 4;

export function checkSubgroupCall(
  context: CheckContext,
  { token, second: args }: ExpressionOf<'call'>,
): Term | undefined {
  const { text } = token;
  if (!text.startsWith('subgroup')) return undefined;
  functions ??= listFunctions();
  const [parameters, emit] = functions.get(text) ?? [];
  if (!parameters || !emit) return undefined;
  context.dialect.require(SUBGROUPS, token, text);
  if (context.stage === 'vertex')
    context.reject(token, 'WebGPU has no subgroups in a vertex shader; use another stage');
  if (args.length !== parameters.length)
    context.reject(token, `'${text}' takes ${parameters.length} arguments, not ${args.length}`);
  const nodes = parameters.map((parameter, index) => {
    const value = (parameter === 'constant' ? checkConstant : checkValue)(context, args[index]);
    const { type } = value;
    if (typeof parameter !== 'string' || parameter === 'constant') {
      const { node } = convert(
        context,
        token,
        value,
        parameter === 'constant' ? uintType : parameter,
        `pass this to '${text}'`,
      );
      const count = parameter === 'constant' ? QUAD : LARGEST_SUBGROUP;
      if (index > 0 && (node.kind === 'constant' ? node.data[0] >= count : parameter === 'constant'))
        context.reject(
          token,
          `the second argument of '${text}' must be from 0 to ${count - 1}${count === QUAD ? ', and constant' : ''}`,
        );
      return node;
    }
    const excluded = parameter === 'numbers' ? 'bool' : parameter === 'bits' ? 'float' : undefined;
    if (!isScalarOrVector(type) || type.scalar === excluded || (type.scalar !== 'bool' && bitsOf(type.scalar) !== 32))
      context.reject(token, `'${text}' cannot take a ${type.name}; pass 32-bit scalars or vectors`);
    return value.node;
  });
  context.b.span = token;
  context.effects++;
  return valueTerm(
    emit(context.b, nodes, (name) => checkValue(context, makeExpression('name', tokenAt(name, token))).node),
  );
}
