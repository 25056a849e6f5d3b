// Says why no chain of rules reaches an operation.

import type { Capabilities } from './capabilities.ts';
import { opcodeOf } from './names.ts';
import type { Step } from './plan.ts';

function nameOf({ overload }: Step): string {
  const opcode = overload.scalar === 'float' && opcodeOf(overload);
  return `${overload.operation.name}${opcode ? ` (${opcode})` : ''}`;
}

/** The steps without a chain that `root` could lead to, nearest first. */
function deadEnds(root: Step): Step[] {
  const found = new Set([root]);
  for (const step of found) {
    for (const { needs } of step.candidates) {
      for (const need of needs) if (need.cost === Infinity) found.add(need);
    }
  }
  return [...found].slice(1);
}

export function explainMissing(step: Step, target: string, capabilities: Capabilities): string {
  const { overload } = step;
  const { scalars } = capabilities.machine;
  const missing = deadEnds(step);
  const withheld = [step, ...missing].filter((other) => capabilities.withholds(other.overload));
  const subject = `${target} cannot compute ${nameOf(step)} of ${step.types.map(({ name }) => name).join(', ')}`;
  if (withheld.length) {
    const names = [...new Set(withheld.map(nameOf))].join(' and ');
    const reason = scalars.includes('int') ? '' : ', and it has no integers to build them from';
    return `${subject} with ${names} lowered: every way to do so needs one of those${reason}; lower fewer`;
  }
  const kinds = [step, ...missing].flatMap((other) => [other.overload.result, ...other.overload.operands]);
  if (kinds.some((kind) => kind !== 'bool' && kind !== 'float') && !scalars.includes('uint')) {
    return `${subject}: it has no true integers, and floats cannot do this exactly; use a target with integers`;
  }
  const nearest = [...new Set(missing.map(nameOf))].slice(0, 3);
  const reason = nearest.length ? `lacks it, and also ${nearest.join(', ')}, from which it could be built` : 'lacks it';
  return `${subject}: the machine ${reason}; avoid ${overload.operation.name} or use another target`;
}
