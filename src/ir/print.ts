// The IR as text, for people: in tests, and between two passes while debugging.

import type { Block, EntryPoint, Module, Node, Procedure } from './module.ts';
import type { Qualifiers } from './types.ts';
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

/** Where an entry point's parameter or result meets the pipeline. */
const placeOf = ({ builtIn, location }: Qualifiers = {}): string =>
  builtIn ? ` @${builtIn}` : location === undefined ? '' : ` @${location}`;

function declaration({ storage, direction, refersTo, type, name, initializer, qualifiers }: Variable): string {
  const kind = refersTo
    ? `${refersTo.writable ? '' : 'read-only '}${refersTo.storage} reference`
    : (direction ?? storage);
  const place = storage === 'parameter' ? placeOf(qualifiers) : '';
  return `${kind} ${type.name} ${name}${place}${initializer ? ` = ${operand(initializer)}` : ''}`;
}

function printProcedure({ result, resultQualifiers, name, parameters, body }: Procedure): string {
  const signature = `${result.name} ${name}(${parameters.map(declaration).join(', ')})${placeOf(resultQualifiers)}`;
  return [signature, ...lines(body, '  ')].join('\n');
}

const printEntryPoint = ({ stage, name, workgroupSize }: EntryPoint): string =>
  `${stage} entry point ${name}${workgroupSize ? ` ${workgroupSize.join(' x ')}` : ''}`;

export function printModule({ entryPoints = [], variables, procedures }: Module): string {
  const parts = [...entryPoints.map(printEntryPoint), ...variables.map(declaration), ...procedures.map(printProcedure)];
  return `${parts.join('\n')}\n`;
}
