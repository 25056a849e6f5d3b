// Runs a TypeScript script that imports from `src/`, which Node 20 cannot do by itself: node scripts/run.js SCRIPT ARGS

import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

async function importTypeScript(path, role, plugins = []) {
  // Under node_modules, so that the bundle finds the packages that it imports.
  const bundle = new URL(`../node_modules/.cache/lowbeam-${role}-${process.pid}.mjs`, import.meta.url);
  process.on('exit', () => rmSync(bundle, { force: true }));
  await build({
    entryPoints: [path],
    outfile: fileURLToPath(bundle),
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    plugins,
  });
  return import(bundle);
}

const [script] = process.argv.splice(2, 1);
const pluginPath = fileURLToPath(new URL('routines/plugin.ts', import.meta.url));
const { routinesEsbuildPlugin } = await importTypeScript(pluginPath, 'plugin');
await importTypeScript(script, 'script', [routinesEsbuildPlugin]);
