// A page that runs the output by itself, with the values that the playground gives it.

import type { Api, Job } from '../run/machine.ts';
import { HEIGHT, WIDTH } from '../run/machine.ts';
import runner from '../run/standalone.ts?bundled';
import { driverOf, lanesOf, uniformsIn } from '../run/values.ts';

/** No text of the user's can end the script that it stands in. */
const literal = (value: unknown, indent?: number): string =>
  JSON.stringify(value, null, indent).replace(/<(?=[/!])/g, '\\u003c');

export function pageFor(api: Api, { program, count, settings }: Job): string {
  const { reflection } = program;
  const set = uniformsIn(reflection).filter((uniform) => !driverOf(uniform));
  const values = { ...settings, ...Object.fromEntries(set.map((each) => [each.name, `${lanesOf(each, settings)}`])) };
  const stages = (['vertex', 'fragment', 'compute'] as const).flatMap((stage) => {
    const lines = program[stage]?.code.split('\n');
    return lines ? [`program.${stage} = { code: ${literal(lines, 2)}.join('\\n') };`] : [];
  });
  return `<!doctype html>
<meta charset="utf-8">
<title>Shader</title>
<canvas width="${WIDTH}" height="${HEIGHT}"></canvas>
<pre></pre>
<script type="module">
// The uniforms, by their names in the source. Time, resolution and the pointer are set for you.
const settings = ${literal(values, 2)};

const program = { reflection: ${literal(reflection)} };
${stages.join('\n')}

lowbeam.run('${api}', { program, settings, count: ${count} }, document.querySelector('canvas'), document.querySelector('pre'));
</script>
<script>${runner}</script>
`;
}
