// The public shapes of a compile's input and result.

import type { Diagnostic } from '../ir/diagnostics.ts';
import type { Stage } from '../ir/module.ts';
import type { TargetProfile } from '../targets/profile.ts';
import type { Reflection } from './reflection.ts';

export type Target = 'webgl2' | 'webgl1' | 'webgpu' | 'glsl330' | 'essl310' | 'tgsi' | 'arb' | 'r300' | 'r500';

export interface Source {
  source: string;
  /** If absent, taken from `fileName` or from a TGSI or ARB header. */
  stage?: Stage;
  fileName?: string;
  /** If absent, taken from the text's header. */
  language?: 'glsl' | 'wgsl' | 'tgsi' | 'arb';
  /** For a language whose sources name their entry points: the one to compile. Needed where the stage has several. */
  entryPoint?: string;
}

/** A `GPUDevice`, a `GPUAdapter`, or plain data of their shape. What it leaves out is as the target has it. */
export interface Device {
  /** By WebGPU's names, such as `maxComputeInvocationsPerWorkgroup`. */
  readonly limits?: object;
  /** By WebGPU's names, such as `shader-f16`. */
  readonly features?: Iterable<string>;
}

export interface Options {
  target: Target | TargetProfile;
  /** For WGSL output: compiles for this device's limits and features, and not for those that every device has. */
  device?: Device;
  /** Operations to treat as missing too, such as `LRP`, `TXP:RECT` or `findMSB`. */
  lower?: string[];
  /** IEEE 754 in integers (the default), or pairs of floats. */
  doubles?: 'exact' | 'fast';
  /**
   * For GLSL and WGSL output: whether the long routines of doubles and 64-bit integers are called where they are needed,
   * which runs faster, or from one loop over a table, which drivers compile faster. `auto`, the default, goes by size.
   */
  routines?: 'auto' | 'inline' | 'table';
  defines?: Record<string, string>;
  /** Finds the file that `#include "path"` names in the file `from`. */
  include?: (path: string, from: string | undefined) => { source: string; fileName: string } | undefined;
  /** Gives equal strings for all the names of one file, so that `#pragma once` holds however it is reached. */
  identifyFile?: (fileName: string) => string | undefined;
  /** Accepts, with a warning, what desktop drivers commonly let through. */
  lenient?: boolean;
  /** The version of GLSL sources without `#version`, such as `100`, `330` or `'300 es'`. If absent, it is guessed. */
  defaultVersion?: number | string;
  preset?: 'shadertoy' | 'three' | 'webgl' | 'vulkan';
  /** With the `shadertoy` preset: keeps the alpha that `mainImage` gives, as a buffer pass does. Otherwise it is 1. */
  keepAlpha?: boolean;
  /** Makes a library: these functions are emitted, and no `main` is needed. `'area(dvec2)'` picks one overload. */
  exports?: string[];
  /** For a library: goes before every other global name that it declares, so that two can share a shader. */
  prefix?: string;
  /** Fixes the values of WGSL overrides and Vulkan specialization constants, by name or id. */
  overrides?: Record<string, number | bigint | boolean>;
  /** Stores rows in the source's order, for rendering to a texture: the bottom one first for GLSL on WebGPU, and the top one for WGSL and Vulkan's GLSL on WebGL. */
  flipY?: boolean;
  /** `r300` and `r500`: adds `binary` to the result, and refuses a program that the real chip cannot run. */
  binary?: boolean;
  twoSidedColor?: boolean;
  /** The sampler units that emulate GL_CLAMP, for each coordinate. */
  clampCoords?: { s?: number[]; t?: number[]; r?: number[] };
  forceAlphaOne?: boolean;
  /** The depth comparison of shadow samplers, on a target that must do it in the shader. `lequal` if absent. */
  shadowCompare?: 'never' | 'less' | 'equal' | 'lequal' | 'greater' | 'notequal' | 'gequal' | 'always';
  /** Locations by varying name, as `reflection.varyings` lists them, to make a stage agree with one compiled apart. */
  varyingLocations?: Record<string, number>;
  /** The most turns that a loop with a run-time bound may take, on a target whose loops must be counted. */
  loopLimit?: number;
  /** Shortens names and drops blanks, in GLSL and WGSL output. */
  minify?: boolean;
  /** Adds `map` to each shader of GLSL or WGSL output. */
  sourceMap?: boolean;
}

/** Source Map revision 3. */
export interface SourceMap {
  version: 3;
  sources: string[];
  sourcesContent: string[];
  names: string[];
  mappings: string;
}

/** One rule that a compile applied. */
export interface Lowering {
  /** The operation and its scalar type, such as `divide.uint64`. */
  operation: string;
  rule: string;
  uses: number;
  /** The code that all the uses stand for, in the target's units of cost. */
  cost: number;
}

export interface Shader {
  code: string;
  stats: {
    instructions: number;
    temporaries: number;
    constants: number;
    /** For GLSL and WGSL output: the instructions once a driver has inlined every call. Its compile time follows this. */
    inlined?: number;
  };
  lowerings: Lowering[];
  map?: SourceMap;
}

/** What a driver sends to a Radeon. */
export interface Binary {
  /** Type-0 packets that load the programs, their control registers and the rasteriser's routing, but no constants. */
  commands: Uint32Array;
  /** For each of the chip's vertex inputs, the `location` of the attribute that feeds it. */
  inputs: number[];
}

export interface Program {
  vertex?: Shader;
  fragment?: Shader;
  compute?: Shader;
  reflection: Reflection;
  warnings: Diagnostic[];
  binary?: Binary;
}

export interface Compiler {
  /** Compiles a program of one or more stages. Throws `CompileError` if it is wrong, or if the target cannot run it. */
  link(sources: Source[], options: Options): Program;
  /** Compiles one source by itself. Throws as `link` does. */
  compile(
    source: string,
    options: Options & Omit<Source, 'source'>,
  ): Shader & { reflection: Reflection; warnings: Diagnostic[]; binary?: Binary };
  /**
   * Gives the errors and warnings of one source, which needs no `main`. If it has one and `target` is set, what that
   * target cannot do is reported too. A source of no known stage is read as a fragment shader.
   */
  check(source: string, options?: Partial<Options> & Omit<Source, 'source'>): Diagnostic[];
}
