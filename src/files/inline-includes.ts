// Puts included files in place in a text that is not compiled here, and leaves every other directive for whoever
// compiles it.

import { createHash } from 'node:crypto';
import type { Options, Source } from '../api/options.ts';
import { type Report, SourceFile } from '../ir/diagnostics.ts';
import { limits } from '../ir/limits.ts';

/** Comments match too, so that a directive inside one is passed over. */
const DIRECTIVE = /\/\*[\s\S]*?\*\/|\/\/.*|^[ \t]*#[ \t]*(?:include[ \t]*(?:"(.+?)"|<(.+?)>)|(pragma[ \t]+once)\b)/gm;

/** Which branches are taken is not known yet, so `#pragma once` becomes a guard. */
function guarded(text: string): string {
  const name = `ONCE_${createHash('sha256').update(text).digest('hex').slice(0, 16)}`;
  return `#ifndef ${name}\n#define ${name}\n${text}\n#endif`;
}

/** An `#include <name>` that is no file stays as it is, since a host such as three.js may know it. */
export function inlineIncludes(source: Source, include: Options['include'], report: Report): string {
  let length = 0;
  const expand = ({ source: text, fileName }: Source, open: readonly (string | undefined)[]): string => {
    const file = new SourceFile(text, fileName);
    length += text.length;
    if (length > limits.sourceLength)
      report.fail({ file, offset: 0 }, `the shader is longer than the limit of ${limits.sourceLength} characters`);
    let isOnce = false;
    const inlined = file.text.replace(DIRECTIVE, (whole, quoted, angled, once, offset: number) => {
      isOnce ||= Boolean(once);
      if (!quoted && !angled) return once ? '' : whole;
      const found = include?.(quoted ?? angled, fileName);
      if (!found && quoted) report.warn({ file, offset }, `cannot find '${quoted}', so this line stays as it is`);
      if (!found) return whole;
      // Only a guard can end a cycle, and that leaves nothing of the file the second time.
      return [...open, fileName].includes(found.fileName) ? '' : `${expand(found, [...open, fileName])}\n`;
    });
    return isOnce ? guarded(inlined) : inlined;
  };
  return expand(source, []);
}
