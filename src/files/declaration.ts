// The TypeScript declaration of an imported shader, with its uniforms by name.

import type { Reflection } from '../api/reflection.ts';
import type { Stage } from '../ir/module.ts';
import { parseTypeName } from '../runtime/encode-lanes.ts';

/** An object type with no members would accept any name. */
const NO_MEMBERS = "  ''?: never;\n";

function laneType(type: string): string {
  const { kind } = parseTypeName(type);
  return kind === 'b' ? 'boolean | number' : kind.endsWith('64') ? 'bigint | number' : 'number';
}

function valueType(type: string): string {
  const { rows, columns } = parseTypeName(type);
  return rows * columns === 1 ? laneType(type) : `ArrayLike<${laneType(type)}> | MathObject`;
}

const typeOfKey = (key: string): string => `Uniforms[${JSON.stringify(key)}]`;

/** The type of each array and struct that the leaves lie in, in terms of the keys one step further down. */
function aggregateTypes(leaves: readonly { name: string; type: string }[]): [name: string, type: string][] {
  const arrays = new Map<string, string>();
  const structs = new Map<string, Set<string>>();
  for (const { name, type } of leaves) {
    for (const { 0: step, 1: member, index } of name.matchAll(/\.([^.[]+)|\[0\]/g)) {
      const outer = name.slice(0, index);
      const inner = typeOfKey(outer + step);
      if (member) structs.set(outer, (structs.get(outer) ?? new Set<string>()).add(`${member}?: ${inner}`));
      else
        arrays.set(outer, `ArrayLike<${inner}>${name.includes('.', index) ? '' : ` | ArrayLike<${laneType(type)}>`}`);
    }
  }
  // TGSI's `CONST[1]` can be both a register and a buffer.
  for (const { name } of leaves) arrays.delete(name);
  return [
    ...arrays,
    ...Array.from(structs, ([name, members]): [string, string] => [name, `{ ${[...members].join('; ')} }`]),
  ];
}

/** The types that a WebGPU host passes to a pipeline, so that a misspelt name fails the type check. */
function pipelineTypes({ entryPoints, overrides = [] }: Reflection): string {
  if (!entryPoints) return '';
  const names = entryPoints.map(({ name }) => JSON.stringify(name)).join(' | ') || 'never';
  // A pipeline sets an override by its id, if it has one.
  const constants = overrides
    .filter(({ fixed }) => !fixed)
    .map(({ name, type, id }) => `  /** ${name}: ${type} */\n  ${JSON.stringify(`${id ?? name}`)}?: number;\n`);
  return `export type EntryPoint = ${names};\n\nexport type Constants = {\n${constants.join('') || NO_MEMBERS}};\n\n`;
}

/** `stages` are those that the file itself gives. */
export function declarationOf(reflection: Reflection, stages: readonly Stage[]): string {
  const { uniforms, samplers } = reflection;
  const member = (name: string, type: string, value: string): string =>
    `  /** ${type} */\n  ${JSON.stringify(name)}?: ${value};\n`;
  const members = [
    ...uniforms.map(({ name, type }) => member(name, type, valueType(type))),
    ...samplers.map(({ name, type }) => member(name, `The texture unit of a ${type}, in WebGL`, 'number')),
    ...aggregateTypes([...uniforms, ...samplers.map(({ name }) => ({ name, type: 'int' }))]).map(([name, type]) =>
      member(name, 'All its parts at once', type),
    ),
  ];
  const shaders = stages.map((stage) => `${stage}: { code: string }`);
  return `// Written by lowbeam from the shader of the same name.
import type { Reflection } from 'lowbeam';

export type MathObject = { x: number; y: number } | { r: number; g: number; b: number } | { toArray(): ArrayLike<number> };

export type Uniforms = {
${members.join('') || NO_MEMBERS}};

${pipelineTypes(reflection)}export const code: string;
${shaders.map((shader) => `export const ${shader};\n`).join('')}export const reflection: Reflection<Uniforms>;
declare const shader: { code: string; ${shaders.join('; ')}; reflection: Reflection<Uniforms> };
export default shader;
`;
}
