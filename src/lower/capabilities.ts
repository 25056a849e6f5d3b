// What a machine can do as it is, once the options have had their say.

import type { Options } from '../api/options.ts';
import { type Node, shapeOf } from '../ir/module.ts';
import type { Operation, Overload } from '../ir/operation.ts';
import * as op from '../ir/operations.ts';
import type { ScalarKind } from '../ir/scalars.ts';
import { isSmall, isWide } from '../ir/scalars.ts';
import { isNumeric, type NumericType, type Type } from '../ir/types.ts';
import type { Rule } from '../pipeline/rule.ts';
import type { Machine } from '../targets/profile.ts';
import { operationsWithheldBy } from './operation-names.ts';

/** How a machine keeps a scalar kind: as it is, as two uints, as the sum of two floats, in one float, or in 32 bits. */
export type Representation = 'native' | 'words' | 'pair' | 'float' | 'promoted';

interface Price {
  readonly cost: number;
  readonly perLane: boolean;
}

const isOblong = ({ rows, columns }: NumericType): boolean => columns > 1 && rows !== columns;

export type PlanOptions = Pick<Options, 'doubles' | 'lower' | 'exports'>;

export class Capabilities {
  readonly machine: Machine;
  readonly hasOblongMatrices: boolean;
  readonly #fastDoubles: boolean;
  readonly #isLibrary: boolean;
  /** For each operation or overload that the `lower` option takes away, the name that the option gave it. */
  readonly #withheld: ReadonlyMap<string, string>;
  readonly #prices = new Map<Overload, Price | undefined>();

  constructor(machine: Machine, { doubles, lower = [], exports }: PlanOptions) {
    this.machine = machine;
    this.hasOblongMatrices = machine.features.includes('nonSquareMatrices');
    this.#fastDoubles = doubles === 'fast';
    this.#isLibrary = exports !== undefined;
    this.#withheld = new Map(lower.flatMap((name) => operationsWithheldBy(name).map((key) => [key, name])));
  }

  representation(scalar: ScalarKind): Representation {
    if (this.machine.scalars.includes(scalar)) return 'native';
    if (scalar === 'double' && this.#fastDoubles) return 'pair';
    return isWide(scalar) ? 'words' : isSmall(scalar) ? 'promoted' : 'float';
  }

  /** Whether the machine keeps values of the type as they are. */
  hasType(type: Type): boolean {
    if (type.kind === 'array') return this.hasType(type.element);
    if (type.kind === 'struct') return type.fields.every((field) => this.hasType(field.type));
    return (
      !isNumeric(type) || (this.machine.scalars.includes(type.scalar) && (this.hasOblongMatrices || !isOblong(type)))
    );
  }

  /** False for a 64-bit kind whose words would be kept in floats, or whose pair would be of narrow floats. */
  canKeep(scalar: ScalarKind): boolean {
    if (this.representation(scalar) === 'pair') return !this.machine.floatFormat;
    return this.representation(scalar) !== 'words' || this.machine.scalars.includes('uint');
  }

  /** The name by which the `lower` option takes the operation away, if it does. */
  withheldAs({ key, operation }: Overload): string | undefined {
    return this.#withheld.get(key) ?? this.#withheld.get((operation.variantOf ?? operation).name);
  }

  /** What the operation costs as it is, or undefined if the machine lacks it. */
  cost(overload: Overload, types: readonly NumericType[]): number | undefined {
    const price = this.#priceOf(overload);
    if (!price) return undefined;
    if (!overload.operation.sizes) return price.perLane ? price.cost * types[0].rows : price.cost;
    if (!this.hasOblongMatrices && types.some(isOblong)) return undefined;
    return price.perLane ? price.cost * types[0].rows * types[0].columns : price.cost;
  }

  /** Whether the machine has the operation as it is. */
  runs(overload: Overload, args: readonly Node[]): boolean {
    if (!this.#priceOf(overload)) return false;
    return this.hasOblongMatrices || !overload.operation.sizes || !args.map(shapeOf).some(isOblong);
  }

  admits({ accuracy, operation, suits, doubles, serves }: Rule): boolean {
    if (serves && (serves === 'libraries') !== this.#isLibrary) return false;
    if (doubles && (doubles === 'fast') !== (this.representation('double') === 'pair')) return false;
    if (suits?.(this.machine) === false) return false;
    const allowed = this.machine.tolerance?.[operation.name]?.absolute ?? 0;
    return !accuracy.approximate || (accuracy.absolute ?? Infinity) <= allowed;
  }

  #priceOf(overload: Overload): Price | undefined {
    const known = this.#prices.get(overload);
    if (!known && !this.#prices.has(overload)) this.#prices.set(overload, this.#price(overload));
    return known ?? this.#prices.get(overload);
  }

  #price(overload: Overload): Price | undefined {
    if (this.#vanishes(overload)) return { cost: 0, perLane: false };
    const { scalars, features, costs, costsPerLane = {} } = this.machine;
    const { key, operation, scalar, operands, result } = overload;
    if (this.withheldAs(overload) || ![result, ...operands].every((kind) => scalars.includes(kind))) return undefined;
    if (operation.feature && features.includes(operation.feature)) return { cost: 1, perLane: false };
    for (const name of operation.onlyByKey?.includes(scalar) ? [key] : [key, operation.name]) {
      if (Object.hasOwn(costs, name)) return { cost: costs[name], perLane: false };
      if (Object.hasOwn(costsPerLane, name)) return { cost: costsPerLane[name], perLane: true };
    }
    return undefined;
  }

  /** Putting a represented value together and taking it apart cancel, once storage has been lowered too. */
  #vanishes({ operation, scalar, result }: Overload): boolean {
    const part: Operation | undefined = operation.isPart ? operation : operation.parts?.[0];
    if (!part) return false;
    const representation = this.representation(operation.isPart ? scalar : result);
    if (part === op.held) return representation === 'float';
    if (part === op.promote) return representation === 'promoted';
    if (part === op.head || part === op.tail) return representation === 'pair';
    return representation === 'words' && this.machine.scalars.includes('uint');
  }
}
