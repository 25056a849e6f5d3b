// The scalar, vector and matrix types by their names in GLSL.

import { isReal, scalarKinds } from '../../ir/scalars.ts';
import { type NumericType, numericType, range } from '../../ir/types.ts';

export const NUMERIC_TYPES: readonly NumericType[] = scalarKinds
  .flatMap((scalar) =>
    range(isReal(scalar) ? 16 : 4).map((index) => numericType(scalar, (index & 3) + 1, (index >> 2) + 1)),
  )
  .filter(({ kind, rows }) => kind !== 'matrix' || rows > 1);

export const numericTypeNamed = (name: string): NumericType | undefined =>
  NUMERIC_TYPES.find((type) => type.name === name);
