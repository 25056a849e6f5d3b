// A reflection that a user stored with the release keeps its meaning. Results may gain fields, and lose none.

import { describe, expect, test } from 'vitest';
import { link } from '../../src/compiler/index.ts';
import * as runtime from '../../src/runtime/index.ts';
import { hostResults } from './host.ts';
import { SAMPLES } from './samples.ts';
import { readStored } from './stored.ts';

/** What a host that reads the reflection itself goes by. Registers and emitted names are the compiler's to choose. */
function promisedBy({ version, attributes, uniforms, samplers, images, outputs, workgroupSize }) {
  const located = ({ name, type, location }) => ({ name, type, location });
  return {
    version,
    attributes: attributes.map(located),
    outputs: outputs.map(located),
    uniforms: uniforms.map(({ name, type, initial }) => ({ name, type, initial })),
    samplers: samplers.map(({ name, type, unit }) => ({ name, type, unit })),
    images: images.map(({ name, type, format, access }) => ({ name, type, format, access })),
    workgroupSize,
  };
}

describe.for(Object.keys(SAMPLES))('%s', (name) => {
  const { sources, programs } = readStored(`reflections/${name}`);

  test.for(programs)('the host helpers give what they gave for $target', (stored) => {
    expect(hostResults(runtime, stored, SAMPLES[name])).toMatchObject(stored.results);
  });

  test.for(programs)('a new compile for $target has the same interface', ({ target, program }) => {
    expect(promisedBy(link(sources, { target }).reflection)).toEqual(promisedBy(program.reflection));
  });
});
