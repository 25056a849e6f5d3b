// Declares uniform, buffer, input and output blocks. Each is one variable, whose fields carry the block's defaults.

import { limits } from '../../../ir/limits.ts';
import { withinLimits } from '../../../ir/type-limits.ts';
import type { Qualifiers, StructType, Type } from '../../../ir/types.ts';
import type { Storage, Variable } from '../../../ir/variable.ts';
import { BUFFERS, ENHANCED_LAYOUTS, EVERYWHERE, UNIFORM_BLOCKS } from '../../opengl/availability.ts';
import type { StatementOf, Token } from '../parse/syntax.ts';
import type { CheckContext } from './context.ts';
import { meaningOf } from './context.ts';
import { isUnsized, trackImplicitArray } from './implicit-arrays.ts';
import { variableMeaning } from './name-lookup.ts';
import {
  BINDING_RULE,
  forbid,
  type LayoutRules,
  layoutQualifiers,
  type Qualified,
  readQualifiers,
  VARYING_RULES,
} from './qualifiers.ts';
import { redeclareBuiltinBlock } from './redeclarations.ts';
import {
  checkComponent,
  checkStageQualifiers,
  checkStageType,
  isOpaque,
  isVarying,
  storageOf,
} from './storage-rules.ts';
import { qualifiersFor, readFields, requireSized, withSizes } from './type-syntax.ts';

const STAGE_BLOCKS = '150 320 EXT_shader_io_blocks OES_shader_io_blocks';
const MAJOR_RULE = [EVERYWHERE, /^(row|column)_major$/] as const;
const MEMBER_RULES: LayoutRules = [MAJOR_RULE, ['440 310 ARB_enhanced_layouts', /^(offset|align)$/]];

const packingRules = ({ vulkan }: CheckContext, storage: Storage): LayoutRules => [
  MAJOR_RULE,
  ...(vulkan ? [[EVERYWHERE, /^(std430|scalar)$/] as const] : []),
  [UNIFORM_BLOCKS, storage === 'buffer' ? /^(std140|std430|shared|packed)$/ : /^(std140|shared|packed)$/],
];

export function setBlockDefaults(context: CheckContext, storage: Storage, qualified: Qualified): void {
  const layout = layoutQualifiers(
    context,
    qualified,
    `the default for ${storage} blocks`,
    packingRules(context, storage),
  );
  context.blockDefaults.set(storage, { ...context.blockDefaults.get(storage), ...layout });
}

function claimName(context: CheckContext, name: Token, storage: Storage): void {
  const earlier = context.scopes.globals.get(name.text);
  // One name may serve a block of each interface.
  if (earlier?.kind === 'block' && !earlier.interfaces.includes(storage)) earlier.interfaces.push(storage);
  else context.define(name, { kind: 'block', interfaces: [storage] });
}

function checkMember(
  context: CheckContext,
  block: Qualified,
  storage: Storage,
  shared: Qualifiers,
  name: Token,
  type: Type,
  member: Qualified,
): Qualifiers {
  const word = member.words.storage;
  const subject = `a member of this ${storage} block`;
  const isStage = storage === 'input' || storage === 'output';
  if (word && word.text !== block.words.storage?.text) forbid(context, member.words.storage, subject);
  if (storage !== 'buffer') forbid(context, member.words.memory, subject);
  if (isOpaque(type)) context.reject(name, 'a block cannot hold a sampler or an image; declare it as a plain uniform');
  context.checkNewName(name);
  checkStageQualifiers(context, storage, member);
  const own = qualifiersFor(context, name, type, member);
  const qualifiers = {
    ...shared,
    ...own,
    ...layoutQualifiers(context, member, subject, isStage ? VARYING_RULES : MEMBER_RULES),
  };
  if (shared.memory && own.memory) qualifiers.memory = [...new Set([...shared.memory, ...own.memory])];
  if (isStage) checkStageType(context, name, type, storage, qualifiers);
  if (isStage && shared.component === undefined) checkComponent(context, name, type, storage, qualifiers);
  requireSized(
    context,
    name,
    type.kind === 'array' && (storage === 'buffer' || !context.dialect.es) ? type.element : type,
  );
  return qualifiers;
}

function declare(context: CheckContext, statement: StatementOf<'block'>): void {
  const { dialect } = context;
  const { token, members, instance } = statement;
  const qualified = readQualifiers(context, statement.qualifiers, 'global');
  const storage = storageOf(context, qualified);
  const isStage = storage === 'input' || storage === 'output';
  if (!context.isGlobal || !/^(in|out|uniform|buffer)$/.test(qualified.words.storage?.text ?? ''))
    context.reject(token, "a block stands outside functions, and is 'uniform', 'buffer', 'in' or 'out'");
  dialect.require(isStage ? STAGE_BLOCKS : storage === 'buffer' ? BUFFERS : UNIFORM_BLOCKS, token, `${storage} blocks`);
  if (token.text === 'gl_PerVertex' || token.text === 'gl_PerFragment') {
    redeclareBuiltinBlock(context, statement, storage);
    return;
  }
  if (isStage && !isVarying(context, storage))
    context.reject(token, `a ${context.stage} shader cannot have an ${storage} block; use plain variables`);
  const subject = `this ${storage} block`;
  forbid(context, qualified.words.precision, subject);
  forbid(context, qualified.words.invariant, subject);
  if (storage !== 'buffer') forbid(context, qualified.words.memory, subject);
  checkStageQualifiers(context, storage, qualified);
  const rules = isStage
    ? VARYING_RULES
    : [...packingRules(context, storage), BINDING_RULE, [ENHANCED_LAYOUTS, /^align$/] as const];
  const qualifiers = {
    ...context.blockDefaults.get(storage),
    ...qualified.qualifiers,
    ...layoutQualifiers(context, qualified, subject, rules),
  };
  const { location, binding, set, ...inherited } = qualifiers;

  const fields = readFields(context, members, 'block member', (...member) =>
    checkMember(context, qualified, storage, inherited, ...member),
  );
  const blockOf = storage === 'uniform' || storage === 'buffer' ? storage : undefined;
  const struct = withinLimits<StructType>(context.report, token, { kind: 'struct', name: token.text, fields, blockOf });
  checkComponent(context, token, struct, storage, qualifiers);
  const variable: Variable = {
    name: (instance?.name ?? token).text,
    type: withSizes(context, token, struct, instance?.sizes ?? []),
    storage,
    qualifiers,
    span: token,
    block: { name: token.text, hasInstanceName: !!instance },
  };
  for (const field of fields) {
    if (!isUnsized(field.type) || (storage === 'buffer' && field === fields.at(-1))) continue;
    if (storage === 'buffer') context.reject(token, `only the last member can lack a size; give '${field.name}' one`);
    trackImplicitArray(context, field, limits.arrayLength);
    context.implicitlySized.add(variable);
  }
  claimName(context, token, storage);
  context.module.variables.push(variable);
  if (instance) {
    const { name, initializer } = instance;
    dialect.require('150 300 ARB_shader_storage_buffer_object', name, 'instance names for blocks');
    if (initializer) context.reject(name, 'a block cannot have an initializer');
    requireSized(
      context,
      name,
      variable.type.kind === 'array' && isStage && !dialect.es ? variable.type.element : variable.type,
    );
    context.define(name, variableMeaning(context, variable));
  } else {
    members
      .flatMap(({ declarators }) => declarators)
      .slice(0, fields.length)
      .forEach(({ name }, member) => {
        context.define(name, meaningOf(variable, false, member));
      });
  }
}

export function declareBlock(context: CheckContext, statement: StatementOf<'block'>): void {
  context.attempt(() => declare(context, statement));
  // If the block was faulty, uses of its names say nothing more.
  const declarators = statement.instance
    ? [statement.instance]
    : statement.members.flatMap((member) => member.declarators);
  for (const { name } of declarators) if (!context.scopes.globals.has(name.text)) context.doubtful.add(name.text);
}
