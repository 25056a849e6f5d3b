// Takes a program's stages from selected instructions to slots, and on request to the packets that load them.

import type { Binary } from '../../../api/options.ts';
import { nowhere } from '../../../ir/diagnostics.ts';
import type { RegisterProgram } from '../../../ir/registers.ts';
import type { Compilation } from '../../../pipeline/compilation.ts';
import { sideTable } from '../../../pipeline/pass.ts';
import type { Encoding, Machine } from '../../../targets/profile.ts';
import { fitToUnit } from '../fit/fit-to-unit.ts';
import type { Fitted } from '../fit/needs.ts';
import type { Shelf } from '../passes/pack-literals.ts';
import { isControl } from '../steps/step.ts';
import { checkSlots } from './check-slots.ts';
import { CHIPS } from './chips.ts';
import { COORDINATE_SETS, planResults, planRoutes, type Results } from './crossing.ts';
import { fragmentSlots } from './fragment-slots.ts';
import type { ChipCode, FragmentCode, VertexCode } from './slots.ts';
import { attributesRead, vertexSlots } from './vertex-slots.ts';
import { encodeProgram } from './words/program.ts';

/** One stage's slots, and what their registers are to the host. */
export interface Listing {
  code: ChipCode;
  machine: Machine;
  /** Gives the stage, the properties and the declarations. */
  program: RegisterProgram;
  shelves: readonly Shelf[];
  /** The constant registers, literals included. */
  constants: number;
  /** The declared input behind each ATTR register. */
  attributes: readonly number[];
  /** The declared input that arrives in each of the first temporaries. */
  arrivals: readonly number[];
  /** The declared output behind each RESULT register. */
  outputs: readonly (number | undefined)[];
  /** The texture target of each sampler unit. */
  targets: ReadonlyMap<number, string>;
}

export const listingsOf = sideTable<Partial<Record<RegisterProgram['stage'], Listing>>>(() => ({}));

/** Without what the stage writes to outputs that go nowhere. */
function exportedPart(program: RegisterProgram, { outputs }: Results): RegisterProgram {
  const isDropped = (file: string, index: number): boolean => file === 'OUT' && !outputs.includes(index);
  return {
    ...program,
    declarations: program.declarations.filter(({ file, first }) => !isDropped(file, first)),
    instructions: program.instructions.filter(({ destinations: [to] }) => !to || !isDropped(to.file, to.index)),
  };
}

function slotsOf({ steps, unit, temporaries, program }: Fitted, results: Results, { limits }: Machine): ChipCode {
  if (unit.pairing) {
    const code = fragmentSlots(steps, program.declarations, unit.pairing, !!unit.textureUnit?.swizzles, limits);
    return { ...code, isIeee: program.wantsIeee };
  }
  const firstCounter = temporaries - +(!!unit.predicated && steps.some(isControl));
  return vertexSlots(steps, results, firstCounter, limits.loopTurns ?? Infinity);
}

/** `stages` is the whole program, vertex first, and they must be listed in that order. */
export function makeListing(
  selected: RegisterProgram,
  stages: readonly RegisterProgram[],
  compilation: Compilation,
): Listing {
  const { profile, options, report } = compilation;
  const machine = profile[selected.stage] as Machine;
  const [first, second] = stages;
  const isPaired = machine.registers?.pairing !== undefined;
  const producer = isPaired ? first : selected;
  const results = planResults(producer, producer === first ? second : undefined, Boolean(options.twoSidedColor));
  const sets = results.exports.filter(({ kind }) => kind === 'set').length;
  const demandRoom = (need: number, limit: number, describe: string): void => {
    if (profile.encoding && !isPaired && need > limit)
      report.fail(selected.span, `${describe}, and the limit of ${profile.name} is ${limit}; pass fewer`);
  };
  demandRoom(sets, COORDINATE_SETS, `the varyings need ${sets} coordinate sets`);

  const program = isPaired ? selected : exportedPart(selected, results);
  const fitted = fitToUnit(program, machine, compilation, { toSlots: (each) => slotsOf(each, results, machine) });
  const { steps, shelves, constants, inputs: arrivals } = fitted;
  const code = fitted.code as ChipCode;
  if (code.stage === 'fragment' && second && profile.encoding) code.routes = planRoutes(results, program, arrivals);
  const targets = new Map<number, string>();
  for (const { sources, target } of steps) {
    for (const { file, index } of sources) if (target && file === 'SAMP') targets.set(index, target);
  }
  const [attributes, outputs] = [attributesRead(steps), isPaired ? [] : results.outputs];
  // The built-in attributes and the user's own are counted apart until here.
  const described = `the vertex shader reads ${attributes.length} attributes, with the built-in ones`;
  demandRoom(attributes.length, machine.limits.attributes ?? Infinity, described);
  const listing = { code, machine, program, shelves, constants, attributes, arrivals, outputs, targets };
  listingsOf(compilation)[program.stage] = listing;
  return listing;
}

/** Encodes the listings that have been made. */
export function binaryOf(compilation: Compilation): Binary {
  const { profile, report } = compilation;
  const listings = listingsOf(compilation);
  const { span } = (
    listings.vertex ??
    listings.fragment ??
    report.fail(nowhere, `${profile.name} makes no listing, and so no binary`)
  ).program;
  const chip = CHIPS[profile.encoding as Encoding];
  for (const { code, program } of Object.values(listings)) {
    if (code.stage !== program.stage)
      report.fail(
        span,
        `the ${program.stage} unit of ${profile.name} is not that of ${chip.name}, so it has no binary`,
      );
  }
  const vertex = listings.vertex?.code as VertexCode | undefined;
  const fragment = listings.fragment?.code as FragmentCode | undefined;
  for (const { stage, slot, message } of checkSlots(chip, vertex, fragment)) {
    const { code, program } = listings[stage] as Listing;
    const where = code.slots[slot ?? -1]?.span ?? program.span;
    report.fail(where, `${message}; the profile ${profile.name} claims more than the words of ${chip.name} hold`);
  }
  if (!vertex || !fragment)
    report.warn(span, 'the packets of one stage lack the routing, which depends on both; link the two stages');
  return { commands: encodeProgram({ vertex, fragment }, chip), inputs: [...(listings.vertex?.attributes ?? [])] };
}
