// A 64-bit attribute or varying travels as unsigned words, the low one first, and takes two locations if it has three or
// four lanes. A half travels as a float, as it does in the GPU anyway. An entry point that has such a port becomes an
// ordinary function, and a new entry point converts around it.

import { Builder } from '../../../ir/builder.ts';
import type { Report } from '../../../ir/diagnostics.ts';
import { type EntryValue, entryOutputsOf, entryValuesIn } from '../../../ir/entry-points.ts';
import type { Module, Node, Procedure } from '../../../ir/module.ts';
import { isWide, promotedKind } from '../../../ir/scalars.ts';
import { summaryOf } from '../../../ir/summary.ts';
import { contains, isNumeric, isSmallType, numericType, type StructType, type Type } from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import type { Compilation } from '../../../pipeline/compilation.ts';
import { holdsWide, isWideType } from './wide-types.ts';

const needsConverting = (type: Type): boolean => holdsWide(type) || contains(type, isSmallType);

/** The one or two values that carry it. */
export function portsFor(value: EntryValue): EntryValue[] {
  const { name, type, qualifiers, span } = value;
  if (!isNumeric(type)) return [value];
  if (!isWide(type.scalar)) return [{ ...value, type: numericType(promotedKind(type.scalar), type.rows) }];
  const first = { ...value, type: numericType('uint', Math.min(type.rows * 2, 4)) };
  if (type.rows <= 2) return [first];
  const next = { ...qualifiers, location: Number(qualifiers.location) + 1 };
  return [first, { name: `${name}_rest`, type: numericType('uint', type.rows * 2 - 4), qualifiers: next, span }];
}

function refuseOverlaps(values: readonly EntryValue[], report: Report): void {
  for (const value of values) {
    const location = portsFor(value)[1]?.qualifiers.location;
    const other = location !== undefined && values.find(({ qualifiers }) => qualifiers.location === location);
    if (!other) continue;
    const cause = `'${value.name}' has three or four 64-bit lanes, so it takes location ${location} too`;
    report.fail(value.span, `${cause}; move '${other.name}' to another`);
  }
}

function fromPorts(b: Builder, ports: readonly Node[], type: Type): Node {
  if (!isNumeric(type)) return ports[0];
  if (!isWide(type.scalar)) return b.convert(type.scalar, ports[0]);
  const words = ports.flatMap((port) => b.members(port));
  const half = (parity: number): Node => b.vector(...words.filter((_, index) => index % 2 === parity));
  return b.join(type.scalar, half(0), half(1));
}

function toPorts(b: Builder, value: Node): Node[] {
  if (isSmallType(value.type)) return [b.toFloat(value)];
  if (!isWideType(value.type)) return [value];
  const words = b.members(value).flatMap((lane) => [b.low(lane), b.high(lane)]);
  return [words.slice(0, 4), words.slice(4)].filter(({ length }) => length).map((part) => b.vector(...part));
}

function outputsStruct(entry: Procedure): StructType {
  const taken = new Set<string>();
  const fields = entryOutputsOf(entry)
    .flatMap(portsFor)
    .map(({ name, type, qualifiers }) => {
      let free = name;
      while (taken.has(free)) free += '_';
      taken.add(free);
      return { name: free, type, qualifiers };
    });
  return { kind: 'struct', name: `${entry.name}_outputs`, fields };
}

/** `inner` is the entry point as an ordinary function. */
function wrap(b: Builder, entry: Procedure, inner: Procedure): Procedure {
  const parameters: Variable[] = [];
  const result = needsConverting(entry.result) ? outputsStruct(entry) : entry.result;
  const receive = (input: EntryValue): Node => {
    const ports = portsFor(input).map((port): Variable => ({ ...port, storage: 'parameter', direction: 'in' }));
    parameters.push(...ports);
    return fromPorts(
      b,
      ports.map((port) => b.load(b.reference(port))),
      input.type,
    );
  };
  b.span = entry.span;
  const body = b.body(() => {
    const args = entry.parameters.map((parameter) => {
      const values = entryValuesIn(parameter).map(receive);
      return parameter.type.kind === 'struct' ? b.construct(parameter.type, values) : values[0];
    });
    const value = b.call(inner, args);
    if (result.kind === 'void') return;
    const outputs = entry.result.kind === 'struct' ? b.members(value) : [value];
    b.return(
      result === entry.result
        ? value
        : b.construct(
            result,
            outputs.flatMap((output) => toPorts(b, output)),
          ),
    );
  });
  const resultQualifiers = result === entry.result ? entry.resultQualifiers : undefined;
  return { ...entry, parameters, result, resultQualifiers, body };
}

const hasAwkwardPorts = ({ parameters, result }: Procedure): boolean =>
  needsConverting(result) || parameters.some(({ type }) => needsConverting(type));

export function convertEntryPorts(module: Module, { report }: Compilation): Module {
  const awkward = module.entries.slice(0, module.entryPoints?.length).filter(hasAwkwardPorts);
  if (!awkward.length) return module;
  const b = new Builder(summaryOf(module).nextId);
  const replacements = new Map<Procedure, Procedure[]>();
  for (const entry of awkward) {
    refuseOverlaps(entry.parameters.flatMap(entryValuesIn), report);
    refuseOverlaps(entryOutputsOf(entry), report);
    const inner = { ...entry, name: `${entry.name}_body`, synthetic: true };
    replacements.set(entry, [inner, wrap(b, entry, inner)]);
  }
  return {
    ...module,
    procedures: module.procedures.flatMap((procedure) => replacements.get(procedure) ?? procedure),
    entries: module.entries.map((entry) => replacements.get(entry)?.[1] ?? entry),
  };
}
