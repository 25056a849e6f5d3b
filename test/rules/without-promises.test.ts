import { expect, test } from 'vitest';
import { withoutPromises } from '../../scripts/without-promises.ts';

test('the build of lowbeam/core keeps of a promise only what the planner reads', () => {
  const source = "({ ulps: 2, absolute: 1e-3, domain: { text: 'x > 0', test }, approximate: true, note })";
  expect(new Function(`return ${withoutPromises(source, 'rows.ts')}`)()).toEqual({ absolute: 1e-3, approximate: true });
});
