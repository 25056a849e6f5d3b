// A WGSL entry point takes its inputs as parameters and returns its outputs in a struct. The code still reads and writes
// them as variables, so nothing is rebuilt: this describes the signature, and the printer connects the two.

import type { Module, Stage } from '../../ir/module.ts';
import type { StructType } from '../../ir/types.ts';
import { plainName, type Variable } from '../../ir/variable.ts';
import { BUILT_IN_NAMES } from './spelling.ts';

export interface EntrySignature {
  readonly stage: Stage;
  readonly inputs: readonly Variable[];
  readonly outputs: readonly Variable[];
  /** Has a field for each output. Absent if there is none. */
  readonly result: StructType | undefined;
}

/** The name of an input's parameter or an output's field, such as `fragCoord`. */
export function portName(port: Variable): string {
  const name = plainName(port);
  return port.builtIn ? name[0].toLowerCase() + name.slice(1) : name;
}

export function portAttributes({ builtIn, qualifiers, storage }: Variable, stage: Stage): string {
  const { location, interpolation, sampling, invariant } = qualifiers;
  if (builtIn) {
    const isInvariant = invariant && (builtIn === 'position' || builtIn === 'fragCoord');
    return `@builtin(${BUILT_IN_NAMES[builtIn]}) ${isInvariant ? '@invariant ' : ''}`;
  }
  const isVarying = (stage === 'vertex') === (storage === 'output');
  const kind = interpolation === 'noperspective' ? 'linear' : 'perspective';
  const how = interpolation === 'flat' ? 'flat' : sampling ? `${kind}, ${sampling}` : kind;
  return `@location(${location}) ${isVarying && how !== 'perspective' ? `@interpolate(${how}) ` : ''}`;
}

/** Takes one stage, after `convert-ports`. */
export function entrySignatureOf({ stage, variables }: Module): EntrySignature {
  const inputs = variables.filter(({ storage }) => storage === 'input');
  const outputs = variables.filter(({ storage }) => storage === 'output');
  const fields = outputs.map((output) => ({
    name: portName(output),
    type: output.type,
    qualifiers: output.qualifiers,
  }));

  const result: StructType | undefined = fields.length ? { kind: 'struct', name: 'Outputs', fields } : undefined;
  return { stage, inputs, outputs, result };
}
