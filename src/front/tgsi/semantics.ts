// What each TGSI register is to the host and to the other stage, by its semantic.

import { traitsOf } from '../../ir/built-ins.ts';
import type { Report } from '../../ir/diagnostics.ts';
import type { Declaration, Register, RegisterProgram } from '../../ir/registers.ts';
import { type Qualifiers, range } from '../../ir/types.ts';
import type { Mutable } from '../../support/mutable.ts';
import type { RegisterBinding } from '../assembly/assembly-dialect.ts';
import { builtInsIn, SIDE } from '../assembly/built-in-registers.ts';
import { registerName } from '../assembly/structure.ts';

/** The `parts` of each semantic that GLSL has a built-in for. `#` is its number, where that is not in the key. */
const VARYINGS = { FOG0: 'FogFragCoord 0 0 1', TEXCOORD: 'TexCoord[#]' };
const FRAGMENT_VALUES = {
  POSITION0: 'FragCoord',
  PCOORD0: 'PointCoord 0 1',
  PRIMID0: 'PrimitiveID 0 0 0',
  LAYER0: 'Layer 0 0 0',
  VIEWPORT_INDEX0: 'ViewportIndex 0 0 0',
};
const everyLane = (name: string): string => `${name} ${name} ${name} ${name}`;

const BUILT_INS: Record<string, Record<string, string>> = {
  'vertex OUT': {
    ...VARYINGS,
    POSITION0: 'Position',
    COLOR0: 'FrontColor',
    COLOR1: 'FrontSecondaryColor',
    BCOLOR0: 'BackColor',
    BCOLOR1: 'BackSecondaryColor',
    PSIZE0: 'PointSize _ _ _',
    CLIPVERTEX0: 'ClipVertex',
  },
  'vertex SV': {
    VERTEXID0: everyLane('VertexID'),
    INSTANCEID0: everyLane('InstanceID'),
    BASEVERTEX0: everyLane('BaseVertex'),
    BASEINSTANCE0: everyLane('BaseInstance'),
    DRAWID0: everyLane('DrawID'),
  },
  'fragment IN': {
    ...VARYINGS,
    ...FRAGMENT_VALUES,
    COLOR0: 'Color',
    COLOR1: 'SecondaryColor',
    BCOLOR0: 'BackColor',
    BCOLOR1: 'BackSecondaryColor',
    FACE0: `${SIDE} 0 0 1`,
  },
  'fragment SV': {
    ...FRAGMENT_VALUES,
    FACE0: everyLane('FrontFacing'),
    SAMPLEID0: everyLane('SampleID'),
    SAMPLEPOS0: 'SamplePosition 0 1',
    SAMPLEMASK0: everyLane('SampleMaskIn[0]'),
    HELPER_INVOCATION0: everyLane('HelperInvocation'),
  },
  'fragment OUT': { COLOR: 'FragData[#]', POSITION0: '_ _ FragDepth _', SAMPLEMASK0: 'SampleMask[0] _ _ _' },
};

/** As many as GLSL has of texture coordinates, colour outputs and clip distances. */
const MOST_ELEMENTS = 8;

export const propertyOf = ({ properties }: RegisterProgram, name: string): string | undefined =>
  properties.findLast((property) => property.startsWith(`${name} `))?.slice(name.length + 1);

export const isSet = (program: RegisterProgram, name: string): boolean => (propertyOf(program, name) ?? '0') !== '0';

function partsOf(program: RegisterProgram, file: string, name: string, number: number): string | undefined {
  const isColorOutput = program.stage === 'fragment' && file === 'OUT' && name === 'COLOR';
  if (isColorOutput && number === 0 && isSet(program, 'FS_COLOR0_WRITES_ALL_CBUFS')) return 'FragColor';
  if (name === 'CLIPDIST') {
    const enabled = Math.min(Number(propertyOf(program, 'NUM_CLIPDIST_ENABLED') ?? MOST_ELEMENTS), MOST_ELEMENTS);
    const planes = range(4).map((lane) => 4 * number + lane);
    return planes.map((plane) => (plane < enabled ? `ClipDistance[${plane}]` : '_')).join(' ');
  }
  const table = BUILT_INS[`${program.stage} ${file}`] ?? {};
  // Semantics are in capitals, so none is a property of every object.
  const numbered = number < MOST_ELEMENTS && table[name]?.includes('#') ? table[name] : undefined;
  return table[name + number] ?? numbered?.replace('#', String(number));
}

function qualifiersOf(words: readonly string[]): Mutable<Qualifiers> {
  const qualifiers: Mutable<Qualifiers> = {};
  if (words.includes('CONSTANT')) qualifiers.interpolation = 'flat';
  if (words.includes('LINEAR')) qualifiers.interpolation = 'noperspective';
  if (words.includes('CENTROID')) qualifiers.sampling = 'centroid';
  if (words.includes('SAMPLE')) qualifiers.sampling = 'sample';
  if (words.includes('INVARIANT')) qualifiers.invariant = true;
  return qualifiers;
}

/** `isKept` says which of the built-ins stay whole registers instead. */
export function bindTgsi(
  program: RegisterProgram,
  register: Register,
  declared: Declaration | undefined,
  isKept: (parts?: string) => boolean,
  report: Report,
): RegisterBinding {
  const { stage } = program;
  const { file, index } = register;
  if (file === 'CONST' || !declared) return { name: registerName(register) };
  if (stage === 'vertex' && file === 'IN') return { name: registerName(register), qualifiers: { location: index } };
  const { semantic, words = [], first, span } = declared;
  if (!semantic) return report.fail(span, `${registerName(register)} has no semantic; add one, such as GENERIC[0]`);
  const number = semantic.index + index - first;
  const name = number || /GENERIC|TEXCOORD/.test(semantic.name) ? `${semantic.name}[${number}]` : semantic.name;
  const declaration = [name, ...words].join(', ');
  const parts = partsOf(program, file, semantic.name, number);
  const isVarying = /GENERIC|TEXCOORD|COLOR|FOG/.test(name) && file === (stage === 'vertex' ? 'OUT' : 'IN');
  const qualifiers = qualifiersOf(isVarying || file === 'OUT' ? words : []);
  if (parts && !isKept(parts)) return { name, parts, qualifiers, declaration };
  if (!isVarying && !isKept())
    report.fail(span, `no other language has the ${stage} ${file} semantic ${name}; remove it, or compile to tgsi`);
  if (builtInsIn(parts).some((builtIn) => traitsOf(builtIn).role === 'color')) qualifiers.location = number;
  return { name, qualifiers, declaration, isFloat: file === 'IN' && qualifiers.interpolation !== 'flat' };
}
