// Finds what a rule needs, by running it on operands that stand for any value.

import { Builder } from '../ir/builder.ts';
import { openGlConventions, shaderConventions } from '../ir/conventions.ts';
import { type Module, type Node, type Procedure, shapeOf, walkModule } from '../ir/module.ts';
import type { Overload } from '../ir/operation.ts';
import { type NumericType, type Type, voidType } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import type { Rule } from '../pipeline/rule.ts';
import { removeDeadCode } from '../transform/remove-dead-code.ts';
import { Expander } from './expand.ts';

export interface Use {
  readonly overload: Overload;
  readonly types: readonly NumericType[];
}

export interface Trial {
  readonly uses: readonly Use[];
  /** The cost of its control flow. */
  readonly overhead: number;
}

// High enough that a loop wins only around operations that are themselves long.
const LOOP_COST = 40;
const BRANCH_COST = 1;

/**
 * A module whose one entry takes the operands and returns what `compute` makes of them. `compute` reports the
 * procedures that it calls through `add`. Those of `operands` that are constants take part as they are,
 * and a second that is the first again is that here too.
 */
export function moduleComputing(
  name: string,
  types: readonly NumericType[],
  compute: (b: Builder, operands: Node[], add: (procedure: Procedure) => void) => Node,
  operands: readonly Node[] = [],
): Module {
  const b = new Builder();
  const procedures: Procedure[] = [];
  const entry = procedureComputing(b, name, types, (loaded) => {
    const values = loaded.map((value, index) =>
      operands[index]?.kind === 'constant'
        ? b.adopt(operands[index])
        : index === 1 && operands[1] && operands[1] === operands[0]
          ? loaded[0]
          : value,
    );
    return compute(b, values, (procedure) => procedures.push(procedure));
  });
  const settings = { language: 'glsl' } as const;
  return {
    stage: 'fragment',
    settings,
    conventions: shaderConventions(openGlConventions),
    variables: b.variables,
    procedures: [...procedures, entry],
    entries: [entry],
    span: b.span,
  };
}

export function procedureComputing(
  b: Builder,
  name: string,
  types: readonly NumericType[],
  compute: (operands: Node[]) => Node,
): Procedure {
  const { span } = b;
  const parameters = types.map(
    (type, index): Variable => ({
      name: 'abcd'[index],
      type,
      storage: 'parameter',
      direction: 'in',
      qualifiers: {},
      span,
    }),
  );
  let result: Type = voidType;
  const body = b.body(() => {
    const value = compute(parameters.map((parameter) => b.load(b.reference(parameter))));
    result = value.type;
    b.return(value);
  });
  return { name, parameters, result, body, span, synthetic: true };
}

/** The rule's expansion alone, not lowered any further. */
export function ruleModule(rule: Rule, types: readonly NumericType[], operands?: readonly Node[]): Module {
  const expand = (b: Builder, values: Node[], add: (procedure: Procedure) => void): Node =>
    new Expander(b, add).expand(rule, values);
  return removeDeadCode(moduleComputing(rule.operation.name, types, expand, operands));
}

export function tryRule(...subject: Parameters<typeof ruleModule>): Trial {
  const uses: Use[] = [];
  let overhead = 0;
  walkModule(ruleModule(...subject), (node) => {
    if (node.kind === 'operation') uses.push({ overload: node.data, types: node.args.map(shapeOf) });
    overhead += node.kind === 'loop' ? LOOP_COST : node.kind === 'if' ? BRANCH_COST : 0;
  });
  return { uses, overhead };
}
