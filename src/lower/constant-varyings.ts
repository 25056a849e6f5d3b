// On a machine without flat varyings, interpolates those that have the same value at every vertex, because no attribute
// decides them. An integer travels as a float and is rounded on arrival. The others stay flat, and are then refused.

import { type Compilation, machineFor } from '../compilation.ts';
import { aroundMain, type Snippet } from '../ir/around-main.ts';
import { Copier } from '../ir/copy.ts';
import { detach } from '../ir/globals.ts';
import { type Module, rootVariable, type Variable, walkModule } from '../ir/module.ts';
import { isScalarOrVector, isWide, numericType } from '../ir/types.ts';
import { outputFor, varyingsOf } from '../link/link-varyings.ts';
import { removeDeadCode } from '../optimize/remove-dead-code.ts';

/** With every other output made private, the code that is not dead is what decides this one. */
function dependsOnAttributes(vertex: Module, output: Variable): boolean {
  const copier = new Copier();
  for (const other of vertex.variables) {
    if (other.storage === 'output' && other !== output) copier.variables.set(other, { ...other, storage: 'private' });
  }
  let depends = false;
  walkModule(removeDeadCode(copier.module(vertex)), ({ kind, args }) => {
    depends ||= kind === 'load' && rootVariable(args[0]).storage === 'input';
  });
  return depends;
}

export function interpolateConstantVaryings(modules: Module[], compilation: Compilation): Module[] {
  const [vertex, fragment] = modules;
  if (!fragment || machineFor(fragment, compilation).features.includes('flatVaryings')) return modules;
  const [sends, receives]: Snippet[][] = [[], []];
  for (const input of varyingsOf(fragment)) {
    const { type, qualifiers } = input;
    const output = qualifiers.interpolation === 'flat' && outputFor(input, varyingsOf(vertex));
    if (!output || !isScalarOrVector(type) || isWide(type.scalar) || dependsOnAttributes(vertex, output)) continue;
    for (const end of [input, output]) end.qualifiers = { ...end.qualifiers, interpolation: undefined };
    if (type.scalar === 'float') continue;
    const [sent, received] = [detach(vertex, output), detach(fragment, input)];
    sent.type = received.type = numericType('float', type.rows);
    sends.push((b) => b.store(b.reference(sent), b.toFloat(b.load(b.reference(output)))));
    receives.push((b) => {
      const whole = b.floor(b.add(b.load(b.reference(received)), 0.5));
      b.store(b.reference(input), b.convert(type.scalar, whole));
    });
  }
  return [aroundMain(vertex, [], sends), aroundMain(fragment, receives)];
}
