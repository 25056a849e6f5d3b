// Reaches a stage's variables by the names of their leaves, with values of the types that the source declared.

import { unitOf } from '../../interface/describe-resources.ts';
import { doubleToBits, splitBits } from '../../ir/ieee.ts';
import { leavesOf } from '../../ir/leaves.ts';
import type { Lane } from '../../ir/operation.ts';
import type { ScalarKind } from '../../ir/scalars.ts';
import { isWide } from '../../ir/scalars.ts';
import { contains, isNumeric, isTexture, type Type } from '../../ir/types.ts';
import type { Storage, Variable } from '../../ir/variable.ts';
import { sourceOf } from '../../ir/variable.ts';
import type { Scalar, Value } from '../../runtime/encode-lanes.ts';
import { type Interpreter, toLane } from '../interpreter/interpreter.ts';
import { scalarsOf } from '../interpreter/scalars.ts';

export type { Scalar };

/** By source name, as for `encodeUniforms`. A matrix is flat, column by column, and a sampler is its unit. */
export type Values = Readonly<Record<string, Value>>;

export const toList = (value: Value): Scalar[] => (typeof value === 'object' ? Array.from(value) : [value]);

export const hasWideScalars = (type: Type): boolean => contains(type, (part) => isNumeric(part) && isWide(part.scalar));

/** A 64-bit value as two words, the low one first. */
export function toWords(scalar: ScalarKind, value: Scalar): number[] {
  return splitBits(scalar === 'double' ? doubleToBits(Number(value)) : BigInt(value));
}

export interface LeafBinding {
  readonly variable: Variable;
  /** The leaf's, in the source. */
  readonly type: Type;
  /** Its first scalar among those that the source declared. */
  readonly first: number;
}

export class StageBindings {
  readonly leaves = new Map<string, LeafBinding>();
  readonly units = new Map<string, number>();
  readonly #stage: Interpreter;
  readonly #starts = new Map<string, LeafBinding>();
  readonly #scalars = new Map<Variable, { declared: ScalarKind[]; starts: number[]; isSplit: boolean }>();

  /** Samplers and images start on the units that their declarations give. */
  constructor(stage: Interpreter, storage: Storage) {
    this.#stage = stage;
    for (const variable of stage.module.variables.filter((own) => own.storage === storage)) this.#add(variable);
    this.setAll(Object.fromEntries(this.units));
  }

  /** A leaf. An array's name, or a variable's, leads to its first leaf. */
  find(name: string): LeafBinding | undefined {
    return this.leaves.get(name) ?? this.#starts.get(name);
  }

  /** Sets a leaf, and with more values than it takes, those after it. Without `invocation`, it is set in all. */
  set({ variable, first }: LeafBinding, values: readonly Scalar[], invocation?: number): void {
    const { declared, starts, isSplit } = this.#describe(variable);
    const lanes = values.slice(0, declared.length - first).flatMap((value, index): Lane | Lane[] => {
      const scalar = declared[first + index];
      return isSplit && isWide(scalar) ? toWords(scalar, value) : toLane(scalar, value);
    });
    if (invocation === undefined) this.#stage.writeAll(variable, lanes, starts[first]);
    else this.#stage.write(variable, invocation, lanes, starts[first]);
  }

  /** Sets those of the values that this stage has. */
  setAll(values: Values, invocation?: number): void {
    for (const [name, value] of Object.entries(values)) {
      const binding = this.find(name);
      if (binding) this.set(binding, toList(value), invocation);
    }
  }

  #add(variable: Variable): void {
    const source = sourceOf(variable);
    let first = 0;
    let units = 0;
    for (const { name, type } of leavesOf(source)) {
      const binding = { variable, type, first };
      this.leaves.set(name, binding);
      for (let array = name; array.endsWith('[0]'); ) {
        array = array.slice(0, -'[0]'.length);
        this.#starts.set(array, binding);
      }
      if (first === 0) this.#starts.set(source.name, binding);
      if (isTexture(type)) this.units.set(name, unitOf(source, units++));
      first += scalarsOf(type).length;
    }
  }

  /** After legalising, a variable holds two words for each 64-bit scalar that its source declared. */
  #describe(variable: Variable): { declared: ScalarKind[]; starts: number[]; isSplit: boolean } {
    let known = this.#scalars.get(variable);
    if (!known) {
      const declared = scalarsOf(sourceOf(variable).type);
      const isSplit = !hasWideScalars(variable.type);
      const starts = [0];
      for (const scalar of declared) starts.push(starts[starts.length - 1] + (isSplit && isWide(scalar) ? 2 : 1));
      known = { declared, starts, isSplit };
      this.#scalars.set(variable, known);
    }
    return known;
  }
}
