// Second declarations: of an array, to give it a size, and of the built-ins that GLSL lets a shader adjust.

import type { Type } from '../../../ir/types.ts';
import type { Storage, Variable } from '../../../ir/variable.ts';
import { builtinVariables } from '../../opengl/variables.ts';
import { builtinConstant } from '../built-ins/constants.ts';
import type { StatementOf, Token } from '../parse/syntax.ts';
import type { CheckContext } from './context.ts';
import { isUnsized, settleLength } from './implicit-arrays.ts';
import { resolveName } from './name-lookup.ts';
import { type LayoutRules, type Qualified, readLayout } from './qualifiers.ts';
import { checkStageQualifiers, describeStorage } from './storage-rules.ts';
import { readFields } from './type-syntax.ts';

const REDECLARABLE = /^gl_(TexCoord|(Clip|Cull)Distance|Frag(Coord|Depth)|(Front|Back)?(Secondary)?Color)$/;
const COORDINATE_CONVENTIONS = '150 - ARB_fragment_coord_conventions';
const CONSERVATIVE_DEPTH = '420 - ARB_conservative_depth EXT_conservative_depth';

const LAYOUTS = new Map<string, LayoutRules[number]>([
  ['gl_FragCoord', [COORDINATE_CONVENTIONS, /^(origin_upper_left|pixel_center_integer)$/]],
  ['gl_FragDepth', [CONSERVATIVE_DEPTH, /^depth_(any|greater|less|unchanged)$/]],
]);

/** Returns false unless `variable` has no size yet and `type` is an array of the same elements. */
export function resizeArray(context: CheckContext, name: Token, variable: Variable, type: Type): boolean {
  const implicit = context.implicitArrays.get(variable);
  if (!implicit || type.kind !== 'array' || !isUnsized(variable.type) || type.element !== variable.type.element)
    return false;
  if (type.length === 0) return true;
  if (type.length < implicit.length)
    context.reject(name, `'${name.text}' is already indexed at ${implicit.length - 1}; make it longer than that`);
  if (type.length > implicit.most) context.reject(name, `'${name.text}' can have at most ${implicit.most} elements`);
  settleLength(context, variable, type.length);
  return true;
}

function adjust(context: CheckContext, name: Token, type: Type, storage: Storage, qualified: Qualified): Variable {
  const meaning = resolveName(context, name);
  if (meaning.kind !== 'variable') context.reject(name, `'${name.text}' cannot be redeclared`);
  const { variable } = meaning;
  if (variable.storage !== storage || (!resizeArray(context, name, variable, type) && variable.type !== type))
    context.reject(
      name,
      `'${name.text}' is ${describeStorage(context, variable.storage)} of type ${variable.type.name}; redeclare it so`,
    );
  checkStageQualifiers(context, storage, qualified);
  Object.assign(variable.qualifiers, qualified.qualifiers);
  context.adjusted.add(variable);
  return variable;
}

/** Returns false if the name is not one that may be redeclared. */
export function redeclareBuiltin(
  context: CheckContext,
  name: Token,
  type: Type,
  storage: Storage,
  qualified: Qualified,
): boolean {
  const { dialect, redeclared, module } = context;
  const { text } = name;
  if (!text.startsWith('gl_') || !REDECLARABLE.test(text)) return false;
  if (storage === 'output' && context.stage === 'vertex' && redeclared.has('gl_PerVertex'))
    context.reject(name, `gl_PerVertex is already redeclared; adjust '${text}' there`);
  const rule = LAYOUTS.get(text);
  if (type.kind !== 'array') dialect.require(rule?.[0] ?? '130 - EXT_gpu_shader4', name, `redeclarations of ${text}`);
  const variable = adjust(context, name, type, storage, qualified);
  const layout = readLayout(context, qualified, text, rule ? [rule] : []);
  if (rule && context.mentions.has(variable) && !redeclared.has(text))
    context.reject(name, `'${text}' is already used; redeclare it before that`);
  if (text === 'gl_FragCoord') {
    const earlier = module.conventions;
    const fragCoordY = layout.has('origin_upper_left') ? 'down' : earlier.windowY;
    const pixelCenter = layout.has('pixel_center_integer') ? 'integer' : 'half';
    if (redeclared.has(text) && (earlier.fragCoordY !== fragCoordY || earlier.pixelCenter !== pixelCenter))
      context.reject(name, 'gl_FragCoord was redeclared with another layout; make them the same');
    module.conventions = { ...earlier, fragCoordY, pixelCenter };
  }
  redeclared.add(text);
  return true;
}

/** `out gl_PerVertex { ... };` and `in gl_PerFragment { ... };`, whose members stay variables of their own. */
export function redeclareBuiltinBlock(
  context: CheckContext,
  { token, members, instance }: StatementOf<'block'>,
  storage: Storage,
): void {
  const { redeclared, module, stage } = context;
  const [ownStage, word] = token.text === 'gl_PerVertex' ? ['vertex', 'out'] : ['fragment', 'in'];
  if (stage !== ownStage || !storage.startsWith(word) || instance)
    context.reject(
      token,
      `${token.text} can be redeclared only in a ${ownStage} shader, as '${word} ${token.text} { ... };'`,
    );
  const isMember = (variable: Variable): boolean => variable.storage === storage && !!variable.builtIn;
  if (redeclared.has(token.text) || (stage === 'vertex' && module.variables.some(isMember)))
    context.reject(token, `${token.text} can be redeclared only once, before any of its members is used or redeclared`);
  readFields(context, members, 'block member', (name, type, qualified) => {
    if (builtinVariables(name.text).length === 0 && !builtinConstant(name.text))
      context.reject(name, `'${name.text}' is not a member of ${token.text}`);
    adjust(context, name, type, storage, qualified);
    readLayout(context, qualified, name.text, []);
    redeclared.add(name.text);
    module.settings.perVertex = [...(module.settings.perVertex ?? []), name.text];
    return {};
  });
  redeclared.add(token.text);
}
