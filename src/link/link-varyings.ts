// Pairs a vertex stage's outputs with a fragment stage's inputs, and checks the rules that hold between the two.

import type { Report } from '../ir/diagnostics.ts';
import { describe } from '../ir/leaves.ts';
import type { Module } from '../ir/module.ts';
import { isWide } from '../ir/scalars.ts';
import { elementType, isScalarOrVector, memberCount, memberType, range, type Type } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { checkQualifiers, checkTypes, reportMismatch, structureOf } from './match.ts';

/** The built-in inputs and outputs that are varyings or attributes like any other. */
const LEGACY = /^gl_(Vertex|Normal|(Front|Back)?(Secondary)?Color|(Multi)?TexCoord\d?|Fog(Frag)?Coord)$/;

/** Whether an input or output means something to the GPU itself, rather than just carrying a value. */
export const isSystemValue = ({ name }: Variable): boolean => name.startsWith('gl_') && !LEGACY.test(name);

export function varyingsOf({ stage, variables }: Module): Variable[] {
  const storage = stage === 'vertex' ? 'output' : 'input';
  return variables.filter((variable) => variable.storage === storage && !isSystemValue(variable));
}

/** The same for an output and for the input that it feeds: `gl_FrontColor` arrives as `gl_Color`. */
export const varyingName = ({ name, block }: Variable): string => block?.name ?? name.replace(/^gl_Front/, 'gl_');

/** How many locations a value takes. A 64-bit vector of three or four takes `long`: OpenGL's attributes count it as 1. */
export function locationCount(type: Type, long = 2): number {
  if (type.kind === 'struct') return type.fields.reduce((sum, field) => sum + locationCount(field.type, long), 0);
  if (type.kind === 'array' || type.kind === 'matrix')
    return memberCount(type) * locationCount(memberType(type, 0), long);
  return type.kind === 'vector' && isWide(type.scalar) && type.rows > 2 ? long : 1;
}

/** The output that feeds an input: by location where both give one, and else by name. */
export function outputFor(input: Variable, outputs: readonly Variable[]): Variable | undefined {
  const { location, component = 0 } = input.qualifiers;
  const isAt = ({ qualifiers }: Variable): boolean =>
    qualifiers.location === location && (qualifiers.component ?? 0) === component;
  const isNamed = (output: Variable): boolean =>
    varyingName(output) === varyingName(input) &&
    !output.block === !input.block &&
    (location === undefined || output.qualifiers.location === undefined);
  return (location === undefined ? undefined : outputs.find(isAt)) ?? outputs.find(isNamed);
}

/** The components that a variable takes in each of its locations. */
function componentsOf({ type, qualifiers: { component = 0 } }: Variable): number[] {
  const element = elementType(type);
  const count =
    isScalarOrVector(element) && locationCount(element) === 1 ? element.rows * (isWide(element.scalar) ? 2 : 1) : 4;
  return range(count).map((step) => component + step);
}

/** Two variables that start at the same component are an error. Those that overlap only in part can still run. */
function checkOverlaps({ stage, variables }: Module, report: Report): void {
  const owners = new Map<string, Variable[]>();
  for (const variable of variables) {
    const { storage, type, qualifiers } = variable;
    const { location, component = 0, index = 0 } = qualifiers;
    if (location === undefined || (storage !== 'input' && storage !== 'output')) continue;
    const isAttribute = stage === 'vertex' && storage === 'input';
    // Desktop GLSL lets attributes alias, so long as no path reads both.
    if (isAttribute && !variable.staticallyUsed) continue;
    for (let step = 0; step < locationCount(type, isAttribute ? 1 : 2); step++) {
      const key = `${storage} ${location + step} ${index}`;
      const earlier = owners.get(key) ?? [];
      const twin = earlier.find((other) => (other.qualifiers.component ?? 0) === component);
      const owner =
        twin ?? earlier.find((other) => componentsOf(other).some((each) => componentsOf(variable).includes(each)));
      if (owner) {
        const message = `${describe(variable)} overlaps ${describe(owner)} at location ${location + step}; move one`;
        report[twin ? 'error' : 'warn'](variable.span, message);
      }
      owners.set(key, [...earlier, variable]);
    }
  }
}

function checkPair(output: Variable, input: Variable, { settings }: Module, report: Report): void {
  const { version = 0, es } = settings;
  // Matched by location, two structs or blocks need only the same members.
  const members = ({ type }: Variable): string => structureOf(type).replace(/^\w+\{/, '{');
  const isAlike = input.qualifiers.location !== undefined && members(output) === members(input);
  if (input.name !== 'gl_TexCoord' && !isAlike) checkTypes(output, input, report);
  if (input.name.startsWith('gl_')) return;
  if (es || version < 440) checkQualifiers(output, input, ['interpolation'], report);
  // From GLSL 4.40 the input decides, and a target that emulates `noperspective` needs the output to know.
  else output.qualifiers = { ...output.qualifiers, interpolation: input.qualifiers.interpolation };
  if (es ? version < 300 : version < 420) checkQualifiers(output, input, ['invariant'], report);
  if (!es && version <= 120 && input.staticallyUsed && !output.staticallyWritten) {
    report.error(input.span, `the vertex shader never writes ${describe(input)}; write it there, or stop reading it`);
  }
}

function checkBuiltIns(vertex: Module, fragment: Module, report: Report): void {
  const find = ({ variables }: Module, name: string): Variable | undefined =>
    variables.find((variable) => variable.name === `gl_${name}`);
  for (const color of ['Color', 'SecondaryColor']) {
    const written = ['Front', 'Back']
      .flatMap((side) => find(vertex, side + color) ?? [])
      .filter((output) => output.staticallyWritten);
    const input = find(fragment, color);
    for (const output of input?.staticallyUsed ? written : []) {
      if (output.qualifiers.interpolation !== input?.qualifiers.interpolation)
        reportMismatch(report, output, 'interpolation', input as Variable);
    }
  }
  if (!fragment.settings.es) return;
  for (const [name, source] of Object.entries({ FragCoord: 'Position', PointCoord: 'PointSize' })) {
    const input = find(fragment, name);
    if (input?.qualifiers.invariant && !find(vertex, source)?.qualifiers.invariant) {
      report.error(input.span, `gl_${name} can be invariant only if gl_${source} is; declare that invariant too`);
    }
  }
}

export function checkInterface(modules: readonly Module[], report: Report): void {
  for (const module of modules) checkOverlaps(module, report);
  const [vertex, fragment] = ['vertex', 'fragment'].map((stage) => modules.find((module) => module.stage === stage));
  if (vertex?.settings.language !== 'glsl') return;
  const { es, version = 0 } = vertex.settings;
  const writesPosition = vertex.variables.some(
    ({ name, staticallyWritten }) => name === 'gl_Position' && staticallyWritten,
  );
  if (!es && version < 140 && !writesPosition && vertex.entries[0].name === 'main') {
    report.error(vertex.entries[0].span, 'a vertex shader must write gl_Position before GLSL 1.40; assign to it');
  }
  if (fragment?.settings.language !== 'glsl') return;
  const outputs = varyingsOf(vertex);
  for (const input of varyingsOf(fragment)) {
    const output = outputFor(input, outputs);
    if (output) checkPair(output, input, fragment, report);
    else if (input.staticallyUsed && !input.name.startsWith('gl_')) {
      report.error(
        input.span,
        `no output of the vertex shader matches ${describe(input)}; declare one of that name or location`,
      );
    }
  }
  checkBuiltIns(vertex, fragment, report);
}
