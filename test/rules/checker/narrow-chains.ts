// Checks chains on a machine with narrow floats, by running them with each constant cut short and each result rounded.
// Integers, bools and whole numbers must still be exact. Any other result may lose the digits that the format lacks.

import { callable } from '../../../src/execute/run.ts';
import { shapeOf, walkModule } from '../../../src/ir/module.ts';
import { evaluate } from '../../../src/ir/operation.ts';
import * as op from '../../../src/ir/operations.ts';
import { range } from '../../../src/ir/types.ts';
import { dot } from '../../../src/ir/wgsl-operations.ts';
import { exactUpTo, FLOAT_32, intoRange, narrowFloat } from '../../../src/targets/float-format.ts';
import { chainSubject, withEvaluator } from './chains.ts';
import { edgeOperands, operandSource } from './inputs.ts';
import { describeFault, isAllowed } from './promise.ts';

const WHOLE_RESULTS = [op.floor, op.floorFinite, op.ceil, op.trunc, op.round, op.roundEven, op.sign, op.step];

/** The roundings that a formula may gather. */
const ROUNDINGS = 64;

function narrowArithmetic(module, format) {
  walkModule(module, (node) => {
    if (node.kind !== 'operation' || node.data.result !== 'float') return;
    const [own, types] = [node.data, node.args.map(shapeOf)];
    const asHeld = (lanes, index) =>
      node.args[index].kind === 'constant'
        ? lanes.map((lane) => narrowFloat(intoRange(lane, format), format, 'cut'))
        : lanes;
    const whole = (operands) =>
      evaluate(own, operands.map(asHeld), types).map((lane) => narrowFloat(lane, format, 'nearest'));
    Object.assign(node, { data: withEvaluator(own, whole) });
  });
}

/** Gives the first broken promise, and how many operand sets were inside the domain. */
export function checkNarrowChain(setting, step) {
  const format = setting.plan.capabilities.machine.floatFormat;
  const { overload, types, module, allow } = chainSubject(setting, step);
  narrowArithmetic(module, format);
  const isExact = overload.result !== 'float' || WHOLE_RESULTS.includes(overload.operation);
  const most = exactUpTo(format) / 2;
  const isHeld = (lane) => lane === 0 || (Math.abs(lane) <= most && Math.abs(lane) > 1 / most ** 2);
  const drawn = isExact
    ? [...edgeOperands(types, 400), ...range(400).map(operandSource(types))]
    : range(8).map(operandSource(types, ['unit']));
  // Large random integers are folded into the range, where the largest are the hardest.
  const hold = (lane, { scalar }) => (scalar === 'float' ? narrowFloat(lane, format, 'cut') : lane % most);
  const run = callable(module);
  let checked = 0;
  for (const given of drawn) {
    const operands = given.map((lanes, index) => lanes.map((lane) => hold(lane, types[index])));
    const right = evaluate(overload, operands, types);
    // A sum of products can be small though its terms are not held.
    const terms = overload.operation === dot ? operands[0].map((lane, index) => lane * operands[1][index]) : [];
    const promised = [...operands.flat(), ...terms, ...right].every(isHeld) && allow(operands, right);
    if (!promised) continue;
    checked++;
    const allowed = promised.map(({ right, error }) => {
      const lost = error * 2 ** (FLOAT_32.fractionBits - format.fractionBits);
      const rounding = ROUNDINGS * 2 ** -format.fractionBits * Math.max(1, right * right);
      return { right, error: isExact ? 0 : Math.min(lost, error + 0.01) + rounding, eitherZero: true };
    });
    const actual = run.call(...operands);
    if (!actual.every((lane, at) => isAllowed(overload.result, lane, allowed[at])))
      return { checked, fault: describeFault(overload, operands, actual, allowed) };
  }
  return { checked };
}
