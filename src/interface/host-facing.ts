// The two ends of a program that face the host: attributes and colour outputs.

import { traitsOf } from '../ir/built-ins.ts';
import type { Leaf } from '../ir/leaves.ts';
import { isAssigned, isMentioned } from '../ir/mentions.ts';
import type { Module } from '../ir/module.ts';
import type { Type } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { isSystemValue, locationCount } from '../link/link-varyings.ts';
import { type Compilation, machineFor } from '../pipeline/compilation.ts';
import { listAttribute, listOutput } from './join-components.ts';
import { assignLocations, type Claim, checkLocations, fitsIn } from './locations.ts';
import { type Connection, identifierFor, portTypes } from './port.ts';
import type { NameMaker, StageInterface } from './stage-interface.ts';

const claimOf = (variable: Variable): Claim => ({
  variable,
  count: locationCount(variable.type),
  fixed: variable.qualifiers.location,
});

/** Connects the pieces to ports at consecutive locations. */
function connectFrom(
  stage: StageInterface,
  variable: Variable,
  pieces: readonly Leaf[],
  start: (piece: Leaf) => number | undefined,
  makeName: NameMaker,
): Connection[] {
  let next = 0;
  const connections = pieces.map((leaf) => {
    next = start(leaf) ?? next;
    const port = (type: Type): Variable => {
      const qualifiers = { ...leaf.qualifiers, location: next };
      next += locationCount(type);
      return stage.port(variable, makeName(identifierFor(leaf.name)), type, qualifiers);
    };
    return { variable, leaf, slots: portTypes(leaf.type).map((type) => ({ port: port(type) })) };
  });
  stage.connect(variable, connections);
  return connections;
}

/** OpenGL gives a dvec4 attribute one location and lowbeam needs two, so the attributes after it may have to move up. */
function makeRoom(claims: readonly Claim[], module: Module, { report }: Compilation): Claim[] {
  const moved = new Map<Claim, Claim>();
  let end = 0;
  const chosen = claims.filter(({ fixed, variable }) => fixed !== undefined && isMentioned(module, variable));
  for (const claim of chosen.sort((first, second) => Number(first.fixed) - Number(second.fixed))) {
    const { variable, fixed = 0, count } = claim;
    if (fixed < end) {
      moved.set(claim, { ...claim, fixed: end });
      const cause = `'${variable.name}' moves to location ${end}, since a 64-bit vector of three or four takes two`;
      report.warn(variable.span, `${cause}; take locations from the reflection`);
    }
    end = Math.max(end, fixed) + count;
  }
  return claims.map((claim) => moved.get(claim) ?? claim);
}

export function settleAttributes(stage: StageInterface, makeName: NameMaker, compilation: Compilation): void {
  const { report, profile } = compilation;
  const limit = machineFor(stage.module, compilation).limits.attributes ?? Infinity;
  const declared = stage.module.variables.filter(
    (variable) => variable.storage === 'input' && !isSystemValue(variable),
  );
  // OpenGL's position is attribute 0.
  let claims = declared
    .toSorted((first, second) => Number(second.builtIn === 'vertex') - Number(first.builtIn === 'vertex'))
    .map(claimOf);
  claims = makeRoom(claims, stage.module, compilation);
  const isAlias = ({ variable, fixed }: Claim): boolean =>
    !isMentioned(stage.module, variable) &&
    fixed !== undefined &&
    claims.some((other) => other.variable !== variable && other.fixed === fixed);
  if (claims.some(isAlias) || !fitsIn(limit, claims, assignLocations(claims))) {
    for (const variable of declared) if (!isMentioned(stage.module, variable)) stage.connect(variable, []);
    claims = claims.filter(({ variable }) => isMentioned(stage.module, variable));
  }
  const locations = assignLocations(claims);
  checkLocations(claims, locations, { limit, what: 'attribute locations', target: profile.name }, report);
  claims.forEach(({ variable }, index) => {
    const { name, type } = variable;
    const location = locations[index];
    const pieces = stage.pieces(variable, 'attribute');
    const connections = connectFrom(
      stage,
      variable,
      pieces,
      (piece) => (piece === pieces[0] ? location : undefined),
      makeName,
    );
    const [{ name: emittedName, type: emitted }, ...others] = connections.flatMap(({ slots }) =>
      slots.map(({ port }) => port),
    );
    const parts = others.map(({ name, qualifiers }) => ({
      emittedName: name,
      location: qualifiers.location as number,
    }));
    const info = {
      name,
      type: type.name,
      location,
      emittedName,
      emittedType: stage.dialect.spell(emitted),
      ...(parts.length > 0 && { parts }),
    };
    listAttribute(variable, info, compilation);
  });
}

export const isColorOutput = ({ storage, builtIn }: Variable): boolean =>
  storage === 'output' && (!builtIn || traitsOf(builtIn).role === 'color');

export function settleColors(stage: StageInterface, makeName: NameMaker, compilation: Compilation): void {
  const { report, profile } = compilation;
  const limit = machineFor(stage.module, compilation).limits.colorOutputs ?? Infinity;
  const declared = stage.module.variables.filter(isColorOutput);
  // An output that nothing writes must not push those that are written off location 0.
  const outputs = declared.toSorted(
    (first, second) => Number(!isAssigned(stage.module, first)) - Number(!isAssigned(stage.module, second)),
  );
  const pieces = outputs.map((variable) => stage.pieces(variable, 'color'));
  const claims = outputs.map((variable, index) =>
    variable.builtIn ? { variable, fixed: 0, count: (pieces[index].at(-1)?.path[0] ?? 0) + 1 } : claimOf(variable),
  );
  const locations = assignLocations(claims);
  checkLocations(claims, locations, { limit, what: 'colour outputs', target: profile.name }, report);
  outputs.forEach((variable, index) => {
    const start = ({ path }: Leaf): number | undefined =>
      path.length > 1 && path.some(Boolean) ? undefined : locations[index] + (path[0] ?? 0);
    for (const { leaf, slots } of connectFrom(stage, variable, pieces[index], start, makeName)) {
      const { name: emittedName, qualifiers } = slots[0].port;
      const info = { name: leaf.name, type: leaf.type.name, location: qualifiers.location as number, emittedName };
      listOutput(variable, info, compilation);
    }
  });
}
