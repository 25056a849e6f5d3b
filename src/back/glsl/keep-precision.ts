// In GLSL ES an operation runs at the highest precision among its operands. A lowering relies on all 32 bits, and so
// does a constant too large for mediump, which may have been a highp `const`. So where either would meet a mediump or
// lowp value, that value first goes through a highp temporary. Comes before `lower-operations`.

import { Copier } from '../../ir/copy.ts';
import { type Module, type Node, rootVariable, shapeOf, walkModule } from '../../ir/module.ts';
import type { Overload } from '../../ir/operation.ts';
import { summaryOf } from '../../ir/summary.ts';
import { contains, type Qualifiers } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { planFor } from '../../lower/plan.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { machineFor } from '../../pipeline/compilation.ts';

const LARGEST_MEDIUMP = 2 ** 15;

const isLow = ({ precision = 'highp' }: Qualifiers = {}): boolean => precision !== 'highp';

const isLarge = (node: Node): boolean =>
  node.kind === 'constant' && node.data.some((lane) => Math.abs(Number(lane)) > LARGEST_MEDIUMP);

function holdsLow({ qualifiers, type }: Variable): boolean {
  return (
    isLow(qualifiers) ||
    contains(type, (part) => part.kind === 'struct' && part.fields.some((field) => isLow(field.qualifiers)))
  );
}

class PrecisionKeeper extends Copier {
  readonly low = new Set<Node>();
  readonly endangered = new Set<Node>();

  protected override node(node: Node): Node | undefined {
    const { b } = this;
    if (!this.endangered.has(node)) return super.node(node);
    const widened = node.args.map((operand) =>
      this.low.has(operand) ? b.load(b.temporary('wide', this.value(operand))) : this.value(operand),
    );
    return b.operate(node.data as Overload, widened);
  }
}

const declaresLow = (module: Module): boolean =>
  module.variables.some(holdsLow) ||
  module.procedures.some(({ parameters, resultQualifiers }) => isLow(resultQualifiers) || parameters.some(holdsLow)) ||
  summaryOf(module).declarations.some(({ data }) => holdsLow(data));

export function keepPrecision(module: Module, compilation: Compilation): Module {
  if (!declaresLow(module)) return module;
  const { capabilities } = planFor(machineFor(module, compilation), compilation.options, compilation.rules);
  const keeper = new PrecisionKeeper();
  const { low, endangered } = keeper;
  walkModule(module, (node) => {
    const { kind, args } = node;
    if (kind === 'load' || kind === 'texture' || kind === 'call') {
      if (node.kind === 'call' ? isLow(node.data.resultQualifiers) : holdsLow(rootVariable(args[0]))) low.add(node);
    } else if (low.size && args.some((operand) => low.has(operand))) {
      const needsAll =
        kind === 'operation' && (args.some(isLarge) || capabilities.cost(node.data, args.map(shapeOf)) === undefined);
      if (needsAll) endangered.add(node);
      else if (!('scalar' in node.type && node.type.scalar === 'bool')) low.add(node);
    }
  });
  return endangered.size ? keeper.module(module) : module;
}
