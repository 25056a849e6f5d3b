// The tests that `npm run mutate` runs for each change: those nearest to the optimiser and the rules that need no browser.

import { defineConfig } from 'vitest/config';
import base from '../vitest.config.ts';

const include = [
  'test/rules/{rows,identities,domains}.test.ts',
  'test/optimize/*.test.ts',
  'test/lower/opcodes/{counts,traps}.test.ts',
  'test/lower/{held-integers,quick-doubles}.test.ts',
  'test/back/registers/{select,fit}.test.ts',
];

export default defineConfig({ ...base, test: { ...base.test, include, root: '.' } });
