// Pairs a vertex stage's outputs with a fragment stage's inputs, and checks the rules that hold between the two.

import type { BuiltIn } from '../ir/built-ins.ts';
import { traitsOf } from '../ir/built-ins.ts';
import type { Report } from '../ir/diagnostics.ts';
import { describe } from '../ir/leaves.ts';
import { isAssigned, isMentioned } from '../ir/mentions.ts';
import type { Module } from '../ir/module.ts';
import { isWide } from '../ir/scalars.ts';
import { elementType, isScalarOrVector, memberCount, memberType, range, type Type } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { derive } from '../ir/variable.ts';
import { Edit } from '../transform/edit.ts';
import { checkQualifiers, checkTypes, reportMismatch, structureOf } from './match.ts';

/** Whether an input or output means something to the GPU itself, rather than just carrying a value. */
export const isSystemValue = ({ builtIn }: Variable): boolean =>
  builtIn !== undefined && traitsOf(builtIn).role !== 'carried';

export function varyingsOf({ stage, variables }: Module): Variable[] {
  const storage = stage === 'vertex' ? 'output' : 'input';
  return variables.filter((variable) => variable.storage === storage && !isSystemValue(variable));
}

const ARRIVALS: Partial<Record<BuiltIn, BuiltIn>> = { frontColor: 'color', frontSecondaryColor: 'secondaryColor' };

/** The same for an output and for the input that it feeds: `gl_FrontColor` arrives as `gl_Color`. */
export const varyingName = ({ name, block, builtIn }: Variable): string =>
  builtIn ? traitsOf(ARRIVALS[builtIn] ?? builtIn).name : (block?.name ?? name);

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
function checkOverlaps(module: Module, report: Report): void {
  const { stage, variables } = module;
  const owners = new Map<string, Variable[]>();
  for (const variable of variables) {
    const { storage, type, qualifiers } = variable;
    const { location, component = 0, index = 0 } = qualifiers;
    if (location === undefined || (storage !== 'input' && storage !== 'output')) continue;
    const isAttribute = stage === 'vertex' && storage === 'input';
    // Desktop GLSL lets attributes alias, so long as no path reads both.
    if (isAttribute && !isMentioned(module, variable)) continue;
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

function checkPair(output: Variable, input: Variable, [vertex, fragment]: readonly Module[], report: Report): void {
  // A language without versions gets the strictest rules, which are also WebGPU's.
  const { version = 0, es } = fragment.settings;
  // Matched by location, two structs or blocks need only the same members.
  const members = ({ type }: Variable): string => structureOf(type).replace(/^\w+\{/, '{');
  const isAlike = input.qualifiers.location !== undefined && members(output) === members(input);
  if (input.builtIn !== 'texCoord' && !isAlike) checkTypes(output, input, report);
  if (input.builtIn) return;
  if (es || version < 440) checkQualifiers(output, input, ['interpolation'], report);
  if (es ? version < 300 : version < 420) checkQualifiers(output, input, ['invariant'], report);
  if (!es && version <= 120 && isMentioned(fragment, input) && !isAssigned(vertex, output)) {
    report.error(input.span, `the vertex shader never writes ${describe(input)}; write it there, or stop reading it`);
  }
}

const findBuiltIn = ({ variables }: Module, wanted: BuiltIn): Variable | undefined =>
  variables.find(({ builtIn }) => builtIn === wanted);

/** Each input, and the outputs that feed it. */
const COLORS = [
  ['color', 'frontColor', 'backColor'],
  ['secondaryColor', 'frontSecondaryColor', 'backSecondaryColor'],
] as const;

/** In GLSL ES, the input can be invariant only if the output is. */
const INVARIANT_PAIRS = [
  ['fragCoord', 'position'],
  ['pointCoord', 'pointSize'],
] as const;

function checkBuiltIns(vertex: Module, fragment: Module, report: Report): void {
  for (const [color, ...sides] of COLORS) {
    const input = findBuiltIn(fragment, color);
    if (!input || !isMentioned(fragment, input)) continue;
    for (const output of sides.flatMap((side) => findBuiltIn(vertex, side) ?? [])) {
      if (isAssigned(vertex, output) && output.qualifiers.interpolation !== input.qualifiers.interpolation)
        reportMismatch(report, output, 'interpolation', input);
    }
  }
  for (const [result, source] of fragment.settings.es ? INVARIANT_PAIRS : []) {
    const input = findBuiltIn(fragment, result);
    if (input?.qualifiers.invariant && !findBuiltIn(vertex, source)?.qualifiers.invariant) {
      const cause = `${input.name} can be invariant only if ${traitsOf(source).name} is`;
      report.error(input.span, `${cause}; declare that invariant too`);
    }
  }
}

function checkPosition(vertex: Module, report: Report): void {
  const { es, version = 0 } = vertex.settings;
  const position = findBuiltIn(vertex, 'position');
  if (es || version >= 140 || (position && isAssigned(vertex, position)) || vertex.entries[0].name !== 'main') return;
  report.error(vertex.entries[0].span, 'a vertex shader must write gl_Position before GLSL 1.40; assign to it');
}

/** Gives the stages, in which each output is interpolated as the input that it feeds. */
export function linkVaryings(modules: Module[], report: Report): Module[] {
  for (const module of modules) checkOverlaps(module, report);
  const { 0: vertex, 1: fragment } = modules;
  if (vertex.stage !== 'vertex' || vertex.assembly) return modules;
  checkPosition(vertex, report);
  if (!fragment || fragment.assembly) return modules;
  const edit = new Edit(vertex);
  const outputs = varyingsOf(vertex);
  for (const input of varyingsOf(fragment)) {
    const output = outputFor(input, outputs);
    if (output) checkPair(output, input, modules, report);
    else if (isMentioned(fragment, input) && !input.builtIn) {
      const cause = `no output of the vertex shader matches ${describe(input)}`;
      report.error(input.span, `${cause}; declare one of that name or location`);
    }
    // From GLSL 4.40 the input decides, and a target that emulates `noperspective` needs the output to know.
    const { interpolation } = input.qualifiers;
    if (output && !input.builtIn && (output.qualifiers.interpolation ?? 'smooth') !== (interpolation ?? 'smooth'))
      edit.replace(output, derive(output, { qualifiers: { ...output.qualifiers, interpolation } }));
  }
  checkBuiltIns(vertex, fragment, report);
  return [edit.finish(), fragment];
}
