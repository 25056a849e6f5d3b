// The TypeScript declaration of an imported shader, with its uniforms by name.

import type { Reflection } from '../link/reflection.ts';
import { shapeOf } from '../runtime/words.ts';

function valueType(type: string): string {
  const { kind, rows, columns } = shapeOf(type);
  const lane = kind === 'b' ? 'boolean | number' : kind.endsWith('64') ? 'bigint | number' : 'number';
  return rows * columns === 1 ? lane : `ArrayLike<${lane}>`;
}

export function declarationOf({ uniforms, samplers }: Reflection): string {
  const member = (name: string, type: string, value: string): string =>
    `  /** ${type} */\n  ${JSON.stringify(name)}?: ${value};\n`;
  const members = [
    ...uniforms.map(({ name, type }) => member(name, type, valueType(type))),
    ...samplers.map(({ name, type }) => member(name, `The texture unit of a ${type}, in WebGL`, 'number')),
  ];
  // An object type with no members would accept any name.
  return `// Written by lowbeam from the shader of the same name.
import type { Reflection } from 'lowbeam';

export type Uniforms = {
${members.join('') || "  ''?: never;\n"}};

export const code: string;
export const reflection: Reflection<Uniforms>;
declare const shader: { code: string; reflection: Reflection<Uniforms> };
export default shader;
`;
}
