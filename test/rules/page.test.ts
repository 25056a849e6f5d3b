import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loweringsPage, PAGE } from '../../scripts/lowerings-page.ts';

test('the page of lowerings is what `npm run docs` writes', () => {
  expect(readFileSync(PAGE, 'utf8').split(/\r?\n/)).toEqual(loweringsPage().split('\n'));
});
