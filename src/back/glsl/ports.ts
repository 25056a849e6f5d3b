// Settles the inputs and outputs for a dialect of GLSL.

import { setEmittedName } from '../../interface/emitted-names.ts';
import { isColorOutput } from '../../interface/host-facing.ts';
import { type InterfaceDialect, settleInterface } from '../../interface/settle-interface.ts';
import { ensureGlobal, makePrivate } from '../../ir/globals.ts';
import type { Module } from '../../ir/module.ts';
import { contains, elementType, isNumeric, type NumericType, type Type, vec4Type } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { varyingsOf } from '../../link/link-varyings.ts';
import { type Compilation, machineFor } from '../../pipeline/compilation.ts';
import type { GlslDialect } from '../../targets/glsl.ts';
import { legalName, type Naming } from '../source/names.ts';
import { has } from './dialect.ts';

const holdsNonFloat = (type: Type): boolean => contains(type, (part) => isNumeric(part) && part.scalar !== 'float');

const isNonSquare = (type: Type): boolean => type.kind === 'matrix' && type.rows !== type.columns;

/** GLSL ES 1.00 has no outputs of the user's own, so each goes by the name of the built-in that it is. */
function useBuiltInOutputs({ variables }: Module, compilation: Compilation): void {
  const { reflection } = compilation;
  const outputs = variables.filter(({ storage }) => storage === 'output');
  const isMultiple = outputs.some(({ qualifiers }) => qualifiers.location);
  for (const output of outputs) {
    const { name, type, qualifiers } = output;
    const lanes = (type as NumericType).rows < 4 ? `.${'xyz'.slice(0, (type as NumericType).rows)}` : '';
    const color = isMultiple ? `gl_FragData[${qualifiers.location}]` : 'gl_FragColor';
    setEmittedName(output, output.builtIn === 'fragDepth' ? 'gl_FragDepthEXT' : color + lanes, compilation);
    for (const info of reflection.outputs) if (info.emittedName === name) info.emittedName = color;
  }
}

function refuseIntegerPorts({ variables }: Module, { report, profile }: Compilation): void {
  const isPort = ({ storage, name }: Variable): boolean =>
    (storage === 'input' || storage === 'output') && !name.startsWith('gl_');
  for (const { name, type, span } of variables.filter(isPort)) {
    if (holdsNonFloat(type))
      report.error(
        span,
        `${profile.name} has only float inputs and outputs, and '${name}' is not one; make it a float or a vec`,
      );
  }
}

export function settlePorts(modules: readonly Module[], compilation: Compilation, naming: Naming): Module[] {
  const glsl = compilation.profile.glsl as GlslDialect;
  const { features } = machineFor(modules[0], compilation);
  const dialect: InterfaceDialect = {
    keeps: (type, role) =>
      (features.includes('nonSquareMatrices') || !isNonSquare(elementType(type))) &&
      (role === 'varying' || (role === 'attribute' && type.kind === 'matrix')),
    legalName: (name) => legalName(name, naming),
    matchesByName: true,
    spell: ({ name }) => name,
  };
  const fragment = modules.find(({ stage }) => stage === 'fragment');
  if (fragment && glsl.needsColor && !compilation.options.exports && !fragment.variables.some(isColorOutput)) {
    ensureGlobal(fragment, { name: 'gl_FragColor', type: vec4Type, storage: 'output' });
  }
  if (has(glsl, 'modern')) return settleInterface(modules, compilation, dialect);
  for (const module of modules) {
    // A varying that only `flat` could carry has been refused if anything reads it.
    for (const varying of varyingsOf(module)) if (holdsNonFloat(varying.type)) makePrivate(varying);
    refuseIntegerPorts(module, compilation);
  }
  compilation.report.throwIfFailed();
  const settled = settleInterface(modules, compilation, dialect);
  for (const module of settled) if (module.stage === 'fragment') useBuiltInOutputs(module, compilation);
  return settled;
}
