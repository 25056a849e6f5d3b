// Settles the inputs and outputs for GLSL, whose stages meet by name, and which takes arrays and matrices as varyings.

import { settleInterface } from '../../interface/settle-interface.ts';
import type { Module } from '../../ir/module.ts';
import type { Type } from '../../ir/types.ts';
import { elementType } from '../../ir/types.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { machineFor } from '../../pipeline/compilation.ts';
import { legalName } from '../source/names.ts';
import { glslNaming } from './naming.ts';

const isNonSquare = (type: Type): boolean => type.kind === 'matrix' && type.rows !== type.columns;

export function settlePorts(modules: readonly Module[], compilation: Compilation): readonly Module[] {
  const { features } = machineFor(modules[0], compilation);
  const naming = glslNaming(modules, compilation);
  return settleInterface(modules, compilation, {
    keeps: (type, role) =>
      (features.includes('nonSquareMatrices') || !isNonSquare(elementType(type))) &&
      (role === 'varying' || (role === 'attribute' && type.kind === 'matrix')),
    legalName: (name) => legalName(name, naming),
    matchesByName: true,
    spell: ({ name }) => name,
  });
}
