// Which types and qualifiers a global variable may have, by its storage and the stage.

import type { ScalarKind } from '../../../ir/scalars.ts';
import { isWide, promotedKind } from '../../../ir/scalars.ts';
import {
  contains,
  elementType,
  isNumeric,
  isScalarOrVector,
  isTexture,
  type Qualifiers,
  type Type,
} from '../../../ir/types.ts';
import type { Storage } from '../../../ir/variable.ts';
import type { Mutable } from '../../../support/mutable.ts';
import { EVERYWHERE, INTEGERS } from '../../opengl/availability.ts';
import type { Token } from '../parse/syntax.ts';
import type { CheckContext } from './context.ts';
import {
  BINDING_RULE,
  COMPONENT_RULE,
  forbid,
  type LayoutRules,
  layoutQualifiers,
  type Qualified,
  VARYING_RULES,
} from './qualifiers.ts';

const LOCATION_RULES: LayoutRules = [['330 300 ARB_explicit_attrib_location', /^location$/], COMPONENT_RULE];
const INDEX_RULE = ['330 - ARB_explicit_attrib_location EXT_blend_func_extended', /^index$/] as const;
const UNIFORM_RULE = ['430 310 ARB_explicit_uniform_location', /^location$/] as const;
const FORMAT_RULE = [
  EVERYWHERE,
  /^(r(g|gba)?(32(f|u?i)|16f|(8|16)(u?i|_snorm)?)|r11f_g11f_b10f|rgb10_a2(ui)?)$/,
] as const;

const GLOBAL_IN_AND_OUT = `${INTEGERS} ARB_explicit_attrib_location ARB_separate_shader_objects`;

const holds = (type: Type, test: (scalar: ScalarKind) => boolean): boolean =>
  contains(type, (part) => isNumeric(part) && test(part.scalar));

export const isOpaque = (type: Type): boolean => !isNumeric(type) && contains(type, isTexture);

export function storageOf(context: CheckContext, { words }: Qualified): Storage {
  const { stage, dialect } = context;
  const token = words.storage;
  if (!token) return 'private';
  const { text } = token;
  if (text === 'inout') context.reject(token, "only a parameter can be 'inout'; use 'in' or 'out'");
  if (text === 'attribute' && stage !== 'vertex') context.reject(token, 'only a vertex shader has attributes');
  if (text === 'shared' && stage !== 'compute') context.reject(token, 'only a compute shader has shared variables');
  if (text === 'uniform' || text === 'buffer' || text === 'shared') return text;
  if (text === 'in' || text === 'out') dialect.expect(GLOBAL_IN_AND_OUT, token, `global '${text}'`);
  return text === 'out' || (text === 'varying' && stage === 'vertex') ? 'output' : 'input';
}

export const isVarying = ({ stage }: CheckContext, storage: Storage): boolean =>
  storage === (stage === 'vertex' ? 'output' : 'input');

export function describeStorage({ stage }: CheckContext, storage: Storage): string {
  if (storage === 'input' || storage === 'output') return `a ${stage} ${storage}`;
  return storage === 'uniform' ? 'a uniform' : `a ${storage === 'private' ? 'global' : storage} variable`;
}

export function canBeInvariant({ stage, dialect }: CheckContext, storage: Storage): boolean {
  if (stage === 'vertex') return storage === 'output';
  return storage === 'input' ? dialect.has('110 100-100') : storage === 'output' && dialect.has('130 100');
}

/** Checks the qualifiers that only what passes between stages can have. */
export function checkStageQualifiers(context: CheckContext, storage: Storage, qualified: Qualified): void {
  const { words } = qualified;
  if (!words.interpolation && !words.sampling && !words.invariant && !words.const) return;
  const subject = describeStorage(context, storage);
  if (!isVarying(context, storage)) {
    forbid(context, qualified.words.interpolation, subject);
    forbid(context, qualified.words.sampling, subject);
  }
  if (!canBeInvariant(context, storage)) forbid(context, qualified.words.invariant, subject);
  if (storage !== 'private') forbid(context, qualified.words.const, subject);
  if (qualified.words.storage?.text === 'varying' && !context.dialect.has('- - EXT_gpu_shader4'))
    forbid(context, qualified.words.interpolation, "a 'varying', unlike an 'in' or an 'out',");
}

/** Checks the type of an input or an output, or of a member of such a block. */
export function checkStageType(
  context: CheckContext,
  name: Token,
  type: Type,
  storage: Storage,
  qualifiers: Mutable<Qualifiers>,
): void {
  const { dialect, stage, report } = context;
  const subject = describeStorage(context, storage);
  const element = elementType(type);
  const isStruct = element.kind === 'struct';
  const isArray = type.kind === 'array';
  const isNested = isArray && type.element.kind === 'array';
  const needsFlat = holds(type, (scalar) => promotedKind(scalar) !== 'float');
  let allowed = !holds(type, (scalar) => scalar === 'bool');
  if (stage === 'compute') context.reject(name, 'a compute shader has no inputs or outputs; use a uniform or a buffer');
  if (allowed && needsFlat) dialect.require(INTEGERS, name, `integers as ${subject}`);
  if (isVarying(context, storage)) {
    if (isStruct) dialect.require('150 300', name, `a struct as ${subject}`);
    const nestsInStruct = isStruct && (isArray || element.fields.some((field) => !isNumeric(field.type)));
    allowed &&= !(dialect.es && (isNested || nestsInStruct));
    if (
      allowed &&
      needsFlat &&
      qualifiers.interpolation !== 'flat' &&
      (stage === 'fragment' || dialect.has('- 300-300'))
    )
      report.error(name, `'${name.text}' holds integers or doubles, which cannot be interpolated; declare it 'flat'`);
  } else if (stage === 'vertex') {
    allowed &&= !isStruct;
    if (isArray) dialect.require('150 -', name, `an array as ${subject}`);
    if (holds(type, (scalar) => scalar === 'double'))
      dialect.require('410 - ARB_vertex_attrib_64bit', name, `doubles as ${subject}`);
  } else allowed &&= !isStruct && element.kind !== 'matrix' && !holds(type, isWide) && !(dialect.es && isNested);
  if (!allowed) report.error(name, `${subject} cannot be of type ${type.name}; pass plain float or integer vectors`);
}

function checkImage(
  context: CheckContext,
  name: Token,
  image: Type & { scalar: string },
  { format, memory }: Qualifiers,
): void {
  const scalar = format?.endsWith('ui') ? 'uint' : format?.endsWith('i') ? 'int' : 'float';
  if (!format && (context.dialect.es || !memory?.includes('writeonly')))
    context.report.error(name, `the image '${name.text}' needs a format, as in 'layout(rgba8)'`);
  else if (format && scalar !== image.scalar)
    context.report.error(name, `the format ${format} holds ${scalar}, so it does not suit ${image.name}`);
}

/** Warns of a `component` that the type cannot have, which is then ignored. */
export function checkComponent(
  context: CheckContext,
  name: Token,
  type: Type,
  storage: Storage,
  qualifiers: Mutable<Qualifiers>,
): void {
  const { component } = qualifiers;
  if (component === undefined) return;
  const element = elementType(type);
  const width = isNumeric(element) && isWide(element.scalar) ? 2 : 1;
  if (isScalarOrVector(element) && component % width === 0 && component + element.rows * width <= 4) return;
  const cause = `${element.name} cannot start at component ${component} of a location`;
  context.report.warn(name, `${cause}, so 'component' is ignored on '${name.text}'; remove it`);
  // Between stages it still tells apart the varyings of one location, each of which then gets a location of its own.
  if (!isVarying(context, storage)) delete qualifiers.component;
}

/** lowbeam has no atomic counters, but a shader may declare one that it never uses. */
export function checkAtomicCounter(
  { report, dialect }: CheckContext,
  name: Token,
  { words, layout, precision }: Qualified,
): void {
  const complain = (token: Token, fault: string): void => report.warn(token, `an atomic counter ${fault}`);
  const ids = layout.map((item) => item.name.text.toLowerCase());
  if (words.storage?.text !== 'uniform') complain(name, "must be a uniform; declare it 'uniform', outside functions");
  else if (dialect.es && !ids.includes('binding')) complain(name, "needs a binding; add 'layout(binding = 0)'");
  if (precision && precision !== 'highp') complain(name, `cannot be '${precision}'; remove it`);
  for (const [position, { name: id }] of layout.entries()) {
    if (ids[position] !== 'binding' && ids[position] !== 'offset')
      complain(id, `cannot have the layout qualifier '${id.text}'; remove it`);
  }
}

function layoutRules(context: CheckContext, storage: Storage, element: Type): LayoutRules {
  if (storage === 'uniform')
    return element.kind === 'image'
      ? [UNIFORM_RULE, BINDING_RULE, FORMAT_RULE]
      : isTexture(element)
        ? [UNIFORM_RULE, BINDING_RULE]
        : [UNIFORM_RULE];
  if (storage !== 'input' && storage !== 'output') return [];
  if (isVarying(context, storage)) return VARYING_RULES;
  return storage === 'output' && context.stage === 'fragment' ? [...LOCATION_RULES, INDEX_RULE] : LOCATION_RULES;
}

/** Checks a global variable that is in no block, and adds its layout to `qualifiers`. */
export function checkGlobal(
  context: CheckContext,
  name: Token,
  type: Type,
  storage: Storage,
  qualified: Qualified,
  qualifiers: Mutable<Qualifiers>,
): void {
  const subject = describeStorage(context, storage);
  const element = elementType(type);
  if (storage === 'buffer')
    context.reject(name, "a buffer variable must stand in a block, as in 'buffer Name { ... };'");
  checkStageQualifiers(context, storage, qualified);
  if (storage === 'input' || storage === 'output') checkStageType(context, name, type, storage, qualifiers);
  if (qualified.layout.length > 0) {
    Object.assign(qualifiers, layoutQualifiers(context, qualified, subject, layoutRules(context, storage, element)));
    if (qualifiers.location === undefined && (qualifiers.component ?? qualifiers.index) !== undefined)
      context.report.error(name, "'component' and 'index' need a 'location' too");
    checkComponent(context, name, type, storage, qualifiers);
  }
  if (element.kind === 'image') checkImage(context, name, element, qualifiers);
  else if (storage !== 'shared') forbid(context, qualified.words.memory, subject);
}
