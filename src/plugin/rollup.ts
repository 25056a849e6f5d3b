// `lowbeam/rollup`: the plugin for Rollup.

import { type PluginOptions, plugin } from './plugin.ts';

export type { PluginOptions };

const lowbeam: (options: PluginOptions) => ReturnType<typeof plugin.rollup> = plugin.rollup;

export default lowbeam;
