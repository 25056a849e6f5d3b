// The instructions for each operation that a register machine has. A bool is a word of all ones or of zeros, and each
// lane of a 64-bit value is two words, which an instruction finds in xy.

import { floatToBits } from '../../../ir/ieee.ts';
import type { Opcode } from '../../../ir/instruction-set.ts';
import { opcodeInfo, opcodes } from '../../../ir/instruction-set.ts';
import { type NodeOf, shapeOf } from '../../../ir/module.ts';
import type { Operation, Overload } from '../../../ir/operation.ts';
import * as op from '../../../ir/operations.ts';
import type { ScalarKind } from '../../../ir/scalars.ts';
import { isInteger, isWide } from '../../../ir/scalars.ts';
import { range } from '../../../ir/types.ts';
import { SIGN_BIT } from '../steps/sources.ts';
import { floatWord, type InstructionWriter, lanesPresent, literalWord, type Word, type Words } from './writer.ts';

/** The opcodes that do not mean just their operation when they are read: for every kind, or for some. */
const OTHER_OPCODES = new Map<Operation, Opcode | Partial<Record<ScalarKind, Opcode>>>([
  [op.select, 'UCMP'],
  [op.round, { float: 'ROUND' }],
  [op.cross, 'XPD'],
  [op.litPositive, 'LIT'],
  [op.remainder, { uint: 'UMOD', uint64: 'U64MOD' }],
  [op.toInt64, { uint: 'U2I64' }],
  [op.toUint64, { int: 'I2I64' }],
  // A unit's SIN and COS take the angle in the unit's own way.
  [op.sinTurns, 'SIN'],
  [op.sinReduced, 'SIN'],
  [op.cosTurns, 'COS'],
  [op.cosReduced, 'COS'],
]);

/** Where the sign makes no difference, TGSI has an opcode for only one of two kinds. */
const TWINS: Partial<Record<ScalarKind, ScalarKind>> = { bool: 'int', uint: 'int', int64: 'uint64', uint64: 'int64' };

type OpcodeTable = Map<Operation, Partial<Record<ScalarKind, Opcode>>>;

let opcodesByOperation: OpcodeTable | undefined;

/** These treat the two words of a 64-bit lane alike. */
const BITWISE = [op.and, op.or, op.xor, op.not, op.select];

const JOINS = [op.joinInt64, op.joinUint64, op.joinDouble];
const CONVERSIONS = [op.toBool, op.toInt, op.toUint, op.toFloat, op.toInt64, op.toUint64, op.toDouble];
const DOT_PRODUCTS: Record<number, Opcode> = { 2: 'DP2', 3: 'DP3', 4: 'DP4' };

/** These change a value's type, and leave its register as it is. */
const RETYPINGS = [op.held, op.holdBool, op.holdInt, op.holdUint, op.uintBitsToFloat];

const each = (words: Words, change: (word: Word) => Word): Words => words.map((word) => word && change(word));

const negated = (word: Word): Word =>
  word.from ? { ...word, negate: !word.negate } : literalWord((word.bits as number) ^ SIGN_BIT);

const magnitude = (word: Word): Word =>
  word.from ? { ...word, absolute: true, negate: false } : literalWord((word.bits as number) & ~SIGN_BIT);

const half = (words: Words, which: number): Words => words.filter((_, index) => index % 2 === which);

/** A 64-bit value from its low and its high words. */
const interleave = (low: Words, high: Words): Words => range(4).flatMap((lane) => [low[lane], high[lane]]);

/** The operations that are no one opcode. Gives undefined for the others. */
function selectSpecial(
  writer: InstructionWriter,
  { operation, scalar, result }: Overload,
  [x, y]: Words[],
): Words | undefined {
  if (operation === op.negate && scalar === 'float') return each(x, negated);
  if (operation === op.abs && scalar === 'float' && writer.unit.absolute) return each(x, magnitude);
  if (operation === op.saturate) {
    const start = writer.instructions.length;
    const words = writer.copy(x);
    for (const move of writer.instructions.slice(start)) move.saturate = move.opcode === 'MOV';
    return words;
  }
  if (operation === op.floatBitsToUint) return writer.plain(x);
  if (operation === op.low || operation === op.high) return half(x, operation === op.low ? 0 : 1);
  if (JOINS.includes(operation)) return interleave(x, y);
  if (RETYPINGS.includes(operation)) return x;
  if (!CONVERSIONS.includes(operation)) return undefined;
  if (scalar === 'bool') {
    const masked = (bits: number): Words => writer.lanewise('AND', [x, each(x, () => literalWord(bits))]);
    const zeros = each(x, () => literalWord(0));
    if (result === 'double') return interleave(zeros, masked(0x3ff00000));
    return isWide(result) ? interleave(masked(1), zeros) : masked(result === 'float' ? floatToBits(1) : 1);
  }
  if (!isInteger(scalar) || !isInteger(result) || (isWide(result) && !isWide(scalar))) return undefined;
  return isWide(scalar) === isWide(result) ? x : half(x, 0);
}

/** Of two opcodes for one operation and kind, the first is kept. */
function invertInstructionSet(): OpcodeTable {
  const table: OpcodeTable = new Map();
  for (const [opcode, { operation, operands }] of opcodes()) {
    const scalar = operands[0]?.scalar;
    if (operation && scalar) table.set(operation, { [scalar]: opcode, ...table.get(operation) });
  }
  return table;
}

function opcodeFor({ operation, scalar }: Overload): Opcode | undefined {
  const other = OTHER_OPCODES.get(operation);
  if (typeof other === 'string') return other;
  opcodesByOperation ??= invertInstructionSet();
  const own = opcodesByOperation.get(operation);
  const twin = BITWISE.includes(operation) ? 'int' : TWINS[scalar];
  return other?.[scalar] ?? own?.[scalar] ?? (twin && own?.[twin]);
}

/** A unit that can swizzle in zeros has only the longest dot products. Both operands get them, or a stray NaN would. */
function selectDot(writer: InstructionWriter, operands: Words[], rows: number): Words {
  const { swizzleConstants, pairing } = writer.unit;
  const length = swizzleConstants.includes(0) ? Math.max(rows, pairing ? 3 : 4) : rows;
  const padded = operands.map((words) => range(length).map((lane) => (lane < rows ? words[lane] : floatWord(0))));
  return writer.compute(DOT_PRODUCTS[length], [0], padded);
}

/**
 * `operands` have just the words that the needed `lanes` depend on. Gives undefined if register machines have no
 * opcode for the operation, which only a profile that claims too much can lead to.
 */
export function selectOperation(
  writer: InstructionWriter,
  node: NodeOf<'operation'>,
  operands: Words[],
  lanes: readonly number[],
): Words | undefined {
  const { operation, operands: kinds, result } = node.data;
  const special = selectSpecial(writer, node.data, operands);
  const opcode = opcodeFor(node.data);
  if (special || !opcode) return special;
  const { isDot, reversed, results } = opcodeInfo(opcode);
  if (isDot) return selectDot(writer, operands, shapeOf(node.args[0]).rows);
  if (operation.sizes) return writer.compute(opcode, lanes, operands);
  if (reversed) operands.reverse();
  if (operation === op.select) {
    const [condition, ...choices] = operands;
    const truth = each(condition, (word) => word.truth ?? word);
    operands = [isWide(result) ? interleave(truth, truth) : truth, ...choices.map((words) => writer.plain(words))];
  }
  if (isWide(result) && BITWISE.includes(operation)) {
    const slice = (start: number): Words[] => operands.map((words) => words.slice(start, start + 4));
    return [0, 4].flatMap((start) =>
      lanesPresent(slice(start)[0]).length ? writer.lanewise(opcode, slice(start)) : new Array(4).fill(undefined),
    );
  }
  if ([result, ...kinds].some(isWide)) {
    const width = isWide(result) ? 2 : 1;
    return range(4).flatMap((lane) => {
      if (!lanes.includes(lane)) return new Array(width).fill(undefined);
      const words = operands.map((all, index) =>
        range(4).map((place) => all[isWide(kinds[index]) ? lane * 2 + (place % 2) : lane]),
      );
      return writer.compute(opcode, range(width), words).slice(0, width);
    });
  }
  if (results[0].rows === 1) return selectScalars(writer, opcode, operands, lanes);
  const words = writer.lanewise(opcode, operands);
  if (opcode !== 'USNE') return words;
  return words.map(
    (word, lane) => word && (operands[1][lane]?.bits === 0 ? { ...word, truth: operands[0][lane] } : word),
  );
}

function selectScalars(writer: InstructionWriter, opcode: Opcode, operands: Words[], lanes: readonly number[]): Words {
  const into = writer.temporary();
  const done: Word[] = [];
  for (const lane of lanes) {
    const twin = lanes.find((other) => done[other] && operands.every((words) => words[other] === words[lane]));
    const scalars = operands.map((words) => [words[lane]]);
    done[lane] = twin === undefined ? (writer.compute(opcode, [lane], scalars, into)[lane] as Word) : done[twin];
  }
  return done;
}
