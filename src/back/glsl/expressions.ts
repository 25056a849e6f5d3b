// GLSL's spelling of types, literals, operations and texture lookups.

import * as intrinsics from '../../ir/intrinsics.ts';
import { type Constant, type Module, type Node, type NodeOf, shapeOf, textureOperands } from '../../ir/module.ts';
import type { Lane, Operation } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { isRepeated } from '../../ir/queries.ts';
import type { ScalarKind } from '../../ir/scalars.ts';
import { isOperation, uniformLane } from '../../ir/simplify.ts';
import { coordinateCount, elementType, numericType, type TextureType, type Type, uintType } from '../../ir/types.ts';
import { floatText } from '../../support/float-text.ts';
import type { GlslDialect } from '../../targets/glsl.ts';
import { atom, binding, type Code, call, enclosed, laneNames, postfix, prefix } from '../source/code.ts';
import type { Names } from '../source/names.ts';
import type { InlineRule } from '../source/placement.ts';
import { logicalOperator, looksSwapped, OPERATORS, Printer } from '../source/printer.ts';
import { has } from './dialect.ts';

/** The functions that GLSL does not call by their operation's name. */
const FUNCTIONS = new Map<Operation, string>([
  [op.inverseSqrt, 'inversesqrt'],
  [op.isNan, 'isnan'],
  [op.isInf, 'isinf'],
  [op.atan2, 'atan'],
  [op.dot2, 'dot'],
  [op.dot3, 'dot'],
  [op.dot4, 'dot'],
  [op.smoothstepRising, 'smoothstep'],
  [op.less, 'lessThan'],
  [op.lessEqual, 'lessThanEqual'],
  [op.xor, 'notEqual'],
]);

/** The operands that may be scalars beside a vector, if all of them are. */
const SCALAR_OPERANDS = new Map<Operation, readonly number[]>([
  [op.min, [1]],
  [op.max, [1]],
  [op.mod, [1]],
  [op.clamp, [1, 2]],
  [op.mix, [2]],
  [op.step, [0]],
  [op.smoothstep, [0, 1]],
  [op.smoothstepRising, [0, 1]],
  [op.bitfieldExtract, [1, 2]],
  [op.bitfieldInsert, [2, 3]],
]);

/** These are written as the constructor of their result's type. */
const CONVERSIONS: ReadonlySet<Operation> = new Set([
  op.toBool,
  op.toInt,
  op.toUint,
  op.toFloat,
  op.toInt64,
  op.toUint64,
  op.toDouble,
  op.held,
  op.holdBool,
  op.holdInt,
  op.holdUint,
]);

/** Masks and hashes read better in hexadecimal, and counts in decimal. */
const uintText = (value: number): string => (value > 0xfff && value % 100 ? `0x${value.toString(16)}u` : `${value}u`);

/** The sizes of every array dimension, such as `[2][3]`. */
export const dimensionsOf = (type: Type): string =>
  type.kind === 'array' ? `[${type.length || ''}]${dimensionsOf(type.element)}` : '';

export abstract class ExpressionPrinter extends Printer {
  protected readonly dialect: GlslDialect;
  /** The extensions that the code printed so far needs. */
  protected readonly extensions = new Set<string>();
  #needsConstant = false;

  constructor(module: Module, names: Names, dialect: GlslDialect, rule: InlineRule) {
    super(module, names, rule);
    this.dialect = dialect;
  }

  protected typeName(type: Type): string {
    // Without uints, all that is left of one is an index.
    if (type === uintType && !has(this.dialect, 'unsignedIntegers')) return 'int';
    const element = elementType(type);
    return (element.kind === 'struct' ? this.structName(element) : element.name) + dimensionsOf(type);
  }

  protected literal(scalar: ScalarKind, lane: Lane): Code {
    const value = Number(lane);
    if (scalar === 'bool') return atom(value ? 'true' : 'false');
    if (scalar === 'uint') return atom(uintText(value));
    // The digits of the least int are too large for an int.
    if (scalar === 'int') return atom(value === -0x80000000 ? '(-2147483647 - 1)' : `${value}`);
    if (Number.isFinite(value)) return atom(floatText(value));
    const sign = Math.sign(value) || 0;
    if (this.#needsConstant || !has(this.dialect, 'unsignedIntegers')) return atom(`(${sign}.0 / 0.0)`);
    return atom(`uintBitsToFloat(0x${['ff8', '7fc', '7f8'][sign + 1]}00000u)`);
  }

  /** A global's initializer must be constant, and to the reference compiler a bit cast never is. */
  protected initializer(constant: Constant): string {
    this.#needsConstant = true;
    const { text } = this.code(constant);
    this.#needsConstant = false;
    return text;
  }

  protected override expression(node: Node): Code {
    const { type, args } = node;
    const source = node.kind === 'load' && args[0].kind === 'variable' ? args[0].data : undefined;
    if (type.kind !== 'struct' || source?.builtIn !== 'depthRange') return super.expression(node);
    // WebGL lets no shader name the driver's own struct type, so a value has a copy of that type.
    const members = type.fields.map((_, index) => this.member(args[0], index));
    return call(this.typeName(type), members);
  }

  protected override constant(node: Constant): Code {
    const { type, args } = node;
    const diagonal = type.kind === 'matrix' && (args[0] as Constant).data[0];
    const isDiagonal = (column: Node, index: number): boolean =>
      (column as Constant).data.every((lane, row) => Object.is(lane, row === index ? diagonal : 0));
    if (diagonal === false || !args.every(isDiagonal)) return super.constant(node);
    return call(type.name, [this.literal('float', diagonal)]);
  }

  protected operation(node: NodeOf<'operation'>): Code {
    const { operation, scalar } = node.data;
    const [x, y, z] = node.args;
    const isVector = x.type.kind === 'vector';
    const operator = OPERATORS.get(operation);
    if (operation.derivative && !has(this.dialect, 'derivatives')) this.extensions.add('OES_standard_derivatives');
    if (operation === op.select) {
      const condition = isVector ? this.repeated(x) : this.code(x);
      if (!condition) return call('mix', this.codes([z, y, x]));
      const [accept, reject] = [enclosed(this.code(y), binding.logical), this.code(z).text];
      return { text: `${enclosed(condition, binding.logical)} ? ${accept} : ${reject}`, binds: binding.conditional };
    }
    if (operation === op.negate) return prefix('-', this.code(x));
    if (operation === op.not && !(isVector && scalar === 'bool'))
      return prefix(scalar === 'bool' ? '!' : '~', this.code(x));
    if (operator && node.data.result !== 'bool') return this.binary(node, operator, true);
    if (operator && !isVector) return this.binary(node, logicalOperator(operator), false);
    if (operator?.[0] === '<' && looksSwapped(node)) {
      return call(`greaterThan${operator === '<' ? '' : 'Equal'}`, this.codes([y, x]));
    }
    return this.#fused(node) ?? call(this.#functionName(node), this.#operands(node));
  }

  #functionName({ data: { operation }, type }: NodeOf<'operation'>): string {
    return CONVERSIONS.has(operation) ? this.typeName(type) : (FUNCTIONS.get(operation) ?? operation.name);
  }

  #operands({ data: { operation }, args }: NodeOf<'operation'>): Code[] {
    const places = SCALAR_OPERANDS.get(operation);
    if (!places) return this.codes(args);
    const mixes = places.every((place) => isRepeated(args[place]));
    return args.map(
      (operand, place) => (mixes && places.includes(place) && this.repeated(operand)) || this.code(operand),
    );
  }

  /** GLSL has one operator or function for some pairs of operations. */
  #fused({ data: { operation }, args: [inner] }: NodeOf<'operation'>): Code | undefined {
    if (!this.placement.isInline(inner)) return undefined;
    const is = (outer: unknown, operand: typeof operation): boolean =>
      operation === outer && isOperation(inner, operand);
    if (is(op.all, op.equal)) return this.binary(inner, '==', false);
    if (is(op.any, op.notEqual)) return this.binary(inner, '!=', false);
    if (is(op.toInt, op.floatBitsToUint)) return call('floatBitsToInt', this.codes(inner.args));
    const isSigned = is(op.uintBitsToFloat, op.toUint) && shapeOf(inner.args[0]).scalar === 'int';
    return isSigned ? call('intBitsToFloat', this.codes(inner.args)) : undefined;
  }

  protected intrinsic({ data, args }: NodeOf<'intrinsic'>): Code {
    return data === intrinsics.length ? postfix(this.code(args[0]), '.length()') : call(data.name, this.codes(args));
  }

  protected texture(node: NodeOf<'texture'>): Code {
    const { action } = node.data;
    const operands = textureOperands(node);
    const { sampler, coordinate, projector, shadowReference, bias, offset, component, sampleIndex } = operands;
    const texture = sampler.type as TextureType;
    const { lod, gradientX, gradientY } = operands;
    const codes = (...nodes: (Node | undefined)[]): Code[] => this.codes(nodes.filter((part) => part !== undefined));
    const ending = offset ? 'Offset' : '';
    if (action === 'size') return call('textureSize', codes(sampler, lod));
    if (action === 'fetch') return call(`texelFetch${ending}`, codes(sampler, coordinate, lod, sampleIndex, offset));
    if (action === 'gather') {
      const channel = shadowReference ? undefined : component;
      return call(`textureGather${ending}`, codes(sampler, coordinate, shadowReference, offset, channel));
    }
    const place = this.#place(texture, [coordinate, shadowReference, projector]);
    // These samplers have no `textureLod`, but gradients of zero also pick the first level.
    const isFlat = lod && uniformLane(lod) === 0 && lacksLod(texture);
    const zero = atom(`vec${coordinateCount(texture)}(0.0)`);
    const level = isFlat ? [zero, zero] : codes(lod, gradientX, gradientY);
    const middle = `${projector ? 'Proj' : ''}${['', 'Lod', 'Grad'][level.length]}${ending}`;
    let name = `texture${middle}`;
    if (!has(this.dialect, 'overloadedLookups')) {
      const isExtended = level.length > 0 && this.module.stage === 'fragment';
      if (isExtended) this.extensions.add('EXT_shader_texture_lod');
      name = `texture${texture.dimension}${middle}${isExtended ? 'EXT' : ''}`;
    }
    return call(name, [this.code(sampler), place, ...level, ...codes(offset, bias)]);
  }

  /** The one vector that holds a lookup's coordinate, shadow reference and projector. */
  #place({ dimension, arrayed, shadow }: TextureType, operands: readonly (Node | undefined)[]): Code {
    const parts = operands.filter((part) => part !== undefined);
    const source = parts[0].args[0];
    const isPadded = shadow && dimension === '1D' && !arrayed;
    if (parts.length === 1) return this.code(parts[0]);
    if (
      !isPadded &&
      source?.type.kind === 'vector' &&
      parts.every((part) => part.kind === 'swizzle' && part.args[0] === source)
    ) {
      const lanes = laneNames(parts.flatMap(({ data }) => data as number[]));
      return lanes === 'xyzw'.slice(0, source.type.rows) ? this.code(source) : postfix(this.code(source), `.${lanes}`);
    }
    const codes = this.codes(parts).toSpliced(1, 0, ...(isPadded ? [atom('0.0')] : []));
    const rows = parts.reduce((sum, part) => sum + shapeOf(part).rows, Number(isPadded));
    return call(numericType('float', rows).name, codes);
  }
}

export const lacksLod = ({ shadow, arrayed, dimension }: TextureType): boolean =>
  shadow && (dimension === 'Cube' || (arrayed && dimension === '2D'));
