// Rules for the uniforms and buffers of a whole program. GLSL makes most of these link errors, but lowbeam's host
// reaches uniforms by name and the program still runs, so they are warnings.

import type { Report } from '../ir/diagnostics.ts';
import { layOutBlock } from '../ir/layout.ts';
import { describe, leavesOf } from '../ir/leaves.ts';
import type { Module } from '../ir/module.ts';
import { elementType, type StructType, type Type } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';

/** Each uniform, uniform block and storage block once, however many stages declare it. */
export const resourcesOf = (modules: readonly Module[]): Set<Variable> =>
  new Set(modules.flatMap(({ variables }) => variables.filter(isResource)));

const isResource = ({ storage }: Variable): boolean => storage === 'uniform' || storage === 'buffer';

/** Every leaf of a uniform takes one location, a matrix too. */
function checkLocations(resources: Iterable<Variable>, report: Report): void {
  const owners = new Map<number, Variable>();
  for (const variable of resources) {
    const { location } = variable.qualifiers;
    if (location === undefined) continue;
    const taken = leavesOf(variable).map((_, position) => location + position);
    const clash = taken.find((each) => owners.has(each));
    if (clash !== undefined) {
      const other = describe(owners.get(clash) as Variable);
      report.warn(variable.span, `${describe(variable)} overlaps ${other} at uniform location ${clash}; move one`);
    }
    for (const each of taken) owners.set(each, variable);
  }
}

/** The members of a block without an instance name are global names of the whole program. */
function checkGlobalNames(resources: Iterable<Variable>, report: Report): void {
  const owners = new Map<string, Variable>();
  const role = ({ block }: Variable): string => (block ? `a member of the block '${block.name}'` : 'a uniform');
  for (const variable of resources) {
    if (variable.block?.hasInstanceName || variable.block?.onlyIn) continue;
    for (const { name } of variable.block ? (variable.type as StructType).fields : [variable]) {
      const owner = owners.get(name);
      if (owner && (owner.block || variable.block)) {
        const cause = `'${name}' is ${role(variable)} here, and ${role(owner)} in another source`;
        report.warn(variable.span, `${cause}; rename one, or give the block an instance name`);
      }
      owners.set(name, variable);
    }
  }
}

/** This is valid GLSL, but the host helpers find a buffer by the name of its block. */
function checkBlockNames(resources: Iterable<Variable>, report: Report): void {
  const names = new Set<string>();
  for (const { block, span } of resources) {
    if (!block || block.onlyIn) continue;
    if (names.has(block.name)) {
      const cause = `a uniform block and a storage block are both called '${block.name}'`;
      report.warn(span, `${cause}, so the host cannot tell them apart by name; rename one`);
    }
    names.add(block.name);
  }
}

/** The layout moves a misaligned member up, and lets members overlap as they are told to. */
function checkOffsets(variable: Variable, report: Report): void {
  const { fields } = elementType(variable.type) as StructType;
  if (!fields.some(({ qualifiers }) => qualifiers.offset !== undefined)) return;
  const { members } = layOutBlock(variable);
  members.forEach(({ offset, layout }, index) => {
    const { name, qualifiers } = fields[index];
    const { offset: asked = offset } = qualifiers;
    const end = index > 0 ? members[index - 1].offset + members[index - 1].layout.size : 0;
    const subject = `the offset ${asked} of '${name}'`;
    if (asked % layout.alignment !== 0)
      report.warn(
        variable.span,
        `${subject} is no multiple of ${layout.alignment}, so it moves to ${offset}; use that`,
      );
    else if (asked < end)
      report.warn(variable.span, `${subject} lies before the end of '${fields[index - 1].name}'; use ${end} or more`);
  });
}

export function checkUniforms(modules: readonly Module[], report: Report): void {
  const resources = resourcesOf(modules);
  checkLocations(resources, report);
  checkGlobalNames(resources, report);
  checkBlockNames(resources, report);
  for (const variable of resources) if (variable.block) checkOffsets(variable, report);
}

/** The precisions of the members of a struct, at any depth, as text that can be compared. */
export function memberPrecisions(type: Type): string {
  const element = elementType(type);
  if (element.kind !== 'struct') return '';
  return element.fields
    .map((field) => `${field.qualifiers.precision ?? 'highp'}(${memberPrecisions(field.type)})`)
    .join();
}

/** Only Vulkan has descriptor sets, and its clip space is not OpenGL's. Takes a source before it is linked. */
export function checkDepthConvention({ stage, settings, variables }: Module, report: Report): void {
  const sign =
    stage === 'vertex' &&
    settings.language === 'glsl' &&
    variables.find(({ qualifiers }) => qualifiers.set !== undefined);
  if (!sign) return;
  const cause = "'set' suggests a Vulkan shader, but lowbeam assumes OpenGL's depth range, with z from -w to w";
  report.warn(sign.span, `${cause}; if z runs from 0 to w, compile with preset: 'vulkan'`);
}
