// Runs modules as they stand, linked or legalised, and reaches their variables without a reflection.

import type { Cargo } from '../../interface/join-components.ts';
import type { Module } from '../../ir/module.ts';
import { isNumeric, range } from '../../ir/types.ts';
import { sourceOf } from '../../ir/variable.ts';
import { isSystemValue } from '../../link/link-varyings.ts';
import type { InterpreterOptions } from '../interpreter/interpreter.ts';
import { type LeafBinding, StageBindings } from './bindings.ts';
import { DEFAULT_LANES, type Executable, startStages } from './executable.ts';

export function loadModules(modules: readonly Module[], options: InterpreterOptions, cargo?: Cargo): Executable {
  const stages = startStages(modules, options);
  const uniforms = Object.values(stages).map((stage) => new StageBindings(stage, 'uniform'));
  const inputs = stages.vertex && new StageBindings(stages.vertex, 'input');
  // One without a location comes after location 0, and before the others.
  const rank = ({ variable }: LeafBinding): number => variable.qualifiers.location ?? 0.5;
  const attributes = [...(inputs?.leaves ?? [])]
    .filter(([, { variable }]) => !isSystemValue(variable))
    .sort(([, first], [, second]) => rank(first) - rank(second));
  // Attributes that share a location are fed together, under the name of any of them.
  const namesOf = (name: string, { variable }: LeafBinding): string[] =>
    cargo?.get(sourceOf(variable))?.map((carried) => carried.name) ?? [name];
  return {
    stages,
    uniforms: new Map(uniforms.flatMap(({ leaves }) => [...leaves].map(([name, { type }]) => [name, type.name]))),
    units: new Map(uniforms.flatMap(({ units }) => [...units])),
    attributes: attributes.flatMap(([name, binding]) => namesOf(name, binding)),
    setUniforms(values) {
      for (const bindings of uniforms) bindings.setAll(values);
    },
    setAttributes(invocation, source) {
      for (const [name, binding] of attributes) {
        const { type } = binding;
        if (!isNumeric(type)) continue;
        const lanes = range(type.columns).flatMap((column) => {
          const given = namesOf(name, binding).map((each) => source(each, column));
          return (given.findLast(Boolean) ?? DEFAULT_LANES).slice(0, type.rows);
        });
        inputs?.set(binding, lanes, invocation);
      }
    },
    blockName: (name) => name,
  };
}
