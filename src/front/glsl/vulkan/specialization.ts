// Specialization constants. The checker declares each as an ordinary constant with its default value, so it can stand
// wherever a constant can. While it is open, its name gives a load of an override instead. A place that needs the value
// now, such as the size of a local array, fixes it for good, and a later pass folds the loads that came before.

import type { Options } from '../../../api/options.ts';
import { Copier } from '../../../ir/copy.ts';
import { type Constant, type Node, rootVariable, walk } from '../../../ir/module.ts';
import { nodesOfFormula } from '../../../ir/overrides.ts';
import { bitsOf } from '../../../ir/scalars.ts';
import {
  contains,
  elementType,
  isNumeric,
  type NumericType,
  numericType,
  type Type,
  uintType,
} from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import type { Mutable } from '../../../support/mutable.ts';
import { convertValue, keyIn } from '../../../transform/fold-overrides.ts';
import { type CheckContext, type NameMeaning, type Term, valueTerm } from '../check/context.ts';
import { checkInitializer, declareVariables, qualify } from '../check/declarations.ts';
import { checkValue } from '../check/expressions.ts';
import { resolveType, withSizes } from '../check/type-syntax.ts';
import type { Expression, Initializer, LayoutItem, StatementOf, Token, VariablesSyntax } from '../parse/syntax.ts';
import { findLayout, hasQualifier, layoutValue, withoutLayout } from './layouts.ts';

type Override = Mutable<Variable> & { initializer: Constant };

/** WGSL's ids have 16 bits. */
const HIGHEST_ID = 0xffff;
const AXES = ['x', 'y', 'z'];

const isWord = (type: Type): boolean => !isNumeric(type) || bitsOf(type.scalar) === 32 || type.scalar === 'bool';
const computesOnly = ({ kind, type, args }: Node): boolean =>
  isWord(type) && (kind === 'operation' || (kind === 'load' && rootVariable(args[0]).storage === 'override'));

export class Specialization {
  readonly #context: CheckContext;
  readonly #given: NonNullable<Options['overrides']>;
  readonly #keepsOverrides: boolean;
  readonly #byId = new Map<number, Override>();
  readonly #open = new Set<Variable>();
  /** Those that only `local_size_x_id` and its kin have named so far. */
  readonly #unnamed = new Set<Variable>();
  /** For each axis of the workgroup, the constant that gives its size. */
  readonly #axes: (Override | undefined)[] = [];
  /** The shared arrays whose outermost length may stay open. */
  readonly #lengths = new Map<Mutable<Variable>, { size: Expression; needs: Set<Variable> }>();
  /** While this is set, names give their defaults, and it collects the constants that those depend on. */
  #needed: Set<Variable> | undefined;

  constructor(context: CheckContext, given: Options['overrides'] = {}, keepsOverrides = false) {
    this.#context = context;
    this.#given = given;
    this.#keepsOverrides = keepsOverrides;
  }

  asConstant<Result>(check: () => Result): Result {
    // Whoever is collecting decides what becomes of them.
    if (this.#needed) return check();
    const [result, needs] = this.#withDefaults(check);
    this.#fix(needs);
    return result;
  }

  /** Fixes what an argument depends on, if that makes it the constant which the function may need. */
  fixIfConstant(argument: Expression): void {
    if (this.#open.size === 0 || this.#needed) return;
    const needs = this.#probe(() => checkValue(this.#context, argument));
    if (needs) this.#fix(needs);
  }

  /** `length()` gives a constant. */
  fixLengthOf(name: Token): void {
    const meaning = this.#context.scopes.lookUp(name.text);
    if (meaning?.kind === 'variable') this.#fix(this.#lengths.get(meaning.variable)?.needs ?? []);
  }

  declareVariables(statement: VariablesSyntax): boolean {
    const { qualifiers, declarators } = statement;
    const id = findLayout(qualifiers, 'constant_id');
    if (id) this.#declareConstant(statement, id);
    else if (this.#open.size === 0 || statement.type.members || declarators.length === 0) return false;
    else if (hasQualifier(qualifiers, 'const'))
      for (const declarator of declarators) this.#declareDerived({ ...statement, declarators: [declarator] });
    else if (hasQualifier(qualifiers, 'shared'))
      for (const declarator of declarators) this.#declareShared({ ...statement, declarators: [declarator] });
    else return false;
    return true;
  }

  /** Takes `layout(local_size_x_id = 0) in;`, and any other statement about the workgroup's size. */
  declareWorkgroupSize(statement: StatementOf<'qualify'>): boolean {
    const context = this.#context;
    const { settings } = context.module;
    const { qualifiers, token } = statement;
    const ids = AXES.map((axis) => findLayout(qualifiers, `local_size_${axis}_id`));
    const sizes = AXES.map((axis) => findLayout(qualifiers, `local_size_${axis}`));
    if (context.stage !== 'compute' || !hasQualifier(qualifiers, 'in') || ![...ids, ...sizes].some(Boolean))
      return false;
    if (context.scopes.globals.has('gl_WorkGroupSize') && ids.some(Boolean))
      context.reject(token, 'gl_WorkGroupSize is already used; give the size before that');
    // Unlike OpenGL, glslang lets each statement give some of the axes.
    const earlier = settings.workgroupSize ?? [1, 1, 1];
    settings.workgroupSize = undefined;
    const rest = withoutLayout(qualifiers, /^local_size_[xyz]_id$/);
    if (rest.some(({ layout }) => layout?.length)) qualify(context, { ...statement, qualifiers: rest });
    const stated: number[] = settings.workgroupSize ?? earlier;
    const [x, y, z] = earlier.map((size, axis) => (sizes[axis] ? stated[axis] : size));
    settings.workgroupSize = [x, y, z];
    settings.workgroupSize.forEach((size, axis) => {
      if (earlier[axis] !== 1 && earlier[axis] !== size)
        context.reject(token, `the workgroup size is already ${earlier.join(' by ')}`);
      const item = ids[axis];
      if (item) this.#axes[axis] = this.#sizeConstant(item, size);
      const own = this.#axes[axis];
      if (own && sizes[axis] && this.#unnamed.has(own)) this.#setDefault(own, context.b.literal(uintType, size));
    });
    return true;
  }

  /** What `gl_WorkGroupSize` means, if specialization constants have a part in it. */
  workgroupSize(): NameMeaning | undefined {
    if (this.#axes.length === 0) return undefined;
    const { b } = this.#context;
    const needs = this.#axes.filter((override) => override !== undefined);
    return this.#meaning(b.constant(numericType('uint', 3), this.#defaultSize()), needs, () =>
      b.vector(...this.#sizes()),
    );
  }

  finish(): void {
    const { module, b } = this.#context;
    this.#settleLengths();
    if (this.#axes.length > 0) module.settings.workgroupSize = this.#defaultSize();
    if (this.#axes.some((override) => override && this.#open.has(override)))
      b.body(() => Object.assign(module.settings, { workgroupFormulas: this.#sizes() }));
    const fixed = [...this.#byId.values()].filter((override) => !this.#open.has(override));
    if (fixed.length > 0) module.fixedOverrides = fixed;
  }

  #withDefaults<Result>(check: () => Result): [Result, Set<Variable>] {
    const outer = this.#needed;
    const needs = new Set<Variable>();
    this.#needed = needs;
    try {
      return [check(), needs];
    } finally {
      this.#needed = outer;
    }
  }

  /** Emits nothing. Gives the open constants that a value depends on, if it is constant but for them. */
  #probe(check: () => Term): Set<Variable> | undefined {
    let found: Set<Variable> | undefined;
    this.#context.b.block(() => {
      const [{ constant }, needs] = this.#withDefaults(check);
      if (constant && needs.size > 0) found = needs;
    });
    return found;
  }

  #fix(overrides: Iterable<Variable>): void {
    for (const override of overrides) this.#open.delete(override);
  }

  #meaning(value: Constant, needs: readonly Variable[], emit: () => Node): NameMeaning {
    const open = (): Term | undefined => {
      const stillOpen = needs.filter((override) => this.#open.has(override));
      for (const override of stillOpen) this.#needed?.add(override);
      return this.#needed || stillOpen.length === 0 ? undefined : valueTerm(emit());
    };
    return { kind: 'constant', value, open };
  }

  #valueOf(override: Override): Node {
    const { b } = this.#context;
    return this.#open.has(override) ? b.load(b.reference(override)) : override.initializer;
  }

  /** A value in the option `overrides` takes the default's place, and fixes the constant. */
  #setDefault(override: Override, value: Constant): void {
    const { b, report } = this.#context;
    const key = keyIn(this.#given, override);
    const type = value.type as NumericType;
    Object.assign(override, { type, initializer: value });
    if (key === undefined) return;
    const lane =
      convertValue(this.#given[key], type) ??
      report.fail(
        override.span,
        `\`overrides\` sets '${override.name}' to ${String(this.#given[key])}, which its type cannot hold; give a number in its range`,
      );
    override.initializer = b.literal(type, lane);
    this.#fix([override]);
  }

  #create(id: number, name: Token, value: Constant): Override {
    const { type } = value;
    const override: Override = {
      name: name.text,
      type,
      storage: 'override',
      qualifiers: { id },
      span: name,
      initializer: value,
    };
    this.#byId.set(id, override);
    if (this.#keepsOverrides && id <= HIGHEST_ID && isWord(type) && Number.isFinite(value.data[0]))
      this.#open.add(override);
    this.#setDefault(override, value);
    if (this.#open.has(override)) this.#context.module.variables.push(override);
    return override;
  }

  #sizeConstant(item: LayoutItem, size: number): Override {
    const context = this.#context;
    const id = layoutValue(context, item);
    const known = this.#byId.get(id);
    if (known) {
      this.#checkSharedId(known, known.initializer, size, item.name);
      return known;
    }
    const name = { ...item.name, text: item.name.text.slice(0, -'_id'.length) };
    const override = this.#create(id, name, context.b.literal(uintType, size));
    this.#unnamed.add(override);
    return override;
  }

  /** In Vulkan the size and the constant each have a default of their own. Here one id has one. */
  #checkSharedId(named: Variable, value: Constant, size: number, span: Token): void {
    const context = this.#context;
    const { scalar } = value.type as NumericType;
    if (scalar !== 'int' && scalar !== 'uint')
      context.reject(span, `'${named.name}' has the id of the workgroup's size, so it must be an int or a uint`);
    if (value.data[0] === size || keyIn(this.#given, named) !== undefined) return;
    const cause = `unless it is specialized, the workgroup's size is ${value.data[0]} like '${named.name}', and in Vulkan it would be ${size}`;
    context.report.warn(span, `${cause}; give 'local_size' the same default, or set the id in \`overrides\``);
  }

  #declareConstant(statement: VariablesSyntax, item: LayoutItem): void {
    const context: CheckContext = this.#context;
    const { qualifiers, declarators } = statement;
    const rest = withoutLayout(qualifiers, /^constant_id$/).filter(({ layout }) => layout?.length !== 0);
    this.asConstant(() => declareVariables(context, { ...statement, qualifiers: rest }));
    const id = layoutValue(context, item);
    if (!context.isGlobal || declarators.length !== 1 || !hasQualifier(qualifiers, 'const'))
      context.reject(item.name, "'constant_id' belongs on one global constant, as in 'const int count = 4;'");
    const { name } = declarators[0];
    const meaning = context.scopes.own(name.text);
    if (meaning?.kind === 'broken') return;
    if (meaning?.kind !== 'constant' || meaning.value.type.kind !== 'scalar')
      context.reject(name, `'${name.text}' must be a scalar with a constant default, since it has a 'constant_id'`);
    const override = this.#byId.has(id) ? this.#name(id, name, meaning.value) : this.#create(id, name, meaning.value);
    context.scopes.set(
      name.text,
      this.#meaning(override.initializer, [override], () => this.#valueOf(override)),
    );
  }

  /** Gives a name, a type and a default to the constant that so far was only the size of the workgroup. */
  #name(id: number, name: Token, value: Constant): Override {
    const context = this.#context;
    const override = this.#byId.get(id) as Override;
    if (!this.#unnamed.delete(override))
      context.reject(name, `'${override.name}' already has the constant_id ${id}; choose another`);
    const size = Number(override.initializer.data[0]);
    // The code so far has taken it for a uint of the earlier default.
    if (context.scopes.globals.has('gl_WorkGroupSize')) {
      this.#fix([override]);
      this.#context.module.settings.workgroupSize = this.#defaultSize();
      this.#axes.forEach((own, axis) => {
        if (own === override) this.#axes[axis] = undefined;
      });
      const separate = this.#create(id, name, value);
      this.#fix([separate]);
      return separate;
    }
    Object.assign(override, { name: name.text, span: name });
    this.#checkSharedId(override, value, size, name);
    this.#setDefault(override, value);
    return override;
  }

  /** A constant that is computed from open ones stays open too: each use computes it again. */
  #declareDerived(statement: VariablesSyntax): void {
    const context = this.#context;
    const { b } = context;
    const { name, sizes, initializer } = statement.declarators[0];
    // An array's size is needed now, whatever its elements are.
    for (const size of [...sizes, ...statement.type.sizes]) if (size) this.fixIfConstant(size);
    const type = context.attempt(() => withSizes(context, name, resolveType(context, statement.type), sizes));
    const check = (): Term => checkInitializer(context, initializer as Initializer, type as Type, name);
    const needs = type && initializer && context.attempt(() => this.#probe(check));
    if (!needs) {
      declareVariables(context, statement);
      return;
    }
    let result: Node;
    const code = b.body(() => {
      result = check().node;
    });
    this.#withDefaults(() => declareVariables(context, statement));
    const meaning = context.scopes.own(name.text);
    if (meaning?.kind !== 'constant') return;
    const emit = (): Node => {
      const { span } = b;
      const copier = new Copier(b);
      copier.nodes(code);
      b.span = span;
      return copier.value(result);
    };
    context.scopes.set(name.text, this.#meaning(meaning.value, [...needs], emit));
  }

  /** WGSL lets an override give the outermost length of a shared array, and no other. */
  #declareShared(statement: VariablesSyntax): void {
    const context = this.#context;
    const { name, sizes } = statement.declarators[0];
    const [size, ...inner] = [...sizes, ...statement.type.sizes];
    for (const other of inner) if (other) this.fixIfConstant(other);
    const [, needs] = this.#withDefaults(() => declareVariables(context, statement));
    const meaning = context.scopes.own(name.text);
    if (size && needs.size > 0 && meaning?.kind === 'variable') this.#lengths.set(meaning.variable, { size, needs });
  }

  /** A length stays open only if no pass will have to know it, and WGSL can compute it. */
  #settleLengths(): void {
    const context = this.#context;
    const fixLength = (variable: Variable): void => this.#fix(this.#lengths.get(variable)?.needs ?? []);
    const formulaOf = (size: Expression): Node | undefined => {
      let formula: Node | undefined;
      context.b.body(() => {
        formula = checkValue(context, size).node;
      });
      return formula && nodesOfFormula(formula).every(computesOnly) ? formula : undefined;
    };
    for (const { body } of this.#lengths.size > 0 ? context.module.procedures : []) {
      walk(body, ({ kind, args: [first] }) => {
        if (first?.kind === 'variable') fixLength(first.data);
        // Where atomics share an array with other data, it becomes one of words.
        else if (kind === 'intrinsic' && first?.kind === 'access') {
          const variable = rootVariable(first);
          if (elementType(variable.type).kind !== 'scalar' || first.args[0].kind !== 'variable') fixLength(variable);
        }
      });
    }
    for (const [variable, { size }] of this.#lengths)
      if (contains(variable.type, (part) => !isWord(part)) || !formulaOf(size)) fixLength(variable);
    for (const [variable, { size }] of this.#lengths) {
      const formula = formulaOf(size);
      if (formula?.kind !== 'constant') variable.lengthFormula = formula;
    }
  }

  #defaultSize(): [number, number, number] {
    const { module, report } = this.#context;
    const [x, y, z] = (module.settings.workgroupSize ?? []).map((stated, axis) => {
      const override = this.#axes[axis];
      const size = override ? Number(override.initializer.data[0]) : stated;
      if (override && size < 1)
        report.error(override.span, `this makes a workgroup's size ${size}; it must be at least 1`);
      return size;
    });
    return [x, y, z];
  }

  #sizes(): Node[] {
    const { b } = this.#context;
    return this.#defaultSize().map((size, axis) => {
      const override = this.#axes[axis];
      return override ? b.convert('uint', this.#valueOf(override)) : b.literal(uintType, size);
    });
  }
}
