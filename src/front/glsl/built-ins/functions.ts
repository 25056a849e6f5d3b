// The built-in functions, as a table of signatures that is expanded for a name when it is first called.

import type { Builder } from '../../../ir/builder.ts';
import * as intrinsics from '../../../ir/intrinsics.ts';
import { type Node, type Stage, shapeOf } from '../../../ir/module.ts';
import { reinterpret } from '../../../ir/reinterpret.ts';
import { bitsOf, isSmall, kindOf, promotedKind, type ScalarKind, scalarTraits } from '../../../ir/scalars.ts';
import { isSmallType, numericType, range, type Type, voidType } from '../../../ir/types.ts';
import type { Availability } from '../../opengl/availability.ts';
import {
  COMPUTE,
  DOUBLES,
  EVERYWHERE,
  EXPLICIT_TYPES,
  explicitTypes,
  IMAGES,
  INT64,
  LEGACY,
  SAMPLE_INTERPOLATION,
  SHADER5,
  WIDE_MATH,
} from '../../opengl/availability.ts';
import { tableType } from '../../opengl/variables.ts';
import { splitWords } from '../../opengl/word-lists.ts';
import { SCALAR_NEEDS } from '../dialect/keywords.ts';
import { columnwise } from './columnwise.ts';
import { intrinsicNamed } from './intrinsic-named.ts';
import type { BuiltinSignature, Emit, Mode } from './signature.ts';
import { textureSignatures } from './texture-functions.ts';

/**
 * Names, scalar kinds, parameter lists, and how to build the call. Without `emit`, it is the IR operation of the same
 * name, or of the name after a colon.
 *
 * In a parameter list `T` is a scalar or vector of the kind, `V` a vector, and `t` a scalar. `B`, `I` and `J` are bools, ints
 * and 16-bit ints of T's length. `M` is a matrix with V's rows and `R`'s columns, and `S` a square one. Any other word is a type's name.
 * `&` marks an `out` parameter, `@` memory, and `^` a fragment input. Kinds are the letters of KINDS.
 */
type Row = [names: string, kinds: string, parameters: string, emit?: Emit];

const KINDS: Record<string, ScalarKind> = {
  b: 'bool',
  i: 'int',
  u: 'uint',
  f: 'float',
  l: 'int64',
  m: 'uint64',
  d: 'double',
  c: 'int8',
  C: 'uint8',
  s: 'int16',
  S: 'uint16',
  h: 'float16',
};
const MODES: Record<string, Mode> = { '&': 'out', '@': 'memory', '^': 'input' };

const BIT_FUNCTIONS = '400 310 ARB_gpu_shader5 MESA_shader_integer_functions';
const PACKING = 'ARB_shading_language_packing';

const operation = (b: Builder, name: string, args: Node[]): Node => b[name as 'add'](...args);

/** The IR's geometric operations take vectors, and a second lane of zero changes none of their results. */
const geometric: Emit = (b, args, name) => {
  if (args[0].type.kind === 'vector') return operation(b, name, args);
  const widened = args.map((x, index) => (name === 'refract' && index === 2 ? x : b.vector(x, b.zero(x.type))));
  return b.extract(operation(b, name, widened), 0);
};

const select: Emit = (b, [x, y, condition]) => b.select(condition, y, x);
const cast =
  (scalar: ScalarKind): Emit =>
  (b, [x]) =>
    reinterpret(b, scalar, x);

/** The same bits as integers of this width, with the operand's signedness. */
const resized =
  (bits: number): Emit =>
  (b, [x]) =>
    reinterpret(b, kindOf(scalarTraits[shapeOf(x).scalar].class, bits), x);

/** Computes in 32 bits, and converts the result back. */
const promoting: Emit = (b, args, name) => {
  const promoted = args.map((x) => b.convert(promotedKind(shapeOf(x).scalar), x));
  return b.convert(shapeOf(args[0]).scalar, operation(b, name, promoted));
};

/** A small integer's bits are counted and reversed without the copies of its sign. As in glslang, a count is small too. */
const onSmallBits: Emit = (b, [x], name) => {
  const { scalar } = shapeOf(x);
  const width = bitsOf(scalar);
  const value = operation(b, name, [b.promote(name === 'findMSB' ? x : b.convert(kindOf('unsigned', width), x))]);
  if (name === 'bitfieldReverse') return b.convert(scalar, b.shiftRight(value, 32 - width));
  return b.shrink(kindOf('signed', width), value);
};

const intrinsic: Emit = (b, args, name) => b.intrinsic(intrinsicNamed(name), args.at(0)?.type ?? voidType, args);
const withExponent: Emit = (b, [x]) => [b.frexp(x), b.frexpExponent(x)];
const multiplyExtended: Emit = (b, [x, y]) => [undefined, b.multiplyHigh(x, y), b.multiply(x, y)];

const transformVertex: Emit = (b, [matrix, vertex]) => b.matrixTimesVector(matrix, vertex);
transformVertex.globals = ['gl_ModelViewProjectionMatrix', 'gl_Vertex'];

const noise = (rows: number): Row => {
  const emit: Emit = (b, _args, name, { report }) => {
    report.warn(b.span, `${name} always gives 0, as on most drivers; write a noise function of your own`);
    return b.zero(numericType('float', rows));
  };
  emit.isNeverConstant = true;
  return [`noise${rows}`, 'f', 'T', emit];
};

const outerProduct: Emit = (b, [column, row]) => {
  const { scalar, rows } = shapeOf(column);
  return b.construct(
    numericType(scalar, rows, shapeOf(row).rows),
    b.members(row).map((lane) => b.multiply(column, lane)),
  );
};

const ON_INTEGERS: Row[] = [
  ['abs sign', 'i', 'T'],
  ['min max', 'iu', 'T T, V t'],
  ['clamp', 'iu', 'T T T, V t t'],
];

const bitFunctions = (signed: string, unsigned: string): Row[] => [
  ['bitfieldExtract', signed + unsigned, 'T int int'],
  ['bitfieldInsert', signed + unsigned, 'T T int int'],
  ['bitfieldReverse bitCount findLSB findMSB', signed + unsigned, 'T'],
  ['uaddCarry', unsigned, 'T T &T', (b, [x, y]) => [b.add(x, y), b.carry(x, y)]],
  ['usubBorrow', unsigned, 'T T &T', (b, [x, y]) => [b.subtract(x, y), b.borrow(x, y)]],
  ['umulExtended', unsigned, 'T T &T &T', multiplyExtended],
  ['imulExtended', signed, 'T T &T &T', multiplyExtended],
];

const listGroups = (): [Availability, Row[], Stage?][] => [
  [
    EVERYWHERE,
    [
      ['radians degrees sin cos tan asin acos atan exp log exp2 log2', 'fh', 'T'],
      ['pow atan:atan2', 'fh', 'T T'],
      ['sqrt inversesqrt:inverseSqrt floor ceil fract', 'fdh', 'T'],
      ['abs sign', 'fdlhcs', 'T'],
      ['mod', 'fdh', 'T T, V t'],
      ['min max', 'fdlmhcsCS', 'T T, V t'],
      ['clamp', 'fdlmhcsCS', 'T T T, V t t'],
      ['mix', 'fdh', 'T T T, V V t'],
      ['step', 'fdh', 'T T, t V'],
      ['smoothstep', 'fdh', 'T T T, t t V'],
      ['length', 'fdh', 'T', (b, [x]) => (x.type.kind === 'scalar' ? b.abs(x) : b.length(x))],
      [
        'distance',
        'fdh',
        'T T',
        (b, [x, y]) => (x.type.kind === 'scalar' ? b.abs(b.subtract(x, y)) : b.distance(x, y)),
      ],
      ['dot', 'fdh', 'T T'],
      ['cross', 'f', 'vec3 vec3'],
      ['cross', 'd', 'dvec3 dvec3'],
      ['cross', 'h', 'f16vec3 f16vec3'],
      ['normalize', 'fdh', 'T', (b, [x]) => (x.type.kind === 'scalar' ? b.sign(x) : b.normalize(x))],
      ['faceforward', 'fdh', 'T T T', geometric],
      ['reflect', 'fdh', 'T T', geometric],
      ['refract', 'fdh', 'T T t', geometric],
      ['matrixCompMult', 'fdh', 'M M', (b, args) => columnwise(b, args, (x, y) => b.multiply(x, y))],
      ['lessThan:less lessThanEqual:lessEqual', 'fiudlmhcsCS', 'V V'],
      ['greaterThan', 'fiudlmhcsCS', 'V V', (b, [x, y]) => b.less(y, x)],
      ['greaterThanEqual', 'fiudlmhcsCS', 'V V', (b, [x, y]) => b.lessEqual(y, x)],
      ['equal notEqual', 'fiubdlmhcsCS', 'V V'],
      ['any all not', 'b', 'V'],
    ],
  ],
  ['110 -', [1, 2, 3, 4].map(noise)],
  [LEGACY, [['ftransform', 'f', '', transformVertex]], 'vertex'],
  ['110 300 OES_standard_derivatives', [['dFdx dFdy fwidth', 'fh', 'T', promoting]], 'fragment'],
  [
    '450 - ARB_derivative_control',
    [['dFdxFine dFdyFine fwidthFine dFdxCoarse dFdyCoarse fwidthCoarse', 'fh', 'T', promoting]],
    'fragment',
  ],
  [
    '120 300',
    [
      ['outerProduct', 'fdh', 'V R', outerProduct],
      ['transpose', 'fdh', 'M'],
    ],
  ],
  ['130 300 EXT_gpu_shader4', [...ON_INTEGERS, ['round', 'fdh', 'T']]],
  // Drivers take these in 1.10, which has no conversion that could give the calls another meaning.
  ['110-110 -', ON_INTEGERS],
  ['- - EXT_gpu_shader4', [['truncate:trunc', 'f', 'T']]],
  [
    '130 300',
    [
      ['sinh cosh tanh asinh acosh atanh', 'fh', 'T'],
      ['trunc roundEven isnan:isNan isinf:isInf', 'fdh', 'T'],
      ['modf', 'fdh', 'T &T', (b, [x]) => [b.modf(x), b.trunc(x)]],
      ['mix', 'fdlmhcsCS', 'T T B', select],
    ],
  ],
  ['450 310 EXT_shader_integer_mix', [['mix', 'iub', 'T T B', select]]],
  ['140 300', [['inverse', 'fdh', 'S']]],
  ['150 300', [['determinant', 'fdh', 'S']]],
  [
    '330 300 ARB_shader_bit_encoding ARB_gpu_shader5',
    [
      ['floatBitsToInt', 'f', 'T', cast('int')],
      ['floatBitsToUint', 'f', 'T'],
      ['intBitsToFloat', 'i', 'T', cast('float')],
      ['uintBitsToFloat', 'u', 'T'],
    ],
  ],
  [
    `400 300 ARB_gpu_shader5 ${PACKING}`,
    [
      ['packUnorm2x16', 'f', 'vec2'],
      ['unpackUnorm2x16', 'u', 't'],
    ],
  ],
  [
    `420 300 ${PACKING}`,
    [
      ['packSnorm2x16 packHalf2x16', 'f', 'vec2'],
      ['unpackSnorm2x16 unpackHalf2x16', 'u', 't'],
    ],
  ],
  [
    `400 310 ARB_gpu_shader5 ${PACKING}`,
    [
      ['packUnorm4x8 packSnorm4x8', 'f', 'vec4'],
      ['unpackUnorm4x8 unpackSnorm4x8', 'u', 't'],
    ],
  ],
  [SHADER5, [['fma', 'fh', 'T T T']]],
  [BIT_FUNCTIONS, [['frexp', 'f', 'T &I', withExponent], ['ldexp', 'f', 'T I'], ...bitFunctions('i', 'u')]],
  [
    DOUBLES,
    [
      ['fma', 'd', 'T T T'],
      ['frexp', 'd', 'T &I', withExponent],
      ['ldexp', 'd', 'T I'],
      ['packDouble2x32', 'd', 'uvec2', cast('double')],
      ['unpackDouble2x32', 'd', 't', cast('uint')],
    ],
  ],
  [
    INT64,
    [
      ['packInt2x32', 'l', 'ivec2', cast('int64')],
      ['packUint2x32', 'm', 'uvec2', cast('uint64')],
      ['unpackInt2x32', 'l', 't', cast('int')],
      ['unpackUint2x32', 'm', 't', cast('uint')],
      ['doubleBitsToInt64', 'd', 'T', cast('int64')],
      ['doubleBitsToUint64', 'd', 'T', cast('uint64')],
      ['int64BitsToDouble', 'l', 'T', cast('double')],
      ['uint64BitsToDouble', 'm', 'T', cast('double')],
    ],
  ],
  [
    WIDE_MATH,
    [
      ['radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp log exp2 log2', 'd', 'T'],
      ['pow atan:atan2', 'd', 'T T'],
    ],
  ],
  [`${WIDE_MATH} ${explicitTypes('int64')}`, bitFunctions('l', 'm')],
  [
    EXPLICIT_TYPES,
    [
      ['pack16', 'i', 'i8vec2, u8vec2', resized(16)],
      ['pack32', 'i', 'i8vec4, u8vec4, i16vec2, u16vec2', resized(32)],
      ['pack64', 'i', 'i16vec4, u16vec4, ivec2, uvec2', resized(64)],
      ['unpack8', 'iusS', 't', resized(8)],
      ['unpack16', 'iulm', 't', resized(16)],
      ['unpack32', 'lm', 't', resized(32)],
      ['packInt2x16', 'i', 'i16vec2', resized(32)],
      ['packUint2x16', 'u', 'u16vec2', resized(32)],
      ['packInt4x16', 'l', 'i16vec4', resized(64)],
      ['packUint4x16', 'm', 'u16vec4', resized(64)],
      ['unpackInt2x16', 'i', 't', resized(16)],
      ['unpackUint2x16', 'u', 't', resized(16)],
      ['unpackInt4x16', 'l', 't', resized(16)],
      ['unpackUint4x16', 'm', 't', resized(16)],
      ['packFloat2x16', 'u', 'f16vec2', cast('uint')],
      ['unpackFloat2x16', 'u', 't', cast('float16')],
      ['float16BitsToInt16 halfBitsToInt16', 'h', 'T', cast('int16')],
      ['float16BitsToUint16 halfBitsToUint16 halfBitsToUInt16', 'h', 'T', cast('uint16')],
      ['int16BitsToFloat16 int16BitsToHalf', 's', 'T', cast('float16')],
      ['uint16BitsToFloat16 uint16BitsToHalf', 'S', 'T', cast('float16')],
      ['frexp', 'h', 'T &I', withExponent],
      ['frexp', 'h', 'T &J', (b, [x]) => [b.frexp(x), b.toInt16(b.frexpExponent(x))]],
      ['ldexp', 'h', 'T I'],
      ['bitfieldReverse bitCount findLSB findMSB', 'cCsS', 'T', onSmallBits],
      ['bitfieldExtract', 'cCsS', 'T int int', promoting],
      ['bitfieldInsert', 'cCsS', 'T T int int', promoting],
    ],
  ],
  [
    SAMPLE_INTERPOLATION,
    [
      ['interpolateAtCentroid', 'f', '^T', intrinsic],
      ['interpolateAtSample', 'f', '^T int', intrinsic],
      ['interpolateAtOffset', 'f', '^T vec2', intrinsic],
    ],
    'fragment',
  ],
  [
    `${COMPUTE} ARB_shader_storage_buffer_object`,
    [
      ['atomicAdd atomicMin atomicMax atomicAnd atomicOr atomicXor atomicExchange', 'iu', '@t t', intrinsic],
      ['atomicCompSwap', 'iu', '@t t t', intrinsic],
    ],
  ],
  [`${IMAGES} ARB_compute_shader`, [['memoryBarrier memoryBarrierBuffer memoryBarrierImage', 'f', '', intrinsic]]],
  [
    COMPUTE,
    [['memoryBarrierAtomicCounter', 'f', '', (b) => b.intrinsic(intrinsics.memoryBarrierBuffer, voidType, [])]],
  ],
  [COMPUTE, [['barrier memoryBarrierShared groupMemoryBarrier', 'f', '', intrinsic]], 'compute'],
];

function parameterType(word: string, scalar: ScalarKind, rows: number, columns: number): Type {
  const generic: Record<string, Parameters<typeof numericType>> = {
    T: [scalar, rows],
    V: [scalar, rows],
    t: [scalar],
    B: ['bool', rows],
    I: ['int', rows],
    J: ['int16', rows],
    R: [scalar, columns],
    M: [scalar, rows, columns],
    S: [scalar, rows, rows],
  };
  return word.length === 1 ? numericType(...generic[word]) : tableType(word);
}

/** The parameter types of every overload that one list stands for. */
function expand(list: string, scalar: ScalarKind): Type[][] {
  const parameters = list.match(/\w+/g) ?? [];
  const allRows = /[VMS]/.test(list) ? [2, 3, 4] : list.includes('T') ? [1, 2, 3, 4] : [1];
  return allRows.flatMap((rows) =>
    range(/[MR]/.test(list) ? 3 : 1).map((index) =>
      parameters.map((word) => parameterType(word, scalar, rows, index + 2)),
    ),
  );
}

type Expansion = (withSmall: boolean) => BuiltinSignature[];

function indexRows(): Map<string, Expansion[]> {
  const index = new Map<string, Expansion[]>();
  for (const [availability, rows, stage] of listGroups()) {
    for (const [names, kinds, lists, custom] of rows) {
      for (const written of names.split(' ')) {
        const [name, operationName = name] = written.split(':');
        const emit: Emit = custom ?? ((b, args) => operation(b, operationName, args));
        const expansion: Expansion = (withSmall) =>
          lists.split(', ').flatMap((list) => {
            const modes = splitWords(list).map((word) => MODES[word[0]] ?? 'in');
            return [...kinds].flatMap((letter) => {
              if (isSmall(KINDS[letter]) && !withSmall) return [];
              const needs = [availability, SCALAR_NEEDS[KINDS[letter]]].filter((need) => need !== EVERYWHERE);
              return expand(list, KINDS[letter]).map((types) => ({ types, modes, needs, stage, emit }));
            });
          });
        index.set(name, [...(index.get(name) ?? []), expansion]);
      }
    }
  }
  return index;
}

let rowIndex: Map<string, Expansion[]> | undefined;
/** Without the overloads for small kinds, and with them. */
const expanded = [0, 1].map(() => new Map<string, BuiltinSignature[]>());

/** All but the texture functions. */
export const builtinNames = (): string[] => [...indexRows().keys()];

/** Every overload that any version has. Only a call with an argument of a small kind needs to see all of those. */
export function builtinSignatures(name: string, withSmall = false): readonly BuiltinSignature[] {
  let signatures = expanded[+withSmall].get(name);
  if (!signatures) {
    rowIndex ??= indexRows();
    signatures = rowIndex.get(name)?.flatMap((expansion) => expansion(withSmall)) ?? textureSignatures(name);
    if (signatures.length === 0 && rowIndex.has(name)) return builtinSignatures(name, true);
    if (signatures.length > 0) expanded[+withSmall].set(name, signatures);
  }
  return signatures;
}

const byFirstType = new Map<string, Map<Type | undefined, BuiltinSignature[]>>();

/** The few overloads that start with this type, among which a call that needs no conversion finds its own. */
export function builtinSignaturesFor(name: string, first: Type | undefined): readonly BuiltinSignature[] {
  let signatures = byFirstType.get(name)?.get(first);
  if (!signatures) {
    signatures = builtinSignatures(name, first && isSmallType(first)).filter(({ types }) => types[0] === first);
    if (signatures.length > 0) byFirstType.set(name, (byFirstType.get(name) ?? new Map()).set(first, signatures));
  }
  return signatures;
}
