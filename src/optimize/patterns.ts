// Expressions with blanks in them. An identity is two such patterns: one to look for, and one to build in its place.

import type { Builder, Operand } from '../ir/builder.ts';
import { type Node, shapeOf } from '../ir/module.ts';
import type { Operation } from '../ir/operation.ts';
import type { ScalarKind } from '../ir/scalars.ts';
import { numericType } from '../ir/types.ts';

/** Stands for any value that it accepts, and for the same one wherever it appears. */
export interface Blank {
  readonly name: string;
  /** `T` is the scalar kind that the identity is applied to. */
  readonly kind: ScalarKind | 'T';
  readonly isConstant?: boolean;
  readonly isMatrix?: boolean;
  readonly accepts?: (node: Node, b: Builder) => boolean;
  /** Set if `accepts` lets only these values through. The identity need hold for no others. */
  readonly values?: readonly number[];
}

/** A number stands for a constant with that value in every lane. */
export type Pattern = Blank | number | Application;

export type Application = readonly [Operation, ...Pattern[]];

export const isApplication = (pattern: Pattern): pattern is Application => Array.isArray(pattern);

export const argumentsOf = (pattern: Application): readonly Pattern[] => pattern.slice(1) as Pattern[];

/** What the blanks have been found to be. */
export interface Match {
  readonly blanks: ReadonlyMap<Blank, Node>;
  /** The kind that `T` is. */
  readonly scalar: ScalarKind;
  /** The length of the vectors, which all the parts of a lanewise pattern share. */
  readonly rows: number;
}

/** The operands of an operation that gives `node`, through any rearranging of a lanewise one's lanes. */
export function operandsOf(b: Builder, node: Node, operation: Operation): readonly Node[] {
  const source = node.kind === 'swizzle' ? node.args[0] : node;
  if (source.kind !== 'operation' || source.data.operation !== operation) return [];
  if (node.kind !== 'swizzle') return source.args;
  return operation.sizes ? [] : source.args.map((operand) => b.swizzle(operand, node.data));
}

function buildOperand(b: Builder, pattern: Pattern, match: Match): Operand {
  if (typeof pattern === 'number') return pattern;
  if (!isApplication(pattern)) return match.blanks.get(pattern) as Node;
  const [operation] = pattern;
  const operands = argumentsOf(pattern).map((part) => buildOperand(b, part, match));
  // Literals alone would not tell the Builder which overload is meant.
  const { principal = 0 } = operation;
  if (operands.slice(principal).every((operand) => typeof operand === 'number'))
    operands[principal] = b.literal(numericType(match.scalar, match.rows), operands[principal] as number);
  return b.apply(operation, ...operands);
}

export function build(b: Builder, pattern: Pattern, match: Match): Node {
  const value = buildOperand(b, pattern, match);
  return typeof value === 'object' ? value : b.literal(numericType(match.scalar, match.rows), value);
}

export function blanksIn(pattern: Pattern): Blank[] {
  if (typeof pattern === 'number') return [];
  return isApplication(pattern) ? [...new Set(argumentsOf(pattern).flatMap(blanksIn))] : [pattern];
}

function fill(b: Builder, blank: Blank, node: Node, match: Match): Match | undefined {
  const known = match.blanks.get(blank);
  if (known) return known === node ? match : undefined;
  const fits =
    shapeOf(node).scalar === (blank.kind === 'T' ? match.scalar : blank.kind) &&
    (!blank.isConstant || node.kind === 'constant') &&
    (blank.accepts?.(node, b) ?? true);
  return fits ? { ...match, blanks: new Map(match.blanks).set(blank, node) } : undefined;
}

function matchNode(b: Builder, pattern: Pattern, node: Node, match: Match): Match | undefined {
  if (typeof pattern === 'number')
    return node.kind === 'constant' && node.data.every((lane) => Object.is(Number(lane), pattern)) ? match : undefined;
  if (!isApplication(pattern)) return fill(b, pattern, node, match);
  if (node.kind !== 'constant') return matchOperands(b, pattern, operandsOf(b, node, pattern[0]), match);
  // An operation on constants has been folded, so it is matched by its value.
  const isKnown = blanksIn(pattern).every((blank) => match.blanks.get(blank)?.kind === 'constant');
  return isKnown && build(b, pattern, match) === node ? match : undefined;
}

function matchInOrder(b: Builder, pattern: Application, operands: readonly Node[], start: Match): Match | undefined {
  let match: Match | undefined = start;
  // Constants go last, since their patterns may name blanks that the others fill.
  for (const wantsConstants of [false, true]) {
    for (let index = 0; match && index < operands.length; index++) {
      if ((operands[index].kind === 'constant') === wantsConstants)
        match = matchNode(b, pattern[index + 1] as Pattern, operands[index], match);
    }
  }
  return match;
}

/** Takes the operands of the pattern's own operation. Those of a commutative one are tried in both orders. */
export function matchOperands(
  b: Builder,
  pattern: Application,
  operands: readonly Node[],
  start: Match,
): Match | undefined {
  if (!operands.length) return undefined;
  const match = matchInOrder(b, pattern, operands, start);
  return match ?? (pattern[0].commutative ? matchInOrder(b, pattern, operands.toReversed(), start) : undefined);
}
