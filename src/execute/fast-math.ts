// Rewrites float arithmetic as a driver with fast math may: it inlines every call, treats sums as if they were exact,
// adds their terms in another order, and fuses products into them. Code that must survive such a driver is tested
// under this. `(a + b) - a` becomes `b`, so the error term of a naive two-sum vanishes.

import { Builder } from '../ir/builder.ts';
import { Copier } from '../ir/copy.ts';
import { Report } from '../ir/diagnostics.ts';
import type { Module, Node } from '../ir/module.ts';
import type { Overload } from '../ir/operation.ts';
import * as op from '../ir/operations.ts';
import { isOperation, uniformLane } from '../ir/simplify.ts';
import { summaryOf } from '../ir/summary.ts';
import { floatType, type NumericType, range } from '../ir/types.ts';
import { inline } from '../optimize/inline.ts';

/** Each term with its factor. A constant is a multiple of the literal 1. */
type Sum = ReadonlyMap<Node, number>;

const REWRITTEN = [op.add, op.subtract, op.negate, op.multiply, op.multiplyAdd, op.fma];
/** A longer sum is one term of the next, which keeps the rewriting linear. */
const MOST_TERMS = 12;

const scaled = (sum: Sum, factor: number): Sum => new Map([...sum].map(([term, own]) => [term, own * factor]));

function added(first: Sum, second: Sum): Sum {
  const sum = new Map(first);
  for (const [term, factor] of second) sum.set(term, (sum.get(term) ?? 0) + factor);
  return new Map([...sum].filter(([, factor]) => factor !== 0));
}

class FastMathBuilder extends Builder {
  readonly #sums = new Map<Node, Sum>();
  #isEmitting = false;

  protected override operation(overload: Overload, args: readonly Node[], type: NumericType): Node {
    const { operation } = overload;
    if (this.#isEmitting || type.scalar !== 'float' || !REWRITTEN.includes(operation)) {
      return super.operation(overload, args, type);
    }
    if (type.rows > 1) {
      const lane = (index: number): Node => this.apply(operation, ...args.map((own) => this.extract(own, index)));
      return this.vector(...range(type.rows).map(lane));
    }
    const [x, y, z] = args;
    if (z) return this.add(this.multiply(x, y), z);
    if (!y) return this.#emit(scaled(this.#termsOf(x), -1));
    if (operation !== op.multiply) {
      return this.#emit(added(this.#termsOf(x), scaled(this.#termsOf(y), operation === op.add ? 1 : -1)));
    }
    const [constant, other] = x.kind === 'constant' ? [x, y] : [y, x];
    if (constant.kind !== 'constant') return super.operation(overload, args, type);
    return this.#emit(scaled(this.#termsOf(other), Number(uniformLane(constant))));
  }

  #termsOf(value: Node): Sum {
    if (value.kind === 'constant') return new Map([[this.literal(floatType, 1), Number(value.data[0])]]);
    const sum = this.#sums.get(value);
    return sum && sum.size <= MOST_TERMS ? sum : new Map([[value, 1]]);
  }

  /** From the last term to the first, which is seldom the order that the source gave. */
  #emit(sum: Sum): Node {
    this.#isEmitting = true;
    const addTerm = (total: Node | undefined, [term, factor]: [Node, number]): Node => {
      if (!total) return this.multiply(term, factor);
      const isProduct = isOperation(term, op.multiply) && Math.abs(factor) === 1;
      const [x, y] = isProduct
        ? [this.multiply(term.args[0], factor), term.args[1]]
        : [term, this.literal(floatType, factor)];
      // The product of two floats is exact as a double.
      return this.toFloat(this.add(this.multiply(this.toDouble(x), this.toDouble(y)), this.toDouble(total)));
    };
    const result = [...sum].reduceRight(addTerm, undefined) ?? this.zero(floatType);
    this.#isEmitting = false;
    if (!sum.has(result) && !this.#sums.has(result)) this.#sums.set(result, sum);
    return result;
  }
}

export function withFastMath(module: Module): Module {
  // The inliner takes a stage's `main`, and no code that writes memory.
  const canInline =
    module.entries.every(({ parameters, result }) => !parameters.length && result.kind === 'void') &&
    summaryOf(module).intrinsics.length === 0;
  if (!canInline || module.stage === 'compute') return new Copier(new FastMathBuilder()).module(module);
  return inline(module, new FastMathBuilder(), { branch: 0, loop: 0, indexingLoop: 0 }, new Report()).module;
}
