// The TGSI front end: text to a register program, and that to a module.

import type { Options, Source } from '../../api/options.ts';
import { openGlConventions, shaderConventions } from '../../ir/conventions.ts';
import type { Report } from '../../ir/diagnostics.ts';
import type { Module, Settings } from '../../ir/module.ts';
import type { RegisterProgram } from '../../ir/registers.ts';
import type { Variable } from '../../ir/variable.ts';
import type { Language, Surroundings } from '../../pipeline/parts.ts';
import { SIDE } from '../assembly/built-ins.ts';
import { lift } from '../assembly/lift.ts';
import { type AssemblyDialect, hostName } from '../assembly/reading.ts';
import { parseTgsi } from './parse.ts';
import { bindTgsi, isSet, propertyOf } from './semantics.ts';

/** A vertex output says nothing of how it is interpolated, or of whether it is an integer, but its consumer does. */
function consumersOf({ stage }: RegisterProgram, { otherStage }: Surroundings, report: Report): Variable[] {
  if (stage !== 'vertex' || otherStage?.language !== 'tgsi') return [];
  return readTgsi(otherStage, {}, report).variables.filter(({ storage }) => storage === 'input');
}

function liftTgsi(
  program: RegisterProgram,
  options: Partial<Options>,
  report: Report,
  around: Surroundings = {},
): Module {
  const { keepsRegisters = false } = around;
  const settings: Settings = { language: 'tgsi' };
  const conventions = shaderConventions(
    openGlConventions,
    program.stage === 'fragment' && propertyOf(program, 'FS_COORD_ORIGIN') !== 'LOWER_LEFT',
    propertyOf(program, 'FS_COORD_PIXEL_CENTER') === 'INTEGER',
  );
  // The state rewrites find colours, the depth and the facing by their GLSL names, and set the alpha only of floats.
  const isKept = (parts = ''): boolean =>
    keepsRegisters &&
    !/^(Position|FragCoord|(Front|Back)?(Secondary)?Color)$|FragDepth/.test(parts) &&
    !(options.twoSidedColor && (parts.startsWith(SIDE) || parts.startsWith('FrontFacing')));
  const language: AssemblyDialect = {
    ...around,
    settings,
    conventions,
    bind: (register, declaration) => {
      const binding = bindTgsi(program, register, declaration, isKept, report);
      return options.forceAlphaOne && register.file === 'OUT' && program.stage === 'fragment'
        ? { ...binding, isFloat: true }
        : binding;
    },
    samplerName: (unit) => hostName(around, program.stage, `SAMP[${unit}]`),
    consumers: keepsRegisters ? [] : consumersOf(program, around, report),
    zeroWins: isSet(program, 'LEGACY_MATH_RULES') || isSet(program, 'MUL_ZERO_WINS'),
  };
  return lift(program, language, report);
}

export function readTgsi(source: Source, options: Partial<Options>, report: Report, around?: Surroundings): Module {
  return liftTgsi(parseTgsi(source, report), options, report, around);
}

export const tgsiFrontEnd: Language = { name: 'tgsi', read: readTgsi };
