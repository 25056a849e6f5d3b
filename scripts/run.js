// Runs a TypeScript script that imports from `src/`, which Node 20 cannot do by itself: node scripts/run.js SCRIPT ARGS

import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const [script] = process.argv.splice(2, 1);
// Under node_modules, so that the bundle finds the packages that it imports.
const bundle = new URL(`../node_modules/.cache/lowbeam-script-${process.pid}.mjs`, import.meta.url);
process.on('exit', () => rmSync(bundle, { force: true }));
await build({
  entryPoints: [script],
  outfile: fileURLToPath(bundle),
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  loader: { '.glsl': 'text' },
});
await import(bundle);
