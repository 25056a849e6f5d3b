// Writes one procedure as the words that src/pipeline/routines.ts describes.

import type { Report, Span } from '../../src/ir/diagnostics.ts';
import { type Block, isReference, type Node, type Procedure, shapeOf } from '../../src/ir/module.ts';
import type { Lane } from '../../src/ir/operation.ts';
import { isInteger, type ScalarKind } from '../../src/ir/scalars.ts';
import { isNumeric, isScalarOrVector, range, type Type, voidType } from '../../src/ir/types.ts';
import { isOwnedByCall, type Variable } from '../../src/ir/variable.ts';
import { marks } from '../../src/pipeline/routines.ts';

const standsInNoBlock = (node: Node): boolean => node.kind === 'constant' || isReference(node);

/** The values that a node uses, with those inside its references, in the order in which it names them. */
const valuesUsedBy = ({ args }: Node): Node[] =>
  args.flatMap((argument) => (standsInNoBlock(argument) ? valuesUsedBy(argument) : argument));

/** A node with those of its operands that stand right before it, which need no other mention. */
interface Tree {
  readonly node: Node;
  /** By the place among `valuesUsedBy`. */
  readonly branches: (Tree | undefined)[];
}

function treesOf(block: Block): Tree[] {
  const trees: Tree[] = [];
  for (const node of block) {
    const used = valuesUsedBy(node);
    const branches: Tree['branches'] = [];
    for (let place = used.length - 1; place >= 0; place--) {
      // A value must be made before any other mention of it is read.
      const isFirst = used.indexOf(used[place]) === place;
      const last = trees.at(-1);
      if (!isFirst || last?.node !== used[place] || used.slice(0, place).some((value) => holds(last, value))) continue;
      branches[place] = trees.pop();
    }
    trees.push({ node, branches });
  }
  return trees;
}

/** Whether the tree makes the value. */
const holds = ({ node, branches }: Tree, value: Node): boolean =>
  node === value || branches.some((branch) => branch && holds(branch, value));

/** Large integers are mostly masks, which compress better in hexadecimal. A float needs only its own digits. */
function spellLane(lane: Lane, scalar: ScalarKind): string {
  if (Object.is(lane, -0)) return '-0';
  if (isInteger(scalar)) return lane >= 0xffff ? `0x${lane.toString(16)}` : String(lane);
  const rounded = scalar === 'float' ? range(9).map((more) => Number(Number(lane).toPrecision(more + 1))) : [];
  return String(rounded.find((value) => Math.fround(value) === lane) ?? lane);
}

class RoutineWriter {
  readonly words: string[] = [];
  readonly #report: Report;
  readonly #variables: Variable[] = [];
  readonly #values: Node[] = [];
  #span: Span;

  constructor({ result, parameters, body, span }: Procedure, report: Report) {
    this.#report = report;
    this.#span = span;
    this.#type(result);
    for (const parameter of parameters) {
      const { direction = 'in', name } = parameter;
      this.words.push(...(direction === 'in' ? [] : [direction]), name);
      this.#type(parameter.type);
      this.#declare(parameter);
    }
    this.words.push(marks.end);
    this.#block(body);
  }

  #refuse(what: string): never {
    return this.#report.fail(this.#span, `a routine cannot use ${what}`);
  }

  #declare(variable: Variable): void {
    if (variable.qualifiers.precise) this.#refuse("'precise'");
    this.#variables.push(variable);
  }

  #type(type: Type): void {
    if (isNumeric(type)) {
      const size = { scalar: [], vector: [type.rows], matrix: [type.rows, type.columns] }[type.kind];
      this.words.push([type.scalar, ...size].join());
    } else if (type.kind === 'array') {
      this.words.push(marks.array + type.length);
      this.#type(type.element);
    } else if (type.kind === 'struct') {
      this.words.push(marks.struct + type.name);
      for (const field of type.fields) {
        this.words.push(field.name);
        this.#type(field.type);
      }
      this.words.push(marks.end);
    } else if (type === voidType) this.words.push(type.name);
    else this.#refuse(`a ${type.name}`);
  }

  #block(block: Block): void {
    for (const tree of treesOf(block)) this.#tree(tree);
    this.words.push(marks.end);
  }

  #tree({ node, branches }: Tree): void {
    const { words } = this;
    const pending = [...branches];
    const write = (word: string): void => {
      words.push(word);
      if (word[0] === marks.construct) this.#type(node.type);
      for (const argument of node.args) this.#operand(argument, pending);
    };
    this.#span = node.span;
    switch (node.kind) {
      case 'operation':
        write(marks.operation + node.data.operation.name);
        break;
      case 'load': {
        const [place] = node.args;
        const isLocal = place.kind === 'variable' && isOwnedByCall(place.data);
        if (isLocal) words.push(marks.read + this.#variables.indexOf(place.data));
        else write(marks.load);
        break;
      }
      case 'construct':
        write((node.type.kind === 'vector' ? marks.vector : marks.construct) + node.args.length);
        break;
      case 'extract':
        write(marks.extract + node.data);
        break;
      case 'swizzle':
        write(marks.swizzle + node.data.join(''));
        break;
      case 'call':
        write(marks.call + node.data.name);
        words.push(marks.end);
        break;
      default:
        this.#statement(node, write);
        return;
    }
    this.#values.push(node);
  }

  #statement(node: Node, write: (word: string) => void): void {
    const { words } = this;
    switch (node.kind) {
      case 'store':
        write(marks.store + (node.data?.join('') ?? ''));
        break;
      case 'declare':
        write((node.data.synthetic ? marks.temporary : marks.declare) + node.data.name);
        if (node.args.length === 0) {
          words.push(marks.end);
          this.#type(node.data.type);
        }
        this.#declare(node.data);
        break;
      case 'if':
        write(marks.if);
        this.#block(node.data.accept);
        this.#block(node.data.reject);
        break;
      case 'loop':
        write(marks.loop);
        this.#block(node.data.body);
        this.#block(node.data.step);
        break;
      case 'switch':
        write(marks.switch);
        for (const { values, isDefault, body } of node.data) {
          words.push([...values, ...(isDefault ? ['default'] : [])].join());
          this.#block(body);
        }
        words.push(marks.end);
        break;
      case 'break':
      case 'continue':
        write(marks.jump + node.kind);
        break;
      case 'return':
        write(marks.return);
        if (node.args.length === 0) words.push(marks.end);
        break;
      default:
        this.#refuse('textures, discard, barriers or atomic functions');
    }
  }

  /** `pending` has a place for each value that is still to be named. */
  #operand(node: Node, pending: Tree['branches']): void {
    const { words } = this;
    if (node.kind === 'constant') this.#constant(node);
    else if (node.kind === 'variable') this.#reference(node.data);
    else if (node.kind === 'access') {
      words.push(marks.access);
      for (const argument of node.args) this.#operand(argument, pending);
    } else {
      const branch = pending.shift();
      if (branch) this.#tree(branch);
      else words.push(marks.again + (this.#values.length - 1 - this.#values.lastIndexOf(node)));
    }
  }

  #reference(variable: Variable): void {
    const { name, synthetic, initializer } = variable;
    if (isOwnedByCall(variable)) this.words.push(marks.variable + this.#variables.indexOf(variable));
    else if (synthetic && initializer) {
      this.words.push(marks.table + name);
      this.#constant(initializer);
    } else this.#refuse(`the global variable '${name}'; only constants may be global`);
  }

  #constant(node: Node): void {
    if (node.kind === 'constant' && isScalarOrVector(node.type)) {
      const lanes = node.data.map((lane) => spellLane(lane, shapeOf(node).scalar));
      this.words.push(marks.constant + [shapeOf(node).scalar, ...lanes].join());
      return;
    }
    this.words.push(marks.construct + node.args.length);
    this.#type(node.type);
    for (const member of node.args) this.#constant(member);
    this.#values.push(node);
  }
}

export const writeRoutine = (procedure: Procedure, report: Report): string[] =>
  new RoutineWriter(procedure, report).words;
