// A proof by circuits is as good as the circuits. Given constant bits their gates fold to a result, which must be the evaluator's.

import { expect, test } from 'vitest';
import { bitsOfLane, blast, circuitOf } from '../../scripts/prove/circuits/blast.ts';
import { ON } from '../../scripts/prove/circuits/gates.ts';
import { unknownOperands } from '../../scripts/prove/claim.ts';
import { laneMeaning } from '../../scripts/prove/meanings/lanes.ts';
import { operandTypes } from '../../src/explain/chain.ts';
import * as op from '../../src/ir/operations.ts';
import { range } from '../../src/ir/types.ts';
import { edgeOperands, fromBits, operandSource } from './checker/inputs.ts';

/** What the gates give for these lanes. */
function folded(term, unknowns, lanes) {
  const given = new Map(unknowns.map((x, place) => [x, bitsOfLane(x.scalar, lanes[place])]));
  const bits = blast([term], undefined, given).bits.get(term);
  return fromBits(
    term.scalar,
    bits.reduceRight((sum, bit) => 2n * sum + BigInt(bit === ON), 0n),
  );
}

const primitives = Object.values(op)
  .flatMap(({ overloads, sizes }) => (sizes ? [] : [...overloads.values()]))
  .filter(
    (overload) =>
      circuitOf(overload) &&
      laneMeaning(overload, unknownOperands(operandTypes(overload, 1)).flat()).overload === overload,
  );

test('the circuits include those of floats, integers and conversions', () => {
  expect(primitives.map(({ key }) => key)).toEqual(
    expect.arrayContaining(['divide.double', 'divide.int', 'toFloat.uint64']),
  );
});

test.each(primitives.map((overload) => [overload.key, overload]))('the circuit of %s', (_, overload) => {
  const types = operandTypes(overload, 1);
  const unknowns = unknownOperands(types).flat();
  const term = laneMeaning(overload, unknowns);
  const cases = [...edgeOperands(types, 60), ...range(60).map(operandSource(types))].map((operands) => operands.flat());
  expect(cases.filter((lanes) => !Object.is(folded(term, unknowns, lanes), overload.lane(...lanes)))).toEqual([]);
});
