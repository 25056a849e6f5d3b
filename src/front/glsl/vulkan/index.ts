// Reads GL_KHR_vulkan_glsl: OpenGL's reader, with the additions of this folder.

import type { Options, Source } from '../../../api/options.ts';
import { traitsOf } from '../../../ir/built-ins.ts';
import { vulkanConventions } from '../../../ir/conventions.ts';
import type { Report } from '../../../ir/diagnostics.ts';
import { demote } from '../../../ir/intrinsics.ts';
import type { Module, Stage } from '../../../ir/module.ts';
import { intType, voidType } from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import type { Surroundings } from '../../../pipeline/parts.ts';
import { type Additions, type CheckContext, meaningOf, type NameMeaning, type Term } from '../check/context.ts';
import { declareVariables } from '../check/declarations.ts';
import { checkExpression, checkValue } from '../check/expressions.ts';
import { readGlsl } from '../index.ts';
import type { Declarator, ExpressionOf, StatementSyntax, Token, VariablesSyntax } from '../parse/syntax.ts';
import { VulkanDialect } from './dialect.ts';
import { hasQualifier } from './layouts.ts';
import { checkScopedCall, SCOPE_CONSTANTS, voidTerm } from './memory-scopes.ts';
import { preprocessVulkan } from './preprocess.ts';
import { declarePushConstants, declareSubpassInputs, settleResources } from './resources.ts';
import { Specialization } from './specialization.ts';
import { checkSubgroupCall, findSubgroupVariable } from './subgroups.ts';
import { SeparateTextures, vulkanTypes } from './textures.ts';

function findIndex(context: CheckContext, name: Token): NameMeaning | undefined {
  const [, what, ending] = /^gl_(Vertex|Instance)(Index|ID)$/.exec(name.text) ?? [];
  if (!what) return undefined;
  if (ending === 'ID') return { kind: 'broken', reason: `Vulkan has no ${name.text}; use gl_${what}Index` };
  if (context.stage !== 'vertex') context.reject(name, `'${name.text}' exists only in a vertex shader`);
  const builtIn = what === 'Vertex' ? 'vertexIndex' : 'instanceIndex';
  const { name: given } = traitsOf(builtIn);
  const variable: Variable = { name: given, type: intType, storage: 'input', qualifiers: {}, span: name, builtIn };
  context.module.variables.push(variable);
  return meaningOf(variable);
}

/** `demote;` parses as a name by itself, so naming it is what emits it. */
function demotion(context: CheckContext): NameMeaning {
  const { b } = context;
  const open = (): Term => {
    if (context.stage !== 'fragment') context.reject(b.span, "only a fragment shader can 'demote'");
    b.intrinsic(demote, voidType, []);
    context.effects++;
    return voidTerm(context);
  };
  return { kind: 'constant', value: b.zero(intType), open };
}

/** The functions that only speak to a debugger or an optimiser. Their arguments still run. */
function checkHint(context: CheckContext, { token, second: args }: ExpressionOf<'call'>): Term | undefined {
  if (token.text === 'expectEXT' && args.length === 2) return args.map((argument) => checkValue(context, argument))[0];
  if (token.text === 'debugPrintfEXT')
    context.report.warn(token, 'the target cannot print, so debugPrintfEXT is dropped; write the values to an output');
  else if (token.text !== 'assumeEXT') return undefined;
  for (const argument of args) checkExpression(context, argument);
  return voidTerm(context);
}

/** `shared T name = {};` is the only initializer that shared memory can have. */
function withoutNullInitializers({ module }: CheckContext, statement: VariablesSyntax): VariablesSyntax {
  const isNull = ({ initializer }: Declarator): boolean =>
    initializer?.kind === 'list' && initializer.items.length === 0;
  if (!hasQualifier(statement.qualifiers, 'shared') || !statement.declarators.some(isNull)) return statement;
  module.settings.zeroesShared = true;
  const declarators = statement.declarators.map((each) => (isNull(each) ? { ...each, initializer: undefined } : each));
  return { ...statement, declarators };
}

function additionsFor(context: CheckContext, options: Partial<Options>, { keepsOverrides }: Surroundings): Additions {
  const { b, dialect, scopes } = context;
  const specialization = new Specialization(context, options.overrides, keepsOverrides);
  const textures = new SeparateTextures(context);
  const hasScopes = dialect.has('- - KHR_memory_scope_semantics');
  for (const type of vulkanTypes()) scopes.set(type.name, { kind: 'type', type });
  return {
    declare(statement: StatementSyntax): boolean {
      if (statement.kind === 'block') return declarePushConstants(context, statement);
      if (statement.kind === 'qualify') return specialization.declareWorkgroupSize(statement);
      if (statement.kind !== 'variables') return false;
      const variables = withoutNullInitializers(context, statement);
      if (!declareSubpassInputs(context, variables) && !specialization.declareVariables(variables))
        declareVariables(context, variables);
      return true;
    },
    findName(name) {
      const { text } = name;
      if (text === 'gl_WorkGroupSize') return specialization.workgroupSize();
      if (text === 'demote' && dialect.has('- - EXT_demote_to_helper_invocation')) return demotion(context);
      if (hasScopes && Object.hasOwn(SCOPE_CONSTANTS, text))
        return { kind: 'constant', value: b.literal(intType, SCOPE_CONSTANTS[text]) };
      return findIndex(context, name) ?? findSubgroupVariable(context, name);
    },
    checkCall(call) {
      const { token, first: callee, second: args } = call;
      if (callee.kind === 'field') specialization.fixLengthOf(callee.first.token);
      if (callee.kind !== 'name') return undefined;
      // A texel's offset and the component to gather come after the sampler and the coordinate.
      if (/^tex\w*(Offsets?|Gather)$/.test(token.text))
        for (const argument of args.slice(2)) specialization.fixIfConstant(argument);
      const found = textures.checkCall(call);
      if (found || scopes.lookUp(token.text)) return found;
      return (
        checkHint(context, call) ??
        checkSubgroupCall(context, call) ??
        (hasScopes ? checkScopedCall(context, call) : undefined)
      );
    },
    asConstant: (check) => specialization.asConstant(check),
    separate: (action, operands) => textures.separate(action, operands),
    finish() {
      specialization.finish();
      settleResources(context);
    },
  };
}

export function readVulkanGlsl(
  source: Source & { stage: Stage },
  options: Partial<Options>,
  report: Report,
  around: Surroundings,
): Module {
  return readGlsl(source, options, report, {
    dialect: new VulkanDialect(report, options.lenient ?? false),
    conventions: vulkanConventions,
    preprocess: (preprocessor, file) => preprocessVulkan(preprocessor, file, source.stage),
    extend: (context) => additionsFor(context, options, around),
  });
}
