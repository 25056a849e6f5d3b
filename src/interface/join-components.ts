// No output language has `layout(component)`. So the attributes or colour outputs that use it become private, and `main`
// copies them from or to one carrier for each location. The reflection lists them, and not their carriers.

import type { AttributeInfo, OutputInfo } from '../api/reflection.ts';
import type { Builder } from '../ir/builder.ts';
import type { Report } from '../ir/diagnostics.ts';
import { leavesOf, referenceTo } from '../ir/leaves.ts';
import { isAssigned, isMentioned } from '../ir/mentions.ts';
import type { Module, Node } from '../ir/module.ts';
import type { ScalarKind } from '../ir/scalars.ts';
import { bitsOf, isReal, isWide } from '../ir/scalars.ts';
import type { Type } from '../ir/types.ts';
import { elementType, isScalarOrVector, type NumericType, numericType, range } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { sourceOf } from '../ir/variable.ts';
import { locationCount } from '../link/link-varyings.ts';
import type { Compilation } from '../pipeline/compilation.ts';
import { sideTable } from '../pipeline/pass.ts';
import { Edit } from '../transform/edit.ts';
import { identifierFor } from './port.ts';

/** A scalar or a vector that starts at some component of a location: a whole variable, or an element of an array. */
interface Carried {
  readonly source: Pick<Variable, 'name' | 'type'>;
  /** Such as `weights[1]`. */
  readonly name: string;
  readonly type: Type;
  /** How many elements of the source come before it. */
  readonly position: number;
  readonly component: number;
}

/** What the source put at each carrier's location. */
export type Cargo = Map<Variable, readonly Carried[]>;

export const cargoOf = sideTable((): Cargo => new Map());

/** A scalar or a vector of the source, and the lanes of its carrier that it takes. */
interface Tenant {
  readonly variable: Variable;
  readonly path: readonly number[];
  readonly scalar: ScalarKind;
  readonly lanes: readonly number[];
  readonly carried: Carried;
}

const locationOf = ({ qualifiers }: Variable): number => qualifiers.location ?? 0;
const componentOf = ({ qualifiers }: Variable): number => qualifiers.component ?? 0;
const elementOf = ({ type }: Variable): NumericType => elementType(type) as NumericType;

/** The variables whose locations overlap, directly or through others. Each group is in the order of its components. */
function groupsOf(variables: readonly Variable[]): Variable[][] {
  const indexOf = ({ qualifiers }: Variable): number => qualifiers.index ?? 0;
  const sorted = variables.toSorted(
    (one, other) =>
      indexOf(one) - indexOf(other) || locationOf(one) - locationOf(other) || componentOf(one) - componentOf(other),
  );
  const groups: Variable[][] = [];
  let end = 0;
  sorted.forEach((variable, position) => {
    if (position === 0 || locationOf(variable) >= end || indexOf(variable) !== indexOf(sorted[position - 1])) {
      groups.push([]);
      end = 0;
    }
    groups[groups.length - 1].push(variable);
    end = Math.max(end, locationOf(variable) + locationCount(variable.type, 1));
  });
  return groups;
}

/** GLSL lets scalars and vectors share a location if they have one width, and are all floats or all integers. */
function canShare(one: Variable, other: Variable): boolean {
  const [first, second] = [elementOf(one), elementOf(other)];
  return (
    [first, second].every((type) => isScalarOrVector(type) && locationCount(type) === 1) &&
    isReal(first.scalar) === isReal(second.scalar) &&
    bitsOf(first.scalar) === bitsOf(second.scalar)
  );
}

function tenantsByLocation(group: readonly Variable[]): Map<number, Tenant[]> {
  const locations = new Map<number, Tenant[]>();
  for (const variable of group) {
    const { scalar, rows } = elementOf(variable);
    const component = componentOf(variable);
    const lanes = range(rows).map((lane) => lane + component / (isWide(scalar) ? 2 : 1));
    leavesOf(variable).forEach(({ name, type, path }, position) => {
      const carried = { source: { name: variable.name, type: variable.type }, name, type, position, component };
      const location = locationOf(variable) + position;
      locations.set(location, [...(locations.get(location) ?? []), { variable, path, scalar, lanes, carried }]);
    });
  }
  return new Map([...locations].sort(([one], [other]) => one - other));
}

function carrierFor(location: number, tenants: readonly Tenant[]): Variable {
  const [{ variable, scalar }] = tenants;
  const rows = Math.max(...tenants.flatMap(({ lanes }) => lanes)) + 1;
  return {
    name: tenants.map(({ carried }) => identifierFor(carried.name)).join('_'),
    type: numericType(scalar, rows),
    storage: variable.storage,
    qualifiers: { location, index: variable.qualifiers.index },
    span: variable.span,
    synthetic: true,
  };
}

/** Only signed and unsigned integers can differ here, and converting those keeps their bits. */
const asKind = (b: Builder, scalar: ScalarKind, value: Node): Node =>
  (value.type as NumericType).scalar === scalar ? value : b.convert(scalar, value);

function unpack(b: Builder, carrier: Variable, tenants: readonly Tenant[]): void {
  const all = b.members(b.load(b.reference(carrier)));
  for (const { variable, path, scalar, lanes } of tenants) {
    b.store(referenceTo(b, variable, path), asKind(b, scalar, b.vector(...lanes.map((lane) => all[lane]))));
  }
}

function pack(b: Builder, carrier: Variable, tenants: readonly Tenant[], module: Module): void {
  const { scalar } = elementOf(carrier);
  const all = b.members(b.zero(carrier.type)).slice();
  for (const { variable, path, lanes } of tenants.filter((tenant) => isAssigned(module, tenant.variable))) {
    const values = b.members(asKind(b, scalar, b.load(referenceTo(b, variable, path))));
    for (const [position, lane] of lanes.entries()) all[lane] = values[position];
  }
  b.store(b.reference(carrier), b.vector(...all));
}

/** The members of a group that can have one carrier. Reports one that is needed and cannot. */
function sharersOf(group: readonly Variable[], module: Module, report: Report): readonly Variable[] {
  const model = group.find((variable) => componentOf(variable) > 0);
  if (!model) return [];
  const misfits = group.filter((variable) => !canShare(model, variable));
  const needed = misfits.find((variable) => isMentioned(module, variable) || variable.storage === 'output');
  if (!needed) return group.filter((variable) => !misfits.includes(variable));
  const cause = `'${needed.name}' and '${model.name}' differ too much in type to share a location`;
  // Attributes that collide are moved apart, and colours cannot be.
  if (needed.storage === 'output') report.error(needed.span, `${cause}; give each its own`);
  else report.warn(needed.span, `${cause}, so 'component' is ignored; give each its own`);
  return [];
}

/** Notes in `cargo` what each carrier holds. */
export function joinComponents(module: Module, report: Report, cargo: Cargo): Module {
  const storage = module.stage === 'vertex' ? 'input' : 'output';
  const isPlaced = (variable: Variable): boolean =>
    variable.storage === storage && variable.qualifiers.location !== undefined;
  if (!module.variables.some((variable) => isPlaced(variable) && componentOf(variable) > 0)) return module;
  const carriers: Variable[] = [];
  const edit = new Edit(module);
  for (const group of groupsOf(module.variables.filter(isPlaced))) {
    const sharers = sharersOf(group, module, report);
    for (const [location, tenants] of tenantsByLocation(sharers)) {
      const carrier = carrierFor(location, tenants);
      carriers.push(carrier);
      cargo.set(
        carrier,
        tenants.map(({ carried }) => carried),
      );
      if (storage === 'input') edit.before.push((b) => unpack(b, carrier, tenants));
      else edit.after.push((b) => pack(b, carrier, tenants, module));
    }
    for (const variable of sharers) edit.makePrivate(variable);
  }
  edit.variables = [...carriers, ...edit.variables];
  return edit.finish();
}

/** Adds an attribute to the reflection, or for a carrier those that it carries. Carriers must come in their order. */
export function listAttribute(variable: Variable, info: AttributeInfo, compilation: Compilation): void {
  const { attributes } = compilation.reflection;
  const carries = cargoOf(compilation).get(sourceOf(variable));
  if (!carries) attributes.push(info);
  for (const { source, position, component } of carries ?? []) {
    const { emittedName, location } = info;
    const begun = position > 0 && attributes.find(({ name }) => name === source.name);
    if (begun) begun.parts = [...(begun.parts ?? []), { emittedName, location }];
    else attributes.push({ ...info, name: source.name, type: source.type.name, ...(component > 0 && { component }) });
  }
}

/** Adds a colour output to the reflection, or for a carrier those that it carries. */
export function listOutput(variable: Variable, info: OutputInfo, compilation: Compilation): void {
  const { outputs } = compilation.reflection;
  const carries = cargoOf(compilation).get(sourceOf(variable));
  if (!carries) outputs.push(info);
  for (const { name, type, component } of carries ?? []) {
    outputs.push({ ...info, name, type: type.name, ...(component > 0 && { component }) });
  }
}
