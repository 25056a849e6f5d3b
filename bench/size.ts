// What a page downloads: an entry with all that it imports, minified and gzipped.

import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';

export const kilobytes = (bytes: Uint8Array): number => gzipSync(bytes, { level: 9 }).length / 1000;

/** Throws if the code imports a package or a module of Node's, since a page has none. */
function bundleSize(contents: string): number {
  const { outputFiles, metafile } = buildSync({
    stdin: { contents, resolveDir: '.', sourcefile: 'dist/page.js' },
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
    metafile: true,
  });
  const foreign = Object.keys(metafile.inputs).find((path) => !path.startsWith('dist/'));
  if (foreign) throw new Error(`the bundle depends on ${foreign}`);
  return kilobytes(outputFiles[0].contents);
}

export const entrySize = (entry: 'index' | 'runtime'): number => bundleSize(`export * from './dist/${entry}.js';`);

/** A compiler from `lowbeam/core`. Takes the names under which that exports the languages and the targets. */
export const coreSize = (languages: readonly string[], targets: readonly string[]): number =>
  bundleSize(`
    import { createCompiler, ${[...languages, ...targets]} } from 'lowbeam/core';
    export const { compile, link, check } = createCompiler({ languages: [${languages}], targets: [${targets}] });`);
