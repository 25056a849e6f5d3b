// The forms in which a host can give a value, and the scalars that each stands for.

import type { Scalar } from './encode-lanes.ts';

/** A vector, a colour or a matrix of three.js or a like library. It is known by its shape, so none is imported. */
export type MathObject =
  | { readonly x: number; readonly y: number }
  | { readonly r: number; readonly g: number; readonly b: number }
  | { toArray(): ArrayLike<number> };

export type NumericValue = Scalar | MathObject | ArrayLike<NumericValue>;

/** A struct is an object with its members' names. */
export type UniformValue =
  NumericValue | ArrayLike<UniformValue> | { readonly [member: string]: UniformValue | undefined };

export const isObject = (value: unknown): value is Record<string, unknown> => Object(value) === value;

/** A vector of three.js has a `length` too, which is a method. */
export const isList = (value: unknown): value is ArrayLike<unknown> =>
  typeof value === 'object' && typeof (value as ArrayLike<unknown> | null)?.length === 'number';

function isFlat(value: unknown): value is ArrayLike<Scalar> {
  if (ArrayBuffer.isView(value) || !isList(value)) return isList(value);
  for (let index = 0; index < value.length; index++) if (isObject(value[index])) return false;
  return true;
}

/** All the scalars in a value, in order. A flat list comes back uncopied. `name` is what the value is for. */
export function scalarsIn(name: string, value: unknown): ArrayLike<Scalar> {
  if (isFlat(value)) return value;
  if (isList(value)) return Array.from(value).flatMap((item) => Array.from(scalarsIn(name, item)));
  if (isObject(value)) {
    const fields = [...('x' in value ? 'xyzw' : 'rgba')].flatMap((field) => value[field] ?? []);
    const list = fields.length > 1 ? fields : (value as { toArray?(): unknown }).toArray?.();
    if (isFlat(list)) return list;
  } else if (value !== null && value !== undefined) return [value as Scalar];
  throw new TypeError(
    `'${name}' takes numbers, vectors or matrices, not ${isObject(value) ? `this ${typeof value}` : value}`,
  );
}
