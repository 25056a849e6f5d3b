// Feeds emitted GLSL, once it is read back, as a WebGL host would: through the reflection.

import type { Reflection } from '../../api/reflection.ts';
import { leavesOf } from '../../ir/leaves.ts';
import type { Module } from '../../ir/module.ts';
import { elementType, isScalarOrVector } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { isSystemValue } from '../../link/link-varyings.ts';
import type { Interpreter, InterpreterOptions } from '../interpreter/interpreter.ts';
import { blockNames, readVariable } from '../interpreter/memory.ts';
import { scalarCount } from '../interpreter/scalars.ts';
import { StageBindings } from './bindings.ts';
import { type Executable, startStages } from './executable.ts';
import { attributeLocations, describeProgram, encode } from './reflected.ts';

function setBlock(stage: Interpreter, name: string | undefined, bytes: ArrayBuffer): void {
  for (const variable of stage.module.variables.filter(({ storage, block }) => storage === 'uniform' && block)) {
    const position = blockNames(variable).indexOf(name ?? '');
    if (position < 0) continue;
    const lanes = readVariable(variable, new DataView(bytes));
    stage.writeAll(variable, lanes, position * scalarCount(elementType(variable.type)));
  }
}

function inputLocations({ variables }: Module, { attributes }: Reflection): [Variable, number][] {
  return variables
    .filter((variable) => variable.storage === 'input' && !isSystemValue(variable))
    .map((variable) => {
      const listed = attributes
        .flatMap((attribute) => [attribute, ...(attribute.parts ?? [])])
        .find(({ emittedName }) => emittedName === variable.name);
      const location = variable.qualifiers.location ?? listed?.location;
      if (location === undefined) throw new Error(`the reflection gives no location for ${variable.name}`);
      return [variable, location];
    });
}

export function loadGlsl(modules: readonly Module[], reflection: Reflection, options: InterpreterOptions): Executable {
  const stages = startStages(modules, options);
  const uniforms = Object.values(stages).map((stage) => new StageBindings(stage, 'uniform'));
  const { vertex } = stages;
  // OpenGL sets these itself, so the reflection does not list them.
  const depthRange = { 'gl_DepthRange.far': 1, 'gl_DepthRange.diff': 1 };
  for (const bindings of uniforms) bindings.setAll(depthRange);
  const inputs = vertex ? inputLocations(vertex.module, reflection) : [];
  return {
    stages,
    ...describeProgram(reflection),
    setUniforms(values) {
      const { calls, buffers } = encode(reflection, values);
      const units = [...reflection.samplers, ...reflection.images].map(({ name, emittedName }) => ({
        name: emittedName,
        data: values[name],
      }));
      const settings = Object.fromEntries([...calls, ...units].map(({ name, data }) => [name, data]));
      for (const bindings of uniforms) bindings.setAll(settings);
      for (const stage of Object.values(stages)) for (const { name, bytes } of buffers) setBlock(stage, name, bytes);
    },
    setAttributes(invocation, source) {
      const locations = attributeLocations(reflection.attributes, source);
      for (const [variable, first] of inputs) {
        const lanes = leavesOf(variable, (type) => !isScalarOrVector(type)).flatMap(({ type }, step) =>
          (locations[first + step] ?? [0, 0, 0, 1]).slice(0, scalarCount(type)),
        );
        vertex?.write(variable, invocation, lanes);
      }
    },
  };
}
