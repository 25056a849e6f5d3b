import type { Plugin } from 'vite';

/** Imports a `.glsl` file as its text, less the comments and indentation that every user would download. */
export function glslText(): Plugin {
  return {
    name: 'glsl-text',
    transform(source, id) {
      if (!id.endsWith('.glsl')) return undefined;
      const text = source
        .replace(/\/\/.*|\/\*[\s\S]*?\*\//g, '')
        .replace(/^\s+/gm, '')
        .replace(/^[^#].*/gm, (line) => line.replace(/ *([=,;(){}?:*<>|&^]) */g, '$1'));
      return { code: `export default ${JSON.stringify(text)};`, map: null, moduleType: 'js' };
    },
  };
}
