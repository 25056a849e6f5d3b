// Checks a module against the contract in module.ts. A failure is a fault of lowbeam's, so it is a plain exception.

import {
  type Block,
  blocksOf,
  isJump,
  isReference,
  type Module,
  type Node,
  type NodeOf,
  type Procedure,
  rootVariable,
  shapeOf,
} from './module.ts';
import { resultType } from './operation.ts';
import {
  boolType,
  contains,
  intType,
  isScalarOrVector,
  isSeparate,
  isTexture,
  memberCount,
  memberType,
  numericType,
  uintType,
} from './types.ts';
import { validateForms } from './validate-forms.ts';
import type { Storage, Variable } from './variable.ts';
import { isOwnedByCall } from './variable.ts';

interface Place {
  canBreak: boolean;
  canContinue: boolean;
}

const isIndex = ({ type }: Node): boolean => type === intType || type === uintType;

/** The memory that a variable is, or that it refers to. */
const referentOf = ({ storage, refersTo }: Variable): { storage: Storage; writable: boolean } =>
  refersTo ?? {
    storage: storage === 'parameter' ? 'local' : storage,
    writable: storage !== 'uniform' && storage !== 'input' && storage !== 'override',
  };

function operationIsTyped({ data: overload, args, type }: NodeOf<'operation'>): boolean {
  const types = args.map(shapeOf);
  const isLanewise = !overload.operation.sizes;
  return (
    types.length === overload.operands.length &&
    types.every(({ scalar }, index) => scalar === overload.operands[index]) &&
    (!isLanewise || types.every(({ rows, columns }) => rows === types[0].rows && columns === 1)) &&
    type === resultType(overload, types)
  );
}

function constructIsTyped({ type, args }: Node): boolean {
  if (!isScalarOrVector(type)) {
    return args.length === memberCount(type) && args.every((part, index) => part.type === memberType(type, index));
  }
  const fits = args.every((part) => isScalarOrVector(part.type) && part.type.scalar === type.scalar);
  return fits && args.reduce((rows, part) => rows + shapeOf(part).rows, 0) === type.rows;
}

function callIsTyped({ data: { parameters, result }, args, type }: NodeOf<'call'>): boolean {
  const matches = (argument: Node, index: number): boolean => {
    const { type, direction = 'in', refersTo } = parameters[index];
    if (argument.type !== type) return false;
    if (refersTo) {
      if (!isReference(argument)) return false;
      const given = referentOf(rootVariable(argument));
      return given.storage === refersTo.storage && (given.writable || !refersTo.writable);
    }
    if (direction === 'in') return isReference(argument) === contains(type, isTexture);
    const isLocal = argument.kind === 'variable' && isOwnedByCall(argument.data) && !argument.data.refersTo;
    return isLocal && args.indexOf(argument) === args.lastIndexOf(argument);
  };
  return type === result && args.length === parameters.length && args.every(matches);
}

function intrinsicIsTyped({ data: { subject, values, writes }, args }: NodeOf<'intrinsic'>): boolean {
  const given = args.slice(subject ? 1 : 0);
  if (subject && (!isReference(args[0]) || (subject === 'image' && !isTexture(args[0].type)))) return false;
  if (writes && subject === 'memory' && !referentOf(rootVariable(args[0])).writable) return false;
  return given.length >= values[0] && given.length <= values[1] && !given.some(isReference);
}

function lookupIsTyped({ args, data: { action, roles } }: NodeOf<'texture'>): boolean {
  const [first] = args;
  const isApart = roles[0] === 'separateTexture';
  const { kind } = first.type;
  const isReadable = isApart
    ? kind === 'separateTexture'
    : kind === 'sampler' || (kind === 'image' && action === 'size');
  if (!isReference(first) || !isReadable) return false;
  const sampler: Node | undefined = args[roles.indexOf('separateSampler')];
  const filters = action === 'sample' || action === 'sampleClamped' || action === 'gather' || action === 'queryLod';
  return isApart && filters ? sampler?.type.kind === 'separateSampler' && isReference(sampler) : !sampler;
}

function isTyped(node: Node, procedure: Procedure): boolean {
  const [first, second] = node.args;
  switch (node.kind) {
    case 'operation':
      return operationIsTyped(node) && !node.args.some(isReference);
    case 'construct':
      return constructIsTyped(node) && !node.args.some(isReference);
    case 'extract':
      return node.data < memberCount(first.type) && node.type === memberType(first.type, node.data);
    case 'swizzle':
      return isScalarOrVector(first.type) && !isReference(first) && Math.max(...node.data) < first.type.rows;
    case 'declare':
      return (
        node.data.storage === 'local' &&
        !node.data.refersTo &&
        !isSeparate(node.data.type) &&
        (!first || first.type === node.data.type)
      );
    case 'load':
      return isReference(first) && node.type === first.type && !isSeparate(node.type);
    case 'store': {
      const stored = node.data ? numericType(shapeOf(first).scalar, node.data.length) : first.type;
      const isWritable = isReference(first) && referentOf(rootVariable(first)).writable;
      return isWritable && !isReference(second) && second.type === stored;
    }
    case 'call':
      return callIsTyped(node);
    case 'intrinsic':
      return intrinsicIsTyped(node);
    case 'texture':
      return lookupIsTyped(node);
    case 'if':
      return first.type === boolType;
    case 'switch':
      return isIndex(first);
    case 'return':
      return first ? first.type === procedure.result : procedure.result.kind === 'void';
    default:
      return true;
  }
}

class Validator {
  readonly #visible: Set<Node | Variable>;
  readonly #procedure: Procedure;

  constructor(procedure: Procedure, globals: readonly Variable[]) {
    this.#procedure = procedure;
    this.#visible = new Set([...globals, ...procedure.parameters]);
  }

  block(block: Block, place: Place): void {
    block.forEach((node, index) => {
      for (const argument of node.args) this.#argument(argument, node);
      this.#require(node.kind !== 'constant' && !isReference(node), node, 'stands in a block');
      this.#require(isTyped(node, this.#procedure), node, 'has the wrong types');
      this.#require(!isJump(node) || index === block.length - 1, node, 'does not end its block');
      this.#require(node.kind !== 'break' || place.canBreak, node, 'has nothing to leave');
      this.#require(node.kind !== 'continue' || place.canContinue, node, 'is outside the body of a loop');
      if (node.kind === 'loop') {
        this.block(node.data.body, { canBreak: true, canContinue: true });
        this.block(withoutExit(node.data.step), { canBreak: false, canContinue: false });
      } else {
        const inner = node.kind === 'switch' ? { ...place, canBreak: true } : place;
        for (const nested of blocksOf(node)) this.block(nested, inner);
      }
      this.#visible.add(node.kind === 'declare' ? node.data : node);
    });
    for (const node of block) this.#visible.delete(node.kind === 'declare' ? node.data : node);
  }

  #argument(argument: Node, user: Node): void {
    if (argument.kind === 'variable') {
      const { data, type } = argument;
      this.#require(
        this.#visible.has(data) && type === data.type,
        user,
        `uses '${data.name}', which is not declared so`,
      );
    } else if (argument.kind === 'access') {
      this.#require(isReference(argument.args[0]) && isIndex(argument.args[1]), user, 'has a malformed reference');
      for (const part of argument.args) this.#argument(part, user);
    } else if (argument.kind !== 'constant') {
      this.#require(this.#visible.has(argument), user, `uses %${argument.id}, which is not visible`);
    }
  }

  #require(holds: boolean, node: Node, complaint: string): void {
    if (!holds) throw new Error(`invalid IR in ${this.#procedure.name}: ${node.kind} %${node.id} ${complaint}`);
  }
}

/** A loop's step, less the one `break` that it may end with. */
function withoutExit(step: Block): Block {
  const last = step.at(-1);
  const exits = last?.kind === 'if' ? [...last.data.accept, ...last.data.reject] : step.slice(-1);
  return exits.length === 1 && exits[0].kind === 'break' ? step.slice(0, -1) : step;
}

export function validate(module: Module): void {
  for (const procedure of module.setup ? [...module.procedures, module.setup] : module.procedures) {
    new Validator(procedure, module.variables).block(procedure.body, { canBreak: false, canContinue: false });
  }
  validateForms(module);
}
