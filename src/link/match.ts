// The rules by which two declarations of one name must agree, within a stage and between stages.

import type { Report } from '../ir/diagnostics.ts';
import { describe } from '../ir/leaves.ts';
import type { Qualifiers, Type } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';

const FIELD_QUALIFIERS = ['rowMajor', 'offset', 'align', 'location', 'interpolation', 'sampling'] as const;

const structures = new WeakMap<Type, string>();

/** Equal for types that match across sources: structs match by their names and fields. */
export function structureOf(type: Type): string {
  if (type.kind === 'array') return `${structureOf(type.element)}[${type.length}]`;
  if (type.kind !== 'struct') return type.name;
  let structure = structures.get(type);
  if (!structure) {
    const fields = type.fields.map(
      ({ name, type, qualifiers }) =>
        `${structureOf(type)} ${name} ${FIELD_QUALIFIERS.map((key) => settingOf(qualifiers, key))}`,
    );
    structure = `${type.name}{${fields.join(';')}}`;
    structures.set(type, structure);
  }
  return structure;
}

/** A qualifier's value, with what is implied when it is absent. */
function settingOf(qualifiers: Qualifiers, key: keyof Qualifiers): unknown {
  const value = qualifiers[key];
  if (key === 'interpolation') return value ?? 'smooth';
  if (key === 'precision') return value ?? 'highp';
  if (key === 'packing') return value ?? 'shared';
  return value === false ? undefined : Array.isArray(value) ? value.toSorted().join() : value;
}

/** Says that `later` differs from an earlier declaration. */
export function mismatch(later: Variable, what: string, earlier: Variable): string {
  const { fileName, line } = earlier.span.file.locate(earlier.span.offset);
  const where = `line ${line} of ${fileName ?? 'the other source'}`;
  return `${describe(later)} differs in ${what} from its declaration at ${where}; make them agree`;
}

export function reportMismatch(report: Report, later: Variable, what: string, earlier: Variable): void {
  report.error(later.span, mismatch(later, what, earlier));
}

export function checkTypes(earlier: Variable, later: Variable, report: Report): boolean {
  if (structureOf(earlier.type) === structureOf(later.type)) return true;
  const [here, there] = [later.type.name, earlier.type.name];
  reportMismatch(report, later, here === there ? `the members of ${here}` : `type (${here}, not ${there})`, earlier);
  return false;
}

export function checkQualifiers(
  earlier: Variable,
  later: Variable,
  keys: readonly (keyof Qualifiers)[],
  report: Report,
): void {
  for (const key of keys) {
    if (settingOf(earlier.qualifiers, key) !== settingOf(later.qualifiers, key)) {
      reportMismatch(report, later, `its ${key} qualifier`, earlier);
    }
  }
}

/** Blocks match by the block's name, and each sort of block has its own names. */
export const linkName = ({ name, block, storage }: Variable): string =>
  block ? `${storage} ${block.name} ${block.onlyIn ?? ''}` : name;
