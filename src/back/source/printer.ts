// What GLSL and WGSL print alike: references, operators, assignments and the walk over statements, which finds the
// source's `else if`, `for` and `while` again. A subclass spells the rest, and takes IR that its language can say.

import type { Options } from '../../api/options.ts';
import { Builder } from '../../ir/builder.ts';
import type { Span } from '../../ir/diagnostics.ts';
import type { Block, Constant, If, Loop, Module, Node, NodeOf, Procedure, Switch } from '../../ir/module.ts';
import type { Lane, Operation } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { alwaysReturns, isExit, isRepeated } from '../../ir/queries.ts';
import type { ScalarKind } from '../../ir/scalars.ts';
import { isOperation, uniformLane } from '../../ir/simplify.ts';
import { isScalarOrVector, type StructType, type Type, vectorCount } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import type { Emitted } from '../../pipeline/parts.ts';
import { atom, binding, type Code, call, infix, isShift, laneNames, type Operator, postfix, prefix } from './code.ts';
import type { Names } from './names.ts';
import { type InlineRule, Placement } from './placement.ts';
import { Writer } from './writer.ts';

export const OPERATORS = new Map<Operation, Operator>([
  [op.add, '+'],
  [op.subtract, '-'],
  [op.multiply, '*'],
  [op.matrixTimesVector, '*'],
  [op.vectorTimesMatrix, '*'],
  [op.matrixTimesMatrix, '*'],
  [op.divide, '/'],
  [op.remainder, '%'],
  [op.and, '&'],
  [op.or, '|'],
  [op.xor, '^'],
  [op.shiftLeft, '<<'],
  [op.shiftRight, '>>'],
  [op.less, '<'],
  [op.lessEqual, '<='],
  [op.equal, '=='],
  [op.notEqual, '!='],
]);

/** What a bitwise operator is between two single bools. */
export const logicalOperator = (operator: Operator): Operator =>
  operator === '&' ? '&&' : operator === '|' ? '||' : operator === '^' ? '!=' : operator;

/** Whether a comparison was most likely written with `>` or `>=`, which swap their operands. */
export const looksSwapped = ({ args: [left, right] }: Node): boolean =>
  right.kind !== 'constant' && (left.kind === 'constant' || left.id > right.id);

export abstract class Printer {
  protected readonly module: Module;
  protected readonly names: Names;
  protected readonly placement: Placement;
  /** The procedures. */
  protected readonly out = new Writer();
  /** The structs that `structName` has met so far, each after those inside it. */
  protected readonly structs = new Set<StructType>();
  /** How many statements the third part of a `for` can hold. */
  protected abstract readonly longestStep: number;
  // Both for the procedure being printed.
  readonly #temporaries = new Map<Node, Code>();
  readonly #variables = new Map<Variable, Code>();
  protected readonly stats = { instructions: 0, temporaries: 0, constants: 0, inlined: 0 };
  /** The instructions and the calls of each procedure printed so far. */
  readonly #sizes = new Map<Procedure, { instructions: number; calls: ReadonlySet<NodeOf<'call'>> }>();
  #calls = new Set<NodeOf<'call'>>();

  constructor(module: Module, names: Names, rule?: InlineRule) {
    this.module = module;
    this.names = names;
    this.placement = new Placement(module, rule);
  }

  protected abstract typeName(type: Type): string;
  protected abstract literal(scalar: ScalarKind, lane: Lane): Code;
  protected abstract operation(node: NodeOf<'operation'>): Code;
  protected abstract texture(node: NodeOf<'texture'>): Code;
  protected abstract intrinsic(node: NodeOf<'intrinsic'>): Code;
  /** Without the semicolon. `local` is absent for a temporary, which never changes. No `initial` means zero. */
  protected abstract declaration(name: string, type: Type, initial: Code | undefined, local?: Variable): string;
  /** Up to the opening brace. The parameters have their names. */
  protected abstract signature(procedure: Procedure): string;
  /** A loop whose step does not fit in a `for`. */
  protected abstract generalLoop(node: Loop): void;
  protected abstract switch(node: Switch): void;

  protected procedure(procedure: Procedure): void {
    const { names, out } = this;
    const { parameters } = procedure;
    names.startProcedure(this.namedBy(procedure));
    for (let index = 0; index < parameters.length; index++) names.declare(parameters[index]);
    out.gap();
    out.line(`${this.signature(procedure)} {`, procedure.span);
    const before = this.stats.instructions;
    this.#calls = new Set();
    this.body(procedure);
    this.#sizes.set(procedure, { instructions: this.stats.instructions - before, calls: this.#calls });
    out.line('}');
    names.endScope(0);
    this.#temporaries.clear();
    this.#variables.clear();
  }

  /** The globals and the procedures that a procedure's text names, and that its locals must not hide. */
  protected namedBy(procedure: Procedure): ReadonlySet<Variable | Procedure> {
    return this.placement.globalsOf(procedure);
  }

  /** Both languages want a result on every path, even after a `discard` or a loop that never ends. */
  protected body({ body, result }: Procedure): void {
    this.block(body);
    if (result.kind === 'void' || alwaysReturns(body)) return;
    this.out.line(`return ${this.code(new Builder().zero(result)).text};`);
  }

  /** The whole text: `head`, and then the procedures. */
  protected finish(head: Writer, options: Options): Emitted {
    head.append(this.out);
    const { stats } = this;
    for (const { storage, type } of this.module.variables)
      if (storage === 'uniform') stats.constants += vectorCount(type);
    stats.inlined = this.#largestInlined();
    const { code, map } = head.finish(options);
    return map ? { code, map, stats } : { code, stats };
  }

  #largestInlined(): number {
    const inlined = new Map<Procedure, number>();
    for (const procedure of this.module.procedures) {
      const own = this.#sizes.get(procedure);
      let size = own?.instructions ?? 0;
      for (const { data } of own?.calls ?? []) size += inlined.get(data) ?? 0;
      inlined.set(procedure, size);
    }
    return Math.max(0, ...inlined.values());
  }

  protected structName(struct: StructType): string {
    if (!this.structs.has(struct)) {
      for (const { type } of struct.fields) this.typeName(type);
      this.structs.add(struct);
    }
    return this.names.get(struct);
  }

  /** An argument: a constant, a reference, a temporary or an expression. */
  protected code(node: Node): Code {
    if (node.kind === 'variable') return this.#variables.get(node.data) ?? this.#firstMention(node.data);
    if (node.kind === 'constant') return this.constant(node);
    return this.#temporaries.get(node) ?? this.expression(node);
  }

  protected codes(nodes: readonly Node[]): Code[] {
    return nodes.map(this.code, this);
  }

  #firstMention(variable: Variable): Code {
    const code = this.variable(variable);
    this.#variables.set(variable, code);
    return code;
  }

  /** How the procedure being printed names the variable. It is asked once in each procedure. */
  protected variable(variable: Variable): Code {
    return atom(this.names.get(variable));
  }

  protected call({ data, args }: NodeOf<'call'>): Code {
    return call(this.names.get(data), this.codes(args));
  }

  /** The node's own computation. */
  protected expression(node: Node): Code {
    const first = node.args[0];
    switch (node.kind) {
      case 'load':
        return this.code(first);
      case 'operation':
        return this.operation(node);
      case 'access': {
        const index = node.args[1];
        if (index.kind === 'constant') return this.member(first, Number(index.data[0]));
        return postfix(this.code(first), `[${this.code(index).text}]`);
      }
      case 'extract':
        return this.member(first, node.data);
      case 'swizzle':
        if (first.type.kind === 'vector') return postfix(this.code(first), `.${laneNames(node.data)}`);
        return call(this.typeName(node.type), [this.code(first)]);
      case 'construct':
        return call(this.typeName(node.type), this.codes(node.args));
      case 'call':
        this.#calls.add(node);
        return this.call(node);
      case 'texture':
        return this.texture(node);
      case 'intrinsic':
        return this.intrinsic(node);
      default:
        throw new Error(`a ${node.kind} has no value`);
    }
  }

  protected member(base: Node, index: number): Code {
    const { type } = base;
    if (type.kind === 'struct') return postfix(this.code(base), `.${this.names.field(type, index)}`);
    return postfix(this.code(base), type.kind === 'vector' ? `.${'xyzw'[index]}` : `[${index}]`);
  }

  protected constant(node: Constant): Code {
    const { type, data } = node;
    if (!isScalarOrVector(type)) return call(this.typeName(type), this.codes(node.args));
    if (type.rows === 1) return this.literal(type.scalar, data[0]);
    const lanes = (uniformLane(node) === undefined ? data : [data[0]]).map((lane) => this.literal(type.scalar, lane));
    return call(this.typeName(type), lanes);
  }

  /** The scalar that a vector repeats in every lane, if it does. */
  protected repeated(node: Node): Code | undefined {
    if (node.type.kind !== 'vector' || !isRepeated(node) || this.#temporaries.has(node)) return undefined;
    if (node.kind !== 'swizzle') return this.literal(node.type.scalar, uniformLane(node) as Lane);
    const source = node.args[0];
    return source.type.kind === 'scalar' ? this.code(source) : this.member(source, node.data[0]);
  }

  /** A binary operator. With `mixes`, one vector operand may be written as the scalar that it repeats. */
  protected binary(node: Node, operator: Operator, mixes: boolean): Code {
    const { 0: x, 1: y } = node.args;
    if ((operator === '<' || operator === '<=') && looksSwapped(node))
      return infix(this.code(y), operator === '<' ? '>' : '>=', this.code(x));
    if (!mixes || x.type.kind !== 'vector') return infix(this.code(x), operator, this.code(y));
    const right = y.type === x.type || isShift(operator) ? this.repeated(y) : undefined;
    const left = y.type === x.type && !right && !isShift(operator) ? this.repeated(x) : undefined;
    return infix(left ?? this.code(x), operator, right ?? this.code(y));
  }

  protected negation(condition: Node): Code {
    const undoes = isOperation(condition, op.not) && !this.#temporaries.has(condition);
    return undoes ? this.code(condition.args[0]) : prefix('!', this.code(condition));
  }

  /** When a loop goes on past an exit. */
  protected continuation({ args: [condition], data }: If): Code {
    return data.accept.length ? this.negation(condition) : this.code(condition);
  }

  /** The nodes of a block that print as statements. */
  protected statementsOf(block: Block): Node[] {
    return block.filter((node) => !this.placement.isInline(node));
  }

  protected block(block: Block): void {
    const { placement, names } = this;
    const scope = names.startScope();
    // A declaration waits for the next statement, which may be a loop that takes it into its header.
    let waiting: NodeOf<'declare'> | undefined;
    for (let index = 0; index < block.length; index++) {
      const node = block[index];
      const { kind } = node;
      if (kind !== 'load' && kind !== 'swizzle' && kind !== 'extract' && placement.isPrinted(node))
        this.stats.instructions++;
      if (placement.isInline(node)) continue;
      if (waiting && kind === 'loop' && placement.endsWith(waiting.data, node) && this.#fitsHeader(node))
        this.#loop(node, waiting);
      else {
        if (waiting) this.statement(waiting);
        if (kind !== 'declare') this.statement(node);
      }
      waiting = kind === 'declare' ? node : undefined;
    }
    if (waiting) this.statement(waiting);
    names.endScope(scope);
  }

  /** A block between braces, after `opening`. */
  protected braced(opening: string, block: Block, span: Span, closing = '}'): void {
    this.out.line(`${opening} {`, span);
    this.block(block);
    this.out.line(closing);
  }

  protected statement(node: Node): void {
    if (node.kind === 'if') this.#if(node);
    else if (node.kind === 'switch') this.switch(node);
    else if (node.kind !== 'loop') this.out.line(`${this.simpleStatement(node)};`, node.span);
    else if (this.#fitsHeader(node)) this.#loop(node);
    else this.generalLoop(node);
  }

  /** A statement with no block, less its semicolon. */
  protected simpleStatement(node: Node): string {
    const first = node.args[0];
    switch (node.kind) {
      case 'store': {
        const second = node.args[1];
        const target = this.code(first);
        return assignment(
          node.data ? postfix(target, `.${laneNames(node.data)}`) : target,
          this.code(second),
          second.type,
        );
      }
      case 'declare': {
        this.stats.temporaries++;
        const initial = first && this.code(first);
        return this.declaration(this.names.declare(node.data), node.data.type, initial, node.data);
      }
      case 'return':
        return first ? `return ${this.code(first).text}` : this.emptyReturn();
      case 'break':
      case 'continue':
      case 'discard':
        return node.kind;
    }
    const value = this.expression(node);
    if (!this.placement.hasTemporary(node)) return this.unused(value, node);
    this.stats.temporaries++;
    const name = this.names.declare('t');
    this.#temporaries.set(node, atom(name));
    return this.declaration(name, node.type, value);
  }

  protected emptyReturn(): string {
    return 'return';
  }

  /** A call or an intrinsic that runs only for its effect. */
  protected unused(value: Code, _node: Node): string {
    return value.text;
  }

  #if(first: If): void {
    let opening = 'if';
    for (let node: If | undefined = first; node; opening = '} else if') {
      const { args, span, data }: If = node;
      const accept = data.accept.length ? data.accept : data.reject;
      const reject: Block = data.accept.length ? data.reject : data.accept;
      const condition = accept === data.accept ? this.code(args[0]) : this.negation(args[0]);
      this.out.line(`${opening} (${condition.text}) {`, span);
      this.block(accept);
      const others: Block = reject.length ? this.statementsOf(reject) : reject;
      node = others.length === 1 && others[0].kind === 'if' ? others[0] : undefined;
      if (node) this.stats.instructions++;
      else if (others.length) {
        this.out.line('} else {');
        this.block(reject);
      }
    }
    this.out.line('}');
  }

  #fitsHeader({ data }: Loop): boolean {
    const steps = this.statementsOf(data.step);
    // WebGL 2 takes neither arrays nor `void` beside a comma.
    const fits = ({ kind, args }: Node): boolean =>
      kind === 'store' ? isScalarOrVector(args[0].type) : kind === 'call' && steps.length === 1;
    return steps.length <= this.longestStep && steps.every(fits);
  }

  #loop({ data: { body, step }, span }: Loop, counter?: Node): void {
    const scope = this.names.startScope();
    const start = counter ? this.simpleStatement(counter) : '';
    const first = body.find((node) => !this.placement.isInline(node));
    const exit = isExit(first) ? first : undefined;
    const test = exit ? this.continuation(exit).text : '';
    const steps = this.statementsOf(step).map((node) => this.simpleStatement(node));
    this.stats.instructions += steps.length + 1;
    const advance = steps.join(', ');
    const header =
      start || advance || !exit
        ? `for (${start};${test && ` ${test}`};${advance && ` ${advance}`})`
        : `while (${test})`;
    this.braced(header, exit ? body.filter((node) => node !== exit) : body, span);
    this.names.endScope(scope);
  }
}

function assignment({ text: target }: Code, { text, binds, operator, left, right }: Code, type: Type): string {
  if (left !== target || binds === binding.compare || binds === binding.logical) return `${target} = ${text}`;
  const counts = type.kind === 'scalar' && binds === binding.sum && (right === '1' || right === '1u');
  return counts ? `${target}${operator}${operator}` : `${target} ${operator}= ${right}`;
}
