// Holds the types that a front end makes to the limits. A few lines of text can describe a type of any size.

import type { Report, Span } from './diagnostics.ts';
import { limits } from './limits.ts';
import { isNumeric, type Type } from './types.ts';

interface Measure {
  scalars: number;
  fields: number;
  depth: number;
}

const measures = new WeakMap<Type, Measure>();

export function measure(type: Type): Measure {
  if (isNumeric(type)) return { scalars: type.rows * type.columns, fields: 0, depth: 0 };
  let total = measures.get(type);
  if (!total) {
    total = { scalars: 0, fields: 0, depth: 0 };
    const members = type.kind === 'array' ? [{ type: type.element }] : type.kind === 'struct' ? type.fields : [];
    for (const member of members) {
      const { scalars, fields, depth } = measure(member.type);
      total.scalars += (scalars || 1) * (type.kind === 'array' ? type.length || 1 : 1);
      total.fields += fields + (type.kind === 'struct' ? 1 : 0);
      total.depth = Math.max(total.depth, depth + 1);
    }
    measures.set(type, total);
  }
  return total;
}

/** The limits that hold even for a type whose elements nothing ever visits. */
export function checkNesting(report: Report, span: Span, type: Type): void {
  const { fields, depth } = measure(type);
  if (fields > limits.structFields)
    report.fail(span, `this type has more than the limit of ${limits.structFields} fields`);
  if (depth > limits.nesting) report.fail(span, `this type nests deeper than the limit of ${limits.nesting}`);
}

export function withinLimits<Checked extends Type>(report: Report, span: Span, type: Checked): Checked {
  if (measure(type).scalars > limits.typeSize)
    report.fail(span, `this type holds more than the limit of ${limits.typeSize} scalars`);
  checkNesting(report, span, type);
  return type;
}
