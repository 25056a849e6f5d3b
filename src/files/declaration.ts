// The TypeScript declaration of an imported shader, with its uniforms by name.

import type { Reflection } from '../link/reflection.ts';
import { shapeOf } from '../runtime/words.ts';

function valueType(type: string): string {
  const { kind, rows, columns } = shapeOf(type);
  const lane = kind === 'b' ? 'boolean | number' : kind.endsWith('64') ? 'bigint | number' : 'number';
  return rows * columns === 1 ? lane : `ArrayLike<${lane}>`;
}

export function declarationOf({ uniforms }: Reflection): string {
  const members = uniforms.map(
    ({ name, type }) => `  /** ${type} */\n  ${JSON.stringify(name)}?: ${valueType(type)};\n`,
  );
  return `// Written by lowbeam from the shader of the same name.
import type { Reflection } from 'lowbeam';

export type Uniforms = ${members.length ? `{\n${members.join('')}}` : 'Record<string, never>'};

export const code: string;
export const reflection: Reflection<Uniforms>;
`;
}
