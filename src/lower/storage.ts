import type { Compilation } from '../compilation.ts';
import type { Module } from '../ir/module.ts';
import type { Capabilities } from './capabilities.ts';

export function lowerStorage(module: Module, _capabilities: Capabilities, _compilation: Compilation): Module {
  return module;
}
