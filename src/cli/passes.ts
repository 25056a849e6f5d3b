// `lowbeam passes`, and the `--print-after` flag of `lowbeam compile`.

import type { Options } from '../api/options.ts';
import { startCompilation } from '../compiler/build-program.ts';
import { everything } from '../compiler/everything.ts';
import { printModule } from '../ir/print.ts';
import type { Language } from '../pipeline/parts.ts';
import type { Observer } from '../pipeline/run-passes.ts';
import { nearest } from '../support/nearest.ts';
import type { Flags } from './flags.ts';
import { optionsOf } from './flags.ts';
import { plain, say, UsageError } from './terminal.ts';

/** What `--print-after` takes for the IR that the first pass is given, and for every step. */
const LINK = 'link';
const ALL = 'all';

/** The passes that a source in this language goes through. */
function passNames(options: Options, language: Flags['language'] = 'glsl'): string[] {
  const compilation = startCompilation(everything, options);
  const { passes = [], ownBackEnd } = everything.languages.find(({ name }) => name === language) as Language;
  const staysWhole = ownBackEnd?.output === compilation.profile.output;
  return (staysWhole ? ownBackEnd.passes : [...passes, ...compilation.backEnd.passes])
    .filter((pass) => pass.applies?.(compilation) !== false)
    .map(({ name }) => name);
}

export function listPasses(flags: Flags): boolean {
  console.log([LINK, ...passNames(optionsOf(flags) as Options, flags.language)].join('\n'));
  return true;
}

/** Gives what shows the IR after the chosen passes. It goes to standard error, since standard output is for the code. */
export function printingAfter(chosen: readonly string[], options: Options): Observer {
  const known = [ALL, LINK, ...everything.languages.flatMap(({ name }) => passNames(options, name))];
  const unknown = chosen.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    const cause = `no pass '${unknown}' runs for this target and these flags`;
    throw new UsageError(`${cause}; did you mean '${nearest(unknown, known)}'? \`lowbeam passes\` lists them`);
  }
  return (pass, modules) => {
    if (!chosen.includes(pass) && !chosen.includes(ALL)) return;
    for (const module of modules) say(`== ${module.stage} stage after ${pass} ==\n${plain(printModule(module))}`);
  };
}
