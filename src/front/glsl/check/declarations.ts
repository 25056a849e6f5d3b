// Declares variables, with their initializers, and applies the statements that only qualify.

import type { Block, Node, Stage } from '../../../ir/module.ts';
import { withinLimits } from '../../../ir/type-limits.ts';
import { arrayType, memberCount, memberType, type Type } from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import type { Mutable } from '../../../support/mutable.ts';
import { ARRAY_VALUES, COMPUTE, IMAGES, MULTIVIEW, PACK420, WEBGL1 } from '../../opengl/availability.ts';
import type { Declarator, Initializer, StatementOf, Token, VariablesSyntax } from '../parse/syntax.ts';
import { type CheckContext, type Term, valueTerm } from './context.ts';
import { convert } from './conversions.ts';
import { checkValue } from './expressions.ts';
import { browsersCanInitialize } from './global-initializers.ts';
import { isUnsized } from './implicit-arrays.ts';
import { setBlockDefaults } from './interface-blocks.ts';
import { resolveName, variableMeaning } from './name-lookup.ts';
import { type LayoutRules, type Qualified, readLayout, readQualifiers } from './qualifiers.ts';
import { redeclareBuiltin, resizeArray } from './redeclarations.ts';
import {
  canBeInvariant,
  checkAtomicCounter,
  checkGlobal,
  describeStorage,
  isOpaque,
  storageOf,
} from './storage-rules.ts';
import { adviseOnInnerArrays, inferSizes, qualifiersFor, requireSized, resolveType, withSizes } from './type-syntax.ts';

/** One that is only declared does no harm, so this is said where it is used. */
const NO_ATOMIC_COUNTERS = 'lowbeam has no atomic counters; use atomicAdd on a uint in a buffer block';

export function checkInitializer(context: CheckContext, initializer: Initializer, type: Type, name: Token): Term {
  const { token } = initializer;
  if (initializer.kind !== 'list') {
    const value = checkValue(context, initializer);
    if (value.type === type) return value;
    return convert(context, token, value, inferSizes(type, value.type), `initialize '${name.text}'`);
  }
  const { items } = initializer;
  if (items.length === 0 && context.vulkan && !isUnsized(type)) return valueTerm(context.b.zero(type), true);
  if (items.length === 0)
    context.reject(token, `braces need values${context.dialect.adviceOn('GL_EXT_null_initializer')}`);
  context.dialect.require(PACK420, token, 'initializers in braces');
  if (!isUnsized(type) && items.length !== memberCount(type))
    context.reject(token, `${type.name} takes ${memberCount(type) || 'no'} values in braces, not ${items.length}`);
  let whole = type;
  const members = items.map((item, index) => {
    const member = checkInitializer(context, item, memberType(whole, index), name);
    if (index === 0)
      whole = withinLimits(context.report, token, inferSizes(whole, arrayType(member.type, items.length)));
    return member;
  });
  const nodes = members.map(({ node }) => node);
  return valueTerm(
    context.b.construct(whole, nodes),
    members.every(({ constant }) => constant),
  );
}

/** Takes an initializer that is not constant, and reports it where one must be. Otherwise it runs as code. */
function checkRunTimeInitializer(
  context: CheckContext,
  { name, storage }: Variable,
  isConst: boolean,
  token: Token,
  code: Block | undefined,
): void {
  const { dialect } = context;
  const problem = `the initializer of '${name}' is not a constant expression`;
  if (storage === 'uniform') context.reject(token, `${problem}; set the uniform from the host`);
  if (isConst && (storage !== 'local' || !dialect.has(PACK420))) dialect.tolerate(token, `${problem}; remove 'const'`);
  else if (code && !dialect.isVulkan)
    dialect.tolerate(token, `${problem}; assign it in main`, browsersCanInitialize(code) ? WEBGL1 : undefined);
}

/** Gives nothing if the initializer is faulty. */
function initialize(
  context: CheckContext,
  variable: Mutable<Variable>,
  name: Token,
  initializer: Initializer,
): Term | undefined {
  const { dialect } = context;
  const { storage, type } = variable;
  try {
    if (storage === 'uniform') dialect.require('120 -', name, 'initializers for uniforms');
    else if (storage !== 'local' && storage !== 'private')
      context.reject(name, `${describeStorage(context, storage)} cannot have an initializer`);
    if (type.kind === 'array') dialect.require(ARRAY_VALUES, name, 'initializers for arrays');
    else if (type.kind === 'struct') adviseOnInnerArrays(context, name, type, 'initializers for');
    const value = checkInitializer(context, initializer, type, name);
    variable.type = value.type;
    return value;
  } catch (error) {
    context.recover(error);
    return undefined;
  }
}

/** Also gives the initializer's code, for browsers' rules on what a global may start as. */
function initializeApart(
  context: CheckContext,
  variable: Variable,
  name: Token,
  initializer: Initializer,
): { value: Term | undefined; code: Block } {
  let value: Term | undefined;
  const code = context.b.block(() => {
    value = initialize(context, variable, name, initializer);
  });
  context.b.splice(code);
  return { value, code };
}

function setInitialValue({ b }: CheckContext, variable: Mutable<Variable>, value: Node): void {
  if (variable.storage !== 'local' && value.kind === 'constant') variable.initializer = value;
  else b.store(b.reference(variable), value);
}

function declareVariable(context: CheckContext, qualified: Qualified, base: Type, declarator: Declarator): void {
  const { b, dialect, module, isGlobal } = context;
  const { name, sizes, initializer } = declarator;
  const type = withSizes(context, name, base, sizes);
  const storage = isGlobal ? storageOf(context, qualified) : 'local';
  if (type.kind === 'void') context.reject(name, `'${name.text}' cannot be void`);
  if (isGlobal && !initializer && redeclareBuiltin(context, name, type, storage, qualified)) return;

  const variable: Variable = {
    name: name.text,
    type,
    storage,
    qualifiers: qualifiersFor(context, name, type, qualified),
    span: name,
  };
  const isConst = !!qualified.words.const;
  if (storage !== 'uniform' && isOpaque(type))
    context.reject(name, 'a sampler or an image must be a uniform or a parameter');
  if (isGlobal) checkGlobal(context, name, type, storage, qualified, variable.qualifiers);
  if (isConst && !initializer) context.reject(name, `the constant '${name.text}' needs an initializer`);

  // The name is not in scope in its own initializer. If that is faulty, the variable is still of use.
  const apart =
    initializer && storage === 'private' && dialect.es
      ? initializeApart(context, variable, name, initializer)
      : undefined;
  const value = apart ? apart.value : initializer && initialize(context, variable, name, initializer);
  if (initializer && !value && (isConst || isUnsized(type))) context.abandon();
  if (variable.type.kind === 'array') requireSized(context, name, dialect.es ? variable.type : variable.type.element);
  if (initializer && value && !value.constant && (isConst || isGlobal))
    checkRunTimeInitializer(context, variable, isConst, initializer.token, apart?.code);
  b.span = name;
  const earlier = context.scopes.own(name.text);
  if (
    earlier?.kind === 'variable' &&
    earlier.variable.storage === storage &&
    resizeArray(context, name, earlier.variable, variable.type)
  ) {
    if (value) setInitialValue(context, earlier.variable, value.node);
  } else if (isConst && value?.node.kind === 'constant' && (value.constant || !dialect.has(PACK420))) {
    context.define(name, { kind: 'constant', value: value.node });
    if (isGlobal) module.constants?.push({ ...variable, initializer: value.node });
    if (!context.tables.has(value.node)) context.tables.set(value.node, name.text);
  } else {
    context.define(name, variableMeaning(context, variable, isConst));
    if (storage === 'local') b.declare(variable, value?.node);
    else module.variables.push(variable);
    if (value && storage !== 'local') setInitialValue(context, variable, value.node);
  }
}

export function declareVariables(context: CheckContext, { qualifiers, type, declarators }: VariablesSyntax): void {
  const qualified = readQualifiers(context, qualifiers, context.isGlobal ? 'global' : 'local variable');
  if (type.name.text === 'atomic_uint' && context.dialect.has('420 310')) {
    for (const { name } of declarators) {
      checkAtomicCounter(context, name, qualified);
      context.define(name, { kind: 'broken', reason: NO_ATOMIC_COUNTERS });
    }
    return;
  }
  let base: Type;
  try {
    base = resolveType(context, type);
  } catch (error) {
    context.recover(error);
    for (const { name } of declarators) markBroken(context, name);
    return;
  }
  if (qualified.precision && declarators.length === 0) qualifiersFor(context, type.name, base, qualified);
  for (let index = 0; index < declarators.length; index++) {
    try {
      declareVariable(context, qualified, base, declarators[index]);
    } catch (error) {
      context.recover(error);
      markBroken(context, declarators[index].name);
    }
  }
}

function markBroken({ scopes }: CheckContext, { text }: Token): void {
  if (!scopes.own(text) && !text.startsWith('gl_')) scopes.set(text, { kind: 'broken' });
}

function qualifyVariable(context: CheckContext, name: Token, { qualifiers }: Qualified): void {
  const meaning = resolveName(context, name);
  if (meaning.kind !== 'variable' || (qualifiers.precise && !context.scopes.own(name.text)))
    context.reject(name, `'${name.text}' is not a variable of this scope`);
  const { variable, member } = meaning;
  const word = qualifiers.invariant ? 'invariant' : 'precise';
  if (qualifiers.invariant && (!canBeInvariant(context, variable.storage) || variable.builtIn === 'frontFacing'))
    context.reject(name, `${describeStorage(context, variable.storage)} cannot be 'invariant'`);
  if (meaning.uses > 0) context.reject(name, `'${name.text}' is already used; make it '${word}' before that`);
  const holder = member !== undefined && variable.type.kind === 'struct' ? variable.type.fields[member] : variable;
  Object.assign(holder.qualifiers, qualifiers);
}

const INPUT_LAYOUTS: Record<Stage, LayoutRules[number]> = {
  vertex: [MULTIVIEW, /^num_views$/],
  fragment: [IMAGES, /^early_fragment_tests$/],
  compute: [COMPUTE, /^local_size_[xyz]$/],
};

function setViews(context: CheckContext, span: Token, count: number): void {
  const { settings } = context.module;
  if (count < 1) context.reject(span, "'num_views' must be at least 1");
  if (settings.views && settings.views.count !== count)
    context.reject(span, `the number of views is already ${settings.views.count}`);
  settings.views = { count, span };
}

function setInputLayout(context: CheckContext, token: Token, qualified: Qualified): void {
  const { stage, module } = context;
  const isInput = qualified.words.storage?.text === 'in';
  const rules: LayoutRules = isInput ? [INPUT_LAYOUTS[stage]] : [];
  const layout = readLayout(context, qualified, `a ${stage} shader's '${isInput ? 'in' : 'out'}'`, rules);
  if (layout.size === 0) return;
  if (stage === 'fragment') module.settings.earlyFragmentTests = true;
  else if (stage === 'vertex') setViews(context, token, layout.get('num_views') ?? 0);
  else {
    const [x, y, z] = ['x', 'y', 'z'].map((axis) => layout.get(`local_size_${axis}`) ?? 1);
    const earlier = module.settings.workgroupSize;
    if (earlier && `${earlier}` !== `${[x, y, z]}`)
      context.reject(token, `the workgroup size is already ${earlier.join(' by ')}`);
    module.settings.workgroupSize = [x, y, z];
  }
}

export function qualify(context: CheckContext, { token, qualifiers, names }: StatementOf<'qualify'>): void {
  const qualified = readQualifiers(context, qualifiers, context.isGlobal ? 'global' : 'local variable');
  const storage = qualified.words.storage?.text;
  if (names.length > 0 && qualifiers.every(({ token: { text } }) => text === 'invariant' || text === 'precise')) {
    for (const name of names) qualifyVariable(context, name, qualified);
  } else if (
    !storage ||
    names.length > 0 ||
    Object.values(qualified.words).filter(Boolean).length !== 2 ||
    qualified.layout.length === 0
  )
    context.reject(token, 'these qualifiers need a type and a name');
  else if (storage === 'uniform' || storage === 'buffer') setBlockDefaults(context, storage, qualified);
  else setInputLayout(context, token, qualified);
}
