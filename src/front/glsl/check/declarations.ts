// Declares variables, with their initializers, and applies the statements that only qualify.

import type { Block, Node, Stage } from '../../../ir/module.ts';
import { arrayType, memberCount, memberType, type Type } from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import { ARRAY_VALUES, COMPUTE, IMAGES, MULTIVIEW, PACK420, WEBGL1 } from '../../opengl/availability.ts';
import type { Declarator, Initializer, StatementOf, Variables } from '../parse/syntax.ts';
import type { Token } from '../preprocess/lexer.ts';
import { type Context, type Operand, valueOperand } from './context.ts';
import { convert } from './conversions.ts';
import { checkValue } from './expressions.ts';
import { browsersCanInitialize } from './global-initializers.ts';
import { isUnsized } from './implicit-arrays.ts';
import { setBlockDefaults } from './interface-blocks.ts';
import { resolveName, variableMeaning } from './names.ts';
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
import {
  adviseOnInnerArrays,
  inferSizes,
  qualifiersFor,
  requireSized,
  resolveType,
  withinLimits,
  withSizes,
} from './type-syntax.ts';

/** One that is only declared does no harm, so this is said where it is used. */
const NO_ATOMIC_COUNTERS = 'lowbeam has no atomic counters; use atomicAdd on a uint in a buffer block';

function checkInitializer(context: Context, initializer: Initializer, type: Type, name: Token): Operand {
  const { token } = initializer;
  if (initializer.kind !== 'list') {
    const value = checkValue(context, initializer);
    if (value.type === type) return value;
    return convert(context, token, value, inferSizes(type, value.type), `initialize '${name.text}'`);
  }
  const { items } = initializer;
  context.dialect.require(PACK420, token, 'initializers in braces');
  if (!isUnsized(type) && items.length !== memberCount(type))
    context.reject(token, `${type.name} takes ${memberCount(type) || 'no'} values in braces, not ${items.length}`);
  let whole = type;
  const members = items.map((item, index) => {
    const member = checkInitializer(context, item, memberType(whole, index), name);
    if (index === 0) whole = withinLimits(context, token, inferSizes(whole, arrayType(member.type, items.length)));
    return member;
  });
  const nodes = members.map(({ node }) => node);
  return valueOperand(
    context.b.construct(whole, nodes),
    members.every(({ constant }) => constant),
  );
}

/** Takes an initializer that is not constant, and reports it where one must be. Otherwise it runs as code. */
function checkRunTimeInitializer(
  context: Context,
  { name, storage }: Variable,
  isConst: boolean,
  token: Token,
  code: Block,
): void {
  const { dialect } = context;
  const problem = `the initializer of '${name}' is not a constant expression`;
  if (storage === 'uniform') context.reject(token, `${problem}; set the uniform from the host`);
  if (isConst && (storage !== 'local' || !dialect.has(PACK420))) dialect.tolerate(token, `${problem}; remove 'const'`);
  else if (storage === 'private' && dialect.es)
    dialect.tolerate(token, `${problem}; assign it in main`, browsersCanInitialize(code) ? WEBGL1 : undefined);
}

function initialize(context: Context, variable: Variable, name: Token, initializer: Initializer): Operand {
  const { dialect } = context;
  const { storage, type } = variable;
  if (storage === 'uniform') dialect.require('120 -', name, 'initializers for uniforms');
  else if (storage !== 'local' && storage !== 'private')
    context.reject(name, `${describeStorage(context, storage)} cannot have an initializer`);
  if (type.kind === 'array') dialect.require(ARRAY_VALUES, name, 'initializers for arrays');
  adviseOnInnerArrays(context, name, type, 'initializers for');
  const value = checkInitializer(context, initializer, type, name);
  variable.type = value.type;
  return value;
}

function setInitialValue({ b }: Context, variable: Variable, value: Node): void {
  if (variable.storage !== 'local' && value.kind === 'constant') variable.initializer = value;
  else b.store(b.reference(variable), value);
}

function declareVariable(context: Context, qualified: Qualified, base: Type, declarator: Declarator): void {
  const { b, dialect, module } = context;
  const { name, sizes, initializer } = declarator;
  const type = withSizes(context, name, base, sizes);
  const storage = context.isGlobal ? storageOf(context, qualified) : 'local';
  if (type.kind === 'void') context.reject(name, `'${name.text}' cannot be void`);
  if (context.isGlobal && !initializer && redeclareBuiltin(context, name, type, storage, qualified)) return;

  const variable: Variable = {
    name: name.text,
    type,
    storage,
    qualifiers: qualifiersFor(context, name, type, qualified),
    span: name,
  };
  const isConst = qualified.words.has('const');
  if (storage !== 'uniform' && isOpaque(type))
    context.reject(name, 'a sampler or an image must be a uniform or a parameter');
  if (context.isGlobal) checkGlobal(context, name, type, storage, qualified, variable.qualifiers);
  if (isConst && !initializer) context.reject(name, `the constant '${name.text}' needs an initializer`);

  // The name is not in scope in its own initializer. If that is faulty, the variable is still of use.
  const check = (): Operand | undefined =>
    initializer && context.attempt(() => initialize(context, variable, name, initializer));
  let value: Operand | undefined;
  let code: Block = [];
  if (storage === 'private' && dialect.es) {
    code = b.block(() => {
      value = check();
    });
    b.splice(code);
  } else value = check();
  if (initializer && !value && (isConst || isUnsized(type))) context.abandon();
  requireSized(context, name, variable.type.kind === 'array' && !dialect.es ? variable.type.element : variable.type);
  if (initializer && value && !value.constant)
    checkRunTimeInitializer(context, variable, isConst, initializer.token, code);
  b.span = name;
  const earlier = context.scope.get(name.text);
  if (
    earlier?.kind === 'variable' &&
    earlier.variable.storage === storage &&
    resizeArray(context, name, earlier.variable, variable.type)
  ) {
    if (value) setInitialValue(context, earlier.variable, value.node);
  } else if (isConst && value?.node.kind === 'constant' && (value.constant || !dialect.has(PACK420))) {
    context.define(name, { kind: 'constant', value: value.node });
    if (context.isGlobal) module.constants?.push({ ...variable, initializer: value.node });
    if (!context.tables.has(value.node)) context.tables.set(value.node, name.text);
  } else {
    const meaning = variableMeaning(context, variable);
    meaning.isConst = isConst;
    context.define(name, meaning);
    if (storage === 'local') b.declare(variable, value?.node);
    else module.variables.push(variable);
    if (value && storage !== 'local') setInitialValue(context, variable, value.node);
  }
}

export function declareVariables(context: Context, { qualifiers, type, declarators }: Variables): void {
  const qualified = readQualifiers(context, qualifiers, context.isGlobal ? 'global' : 'local variable');
  if (type.name.text === 'atomic_uint' && context.dialect.has('420 310')) {
    for (const { name } of declarators) {
      checkAtomicCounter(context, name, qualified);
      context.define(name, { kind: 'broken', reason: NO_ATOMIC_COUNTERS });
    }
    return;
  }
  const base = context.attempt(() => resolveType(context, type));
  if (base && qualified.precision && declarators.length === 0) qualifiersFor(context, type.name, base, qualified);
  for (const declarator of declarators) {
    if (base) context.attempt(() => declareVariable(context, qualified, base, declarator));
    const { text } = declarator.name;
    if (!context.scope.has(text) && !text.startsWith('gl_')) context.scope.set(text, { kind: 'broken' });
  }
}

function qualifyVariable(context: Context, name: Token, { qualifiers }: Qualified): void {
  const meaning = resolveName(context, name);
  if (meaning.kind !== 'variable' || (qualifiers.precise && !context.scope.has(name.text)))
    context.reject(name, `'${name.text}' is not a variable of this scope`);
  const { variable, member } = meaning;
  const word = qualifiers.invariant ? 'invariant' : 'precise';
  if (qualifiers.invariant && (!canBeInvariant(context, variable.storage) || name.text === 'gl_FrontFacing'))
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

function setViews(context: Context, span: Token, count: number): void {
  const { settings } = context.module;
  if (count < 1) context.reject(span, "'num_views' must be at least 1");
  if (settings.views && settings.views.count !== count)
    context.reject(span, `the number of views is already ${settings.views.count}`);
  settings.views = { count, span };
}

function setInputLayout(context: Context, token: Token, qualified: Qualified): void {
  const { stage, module } = context;
  const isInput = qualified.words.get('storage')?.text === 'in';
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

export function qualify(context: Context, { token, qualifiers, names }: StatementOf<'qualify'>): void {
  const qualified = readQualifiers(context, qualifiers, context.isGlobal ? 'global' : 'local variable');
  const storage = qualified.words.get('storage')?.text;
  if (names.length > 0 && qualifiers.every((word) => /^(invariant|precise)$/.test(word.token.text))) {
    for (const name of names) qualifyVariable(context, name, qualified);
  } else if (!storage || names.length > 0 || qualified.words.size !== 2 || qualified.layout.length === 0)
    context.reject(token, 'these qualifiers need a type and a name');
  else if (storage === 'uniform' || storage === 'buffer') setBlockDefaults(context, storage, qualified);
  else setInputLayout(context, token, qualified);
}
