// How values cross from the vertex unit to the fragment unit. The rasteriser carries two colours, which it clamps and
// can take from a second pair on back faces, and up to eight coordinate sets for everything else.

import type { Declaration, RegisterProgram } from '../../../ir/registers.ts';
import { range } from '../../../ir/types.ts';
import type { Export, Route } from './slots.ts';

export const COORDINATE_SETS = 8;

/** The vertex unit's results, in the chip's order. */
export interface Results {
  exports: Export[];
  /** For each, the stage's output that goes there. Some only keep a place. */
  outputs: (number | undefined)[];
  /** For each, the fragment stage's input that it feeds. */
  inputs: (number | undefined)[];
  /** The outputs that are colours but cross in a coordinate set, so that the program has to clamp them. */
  clamped: number[];
}

const declaredIn = (program: RegisterProgram | undefined, wanted: 'IN' | 'OUT'): Declaration[] =>
  program?.declarations.filter(({ file }) => file === wanted) ?? [];

const meaning = (declarations: readonly Declaration[], name: string, index = 0): Declaration | undefined =>
  declarations.find(({ semantic }) => semantic?.name === name && semantic.index === index);

/**
 * Back colours are left out where nothing would choose them. They cross in coordinate sets if the fragment stage
 * chooses by itself.
 */
export function planResults(
  vertex: RegisterProgram,
  fragment: RegisterProgram | undefined,
  isTwoSided: boolean,
): Results {
  const [outputs, inputs] = [declaredIn(vertex, 'OUT'), declaredIn(fragment, 'IN')];
  const results: Results = { exports: [], outputs: [], inputs: [], clamped: [] };
  const add = (exported: Export, output: Declaration | undefined, input?: Declaration): void => {
    results.exports.push(exported);
    results.outputs.push(output?.first);
    results.inputs.push(input?.first);
  };
  const readerOf = ({ semantic }: Declaration): Declaration | undefined =>
    semantic && meaning(inputs, semantic.name, semantic.index);

  const [position, pointSize] = [meaning(outputs, 'POSITION'), meaning(outputs, 'PSIZE')];
  add({ kind: 'position' }, position);
  if (pointSize) add({ kind: 'pointSize' }, pointSize);

  const [fronts, backs] = ['COLOR', 'BCOLOR'].map((name) => range(2).map((index) => meaning(outputs, name, index)));
  const chosenInShader = backs.filter((back) => back && readerOf(back)) as Declaration[];
  const hasBacks = (isTwoSided || !fragment) && chosenInShader.length === 0 && backs.some(Boolean);
  // Colour 1 keeps a place for colour 0, and any back colour keeps all four.
  const colors = range(hasBacks ? 2 : fronts.findLastIndex(Boolean) + 1);
  for (const index of colors) add({ kind: 'color', index }, fronts[index], meaning(inputs, 'COLOR', index));
  for (const index of hasBacks ? colors : []) add({ kind: 'backColor', index }, backs[index]);

  const placed = [position, pointSize, ...fronts, ...backs];
  const others = outputs.filter((output) => !placed.includes(output)).sort((a, b) => a.first - b.first);
  for (const output of [...others, ...chosenInShader]) add({ kind: 'set', lanes: 4 }, output, readerOf(output));
  results.clamped = chosenInShader.map(({ first }) => first);
  // The rasteriser fills this set itself.
  const sprite = meaning(inputs, 'PCOORD');
  if (sprite) add({ kind: 'set', lanes: SPRITE_LANES }, undefined, sprite);
  return results;
}

/** A set of just this many lanes is a point sprite's coordinate. */
export const SPRITE_LANES = 2;

export const lanesBefore = (exports: readonly Export[], end: number): number =>
  exports.slice(0, end).reduce((sum, each) => sum + (each.kind === 'set' ? each.lanes : 0), 0);

/** `arrivals` has the input that arrives in each of the first temporaries. One that nothing feeds is (0, 0, 0, 1). */
export function planRoutes(
  { exports, inputs }: Results,
  fragment: RegisterProgram,
  arrivals: readonly number[],
): Route[] {
  const facing = meaning(declaredIn(fragment, 'IN'), 'FACE');
  return arrivals.map((input, temporary): Route => {
    if (input === facing?.first) return { temporary, kind: 'facing' };
    const result = inputs.indexOf(input);
    const exported: Export | undefined = exports[result];
    if (exported?.kind === 'color') return { temporary, kind: 'color', index: exported.index, format: 'rgba' };
    const given = exported?.kind === 'set' ? exported.lanes : 0;
    const first = lanesBefore(exports, result);
    const lanes = range(4).map((lane) => (lane < given ? first + lane : lane < 3 ? 'zero' : 'one'));
    return { temporary, kind: 'coordinate', lanes };
  });
}
