// A small change makes a new module, which shares with the old one all that it leaves alone.

import { expect, test } from 'vitest';
import { linkSources } from '../../src/compiler/build-program.ts';
import { everything } from '../../src/compiler/everything.ts';
import { printModule } from '../../src/ir/print.ts';
import { summaryOf } from '../../src/ir/summary.ts';
import { validate } from '../../src/ir/validate.ts';
import { Edit } from '../../src/transform/edit.ts';
import { removeDeadCode } from '../../src/transform/remove-dead-code.ts';

const SOURCE = `#version 330
in float shade;
out vec4 color;
float twice(float x) { return x + x; }
float shaded() { float unused = sin(shade); return shade; }
void main() {
  color = vec4(twice(shaded()));
  if (color.x > 1.0) return;
  color.y = 0.0;
}`;

function changed(change) {
  const [module] = linkSources(everything, [{ source: SOURCE, stage: 'fragment' }], {});
  const text = printModule(module);
  const result = change(module);
  validate(result);
  expect(printModule(module)).toBe(text);
  const shared = result.procedures.filter((procedure) => module.procedures.includes(procedure));
  return { result, shared: shared.map(({ name }) => name) };
}

test('removing dead code makes anew only the procedures that had some, and their callers', () => {
  const { result, shared } = changed(removeDeadCode);
  expect(shared).toEqual(['twice']);
  expect(printModule(result)).not.toContain('sin');
  expect(removeDeadCode(result)).toBe(result);
});

test('a detached input is private wherever the code names it', () => {
  const { result, shared } = changed((module) => {
    const edit = new Edit(module);
    const [shade] = module.variables;
    const outer = edit.detach(shade, { name: 'raw' });
    edit.before.push((b) => b.store(b.reference(shade), b.negate(b.load(b.reference(outer)))));
    return edit.finish();
  });
  expect(shared).toEqual(['twice']);
  const used = Array.from(summaryOf(result).globals.keys(), ({ storage, name }) => `${storage} ${name}`);
  expect(used).toEqual(['private shade', 'input raw', 'output color']);
});

test('code added after main runs at each of its ends, and no callee is copied', () => {
  const { result, shared } = changed((module) => {
    const edit = new Edit(module);
    const [, color] = module.variables;
    edit.after.push((b) => b.store(b.reference(color), b.saturate(b.load(b.reference(color)))));
    return edit.finish();
  });
  expect(shared).toEqual(['shaded', 'twice']);
  expect(printModule(result).match(/saturate/g)).toHaveLength(2);
});
