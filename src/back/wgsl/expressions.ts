// WGSL's spelling of types, literals, operations, calls and texture lookups.

import { floatToBits } from '../../ir/ieee.ts';
import {
  type Node,
  type NodeOf,
  rootVariable,
  shapeOf,
  type TextureAction,
  type TextureOperands,
} from '../../ir/module.ts';
import type { Lane, Operation } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { isHandedBack } from '../../ir/queries.ts';
import { isReal, type ScalarKind } from '../../ir/scalars.ts';
import { isOperation } from '../../ir/simplify.ts';
import { isNumeric, isTexture, type Type } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { isExchange } from '../../ir/wgsl-intrinsics.ts';
import { floatText } from '../../support/float-text.ts';
import { atom, binding, type Code, call, enclosed, infix, isArithmetic, postfix, prefix } from '../source/code.ts';
import { logicalOperator, OPERATORS, Printer } from '../source/printer.ts';
import { FUNCTION_NAMES, spellNumeric, spellTexture } from './spelling.ts';

const isZero = ({ data, args }: Node): boolean =>
  (data as Lane[]).every((lane) => Object.is(lane, 0)) && args.every(isZero);

export const isPointer = (variable: Variable): boolean => variable.refersTo !== undefined || isHandedBack(variable);

/** The order in which every texture function takes the operands that follow the texture and its sampler. */
const OPERAND_ORDER: readonly (keyof TextureOperands)[] = [
  'coordinate',
  'layer',
  'shadowReference',
  'lod',
  'sampleIndex',
  'bias',
  'gradientX',
  'gradientY',
  'offset',
];

/** The lookups that take no sampler. */
const UNSAMPLED: Partial<Record<TextureAction, string>> = {
  fetch: 'textureLoad',
  size: 'textureDimensions',
  levels: 'textureNumLevels',
  samples: 'textureNumSamples',
};

/** WGSL would read `a < b, c > d` as a template list. */
function shield(args: Code[]): Code[] {
  for (let index = 0; index < args.length - 1; index++) {
    const code = args[index];
    if (code.binds <= binding.compare && code.text.includes(' < ')) args[index] = atom(enclosed(code, binding.atom));
  }
  return args;
}

export abstract class WgslExpressionPrinter extends Printer {
  /** The name of the sampler that goes with each texture which has one, parameters too. */
  protected readonly samplers = new Map<Variable, string>();
  /** The name of the function that makes a float from its bits, once one is needed. */
  protected fromBits: string | undefined;
  protected takesDerivatives = false;
  /** Whether the text so far needs `enable f16`. */
  protected usesHalves = false;

  protected abstract hasSampler(parameter: Variable): boolean;

  protected typeName(type: Type): string {
    if (isNumeric(type)) {
      this.usesHalves ||= type.scalar === 'float16';
      return spellNumeric(type);
    }
    if (type.kind === 'struct') return this.structName(type);
    if (type.kind === 'array') return `array<${this.typeName(type.element)}${type.length ? `, ${type.length}` : ''}>`;
    return isTexture(type) ? spellTexture(type) : '';
  }

  protected literal(scalar: ScalarKind, lane: Lane): Code {
    const value = Number(lane);
    if (scalar === 'float16') {
      this.usesHalves = true;
      return Number.isFinite(value) ? atom(`${floatText(value)}h`) : call('f16', [this.literal('float', value)]);
    }
    if (scalar !== 'float') return atom(scalar === 'bool' ? `${value > 0}` : `${value}${scalar === 'uint' ? 'u' : ''}`);
    if (Number.isFinite(value)) return atom(floatText(value));
    // WGSL rejects a constant expression that is infinite or NaN, and a call of a function is never one.
    this.fromBits ??= this.names.fresh('floatFromBits');
    return atom(`${this.fromBits}(0x${floatToBits(value).toString(16)}u)`);
  }

  protected override constant(node: NodeOf<'constant'>): Code {
    return node.args.length && isZero(node) ? call(this.typeName(node.type), []) : super.constant(node);
  }

  protected override variable(variable: Variable): Code {
    const name = atom(this.names.get(variable));
    return isPointer(variable) ? prefix('*', name) : name;
  }

  protected override call({ data: callee, args }: NodeOf<'call'>): Code {
    const codes: Code[] = [];
    for (let index = 0; index < args.length; index++) {
      const parameter = callee.parameters[index];
      codes.push(isPointer(parameter) ? this.#address(args[index]) : this.code(args[index]));
      if (this.hasSampler(parameter)) codes.push(this.#samplerFor(args[index]));
    }
    return call(this.names.get(callee), shield(codes));
  }

  protected override codes(nodes: readonly Node[]): Code[] {
    return shield(nodes.map(this.code, this));
  }

  protected override member(base: Node, index: number): Code {
    if (base.type.kind !== 'struct' || !isExchange(base.type)) return super.member(base, index);
    return postfix(this.code(base), `.${base.type.fields[index].name}`);
  }

  #address(reference: Node): Code {
    return reference.kind === 'variable' && isPointer(reference.data)
      ? atom(this.names.get(reference.data))
      : prefix('&', this.code(reference));
  }

  #samplerFor(texture: Node): Code {
    return atom(this.samplers.get(rootVariable(texture)) as string);
  }

  protected operation(node: NodeOf<'operation'>): Code {
    const { args, data, type } = node;
    const { scalar } = data;
    const operation = data.operation.variantOf ?? data.operation;
    const operator = OPERATORS.get(operation);
    if (operator) {
      // Vectors of bools have `&` and `|`, but no `^`.
      if (scalar === 'bool' && (type.kind === 'scalar' || operator === '^'))
        return this.binary(node, logicalOperator(operator), false);
      // Browsers compile `!=` to a comparison that is false for NaN. A WGSL source means that one.
      if (operator === '!=' && isReal(scalar) && !this.module.entryPoints)
        return prefix('!', this.binary(node, '==', false));
      return this.binary(node, operator, isArithmetic(operator));
    }
    const x = args[0];
    let codes: Code[];
    switch (operation) {
      case op.not:
        return prefix(scalar === 'bool' ? '!' : '~', this.code(x));
      case op.negate:
        return scalar === 'uint' ? infix(atom('0u'), '-', this.code(x)) : prefix('-', this.code(x));
      case op.toInt:
        if (this.#inlines(x, op.floatBitsToUint)) return this.#bitcast(type, x.args[0]);
        return call(this.typeName(type), [this.code(x)]);
      case op.toBool:
      case op.toUint:
      case op.toFloat:
      case op.toFloat16:
        return call(this.typeName(type), [this.code(x)]);
      case op.floatBitsToUint:
        return this.#bitcast(type, x);
      case op.uintBitsToFloat:
        return this.#bitcast(type, this.#inlines(x, op.toUint) && shapeOf(x.args[0]).scalar === 'int' ? x.args[0] : x);
      case op.frexp:
      case op.modf:
        return postfix(call(operation.name, [this.code(x)]), '.fract');
      case op.frexpExponent:
        return postfix(call('frexp', [this.code(x)]), '.exp');
      case op.select:
        codes = shield([this.code(args[2]), this.code(args[1]), this.repeated(x) ?? this.code(x)]);
        break;
      case op.bitfieldExtract:
      case op.bitfieldInsert:
        codes = [...this.codes(args.slice(0, -2)), ...args.slice(-2).map(this.#fieldBound, this)];
        break;
      default:
        codes = this.codes(args);
    }
    if (operation.derivative) this.takesDerivatives = true;
    const value = call(FUNCTION_NAMES.get(operation) ?? operation.name, codes);
    // WGSL's bit counts and positions have their operand's type.
    return scalar === 'uint' && data.result === 'int' && !operation.sizes ? call(this.typeName(type), [value]) : value;
  }

  #inlines(node: Node, operation: Operation): boolean {
    return isOperation(node, operation) && this.placement.isInline(node);
  }

  #bitcast(type: Type, value: Node): Code {
    return call(`bitcast<${this.typeName(type)}>`, [this.code(value)]);
  }

  /** The offset or the size of a bit field, which is the same in every lane. */
  #fieldBound(bound: Node): Code {
    if (bound.kind === 'constant') return this.literal('uint', Number(bound.data[0]) >>> 0);
    const code = bound.type.kind === 'scalar' ? this.code(bound) : (this.repeated(bound) ?? this.member(bound, 0));
    return shapeOf(bound).scalar === 'uint' ? code : call('u32', [code]);
  }

  protected texture({ args, data: { action, roles } }: NodeOf<'texture'>): Code {
    const unsampled = UNSAMPLED[action];
    const compares = roles.includes('shadowReference');
    const codes = roles.includes('component') ? [this.code(args[roles.indexOf('component')])] : [];
    codes.push(this.code(args[0]));
    const sampler = roles.indexOf('separateSampler');
    if (!unsampled) codes.push(sampler < 0 ? this.#samplerFor(args[0]) : this.code(args[sampler]));
    for (let index = 0; index < OPERAND_ORDER.length; index++) {
      const place = roles.indexOf(OPERAND_ORDER[index]);
      // A comparison at a given level is always at the first.
      if (place >= 0 && !(compares && roles[place] === 'lod')) codes.push(this.code(args[place]));
    }
    shield(codes);
    if (unsampled) return call(unsampled, codes);
    if (action === 'sampleClamped') return call('textureSampleBaseClampToEdge', codes);
    if (action === 'gather') return call(compares ? 'textureGatherCompare' : 'textureGather', codes);
    const level = roles.includes('lod') ? 'Level' : roles.includes('gradientX') ? 'Grad' : '';
    if (!level) this.takesDerivatives = true;
    return call(`textureSample${compares ? 'Compare' : ''}${roles.includes('bias') ? 'Bias' : level}`, codes);
  }

  protected intrinsic({ data: { name, subject }, args }: NodeOf<'intrinsic'>): Code {
    const codes = this.codes(args);
    return call(name, subject === 'memory' ? codes.with(0, this.#address(args[0])) : codes);
  }
}
