// Random expressions. Each is `{ type, glsl, wgsl, run }`: its text in both languages, and what it computes.
// None is a constant, since WGSL refuses some constant expressions that are well defined at run time.

import { times } from '../random.ts';
import {
  BOOL,
  dot,
  exactly,
  FLOAT,
  fill,
  INT,
  lanewise,
  matrix,
  spell,
  transform,
  transpose,
  vector,
} from './values.ts';

/** The picture that piglit's `texture rgbw` makes, first row first. */
export const TEXELS = [
  [1, 0, 0, 1],
  [0, 1, 0, 1],
  [0, 0, 1, 1],
  [1, 1, 1, 1],
];

/** `forms` has `$0`, `$1` and so on for the operands, and `$T` for the type. One form may serve both languages. */
export function term(type, forms, operands, evaluate) {
  const [glsl, wgsl = glsl] = [forms].flat();
  const write = (form, language) => form.replace(/\$(\d|T)/g, (_, key) => (operands[key] ?? type)[language]);
  return {
    type,
    glsl: write(glsl, 'glsl'),
    wgsl: write(wgsl, 'wgsl'),
    run: () => evaluate(...operands.map((operand) => operand.run())),
  };
}

export const literal = (type, value) => ({
  type,
  glsl: spell(type, value, 'glsl'),
  wgsl: spell(type, value, 'wgsl'),
  run: () => value,
});

export const randomValue = ({ random }, type) =>
  fill(type, (lane) =>
    lane === BOOL ? random.oneIn(2) : (random.below(9) - 4) / (lane === FLOAT && random.oneIn(4) ? 2 : 1),
  );

/** A row is the text, and the meaning for one lane. It takes as many operands as that does. */
const NUMERIC = [
  ['($0 + $1)', (x, y) => x + y],
  ['($0 - $1)', (x, y) => x - y],
  ['($0 * $1)', (x, y) => x * y],
  ['(-$0)', (x) => -x],
  ['abs($0)', Math.abs],
  ['min($0, $1)', Math.min],
  ['max($0, $1)', Math.max],
  ['sign($0)', Math.sign],
  ['clamp($0, $T(-2), $T(3))', (x) => Math.min(Math.max(x, -2), 3)],
];

const ROWS = {
  float: [
    ...NUMERIC,
    ['($0 * $1 + $2)', (x, y, z) => exactly(x * y) + z],
    ['floor($0)', Math.floor],
    ['ceil($0)', Math.ceil],
    ['trunc($0)', Math.trunc],
    ['fract($0)', (x) => x - Math.floor(x)],
    ['step($0, $1)', (edge, x) => Number(x >= edge)],
    ['mix($0, $1, 0.5)', (x, y) => exactly(x / 2) + exactly(y / 2)],
    [['clamp($0, 0.0, 1.0)', 'saturate($0)'], (x) => Math.min(Math.max(x, 0), 1)],
    [['mod($0, 4.0)', '(fract($0 * 0.25) * 4.0)'], (x) => x - 4 * Math.floor(x / 4)],
    ['($0 * 0.5)', (x) => x / 2],
  ],
  int: [...NUMERIC, ['($0 / 3)', (x) => Math.trunc(x / 3)], ['(abs($0) % 5)', (x) => Math.abs(x) % 5]],
};

/** These wrap in between, and end small. */
const BIT_ROWS = [
  ['($0 & $1)', (x, y) => x & y],
  ['($0 | $1)', (x, y) => x | y],
  ['($0 ^ ~$1)', (x, y) => x ^ ~y],
  [
    ['(($0 * 1103515245 + $1) >> 27)', '(($0 * 1103515245 + $1) >> $U(27))'],
    (x, y) => (Math.imul(x, 1103515245) + y) >> 27,
  ],
  [['(($0 << 29) >> 28)', '(($0 << $U(29)) >> $U(28))'], (x) => (x << 29) >> 28],
  [['bitCount($0)', 'countOneBits($0)'], (x) => (x >>> 0).toString(2).replaceAll('0', '').length],
  [['findMSB($0)', 'firstLeadingBit($0)'], (x) => 31 - Math.clz32(x < 0 ? ~x : x)],
];

const COMPARISONS = [
  ['<', 'lessThan', (x, y) => x < y],
  ['<=', 'lessThanEqual', (x, y) => x <= y],
  ['>', 'greaterThan', (x, y) => x > y],
  ['==', 'equal', (x, y) => x === y],
  ['!=', 'notEqual', (x, y) => x !== y],
];

export class Expressions {
  constructor(writer) {
    this.writer = writer;
    this.random = writer.random;
  }

  /** Reducing a program puts a variable in the place of an expression. */
  of(type, depth) {
    const plain = this.#leaf(type);
    return depth > 0 ? this.writer.optional(this.random.attempt(...this.#makers(type, depth - 1)), plain) : plain;
  }

  /** From 0 to 2. */
  index(depth) {
    return term(INT, 'clamp($0, 0, 2)', [this.of(INT, depth)], (x) => Math.min(Math.max(x, 0), 2));
  }

  #operand(type, depth) {
    return this.random.oneIn(4) ? literal(type, randomValue(this, type)) : this.of(type, depth);
  }

  #leaf(type) {
    const { random } = this;
    const visible = this.writer.visible();
    const same = visible.filter((each) => each.type === type);
    if (same.length && (type.isMatrix || !random.oneIn(4))) return random.pick(same);
    if (type === BOOL) return this.#comparison(0);
    if (!type.scalar) return this.#construct(type, 0);
    const source = random.pick(visible.filter((each) => each.type.scalar === type.scalar && each.type.size > 1));
    const lanes = times(type.size, () => random.below(source.type.size));
    const pick = (value) => (type.size > 1 ? lanes.map((lane) => value[lane]) : value[lanes[0]]);
    return term(type, `$0.${lanes.map((lane) => 'xyzw'[lane]).join('')}`, [source], pick);
  }

  #construct(type, depth) {
    const members = times(type.size, (index) =>
      index ? this.#operand(type.member, depth) : this.of(type.member, depth),
    );
    return term(type, `$T(${members.map((_, index) => `$${index}`).join(', ')})`, members, (...values) => values);
  }

  #comparison(depth) {
    const { random } = this;
    const type = vector(random.pick(['float', 'int']), random.pick([1, 1, 1, 2, 3]));
    const [operator, name, compare] = random.pick(COMPARISONS);
    const operands = [this.of(type, depth), this.#operand(type, depth)];
    // WGSL would read `a < b … c > d` as a template list without the parentheses.
    if (type.size === 1) return term(BOOL, `($0 ${operator} $1)`, operands, compare);
    const [word, method] = random.oneIn(2) ? ['any', 'some'] : ['all', 'every'];
    const forms = [`${word}(${name}($0, $1))`, `${word}($0 ${operator} $1)`];
    return term(BOOL, forms, operands, (x, y) => lanewise(compare, x, y)[method](Boolean));
  }

  #row(type, depth) {
    const hasBits = type.scalar === 'int' && this.writer.level.hasBits;
    const [forms, meaning] = this.random.pick(hasBits ? [...ROWS.int, ...BIT_ROWS] : ROWS[type.scalar]);
    const operands = times(meaning.length, (index) => (index ? this.#operand(type, depth) : this.of(type, depth)));
    const counts = type.size > 1 ? `vec${type.size}u` : 'u32';
    const texts = [forms].flat().map((form) => form.replaceAll('$U', counts));
    return term(type, texts, operands, (...values) => lanewise((...lanes) => exactly(meaning(...lanes)), ...values));
  }

  /** The centre of a texel, whichever way the coordinate wraps. */
  #lookup(depth) {
    const { isUniform, level } = this.writer;
    const forms = [
      ...(level.lacksLevels ? [] : [['texture(image, $C)', 'textureSampleLevel(image, nearest, $C, 0)']]),
      ...(level.hasBits ? [['texelFetch(image, ivec2($C * 2.0), 0)', 'textureLoad(image, vec2i($C * 2), 0)']] : []),
      ...(isUniform || level.lacksLevels ? [['texture(image, $C)', 'textureSample(image, nearest, $C)']] : []),
    ];
    const texts = this.random.pick(forms).map((form) => form.replace('$C', '(fract(floor($0) * 0.5) + 0.25)'));
    const texel = ([x, y]) => TEXELS[(Math.floor(x) & 1) + 2 * (Math.floor(y) & 1)];
    return term(vector('float', 4), texts, [this.of(vector('float', 2), depth)], texel);
  }

  #makers(type, depth) {
    const { random, writer } = this;
    const of = (wanted) => this.of(wanted, depth);
    if (type === BOOL) {
      return [
        () => this.#comparison(depth),
        () => this.#comparison(depth),
        () => term(BOOL, '(!$0)', [of(BOOL)], (x) => !x),
        () => term(BOOL, '($0 && $1)', [of(BOOL), writer.diverging(() => of(BOOL))], (x, y) => x && y),
        () => term(BOOL, '($0 || $1)', [of(BOOL), writer.diverging(() => of(BOOL))], (x, y) => x || y),
      ];
    }
    if (type.isArray) return [() => this.#construct(type, depth)];
    if (type.isMatrix) {
      return [
        () => term(type, 'transpose($0)', [of(type)], transpose),
        () => term(type, '($0 * $1)', [of(type), of(type)], (x, y) => y.map((column) => transform(x, column))),
        () => term(type, '($0 - $1)', [of(type), of(type)], (x, y) => lanewise((p, q) => exactly(p - q), x, y)),
      ];
    }
    const isFloat = type.scalar === 'float';
    const other = vector(isFloat ? 'int' : 'float', type.size);
    const square = isFloat && type.size > 1 && type.size <= writer.level.largestMatrix && matrix(type.size);
    const indexable = writer.visible().filter((each) => each.type.member === type && each.type.size > 2);
    const dotted = vector('float', 2 + random.below(3));
    const lanes = times(type.size, () => random.below(4));
    const part = (texel) => (type.size > 1 ? lanes.map((lane) => texel[lane]) : texel[lanes[0]]);
    return [
      ...times(6, () => () => this.#row(type, depth)),
      () =>
        term(
          type,
          ['($0 ? $1 : $2)', 'select($2, $1, $0)'],
          [of(BOOL), of(type), this.#operand(type, depth)],
          (c, x, y) => (c ? x : y),
        ),
      () => term(type, '$T($0)', [of(other)], (x) => lanewise((lane) => Math.trunc(lane) + 0, x)),
      type.size > 1 && (() => this.#construct(type, depth)),
      type === FLOAT && (() => term(type, 'dot($0, $1)', [of(dotted), of(dotted)], dot)),
      square && (() => term(type, '($0 * $1)', [of(square), of(type)], transform)),
      square && (() => term(type, '($0 * $1)', [of(type), of(square)], (x, m) => m.map((column) => dot(x, column)))),
      indexable.length > 0 &&
        (() => term(type, '$0[$1]', [random.pick(indexable), this.index(0)], (all, at) => all[at])),
      isFloat &&
        writer.hasTexture &&
        (() => term(type, `$0.${lanes.map((lane) => 'rgba'[lane]).join('')}`, [this.#lookup(depth)], part)),
    ];
  }
}
