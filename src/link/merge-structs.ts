// Sources that declare the same struct each have a type of their own for it. Linking makes those one type.

import type { Module } from '../ir/module.ts';
import { summaryOf } from '../ir/summary.ts';
import type { Field, Precision, StructType, Type } from '../ir/types.ts';
import { elementType } from '../ir/types.ts';
import { Retyping } from '../transform/retype.ts';
import { structureOf } from './match.ts';

const PRECISIONS: readonly Precision[] = ['lowp', 'mediump', 'highp'];

const rankOf = ({ qualifiers }: Field): number => PRECISIONS.indexOf(qualifiers.precision ?? 'highp');

const keyOf = (type: StructType): string => `${type.blockOf} ${structureOf(type)}`;

/** For each struct, by its key, the most precise declaration of each field. */
function mostPreciseFields(sources: readonly Module[]): Map<string, readonly Field[]> {
  const best = new Map<string, readonly Field[]>();
  const seen = new Set<Type>();
  const visit = (whole: Type): void => {
    const type = elementType(whole);
    if (type.kind !== 'struct' || seen.has(type)) return;
    seen.add(type);
    const known = best.get(keyOf(type)) ?? type.fields;
    best.set(
      keyOf(type),
      type.fields.map((field, index) => (rankOf(field) > rankOf(known[index]) ? field : known[index])),
    );
    for (const field of type.fields) visit(field.type);
  };
  for (const source of sources) {
    for (const { type } of source.variables) visit(type);
    for (const { parameters } of source.procedures) for (const { type } of parameters) visit(type);
    summaryOf(source).types.forEach(visit);
  }
  return best;
}

/** One struct stands for all that match it, so it is as precise as any of them. */
export function mergeStructs(sources: readonly Module[]): Retyping {
  const merged = new Map<string, StructType>();
  let best: Map<string, readonly Field[]> | undefined;
  const raised = (type: StructType): StructType => {
    best ??= mostPreciseFields(sources);
    const models = best.get(keyOf(type)) ?? type.fields;
    if (type.fields.every((field, index) => rankOf(field) === rankOf(models[index]))) return type;
    const fields = type.fields.map((field, index) => ({
      ...field,
      qualifiers: { ...field.qualifiers, precision: models[index].qualifiers.precision },
    }));
    return { ...type, fields };
  };
  return new Retyping({
    type(type) {
      if (type.kind !== 'struct') return type;
      const first = merged.get(keyOf(type)) ?? raised(type);
      merged.set(keyOf(type), first);
      return first;
    },
  });
}
