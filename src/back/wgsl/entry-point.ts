// WGSL's entry point takes its inputs as parameters and returns its outputs.
// Private variables stand for the inputs and outputs, and the entry point copies and converts between the two.

import { emittedNameOf } from '../../interface/emitted-names.ts';
import type { Builder } from '../../ir/builder.ts';
import { ensureGlobal } from '../../ir/globals.ts';
import { isMentioned } from '../../ir/mentions.ts';
import { type Module, type Node, shapeOf } from '../../ir/module.ts';
import {
  elementType,
  type Field,
  numericType,
  type StructType,
  type Type,
  uintType,
  vec4Type,
  voidType,
} from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import type { Compilation } from '../../pipeline/compilation.ts';

const BUILT_INS = new Map(
  Object.entries({
    gl_Position: 'position',
    gl_VertexID: 'vertex_index',
    gl_InstanceID: 'instance_index',
    gl_FragCoord: 'position',
    gl_FrontFacing: 'front_facing',
    gl_FragDepth: 'frag_depth',
    gl_SampleID: 'sample_index',
    gl_SampleMaskIn: 'sample_mask',
    gl_SampleMask: 'sample_mask',
    gl_NumWorkGroups: 'num_workgroups',
    gl_WorkGroupID: 'workgroup_id',
    gl_LocalInvocationID: 'local_invocation_id',
    gl_GlobalInvocationID: 'global_invocation_id',
    gl_LocalInvocationIndex: 'local_invocation_index',
  }),
);

/** The attributes of a parameter or a result are printed from these. */
export type Port = Pick<Field, 'name' | 'type' | 'qualifiers'> & { attribute?: string };

export class EntryPoint {
  /** The private variable that stands for each input and output. */
  readonly privates = new Map<Variable, Variable>();
  /** The parameter that each input arrives in. */
  readonly parameters = new Map<Variable, Variable & Port>();
  readonly result: Type;
  readonly #module: Module;
  readonly #compilation: Compilation;
  readonly #outputs: Variable[] = [];

  /** Adds to the module what the entry point needs: a position to return. */
  constructor(module: Module, compilation: Compilation) {
    if (module.stage === 'vertex') ensureGlobal(module, { name: 'gl_Position', type: vec4Type, storage: 'output' });
    this.#module = module;
    this.#compilation = compilation;
    const fields: Port[] = [];
    for (const variable of module.variables) {
      const { name, storage, type, span } = variable;
      if (storage !== 'input' && storage !== 'output') continue;
      const emittedName = emittedNameOf(variable, compilation);
      const hint = emittedName ?? name.replace(/^gl_./, (start) => start[3].toLowerCase());
      const synthetic = storage === 'input' || !emittedName;
      this.privates.set(variable, { name: hint, type, storage: 'private', qualifiers: {}, span, synthetic });
      const port = this.#port(variable, hint);
      if (port && storage === 'input') this.parameters.set(variable, { ...port, storage: 'parameter', span });
      else if (port) {
        fields.push(port);
        this.#outputs.push(variable);
      }
    }
    this.result = fields.length ? ({ kind: 'struct', name: 'Outputs', fields } satisfies StructType) : voidType;
  }

  /** Whether the parameter holds just what the input does, so that the entry point itself needs no copy. */
  isDirect(input: Variable): boolean {
    return this.parameters.get(input)?.type === input.type;
  }

  emitInputs(b: Builder): void {
    for (const [input, copy] of this.privates) {
      const parameter = this.parameters.get(input);
      if (input.name === 'gl_PointCoord') b.store(b.reference(copy), b.literal(numericType('float', 2), 0.5));
      if (!parameter) continue;
      let value = b.load(b.reference(parameter));
      if (parameter.type !== input.type) value = b.toInt(value);
      b.store(b.reference(copy), input.type.kind === 'array' ? b.construct(input.type, [value]) : value);
    }
  }

  /** What the entry point returns. */
  emitOutputs(b: Builder): Node | undefined {
    const { result } = this;
    if (result.kind !== 'struct') return undefined;
    const values = this.#outputs.map((output, index) => {
      const value = b.load(b.reference(this.privates.get(output) as Variable));
      if (value.type === result.fields[index].type) return value;
      if (value.type.kind === 'array') return b.toUint(b.extract(value, 0));
      const { scalar, rows } = shapeOf(value);
      return b.vector(value, b.constant(numericType(scalar, 4 - rows), [0, 0, 0, 1].slice(rows)));
    });
    return b.construct(result, values);
  }

  #port(variable: Variable, name: string): Port | undefined {
    const { type, qualifiers, storage, span } = variable;
    const { report } = this.#compilation;
    const element = elementType(type);
    if (emittedNameOf(variable, this.#compilation) && 'scalar' in element) {
      // WebGPU refuses a colour with fewer components than its target has.
      const isColor = storage === 'output' && this.#module.stage === 'fragment';
      return { name, type: isColor ? numericType(element.scalar, 4) : type, qualifiers };
    }
    // One that is only declared again must not replace the depth or the coverage with zero.
    if (!isMentioned(this.#module, variable) && variable.name !== 'gl_Position') return undefined;
    const builtIn = BUILT_INS.get(variable.name);
    if (builtIn) return { name, type: element.name === 'int' ? uintType : type, qualifiers, attribute: builtIn };
    if (variable.name.startsWith('gl_Point')) {
      const outcome = storage === 'input' ? 'is always (0.5, 0.5)' : 'is ignored';
      report.warn(
        span,
        `WebGPU's points are one pixel wide, so ${variable.name} ${outcome}; draw a quad for each point`,
      );
    } else report.error(span, `WebGPU has no ${variable.name}; pass the value in a uniform or a varying`);
    return undefined;
  }
}
