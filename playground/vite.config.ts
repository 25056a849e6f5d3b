import { build, defineConfig, type Plugin, type Rolldown } from 'vite';
import { routinesPlugin } from '../scripts/routines/plugin.ts';

/** The page that a user downloads carries its own code, so the playground needs that code as text. */
const bundledPlugin: Plugin = {
  name: 'bundled',
  enforce: 'pre',
  async load(id) {
    if (!id.endsWith('?bundled')) return undefined;
    const lib = { entry: id.replace('?bundled', ''), name: 'lowbeam', formats: ['iife' as const] };
    const built = await build({ configFile: false, logLevel: 'error', build: { write: false, lib } });
    return `export default ${JSON.stringify((built as Rolldown.RolldownOutput[])[0].output[0].code)};`;
  },
};

export default defineConfig({
  base: './',
  plugins: [routinesPlugin, bundledPlugin],
  worker: { format: 'es', plugins: () => [routinesPlugin] },
  build: { chunkSizeWarningLimit: 1200 },
});
