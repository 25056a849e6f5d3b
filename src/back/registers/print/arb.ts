// Prints ARB_vertex_program and ARB_fragment_program text. A declaration's semantic is what its register is bound to,
// and a constant without one is the local parameter of the same number.

import type { Report } from '../../../ir/diagnostics.ts';
import { bitsToFloat } from '../../../ir/ieee.ts';
import type { Declaration, Register } from '../../../ir/registers.ts';
import { range } from '../../../ir/types.ts';
import { arrayAround, type Fitted } from '../fit/needs.ts';
import { isExtended } from '../steps/fits.ts';
import { IDENTITY, positionsRead, type Step } from '../steps/step.ts';
import { decimal, filledSwizzle, isFinite32, letters, maskSuffix, withModifiers } from './spelling.ts';

export function printArb({ program, steps, shelves, temporaries }: Fitted, report: Report): string {
  const { declarations, stage } = program;
  const options = new Set(program.properties);
  const arrays = new Set<Declaration>();
  const bindings = new Map<string, string>();
  for (const { file, first, last, semantic, words = [] } of declarations) {
    if (!semantic) continue;
    for (const offset of range(last - first + 1)) {
      // The elements of a kept array each have a binding of their own.
      const own = words[offset - 1] ?? semantic.name.replace('#', `${semantic.index + offset}`);
      bindings.set(file + (first + offset), own);
    }
  }
  const numbersColors = [...bindings.values()].some((name) => name.startsWith('result.color['));
  if (numbersColors && !options.has('ATI_draw_buffers')) options.add('ARB_draw_buffers');
  const binding = (file: string, index: number): string => bindings.get(file + index) ?? `program.local[${index}]`;

  const name = (register: Register): string => {
    const { file, index, indirect } = register;
    if (file === 'TEMP' || file === 'ADDR' || file === 'IMM') return `${file[0].toLowerCase()}${index}`;
    if (file === 'SAMP') return `texture[${index}]`;
    if (!indirect) return binding(file, index);
    const whole = arrayAround(register, declarations);
    arrays.add(whole);
    const offset = index - whole.first;
    return `c${whole.first}[a${indirect.index}.x${offset ? ` ${offset < 0 ? '-' : '+'} ${Math.abs(offset)}` : ''}]`;
  };

  const instruction = (step: Step): string => {
    const { destination, sources, saturate, target } = step;
    let opcode: string = step.opcode === 'KILL_IF' ? 'KIL' : step.opcode;
    const operands = sources.map((source, index) => {
      if (source.file === 'SAMP') return `${name(source)}, ${target}`;
      const positions = positionsRead(step, index);
      const swizzle = letters(filledSwizzle(source, positions));
      if (isExtended(source, positions)) {
        opcode = 'SWZ';
        return [
          name(source),
          ...IDENTITY.map((at) => withModifiers(swizzle[at], false, source.negate & positions & (1 << at))),
        ].join(', ');
      }
      const suffix = swizzle === 'xyzw' ? '' : `.${swizzle.replace(/^(.)\1{3}/, '$1')}`;
      return withModifiers(name(source) + suffix, false, source.negate & positions);
    });
    if (destination) operands.unshift(name(destination) + maskSuffix(destination.mask));
    if (target?.startsWith('SHADOW')) options.add('ARB_fragment_program_shadow');
    return `${opcode}${saturate ? '_SAT' : ''} ${operands.join(', ')};`;
  };

  const number = (word = 0): string => {
    if (Number.isNaN(bitsToFloat(word)))
      report.fail(program.span, 'a constant here is NaN, which ARB assembly cannot write; pass it in a uniform');
    // The language has no word for infinity, and a number too large for a float reads as one.
    return isFinite32(word) ? decimal(word) : `${word >>> 31 ? '-' : ''}1e39`;
  };

  const names = range(temporaries).map((index) => `t${index}`);
  const body = steps.map(instruction);
  const elements = ({ first, last }: Declaration): string =>
    range(last - first + 1)
      .map((offset) => binding('CONST', first + offset))
      .join(', ');
  return [
    stage === 'vertex' ? '!!ARBvp1.0' : '!!ARBfp1.0',
    ...[...options].map((option) => `OPTION ${option};`),
    ...[...arrays].map((array) => `PARAM c${array.first}[] = { ${elements(array)} };`),
    ...shelves.map(
      ({ index, words }) => `PARAM i${index} = { ${IDENTITY.map((lane) => number(words[lane])).join(', ')} };`,
    ),
    ...(temporaries ? [`TEMP ${names.join(', ')};`] : []),
    ...(steps.some(({ opcode }) => opcode === 'ARL') ? ['ADDRESS a0;'] : []),
    ...body,
    'END\n',
  ].join('\n');
}
