// The built-in functions, as a table of signatures that is expanded for a name when it is first called.

import type { Builder } from '../../../ir/builder.ts';
import * as intrinsics from '../../../ir/intrinsics.ts';
import { type Node, type Stage, shapeOf } from '../../../ir/module.ts';
import type { ScalarKind } from '../../../ir/scalars.ts';
import { numericType, range, type Type, voidType } from '../../../ir/types.ts';
import type { Availability } from '../../opengl/availability.ts';
import {
  COMPUTE,
  DOUBLES,
  EVERYWHERE,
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
 * In a parameter list `T` is a scalar or vector of the kind, `V` a vector, and `t` a scalar. `B`, `I` are bools and ints
 * of T's length. `M` is a matrix with V's rows and `R`'s columns, and `S` a square one. Any other word is a type's name.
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
const bitcast =
  (scalar: ScalarKind): Emit =>
  (b, [x]) =>
    b.bitcast(scalar, x);
const pack =
  (scalar: ScalarKind): Emit =>
  (b, [x]) => {
    const [low, high] = b.members(b.convert('uint', x));
    return b.join(scalar, low, high);
  };
const unpack =
  (scalar: ScalarKind): Emit =>
  (b, [x]) =>
    b.convert(scalar, b.vector(b.low(x), b.high(x)));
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
      ['radians degrees sin cos tan asin acos atan exp log exp2 log2', 'f', 'T'],
      ['pow atan:atan2', 'f', 'T T'],
      ['sqrt inversesqrt:inverseSqrt floor ceil fract', 'fd', 'T'],
      ['abs sign', 'fdl', 'T'],
      ['mod', 'fd', 'T T, V t'],
      ['min max', 'fdlm', 'T T, V t'],
      ['clamp', 'fdlm', 'T T T, V t t'],
      ['mix', 'fd', 'T T T, V V t'],
      ['step', 'fd', 'T T, t V'],
      ['smoothstep', 'fd', 'T T T, t t V'],
      ['length', 'fd', 'T', (b, [x]) => (x.type.kind === 'scalar' ? b.abs(x) : b.length(x))],
      ['distance', 'fd', 'T T', (b, [x, y]) => (x.type.kind === 'scalar' ? b.abs(b.subtract(x, y)) : b.distance(x, y))],
      ['dot', 'fd', 'T T'],
      ['cross', 'f', 'vec3 vec3'],
      ['cross', 'd', 'dvec3 dvec3'],
      ['normalize', 'fd', 'T', (b, [x]) => (x.type.kind === 'scalar' ? b.sign(x) : b.normalize(x))],
      ['faceforward', 'fd', 'T T T', geometric],
      ['reflect', 'fd', 'T T', geometric],
      ['refract', 'fd', 'T T t', geometric],
      ['matrixCompMult', 'fd', 'M M', (b, args) => columnwise(b, args, (x, y) => b.multiply(x, y))],
      ['lessThan:less lessThanEqual:lessEqual', 'fiudlm', 'V V'],
      ['greaterThan', 'fiudlm', 'V V', (b, [x, y]) => b.less(y, x)],
      ['greaterThanEqual', 'fiudlm', 'V V', (b, [x, y]) => b.lessEqual(y, x)],
      ['equal notEqual', 'fiubdlm', 'V V'],
      ['any all not', 'b', 'V'],
    ],
  ],
  ['110 -', [1, 2, 3, 4].map(noise)],
  [LEGACY, [['ftransform', 'f', '', transformVertex]], 'vertex'],
  ['110 300 OES_standard_derivatives', [['dFdx dFdy fwidth', 'f', 'T']], 'fragment'],
  [
    '450 - ARB_derivative_control',
    [['dFdxFine dFdyFine fwidthFine dFdxCoarse dFdyCoarse fwidthCoarse', 'f', 'T']],
    'fragment',
  ],
  [
    '120 300',
    [
      ['outerProduct', 'fd', 'V R', outerProduct],
      ['transpose', 'fd', 'M'],
    ],
  ],
  ['130 300 EXT_gpu_shader4', [...ON_INTEGERS, ['round', 'fd', 'T']]],
  // Drivers take these in 1.10, which has no conversion that could give the calls another meaning.
  ['110-110 -', ON_INTEGERS],
  ['- - EXT_gpu_shader4', [['truncate:trunc', 'f', 'T']]],
  [
    '130 300',
    [
      ['sinh cosh tanh asinh acosh atanh', 'f', 'T'],
      ['trunc roundEven isnan:isNan isinf:isInf', 'fd', 'T'],
      ['modf', 'fd', 'T &T', (b, [x]) => [b.modf(x), b.trunc(x)]],
      ['mix', 'fdlm', 'T T B', select],
    ],
  ],
  ['450 310 EXT_shader_integer_mix', [['mix', 'iub', 'T T B', select]]],
  ['140 300', [['inverse', 'fd', 'S']]],
  ['150 300', [['determinant', 'fd', 'S']]],
  [
    '330 300 ARB_shader_bit_encoding ARB_gpu_shader5',
    [
      ['floatBitsToInt', 'f', 'T', bitcast('int')],
      ['floatBitsToUint', 'f', 'T'],
      ['intBitsToFloat', 'i', 'T', bitcast('float')],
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
  [SHADER5, [['fma', 'f', 'T T T']]],
  [BIT_FUNCTIONS, [['frexp', 'f', 'T &I', withExponent], ['ldexp', 'f', 'T I'], ...bitFunctions('i', 'u')]],
  [
    DOUBLES,
    [
      ['fma', 'd', 'T T T'],
      ['frexp', 'd', 'T &I', withExponent],
      ['ldexp', 'd', 'T I'],
      ['packDouble2x32', 'd', 'uvec2', pack('double')],
      ['unpackDouble2x32', 'd', 't', unpack('uint')],
    ],
  ],
  [
    INT64,
    [
      ['packInt2x32', 'l', 'ivec2', pack('int64')],
      ['packUint2x32', 'm', 'uvec2', pack('uint64')],
      ['unpackInt2x32', 'l', 't', unpack('int')],
      ['unpackUint2x32', 'm', 't', unpack('uint')],
      ['doubleBitsToInt64', 'd', 'T', bitcast('int64')],
      ['doubleBitsToUint64', 'd', 'T', bitcast('uint64')],
      ['int64BitsToDouble', 'l', 'T', bitcast('double')],
      ['uint64BitsToDouble', 'm', 'T', bitcast('double')],
    ],
  ],
  [
    WIDE_MATH,
    [
      ['radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp log exp2 log2', 'd', 'T'],
      ['pow atan:atan2', 'd', 'T T'],
      ...bitFunctions('l', 'm'),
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

type Expansion = () => BuiltinSignature[];

function indexRows(): Map<string, Expansion[]> {
  const index = new Map<string, Expansion[]>();
  for (const [availability, rows, stage] of listGroups()) {
    for (const [names, kinds, lists, custom] of rows) {
      for (const written of names.split(' ')) {
        const [name, operationName = name] = written.split(':');
        const emit: Emit = custom ?? ((b, args) => operation(b, operationName, args));
        const expansion: Expansion = () =>
          lists.split(', ').flatMap((list) => {
            const modes = splitWords(list).map((word) => MODES[word[0]] ?? 'in');
            return [...kinds].flatMap((letter) => {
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
const expanded = new Map<string, BuiltinSignature[]>();

/** All but the texture functions. */
export const builtinNames = (): string[] => [...indexRows().keys()];

/** Every overload that any version has. */
export function builtinSignatures(name: string): readonly BuiltinSignature[] {
  let signatures = expanded.get(name);
  if (!signatures) {
    rowIndex ??= indexRows();
    signatures = rowIndex.get(name)?.flatMap((expansion) => expansion()) ?? textureSignatures(name);
    if (signatures.length > 0) expanded.set(name, signatures);
  }
  return signatures;
}

const byFirstType = new Map<string, Map<Type | undefined, BuiltinSignature[]>>();

/** The few overloads that start with this type, among which a call that needs no conversion finds its own. */
export function builtinSignaturesFor(name: string, first: Type | undefined): readonly BuiltinSignature[] {
  let signatures = byFirstType.get(name)?.get(first);
  if (!signatures) {
    signatures = builtinSignatures(name).filter(({ types }) => types[0] === first);
    if (signatures.length > 0) byFirstType.set(name, (byFirstType.get(name) ?? new Map()).set(first, signatures));
  }
  return signatures;
}
