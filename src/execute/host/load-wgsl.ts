// Feeds emitted WGSL, once it is read back, as a WebGPU host would: by group, binding and location.

import type { Reflection, SamplerInfo } from '../../api/reflection.ts';
import type { Module } from '../../ir/module.ts';
import type { Variable } from '../../ir/variable.ts';
import { isSystemValue } from '../../link/link-varyings.ts';
import type { Interpreter, InterpreterOptions } from '../interpreter/interpreter.ts';
import { readVariable } from '../interpreter/memory.ts';
import { toList } from './bindings.ts';
import { DEFAULT_LANES, type Executable, startStages } from './executable.ts';
import { attributeLocations, describeProgram, encode } from './reflected.ts';

interface Slot {
  readonly group?: number;
  readonly binding?: number;
}

/** A texture, a sampler or an image, under the name that the host knows. */
interface Handle extends Slot {
  readonly name: string;
  readonly type: string;
}

/** A GLSL sampler is one name for two bindings. A module that stayed whole keeps the two names of its source. */
function handlesOf(info: SamplerInfo, isWhole: boolean): Handle[] {
  const { type, group, samplerGroup = group } = info;
  const nameOf = (own: string | undefined): string => (isWhole && own) || info.name;
  const texture = { name: nameOf(info.textureName), type, group, binding: info.textureBinding };
  const sampler = { name: nameOf(info.samplerName), type, group: samplerGroup, binding: info.samplerBinding };
  return [texture, sampler].filter(({ binding }) => binding !== undefined);
}

export function loadWgsl(modules: readonly Module[], reflection: Reflection, options: InterpreterOptions): Executable {
  const stages = startStages(modules, options);
  const isWhole = reflection.entryPoints !== undefined;
  const handles = [...reflection.samplers.flatMap((info) => handlesOf(info, isWhole)), ...reflection.images];
  const boundAt = ({ group, binding }: Slot): [Interpreter, Variable][] =>
    Object.values(stages).flatMap((stage) =>
      stage.module.variables
        .filter(({ qualifiers }) => group !== undefined && qualifiers.set === group && qualifiers.binding === binding)
        .map((variable): [Interpreter, Variable] => [stage, variable]),
    );
  const { vertex } = stages;
  const inputs = vertex?.module.variables.filter((each) => each.storage === 'input' && !isSystemValue(each)) ?? [];
  const described = describeProgram(reflection);
  const separate = isWhole && {
    uniforms: new Map([...reflection.uniforms, ...handles].map(({ name, type }) => [name, type])),
    units: new Map(handles.map(({ name }, unit) => [name, unit])),
    pairs: undefined,
  };
  return {
    stages,
    ...described,
    ...separate,
    setUniforms(values) {
      for (const { bytes, ...slot } of encode(reflection, values).buffers) {
        for (const [stage, variable] of boundAt(slot))
          stage.writeAll(variable, readVariable(variable, new DataView(bytes)));
      }
      for (const handle of handles)
        for (const [stage, variable] of boundAt(handle)) stage.writeAll(variable, toList(values[handle.name]));
    },
    setAttributes(invocation, source) {
      const locations = attributeLocations(reflection.attributes, source);
      for (const input of inputs)
        vertex?.write(input, invocation, locations[input.qualifiers.location as number] ?? DEFAULT_LANES);
    },
    blockName(name) {
      const buffer = reflection.buffers.find((each) => each.kind === 'storage' && each.name === name);
      // A block that the output lacks must not pass for another that has been given its name.
      return (buffer && boundAt(buffer)[0]?.[1].name) ?? '';
    },
  };
}
