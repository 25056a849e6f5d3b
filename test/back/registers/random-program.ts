// Random register programs of the kind that instruction selection hands over, and a plain evaluator for them that
// shares nothing with the passes.

import { nowhere } from '../../../src/ir/diagnostics.ts';
import { bitsToFloat, floatToBits } from '../../../src/ir/ieee.ts';
import { picker } from '../../rules/checker/inputs.ts';

/** Gives whole numbers below a bound. Seeds that lie together give unrelated ones. */
export const seeded = (seed) => picker(Math.imul(seed + 1, 0x9e3779b1) || 1);

const LANES = [0, 1, 2, 3];
const NUMBERS = [0, 1, 1, -1, 0.5, 2, -2, 4, 0.25, 3, 0.75, -1.25, 0.3125, 17];
const ARITY = { MOV: 1, FRC: 1, RCP: 1, MAD: 3, CMP: 3, TEX: 1 };
export const COUNTS = { IN: 3, CONST: 4, OUT: 2 };

export function randomProgram(seed, stage, machine) {
  const below = seeded(seed);
  const pick = (list) => list[below(list.length)];
  const { registers: unit, control } = machine;
  const isFragment = stage === 'fragment';
  const opcodes = ['MOV', 'MOV', 'MOV', 'ADD', 'ADD', 'MUL', 'MUL', 'MAD', 'MIN', 'MAX', 'FRC', 'DP3', 'DP4', 'RCP'];
  opcodes.push(...(isFragment ? ['CMP', 'TEX'] : ['SLT', 'SGE']));
  const instructions = [];
  const immediates = [];
  const emit = (opcode, destination, sources = [], more = {}) =>
    instructions.push({
      opcode,
      destinations: destination ? [destination] : [],
      sources,
      saturate: false,
      span: nowhere,
      ...more,
    });
  const whole = (file, index, swizzle = LANES) => ({ file, index, swizzle, absolute: false, negate: 0 });
  const literal = (values) => whole('IMM', immediates.push({ type: 'FLT32', words: values.map(floatToBits) }) - 1);

  /** The lanes of each temporary that are written on every path to here. */
  let defined = [];
  let temporaries = 0;

  const source = () => {
    const recent = Math.max(0, defined.length - 1 - below(1 + below(6)));
    const kind = below(10);
    if (kind === 0) return literal(below(2) ? LANES.map(() => pick(NUMBERS)) : Array(4).fill(pick(NUMBERS)));
    const [file, index] =
      kind > 3 && defined[recent]
        ? ['TEMP', recent]
        : kind % 2
          ? ['IN', below(COUNTS.IN)]
          : ['CONST', below(COUNTS.CONST)];
    const lanes = LANES.filter((lane) => file !== 'TEMP' || (defined[index] >> lane) & 1);
    const style = below(5);
    const one = pick(lanes);
    const constants = unit.swizzleConstants.map((_, at) => 4 + at);
    const swizzle = LANES.map((lane) =>
      style < 2 && lanes.includes(lane) ? lane : style < 4 ? one : pick([...lanes, ...lanes, ...constants]),
    );
    const negate = below(4) ? 0 : unit.negation === 'operand' || below(2) ? 15 : below(16);
    return { file, index, swizzle, absolute: unit.absolute && !below(8), negate };
  };

  const compute = () => {
    const opcode = pick(opcodes);
    const sources = Array.from({ length: ARITY[opcode] ?? 2 }, source);
    if (opcode === 'MAD' && !below(4)) sources.splice(1, 2, literal([2, 2, 2, 2]), literal([-1, -1, -1, -1]));
    if (opcode === 'TEX') sources.push(whole('SAMP', 0));
    const index = below(3) || !temporaries ? temporaries++ : temporaries - 1 - below(Math.min(temporaries, 6));
    const mask = pick([1, 1, 1, 2, 8, 3, 7, 7, 15, 15, 1 + below(15)]);
    const more = { saturate: unit.saturate && !below(8), ...(opcode === 'TEX' && { texture: { target: '2D' } }) };
    emit(opcode, { file: 'TEMP', index, mask }, sources, more);
    defined[index] |= mask;
  };

  const branch = (body, ...rest) => {
    const test = source();
    emit('IF', undefined, [{ ...test, swizzle: Array(4).fill(test.swizzle[0]), negate: 0 }]);
    const before = [...defined];
    body();
    const first = defined;
    defined = [...before];
    for (const otherwise of rest) {
      emit('ELSE');
      otherwise();
    }
    emit('ENDIF');
    defined = Array.from(defined, (lanes, index) => lanes & first[index]);
  };

  const loop = (depth) => {
    const counter = 1000 + instructions.length;
    const count = whole('TEMP', counter, [0, 0, 0, 0]);
    emit('MOV', { file: 'TEMP', index: counter, mask: 1 }, [literal([4, 4, 4, 4])]);
    emit('BGNLOOP');
    const before = [...defined];
    emit('ADD', { file: 'TEMP', index: counter, mask: 1 }, [count, literal([-1, -1, -1, -1])]);
    emit('IF', undefined, [count]);
    for (const opcode of ['ELSE', 'BRK', 'ENDIF']) emit(opcode);
    block(depth + 1, 1 + below(4));
    if (below(2)) branch(() => emit(unit.predicated || below(2) ? 'BRK' : 'CONT'));
    block(depth + 1, below(4));
    emit('ENDLOOP');
    defined = before;
  };

  const block = (depth, length) => {
    for (let step = 0; step < length; step++) {
      const kind = control.branches && depth < 2 ? below(14) : -1;
      const inner = () => block(depth + 1, 1 + below(4));
      if (kind === 0) branch(inner);
      else if (kind === 1) branch(inner, inner);
      else if (kind === 2) loop(depth);
      else compute();
    }
  };

  block(0, 3 + below(16));
  if (isFragment && !below(6)) emit('KILL_IF', undefined, [{ ...source(), negate: 0 }]);
  for (let index = 0; index < COUNTS.OUT; index++) {
    for (const mask of pick([[15], [7, 8], [3, 12], [1, 2, 4, 8]]))
      emit(pick(['MOV', 'MOV', 'FRC']), { file: 'OUT', index, mask }, [source()]);
  }

  const isArb = unit.syntax === 'arb';
  const semantics = {
    IN: isArb ? `${stage}.texcoord[#]` : isFragment && 'GENERIC',
    OUT: isArb ? `result.${isFragment ? 'color' : 'texcoord'}[#]` : isFragment ? 'COLOR' : 'GENERIC',
  };
  const declare = (file, first, last) => ({
    file,
    first,
    last,
    span: nowhere,
    ...(semantics[file] && { semantic: { name: semantics[file], index: first } }),
  });
  const declarations = Object.entries({ ...COUNTS, ...(isFragment && { SAMP: 1 }) }).flatMap(([file, count]) =>
    file === 'OUT'
      ? Array.from({ length: count }, (_, index) => declare(file, index, index))
      : declare(file, 0, count - 1),
  );
  return { stage, properties: [], declarations, immediates, instructions, span: nowhere };
}

const { fround } = Math;
const dot = (length) => (a, b) =>
  Array(4).fill(LANES.slice(0, length).reduce((sum, at) => fround(sum + fround(a[at] * b[at])), 0));
const lanewise =
  (meaning) =>
  (...operands) =>
    LANES.map((lane) => meaning(...operands.map((operand) => operand[lane])));

const MEANINGS = {
  MOV: (a) => a,
  SWZ: (a) => a,
  ADD: lanewise((a, b) => a + b),
  MUL: lanewise((a, b) => a * b),
  MAD: lanewise((a, b, c) => fround(a * b) + c),
  MIN: lanewise(Math.min),
  MAX: lanewise(Math.max),
  FRC: lanewise((a) => a - Math.floor(a)),
  CMP: lanewise((a, b, c) => (a < 0 ? b : c)),
  SLT: lanewise((a, b) => +(a < b)),
  SGE: lanewise((a, b) => +(a >= b)),
  SEQ: lanewise((a, b) => +(a === b)),
  SNE: lanewise((a, b) => +(a !== b)),
  DP2: dot(2),
  DP3: dot(3),
  DP4: dot(4),
  // Zero gives zero, since a chip's move need not keep the sign of zero.
  RCP: ([a]) => Array(4).fill(a ? 1 / a : 0),
  TEX: ([s, t]) => [s + t, s - t, s * 0.5, t + 3],
};

/** `read` gives an input or a constant. A lane that nothing has written is NaN. Gives the outputs, or 'killed'. */
export function evaluate({ instructions, immediates }, read) {
  const written = { TEMP: [], OUT: [] };
  const fetch = ({ file, index, swizzle, absolute, negate }) => {
    const held =
      file === 'IMM'
        ? immediates[index].words.map(bitsToFloat)
        : file in written
          ? written[file][index]
          : read(file, index);
    return swizzle.map((pick, lane) => {
      const value = pick < 4 ? (held?.[pick] ?? Number.NaN) : [0, 1, 0.5][pick - 4];
      return (absolute ? Math.abs(value) : value) * ((negate >> lane) & 1 ? -1 : 1);
    });
  };
  /** The nearest of `stops` in one direction that is not inside another construct. */
  const seek = (from, direction, stops) => {
    for (let at = from + direction, depth = 0; ; at += direction) {
      const { opcode } = instructions[at];
      if (depth <= 0 && stops.includes(opcode)) return at;
      depth = Math.max(0, depth + direction * (/^(IF|BGNLOOP)$/.test(opcode) - /^END/.test(opcode)));
    }
  };
  for (let at = 0; at < instructions.length; at++) {
    const { opcode, destinations, sources, saturate } = instructions[at];
    const operands = sources.map(fetch);
    if ((opcode === 'IF' && operands[0][0] === 0) || opcode === 'ELSE') at = seek(at, 1, ['ELSE', 'ENDIF']);
    else if (opcode === 'BRK') at = seek(at, 1, ['ENDLOOP']);
    else if (opcode === 'CONT' || opcode === 'ENDLOOP') at = seek(at, -1, ['BGNLOOP']);
    else if (opcode === 'KILL_IF' && operands[0].some((lane) => lane < 0)) return 'killed';
    for (const { file, index, mask } of destinations) {
      written[file][index] ??= [];
      MEANINGS[opcode](...operands).forEach((value, lane) => {
        // Adding zero drops the sign of a zero.
        if ((mask >> lane) & 1)
          written[file][index][lane] = fround(saturate ? Math.min(Math.max(value, 0), 1) : value) + 0;
      });
    }
  }
  return written.OUT;
}
