// Gives each varying the same ports in both stages. Names and locations depend only on what is declared, and not on
// its order, so stages that are compiled apart agree if they declare the same varyings.

import type { Options } from '../api/options.ts';
import type { PortInfo } from '../api/reflection.ts';
import type { Leaf } from '../ir/leaves.ts';
import { isMentioned } from '../ir/mentions.ts';
import type { Variable } from '../ir/variable.ts';
import { locationCount, outputFor, varyingName, varyingsOf } from '../link/link-varyings.ts';
import { type Compilation, machineFor } from '../pipeline/compilation.ts';
import { assignLocations, type Claim, fitsIn } from './locations.ts';
import { packVaryings } from './pack-varyings.ts';
import { type Connection, identifierFor, type PortLanes, portTypes } from './port.ts';
import type { NameMaker, StageInterface } from './stage-interface.ts';
import type { VaryingEnds, VaryingPiece, Wire } from './varying-pieces.ts';
import { leavesAcross, memberOf, wireQualifiers } from './varying-pieces.ts';

/** Stages that meet by location and component need not agree on the names. */
function sortKey({ 0: { variable } }: VaryingEnds): string {
  const { location, component } = variable.qualifiers;
  return component ? `${location} ${component}` : varyingName(variable);
}

function pairUp({ 0: first, 1: second }: readonly StageInterface[]): VaryingEnds[] {
  const declared = varyingsOf(first.module);
  const varyings = declared.map((variable) => [{ stage: first, variable }]);
  for (const variable of second ? varyingsOf(second.module) : []) {
    const output = outputFor(variable, declared);
    if (output) varyings[declared.indexOf(output)].push({ stage: second, variable });
    else second.connect(variable, []);
  }
  return varyings.sort((one, other) => (sortKey(one) < sortKey(other) ? -1 : 1));
}

/** The runs of leaves that take consecutive locations. A member of a block starts one if it has a location of its own. */
function runsOf(variable: Variable, leaves: Leaf[]): Leaf[][] {
  if (leaves.length === 1) return [leaves];
  const runs: Leaf[][] = [];
  leaves.forEach((leaf, position) => {
    const member = variable.type.kind === 'struct' && memberOf(variable, leaf);
    const isPlaced =
      member && member.qualifiers.location !== undefined && leaf.path[0] !== leaves[position - 1]?.path[0];
    if (position === 0 || isPlaced || variable.builtIn === 'texCoord') runs.push([]);
    runs[runs.length - 1].push(leaf);
  });
  return runs;
}

/** A run of a varying's leaves, and the locations that it asks for. */
interface Run extends Claim {
  readonly varying: VaryingEnds;
  readonly name: string;
  readonly leaves: readonly Leaf[];
}

function addRuns(varying: VaryingEnds, chosen: Options['varyingLocations'], runs: Run[]): void {
  const { variable } = varying[0];
  runsOf(varying[varying.length - 1].variable, leavesAcross(varying, 'varying')).forEach((leaves, position) => {
    const name = variable.builtIn === 'texCoord' || position > 0 ? leaves[0].name : varyingName(variable);
    const count = leaves.reduce((sum, { type }) => sum + locationCount(type), 0);
    const { location, component } = leaves[0].qualifiers;
    const given = chosen && Object.hasOwn(chosen, name) ? chosen[name] : undefined;
    // Varyings that share a location by components get one each.
    runs.push({ variable, varying, name, leaves, count, fixed: given ?? (component ? undefined : location) });
  });
}

/** GLSL ES 3.00 matches by name alone, and the source's names need not agree where it gives locations. */
function wantedName({ varying, variable }: Run, leaf: Leaf, location: number): string {
  if (varying.length === 1 && variable.qualifiers.location !== undefined) return `location${location}`;
  return identifierFor(variable.block ? leaf.name : leaf.name.replace(/^[^.[]+/, varyingName(variable)));
}

/** One port for each piece. Undefined if they need more locations than there are. */
function spread(
  varyings: readonly VaryingEnds[],
  limit: number,
  makeName: NameMaker,
  compilation: Compilation,
): VaryingPiece[] | undefined {
  const runs: Run[] = [];
  for (const varying of varyings) addRuns(varying, compilation.options.varyingLocations, runs);
  const locations = assignLocations(runs);
  if (!fitsIn(limit, runs, locations)) return undefined;
  const pieces: VaryingPiece[] = [];
  compilation.reflection.varyings = runs.map((run, index) => {
    const { name, varying, variable, leaves } = run;
    let location = locations[index];
    for (const leaf of leaves) {
      const parts = portTypes(leaf.type).map((type) => {
        const qualifiers = wireQualifiers(varying, leaf, location, compilation);
        const wire = { name: makeName(wantedName(run, leaf, location)), type, qualifiers };
        location += locationCount(type);
        return { wire };
      });
      pieces.push({ varying, leaf, parts });
    }
    return { name, type: (name === leaves[0].name ? leaves[0] : variable).type.name, location: locations[index] };
  });
  return pieces;
}

/** `noperspective` counts even where it is emulated, since each stage then does half of the work. */
function describePorts(pieces: readonly VaryingPiece[]): PortInfo[] {
  const ports = new Map<Wire, PortInfo>();
  for (const { leaf, parts } of pieces) {
    for (const { wire } of parts) {
      if (ports.has(wire)) continue;
      const declared = leaf.qualifiers.interpolation === 'noperspective' ? 'noperspective' : 'smooth';
      const { location = 0, interpolation = declared, sampling } = wire.qualifiers;
      const port = { name: leaf.name, emittedName: wire.name, location, interpolation };
      ports.set(wire, sampling && interpolation !== 'flat' ? { ...port, sampling } : port);
    }
  }
  return [...ports.values()];
}

/** `a.b` and `a_b` want the same port, so one is numbered, and a stage that declares only one of them cannot know. */
function warnOfSharedNames(pieces: readonly VaryingPiece[], { report }: Compilation): void {
  const owners = new Map<string, string>();
  for (const { varying, leaf } of pieces) {
    const owner = owners.get(identifierFor(leaf.name));
    owners.set(identifierFor(leaf.name), leaf.name);
    if (owner === undefined) continue;
    report.warn(
      varying[0].variable.span,
      `'${owner}' and '${leaf.name}' are told apart by a number in the output, so the other stage must declare both; rename one, or link the stages together`,
    );
  }
}

/** Makes the stage's end of each wire, and connects its varyings to those ports. */
function connectStage(stage: StageInterface, varyings: readonly VaryingEnds[], pieces: readonly VaryingPiece[]): void {
  const ports = new Map<Wire, Variable>();
  const isOwn = (end: VaryingEnds[number]): boolean => end.stage === stage;
  // The pieces are in the order of their varyings.
  let next = 0;
  for (const varying of varyings) {
    const variable = varying.find(isOwn)?.variable;
    const connections: Connection[] = [];
    for (; pieces[next]?.varying === varying; next++) {
      if (!variable) continue;
      const slots = pieces[next].parts.map(({ wire, lanes }): PortLanes => {
        const { interpolation, sampling, invariant, location } = wire.qualifiers;
        const precision = lanes ? undefined : variable.qualifiers.precision;
        const qualifiers = { interpolation, sampling, invariant, location, precision };
        const port = ports.get(wire) ?? stage.port(variable, wire.name, wire.type, qualifiers);
        ports.set(wire, port);
        return { port, lanes };
      });
      connections.push({ variable, leaf: pieces[next].leaf, slots });
    }
    if (variable) stage.connect(variable, connections);
  }
}

const isRead = ({ 1: input }: VaryingEnds): boolean => input && isMentioned(input.stage.module, input.variable);

export function settleVaryings(stages: readonly StageInterface[], makeName: NameMaker, compilation: Compilation): void {
  let limit = Infinity;
  let portable = Infinity;
  for (const { module } of stages) {
    const { varyings = Infinity, portableVaryings = Infinity } = machineFor(module, compilation).limits;
    limit = Math.min(limit, varyings);
    portable = Math.min(portable, varyings, portableVaryings);
  }
  const isAlone = stages.length === 1;
  const varyings = pairUp(stages);
  // An output that the other stage does not read stays while there is room, for transform feedback.
  const read = isAlone ? varyings : varyings.filter(isRead);
  const pieces =
    spread(varyings, portable, makeName, compilation) ??
    spread(read, portable, makeName, compilation) ??
    packVaryings(read, { limit, portable }, makeName, compilation);
  if (isAlone) compilation.reflection.ports = describePorts(pieces);
  if (isAlone && stages[0].dialect.matchesByName) warnOfSharedNames(pieces, compilation);
  for (const stage of stages) connectStage(stage, varyings, pieces);
}
