// Prints a module that has been through WGSL's passes: the declarations of one stage, and its entry point.

import { traitsOf } from '../../ir/built-ins.ts';
import type { Constant, Module, Procedure } from '../../ir/module.ts';
import { alwaysReturns, isHandedBack } from '../../ir/queries.ts';
import { summaryOf } from '../../ir/summary.ts';
import { isTexture, type StructType, type Type } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import type { Emitted } from '../../pipeline/parts.ts';
import { atom, binding, type Code, enclosed } from '../source/code.ts';
import type { Names } from '../source/names.ts';
import { Writer } from '../source/writer.ts';
import { type AtomicCell, atomicCells } from './atomics.ts';
import { type BindGroups, type BindPoint, bindGroupsOf } from './bind-resources.ts';
import { type EntrySignature, portAttributes, portName } from './entry-point.ts';
import { WgslStatementPrinter } from './statements.ts';

const samplerType = (type: Type): string => (isTexture(type) && type.shadow ? 'sampler_comparison' : 'sampler');

type Slot = Pick<BindPoint, 'group' | 'binding' | 'space'>;

const bindingText = ({ group, binding, space }: Slot, name: string, type: string): string =>
  `@group(${group}) @binding(${binding}) var${space ? `<${space}>` : ''} ${name}: ${type};`;

function usesSubgroups(module: Module): boolean {
  const isTheirs = ({ builtIn }: Variable): boolean =>
    builtIn !== undefined && traitsOf(builtIn).feature === 'subgroups';
  return (
    module.variables.some(isTheirs) ||
    summaryOf(module).intrinsics.some(({ data }) => data.features.includes('subgroups'))
  );
}

export class WgslPrinter extends WgslStatementPrinter {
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
  /** By group and binding: the name that is declared there. */
  readonly #bound = new Map<string, string>();
  /** The name of the texture in each pair of a separate texture and a sampler. */
  readonly #textures = new Map<Variable, string>();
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
    const structs = isLibrary ? globals : new Writer();
    for (const struct of this.structs) this.#struct(struct, structs);
    if (this.usesHalves && !isLibrary) head.line('enable f16;');
    if (usesSubgroups(this.module) && !isLibrary) {
      head.line('enable subgroups;');
      head.line('diagnostic(off, subgroup_uniformity);');
    }
    if (this.takesDerivatives && !isLibrary) head.line('diagnostic(off, derivative_uniformity);');
    if (!isLibrary) head.append(structs);
    this.helpers(globals);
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
      out.line(bindingText(loose, this.#uniforms, this.typeName(loose.struct)));
    }
    for (let index = 0; index < module.variables.length; index++) {
      const variable = module.variables[index];
      const { storage, type, initializer, span } = variable;
      if (storage === 'uniform' || storage === 'buffer') {
        const bound = variables.get(variable);
        if (!bound || !named.has(variable)) continue;
        this.#resource(variable, bound, out);
      } else if (storage === 'shared') {
        const length = variable.lengthFormula && enclosed(this.code(variable.lengthFormula), binding.sum);
        out.line(
          `var<workgroup> ${names.get(variable)}: ${this.#cellType(variable).replace(/\d+>$/, (fixed) => (length ? `${length}>` : fixed))};`,
          span,
        );
      } else if (storage === 'override')
        out.line(
          `@id(${variable.qualifiers.id}) override ${names.get(variable)}: ${this.typeName(type)} = ${this.code(initializer as Constant).text};`,
          span,
        );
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

  #resource(variable: Variable, bound: BindPoint, out: Writer): void {
    const { names } = this;
    const { type, span } = variable;
    const { group, pair, samplerBinding, info } = bound;
    const declare = (place: Slot, choose: () => string, typeName: string): string => {
      const slot = `${place.group} ${place.binding}`;
      const name = this.#bound.get(slot) ?? choose();
      if (!this.#bound.has(slot)) out.line(bindingText(place, name, typeName), span);
      this.#bound.set(slot, name);
      return name;
    };
    const name = declare(
      bound,
      () => (pair?.textureName ? names.fresh(pair.textureName, false) : names.get(variable)),
      bound.type ?? this.typeName(type),
    );
    if (pair && info) {
      this.#textures.set(variable, name);
      info.emittedName = name;
    }
    if (samplerBinding === undefined) return;
    const choose = (): string => names.fresh(pair?.samplerName ?? `${name}_sampler`, !pair);
    this.samplers.set(
      variable,
      declare({ group: pair?.samplerGroup ?? group, binding: samplerBinding }, choose, samplerType(type)),
    );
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
    return this.storedTypeName(cell.type, this.#atomics.has(cell));
  }

  protected hasSampler(parameter: Variable): boolean {
    return parameter.type.kind === 'sampler' && this.#groups.sampled?.has(parameter) === true;
  }

  protected override variable(variable: Variable): Code {
    const { loose } = this.#groups;
    const field = variable.storage === 'uniform' ? loose?.fields.get(variable) : undefined;
    if (loose && field !== undefined)
      return { text: `${this.#uniforms}.${this.names.field(loose.struct, field)}`, binds: binding.atom };
    if (this.#textures.has(variable)) return atom(this.#textures.get(variable) as string);
    if (variable.storage !== 'input') return super.variable(variable);
    return atom((this.#entry ? this.#arrivals : this.#copies).get(variable) as string);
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
    const { workgroupSize, workgroupFormulas } = this.module.settings;
    const sizes = workgroupFormulas?.map((size) => this.code(size).text) ?? workgroupSize;
    const attributes = entry ? `@${entry.stage} ${sizes ? `@workgroup_size(${sizes.join(', ')}) ` : ''}` : '';
    return `${attributes}fn ${this.names.get(procedure)}(${parameters.join(', ')})${result && ` -> ${result}`}`;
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
    const { out, stats } = this;
    const { body, span } = procedure;
    const entry = this.#entry;
    for (const input of entry?.inputs ?? []) {
      if (!this.#copies.has(input)) continue;
      out.line(`${this.#copies.get(input)} = ${this.#arrivals.get(input)};`, span);
      stats.instructions++;
    }
    // WebGPU would evaluate expressions of overrides by the rules for constants, and refuse a pipeline in which one
    // divides by zero or overflows, even where it never runs.
    for (const named of this.namedBy(procedure)) {
      if ('storage' in named && named.storage === 'override')
        out.line(`let ${this.names.get(named)} = ${this.names.get(named)};`, span);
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
}
