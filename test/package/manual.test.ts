// The manual's links, and those of its samples that need no installed package. package.test.ts runs the others.

import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { check } from '../../src/compiler/index.ts';
import { operandTypes } from '../../src/explain/chain.ts';
import * as op from '../../src/ir/operations.ts';
import { rule } from '../../src/pipeline/rule.ts';
import { rowSubject } from '../rules/checker/rows.ts';
import { findFault } from '../rules/checker/sample.ts';
import { projectRoot } from '../support/browser.ts';
import { checkerOf, codeBlocks, MANUAL } from './markdown.ts';

const blocks = MANUAL.flatMap((page) =>
  codeBlocks(page).map((block) => ({ ...block, page, checker: checkerOf(page, block) })),
);
const proseOf = (path) => readFileSync(join(projectRoot, path), 'utf8').replace(/^```[\s\S]*?^```$/gm, '');

test('every block of code has a test', () => {
  expect(blocks.filter(({ checker }) => !checker)).toEqual([]);
});

test.each(blocks.filter(({ checker }) => checker === 'shader'))('a shader in $page is valid', ({ language, code }) => {
  expect(check(code, { language, defaultVersion: 450, stage: language === 'glsl' ? 'fragment' : undefined })).toEqual(
    [],
  );
});

test.each(blocks.filter(({ checker }) => checker === 'rule'))('the rule in $page keeps its promise', ({ code }) => {
  const row = new Function('rule', 'op', `return (\n${code.trim().replace(/;$/, '')})`)(rule, op);
  const overload = row.operation.overloads.get(row.scalars[0]);
  const subject = rowSubject(row, overload, operandTypes(overload, 1));
  expect(findFault(subject, { count: 500, edges: 500, poolSize: 500 })).toBeUndefined();
});

const anchorsOf = (path) =>
  Array.from(proseOf(path).matchAll(/^#+ (.*)/gm), ([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(MANUAL)('the links in %s lead somewhere', (page) => {
  const links = Array.from(proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g));
  const broken = links.filter(([, file, anchor]) => {
    const path = file ? join(dirname(page), file) : page;
    return !existsSync(join(projectRoot, path)) || (anchor && !anchorsOf(path).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
