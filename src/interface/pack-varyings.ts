// Packs the varyings of a program that has too many to give each a port of its own.

import { type NumericType, numericType, range } from '../ir/types.ts';
import type { Compilation } from '../pipeline/compilation.ts';
import { type Claim, checkLocations } from './locations.ts';
import { portTypes } from './port.ts';
import type { NameMaker } from './stage-interface.ts';
import type { VaryingEnds, VaryingPiece, Wire } from './varying-pieces.ts';
import { leavesAcross, wireQualifiers } from './varying-pieces.ts';

/** Fills four-lane ports lane by lane. Only pieces that are interpolated alike can share one. */
export function packVaryings(
  varyings: readonly VaryingEnds[],
  { limit, portable }: { limit: number; portable: number },
  makeName: NameMaker,
  compilation: Compilation,
): VaryingPiece[] {
  const open = new Map<string, { wire: Wire; used: number }>();
  const claims: Claim[] = [];
  const pieces = varyings.flatMap((varying) =>
    leavesAcross(varying).map((leaf) => {
      const qualifiers = wireQualifiers(varying, leaf, 0, compilation);
      const types = portTypes(leaf.type) as NumericType[];
      // What is flat travels as bits, so floats and integers can share a port.
      const type = numericType(
        types[0].scalar === 'float' && qualifiers.interpolation !== 'flat' ? 'float' : 'uint',
        4,
      );
      const key = `${type.name} ${qualifiers.interpolation ?? 'smooth'} ${qualifiers.sampling}`;
      const parts: VaryingPiece['parts'] = [];
      for (let left = types.reduce((sum, { rows }) => sum + rows, 0); left > 0; ) {
        let filling = open.get(key);
        if (!filling || filling.used === 4) {
          const location = claims.push({ variable: varying[0].variable, count: 1 }) - 1;
          filling = {
            wire: { name: makeName(`packed${location}`), type, qualifiers: { ...qualifiers, location } },
            used: 0,
          };
          open.set(key, filling);
        }
        const { wire, used } = filling;
        const lanes = range(Math.min(left, 4 - used)).map((lane) => used + lane);
        parts.push({ wire, lanes });
        filling.used += lanes.length;
        left -= lanes.length;
      }
      return { varying, leaf, parts };
    }),
  );
  const { profile, report } = compilation;
  checkLocations(
    claims,
    range(claims.length),
    { limit, what: 'four-component varyings', target: profile.name },
    report,
  );
  if (claims.length > portable && claims.length <= limit) {
    const cause = `the shader needs ${claims.length} four-component varyings, and some ${profile.name} devices have ${portable}`;
    report.warn(claims[portable].variable.span, `${cause}; use fewer to run on all of them`);
  }
  return pieces;
}
