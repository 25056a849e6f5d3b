// Assembly that is compiled to its own language keeps its registers, so that the result drops in where it stood.

import type { SourceRegister } from '../../../ir/assembly.ts';
import { sourceRegisterOf } from '../../../ir/assembly.ts';
import type { Module } from '../../../ir/module.ts';
import type { Declaration } from '../../../ir/registers.ts';
import type { Variable } from '../../../ir/variable.ts';
import { type Compilation, machineFor } from '../../../pipeline/compilation.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { REGISTER, registerCount } from './layout.ts';

export const unitFor = (module: Module, compilation: Compilation): RegisterUnit =>
  machineFor(module, compilation).registers as RegisterUnit;

export const keepsRegisters = ({ settings }: Module, { syntax }: RegisterUnit): boolean => settings.language === syntax;

export const keptRegister = (variable: Variable, module: Module, unit: RegisterUnit): SourceRegister | undefined =>
  keepsRegisters(module, unit) ? sourceRegisterOf(module, variable) : undefined;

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
export const keptArray = (
  { elementNames }: Variable,
  register: SourceRegister,
  { syntax }: RegisterUnit,
): number | undefined => (syntax === 'arb' && elementNames ? register.index + 1 : undefined);

export function keptDeclaration(variable: Variable, register: SourceRegister, unit: RegisterUnit): Declaration {
  const { syntax } = unit;
  const { file, index, buffer, declaration } = register;
  const last = index + registerCount(variable) - 1;
  const [semantic, ...words] = declaration ? declaration.split(', ') : [];
  const [, name = semantic, number = 0] = (syntax === 'tgsi' && /^(\w+)\[(\d+)\]$/.exec(semantic)) || [];
  const span = variable.span;
  return {
    file,
    first: index,
    last,
    buffer,
    array: keptArray(variable, register, unit),
    semantic: name ? { name, index: +number } : undefined,
    words,
    span,
  };
}
