// Walks an expansion as straight-line code, scalar by scalar, and builds a term of some language for each result.

import { Builder } from '../../src/ir/builder.ts';
import { Copier } from '../../src/ir/copy.ts';
import { CompileError, Report } from '../../src/ir/diagnostics.ts';
import { constantPath } from '../../src/ir/leaves.ts';
import { type Module, type Node, rootVariable, shapeOf } from '../../src/ir/module.ts';
import type { Lane, Overload } from '../../src/ir/operation.ts';
import type { ScalarKind } from '../../src/ir/scalars.ts';
import { lanesOf } from '../../src/ir/simplify.ts';
import { type NumericType, voidType } from '../../src/ir/types.ts';
import type { Variable } from '../../src/ir/variable.ts';
import { inline } from '../../src/optimize/inline.ts';

/** The expansion has a loop or an operation that the language cannot express. */
export class Inexpressible extends Error {}

export interface Language {
  constant(scalar: ScalarKind, lane: Lane): string;
  /** Takes the lanes of each operand, and gives those of the result. */
  operation(overload: Overload, operands: string[][], types: NumericType[]): string[];
}

const MOST_OPERATIONS = 4000;

/** The inliner takes a stage, so the entry's parameters become inputs and its result an output. */
function asStage(module: Module): Module {
  const copier = new Copier();
  const { b } = copier;
  const { procedures, entries } = copier.module(module);
  const [entry] = entries;
  const inputs = entry.parameters.map((own): Variable => ({ ...own, storage: 'input', direction: undefined }));
  const output: Variable = { ...inputs[0], name: 'result', type: entry.result, storage: 'output' };
  const body = b.body(() => {
    const operands = inputs.map((input) => b.load(b.reference(input)));
    b.store(b.reference(output), b.call(entry, operands));
  });
  const main = { name: 'main', parameters: [], result: voidType, body, span: b.span };
  return { ...module, variables: [...inputs, output], procedures: [...procedures, main], entries: [main] };
}

function straightened(module: Module): Module {
  try {
    const allowance = { branch: Infinity, loop: MOST_OPERATIONS, indexingLoop: MOST_OPERATIONS };
    return inline(asStage(module), new Builder(), allowance, new Report()).module;
  } catch (error) {
    throw error instanceof CompileError ? new Inexpressible('it is too long') : error;
  }
}

/** `operands` are the terms for the lanes of the entry's parameters. */
export function unfold(module: Module, operands: readonly string[][], language: Language): string[] {
  const { variables, entries } = straightened(module);
  const values = new Map<Node, string[]>();
  const memory = new Map(variables.map((variable) => [variable, [...(operands['abcd'.indexOf(variable.name)] ?? [])]]));
  const lanes = (node: Node): string[] =>
    node.kind === 'constant'
      ? lanesOf(node).map((lane) => language.constant(shapeOf(node).scalar, lane))
      : (values.get(node) as string[]);

  function locate(reference: Node): [lanes: string[], first: number] {
    const variable = rootVariable(reference);
    const [stored, path] = [memory.get(variable), constantPath(reference)];
    if (!stored || !path) throw new Inexpressible('it indexes at run time, or reads a uniform');
    const [outer = 0, inner = 0] = path;
    return [stored, variable.type.kind === 'matrix' ? outer * variable.type.rows + inner : outer];
  }

  function compute(node: Node): string[] {
    const [first, second] = node.args;
    const { rows, columns } = shapeOf(node);
    switch (node.kind) {
      case 'operation':
        return language.operation(node.data, node.args.map(lanes), node.args.map(shapeOf));
      case 'construct':
        return node.args.flatMap(lanes);
      case 'swizzle':
        return node.data.map((lane) => lanes(first)[lane]);
      case 'extract':
        return lanes(first).slice(node.data * rows, (node.data + 1) * rows);
      case 'load': {
        const [stored, start] = locate(first);
        return stored.slice(start, start + rows * columns);
      }
      case 'store': {
        const [stored, start] = locate(first);
        for (const [index, term] of lanes(second).entries()) stored[start + (node.data?.[index] ?? index)] = term;
        return [];
      }
      default:
        throw new Inexpressible('it has a loop that does not unroll');
    }
  }

  for (const node of entries[0].body) values.set(node, compute(node));
  return memory.get(variables.find(({ storage }) => storage === 'output') as Variable) as string[];
}
