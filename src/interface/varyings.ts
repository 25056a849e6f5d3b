// Gives each varying the same ports in both stages. Names and locations depend only on what is declared, and not on
// its order, so stages that are compiled apart agree if they declare the same varyings.

import type { PortInfo } from '../api/reflection.ts';
import type { Feature } from '../ir/features.ts';
import { FEATURE_OF_QUALIFIER } from '../ir/features.ts';
import type { Leaf } from '../ir/leaves.ts';
import { isMentioned } from '../ir/mentions.ts';
import {
  contains,
  elementType,
  type Field,
  isNumeric,
  type NumericType,
  numericType,
  type Qualifiers,
  range,
  type Type,
} from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { locationCount, outputFor, varyingName, varyingsOf } from '../link/link-varyings.ts';
import { type Compilation, machineFor } from '../pipeline/compilation.ts';
import { assignLocations, type Claim, checkLocations, fitsIn } from './locations.ts';
import { type Connection, identifierFor, portTypes, type Role, type Slot } from './port.ts';
import type { NameMaker, StageInterface } from './stage.ts';

interface End {
  readonly stage: StageInterface;
  readonly variable: Variable;
}

/** An output, an input, or the two that are linked. The last end is the one whose qualifiers count. */
type Varying = readonly End[];

/** A port that is yet to be made in each stage. */
interface Wire {
  readonly name: string;
  readonly type: Type;
  readonly qualifiers: Qualifiers;
}

interface Piece {
  readonly varying: Varying;
  readonly leaf: Leaf;
  readonly parts: { wire: Wire; lanes?: number[] }[];
}

function pairUp(stages: readonly StageInterface[]): Varying[] {
  const [first, second] = stages.map((stage) => varyingsOf(stage.module).map((variable) => ({ stage, variable })));
  const varyings = new Map(first.map((end) => [end.variable, [end]]));
  for (const end of second ?? []) {
    const output = outputFor(end.variable, [...varyings.keys()]);
    if (output) varyings.get(output)?.push(end);
    else end.stage.connect(end.variable, []);
  }
  // Stages that meet by location and component need not agree on the names.
  const key = ([{ variable }]: Varying): string => {
    const { location, component } = variable.qualifiers;
    return component ? `${location} ${component}` : varyingName(variable);
  };
  return [...varyings.values()].sort((one, other) => (key(one) < key(other) ? -1 : 1));
}

/** The member of a block in which a leaf lies. */
function memberOf({ block, type }: Variable, { path }: Leaf): Field | undefined {
  const struct = elementType(type);
  let depth = 0;
  for (let outer = type; outer.kind === 'array'; outer = outer.element) depth++;
  return block && struct.kind === 'struct' ? struct.fields[path[depth]] : undefined;
}

/** Leaves out what the machine lacks: by now that has been emulated, warned of or refused. */
function qualifiersOf(varying: Varying, leaf: Leaf, compilation: Compilation): Qualifiers {
  const { features } = machineFor(varying[0].stage.module, compilation);
  const mustBeFlat = contains(leaf.type, (part) => isNumeric(part) && part.scalar !== 'float');
  const keep = <Word extends string>(word: Word | undefined): Word | undefined =>
    word && features.includes(FEATURE_OF_QUALIFIER.get(word) as Feature) ? word : undefined;
  const [interpolation, sampling] = [
    keep(mustBeFlat ? 'flat' : leaf.qualifiers.interpolation),
    keep(leaf.qualifiers.sampling),
  ];
  const invariant = varying.some(
    ({ variable }) => variable.qualifiers.invariant || memberOf(variable, leaf)?.qualifiers.invariant,
  );
  return { interpolation, sampling, ...(invariant && { invariant }) };
}

/** The pieces as the reading end has them, and for `gl_TexCoord` only those that the writing end has too. */
function leavesAcross(varying: Varying, role?: Role): Leaf[] {
  const { stage, variable } = varying[varying.length - 1];
  const leaves = stage.pieces(variable, role);
  const { type } = varying[0].variable;
  return type.kind === 'array' ? leaves.filter(({ path }) => (path[0] ?? 0) < type.length) : leaves;
}

/** The runs of leaves that take consecutive locations. A member of a block starts one if it has a location of its own. */
function runsOf(variable: Variable, leaves: readonly Leaf[]): Leaf[][] {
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

function claimsOf(
  varying: Varying,
  { options }: Compilation,
): (Claim & { varying: Varying; name: string; leaves: Leaf[] })[] {
  const [{ variable }] = varying;
  const leaves = leavesAcross(varying, 'varying');
  const groups = runsOf(varying[varying.length - 1].variable, leaves);
  const chosen = new Map(Object.entries(options.varyingLocations ?? {}));
  return groups.map((leaves, position) => {
    const name = variable.builtIn === 'texCoord' || position > 0 ? leaves[0].name : varyingName(variable);
    const count = leaves.reduce((sum, { type }) => sum + locationCount(type), 0);
    const { location, component } = leaves[0].qualifiers;
    // Varyings that share a location by components get one each.
    return { variable, varying, name, leaves, count, fixed: chosen.get(name) ?? (component ? undefined : location) };
  });
}

/** One port for each piece. Undefined if they need more locations than there are. */
function spread(
  varyings: readonly Varying[],
  limit: number,
  makeName: NameMaker,
  compilation: Compilation,
): Piece[] | undefined {
  const claims = varyings.flatMap((varying) => claimsOf(varying, compilation));
  const locations = assignLocations(claims);
  if (!fitsIn(limit, claims, locations)) return undefined;
  compilation.reflection.varyings = claims.map(({ name, variable, leaves }, index) => ({
    name,
    type: (name === leaves[0].name ? leaves[0] : variable).type.name,
    location: locations[index],
  }));
  return claims.flatMap(({ varying, variable, leaves }, index) => {
    let location = locations[index];
    return leaves.map((leaf) => {
      const parts = portTypes(leaf.type).map((type) => {
        // GLSL ES 3.00 matches by name alone, and the source's names need not agree where it gives locations.
        const own = leaf.name.replace(/^[^.[]+/, (root) => (variable.block ? root : varyingName(variable)));
        const wanted =
          varying.length === 1 && variable.qualifiers.location !== undefined
            ? `location${location}`
            : identifierFor(own);
        const wire = {
          name: makeName(wanted),
          type,
          qualifiers: { ...qualifiersOf(varying, leaf, compilation), location },
        };
        location += locationCount(type);
        return { wire };
      });
      return { varying, leaf, parts };
    });
  });
}

/** Fills four-lane ports lane by lane. Only pieces that are interpolated alike can share one. */
function pack(
  varyings: readonly Varying[],
  { limit, portable }: { limit: number; portable: number },
  makeName: NameMaker,
  compilation: Compilation,
): Piece[] {
  const open = new Map<string, { wire: Wire; used: number }>();
  const claims: Claim[] = [];
  const pieces = varyings.flatMap((varying) =>
    leavesAcross(varying).map((leaf) => {
      const qualifiers = qualifiersOf(varying, leaf, compilation);
      const types = portTypes(leaf.type) as NumericType[];
      // What is flat travels as bits, so floats and integers can share a port.
      const type = numericType(
        types[0].scalar === 'float' && qualifiers.interpolation !== 'flat' ? 'float' : 'uint',
        4,
      );
      const key = `${type.name} ${qualifiers.interpolation ?? 'smooth'} ${qualifiers.sampling}`;
      const parts: Piece['parts'] = [];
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

/** `noperspective` counts even where it is emulated, since each stage then does half of the work. */
function describePorts(pieces: readonly Piece[]): PortInfo[] {
  const ports = new Map<Wire, PortInfo>();
  for (const { leaf, parts } of pieces) {
    for (const { wire } of parts.filter((part) => !ports.has(part.wire))) {
      const declared = leaf.qualifiers.interpolation === 'noperspective' ? 'noperspective' : 'smooth';
      const { location = 0, interpolation = declared, sampling } = wire.qualifiers;
      const port = { name: leaf.name, emittedName: wire.name, location, interpolation };
      ports.set(wire, sampling && interpolation !== 'flat' ? { ...port, sampling } : port);
    }
  }
  return [...ports.values()];
}

/** `a.b` and `a_b` want the same port, so one is numbered, and a stage that declares only one of them cannot know. */
function warnOfSharedNames(pieces: readonly Piece[], { report }: Compilation): void {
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

export function settleVaryings(stages: readonly StageInterface[], makeName: NameMaker, compilation: Compilation): void {
  const limits = stages.map(({ module }) => machineFor(module, compilation).limits);
  const limit = Math.min(...limits.map(({ varyings }) => varyings ?? Infinity));
  const portable = Math.min(limit, ...limits.map(({ portableVaryings }) => portableVaryings ?? Infinity));
  const varyings = pairUp(stages);
  // An output that the other stage does not read stays while there is room, for transform feedback.
  const read =
    stages.length === 1
      ? varyings
      : varyings.filter((varying) => varying[1] && isMentioned(varying[1].stage.module, varying[1].variable));
  const pieces =
    spread(varyings, portable, makeName, compilation) ??
    spread(read, portable, makeName, compilation) ??
    pack(read, { limit, portable }, makeName, compilation);
  if (stages.length === 1) compilation.reflection.ports = describePorts(pieces);
  if (stages.length === 1 && stages[0].dialect.matchesByName) warnOfSharedNames(pieces, compilation);
  for (const stage of stages) {
    const ports = new Map<Wire, Variable>();
    const connections = new Map<Variable, Connection[]>();
    for (const end of varyings.flat()) if (end.stage === stage) connections.set(end.variable, []);
    for (const { varying, leaf, parts } of pieces) {
      const variable = varying.find((end) => end.stage === stage)?.variable;
      if (!variable) continue;
      const slots = parts.map(({ wire, lanes }): Slot => {
        const qualifiers = { ...wire.qualifiers, precision: lanes ? undefined : variable.qualifiers.precision };
        const port = ports.get(wire) ?? stage.port(variable, wire.name, wire.type, qualifiers);
        ports.set(wire, port);
        return { port, lanes };
      });
      connections.get(variable)?.push({ variable, leaf, slots });
    }
    for (const [variable, own] of connections) stage.connect(variable, own);
  }
}
