// TGSI's opcodes: what each reads and writes, and the operation that it is, where it is just one.

import type { Operation } from './operation.ts';
import * as op from './operations.ts';
import type { ScalarKind } from './scalars.ts';

/** How an opcode takes one register. */
export interface OperandShape {
  /** Absent for bits of any kind. A bool is all ones or 0, and a 64-bit value fills xy or zw. */
  readonly scalar?: ScalarKind;
  /** It takes this many values from x on, and a single result goes to every lane. Absent if it works lane by lane. */
  readonly rows?: number;
}

export interface Opcode {
  readonly results: readonly OperandShape[];
  /** A texture opcode's sampler is the last. */
  readonly operands: readonly OperandShape[];
  readonly operation?: Operation;
  /** The operation takes the operands from the last to the first. */
  readonly reversed: boolean;
  /** It ends in a texture target. */
  readonly samples: boolean;
}

const KINDS: Record<string, ScalarKind> = {
  f: 'float',
  i: 'int',
  u: 'uint',
  b: 'bool',
  d: 'double',
  l: 'int64',
  q: 'uint64',
};

// A row is `results=operands`, in the letters above with `x` for any bits and `s` for a sampler, and then the opcodes
// of that shape, each with its operation after `:`, or after `<` if reversed. Where the sign makes no difference the
// kind is `int`, so that adding -1 still works on a machine that holds integers in floats.
const TABLE = `
x=x MOV
x=ixx UCMP
f=ff SFL STR
f=f ABS:abs FRC:fract FLR:floor CEIL:ceil TRUNC:trunc ROUND:roundEven SSG:sign DDX:dFdx DDY:dFdy
f=f DDX_FINE:dFdxFine DDY_FINE:dFdyFine
f=ff ADD:add SUB:subtract MUL:multiply DIV:divide MIN:min MAX:max SLT:setLess SGT<setLess SGE:setGreaterEqual
f=ff SLE<setGreaterEqual SEQ:setEqual SNE:setNotEqual
f=fff MAD:multiplyAdd FMA:fma LRP<mix CMP:selectNegative CLAMP:clamp
f=fi LDEXP:ldexp
f1=f1 RCP:reciprocal RSQ:inverseSqrt SQRT:sqrt EX2:exp2 LG2:log2 SIN:sin COS:cos
f1=f1f1 POW:pow
f1=f2f2 DP2:dot2
f1=f2f2f1 DP2A
f1=f3f3 DP3:dot3
f1=f3f4 DPH:dotHomogeneous
f1=f4f4 DP4:dot4
f4=f1 EXP:expParts LOG:logParts SCS
f4=f3f3 XPD
f4=f4 LIT:lit
f4=f4f4 DST:distanceVector
u1=f2 PK2H:packHalf2x16 PK2US:packUnorm2x16
u1=f4 PK4B:packSnorm4x8 PK4UB:packUnorm4x8
f4=u1 UP2H UP2US UP4B:unpackSnorm4x8 UP4UB:unpackUnorm4x8
b=ff FSLT:less FSGE<lessEqual FSEQ:equal FSNE:notEqual
i=f F2I:toInt ARL:floorToInt ARR
u=f F2U:toUint
f=i I2F:toFloat
f=u U2F:toFloat
i=i UARL INEG:negate IABS:abs ISSG:sign NOT:not BREV:bitfieldReverse POPC:bitCount LSB:findLSB IMSB:findMSB
i=u UMSB:findMSB
i=ii UADD:add UMUL:multiply IDIV:divide MOD:remainder IMIN:min IMAX:max IMUL_HI:multiplyHigh AND:and OR:or XOR:xor
i=iii UMAD IBFE:bitfieldExtract
i=iiii BFI:bitfieldInsert
i=iu SHL:shiftLeft ISHR:shiftRight
u=uu UDIV:divide UMOD UMIN:min UMAX:max UMUL_HI:multiplyHigh USHR:shiftRight
u=uii UBFE:bitfieldExtract
b=ii ISLT:less ISGE<lessEqual USEQ:equal USNE:notEqual
b=uu USLT:less USGE<lessEqual
d=d DABS:abs DNEG:negate DFRAC:fract DFLR:floor DCEIL:ceil DTRUNC:trunc DROUND:roundEven DSSG:sign DRCP:reciprocal
d=d DSQRT:sqrt DRSQ:inverseSqrt
d=dd DADD:add DMUL:multiply DDIV:divide DMIN:min DMAX:max
d=ddd DMAD DFMA:fma
d=di DLDEXP:ldexp
d1i1=d1 DFRACEXP
b=dd DSLT:less DSGE<lessEqual DSEQ:equal DSNE:notEqual
l=l I64ABS:abs I64NEG:negate I64SSG:sign
l=ll I64DIV:divide I64MOD:remainder I64MIN:min I64MAX:max
l=lu I64SHR:shiftRight
q=qq U64ADD:add U64MUL:multiply U64DIV:divide U64MOD U64MIN:min U64MAX:max
q=qu U64SHL:shiftLeft U64SHR:shiftRight
b=ll I64SLT:less I64SGE<lessEqual
b=qq U64SLT:less U64SGE<lessEqual U64SEQ:equal U64SNE:notEqual
d=f F2D:toDouble
d=i I2D:toDouble
d=u U2D:toDouble
d=l I642D:toDouble
d=q U642D:toDouble
f=d D2F:toFloat
f=l I642F:toFloat
f=q U642F:toFloat
i=d D2I:toInt
u=d D2U:toUint
l=f F2I64:toInt64
l=i I2I64:toInt64
l=d D2I64:toInt64
q=f F2U64:toUint64
q=u U2I64:toUint64
q=d D2U64:toUint64
x=fs TEX TXP TXB TXL TEX_LZ LODQ
x=ffs TEX2 TXB2 TXL2
x=fffs TXD
x=fxs TG4
x=is TXF TXF_LZ TXQ
x=s TXQS
f=f INTERP_CENTROID
f=fi1 INTERP_SAMPLE
f=ff2 INTERP_OFFSET
=f4 KILL_IF
=f1 IF
=i1 UIF SWITCH CASE
= NOP KILL DEMOTE ELSE ENDIF BGNLOOP ENDLOOP BRK CONT DEFAULT ENDSWITCH CAL RET BGNSUB ENDSUB`;

const shapesOf = (letters: string): OperandShape[] =>
  Array.from(letters.matchAll(/(\D)(\d)?/g), ([, kind, rows]) => ({
    scalar: KINDS[kind],
    rows: rows ? Number(rows) : undefined,
  }));

function readTable(): Map<string, Opcode> {
  const operations = new Map(Object.entries(op));
  const table = new Map<string, Opcode>();
  for (const row of TABLE.trim().split('\n')) {
    const [shape, ...entries] = row.split(' ');
    const [results, operands] = shape.split('=').map(shapesOf);
    for (const entry of entries) {
      const [name, operation] = entry.split(/[:<]/);
      const [reversed, samples] = [entry.includes('<'), shape.endsWith('s')];
      table.set(name, { results, operands, operation: operations.get(operation), reversed, samples });
    }
  }
  return table;
}

let table: ReadonlyMap<string, Opcode> | undefined;

export function opcodes(): ReadonlyMap<string, Opcode> {
  table ??= readTable();
  return table;
}
