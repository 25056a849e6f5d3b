// Fuzzes the compiler, and prints each failing input in its smallest form. docs/testing.md describes the three kinds.
//
//   npm run fuzz -- [--only mutants|programs|pictures] [--seed N] [--seconds N | --count N] [--one-target] [--write FOLDER] [FOLDER...]
//
// Mutants are made from the shaders in the FOLDERs. `--one-target` gives each to one target, in turn, and not to all.
// `--write` keeps each picture's GLSL as a `.shader_test` file there.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { isFault, optionsFor, outcomeOf, shrinkProgram } from '../test/fuzz/compare.ts';
import { faultOf, mutate, readSamples, SAMPLE_FOLDERS, shrinkMutant, TARGETS } from '../test/fuzz/mutate.ts';
import { generatePicture, LEVELS as PICTURE_LEVELS } from '../test/fuzz/pictures/generate.ts';
import * as pictures from '../test/fuzz/pictures/run.ts';
import { generate, LEVELS } from '../test/fuzz/programs/generate.ts';
import { launchChromium, serve } from '../test/support/chromium.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: 'string', default: `${Date.now() % 1e6}` },
    seconds: { type: 'string' },
    count: { type: 'string', default: 'Infinity' },
    only: { type: 'string' },
    'one-target': { type: 'boolean' },
    write: { type: 'string' },
  },
});

/** A mutant is small, so to need more than this means that something ran away. */
const [MOST_SECONDS, MOST_MEGABYTES] = [20, 1024];
const MOST_FAULTS = 10;

const samples = readSamples(positionals.length ? positionals : SAMPLE_FOLDERS);
const counts = new Map<string, number>();
const count = (what: string): unknown => counts.set(what, (counts.get(what) ?? 0) + 1);

async function tryMutant(seed: number): Promise<string | undefined> {
  const mutant = mutate(seed, samples);
  const started = performance.now();
  const fault = faultOf(mutant, values['one-target'] ? [TARGETS[seed % TARGETS.length]] : TARGETS);
  const [seconds, megabytes] = [(performance.now() - started) / 1000, process.memoryUsage().heapUsed / 2 ** 20];
  count('mutants');
  if (!fault && seconds < MOST_SECONDS && megabytes < MOST_MEGABYTES) return undefined;
  const small = fault ? await shrinkMutant(mutant) : mutant;
  const texts = small.sources.map(({ source, stage, fileName }) => `--- ${fileName ?? stage}\n${source}`);
  const complaint = fault ? faultOf(small) : `it took ${seconds.toFixed()} s and ${megabytes.toFixed()} MB`;
  return [...texts, `--- options ${JSON.stringify(small.options)}`, complaint].join('\n');
}

async function tryProgram(seed: number): Promise<string | undefined> {
  const levels = Object.keys(LEVELS);
  const level = levels[seed % levels.length];
  const program = generate(seed, level);
  for (const target of program ? [undefined, ...LEVELS[level].targets] : []) {
    const options = optionsFor(seed, target);
    const outcome = outcomeOf(program.text, options);
    if (!isFault(outcome)) {
      count(`runs of programs ${outcome}`);
      continue;
    }
    const small = await shrinkProgram(seed, level, (text) => isFault(outcomeOf(text, options)));
    return `${small}\n--- ${JSON.stringify(options) ?? 'as written'}\n${outcomeOf(small, options)}`;
  }
  return undefined;
}

async function openPage() {
  const [server, browser] = await Promise.all([serve(process.cwd()), launchChromium()]);
  const page = await browser.newPage();
  await page.goto(server.url);
  return { page, close: () => browser.close().then(server.close) };
}

let opened: Awaited<ReturnType<typeof openPage>> | undefined;

async function tryPicture(seed: number): Promise<string | undefined> {
  opened ??= await openPage();
  const { page } = opened;
  const [level, { targets }] = Object.entries(PICTURE_LEVELS)[seed % Object.keys(PICTURE_LEVELS).length];
  const picture = generatePicture(seed, level);
  if (values.write) {
    mkdirSync(join(values.write, level), { recursive: true });
    writeFileSync(join(values.write, level, `${seed}.shader_test`), pictures.shaderTestOf(picture));
  }
  for (const target of targets) {
    for (const language of ['glsl', 'wgsl'].filter((each) => pictures.canRun(picture, each, target))) {
      const outcomeFor = (form: unknown): Promise<string> => pictures.outcomeOf(page, form, language, target);
      const outcome = await outcomeFor(picture);
      if (!isFault(outcome)) {
        count(`pictures on ${target} ${outcome}`);
        continue;
      }
      const small = await pictures.reducePicture(picture, async (form) => isFault(await outcomeFor(form)));
      const text =
        language === 'glsl' ? pictures.shaderTestOf(small) : `${small.wgsl}\n--- ${JSON.stringify(small.uniforms)}`;
      return `${text}\n--- on ${target}\n${await outcomeFor(small)}`;
    }
  }
  return undefined;
}

const kinds = Object.entries({ mutants: tryMutant, programs: tryProgram, pictures: tryPicture }).filter(
  ([name]) => (values.only ?? name) === name,
);
const [first, most] = [Number(values.seed), Number(values.count)];
const seconds = Number(values.seconds ?? (most < Infinity ? Infinity : 60));
if (!kinds.length || !Number.isInteger(first) || !(seconds > 0) || !(most > 0)) {
  console.error(
    '--seed takes a whole number, --seconds and --count positive ones, and --only mutants, programs or pictures',
  );
  process.exit(2);
}

console.log(`Fuzzing from seed ${first}`);
const end = Date.now() + 1000 * seconds;
let faults = 0;
for (let seed = first; seed < first + most && Date.now() < end && faults < MOST_FAULTS; seed++) {
  for (const [name, attempt] of kinds) {
    const failure = await attempt(seed);
    if (!failure) continue;
    faults++;
    const again = ['--seed', seed, '--count 1 --only', name, ...positionals].join(' ');
    console.log(`${failure}\n\nTo see it again: npm run fuzz -- ${again}\n`);
  }
}
await opened?.close();
console.log([`${faults} faults`, ...[...counts].sort().map(([what, number]) => `${number} ${what}`)].join('; '));
process.exitCode = Number(faults > 0);
