// Prints a whole module with the declarations that its source had: bindings, overrides, layouts, pointers and entry points.

import type { Options } from '../../../api/options.ts';
import { demote } from '../../../ir/intrinsics.ts';
import type { EntryPoint, Module, Node, Procedure } from '../../../ir/module.ts';
import { isOverride } from '../../../ir/overrides.ts';
import { isHandedBack } from '../../../ir/queries.ts';
import { contains, isTexture, type StructType, type Type } from '../../../ir/types.ts';
import { type Referent, sourceOf, type Variable } from '../../../ir/variable.ts';
import type { Emitted } from '../../../pipeline/parts.ts';
import { binding, type Code, enclosed } from '../../source/code.ts';
import type { Names } from '../../source/names.ts';
import { Writer } from '../../source/writer.ts';
import { WgslStatementPrinter } from '../statements.ts';
import { attribute, stageAttributes } from './attributes.ts';
import { spellHandle } from './handle-types.ts';
import { staticUses } from './static-use.ts';

const SPACES: Record<Referent['storage'], string> = {
  local: 'function',
  private: 'private',
  shared: 'workgroup',
  uniform: 'uniform',
  buffer: 'storage',
};

const isArray = ({ kind }: Type): boolean => kind === 'array';

const isResource = ({ storage }: Variable): boolean => storage === 'uniform' || storage === 'buffer';

export class ModulePrinter extends WgslStatementPrinter {
  /** By `sourceOf`: each global as the module has it now. A formula or a type may name an earlier form of an override. */
  readonly #current: ReadonlyMap<Variable, Variable>;
  /** The structs that entry points take or give. Only these have their stage attributes printed. */
  readonly #interfaces = new Set<Type>();
  /** Set while an entry point is printed. */
  #entryPoint: EntryPoint | undefined;
  /** The resources that it uses in the source, and that its printed code does not name. */
  #unnamed: readonly Variable[] = [];

  constructor(module: Module, names: Names, current: ReadonlyMap<Variable, Variable>) {
    super(module, names);
    this.#current = current;
  }

  print(options: Options): Emitted {
    const { entries, entryPoints = [], procedures, variables } = this.module;
    const globals = new Writer();
    for (const variable of variables)
      if (!variable.synthetic || !isOverride(variable)) globals.line(`${this.#global(variable)};`, variable.span);
    // three.js's wgslFn takes the first thing in a library's text for the function.
    for (const procedure of options.exports ? new Set([...entries, ...procedures]) : procedures) {
      const index = entries.indexOf(procedure);
      this.#entryPoint = entryPoints[index];
      this.#unnamed = this.#entryPoint ? this.#findUnnamed(index) : [];
      this.procedure(procedure);
    }
    this.helpers(globals);
    const declarations = new Writer();
    for (const struct of this.structs) this.#struct(struct, declarations);
    declarations.append(globals);
    const head = this.#directives(options);
    (options.exports ? this.out : head).append(declarations);
    return this.finish(head, options);
  }

  /** The reader has applied the source's own filters for uniformity, so a browser need not judge the output again. */
  #directives({ exports }: Options): Writer {
    const { enables: asked = [], requires = [] } = this.module.settings;
    const enables = asked.filter((name) => name !== 'f16' || this.usesHalves);
    const out = new Writer();
    if (enables.length) out.line(`enable ${enables.join(', ')};`);
    if (requires.length) out.line(`requires ${requires.join(', ')};`);
    if (this.takesDerivatives && !exports) out.line('diagnostic(off, derivative_uniformity);');
    if (enables.includes('subgroups')) out.line('diagnostic(off, subgroup_uniformity);');
    return out;
  }

  #global(variable: Variable): string {
    const { storage, type, qualifiers } = variable;
    const value = variable.initializer ?? variable.formula;
    const declared = `${this.names.get(variable)}: ${this.#typeOf(variable)}${value ? ` = ${this.code(value).text}` : ''}`;
    if (storage === 'override') return `${attribute('id', qualifiers.id)}override ${declared}`;
    // What is read from a private variable is never uniform, so a table must be the constant that it stands for.
    if (variable.synthetic && variable.initializer && !this.placement.isWritten(variable)) return `const ${declared}`;
    const access = storage === 'buffer' && !qualifiers.memory?.includes('readonly') ? ', read_write' : '';
    const space = isTexture(type) ? '' : `<${SPACES[storage as Referent['storage']]}${access}>`;
    return `${attribute('group', qualifiers.set)}${attribute('binding', qualifiers.binding)}var${space} ${declared}`;
  }

  #typeOf({ type, qualifiers }: Pick<Variable, 'type' | 'qualifiers'>): string {
    return isTexture(type) ? spellHandle(type, qualifiers) : this.storedTypeName(type, qualifiers.atomic);
  }

  protected override typeName(type: Type): string {
    if (type.kind !== 'array' || !type.lengthOverride) return super.typeName(type);
    return `array<${this.typeName(type.element)}, ${enclosed(this.variable(type.lengthOverride), binding.sum)}>`;
  }

  #struct(struct: StructType, out: Writer): void {
    out.gap();
    out.line(`struct ${this.names.get(struct)} {`);
    struct.fields.forEach((field, index) => {
      const { qualifiers } = field;
      const layout = attribute('align', qualifiers.align) + attribute('size', qualifiers.size);
      const role = this.#interfaces.has(struct) ? stageAttributes(qualifiers) : '';
      out.line(`${role}${layout}${this.names.field(struct, index)}: ${this.#typeOf(field)},`);
    });
    out.line('}');
  }

  #findUnnamed(index: number): Variable[] {
    const reached = new Set<Variable | Procedure>([this.module.entries[index]]);
    for (const named of reached)
      if ('body' in named) for (const each of this.placement.globalsOf(named)) reached.add(each);
    const uses = staticUses(this.module, index);
    return this.module.variables.filter((each) => isResource(each) && !reached.has(each) && uses.has(sourceOf(each)));
  }

  protected hasSampler(): boolean {
    return false;
  }

  protected override variable(variable: Variable): Code {
    if (!isOverride(variable)) return super.variable(variable);
    const override = this.#current.get(sourceOf(variable)) as Variable;
    const value = override.synthetic && (override.formula ?? override.initializer);
    return value ? this.code(value) : super.variable(override);
  }

  /** An array stays a variable, since a browser would copy a value each time that it is indexed. */
  protected override declaration(name: string, type: Type, initial: Code | undefined, local?: Variable): string {
    const isValue = local && !this.placement.isWritten(local) && !contains(type, isArray);
    return super.declaration(name, type, initial, isValue ? undefined : local);
  }

  protected override unused(value: Code, node: Node): string {
    return node.data === demote ? 'discard' : super.unused(value, node);
  }

  protected signature(procedure: Procedure): string {
    const entryPoint = this.#entryPoint;
    const { parameters, result, resultQualifiers } = procedure;
    const start = `fn ${this.names.get(procedure)}(${parameters.map(this.#parameter, this).join(', ')})`;
    const end =
      result.kind === 'void'
        ? ''
        : ` -> ${entryPoint ? stageAttributes(resultQualifiers) : ''}${this.typeName(result)}`;
    if (!entryPoint) return start + end;
    for (const { type } of parameters) this.#interfaces.add(type);
    this.#interfaces.add(result);
    const sizes = entryPoint.workgroupSize?.map((size) => (typeof size === 'number' ? size : this.variable(size).text));
    return `@${entryPoint.stage} ${attribute('workgroup_size', sizes?.join(', '))}${start}${end}`;
  }

  #parameter(parameter: Variable): string {
    const { refersTo, qualifiers } = parameter;
    const name = this.names.get(parameter);
    const type = this.#typeOf(parameter);
    if (isHandedBack(parameter)) return `${name}: ptr<function, ${type}>`;
    if (!refersTo) return `${this.#entryPoint ? stageAttributes(qualifiers) : ''}${name}: ${type}`;
    const access = refersTo.storage === 'buffer' && refersTo.writable ? ', read_write' : '';
    return `${name}: ptr<${SPACES[refersTo.storage]}, ${type}${access}>`;
  }

  protected override namedBy(procedure: Procedure): ReadonlySet<Variable | Procedure> {
    return this.#unnamed.length ? new Set([...super.namedBy(procedure), ...this.#unnamed]) : super.namedBy(procedure);
  }

  /** `layout: 'auto'` has a binding for each resource that an entry point names, even in code that has been dropped. */
  protected override body(procedure: Procedure): void {
    for (const resource of this.#unnamed)
      this.out.line(`_ = ${isTexture(resource.type) ? '' : '&'}${this.names.get(resource)};`, procedure.span);
    super.body(procedure);
  }
}
