// A program that is ready to run, whatever it was compiled to. The host knows it by the names in its source.

import type { SamplerInfo } from '../../api/reflection.ts';
import type { Module, Stage } from '../../ir/module.ts';
import type { Variable } from '../../ir/variable.ts';
import { BATCH_WIDTH } from '../interpreter/batch.ts';
import { Interpreter, type InterpreterOptions } from '../interpreter/interpreter.ts';
import type { Scalar, Values } from './bindings.ts';

export type Stages = Partial<Record<Stage, Interpreter>>;

/** Gives four lanes: one column of an attribute, or of an element such as `weights[1]`. Or nothing, if the host has none. */
export type VertexSource = (name: string, column: number) => readonly Scalar[] | undefined;

/** What a location holds when the host gives it nothing. */
export const DEFAULT_LANES: readonly number[] = [0, 0, 0, 1];

export interface Executable {
  readonly stages: Stages;
  /** The type of each leaf of the uniforms, samplers and images. */
  readonly uniforms: ReadonlyMap<string, string>;
  /** The initial unit of each sampler and image. */
  readonly units: ReadonlyMap<string, number>;
  /** The one at location 0 comes first. */
  readonly attributes: readonly string[];
  /** For a fragment stage by itself that makes its own window position: the varying that must hold the clip position. */
  readonly clipPosition?: Variable;
  /** The samplers that each stand for a texture and a sampler of the source. */
  readonly pairs?: readonly SamplerInfo[];
  /** The source's names of the storage blocks, where the stages may have others. */
  readonly blocks?: readonly string[];
  /** Takes every unit, and every value that has been set so far, each under a key of `uniforms`. */
  setUniforms(values: Values): void;
  setAttributes(invocation: number, source: VertexSource): void;
  /** What a storage block of the source is called in the stages. */
  blockName(name: string): string;
}

export function startStages(modules: readonly Module[], options: InterpreterOptions): Stages {
  const widthOf = ({ stage, settings: { workgroupSize = [1, 1, 1] } }: Module): number =>
    ({ vertex: 3, fragment: BATCH_WIDTH, compute: workgroupSize[0] * workgroupSize[1] * workgroupSize[2] })[stage];
  return Object.fromEntries(modules.map((module) => [module.stage, new Interpreter(module, widthOf(module), options)]));
}
