// The names by which a host calls a library's functions. The passes keep those in the order of `reflection.exports`.

import type { Module, Procedure } from '../../ir/module.ts';
import { signatureOf } from '../../link/find-exports.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { legalName, type Naming } from './names.ts';

const emittedSignature = ({ parameters }: Procedure): string => parameters.map(({ type }) => type.name).join();

/**
 * Adds a library's names to `naming`. A function keeps its own name if it can. Overloads that the output could not tell
 * apart, as none in WGSL and as a `double` and a `uvec2` in GLSL, get their parameters' types as a suffix.
 */
export function withLibraryNames(naming: Naming, { entries }: Module, compilation: Compilation): Naming {
  const { options, reflection, report } = compilation;
  if (!reflection.exports) return naming;
  const isReserved = (name: string): boolean =>
    !naming.isSpeakable && (legalName(name, naming) !== name || Boolean(naming.globals?.includes(name)));
  const taken = new Set(entries.map(({ name }) => name));
  const exported = new Map<Procedure, string>();
  reflection.exports.forEach((info, index) => {
    const entry = entries[index];
    const others = entries.filter((other) => other !== entry && other.name === entry.name);
    const clashes = others.some((other) => !naming.overloads || emittedSignature(other) === emittedSignature(entry));
    if (isReserved(entry.name) && !others.length && options.exports?.includes(entry.name)) {
      const help = `rename it, or export '${signatureOf(info)}', which gives it a suffix`;
      report.error(entry.span, `'${entry.name}' cannot be exported under its own name, which is reserved; ${help}`);
    } else if (clashes || isReserved(entry.name)) {
      const types = info.parameters.map(({ type }) => type.replace(/\W+$/, ''));
      info.emittedName = legalName([info.name, ...(types.length ? types : ['void'])].join('_'), naming);
      while (taken.has(info.emittedName)) info.emittedName += 'x';
      taken.add(info.emittedName);
    }
    exported.set(entry, info.emittedName);
  });
  report.throwIfFailed();
  return { ...naming, exported, prefix: options.prefix };
}
