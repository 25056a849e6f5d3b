// Finds included files as the bundler would, so that its aliases and its way of installing packages hold for shaders.

import { dirname, resolve } from 'node:path';
import type { UnpluginBuildContext } from 'unplugin';
import { CompileError } from '../compiler/index.ts';
import { isFile } from '../files/identity.ts';
import { type Include, placesInPackages, placesNearby, readFirst } from '../files/read.ts';
import type { PluginOptions } from './settings.ts';

/** What Rollup and Vite add to a plugin's context. */
interface RollupResolver {
  resolve?(path: string, importer: string): Promise<{ id: string } | null>;
}

async function askBundler(context: UnpluginBuildContext, path: string, from: string): Promise<string | undefined> {
  const native = context.getNativeBuildContext?.();
  if (native?.framework === 'esbuild')
    return (await native.build.resolve(path, { kind: 'import-statement', resolveDir: dirname(from) })).path;
  if (native?.framework === 'webpack') {
    const resolved = await native.loaderContext?.getResolve({})(dirname(from), path);
    return resolved || undefined;
  }
  return (await (context as RollupResolver).resolve?.(path, from))?.id.split('?')[0];
}

/** `#include <common>` must not become the script of a package of that name. */
const SCRIPT = /\.([cm]?[jt]sx?|json)$/i;

/**
 * Runs `compile` with a way to find includes. A compile cannot wait and a bundler answers later, so the compile runs
 * again whenever it has asked for a path that only the bundler could know.
 */
export async function withIncludes<Result>(
  context: UnpluginBuildContext,
  settings: PluginOptions,
  watch: (path: string) => void,
  compile: (include: Include) => Result,
): Promise<Result> {
  /** By path and including file: where to look. */
  const answers = new Map<string, string[]>();
  const questions = new Map<string, [path: string, from: string]>();
  const search: Include = (path, from = '.') => {
    const nearby = readFirst(placesNearby(path, from, settings.includeFolders ?? []));
    const key = JSON.stringify([path, from]);
    if (!nearby && !answers.has(key)) questions.set(key, [path, resolve(from)]);
    return nearby ?? readFirst(answers.get(key) ?? []);
  };
  const include: Include = (path, from) => {
    const found = (settings.include ?? search)(path, from);
    if (found && isFile(found.fileName)) watch(found.fileName);
    return found;
  };
  for (; ; questions.clear()) {
    try {
      const result = compile(include);
      if (!questions.size) return result;
    } catch (error) {
      if (!questions.size || !(error instanceof CompileError)) throw error;
    }
    for (const [key, [path, from]] of questions) {
      // Some bundlers throw for what they cannot find, or for what a package's `exports` leave out.
      const resolved = await askBundler(context, path, from).catch(() => undefined);
      answers.set(key, [...(resolved && !SCRIPT.test(resolved) ? [resolved] : []), ...placesInPackages(path, from)]);
    }
  }
}
