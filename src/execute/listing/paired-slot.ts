// What one issue slot of a Radeon fragment unit does: it reads its addresses, presubtracts, runs both halves, and
// only then writes their results.

import type { TgsiWriter } from './tgsi-writer.ts';

const LANES = { rgb: 'xyz', alpha: 'w' };

type Side = keyof typeof LANES;

interface Half {
  opcode: string;
  saturate: boolean;
  scale: string | undefined;
  destination: string;
  operands: string[];
}

const TESTS = new Map([
  ['!=', 'SNE'],
  ['<', 'SLT'],
  ['>=', 'SGE'],
]);

function readHalf(line: string): [Side, Half] {
  const [, side, opcode, saturate, scale, rest] = /^(rgb|alpha) +([A-Z\d]+)(_SAT)?(?:\*(\S+))? (.*)/.exec(
    line,
  ) as string[];
  const [destination, ...operands] = rest.split(', ');
  return [side as Side, { opcode, saturate: !!saturate, scale, destination, operands }];
}

/** Gives the register behind each address, such as `s0.rgb`, and behind `p.rgb` and `p.alpha`. */
function readAddresses(out: TgsiWriter, heading: string): Map<string, string> {
  const registers = new Map<string, string>();
  for (const [, name, side, held] of heading.matchAll(/(s\d|p)\.(\w+)=(\S+)/g)) {
    if (name !== 'p') {
      registers.set(`${name}.${side}`, /^\d/.test(held) ? out.number(held) : held);
      continue;
    }
    const [first, second] = [0, 1].map((address) => registers.get(`s${address}.${side}`));
    const factor = held === 's1+s0' ? 1 : held === '1-2*s0' ? -2 : -1;
    const addend = held.startsWith('1') ? out.number(1) : `${second}`;
    out.emit('MAD', `${out.scratch('p')}.${LANES[side as Side]}`, `${first}`, out.number(factor), addend);
    registers.set(`p.${side}`, out.scratch('p'));
  }
  return registers;
}

function compute(out: TgsiWriter, side: Side, opcode: string): void {
  const [a, b, c, result] = ['0', '1', '2', 'result'].map((purpose) => out.scratch(purpose));
  const into = `${result}.${LANES[side]}`;
  if (opcode === 'SOP') out.emit('MOV', into, `${result}.wwww`);
  else if (opcode === 'DP') out.emit('MOV', into, `${result}.xxxx`);
  else if (opcode === 'MAD') out.emit(opcode, into, a, b, c);
  else if (opcode === 'CMP') out.emit(opcode, into, c, b, a);
  else if (/^(DP\d|MIN|MAX)/.test(opcode)) out.emit(opcode, into, a, b);
  else if (opcode === 'FRC') out.emit(opcode, into, a);
  else if (opcode === 'D2A') {
    out.emit('DP2', into, a, b);
    out.emit('ADD', into, result, `${c}.zzzz`);
  } else if (opcode === 'DDX' || opcode === 'DDY') {
    // It is a difference only if the second operand is -1.
    out.emit(opcode, into, a);
    out.emit('MUL', into, result, `-${b}`);
  } else {
    if (opcode === 'SIN' || opcode === 'COS') {
      // The angle is in turns, and no more than one.
      out.emit('MOV_SAT', `${a}.w`, a);
      out.emit('MUL', `${a}.w`, a, out.number(2 * Math.PI));
    }
    out.emit(opcode, into, `${a}.wwww`);
  }
}

/** `depth` is the output that takes the depth, which TGSI has in z and the chip in its alpha half. */
export function translatePairedSlot(out: TgsiWriter, [heading, ...lines]: string[], depth: string | undefined): void {
  const registers = readAddresses(out, heading);
  const halves = lines.map(readHalf);
  for (const [side, { operands }] of halves) {
    operands.forEach((operand, index) => {
      const [, minus, bar, address, swizzle] = /^(-?)(\|?)(?:(\w+)\.)?(\w+)/.exec(operand) as string[];
      const registerFor = (letter: string): string =>
        `${registers.get(`${address}.${letter === 'w' ? 'alpha' : 'rgb'}`)}`;
      out.gather(out.scratch(`${index}`), LANES[side], swizzle, registerFor, { absolute: !!bar, negate: !!minus });
    });
  }
  const alphaFirst = halves.some(([, { opcode }]) => opcode === 'SOP');
  for (const [side, { opcode }] of alphaFirst ? halves.toReversed() : halves) compute(out, side, opcode);
  for (const [, { destination, saturate, scale = '1' }] of halves) {
    if (destination === '_') continue;
    const [name, comparison] = destination.split(' ');
    const opcode = saturate ? 'MUL_SAT' : 'MUL';
    const result = out.scratch('result');
    if (comparison) {
      const bit = out.scratch('test');
      out.emit(opcode, bit, `${result}.${name.slice(-1).repeat(4)}`, out.number(scale));
      out.emit(`${TESTS.get(comparison)}`, bit, bit, out.number(0));
    } else if (name === `${depth}.w`) out.emit(opcode, `${depth}.z`, `${result}.wwww`, out.number(scale));
    else out.emit(opcode, name, result, out.number(scale));
  }
}
