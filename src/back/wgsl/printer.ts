// Prints a module that has been through WGSL's passes: the declarations, the entry points, and the statements that are
// WGSL's own.

import {
  type Loop,
  type Module,
  type Node,
  type NodeOf,
  type Procedure,
  type Switch,
  shapeOf,
} from '../../ir/module.ts';
import { alwaysReturns, isExit, isHandedBack, withoutFinalBreak } from '../../ir/queries.ts';
import { summaryOf } from '../../ir/summary.ts';
import { isTexture, type StructType, type Type } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import type { Emitted } from '../../pipeline/parts.ts';
import { atom, binding, type Code } from '../source/code.ts';
import type { Names } from '../source/names.ts';
import { Writer } from '../source/writer.ts';
import { type AtomicCell, atomicCells } from './atomics.ts';
import { type BindGroups, type BindPoint, bindGroupsOf } from './bind-resources.ts';
import { type EntrySignature, portAttributes, portName } from './entry-point.ts';
import { WgslExpressionPrinter } from './expressions.ts';

const samplerType = (type: Type): string => (isTexture(type) && type.shadow ? 'sampler_comparison' : 'sampler');

const bindingText = ({ group, space }: BindPoint, binding: number, name: string, type: string): string =>
  `@group(${group}) @binding(${binding}) var${space ? `<${space}>` : ''} ${name}: ${type};`;

export class WgslPrinter extends WgslExpressionPrinter {
  protected readonly longestStep = 1;
  readonly #compilation: Compilation;
  readonly #groups: BindGroups;
  readonly #atomics: ReadonlySet<AtomicCell | undefined>;
  /** A library has none. */
  readonly #entryPoints: ReadonlyMap<Procedure, EntrySignature>;
  /** The entry point that returns each struct of outputs. */
  readonly #results = new Map<StructType, EntrySignature>();
  /** Set while an entry point is printed, with the name of the parameter that each of its inputs arrives in. */
  #entry: EntrySignature | undefined;
  readonly #arrivals = new Map<Variable, string>();
  /** The name of the private variable in which the other procedures find an input. */
  readonly #copies = new Map<Variable, string>();
  /** The name of the buffer of loose uniforms. */
  #uniforms = '';

  constructor(
    module: Module,
    names: Names,
    entryPoints: ReadonlyMap<Procedure, EntrySignature>,
    compilation: Compilation,
  ) {
    super(module, names);
    this.#compilation = compilation;
    this.#groups = bindGroupsOf(compilation);
    this.#atomics = atomicCells(module);
    this.#entryPoints = entryPoints;
  }

  print(): Emitted {
    const { entries, procedures } = this.module;
    const isLibrary = this.#entryPoints.size === 0;
    const globals = this.#globals();
    const head = new Writer();
    // WGSL has no order of declaration, and three.js's wgslFn takes the first thing in the text for the function.
    for (const procedure of isLibrary ? new Set([...entries, ...procedures]) : procedures) {
      this.#entry = this.#entryPoints.get(procedure);
      this.procedure(procedure);
    }
    if (this.takesDerivatives && !isLibrary) head.line('diagnostic(off, derivative_uniformity);');
    for (const struct of this.structs) this.#struct(struct, isLibrary ? globals : head);
    if (this.fromBits) {
      globals.gap();
      globals.line(`fn ${this.fromBits}(bits: u32) -> f32 { return bitcast<f32>(bits); }`);
    }
    (isLibrary ? this.out : head).append(globals);
    return this.finish(head, this.#compilation.options);
  }

  /** An entry point reads an input from its parameter. Any other procedure needs a private copy. */
  #isCopied(input: Variable): boolean {
    const readsIt = (procedure: Procedure): boolean =>
      !this.#entryPoints.has(procedure) && this.placement.globalsOf(procedure).has(input);
    return this.module.procedures.some(readsIt);
  }

  #globals(): Writer {
    const { names, module } = this;
    const { variables, loose } = this.#groups;
    const named = summaryOf(module).globals;
    const out = new Writer();
    if (loose && module.variables.some((variable) => loose.fields.has(variable) && named.has(variable))) {
      this.#uniforms = names.fresh('uniforms');
      out.line(bindingText(loose, loose.binding, this.#uniforms, this.typeName(loose.struct)));
    }
    for (let index = 0; index < module.variables.length; index++) {
      const variable = module.variables[index];
      const { storage, type, initializer, span } = variable;
      if (storage === 'uniform' || storage === 'buffer') {
        const bound = variables.get(variable);
        if (!bound || !named.has(variable)) continue;
        const name = names.get(variable);
        out.line(bindingText(bound, bound.binding, name, bound.type ?? this.typeName(type)), span);
        if (bound.samplerBinding === undefined) continue;
        const sampler = names.fresh(`${name}_sampler`);
        this.samplers.set(variable, sampler);
        out.line(bindingText(bound, bound.samplerBinding, sampler, samplerType(type)), span);
      } else if (storage === 'shared')
        out.line(`var<workgroup> ${names.get(variable)}: ${this.#cellType(variable)};`, span);
      else if (storage === 'input') {
        if (!this.#isCopied(variable)) continue;
        const copy = names.fresh(`${portName(variable)}_1`);
        this.#copies.set(variable, copy);
        out.line(`var<private> ${copy}: ${this.typeName(type)};`, span);
      } else if (storage === 'private' || this.#entryPoints.size > 0) {
        const rest = initializer ? ` = ${this.code(initializer).text}` : `: ${this.typeName(type)}`;
        out.line(`var<private> ${names.get(variable)}${rest};`, span);
      }
    }
    return out;
  }

  #struct(struct: StructType, out: Writer): void {
    const sizes = this.#groups.padding.get(struct);
    const entry = this.#results.get(struct);
    out.gap();
    out.line(`struct ${this.names.get(struct)} {`);
    struct.fields.forEach((field, index) => {
      const size = sizes?.[index] ? `@size(${sizes[index]}) ` : '';
      const attributes = entry ? portAttributes(entry.outputs[index], entry.stage) : size;
      out.line(`${attributes}${this.names.field(struct, index)}: ${this.#cellType(field)},`);
    });
    out.line('}');
  }

  #cellType(cell: AtomicCell): string {
    const name = this.typeName(cell.type);
    return this.#atomics.has(cell) ? name.replace(/[iu]32/, 'atomic<$&>') : name;
  }

  protected hasSampler(parameter: Variable): boolean {
    return parameter.type.kind === 'sampler' && this.#groups.sampled?.has(parameter) === true;
  }

  protected override variable(variable: Variable): Code {
    const { loose } = this.#groups;
    const field = variable.storage === 'uniform' ? loose?.fields.get(variable) : undefined;
    if (loose && field !== undefined)
      return { text: `${this.#uniforms}.${this.names.field(loose.struct, field)}`, binds: binding.atom };
    if (variable.storage !== 'input') return super.variable(variable);
    return atom((this.#entry ? this.#arrivals : this.#copies).get(variable) as string);
  }

  /** WGSL rejects a bare call of most built-in functions that give a result. */
  protected override unused(value: Code, { kind, type }: Node): string {
    return kind === 'call' || type.kind === 'void' ? value.text : `_ = ${value.text}`;
  }

  protected declaration(name: string, type: Type, initial: Code | undefined, local?: Variable): string {
    return initial ? `${local ? 'var' : 'let'} ${name} = ${initial.text}` : `var ${name}: ${this.typeName(type)}`;
  }

  protected signature(procedure: Procedure): string {
    const entry = this.#entry;
    // An entry point returns these even if its own code does not name them.
    entry?.outputs.forEach(this.names.keepVisible, this.names);
    const parameters = entry
      ? entry.inputs.map((input) => this.#input(input, entry))
      : procedure.parameters.map(this.#parameter, this);
    if (entry?.result) this.#results.set(entry.result, entry);
    const result = this.typeName(entry?.result ?? procedure.result);
    return `${entry?.attributes ?? ''}fn ${this.names.get(procedure)}(${parameters.join(', ')})${result && ` -> ${result}`}`;
  }

  #input(input: Variable, { stage }: EntrySignature): string {
    const name = this.names.declare(portName(input), false);
    this.#arrivals.set(input, name);
    return `${portAttributes(input, stage)}${name}: ${this.typeName(input.type)}`;
  }

  #parameter(parameter: Variable): string {
    const name = this.names.get(parameter);
    const type = this.typeName(parameter.type);
    if (!this.hasSampler(parameter)) return `${name}: ${isHandedBack(parameter) ? `ptr<function, ${type}>` : type}`;
    const sampler = this.names.declare(`${name}_sampler`);
    this.samplers.set(parameter, sampler);
    return `${name}: ${type}, ${sampler}: ${samplerType(parameter.type)}`;
  }

  protected override body(procedure: Procedure): void {
    const { names, out, stats } = this;
    const { parameters, body, span } = procedure;
    const entry = this.#entry;
    for (const input of entry?.inputs ?? []) {
      if (!this.#copies.has(input)) continue;
      out.line(`${this.#copies.get(input)} = ${this.#arrivals.get(input)};`, span);
      stats.instructions++;
    }
    // WGSL's parameters are values, so one that is written goes on as a local.
    for (const parameter of parameters) {
      if (isHandedBack(parameter) || !this.placement.isWritten(parameter)) continue;
      const given = names.get(parameter);
      out.line(`var ${names.declare(parameter, true)} = ${given};`, span);
      stats.instructions++;
      stats.temporaries++;
    }
    super.body(procedure);
    if (!entry?.result || alwaysReturns(body)) return;
    out.line(`${this.emptyReturn()};`, span);
    stats.instructions++;
  }

  protected override emptyReturn(): string {
    const entry = this.#entry;
    if (!entry?.result) return 'return';
    this.stats.instructions++;
    return `return ${this.typeName(entry.result)}(${entry.outputs.map((output) => this.names.get(output)).join(', ')})`;
  }

  protected generalLoop({ data: { body, step }, span }: Loop): void {
    const last = step.at(-1);
    const exit = isExit(last) || last?.kind === 'break' ? last : undefined;
    this.out.line('loop {', span);
    // The step is inside the body's scope, so it must not declare the body's names again.
    const scope = this.names.startScope();
    for (const node of this.statementsOf(body)) this.statement(node);
    this.out.line('continuing {');
    this.block(exit ? step.slice(0, -1) : step);
    if (exit) this.out.line(`break if ${exit.kind === 'if' ? this.#leaving(exit) : 'true'};`, exit.span);
    this.out.line('}');
    this.names.endScope(scope);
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
