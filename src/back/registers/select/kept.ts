// Assembly that is compiled to its own language keeps its registers, so that the result drops in where it stood.

import type { Module } from '../../../ir/module.ts';
import type { Declaration, RegisterFile } from '../../../ir/registers.ts';
import type { Variable } from '../../../ir/variable.ts';
import { type Compilation, machineFor } from '../../../pipeline/compilation.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { REGISTER, registerCount } from './layout.ts';

export const keepsRegisters = ({ settings }: Module, { syntax }: RegisterUnit): boolean => settings.language === syntax;

export const keptRegister = ({ register }: Variable, module: Module, unit: RegisterUnit): Variable['register'] =>
  keepsRegisters(module, unit) ? register : undefined;

/** How many of these a stage may have. Lowering adds none to those that the source has, so kept ones have no limit. */
export function portLimit(
  name: 'attributes' | 'varyings' | 'colorOutputs' | 'samplers',
  module: Module,
  compilation: Compilation,
): number {
  const { limits, registers } = machineFor(module, compilation);
  return keepsRegisters(module, registers as RegisterUnit) ? Infinity : (limits[name] ?? Infinity);
}

/** Which of ARB's two sets of parameters a kept constant is in, and where. The driver fills any other by itself. */
export function keptParameter(name: string): { isLocal: boolean; offset: number } | undefined {
  const [, set, number] = /program\.(local|env)\[(\d+)\]$/.exec(name) ?? [];
  return set ? { isLocal: set === 'local', offset: Number(number) * REGISTER } : undefined;
}

/** The number of a kept ARB array. TGSI indexes its constants without one. */
export const keptArray = ({ register, elementNames }: Variable, { syntax }: RegisterUnit): number | undefined =>
  syntax === 'arb' && register && elementNames ? register.index + 1 : undefined;

/** Takes a variable that has a `register`. */
export function keptDeclaration(variable: Variable, unit: RegisterUnit): Declaration {
  const { syntax } = unit;
  const { file, index, buffer, declaration } = variable.register as NonNullable<Variable['register']>;
  const last = index + registerCount(variable) - 1;
  const [semantic, ...words] = declaration ? declaration.split(', ') : [];
  const [, name = semantic, number = 0] = (syntax === 'tgsi' && /^(\w+)\[(\d+)\]$/.exec(semantic)) || [];
  const span = variable.span;
  return {
    file: file as RegisterFile,
    first: index,
    last,
    buffer,
    array: keptArray(variable, unit),
    semantic: name ? { name, index: +number } : undefined,
    words,
    span,
  };
}
