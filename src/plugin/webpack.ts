// `lowbeam/webpack`: the plugin for webpack.

import { type PluginOptions, plugin } from './plugin.ts';

export type { PluginOptions };

const lowbeam: (options: PluginOptions) => ReturnType<typeof plugin.webpack> = plugin.webpack;

export default lowbeam;
