// The ARB front end: the text of a vertex or fragment program to a register program, and that to a module.

import type { Options, Source } from '../../api/options.ts';
import { openGlConventions, shaderConventions } from '../../ir/conventions.ts';
import type { Report } from '../../ir/diagnostics.ts';
import type { Module } from '../../ir/module.ts';
import type { RegisterProgram } from '../../ir/registers.ts';
import { vec4Type } from '../../ir/types.ts';
import type { Language, Surroundings } from '../../pipeline/parts.ts';
import { Edit } from '../../transform/edit.ts';
import type { AssemblyDialect, RegisterBinding } from '../assembly/assembly-dialect.ts';
import { lift } from '../assembly/lift.ts';
import { partsOf } from './binding-names.ts';
import { parseArb } from './parse.ts';

function bind({ stage, properties }: RegisterProgram, name: string, keepsRegisters: boolean): RegisterBinding {
  if (name.startsWith('{'))
    return { name: '', parts: keepsRegisters ? undefined : name.slice(1, -1).replaceAll(',', ' '), declaration: name };
  const isBroadcast = stage === 'fragment' && name === 'result.color' && !properties.join().includes('draw_buffers');
  const builtIn = isBroadcast ? 'FragColor' : partsOf(stage, name);
  // Where registers are kept, a built-in stands for one only if it is that whole register, or is the depth.
  const isKept = keepsRegisters && (name.startsWith('state') || !/^\w+$|FragDepth/.test(builtIn ?? ''));
  const [, location] = /^vertex\.attrib\[(\d+)/.exec(name) ?? /^result\.color\[(\d+)/.exec(name) ?? [];
  const isColor = stage === 'fragment' && name.startsWith('result.color');
  const parts = isKept ? undefined : builtIn;
  const qualifiers = parts === 'Vertex' || (!parts && (location || isColor)) ? { location: Number(location ?? 0) } : {};
  return { name, parts, qualifiers, declaration: name, isFloat: true };
}

function liftArb(program: RegisterProgram, report: Report, around: Surroundings): Module {
  const { stage, properties } = program;
  const language: AssemblyDialect = {
    ...around,
    settings: { language: 'arb' },
    conventions: shaderConventions(
      openGlConventions,
      properties.includes('ARB_fragment_coord_origin_upper_left'),
      properties.includes('ARB_fragment_coord_pixel_center_integer'),
    ),
    bind: (_, declaration) => bind(program, declaration?.semantic?.name as string, !!around.keepsRegisters),
    samplerName: (unit) => `texture[${unit}]`,
  };
  const module = lift(program, language, report);
  // OpenGL draws a vertex only when it is given a position, so a host has one even for a program that reads none.
  if (stage !== 'vertex' || around.keepsRegisters || module.variables.some(({ builtIn }) => builtIn === 'vertex'))
    return module;
  const edit = new Edit(module);
  const position = edit.builtIn('vertex', vec4Type, 'input');
  return { ...edit.finish(), mentions: new Map([[position, 'declared']]) };
}

export function readArb(source: Source, _options: Partial<Options>, report: Report, around: Surroundings): Module {
  return liftArb(parseArb(source, report, !around.keepsRegisters), report, around);
}

export const arbFrontEnd: Language = { name: 'arb', read: readArb };
