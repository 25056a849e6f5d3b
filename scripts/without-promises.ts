// A build step for `lowbeam/core`, which drops from the rules what only the checker, the docs and `explain` read.

import type { TsdownPlugin } from 'tsdown';
import ts from 'typescript';
import type { Accuracy } from '../src/pipeline/rule.ts';

/** The planner reads only `approximate` and `absolute`. */
const UNREAD: readonly string[] = [
  'domain',
  'note',
  'proviso',
  'ulps',
  'relative',
  'eitherZero',
] satisfies (keyof Accuracy)[];

export function withoutPromises(source: string, fileName: string): string {
  const file = ts.createSourceFile(fileName, source, ts.ScriptTarget.Latest);
  let result = '';
  let copied = 0;
  const visit = (node: ts.Node): void => {
    const isProperty = ts.isPropertyAssignment(node) || ts.isShorthandPropertyAssignment(node);
    if (isProperty && UNREAD.includes(node.name.getText(file))) {
      result += source.slice(copied, node.getStart(file));
      copied = source[node.end] === ',' ? node.end + 1 : node.end;
    } else ts.forEachChild(node, visit);
  };
  visit(file);
  return result + source.slice(copied);
}

export const withoutPromisesPlugin: TsdownPlugin = {
  name: 'without-promises',
  transform(source, id) {
    const isRuleFile = /[\\/]lower[\\/]rules[\\/][^\\/]+\.ts$/.test(id);
    return isRuleFile ? { code: withoutPromises(source, id), map: null } : undefined;
  },
};
