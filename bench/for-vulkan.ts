// Edits an OpenGL fragment shader into Vulkan's GLSL, which is all that the peers read. It takes preprocessed text, and
// leaves the arithmetic alone. The result is only ever timed, so it need not draw the same picture.

interface Sampler {
  readonly name: string;
  /** What follows `sampler` in the name of its type, such as `2DShadow`. */
  readonly shape: string;
}

const SAMPLER = /\bsampler([123]D\w*|Cube\w*)\s+(\w+)(\s*\[\s*\d+\s*\])?/;
const UNIFORM = /^\s*(?:layout\s*\([^)]*\))?\s*uniform\s+([^;{]*[;{])/gm;
const PORT = /^\s*((?:flat\s+|centroid\s+)*)(in|out)\s+(\w+\s*\{|\w+\s+\w+\s*(?:\[\s*\d+\s*\])?\s*;)/gm;

/** The texture and the sampler that stand for a combined one. */
function declarationsOf({ name, shape }: Sampler): string[] {
  const dimension = shape.replace('Shadow', '');
  return [`texture${dimension} ${name}Image`, `sampler${dimension === shape ? '' : 'Shadow'} ${name}Filter`];
}

/** A lookup combines the two again, and any other call is given both. Tint has no arrays of them, so an index is dropped. */
function separateUses(text: string, { name, shape }: Sampler): string {
  const use = new RegExp(`(\\btex(?:ture|el)\\w*\\s*\\(\\s*)?\\b${name}\\b(?:\\s*\\[[^\\]]*\\])?`, 'g');
  const pair = `${name}Image, ${name}Filter`;
  return text.replace(use, (_, lookup?: string) => (lookup ? `${lookup}sampler${shape}(${pair})` : pair));
}

/** Gives each resource a binding, and each loose uniform a block around it. */
function bindResources(text: string): string {
  const samplers = new Map<string, Sampler>();
  const separate = (shape: string, name: string): string[] => {
    samplers.set(name, { name, shape });
    return declarationsOf({ name, shape });
  };
  let binding = 0;
  const bound = (declaration: string): string => `layout(binding = ${binding++}) uniform ${declaration}`;
  const declared = text
    .replace(UNIFORM, (_, declaration: string) => {
      const sampler = SAMPLER.exec(declaration);
      if (!sampler) return bound(declaration.endsWith('{') ? declaration : `Block${binding} { ${declaration} };`);
      return separate(sampler[1], sampler[2])
        .map((part) => bound(`${part};`))
        .join(' ');
    })
    // Those that are left are parameters.
    .replace(new RegExp(SAMPLER, 'g'), (_, shape: string, name: string) => separate(shape, name).join(', '));
  return [...samplers.values()].reduce(separateUses, declared);
}

/** Leaves room after each input for a matrix or a short array, and more after a block. */
function locatePorts(text: string): string {
  const next = { in: 0, out: 0 };
  return text.replace(PORT, (_, qualifiers: string, direction: 'in' | 'out', declaration: string) => {
    const location = next[direction];
    next[direction] += direction === 'out' ? 1 : declaration.endsWith('{') ? 16 : 4;
    return `layout(location = ${location}) ${qualifiers}${direction} ${declaration}`;
  });
}

export function forVulkan(source: string): string {
  const body = source
    .replace(/^\s*#\s*(version|extension).*/gm, '')
    .replaceAll(/\bvarying\b/g, 'in')
    .replaceAll('gl_FragColor', 'fragmentColor');
  const output = source.includes('gl_FragColor') ? 'out vec4 fragmentColor;\n' : '';
  return `#version 450\n${locatePorts(bindResources(output + body))}`;
}
