// Writes a vertex stage that covers the picture and feeds whatever inputs a fragment stage declares.

import type { Reflection } from '../../src/compiler/index.ts';
import { parseTypeName } from '../../src/runtime/encode-lanes.ts';
import type { Dialect } from './dialect.ts';

interface Varying {
  readonly name: string;
  readonly type: string;
  readonly location: number;
  readonly interpolation: string;
  /** The arguments of its constructor, in terms of `unitCorner`. */
  readonly value: string;
}

function valueFor(name: string, type: string): string {
  if (/colou?r|tint/i.test(name)) return '1';
  return ['unitCorner.x', 'unitCorner', 'unitCorner, 0', 'unitCorner, 0, 1'][parseTypeName(type).rows - 1];
}

/** Arrays, structs and blocks are left for the user to add, whom the linker then tells. */
const varyingsOf = ({ varyings = [], ports = [] }: Partial<Reflection>): Varying[] =>
  varyings
    .filter(({ name, type }) => /^(?!gl_)\w+$/.test(name) && !/mat|\[/.test(type))
    .map((varying) => ({
      ...varying,
      interpolation: ports.find(({ name }) => name === varying.name)?.interpolation ?? 'smooth',
      value: parseTypeName(varying.type).kind === 'f' ? valueFor(varying.name, varying.type) : '0',
    }));

// The stage's own names are long, so that no input is likely to have one.
const HEADING = '// Covers the picture. `unitCorner` runs from 0 to 1. Edit this to make it your own.';

function inWgsl(varyings: readonly Varying[]): string {
  const modes: Record<string, string> = { flat: '@interpolate(flat) ', noperspective: '@interpolate(linear) ' };
  const fields = varyings.map(
    ({ name, type, location, interpolation }) =>
      `  @location(${location}) ${modes[interpolation] ?? ''}${name}: ${type},\n`,
  );
  const values = varyings.map(({ type, value }) => `, ${type}(${value})`);
  return `${HEADING}

struct Outputs {
  @builtin(position) clipPosition: vec4f,
${fields.join('')}}

@vertex
fn cover(@location(0) squareCorner: vec2f) -> Outputs {
  let unitCorner = 0.5 * squareCorner + 0.5;
  return Outputs(vec4f(squareCorner, 0, 1)${values.join('')});
}
`;
}

function inGlsl(varyings: readonly Varying[], source: string, { language }: Dialect): string {
  const hasLocations = language === 'vulkan' || /\blocation\s*=[^;]*\bin\b/.test(source);
  const place = (location: number): string => (hasLocations ? `layout(location = ${location}) ` : '');
  const usesLegacy = language === 'assembly' || /\bgl_(TexCoord|Color)\b/.test(source);
  const version = hasLocations ? (usesLegacy ? '450 compatibility' : '450') : '130';
  const declarations = varyings.map(
    ({ name, type, location, interpolation }) =>
      `${place(location)}${interpolation === 'smooth' ? '' : `${interpolation} `}out ${type} ${name};\n`,
  );
  const stores = varyings.map(({ name, type, value }) => `  ${name} = ${type}(${value});\n`);
  if (usesLegacy) stores.push('  gl_TexCoord[0] = vec4(unitCorner, 0, 1);\n  gl_FrontColor = vec4(1);\n');
  return `#version ${version}
${HEADING}

${place(0)}in vec2 squareCorner;
${declarations.join('')}
void main() {
  vec2 unitCorner = 0.5 * squareCorner + 0.5;
${stores.join('')}  gl_Position = vec4(squareCorner, 0, 1);
}
`;
}

/** `fragment` is the reflection of `source` by itself. */
export function writeVertexStage(source: string, dialect: Dialect, fragment: Partial<Reflection>): string {
  const varyings = varyingsOf(fragment);
  return dialect.language === 'wgsl' ? inWgsl(varyings) : inGlsl(varyings, source, dialect);
}
