// Tests for the 64-bit types, which WebGPU lacks.

import { isWide } from '../../../ir/scalars.ts';
import { contains, isNumeric, type NumericType, type Type } from '../../../ir/types.ts';

export const isWideType = (type: Type): type is NumericType => isNumeric(type) && isWide(type.scalar);

export const holdsWide = (type: Type): boolean => contains(type, isWideType);
