// The identities that pay on a register machine. None makes more operations than it saves. Each is a row with a
// promise, which the tests check and `npm run prove` proves, as they do for the lowerings. An earlier row is tried first.

import type { Builder } from '../ir/builder.ts';
import type { Node } from '../ir/module.ts';
import type { Operation } from '../ir/operation.ts';
import * as op from '../ir/operations.ts';
import type { ScalarKind } from '../ir/scalars.ts';
import { isOperation } from '../ir/simplify.ts';
import { everyOperand } from '../lower/rules/float-terms.ts';
import { type Accuracy, exact } from '../pipeline/rule.ts';
import { type Application, type Blank, operandsOf, type Pattern } from './patterns.ts';

export type Rewrite = readonly [from: Application, to: Pattern];

export interface Identity {
  readonly name: string;
  readonly scalars: readonly ScalarKind[];
  /** How far `to` may be from `from`. A domain's test takes the blanks, in the order in which `from` first has them. */
  readonly accuracy: Accuracy;
  readonly rewrites: readonly Rewrite[];
  /** It can change a float's last bit, or what becomes of an infinity or a NaN. So `invariant` and `precise` forbid it. */
  readonly rearranges?: boolean;
  /** It applies only if the machine has this, since it would otherwise undo a lowering. */
  readonly needs?: Operation;
  /** Takes the operands of `from`'s own operation. */
  readonly when?: (...operands: Node[]) => boolean;
}

const [x, y, z] = [...'xyz'].map((name): Blank => ({ name, kind: 'T' }));
const [c, d, e] = [...'cde'].map((name): Blank => ({ name, kind: 'T', isConstant: true }));
const [A, B] = [...'AB'].map((name): Blank => ({ name, kind: 'T', isMatrix: true }));
const condition: Blank = { name: 'condition', kind: 'bool' };
const [test, inner] = ['test', 'inner'].map((name): Blank => ({ name, kind: 'float' }));

const hasLanes = (node: Node, holds: (lane: number) => boolean): boolean =>
  node.kind === 'constant' && node.data.every((lane) => holds(Number(lane)));

const oneOf = (name: string, values: readonly number[]): Blank => ({
  name,
  kind: 'T',
  isConstant: true,
  values,
  accepts: (node) => values.some((value) => hasLanes(node, (lane) => lane === value)),
});

const zero = oneOf('zero', [0, -0]);
const [bit, otherBit] = ['bit', 'otherBit'].map((name) => oneOf(name, [0, -0, 1]));

/** Small enough that moving it past another constant loses nothing that a shader could have relied on. */
const [tame, otherTame] = ['tame', 'otherTame'].map(
  (name): Blank => ({
    ...c,
    name,
    accepts: (node) => hasLanes(node, (lane) => !lane || Math.abs(Math.log2(Math.abs(lane))) < 20),
  }),
);

function isZeroOrOne(node: Node, b: Builder, depth = 4): boolean {
  const comes = (operation: Operation): boolean => operandsOf(b, node, operation).length > 0;
  if ([op.setLess, op.setGreaterEqual, op.setEqual, op.setNotEqual].some(comes)) return true;
  const operands = depth ? [op.multiply, op.max].flatMap((operation) => operandsOf(b, node, operation)) : [];
  return operands.length > 0 && operands.every((operand) => isZeroOrOne(operand, b, depth - 1));
}

const flag: Blank = { name: 'flag', kind: 'float', values: [0, 1], accepts: isZeroOrOne };

const FLOAT = ['float'] as const;
const INTEGERS = ['int', 'uint', 'int64', 'uint64'] as const;
const ANY = ['bool', 'float', 'double', ...INTEGERS] as const;

const row = (name: string, scalars: readonly ScalarKind[], ...rewrites: Rewrite[]): Identity => ({
  name,
  scalars,
  accuracy: exact,
  rewrites,
});

const rounding = (name: string, accuracy: Accuracy, ...rewrites: Rewrite[]): Identity => ({
  ...row(name, FLOAT, ...rewrites),
  accuracy,
  rearranges: true,
});

/** Exact for ints, which wrap, and within `accuracy` for floats. */
const arithmetic = (name: string, accuracy: Accuracy, ...rewrites: Rewrite[]): Identity[] => [
  row(`${name}-in-integers`, ['int'], ...rewrites),
  rounding(name, accuracy, ...rewrites),
];

const eitherZero: Accuracy = { eitherZero: true };
const finite: Accuracy = { eitherZero: true, domain: everyOperand('finite operands', Number.isFinite) };
const notNaN: Accuracy = { eitherZero: true, domain: everyOperand('no operand is NaN', (lane) => !Number.isNaN(lane)) };
const moderate = everyOperand(
  'zero, or magnitudes from 1e-12 to 1e12',
  (lane) => lane === 0 || (Math.abs(lane) > 1e-12 && Math.abs(lane) < 1e12),
);
const small = everyOperand('magnitudes up to 2', (lane) => Math.abs(lane) <= 2);

/** A float that is one constant or another: what must be negative for the first, and the two. */
type TwoValued = readonly [value: Pattern, test: Pattern, below: Pattern, above: Pattern];

const MODIFIERS: readonly ((value: Pattern) => Pattern)[] = [
  (value) => value,
  (value) => [op.negate, value],
  (value) => [op.abs, value],
  (value) => [op.negate, [op.abs, value]],
];

const PLAIN_TWO_VALUED: readonly TwoValued[] = [
  [[op.setLess, inner, zero], inner, 1, 0],
  [[op.setLess, zero, inner], [op.negate, inner], 1, 0],
  [[op.selectNegative, inner, c, d], inner, c, d],
];

const twoValued = PLAIN_TWO_VALUED.flatMap(([value, own, below, above]) =>
  MODIFIERS.map((modified): TwoValued => [modified(value), own, modified(below), modified(above)]),
);

/** Two tests that lead to two constants become one, which a select that follows can then use directly. */
function mergingTests([value, own, below, above]: TwoValued): Rewrite[] {
  const merged = (first: Pattern, second: Pattern): Pattern => [
    op.selectNegative,
    [op.selectNegative, test, first, second],
    below,
    above,
  ];
  return [
    [[op.selectNegative, test, value, below], merged(own, -1)],
    [[op.selectNegative, test, value, above], merged(own, 0)],
    [[op.selectNegative, test, below, value], merged(-1, own)],
    [[op.selectNegative, test, above, value], merged(0, own)],
  ];
}

/** An arm tests again what has just been tested. */
const retesting = (select: Operation, tested: Blank): Rewrite[] => [
  [
    [select, tested, [select, tested, x, y], z],
    [select, tested, x, z],
  ],
  [
    [select, tested, x, [select, tested, y, z]],
    [select, tested, x, z],
  ],
];

/** An operation with a constant moves into a select between two constants. */
const intoSelect = (operation: Operation, select: Operation, tested: Blank): Rewrite => [
  [operation, [select, tested, c, d], e],
  [select, tested, [operation, c, e], [operation, d, e]],
];

const selecting: Identity[] = [
  row('select-by-opposite', ANY, [
    [op.select, [op.not, condition], x, y],
    [op.select, condition, y, x],
  ]),
  row(
    'select-of-bools',
    ['bool'],
    [
      [op.select, condition, condition, y],
      [op.or, condition, y],
    ],
    [
      [op.select, condition, 1, y],
      [op.or, condition, y],
    ],
    [
      [op.select, condition, x, condition],
      [op.and, condition, x],
    ],
    [
      [op.select, condition, x, 0],
      [op.and, condition, x],
    ],
    [
      [op.select, condition, 0, y],
      [op.and, [op.not, condition], y],
    ],
    [
      [op.select, condition, x, 1],
      [op.or, [op.not, condition], x],
    ],
  ),
  row('select-one-or-zero', FLOAT, [
    [op.select, condition, oneOf('one', [1]), 0],
    [op.toFloat, condition],
  ]),
  {
    ...row(
      'select-by-sign',
      FLOAT,
      [
        [op.select, [op.less, test, zero], x, y],
        [op.selectNegative, test, x, y],
      ],
      [
        [op.select, [op.less, zero, test], x, y],
        [op.selectNegative, [op.negate, test], x, y],
      ],
    ),
    needs: op.selectNegative,
  },
  row('select-retested', ANY, ...retesting(op.select, condition)),

  row('selectNegative-of-one-value', FLOAT, [[op.selectNegative, test, x, x], x]),
  row(
    'selectNegative-by-earlier-test',
    FLOAT,
    ...twoValued.map(
      ([value, own, below, above]): Rewrite => [
        [op.selectNegative, value, x, y],
        [op.selectNegative, own, [op.selectNegative, below, x, y], [op.selectNegative, above, x, y]],
      ],
    ),
  ),
  row('selectNegative-by-merged-tests', FLOAT, ...twoValued.flatMap(mergingTests)),
  row('selectNegative-retested', FLOAT, ...retesting(op.selectNegative, test)),
];

const adding: Identity[] = [
  rounding('add-zero', eitherZero, [[op.add, x, zero], x]),
  ...arithmetic('add-constants-first', { relative: 2 ** -21, domain: moderate }, [
    [op.add, [op.add, x, tame], otherTame],
    [op.add, x, [op.add, tame, otherTame]],
  ]),
  rounding('add-into-multiplyAdd', { absolute: 2 ** -20, domain: small }, [
    [op.add, [op.multiplyAdd, x, y, tame], otherTame],
    [op.multiplyAdd, x, y, [op.add, tame, otherTame]],
  ]),
  ...arithmetic('add-into-select', exact, intoSelect(op.add, op.select, condition)),
  rounding('add-into-selectNegative', exact, intoSelect(op.add, op.selectNegative, test)),
];

const multiplying: Identity[] = [
  rounding('multiply-by-zero', finite, [[op.multiply, x, zero], zero]),
  ...arithmetic('multiply-by-minus-one', exact, [
    [op.multiply, x, -1],
    [op.negate, x],
  ]),
  ...arithmetic('multiply-constants-first', { ulps: 3, domain: moderate }, [
    [op.multiply, [op.multiply, x, tame], otherTame],
    [op.multiply, x, [op.multiply, tame, otherTame]],
  ]),
  rounding('multiply-by-selected-bit', exact, [
    [op.multiply, [op.selectNegative, test, bit, otherBit], y],
    [op.selectNegative, test, [op.multiply, bit, y], [op.multiply, otherBit, y]],
  ]),
  ...arithmetic('multiply-into-select', exact, intoSelect(op.multiply, op.select, condition)),
  rounding('multiply-into-selectNegative', exact, intoSelect(op.multiply, op.selectNegative, test)),
];

/** The two halves of a multiply-add, of which one then simplifies. */
const apart = ([first, second, addend]: readonly Pattern[]): Rewrite => [
  [op.multiplyAdd, first, second, addend],
  [op.add, [op.multiply, first, second], addend],
];

const opposite = (comparison: Operation, other: Operation): Rewrite => [
  [op.not, [comparison, x, y]],
  [other, y, x],
];

const asFloat = (comparison: Operation, set: Operation, operands: readonly Pattern[]): Identity => ({
  ...row(`toFloat-of-${comparison.name}`, FLOAT, [
    [op.toFloat, [comparison, x, y]],
    [set, ...operands],
  ]),
  needs: set,
});

const factorCount = (matrix: Node, room = 4): number =>
  room && isOperation(matrix, op.matrixTimesMatrix)
    ? factorCount(matrix.args[0], room - 1) + factorCount(matrix.args[1], room - 1)
    : 1;

/** Up to four matrices are cheaper to apply in turn than to multiply. */
const inTurn = (name: string, rewrite: Rewrite): Identity => ({
  ...rounding(name, { absolute: 2 ** -15, domain: small }, rewrite),
  when: (first, second) => factorCount(first) + factorCount(second) <= 5,
});

const positive = everyOperand('x from 1e-18 to 1e18', (lane) => lane > 1e-18 && lane < 1e18);

export const identities: readonly Identity[] = [
  ...selecting,
  ...adding,
  ...multiplying,
  row(
    'multiplyAdd-apart',
    FLOAT,
    ...[
      [1, y, z],
      [x, 1, z],
      [c, d, z],
    ].map(apart),
  ),
  rounding(
    'multiplyAdd-apart-to-shrink',
    exact,
    ...[
      [x, y, zero],
      [zero, y, z],
      [x, zero, z],
      [-1, y, z],
      [x, -1, z],
    ].map(apart),
  ),
  {
    ...rounding(
      'saturate-from-bounds',
      notNaN,
      [
        [op.min, [op.max, x, zero], 1],
        [op.saturate, x],
      ],
      [
        [op.max, [op.min, x, 1], zero],
        [op.saturate, x],
      ],
    ),
    needs: op.saturate,
  },
  row(
    'equal-into-select',
    ANY,
    intoSelect(op.equal, op.select, condition),
    intoSelect(op.notEqual, op.select, condition),
  ),
  row(
    'abs-without-sign',
    ['float', 'double', 'int', 'int64'],
    [
      [op.abs, [op.abs, x]],
      [op.abs, x],
    ],
    [
      [op.abs, [op.negate, x]],
      [op.abs, x],
    ],
  ),
  row('setLess-of-flag', FLOAT, [[op.setLess, [op.negate, flag], zero], flag], [[op.setLess, zero, flag], flag]),
  row('not-of-equality', ['bool', ...INTEGERS], opposite(op.equal, op.notEqual), opposite(op.notEqual, op.equal)),
  row('not-of-order', INTEGERS, opposite(op.less, op.lessEqual), opposite(op.lessEqual, op.less)),
  asFloat(op.less, op.setLess, [x, y]),
  asFloat(op.lessEqual, op.setGreaterEqual, [y, x]),
  asFloat(op.equal, op.setEqual, [y, x]),
  asFloat(op.notEqual, op.setNotEqual, [y, x]),
  inTurn('matrices-times-vector-in-turn', [
    [op.matrixTimesVector, [op.matrixTimesMatrix, A, B], x],
    [op.matrixTimesVector, A, [op.matrixTimesVector, B, x]],
  ]),
  inTurn('vector-times-matrices-in-turn', [
    [op.vectorTimesMatrix, x, [op.matrixTimesMatrix, A, B]],
    [op.vectorTimesMatrix, [op.vectorTimesMatrix, x, A], B],
  ]),
  rounding(
    'pow-of-small-power',
    { eitherZero: true, domain: everyOperand('x is not negative', (lane) => lane >= 0) },
    [
      [op.pow, x, 2],
      [op.multiply, x, x],
    ],
    [[op.pow, x, 1], x],
  ),
  rounding('pow-of-two', exact, [
    [op.pow, 2, y],
    [op.exp2, y],
  ]),
  {
    ...rounding('reciprocal-of-sqrt', { ulps: 2, domain: positive }, [
      [op.reciprocal, [op.sqrt, x]],
      [op.inverseSqrt, x],
    ]),
    needs: op.inverseSqrt,
  },
  rounding('reciprocal-twice', { ulps: 1, domain: moderate }, [[op.reciprocal, [op.reciprocal, x]], x]),
];
