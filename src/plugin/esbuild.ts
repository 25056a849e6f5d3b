// `lowbeam/esbuild`: the plugin for esbuild.

import { type PluginOptions, plugin } from './plugin.ts';

export type { PluginOptions };

const lowbeam: (options: PluginOptions) => ReturnType<typeof plugin.esbuild> = plugin.esbuild;

export default lowbeam;
