// Reads emitted TGSI or ARB assembly back, or takes a listing's slots, and feeds it as a driver would: with the constant registers
// that `encodeUniforms` makes, and with attributes and samplers where the reflection puts them.

import type { Source } from '../../api/options.ts';
import type { Reflection } from '../../api/reflection.ts';
import type { Listing } from '../../back/registers/radeon/listing.ts';
import { FIRST_VARYING } from '../../back/registers/select/built-in-slots.ts';
import { CLIP_POSITION } from '../../back/registers/supply-window-position.ts';
import { sourceRegisterOf } from '../../ir/assembly.ts';
import { bitsToFloat, floatToBits } from '../../ir/ieee.ts';
import type { Module, Stage } from '../../ir/module.ts';
import type { ScalarKind } from '../../ir/scalars.ts';
import { isReal, isWide, promotedKind } from '../../ir/scalars.ts';
import { isTexture, range } from '../../ir/types.ts';
import type { Storage, Variable } from '../../ir/variable.ts';
import { isSystemValue, varyingsOf } from '../../link/link-varyings.ts';
import type { Machine } from '../../targets/profile.ts';
import type { Interpreter, InterpreterOptions } from '../interpreter/interpreter.ts';
import { scalarsOf } from '../interpreter/scalars.ts';
import { translateListing } from '../listing/translate.ts';
import { type Scalar, toList } from './bindings.ts';
import { type Executable, startStages } from './executable.ts';
import { readBack } from './read-back.ts';
import { attributeLocations, describeProgram, encode } from './reflected.ts';

/** Registers hold bits, and the variable that stands for one holds floats or ints. */
const lanesFor = ({ type }: Variable, words: readonly number[]): number[] =>
  scalarsOf(type).map((scalar, index) => (scalar === 'float' ? bitsToFloat(words[index] ?? 0) : (words[index] ?? 0)));

const numberIn = (name: string): number => Number(/(\d+)\]$/.exec(name)?.[1]);

/** The constant registers behind a uniform. ARB's parameters go by their own numbers, and TGSI's by the register's. */
function registersOf({ name, elementNames, type }: Variable, first: number, isArb: boolean): number[] {
  if (isArb) return (elementNames ?? [name]).map(numberIn);
  return range(scalarsOf(type).length / 4).map((offset) => first + offset);
}

function clipPositionIn(module: Module, { varyings }: Reflection): Variable | undefined {
  const listed = varyings?.find(({ name }) => name === CLIP_POSITION);
  const isIt = (input: Variable): boolean =>
    sourceRegisterOf(module, input)?.index === FIRST_VARYING.fragment + (listed?.location as number);
  return listed && varyingsOf(module).find(isIt);
}

export function loadRegisters(
  emitted: readonly Source[],
  reflection: Reflection,
  machine: Machine,
  listings: Partial<Record<Stage, Listing>>,
  options: InterpreterOptions,
): Executable {
  const syntax = machine.registers?.syntax;
  const { code: vertexCode } = listings.vertex ?? {};
  const exportsBackColors =
    vertexCode?.stage === 'vertex' && vertexCode.exports.some(({ kind }) => kind === 'backColor');
  const sources = emitted.map((shader) => {
    const listing = listings[shader.stage as Stage];
    return listing ? { ...shader, source: translateListing(listing, exportsBackColors) } : shader;
  });
  const stages = startStages(readBack(sources), options);
  const withStorage = ({ module }: Interpreter, wanted: Storage): Variable[] =>
    module.variables.filter((variable) => variable.storage === wanted && !isSystemValue(variable));

  /** Gives a lane as the word that a vertex buffer would hold. */
  const asWord = (lane: Scalar, scalar: ScalarKind): Scalar =>
    !isWide(scalar) && (isReal(scalar) || !machine.scalars.includes(promotedKind(scalar)))
      ? floatToBits(Number(lane))
      : lane;
  const attributes = reflection.attributes.map((attribute) => ({ ...attribute, emittedType: 'uvec4' }));

  return {
    stages,
    ...describeProgram(reflection),
    clipPosition: stages.fragment && clipPositionIn(stages.fragment.module, reflection),
    setUniforms(values) {
      const { buffers } = encode(reflection, values);
      for (const stage of Object.values(stages)) {
        for (const variable of withStorage(stage, 'uniform')) {
          if (isTexture(variable.type)) {
            const sampler = reflection.samplers.find(
              ({ emittedName }) => emittedName && variable.name.endsWith(emittedName),
            );
            stage.writeAll(variable, toList(values[sampler?.name ?? ''] ?? 0));
            continue;
          }
          const { index: first = 0, buffer: number } = sourceRegisterOf(stage.module, variable) ?? {};
          const buffer = buffers.find(({ name }) => name === (number ? `CONST[${number}]` : stage.module.stage));
          const words = new Uint32Array(buffer?.bytes ?? new ArrayBuffer(0));
          const own = registersOf(variable, first, syntax === 'arb').flatMap((index) =>
            range(4).map((lane) => words[4 * index + lane]),
          );
          stage.writeAll(variable, lanesFor(variable, own));
        }
      }
    },
    setAttributes(invocation, source) {
      const locations = attributeLocations(attributes, source, asWord);
      for (const variable of stages.vertex ? withStorage(stages.vertex, 'input') : []) {
        const location =
          variable.qualifiers.location ?? attributes.find(({ name }) => name === variable.name)?.location;
        stages.vertex?.write(variable, invocation, lanesFor(variable, (locations[location ?? -1] ?? []).map(Number)));
      }
    },
  };
}
