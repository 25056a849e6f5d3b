// Turns the name of a type, with its template list, into a Type.

import type { Span } from '../../../ir/diagnostics.ts';
import { texelFormats } from '../../../ir/texel-formats.ts';
import { type TextureType, textureType } from '../../../ir/types.ts';
import type { Expression, Name } from '../parse/syntax.ts';
import { checkStoreType, readAccess, readAddressSpace } from './address-spaces.ts';
import type { Context } from './context.ts';
import { measured } from './large-types.ts';
import { readWord, rejectName } from './names.ts';
import { type Generator, handleType, isGenerator, predeclaredTypes } from './predeclared-types.ts';
import { checkEarlyValue, readSize } from './sizes.ts';
import {
  arrayType,
  atomicType,
  HALF,
  isFloat,
  type NumericType,
  numericType,
  OPAQUE,
  OVERRIDE_ARRAY,
  pointerType,
  RUNTIME_ARRAY,
  type Scalar,
  type Type,
} from './types.ts';

/** The least and the most entries of each kind of template list, and an example. */
const TEMPLATES: Record<Generator['kind'], [number, number, string]> = {
  numericOf: [1, 1, 'f32'],
  textureOf: [1, 1, 'f32'],
  storageTextureOf: [2, 2, 'rgba8unorm, write'],
  arrayOf: [1, 2, 'f32, 4'],
  atomicOf: [1, 1, 'u32'],
  pointerOf: [2, 3, 'function, f32'],
};

/** For what goes into an array or a struct. `what` names that place. */
export function requirePlain(context: Context, span: Span, type: Type, what: string): void {
  if (type.holds & OPAQUE) context.reject(span, `${what} cannot be ${type.name}; pass or declare that by itself`);
  if (type.holds & OVERRIDE_ARRAY)
    context.reject(span, `${what} cannot be an array whose length is an override; only a whole var<workgroup> can`);
}

function resolveArray(context: Context, template: readonly Expression[]): Type {
  const { 0: first, 1: length } = template;
  const element = resolveType(context, first);
  requirePlain(context, first, element, "an array's element");
  if (element.holds & RUNTIME_ARRAY)
    context.reject(first, `an array's element must have a fixed size, which ${element.name} lacks; give it a length`);
  if (!length) return measured(context, first, arrayType(element, 0));
  const what = "an array's length";
  const size = readSize(context, length, checkEarlyValue(context, length, what), what, 'length');
  return measured(context, length, arrayType(element, size));
}

function resolveScalar(
  context: Context,
  name: Name,
  accepts: (scalar: Scalar) => boolean,
  wanted: string,
): NumericType {
  const argument = (name.first as Expression[])[0];
  const type = resolveType(context, argument);
  if (type.kind === 'scalar' && accepts(type.scalar)) return type;
  context.reject(argument, `${name.text} cannot hold ${type.name}; use ${wanted}`);
}

const isAny = (): boolean => true;
const isWord = (scalar: Scalar): boolean => scalar === 'i32' || scalar === 'u32';
const isTexel = (scalar: Scalar): boolean => scalar === 'f32' || isWord(scalar);

function generate(context: Context, name: Name, generator: Generator): Type {
  const { text, first: template } = name;
  const { 0: least, 1: most, 2: example } = TEMPLATES[generator.kind];
  if (!template || template.length < least || template.length > most) {
    const count = least === most ? least : `${least} or ${most}`;
    context.reject(
      name,
      `${text} takes ${count} template argument${most > 1 ? 's' : ''}; write ${text}<${example}>, for example`,
    );
  }
  switch (generator.kind) {
    case 'numericOf': {
      const { rows, columns } = generator;
      const { scalar } =
        columns > 1
          ? resolveScalar(context, name, isFloat, 'f32 or f64')
          : resolveScalar(context, name, isAny, 'a scalar type');
      return numericType(scalar, rows, columns);
    }
    case 'arrayOf':
      return resolveArray(context, template);
    case 'atomicOf':
      return atomicType(resolveScalar(context, name, isWord, 'i32 or u32'));
    case 'pointerOf': {
      const space = readAddressSpace(context, template[0]);
      const element = resolveType(context, template[1]);
      const access = readAccess(context, space, template[2]);
      checkStoreType(context, template[1], element, space, access);
      return pointerType(space, element, access);
    }
    case 'textureOf': {
      const texel = resolveScalar(context, name, isTexel, 'f32, i32 or u32');
      const scalar = texel.ir.scalar as TextureType['scalar'];
      const type = textureType({ ...generator, kind: 'separateTexture', scalar, shadow: false });
      return handleType('texture', `${text}<${texel.name}>`, type);
    }
    case 'storageTextureOf': {
      const names = texelFormats().map(({ webGpuName }) => webGpuName);
      const format = readWord(context, template[0], 'a texel format', names);
      const access = readWord(context, template[1], 'an access mode', ['read', 'write', 'read_write']);
      const { scalar } = texelFormats()[names.indexOf(format)];
      const type = textureType({ ...generator, kind: 'image', scalar, shadow: false });
      return handleType('storageTexture', `${text}<${format}, ${access}>`, type, { format, access });
    }
  }
}

export function requireHalves(context: Context, span: Span): void {
  if (!context.syntax.enabled.has('f16'))
    context.reject(span, "f16 is an extension; start the module with 'enable f16;'");
}

export function resolveType(context: Context, name: Expression): Type {
  if (name.kind !== 'name') context.reject(name, 'a type is needed here, and this is a value');
  const { text, first: template, second: declaration } = name;
  const meaning = !declaration
    ? predeclaredTypes().get(text)
    : declaration.kind === 'struct' || declaration.kind === 'alias'
      ? (context.types.get(declaration) ?? context.abandon())
      : undefined;
  if (!meaning) rejectName(context, name, 'a type');
  if (isGenerator(meaning)) return generate(context, name, meaning);
  if (template) context.reject(name, `${text} takes no template arguments; remove them`);
  if (meaning.holds & HALF) requireHalves(context, name);
  return meaning;
}
