// The back ends fill the reflection in GLSL's terms. For a WGSL source, this puts it in the source's: the names of
// types, the groups of buffers, and the overrides.

import type { OverrideInfo } from '../api/reflection.ts';
import { roundUp } from '../ir/layout.ts';
import type { Module } from '../ir/module.ts';
import { isOverride } from '../ir/overrides.ts';
import { type ScalarKind, scalarKinds, scalarTraits } from '../ir/scalars.ts';
import { type NumericType, numericType } from '../ir/types.ts';
import { sourceOf, type Variable } from '../ir/variable.ts';
import type { Compilation } from '../pipeline/compilation.ts';
import { bufferOrigins } from '../transform/wrap-buffers.ts';
import { describeOverride } from './describe-override.ts';

const LETTERS = { signed: 'i', unsigned: 'u', real: 'f' };

function scalarName(scalar: ScalarKind): string {
  const traits = scalarTraits[scalar];
  return traits.class === 'bool' ? 'bool' : LETTERS[traits.class] + traits.bits;
}

function wgslName({ scalar, rows, columns }: NumericType): string {
  return rows === 1 ? scalarName(scalar) : `${columns > 1 ? `mat${columns}x` : 'vec'}${rows}<${scalarName(scalar)}>`;
}

/** By the IR's name of each scalar, vector and matrix type. */
let wgslNames: Map<string, string> | undefined;

function listNames(): Map<string, string> {
  const names = new Map<string, string>();
  for (const scalar of scalarKinds) {
    for (let rows = 1; rows <= 4; rows++) {
      for (let columns = 1; columns <= (rows > 1 ? 4 : 1); columns++) {
        const type = numericType(scalar, rows, columns);
        names.set(type.name, wgslName(type));
      }
    }
  }
  return names;
}

function respelt(type: string): string {
  wgslNames ??= listNames();
  return wgslNames.get(type) ?? type;
}

function respell(entries: readonly { type: string }[] = []): void {
  for (let index = 0; index < entries.length; index++) entries[index].type = respelt(entries[index].type);
}

const describe = (override: Variable, isFixed: boolean): OverrideInfo =>
  describeOverride(override, wgslName(sourceOf(override).type as NumericType), isFixed);

function listOverrides(modules: readonly Module[]): OverrideInfo[] {
  const byName = new Map<string, OverrideInfo>();
  for (const { variables, fixedOverrides = [] } of modules) {
    for (const fixed of fixedOverrides) byName.set(fixed.name, describe(fixed, true));
    for (const open of variables.filter(isOverride)) if (!open.synthetic) byName.set(open.name, describe(open, false));
  }
  return [...byName.values()];
}

export function finishWgslReflection(modules: readonly Module[], compilation: Compilation): void {
  const { reflection, profile } = compilation;
  const { uniforms, attributes, outputs, varyings, buffers, images, entryPoints = [] } = reflection;
  for (const entries of [uniforms, attributes, outputs, varyings]) respell(entries);
  for (const entryPoint of entryPoints) respell(entryPoint.attributes ?? entryPoint.outputs);
  for (const { members } of buffers) respell(members);
  for (const info of reflection.exports ?? []) {
    respell(info.parameters);
    info.result = respelt(info.result);
  }
  const overrides = listOverrides(modules);
  const { exports, prefix } = compilation.options;
  for (const info of exports && prefix ? overrides : []) if (!info.fixed) info.emittedName = prefix + info.name;
  if (overrides.length) reflection.overrides = overrides;
  if (profile.output !== 'glsl') return;
  for (const info of [...buffers, ...images]) {
    const origin = bufferOrigins(compilation).get(info.name);
    if (!origin) continue;
    if (info.binding !== origin.binding) info.emittedBinding = info.binding;
    Object.assign(info, origin);
    // OpenGL takes no buffer that is shorter than its block, which is a whole number of vectors.
    if ('kind' in info && info.kind === 'uniform') info.size = roundUp(info.size, 16);
  }
}
