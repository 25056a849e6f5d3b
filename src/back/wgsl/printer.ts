// Prints a reshaped module as WGSL.

import { floatToBits } from '../../ir/ieee.ts';
import {
  type Loop,
  type Module,
  type Node,
  type NodeOf,
  type Procedure,
  rootVariable,
  type Switch,
  shapeOf,
} from '../../ir/module.ts';
import type { Lane } from '../../ir/operation.ts';
import { isExit, isHandedBack, withoutFinalBreak } from '../../ir/queries.ts';
import type { ScalarKind } from '../../ir/scalars.ts';
import { isTexture, type StructType, type Type } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import type { Emitted } from '../../pipeline/parts.ts';
import { floatText } from '../../support/float-text.ts';
import { atom, binding, type Code, call, enclosed, infix, postfix, prefix } from '../source/code.ts';
import type { Names } from '../source/names.ts';
import { OPERATORS, Printer } from '../source/printer.ts';
import { Writer } from '../source/writer.ts';
import type { Binding, Bindings } from './bind.ts';
import type { Port } from './entry-point.ts';
import { demote } from './intrinsics.ts';
import { atomicCells, type Cell, isExchange } from './memory.ts';
import { functionName, spellNumeric, spellTexture } from './spelling.ts';
import type { Usage } from './usage.ts';

const isZero = ({ data, args }: Node): boolean =>
  (data as Lane[]).every((lane) => Object.is(lane, 0)) && args.every(isZero);

function attributesOf({ attribute: builtIn, qualifiers }: Port, isVarying: boolean): string {
  const { location, interpolation, sampling, invariant } = qualifiers;
  if (builtIn) return `@builtin(${builtIn}) ${invariant && builtIn === 'position' ? '@invariant ' : ''}`;
  const kind = interpolation === 'noperspective' ? 'linear' : 'perspective';
  const how = interpolation === 'flat' ? 'flat' : sampling ? `${kind}, ${sampling}` : kind;
  return `@location(${location}) ${isVarying && how !== 'perspective' ? `@interpolate(${how}) ` : ''}`;
}

export class WgslPrinter extends Printer {
  protected readonly longestStep = 1;
  readonly #compilation: Compilation;
  readonly #bindings: Bindings;
  readonly #usage: Usage;
  readonly #atomics: ReadonlySet<Cell | undefined>;
  /** Absent in a library. */
  readonly #entry: Procedure | undefined;
  readonly #samplers = new Map<Variable, string>();
  /** The name of the buffer of loose uniforms. */
  #uniforms = '';
  /** The name of the function that makes a float from its bits, once one is needed. */
  #fromBits: string | undefined;
  #takesDerivatives = false;

  constructor(module: Module, names: Names, usage: Usage, bindings: Bindings, compilation: Compilation) {
    super(module, names);
    this.#compilation = compilation;
    this.#bindings = bindings;
    this.#usage = usage;
    this.#atomics = atomicCells(module);
    this.#entry = compilation.options.exports ? undefined : module.entries[0];
  }

  print(): Emitted {
    const { entries, procedures } = this.module;
    const globals = this.#globals();
    const head = new Writer();
    // WGSL has no order of declaration, and three.js's wgslFn takes the first thing in the text for the function.
    for (const procedure of this.#entry ? procedures : new Set([...entries, ...procedures])) this.procedure(procedure);
    if (this.#takesDerivatives && this.#entry) head.line('diagnostic(off, derivative_uniformity);');
    for (const struct of this.structs) this.#struct(struct, this.#entry ? head : globals);
    if (this.#fromBits) {
      globals.gap();
      globals.line(`fn ${this.#fromBits}(bits: u32) -> f32 { return bitcast<f32>(bits); }`);
    }
    (this.#entry ? head : this.out).append(globals);
    return this.finish(head, this.#compilation.options);
  }

  #globals(): Writer {
    const { names } = this;
    const { variables, loose } = this.#bindings;
    const out = new Writer();
    const declare = ({ group, binding, space }: Binding, name: string, type: string, owner?: Variable): void =>
      out.line(`@group(${group}) @binding(${binding}) var${space ? `<${space}>` : ''} ${name}: ${type};`, owner?.span);
    if (loose && [...this.#usage.named].some((variable) => loose.fields.has(variable))) {
      this.#uniforms = names.fresh('uniforms');
      declare(loose, this.#uniforms, this.typeName(loose.struct));
    }
    for (const variable of this.module.variables) {
      const { storage, type, initializer, span } = variable;
      const name = names.get(variable);
      const bound = this.#usage.named.has(variable) && variables.get(variable);
      if (storage === 'shared') out.line(`var<workgroup> ${name}: ${this.#cellType(variable)};`, span);
      else if (storage === 'private') {
        const rest = initializer ? ` = ${this.code(initializer).text}` : `: ${this.typeName(type)}`;
        out.line(`var<private> ${name}${rest};`, span);
      } else if (bound) {
        declare(bound, name, bound.type ?? this.typeName(type), variable);
        if (bound.samplerBinding === undefined) continue;
        const sampler = names.fresh(`${name}_sampler`);
        this.#samplers.set(variable, sampler);
        declare({ ...bound, binding: bound.samplerBinding }, sampler, samplerType(type), variable);
      }
    }
    return out;
  }

  #struct(struct: StructType, out: Writer): void {
    const sizes = this.#bindings.padding.get(struct);
    out.gap();
    out.line(`struct ${this.names.get(struct)} {`);
    struct.fields.forEach((field, index) => {
      const size = sizes?.[index] ? `@size(${sizes[index]}) ` : '';
      const attributes = struct === this.#entry?.result ? attributesOf(field, this.module.stage === 'vertex') : size;
      out.line(`${attributes}${this.names.field(struct, index)}: ${this.#cellType(field)},`);
    });
    out.line('}');
  }

  #cellType(cell: Cell): string {
    const name = this.typeName(cell.type);
    return this.#atomics.has(cell) ? name.replace(/[iu]32/, 'atomic<$&>') : name;
  }

  protected typeName(type: Type): string {
    if (type.kind === 'struct') return this.structName(type);
    if (type.kind === 'array') return `array<${this.typeName(type.element)}${type.length ? `, ${type.length}` : ''}>`;
    return isTexture(type) ? spellTexture(type) : type.kind === 'void' ? '' : spellNumeric(type);
  }

  protected literal(scalar: ScalarKind, lane: Lane): Code {
    const value = Number(lane);
    if (scalar !== 'float') return atom(scalar === 'bool' ? `${value > 0}` : `${value}${scalar === 'uint' ? 'u' : ''}`);
    if (Number.isFinite(value)) return atom(floatText(value));
    // WGSL rejects a constant expression that is infinite or NaN, and a call of a function is never one.
    this.#fromBits ??= this.names.fresh('floatFromBits');
    return atom(`${this.#fromBits}(0x${floatToBits(value).toString(16)}u)`);
  }

  protected override constant(node: NodeOf<'constant'>): Code {
    return node.args.length && isZero(node) ? call(this.typeName(node.type), []) : super.constant(node);
  }

  protected override expression(node: Node): Code {
    if (node.kind === 'variable') {
      const { loose } = this.#bindings;
      const field = loose?.fields.get(node.data);
      if (loose && field !== undefined) return atom(`${this.#uniforms}.${this.names.field(loose.struct, field)}`);
      return isHandedBack(node.data) ? prefix('*', super.expression(node)) : super.expression(node);
    }
    return node.kind === 'call' ? this.#call(node) : super.expression(node);
  }

  #call(node: NodeOf<'call'>): Code {
    const args: Code[] = [];
    node.data.parameters.forEach((parameter, index) => {
      const argument = node.args[index];
      if (isHandedBack(parameter)) args.push(this.#address(argument));
      else if (this.#usage.sampled.has(parameter)) args.push(...this.#withSampler(argument));
      else args.push(this.code(argument));
    });
    return callSafely(this.names.get(node.data), args);
  }

  protected override codes(nodes: readonly Node[]): Code[] {
    return shield(super.codes(nodes));
  }

  protected override member(base: Node, index: number): Code {
    if (!isExchange(base.type)) return super.member(base, index);
    return postfix(this.code(base), `.${base.type.fields[index].name}`);
  }

  #address(reference: Node): Code {
    const isOwn = reference.kind === 'variable' && isHandedBack(reference.data);
    return isOwn ? super.expression(reference) : prefix('&', this.code(reference));
  }

  #withSampler(texture: Node): Code[] {
    return [this.code(texture), atom(this.#samplers.get(rootVariable(texture)) as string)];
  }

  protected operation(node: NodeOf<'operation'>): Code {
    const { args, data, type } = node;
    const { name, derivative } = data.operation;
    const x = args[0];
    const operator = OPERATORS.get(name);
    if (operator && data.scalar === 'bool' && type.kind === 'scalar' && /[&|]/.test(operator)) {
      return this.binary(node, operator + operator, false);
    }
    if (operator === '^' && data.scalar === 'bool') return this.binary(node, '!=', false);
    // Browsers compile `!=` to a comparison that is false for NaN.
    if (operator === '!=' && data.scalar === 'float') return prefix('!', this.binary(node, '==', false));
    if (operator) return this.binary(node, operator, '+-*/%'.includes(operator));
    if (name === 'not') return prefix(data.scalar === 'bool' ? '!' : '~', this.code(x));
    if (name === 'negate')
      return data.scalar === 'uint' ? infix(atom('0u'), '-', this.code(x)) : prefix('-', this.code(x));
    if (name === 'select')
      return callSafely(name, [this.code(args[2]), this.code(args[1]), this.repeated(x) ?? this.code(x)]);
    if (name.startsWith('to')) return call(this.typeName(type), [this.code(x)]);
    if (name.includes('BitsTo')) return call(`bitcast<${this.typeName(type)}>`, [this.code(x)]);
    this.#takesDerivatives ||= Boolean(derivative);
    const isField = data.operands.length > 2 && name.startsWith('bitfield');
    const codes = isField
      ? [...this.codes(args.slice(0, -2)), ...args.slice(-2).map((bound) => this.#fieldBound(bound))]
      : this.codes(args);
    const value = call(functionName(name), codes);
    // WGSL's bit counts and positions have their operand's type.
    return data.scalar === 'uint' && data.result === 'int' ? call(this.typeName(type), [value]) : value;
  }

  /** The offset or the size of a bit field, which is the same in every lane. */
  #fieldBound(bound: Node): Code {
    if (bound.kind === 'constant') return this.literal('uint', Number(bound.data[0]) >>> 0);
    return call('u32', [
      bound.type.kind === 'scalar' ? this.code(bound) : (this.repeated(bound) ?? this.member(bound, 0)),
    ]);
  }

  protected texture({ args, data: { action, roles } }: NodeOf<'texture'>): Code {
    const compare = roles.includes('shadowReference') ? 'Compare' : '';
    if (action !== 'sample' && action !== 'gather') {
      const name = { fetch: 'Load', size: 'Dimensions', levels: 'NumLevels' }[action as string] ?? 'NumSamples';
      return call(`texture${name}`, this.codes(args));
    }
    const [texture, ...operands] = args;
    if (action === 'gather') {
      const component = compare ? [] : operands.splice(0, 1);
      return call(`textureGather${compare}`, [
        ...this.codes(component),
        ...this.#withSampler(texture),
        ...this.codes(operands),
      ]);
    }
    const how = roles.includes('lod')
      ? 'Level'
      : roles.includes('bias')
        ? 'Bias'
        : roles.includes('gradientX')
          ? 'Grad'
          : '';
    this.#takesDerivatives ||= how === '' || how === 'Bias';
    // A comparison at a given level is always at the first.
    const given = operands.filter((_, index) => !compare || roles[index + 1] !== 'lod');
    return call(`textureSample${compare}${how}`, [...this.#withSampler(texture), ...this.codes(given)]);
  }

  protected intrinsic({ data, args }: NodeOf<'intrinsic'>): Code {
    const { name, subject } = data;
    if (data === demote) return atom(name);
    const codes = this.codes(args);
    return call(name, subject === 'memory' ? codes.with(0, this.#address(args[0])) : codes);
  }

  /** WGSL rejects a bare call of most built-in functions that give a result. */
  protected override unused(value: Code, { kind, type }: Node): string {
    return kind === 'call' || type.kind === 'void' ? value.text : `_ = ${value.text}`;
  }

  protected declaration(name: string, type: Type, initial: Code | undefined, local?: Variable): string {
    return initial ? `${local ? 'var' : 'let'} ${name} = ${initial.text}` : `var ${name}: ${this.typeName(type)}`;
  }

  protected signature(procedure: Procedure): string {
    const { names } = this;
    const { stage, settings } = this.module;
    const isEntry = procedure === this.#entry;
    const parameters = procedure.parameters.map((parameter) => {
      const name = names.get(parameter);
      const type = this.typeName(parameter.type);
      if (isEntry) return `${attributesOf(parameter, stage === 'fragment')}${name}: ${type}`;
      if (!this.#usage.sampled.has(parameter))
        return `${name}: ${isHandedBack(parameter) ? `ptr<function, ${type}>` : type}`;
      const sampler = names.declare(`${name}_sampler`);
      this.#samplers.set(parameter, sampler);
      return `${name}: ${type}, ${sampler}: ${samplerType(parameter.type)}`;
    });
    const size = stage === 'compute' ? `@workgroup_size(${settings.workgroupSize?.join(', ')}) ` : '';
    const result = this.typeName(procedure.result);
    const start = `${isEntry ? `@${stage} ${size}` : ''}fn ${names.get(procedure)}`;
    return `${start}(${parameters.join(', ')})${result && ` -> ${result}`}`;
  }

  protected generalLoop({ data: { body, step }, span }: Loop): void {
    const last = step.at(-1);
    const exit = isExit(last) || last?.kind === 'break' ? last : undefined;
    this.out.line('loop {', span);
    // The step is inside the body's scope, so it must not declare the body's names again.
    this.names.scope(() => {
      for (const node of this.statementsOf(body)) this.statement(node);
      this.out.line('continuing {');
      this.block(exit ? step.slice(0, -1) : step);
      if (exit) this.out.line(`break if ${exit.kind === 'if' ? this.#leaving(exit) : 'true'};`, exit.span);
      this.out.line('}');
    });
    this.out.line('}');
  }

  #leaving({ args: [condition], data }: NodeOf<'if'>): string {
    return (data.accept.length ? this.code(condition) : this.negation(condition)).text;
  }

  protected switch({ args: [selector], data: cases, span }: Switch): void {
    const { scalar } = shapeOf(selector);
    this.out.line(`switch (${this.code(selector).text}) {`, span);
    for (const { values, isDefault, body } of cases) {
      const labels = values.map((value) => this.literal(scalar, scalar === 'uint' ? value >>> 0 : value | 0).text);
      this.braced(isDefault ? 'default:' : `case ${labels.join(', ')}:`, withoutFinalBreak(body), span);
    }
    this.out.line('}');
  }
}

const samplerType = (type: Type): string => (isTexture(type) && type.shadow ? 'sampler_comparison' : 'sampler');

/** WGSL would read `a < b, c > d` as a template list. */
function shield(args: Code[]): Code[] {
  for (let index = 0; index < args.length - 1; index++) {
    const code = args[index];
    if (code.binds <= binding.compare && code.text.includes(' < ')) args[index] = atom(enclosed(code, binding.atom));
  }
  return args;
}

const callSafely = (name: string, args: Code[]): Code => call(name, shield(args));
