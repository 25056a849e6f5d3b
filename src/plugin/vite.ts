// `lowbeam/vite`: the plugin for Vite.

import { type PluginOptions, plugin } from './plugin.ts';

export type { PluginOptions };

const lowbeam: (options: PluginOptions) => ReturnType<typeof plugin.vite> = plugin.vite;

export default lowbeam;
