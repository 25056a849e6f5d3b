// Reads the sections of a `.shader_test` file, the format of the piglit test suite.

import type { Source } from '../../api/options.ts';
import { numericTypeNamed } from '../../front/opengl/numeric-types.ts';
import { bitsToDouble, bitsToFloat } from '../../ir/ieee.ts';
import type { Stage } from '../../ir/module.ts';
import { fit, type Lane } from '../../ir/operation.ts';
import type { ScalarKind } from '../../ir/scalars.ts';
import { isReal, isWide } from '../../ir/scalars.ts';
import type { NumericType } from '../../ir/types.ts';
import { halfToFloat } from '../../support/halves.ts';
import { ExecutionError } from '../error.ts';

/** A test may spell `mat2` as `mat2x2`. */
export const readType = (name: string): NumericType | undefined => numericTypeNamed(name.replace(/(\d)x\1/, '$1'));

export interface Line {
  /** In the file, from 1. */
  number: number;
  text: string;
}

export interface ShaderTest {
  width: number;
  height: number;
  sources: Source[];
  /** The rows of each attribute, under `name/column`. */
  vertexData: Map<string, Lane[][]>;
  commands: Line[];
}

interface Section {
  name: string;
  /** The line of its heading. */
  start: number;
  lines: string[];
}

/** What OpenGL does in place of a stage that a test leaves out. */
const FIXED_FUNCTION = {
  glsl: {
    vertex: 'void main() { gl_Position = ftransform(); gl_FrontColor = gl_Color; gl_TexCoord[0] = gl_MultiTexCoord0; }',
    fragment: 'void main() { gl_FragColor = gl_Color; }',
  },
  arb: {
    vertex: `!!ARBvp1.0
      OPTION ARB_position_invariant;
      MOV result.color, vertex.color;
      MOV result.texcoord[0], vertex.texcoord[0];
      MOV result.texcoord[1], vertex.texcoord[1];
      END`,
    fragment: '!!ARBfp1.0\nMOV result.color, fragment.color;\nEND',
  },
};

/** A number as the format spells it: with `0x`, a real is given by its bits. Whatever follows it is ignored. */
export function parseScalar(word: string, scalar: ScalarKind): Lane {
  const [, sign, digits] = /^([-+]?)(0x[\da-f]+|\d+)/i.exec(word) ?? [];
  if (isReal(scalar) && !/^0x/i.test(digits ?? '')) {
    const value = Number.parseFloat(word.replace(/inf/i, 'Infinity'));
    if (!Number.isNaN(value) || /nan/i.test(word)) return fit[scalar](value);
  }
  if (!digits) throw new ExecutionError(`'${word}' is not a number`);
  const integer = sign === '-' ? -BigInt(digits) : BigInt(digits);
  const word32 = Number(BigInt.asUintN(32, integer));
  if (scalar === 'float16') return halfToFloat(word32);
  if (isReal(scalar)) return scalar === 'float' ? bitsToFloat(word32) : bitsToDouble(integer);
  return fit[scalar](isWide(scalar) ? integer : word32);
}

function splitSections(text: string): Section[] {
  const sections: Section[] = [];
  text.split(/\r\n?|\n/).forEach((line, index) => {
    const [, name] = /^\uFEFF?\[([^\]]*)\]/.exec(line) ?? [];
    if (name !== undefined) sections.push({ name, start: index + 1, lines: [] });
    else sections.at(-1)?.lines.push(line);
  });
  return sections;
}

function linesOf(sections: readonly Section[], wanted: string): Line[] {
  return sections
    .filter(({ name }) => name === wanted)
    .flatMap(({ start, lines }) => lines.map((text, index) => ({ number: start + index + 1, text: text.trim() })))
    .filter(({ text }) => text && !text.startsWith('#'));
}

/** A heading is `name/type/count`, or `name/type/glslType/column` for a column of a matrix. */
function parseVertexData(lines: readonly Line[]): ShaderTest['vertexData'] {
  const [headings = [], ...rows] = lines.map(({ text }) => text.replace(/#.*/, '').trim().split(/\s+/));
  const data: ShaderTest['vertexData'] = new Map();
  let start = 0;
  for (const heading of headings) {
    const [name, kind = '', shape = '', column = 0] = heading.split('/');
    const scalar = readType(kind)?.scalar;
    const count = readType(shape)?.rows ?? Number(shape);
    if (!scalar || !count) throw new ExecutionError(`'${heading}' is not a column; write one as name/float/3`);
    const values = rows.map((row) => row.slice(start, start + count).map((word) => parseScalar(word, scalar)));
    data.set(`${name}/${column}`, values);
    start += count;
  }
  return data;
}

/**
 * Blank lines stand for the text before the section, so that a message gives the line in the file, unless the
 * shader itself asks for its line.
 */
function sourceOf({ name, start, lines }: Section, version: string): Source | undefined {
  if (['require', 'test', 'vertex data'].includes(name)) return undefined;
  const [, stage, kind] = /^(vertex|fragment) (shader|program|shader passthrough)$/.exec(name) ?? [];
  if (!stage) throw new ExecutionError(`line ${start}: the section [${name}] is not supported`);
  const input = Number.parseInt(version, 10) >= 130 ? 'in' : 'attribute';
  const body = kind.endsWith('passthrough')
    ? `${input} vec4 piglit_vertex; void main() { gl_Position = piglit_vertex; }`
    : lines.join('\n');
  const language = kind === 'program' ? 'arb' : 'glsl';
  // The header goes on the first line, where GLSL ES and ARB assembly want it.
  const own = /^[ \t]*(#[ \t]*version\b.*|!!ARB[vf]p1\.0)/m.exec(body)?.[0] ?? '';
  const header = own.trim() || (language === 'arb' ? `!!ARB${stage[0]}p1.0` : `#version ${version}`);
  const source = body.includes('__LINE__')
    ? `${own ? '' : `${header}\n`}${body}`
    : header + '\n'.repeat(start) + body.replace(own, '');
  return { source, stage: stage as Stage, language };
}

export function parseShaderTest(text: string): ShaderTest {
  const sections = splitSections(text);
  const requirements = linesOf(sections, 'require')
    .map((line) => line.text)
    .join('\n');
  const [, es, major = '1', minor = '10'] = /^GLSL( ES)?\s*>=\s*(\d)\.(\d+)/m.exec(requirements) ?? [];
  const number = major + minor.padEnd(2, '0');
  const [, width = 250, height = 250] = /^SIZE\s+(\d{1,4})\s+(\d{1,4})\b/m.exec(requirements) ?? [];
  const sources = sections.flatMap((section) => sourceOf(section, es && major > '1' ? `${number} es` : number) ?? []);
  const commands = linesOf(sections, 'test');
  if (sources.length === 0) throw new ExecutionError('the test has no shader; add a [fragment shader] section');
  if (commands.some((command) => command.text.startsWith('draw'))) {
    const language = sources[0].language === 'arb' ? 'arb' : 'glsl';
    for (const stage of ['vertex', 'fragment'] as const) {
      if (sources.some((source) => source.stage === stage)) continue;
      sources.push({ source: FIXED_FUNCTION[language][stage], stage, language });
    }
  }
  const vertexData = parseVertexData(linesOf(sections, 'vertex data'));
  return { width: Number(width), height: Number(height), sources, vertexData, commands };
}
