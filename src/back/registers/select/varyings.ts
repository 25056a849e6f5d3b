// Decides where the user's varyings lie among the generic ones, which in ARB assembly are the texture coordinates.

import { assignLocations, checkLocations } from '../../../interface/locations.ts';
import type { Module } from '../../../ir/module.ts';
import type { Variable } from '../../../ir/variable.ts';
import { outputFor, varyingName, varyingsOf } from '../../../link/link-varyings.ts';
import type { Compilation } from '../../../pipeline/compilation.ts';
import { CLIP_POSITION } from '../supply-window-position.ts';
import { portLimit, unitFor } from './kept.ts';
import { LANE, type Piece, piecesOf, REGISTER, type Reads, registerCount, wholeOf } from './layout.ts';

/** For each varying, by the offset of a piece in it: its offset from the first generic register. */
export type VaryingPlan = Map<Variable, Map<number, number>>;

/** Of a machine's varyings, these are colours. */
const COLORS = 2;

/** On a real chip each of these takes the place of a generic varying. */
const IN_COORDINATE_SETS: readonly Variable['builtIn'][] = [
  'fogFragCoord',
  'pointCoord',
  'backColor',
  'backSecondaryColor',
];

const PAIR = 2 * LANE;

const isGeneric = ({ builtIn }: Variable): boolean => !builtIn;
/** Only one stage may have it, so it comes last and moves no other. */
const isClipPosition = ({ name }: Variable): boolean => name === CLIP_POSITION;
const rowOf = ({ offset }: Piece): number => Math.floor(offset / REGISTER);

function limitOf(module: Module, compilation: Compilation): Parameters<typeof checkLocations>[2] {
  const limit = portLimit('varyings', module, compilation) - COLORS;
  return { limit, what: 'varyings besides the colours', target: compilation.profile.name };
}

/** The rows that built-in varyings keep for themselves, on a machine that has only so many. */
function reservedRows(module: Module, compilation: Compilation, pieces: (variable: Variable) => Piece[]): number[] {
  const coordinates = varyingsOf(module).find(({ builtIn }) => builtIn === 'texCoord');
  return coordinates && limitOf(module, compilation).limit < Infinity ? pieces(coordinates).map(rowOf) : [];
}

/** For a stage by itself: by location, and else in the order of the names, so that stages compiled apart agree. */
export function planDeclared(module: Module, compilation: Compilation): VaryingPlan {
  const { options, reflection, report } = compilation;
  const chosen = new Map(Object.entries(options.varyingLocations ?? {}));
  const claims = varyingsOf(module)
    .filter(isGeneric)
    .sort((x, y) => +isClipPosition(x) - +isClipPosition(y) || (varyingName(x) < varyingName(y) ? -1 : 1))
    .map((variable) => ({
      variable,
      count: registerCount(variable),
      fixed:
        chosen.get(varyingName(variable)) ?? (variable.qualifiers.component ? undefined : variable.qualifiers.location),
    }));
  const reserved = reservedRows(module, compilation, (variable) => piecesOf(wholeOf(variable)));
  const locations = assignLocations([...claims, ...reserved.map((fixed) => ({ ...claims[0], count: 1, fixed }))]);
  checkLocations(claims, locations, limitOf(module, compilation), report);
  reflection.varyings = claims.map(({ variable }, index) => ({
    name: varyingName(variable),
    type: variable.type.name,
    location: locations[index],
  }));
  return new Map(
    claims.map(({ variable }, index) => [
      variable,
      new Map(piecesOf(wholeOf(variable)).map(({ offset }) => [offset, locations[index] * REGISTER + offset])),
    ]),
  );
}

/** For a fragment stage that is linked: only what it reads, and lane by lane if whole registers would not fit. */
export function planRead(module: Module, reads: Map<Variable, Reads>, compilation: Compilation): VaryingPlan {
  const piecesRead = (variable: Variable): Piece[] =>
    [...(reads.get(variable)?.pieces.values() ?? [])].sort((x, y) => x.offset - y.offset);
  const reserved = reservedRows(module, compilation, piecesRead);
  const bound = limitOf(module, compilation);
  const takesSet = (variable: Variable): boolean =>
    IN_COORDINATE_SETS.includes(variable.builtIn) && reads.has(variable);
  const roomy = bound.limit - (compilation.profile.encoding ? module.variables.filter(takesSet).length : 0);
  // Where every swizzle is free, two pairs in one register cost nothing to read, and one instruction may write both.
  const joinsPairs = compilation.profile.encoding && unitFor(module, compilation).textureUnit?.swizzles;
  const isPair = (variable: Variable): boolean => piecesRead(variable).every(({ offset }) => offset < PAIR);
  const attempt = (packs: boolean): VaryingPlan | undefined => {
    const plan: VaryingPlan = new Map();
    // For a row of a varying, or when packing for a way of interpolating: where its next piece goes.
    const open = new Map<string, number>();
    let rows = 0;
    for (const variable of varyingsOf(module).filter(isGeneric)) {
      const offsets = new Map<number, number>();
      for (const piece of piecesRead(variable)) {
        const { interpolation = 'smooth', sampling } = piece.leaf.qualifiers;
        const key = `${interpolation} ${sampling} ${packs ? '' : [plan.size, rowOf(piece)]}`;
        const halfKey = !packs && joinsPairs && isPair(variable) && `${interpolation} ${sampling} half`;
        let next = open.get(key);
        if (next === undefined && halfKey) {
          next = open.get(halfKey);
          open.delete(halfKey);
        }
        if (next === undefined || (packs && next % REGISTER === 0)) {
          while (reserved.includes(rows)) rows++;
          next = rows++ * REGISTER;
          if (halfKey) open.set(halfKey, next + PAIR);
        }
        offsets.set(piece.offset, packs ? next : next + (piece.offset % REGISTER));
        open.set(key, packs ? next + LANE : next);
      }
      plan.set(variable, offsets);
      if (rows > roomy && !packs) return undefined;
      checkLocations([{ variable, count: rows }], [0], bound, compilation.report);
      compilation.report.throwIfFailed();
    }
    return plan;
  };
  return attempt(false) ?? (attempt(true) as VaryingPlan);
}

/** The fragment stage's plan, for the outputs that feed it. */
export function planFeeding(module: Module, plan: VaryingPlan): VaryingPlan {
  const outputs = varyingsOf(module);
  return new Map(
    [...plan].flatMap(([input, offsets]) => {
      const output = outputFor(input, outputs);
      return output && offsets.size ? [[output, offsets]] : [];
    }),
  );
}
