// The IR as text, for people: in tests, and between two passes while debugging.

import type { Block, Module, Node, Procedure } from './module.ts';
import type { Variable } from './variable.ts';

function operand(node: Node): string {
  if (node.kind === 'variable') return node.data.name;
  if (node.kind === 'access') return `${operand(node.args[0])}[${operand(node.args[1])}]`;
  if (node.kind !== 'constant') return `%${node.id}`;
  const parts = node.args.length
    ? node.args.map(operand)
    : node.data.map((lane) => (Object.is(lane, -0) ? '-0' : lane));
  return node.type.kind === 'scalar' ? `${parts[0]}` : `${node.type.name}(${parts.join(', ')})`;
}

const letters = (lanes: readonly number[]): string => lanes.map((lane) => 'xyzw'[lane]).join('');

function heading(node: Node): string {
  switch (node.kind) {
    case 'operation':
      return node.data.operation.name;
    case 'swizzle':
    case 'store':
      return node.data ? `${node.kind}.${letters(node.data)}` : node.kind;
    case 'extract':
      return `extract.${node.data}`;
    case 'declare':
      return `declare ${node.data.type.name} ${node.data.name}`;
    case 'call':
      return `call ${node.data.name}`;
    case 'texture':
      return `${node.data.action}(${node.data.roles.join(', ')})`;
    case 'intrinsic':
      return node.data.name;
    default:
      return node.kind;
  }
}

function sections(node: Node): [label: string, block: Block][] {
  if (node.kind === 'if' || node.kind === 'loop') return Object.entries(node.data);
  if (node.kind !== 'switch') return [];
  return node.data.map(({ values, isDefault, body }) => [[...values, ...(isDefault ? ['default'] : [])].join(), body]);
}

function lines(block: Block, indent: string): string[] {
  return block.flatMap((node) => {
    const result = node.type.kind === 'void' ? '' : `${node.type.name} %${node.id} = `;
    const line = `${indent}${result}${heading(node)} ${node.args.map(operand).join(', ')}`.trimEnd();
    const inner = sections(node).flatMap(([label, body]) =>
      body.length ? [`${indent}  ${label}:`, ...lines(body, `${indent}    `)] : [],
    );
    return [line, ...inner];
  });
}

function declaration({ storage, direction, type, name, initializer }: Variable): string {
  return `${direction ?? storage} ${type.name} ${name}${initializer ? ` = ${operand(initializer)}` : ''}`;
}

function printProcedure({ result, name, parameters, body }: Procedure): string {
  return [`${result.name} ${name}(${parameters.map(declaration).join(', ')})`, ...lines(body, '  ')].join('\n');
}

export function printModule({ variables, procedures }: Module): string {
  return `${[...variables.map(declaration), ...procedures.map(printProcedure)].join('\n')}\n`;
}
