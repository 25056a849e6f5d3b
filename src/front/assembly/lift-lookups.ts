// Lifts the opcodes that read textures, and those that interpolate an input again. Each gives all four lanes.

import type { Intrinsic } from '../../ir/intrinsic.ts';
import * as intrinsics from '../../ir/intrinsics.ts';
import type { Node, TextureAction, TextureOperands } from '../../ir/module.ts';
import type { Instruction, Operand, Register } from '../../ir/registers.ts';
import type { ScalarKind } from '../../ir/scalars.ts';
import {
  coordinateCount,
  type Dimension,
  floatType,
  hasLevels,
  intType,
  isFiltered,
  numericType,
  range,
  type TextureType,
  type Type,
  textureType,
  vec4Type,
} from '../../ir/types.ts';
import { registersOf } from './declared-registers.ts';
import { type LaneValue, splitLanes } from './lane-values.ts';
import type { LiftContext } from './lift-context.ts';

export const TEXTURE_TARGET = /^(BUFFER|(SHADOW)?([12]D(_ARRAY)?|CUBE(_?ARRAY)?|RECT)|3D|2D(_ARRAY)?_MSAA)$/;

const DIMENSIONS: [RegExp, Dimension][] = [
  [/MSAA/, '2DMS'],
  [/RECT/, '2DRect'],
  [/CUBE/, 'Cube'],
  [/BUFFER/, 'Buffer'],
  [/1D/, '1D'],
  [/3D/, '3D'],
];

const viewOf = ({ declarations }: LiftContext, index: number): string[] =>
  declarations.find({ file: 'SVIEW', index })?.words ?? [];

function typeOf(target: string, texel = ''): TextureType {
  return textureType({
    kind: 'sampler',
    scalar: texel === 'SINT' ? 'int' : texel === 'UINT' ? 'uint' : 'float',
    dimension: DIMENSIONS.find(([pattern]) => pattern.test(target))?.[1] ?? '2D',
    arrayed: target.includes('ARRAY'),
    shadow: target.startsWith('SHADOW'),
  });
}

const isQuery = (opcode: string): boolean => /^(TXQS?|LODQ)$/.test(opcode);

/** A query need not say whether its texture is a shadow map, so a lookup of the same unit has the last word. */
function samplerOf(context: LiftContext, unit: number, { opcode, texture, span }: Instruction): Node {
  const { samplers, variables, language, program, report } = context;
  const wanted = texture?.target as string;
  let sampler = samplers.get(unit);
  if (!sampler) {
    const isLookup = (other: Instruction): boolean =>
      !!other.texture && !isQuery(other.opcode) && other.sources.at(-1)?.index === unit;
    const target = (isQuery(opcode) && program.instructions.find(isLookup)?.texture?.target) || wanted;
    sampler = variables.add(
      {
        name: language.samplerName(unit),
        type: typeOf(target, viewOf(context, unit)[1]),
        storage: 'uniform',
        qualifiers: { binding: unit },
      },
      { file: 'SAMP', index: unit },
    );
    samplers.set(unit, sampler);
  }
  const [have, want] = [sampler.type as TextureType, typeOf(wanted)];
  if (
    have.dimension !== want.dimension ||
    have.arrayed !== want.arrayed ||
    (have.shadow !== want.shadow && !isQuery(opcode))
  )
    report.fail(span, `${language.samplerName(unit)} is also used as a ${have.name}; give ${wanted} a unit of its own`);
  return sampler;
}

function lookUpIn(context: LiftContext, instruction: Instruction, sampler: Node): LaneValue[] {
  const { b, registers, report, program, language } = context;
  const { opcode, sources, texture, span } = instruction;
  const type = sampler.type as TextureType;
  const { dimension, arrayed, shadow, scalar } = type;
  const count = coordinateCount(type);
  const places = count + Number(arrayed);
  const read = (source: Operand, lanes: number[], kind: ScalarKind = 'float'): Node =>
    registers.value(registers.operand(source, lanes, kind), kind);
  /** The lanes of the first two sources count as one row of eight. */
  const extra = (lane: number): Node => read(sources[lane >> 2], [lane & 3]);
  const [offset] = texture?.offsets?.map((source) => read(source, range(count), 'int')) ?? [];
  const emit = (action: TextureAction, result: Type, operands: Partial<TextureOperands> = {}): LaneValue[] =>
    splitLanes(b.texture(action, result, { sampler, ...operands }));
  const zero = b.zero(intType);
  const padded = (lanes: LaneValue[]): LaneValue[] => range(4).map((lane) => lanes[lane] ?? splitLanes(zero)[0]);
  const texel = numericType(scalar, 4);
  const refuse = (): never =>
    report.fail(span, `${opcode} cannot be used with the target ${texture?.target}; use another opcode or target`);

  if (opcode === 'TXQS') return dimension === '2DMS' ? padded(emit('samples', intType)) : refuse();
  if (opcode === 'TXQ') {
    const lod = hasLevels(type) ? read(sources[0], [0], 'int') : undefined;
    const size = padded(emit('size', numericType('int', places - Number(dimension === 'Cube')), { lod }));
    return hasLevels(type) ? [...size.slice(0, 3), ...emit('levels', intType)] : size;
  }
  if (opcode.startsWith('TXF')) {
    if (shadow || dimension === 'Cube') refuse();
    const last = opcode === 'TXF' ? read(sources[0], [3], 'int') : zero;
    const level = hasLevels(type) ? { lod: last } : dimension === '2DMS' ? { sampleIndex: last } : {};
    return emit('fetch', texel, { coordinate: read(sources[0], range(places), 'int'), ...level, offset });
  }
  if (!isFiltered(type)) refuse();
  if (opcode === 'LODQ') {
    if (!hasLevels(type) || program.stage !== 'fragment') refuse();
    return padded(emit('queryLod', numericType('float', 2), { coordinate: read(sources[0], range(count)) }));
  }
  const referenceLane = Math.max(places, 2);
  const lanesTaken = shadow ? referenceLane + 1 : places;
  const hasSecond = /2$|TG4/.test(opcode);
  if (lanesTaken > (hasSecond ? 5 : /^TX[PBL]$/.test(opcode) ? 3 : 4)) refuse();
  const operands: Partial<TextureOperands> = {
    coordinate: read(sources[0], range(places)),
    shadowReference: shadow ? extra(referenceLane) : undefined,
    offset,
  };
  if (opcode === 'TG4') {
    if (dimension !== 'Cube' && count !== 2) refuse();
    const component = shadow ? undefined : read(sources[1], [0], 'int');
    if (component && component.kind !== 'constant') report.fail(span, 'the channel to gather must be an immediate');
    return emit('gather', texel, { ...operands, component });
  }
  // Dividing a direction by w would only matter for a negative w, and ARB_fragment_program leaves it undivided.
  if (opcode === 'TXP' && dimension !== 'Cube') operands.projector = arrayed ? refuse() : extra(3);
  if (opcode === 'TXD') [operands.gradientX, operands.gradientY] = [1, 2].map((at) => read(sources[at], range(count)));
  const level = hasSecond ? Math.max(lanesTaken, 4) : 3;
  if (hasLevels(type) && opcode.startsWith('TXB') && program.stage === 'fragment') operands.bias = extra(level);
  if (hasLevels(type) && /^TXL|LZ/.test(opcode)) operands.lod = opcode === 'TEX_LZ' ? b.zero(floatType) : extra(level);
  // Which lanes a comparison fills is the texture's own state, which only a program that keeps its registers can follow.
  if (!shadow || language.keepsRegisters) return emit('sample', texel, operands);
  const [comparison] = emit('sample', floatType, operands);
  return [comparison, comparison, comparison, ...splitLanes(b.literal(floatType, 1))];
}

/** No target can index every sampler, so an indexed lookup reads each one that it could mean. */
export function lookUp(context: LiftContext, instruction: Instruction): readonly LaneValue[] {
  const { declarations, registers } = context;
  const { sources, texture, span } = instruction;
  const unit = sources.at(-1) as Operand;
  const from = (index: number): LaneValue[] => lookUpIn(context, instruction, samplerOf(context, index, instruction));
  declarations.require(unit, span);
  if (!unit.indirect) return from(unit.index);
  const fits = ({ file, index }: Register): boolean =>
    file === 'SAMP' && (index === unit.index || (viewOf(context, index)[0] ?? texture?.target) === texture?.target);
  const units = Array.from(declarations.registers.values(), ({ register }) => register).filter(fits);
  return registers.choose(registers.indexOf(unit) as Node, new Map(units.map(({ index }) => [index, from(index)])));
}

const INTERPOLATIONS: Readonly<Record<string, Intrinsic>> = {
  INTERP_CENTROID: intrinsics.interpolateAtCentroid,
  INTERP_SAMPLE: intrinsics.interpolateAtSample,
  INTERP_OFFSET: intrinsics.interpolateAtOffset,
};

export function interpolate(
  context: LiftContext,
  { opcode, sources: [input, where], span }: Instruction,
): readonly LaneValue[] {
  const { b, declarations, variables, registers, report, program } = context;
  const kind = opcode === 'INTERP_SAMPLE' ? 'int' : 'float';
  const intrinsic = INTERPOLATIONS[opcode];
  const place = where ? [registers.value(registers.operand(where, kind === 'int' ? [0] : [0, 1], kind), kind)] : [];
  const from = (register: Register): LaneValue[] => {
    declarations.require(register, span);
    const reference = register.file === 'IN' && program.stage === 'fragment' && variables.external(register)?.reference;
    if (!reference || reference.type !== vec4Type)
      return report.fail(span, `${opcode} needs an interpolated input of a fragment shader as its first source`);
    const value = b.swizzle(b.intrinsic(intrinsic, vec4Type, [reference, ...place]), input.swizzle);
    const magnitude = input.absolute ? b.abs(value) : value;
    return splitLanes(input.negate ? b.negate(magnitude) : magnitude);
  };
  const extent = input.indirect && declarations.extent(input);
  if (!extent) return from(input);
  const choices = new Map(registersOf(extent).map((register) => [register.index, from(register)]));
  return registers.choose(registers.indexOf(input) as Node, choices);
}
