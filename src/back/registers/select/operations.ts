// The instructions for each operation that a register machine has. A bool is a word of all ones or of zeros, and each
// lane of a 64-bit value is two words, which an instruction finds in xy.

import { floatToBits } from '../../../ir/ieee.ts';
import { type NodeOf, shapeOf } from '../../../ir/module.ts';
import type { Overload } from '../../../ir/operation.ts';
import { isWide, range, type ScalarKind } from '../../../ir/types.ts';
import { float, lanesIn, literal, SIGN, type Word, type Words, type Writer } from './writer.ts';

/** The columns of the table. A bool uses the column of `uint`. */
const KINDS: readonly ScalarKind[] = ['float', 'int', 'uint', 'double', 'int64', 'uint64'];

/** An opcode for each kind, or one for all. A conversion's kind is its operand's. */
const OPCODES: Record<string, string> = {
  add: 'ADD UADD UADD DADD U64ADD U64ADD',
  multiply: 'MUL UMUL UMUL DMUL U64MUL U64MUL',
  divide: 'DIV IDIV UDIV DDIV I64DIV U64DIV',
  remainder: '- MOD UMOD - I64MOD U64MOD',
  negate: '- INEG INEG DNEG I64NEG I64NEG',
  abs: 'ABS IABS - DABS I64ABS -',
  sign: 'SSG ISSG - DSSG I64SSG -',
  min: 'MIN IMIN UMIN DMIN I64MIN U64MIN',
  max: 'MAX IMAX UMAX DMAX I64MAX U64MAX',
  less: 'FSLT ISLT USLT DSLT I64SLT U64SLT',
  lessEqual: 'FSGE ISGE USGE DSGE I64SGE U64SGE',
  equal: 'FSEQ USEQ USEQ DSEQ U64SEQ U64SEQ',
  notEqual: 'FSNE USNE USNE DSNE U64SNE U64SNE',
  shiftLeft: '- SHL SHL - U64SHL U64SHL',
  shiftRight: '- ISHR USHR - I64SHR U64SHR',
  toFloat: '- I2F U2F D2F I642F U642F',
  toInt: 'F2I - - D2I - -',
  toUint: 'F2U - - D2U - -',
  toDouble: 'F2D I2D U2D - I642D U642D',
  toInt64: 'F2I64 I2I64 U2I64 D2I64 - -',
  toUint64: 'F2U64 I2I64 U2I64 D2U64 - -',
  floor: 'FLR - - DFLR',
  ceil: 'CEIL - - DCEIL',
  trunc: 'TRUNC - - DTRUNC',
  round: 'ROUND - - DROUND',
  roundEven: 'ROUND - - DROUND',
  fract: 'FRC - - DFRAC',
  fma: 'FMA - - DFMA',
  reciprocal: 'RCP - - DRCP',
  sqrt: 'SQRT - - DSQRT',
  inverseSqrt: 'RSQ - - DRSQ',
  findMSB: '- IMSB UMSB',
  bitfieldExtract: '- IBFE UBFE',
  multiplyHigh: '- IMUL_HI UMUL_HI',
  multiplyAdd: 'MAD',
  mix: 'LRP',
  select: 'UCMP',
  selectNegative: 'CMP',
  setLess: 'SLT',
  setGreaterEqual: 'SGE',
  setEqual: 'SEQ',
  setNotEqual: 'SNE',
  and: 'AND',
  or: 'OR',
  xor: 'XOR',
  not: 'NOT',
  bitCount: 'POPC',
  bitfieldReverse: 'BREV',
  bitfieldInsert: 'BFI',
  findLSB: 'LSB',
  exp2: 'EX2',
  log2: 'LG2',
  pow: 'POW',
  // A unit's SIN and COS take the angle in the unit's own way.
  sin: 'SIN',
  sinTurns: 'SIN',
  sinReduced: 'SIN',
  cos: 'COS',
  cosTurns: 'COS',
  cosReduced: 'COS',
  dFdx: 'DDX',
  dFdy: 'DDY',
  dFdxFine: 'DDX_FINE',
  dFdyFine: 'DDY_FINE',
  dot2: 'DP2',
  dot3: 'DP3',
  dot4: 'DP4',
  dotHomogeneous: 'DPH',
  cross: 'XPD',
  distanceVector: 'DST',
  expParts: 'EXP',
  logParts: 'LOG',
  lit: 'LIT',
  litPositive: 'LIT',
};

/** These read x, and give the same in every lane. */
const SCALAR_OPCODE = /^(RCP|RSQ|SQRT|EX2|LG2|POW|SIN|COS)$/;

/** These take their operands in the opposite order to the operation. */
const REVERSED = ['lessEqual', 'mix'];

/** These treat the two words of a 64-bit lane alike. */
const BITWISE = ['and', 'or', 'xor', 'not', 'select'];

const each = (words: Words, change: (word: Word) => Word): Words => words.map((word) => word && change(word));

const negated = (word: Word): Word =>
  word.from ? { ...word, negate: !word.negate } : literal((word.bits as number) ^ SIGN);

const magnitude = (word: Word): Word =>
  word.from ? { ...word, absolute: true, negate: false } : literal((word.bits as number) & ~SIGN);

const half = (words: Words, which: number): Words => words.filter((_, index) => index % 2 === which);

/** A 64-bit value from its low and its high words. */
const interleave = (low: Words, high: Words): Words => range(4).flatMap((lane) => [low[lane], high[lane]]);

/** The operations that are no one opcode. Gives undefined for the others. */
function selectSpecial(writer: Writer, { operation, scalar, result }: Overload, [x, y]: Words[]): Words | undefined {
  const { name } = operation;
  if (name === 'negate' && scalar === 'float') return each(x, negated);
  if (name === 'abs' && scalar === 'float' && writer.unit.absolute) return each(x, magnitude);
  if (name === 'saturate') {
    const start = writer.instructions.length;
    const words = writer.copy(x);
    for (const move of writer.instructions.slice(start)) move.saturate = move.opcode === 'MOV';
    return words;
  }
  if (name === 'floatBitsToUint') return writer.plain(x);
  if (name === 'low' || name === 'high') return half(x, name === 'low' ? 0 : 1);
  if (name.startsWith('join')) return interleave(x, y);
  if (/^(held|hold|uintBits)/.test(name)) return x;
  if (!name.startsWith('to')) return undefined;
  if (scalar === 'bool') {
    const masked = (bits: number): Words => writer.lanewise('AND', [x, each(x, () => literal(bits))]);
    const zeros = each(x, () => literal(0));
    if (result === 'double') return interleave(zeros, masked(0x3ff00000));
    return isWide(result) ? interleave(masked(1), zeros) : masked(result === 'float' ? floatToBits(1) : 1);
  }
  if (!scalar.includes('int') || !result.includes('int') || (isWide(result) && !isWide(scalar))) return undefined;
  return isWide(scalar) === isWide(result) ? x : half(x, 0);
}

function opcodeFor({ operation, scalar }: Overload): string | undefined {
  const opcodes = OPCODES[operation.name]?.split(' ') ?? [];
  const opcode = opcodes[opcodes.length === 1 ? 0 : KINDS.indexOf(scalar === 'bool' ? 'uint' : scalar)];
  return opcode === '-' ? undefined : opcode;
}

/** A unit that can swizzle in zeros has only the longest dot products. Both operands get them, or a stray NaN would. */
function selectDot(writer: Writer, operands: Words[], rows: number): Words {
  const { swizzleConstants, pairing } = writer.unit;
  const length = swizzleConstants.includes(0) ? Math.max(rows, pairing ? 3 : 4) : rows;
  const padded = operands.map((words) => range(length).map((lane) => (lane < rows ? words[lane] : float(0))));
  return writer.compute(`DP${length}`, [0], padded);
}

/**
 * `operands` have just the words that the needed `lanes` depend on. Gives undefined if register machines have no
 * opcode for the operation, which only a profile that claims too much can lead to.
 */
export function selectOperation(
  writer: Writer,
  node: NodeOf<'operation'>,
  operands: Words[],
  lanes: readonly number[],
): Words | undefined {
  const { operation, operands: kinds, result } = node.data;
  const { name } = operation;
  const special = selectSpecial(writer, node.data, operands);
  const opcode = opcodeFor(node.data);
  if (special || !opcode) return special;
  if (/^DP\d/.test(opcode)) return selectDot(writer, operands, shapeOf(node.args[0]).rows);
  if (operation.sizes) return writer.compute(opcode, lanes, operands);
  if (REVERSED.includes(name)) operands.reverse();
  if (name === 'select') {
    const [condition, ...choices] = operands;
    const truth = each(condition, (word) => word.truth ?? word);
    operands = [isWide(result) ? interleave(truth, truth) : truth, ...choices.map((words) => writer.plain(words))];
  }
  if (isWide(result) && BITWISE.includes(name)) {
    const slice = (start: number): Words[] => operands.map((words) => words.slice(start, start + 4));
    return [0, 4].flatMap((start) =>
      lanesIn(slice(start)[0]).length ? writer.lanewise(opcode, slice(start)) : new Array(4).fill(undefined),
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
  if (SCALAR_OPCODE.test(opcode)) return selectScalars(writer, opcode, operands, lanes);
  const words = writer.lanewise(opcode, operands);
  const isZero = (lane: number, side: number): boolean => operands[side][lane]?.bits === 0;
  if (opcode !== 'USNE') return words;
  return words.map((word, lane) => word && (isZero(lane, 1) ? { ...word, truth: operands[0][lane] } : word));
}

function selectScalars(writer: Writer, opcode: string, operands: Words[], lanes: readonly number[]): Words {
  const into = writer.temporary();
  const done: Word[] = [];
  for (const lane of lanes) {
    const twin = lanes.find((other) => done[other] && operands.every((words) => words[other] === words[lane]));
    const scalars = operands.map((words) => [words[lane]]);
    done[lane] = twin === undefined ? (writer.compute(opcode, [lane], scalars, into)[lane] as Word) : done[twin];
  }
  return done;
}
