// Which scalars the vertex stage hands to the fragment stage, and how each crosses a triangle.

import { leavesOf } from '../../ir/leaves.ts';
import type { Module } from '../../ir/module.ts';
import { promotedKind } from '../../ir/scalars.ts';
import { summaryOf } from '../../ir/summary.ts';
import type { Interpolation } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { outputFor, varyingsOf } from '../../link/link-varyings.ts';
import { isVertexColor } from '../../lower/state/clamp-vertex-colors.ts';
import type { Interpreter } from '../interpreter/interpreter.ts';
import { scalarsOf } from '../interpreter/scalars.ts';

export interface Varying {
  /** Its slot in the vertex stage, and in the fragment stage. */
  from: number;
  to: number;
  interpolation: Interpolation;
  /** OpenGL keeps the legacy colours within 0 to 1. */
  isClamped: boolean;
}

/** The inputs that a stage's code reads, which may be fewer than it declares. */
export function inputsRead(module: Module): Set<Variable> {
  return new Set([...summaryOf(module).globals.keys()].filter(({ storage }) => storage === 'input'));
}

export function connect(vertex: Interpreter, fragment: Interpreter): Varying[] {
  const outputs = varyingsOf(vertex.module);
  const read = inputsRead(fragment.module);
  return varyingsOf(fragment.module).flatMap((input) => {
    const output = read.has(input) && outputFor(input, outputs);
    if (!output) return [];
    const sources = vertex.slots(output);
    const destinations = fragment.slots(input);
    const isClamped = isVertexColor(output);
    return leavesOf(input)
      .flatMap(({ type, qualifiers }) =>
        scalarsOf(type).map((scalar) =>
          promotedKind(scalar) === 'float' ? (qualifiers.interpolation ?? 'smooth') : 'flat',
        ),
      )
      .slice(0, sources.length)
      .map((interpolation, index) => ({ from: sources[index], to: destinations[index], interpolation, isClamped }));
  });
}
