// The TGSI front end: text to a register program, and that to a module.

import type { Options, Source } from '../../api/options.ts';
import type { BuiltIn } from '../../ir/built-ins.ts';
import { openGlConventions, shaderConventions } from '../../ir/conventions.ts';
import type { Report } from '../../ir/diagnostics.ts';
import type { Module, Settings } from '../../ir/module.ts';
import type { RegisterProgram } from '../../ir/registers.ts';
import type { Variable } from '../../ir/variable.ts';
import type { Language, Surroundings } from '../../pipeline/parts.ts';
import { type AssemblyDialect, hostName } from '../assembly/assembly-dialect.ts';
import { builtInsIn } from '../assembly/built-in-registers.ts';
import { lift } from '../assembly/lift.ts';
import { parseTgsi } from './parse.ts';
import { bindTgsi, isSet, propertyOf } from './semantics.ts';

/** The state rewrites look for these, so they stay built-ins even where registers are kept. */
const REWRITTEN: readonly BuiltIn[] = [
  'position',
  'fragCoord',
  'fragDepth',
  'color',
  'secondaryColor',
  'frontColor',
  'frontSecondaryColor',
  'backColor',
  'backSecondaryColor',
];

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
  const isRewritten = (builtIn: BuiltIn): boolean =>
    REWRITTEN.includes(builtIn) || (builtIn === 'frontFacing' && Boolean(options.twoSidedColor));
  const isKept = (parts?: string): boolean => keepsRegisters && !builtInsIn(parts).some(isRewritten);
  const language: AssemblyDialect = {
    ...around,
    settings,
    conventions,
    bind: (register, declaration) => {
      const binding = bindTgsi(program, register, declaration, isKept, report);
      // The state rewrite sets the alpha only of floats.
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
