// Checks what entry points take and give, and the attributes that describe it, also on structs that none of them uses.

import type { Span } from '../../../ir/diagnostics.ts';
import type { Side } from '../../../ir/entry-points.ts';
import type { Stage } from '../../../ir/module.ts';
import type { Qualifiers } from '../../../ir/types.ts';
import type { Context, Signature } from '../check/context.ts';
import { isInteger, isScalarOrVector, numericType, SCALARS, type StructType, type Type } from '../check/types.ts';
import { listOf, unknownWord } from '../parse/attribute-parser.ts';
import { type Attribute, attributeNamed, type FunctionDeclaration, type MemberSyntax } from '../parse/syntax.ts';
import { BUILT_IN_VALUES, builtInValueOf, INTERPOLATIONS } from './built-in-values.ts';

/** A parameter, a result or a struct's member. */
interface Port {
  readonly span: Span;
  /** For messages, with any quotes. */
  readonly label: string;
  readonly type: Type;
  readonly attributes: readonly Attribute[];
  readonly qualifiers: Qualifiers;
}

const MOST_CLIP_DISTANCES = 8;

const isStage = (attribute: Attribute): boolean =>
  attribute.text === 'vertex' || attribute.text === 'fragment' || attribute.text === 'compute';

export const stageOf = ({ attributes }: FunctionDeclaration): Stage | undefined =>
  attributes.find(isStage)?.text as Stage | undefined;

const membersOf = ({ members }: StructType): Port[] =>
  members.map(({ name, type, qualifiers, syntax }) => ({
    span: syntax as MemberSyntax,
    label: `'${name}'`,
    type,
    attributes: (syntax as MemberSyntax).attributes,
    qualifiers,
  }));

function requireExtension({ syntax, report }: Context, span: Span, what: string, extension: string): void {
  if (!syntax.enabled.has(extension))
    report.error(span, `${what} needs an extension; put 'enable ${extension};' at the top`);
}

function checkBuiltIn(context: Context, { args: [word] }: Attribute, type: Type): void {
  const value = BUILT_IN_VALUES.get(word.text);
  if (!value) {
    context.report.error(word, unknownWord('built-in value', word.text, [...BUILT_IN_VALUES.keys()]));
    return;
  }
  if (value.extension) requireExtension(context, word, `'${word.text}'`, value.extension);
  const fits = value.type
    ? type.kind !== 'struct' && type.name === value.type
    : type.kind === 'array' &&
      type.element === numericType('f32') &&
      type.length > 0 &&
      type.length <= MOST_CLIP_DISTANCES;
  const wanted = value.type ?? `an array of at most ${MOST_CLIP_DISTANCES} f32`;
  if (!fits) context.report.error(word, `'${word.text}' cannot be ${type.name}; declare it as ${wanted}`);
}

/** Whether a rasteriser has no way to interpolate it. */
const mustBeFlat = (type: Type): boolean => isScalarOrVector(type) && (isInteger(type.scalar) || type.scalar === 'f64');

function reportNotFlat({ report }: Context, span: Span, { type }: Port): void {
  report.error(span, `${type.name} cannot be interpolated; give it @interpolate(flat)`);
}

function checkInterpolation(context: Context, attribute: Attribute, port: Port): void {
  const { report } = context;
  const [kind, sampling] = attribute.args;
  const rule = INTERPOLATIONS.get(kind.text);
  if (!rule) report.error(kind, unknownWord('interpolation', kind.text, [...INTERPOLATIONS.keys()]));
  else if (sampling && !rule.samplings.includes(sampling.text))
    report.error(sampling, `'${sampling.text}' does not go with '${kind.text}'; choose ${listOf(rule.samplings)}`);
  else if (rule.interpolation !== 'flat' && mustBeFlat(port.type)) reportNotFlat(context, kind, port);
}

/** The rules that hold whatever the stage. */
function checkAttributes(context: Context, port: Port): void {
  const { report } = context;
  const { type, attributes, qualifiers } = port;
  for (const attribute of attributes) {
    const { text } = attribute;
    if (text === 'builtin') checkBuiltIn(context, attribute, type);
    else if (text === 'location' && (!isScalarOrVector(type) || type.scalar === 'bool'))
      report.error(attribute, `a location cannot hold ${type.name}; it takes a number or a vector of numbers`);
    else if (text === 'invariant' && qualifiers.builtIn !== 'position')
      report.error(attribute, "'@invariant' goes only with @builtin(position); remove it");
    else if (text === 'interpolate' || text === 'blend_src') {
      if (qualifiers.location === undefined)
        report.error(attribute, `'@${text}' goes only with '@location'; add one, or remove this`);
      if (text === 'interpolate') checkInterpolation(context, attribute, port);
      else requireExtension(context, attribute, "'@blend_src'", 'dual_source_blending');
    }
  }
}

/** Reports a port whose location or built-in value another in `taken` has. */
function claim({ report }: Context, taken: Map<unknown, Port>, key: string | number, port: Port, what: string): void {
  const other = taken.get(key);
  if (other) report.error(port.span, `${port.label} has the same ${what} as ${other.label}; each needs its own`);
  else taken.set(key, port);
}

export function checkStructPorts(context: Context, type: StructType): void {
  const taken = new Map<unknown, Port>();
  const ports = membersOf(type);
  for (const port of ports) checkAttributes(context, port);
  const located = ports.filter(({ qualifiers }) => qualifiers.location !== undefined);
  const blended = located.find(({ qualifiers }) => qualifiers.index !== undefined);
  if (!blended) {
    for (const port of located) claim(context, taken, port.qualifiers.location as number, port, 'location');
    return;
  }
  const isSource = (source: number): boolean =>
    located.some(
      ({ type, qualifiers }) => qualifiers.location === 0 && qualifiers.index === source && type === blended.type,
    );
  if (located.length !== 2 || !isSource(0) || !isSource(1)) {
    const advice =
      'have just two members at a location, of one type: @location(0) with @blend_src(0) and with @blend_src(1)';
    context.report.error(blended.span, `these members do not suit dual-source blending; ${advice}`);
  }
}

function checkPort(context: Context, port: Port, stage: Stage, side: Side, taken: Map<unknown, Port>): void {
  const { report } = context;
  const { span, label, type, qualifiers } = port;
  const { location } = qualifiers;
  const value = builtInValueOf(port.attributes);
  const position = `${stage} ${side}` as const;
  if (value) {
    const word = (attributeNamed(port.attributes, 'builtin') as Attribute).args[0];
    if (location !== undefined) report.error(span, `${label} has both '@builtin' and '@location'; keep one`);
    if (!value.positions.includes(position))
      report.error(word, `'${word.text}' cannot be a ${position}; it is a ${listOf(value.positions)}`);
    claim(context, taken, value.builtIn, port, 'built-in value');
  } else if (attributeNamed(port.attributes, 'builtin')) return;
  else if (type.kind === 'struct')
    report.error(span, `${label} is a struct inside a struct, which cannot be a ${position}; list its members here`);
  else if (stage === 'compute')
    report.error(
      span,
      side === 'input'
        ? `${label} is not a built-in value; a compute shader reads all else from buffers`
        : 'a compute shader returns nothing; write to a storage buffer',
    );
  else if (location === undefined) report.error(span, `${label} is a ${position}; give it '@location' or '@builtin'`);
  else {
    if (qualifiers.index === undefined) claim(context, taken, location, port, 'location');
    else if (position !== 'fragment output')
      report.error(span, `'@blend_src' is for fragment outputs, and ${label} is a ${position}; remove it`);
    const isVarying = (stage === 'vertex') === (side === 'output');
    if (isVarying && !qualifiers.interpolation && mustBeFlat(type)) reportNotFlat(context, span, port);
    if (position === 'fragment output' && isScalarOrVector(type) && SCALARS[type.scalar].bits === 64)
      report.error(span, `no texture format holds ${type.name}; convert ${label} to a 32-bit type`);
  }
}

/** Gives the ports by the location or the built-in value that each has. */
function checkSide(context: Context, ports: readonly Port[], stage: Stage | undefined, side: Side): Map<unknown, Port> {
  const taken = new Map<unknown, Port>();
  for (const port of ports) {
    const [attribute] = port.attributes;
    if (!stage) {
      if (attribute)
        context.report.error(
          attribute,
          `'@${attribute.text}' is for entry points; remove it, or mark the function @vertex, @fragment or @compute`,
        );
      continue;
    }
    checkAttributes(context, port);
    for (const leaf of port.type.kind === 'struct' ? membersOf(port.type) : [port])
      checkPort(context, leaf, stage, side, taken);
  }
  return taken;
}

export function checkFunctionPorts(context: Context, declaration: FunctionDeclaration): void {
  const { attributes, parameters, result, resultAttributes } = declaration;
  const stage = stageOf(declaration);
  if (!stage && resultAttributes.length === 0 && parameters.every((parameter) => parameter.attributes.length === 0))
    return;
  const [, second] = attributes.filter(isStage);
  if (second)
    context.report.error(second, `'${declaration.text}' is already a ${stage} shader; write a function for each stage`);
  const signature = context.functions.get(declaration) as Signature;
  const { procedure } = signature;
  const inputs = parameters.map((parameter, index) => ({
    span: parameter,
    label: `'${parameter.text}'`,
    type: signature.parameters[index],
    attributes: parameter.attributes,
    qualifiers: procedure.parameters[index].qualifiers,
  }));
  checkSide(context, inputs, stage, 'input');
  const qualifiers = procedure.resultQualifiers ?? {};
  const output = result && {
    span: result,
    label: 'the result',
    type: signature.result,
    attributes: resultAttributes,
    qualifiers,
  };
  const outputs = checkSide(context, output ? [output] : [], stage, 'output');
  if (stage === 'vertex' && !outputs.has('position'))
    context.report.error(
      declaration,
      `the vertex shader '${declaration.text}' gives no position; return a @builtin(position) vec4f`,
    );
}
