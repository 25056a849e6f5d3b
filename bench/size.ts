// What a page downloads: an entry with all that it imports, minified and gzipped.

import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';

export const kilobytes = (bytes: Uint8Array): number => gzipSync(bytes, { level: 9 }).length / 1000;

/** Throws if the entry imports a package or a module of Node's, since there is none to resolve. */
export function entrySize(entry: 'index' | 'runtime'): number {
  const { outputFiles, metafile } = buildSync({
    entryPoints: [`dist/${entry}.js`],
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
    metafile: true,
  });
  const foreign = Object.keys(metafile.inputs).find((path) => !path.startsWith('dist/'));
  if (foreign) throw new Error(`${entry} depends on ${foreign}`);
  return kilobytes(outputFiles[0].contents);
}
