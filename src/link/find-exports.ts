// Finds the functions that `exports` names: `area` for every overload, or `area(dvec2)` for one.

import type { ExportInfo } from '../api/reflection.ts';
import type { Report, Span } from '../ir/diagnostics.ts';
import type { Procedure } from '../ir/module.ts';

/** As `exports` takes it. */
export const signatureOf = ({ name, parameters }: ExportInfo): string =>
  `${name}(${parameters.map(({ type }) => type).join(', ')})`;

/** Drops what does not tell overloads apart, so that `area( const in mat2x2 )` is `area(mat2)`. */
const normalise = (signature: string): string =>
  signature
    .replace(/\b(const|in|out|inout|lowp|mediump|highp|void)\b(?=[\s)])|\s+/g, '')
    .replace(/(?<=mat)(\d)x\1\b/g, '$1');

function findOverloads(procedures: readonly Procedure[], wanted: string, span: Span, report: Report): Procedure[] {
  const [name] = wanted.split('(').map((part) => part.trim());
  const overloads = procedures.filter((procedure) => procedure.name === name);
  if (!overloads.length) report.fail(span, `there is no function '${name}'; define it, or leave it out of \`exports\``);
  if (!wanted.includes('(')) return overloads;
  const signatures = overloads.map(describeExport).map(signatureOf);
  const chosen = overloads.filter((_, index) => normalise(signatures[index]) === normalise(wanted));
  const choices = signatures.map((signature) => `'${signature}'`).join(', ');
  return chosen.length ? chosen : report.fail(overloads[0].span, `there is no '${wanted}'; choose from ${choices}`);
}

export const findExports = (
  procedures: readonly Procedure[],
  exports: readonly string[],
  span: Span,
  report: Report,
): Procedure[] => [...new Set(exports.flatMap((wanted) => findOverloads(procedures, wanted, span, report)))];

export const describeExport = ({ name, parameters, result }: Procedure): ExportInfo => ({
  name,
  emittedName: name,
  parameters: parameters.map(({ name, type, direction, refersTo }) => ({
    name,
    type: type.name,
    direction: direction ?? (refersTo?.writable ? 'inout' : 'in'),
  })),
  result: result.name,
});
