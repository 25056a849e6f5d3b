// Stores what a release gives, for the tests beside this file: node scripts/run.js test/released/record.ts FOLDER
// FOLDER is a built copy of the release. Never run it on later code, or the tests would compare that code with itself.

import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { hostResults } from './host.ts';
import { SAMPLES } from './samples.ts';

const release = resolve(process.argv[2]);
const read = (path: string): string => readFileSync(join(release, path), 'utf8');
const load = (path: string) => import(pathToFileURL(join(release, path)).href);
const command = (...args: string[]): string =>
  execFileSync(process.execPath, [join(release, 'dist/cli.js'), ...args], { encoding: 'utf8' });
const { compile, link, profileOf } = await load('dist/index.js');
const { runShaderTest } = await load('dist/execute.js');

function store(name: string, value: unknown): void {
  const path = join('test/released/stored', `${name}.json`);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${JSON.stringify(value)}\n`);
}

async function recordReflections(): Promise<void> {
  const runtime = await load('dist/runtime.js');
  for (const [name, sample] of Object.entries(SAMPLES)) {
    const sources = sample.sources.map((file) =>
      typeof file === 'string' ? { fileName: file, source: read(file) } : file,
    );
    const programs = sample.targets.map((target) => {
      const { vertex, fragment, reflection } = link(sources, { target });
      const alone = ({ source, fileName }) => {
        const { code, reflection } = compile(source, { fileName, target });
        return { code, reflection };
      };
      // Only the helpers for WebGL read the code of a linked program.
      const stages = target.startsWith('webgl') && {
        vertex: vertex && { code: vertex.code },
        fragment: fragment && { code: fragment.code },
      };
      const apart = sources.length === 2 && target.startsWith('web') ? sources.map(alone) : undefined;
      const stored = JSON.parse(JSON.stringify({ target, program: { ...stages, reflection }, apart }));
      return { ...stored, results: hostResults(runtime, stored, sample) };
    });
    store(`reflections/${name}`, { sources, programs });
  }
}

/** Edits of the kinds that docs/targets.md describes. */
function editedProfiles() {
  const phone = { ...profileOf('webgl2'), name: 'old-phone' };
  delete phone.fragment.costs.mix;
  phone.fragment.features = phone.fragment.features.filter((feature) => feature !== 'textures3D');
  phone.fragment.limits.samplers = 2;
  phone.fragment.limits.portableSamplers = 2;
  phone.fragment.control.loops = 'counted';
  phone.glsl.zeroesVariables = false;
  const chip = { ...profileOf('r500'), name: 'small-chip' };
  delete chip.fragment.costs.sqrt;
  chip.fragment.limits.temporaries = 8;
  chip.fragment.limits.instructions = 100;
  return [phone, chip];
}

/** The long exact cases are sampled, since they take nearly the same course. */
function recordProfiles(): void {
  const names = ['webgl2', 'webgl1', 'webgpu', 'glsl330', 'essl310', 'tgsi', 'arb', 'r300', 'r500'];
  const cases = readdirSync(join(release, 'test/cases'), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.shader_test'))
    .sort()
    .filter((name, index) => !name.startsWith('exact') || index % 10 === 0);
  const passed = {};
  for (const target of [...names.map((name) => JSON.parse(command('targets', name))), ...editedProfiles()]) {
    store(`profiles/${target.name}`, target);
    passed[target.name] = cases.filter(
      (name) => runShaderTest(read(`test/cases/${name}`), { target }).outcome === 'pass',
    );
  }
  store('passed-cases', passed);
}

async function recordSurface(): Promise<void> {
  const entries = {};
  for (const [entry, { types, default: path }] of Object.entries(JSON.parse(read('package.json')).exports)) {
    if (!path) continue;
    const values = Object.keys(await load(path));
    const exported = [...read(types).matchAll(/^export \{(.*)\};$/gm)].flatMap(([, list]) => list.split(','));
    const names = exported.map((item) => item.trim().split(' ').at(-1));
    entries[join('lowbeam', entry)] = { values, types: names.filter((name) => !values.includes(name)) };
  }
  const declaration = /interface Options \{[\s\S]*?\n\}/.exec(read('src/options.ts'))[0];
  const options = declaration.match(/(?<=^ {2})\w+/gm);
  const commands = {};
  for (const name of command('--help')
    .split('Commands:')[1]
    .match(/(?<=^ {2})(?!help|lowbeam)\w+/gm)) {
    const help = command(name, '--help').split('Examples:')[0];
    commands[name] = help.match(/(?<=^ {2})(-\w, )?--[\w-]+/gm).filter((flag) => flag !== '-h, --help');
  }
  store('surface', { entries, options, commands });
}

await recordReflections();
recordProfiles();
await recordSurface();
