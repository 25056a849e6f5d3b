// Declares and defines the user's functions. All declarations of one signature share one Procedure.

import { limits } from '../../../ir/limits.ts';
import type { Procedure } from '../../../ir/module.ts';
import { elementType, type Type } from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import type { Mutable } from '../../../support/mutable.ts';
import { ARRAY_VALUES, WEBGL } from '../../opengl/availability.ts';
import { builtinSignatures } from '../built-ins/functions.ts';
import { takesExactly } from '../built-ins/signature.ts';
import type { StatementOf, VariablesSyntax } from '../parse/syntax.ts';
import type { CheckContext, UserSignature } from './context.ts';
import { meaningOf } from './context.ts';
import { isAvailable } from './overloads.ts';
import { forbid, readQualifiers } from './qualifiers.ts';
import { checkFunctionBody } from './statements.ts';
import { isOpaque } from './storage-rules.ts';
import { adviseOnInnerArrays, qualifiersFor, requireSized, resolveType, withSizes } from './type-syntax.ts';

interface Parameter {
  variable: Variable;
  isConst: boolean;
}

function readParameter(context: CheckContext, syntax: VariablesSyntax): Parameter {
  const { name = syntax.type.name, sizes = [], initializer } = syntax.declarators.at(0) ?? {};
  const qualified = readQualifiers(context, syntax.qualifiers, 'parameter');
  const type = withSizes(context, name, resolveType(context, syntax.type), sizes);
  const direction = qualified.words.storage?.text ?? 'in';
  if (direction !== 'in' && direction !== 'out' && direction !== 'inout')
    context.reject(name, `a parameter cannot be '${direction}'; use 'in', 'out' or 'inout'`);
  if (type.kind === 'void') context.reject(name, 'a parameter cannot be void');
  if (initializer) context.report.error(initializer.token, 'a parameter cannot have a default value; add an overload');
  requireSized(context, name, type);
  if (elementType(type).kind !== 'image') forbid(context, qualified.words.memory, 'a parameter that is no image');
  if (direction !== 'in') {
    forbid(context, qualified.words.const, `an '${direction}' parameter`);
    if (isOpaque(type)) context.reject(name, `a sampler or an image cannot be '${direction}'`);
    if (type.kind === 'array') context.dialect.require('120 100', name, `arrays as '${direction}' parameters`);
  }
  const qualifiers = qualifiersFor(context, name, type, qualified);
  const variable: Variable = { name: name.text, type, storage: 'parameter', qualifiers, span: name, direction };
  if (syntax.declarators.length === 0) Object.assign(variable, { name: 'unused', synthetic: true });
  else context.checkNewName(name);
  return { variable, isConst: !!qualified.words.const };
}

function checkAgainstBuiltins(context: CheckContext, { token }: StatementOf<'function'>, types: Type[]): void {
  const { dialect } = context;
  const clashes = builtinSignatures(token.text).some(
    (builtin) => isAvailable(context, builtin) && (dialect.version > 100 || takesExactly(builtin, types)),
  );
  if (clashes)
    dialect.tolerate(token, `GLSL ES cannot redefine the built-in function '${token.text}'; choose another name`);
}

function declareSignature(
  context: CheckContext,
  statement: StatementOf<'function'>,
): { procedure: Procedure; parameters: Parameter[] } {
  const { dialect, report } = context;
  const { token, body } = statement;
  const name = token.text;
  if (!context.isGlobal && (body || !dialect.has('110-110 -')))
    context.reject(token, `'${name}' is declared inside another function; move it out`);
  const qualified = readQualifiers(context, statement.qualifiers, 'return type');
  const result = resolveType(context, statement.type);
  const resultQualifiers = qualifiersFor(context, token, result, qualified);
  if (isOpaque(result)) context.reject(token, 'a function cannot return a sampler or an image');
  if (result.kind === 'array') dialect.require(ARRAY_VALUES, token, 'functions that return arrays');
  adviseOnInnerArrays(context, token, result, 'functions that return');
  requireSized(context, token, result);
  const parameters = statement.parameters.map((parameter) => readParameter(context, parameter));
  const types = parameters.map(({ variable }) => variable.type);
  if (name === 'main' && (result.kind !== 'void' || types.length > 0))
    report.error(token, "main must be 'void main()'");
  if (dialect.es) checkAgainstBuiltins(context, statement, types);

  let qualifiers = resultQualifiers.precision === 'highp' ? '' : (resultQualifiers.precision ?? '');
  for (let index = 0; index < parameters.length; index++) {
    const { variable, isConst } = parameters[index];
    qualifiers += `,${isConst ? 'const' : ''}${variable.qualifiers.precise ? 'precise' : ''}${variable.direction}`;
  }
  const overloads = context.functions.get(name) ?? [];
  if (Math.max(overloads.length, types.length) > limits.overloads)
    report.fail(token, `'${name}' has more than the limit of ${limits.overloads} overloads or parameters`);
  let signature = overloads.find((other) => takesExactly(other, types));
  if (!signature) {
    const variables = parameters.map(({ variable }) => variable);
    const procedure: Procedure = {
      name,
      parameters: variables,
      result,
      resultQualifiers,
      body: [],
      span: token,
      prototype: true,
    };
    signature = { types, modes: variables.map(({ direction }) => direction ?? 'in'), procedure, qualifiers };
    overloads.push(signature);
    context.functions.set(name, overloads);
    context.module.procedures.push(procedure);
  } else if (signature.procedure.result !== result)
    context.reject(
      token,
      `'${name}' already returns ${signature.procedure.result.name} for these parameters; an overload needs others`,
    );
  else if (body && !signature.procedure.prototype)
    context.reject(token, `'${name}' is already defined with these parameters`);
  else if (signature.qualifiers !== qualifiers)
    report.error(token, `'${name}' was declared with other qualifiers; make them the same`);
  else if (!body && signature.procedure.prototype && dialect.version === 100)
    dialect.tolerate(token, `'${name}' is already declared; remove one prototype`);
  addToScope(context, statement, signature);
  return { procedure: signature.procedure, parameters };
}

function addToScope(context: CheckContext, { token }: StatementOf<'function'>, signature: UserSignature): void {
  const key = context.functionKey(token.text);
  const meaning = context.scopes.own(key);
  if (meaning?.kind !== 'function') context.define(token, { kind: 'function', signatures: [signature] }, key);
  else if (!meaning.signatures.includes(signature)) meaning.signatures.push(signature);
}

export function declareFunction(context: CheckContext, statement: StatementOf<'function'>): void {
  const { token, body } = statement;
  const declared = context.attempt(() => declareSignature(context, statement));
  if (!declared) context.doubtful.add(token.text);
  if (!declared || !body) return;
  const { parameters } = declared;
  const procedure: Mutable<Procedure> = declared.procedure;
  procedure.parameters = parameters.map(({ variable }) => variable);
  procedure.prototype = false;
  procedure.span = token;
  context.scopes.enter();
  parameters.forEach(({ variable, isConst }, index) => {
    const name = statement.parameters[index].declarators[0]?.name;
    if (name) context.attempt(() => context.define(name, meaningOf(variable, isConst)));
    else context.dialect.tolerate(variable.span, 'a parameter of a definition needs a name; add one', WEBGL);
  });
  procedure.body = checkFunctionBody(context, procedure, body);
  context.scopes.leave();
}
