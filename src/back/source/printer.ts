// What GLSL and WGSL print alike: references, operators, assignments and the walk over statements, which finds the
// source's `else if`, `for` and `while` again. A subclass spells the rest, and takes IR that its language can say.

import type { Options } from '../../api/options.ts';
import type { Span } from '../../ir/diagnostics.ts';
import type { Block, Constant, If, Loop, Module, Node, NodeOf, Procedure, Switch } from '../../ir/module.ts';
import type { Lane } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { isExit, isRepeated } from '../../ir/queries.ts';
import type { ScalarKind } from '../../ir/scalars.ts';
import { isOperation, uniformLane } from '../../ir/simplify.ts';
import { isScalarOrVector, type StructType, type Type, vectorCount } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import type { Emitted } from '../../pipeline/parts.ts';
import { atom, binding, type Code, call, infix, laneNames, postfix, prefix } from './code.ts';
import type { Names } from './names.ts';
import { type InlineRule, Placement } from './placement.ts';
import { Writer } from './writer.ts';

export const OPERATORS = new Map(
  Object.entries({
    add: '+',
    subtract: '-',
    multiply: '*',
    matrixTimesVector: '*',
    vectorTimesMatrix: '*',
    matrixTimesMatrix: '*',
    divide: '/',
    remainder: '%',
    and: '&',
    or: '|',
    xor: '^',
    shiftLeft: '<<',
    shiftRight: '>>',
    less: '<',
    lessEqual: '<=',
    equal: '==',
    notEqual: '!=',
  }),
);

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
  readonly #temporaries = new Map<Node, Code>();
  readonly #stats = { instructions: 0, temporaries: 0, constants: 0 };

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
    this.names.procedure(this.placement.globalsOf(procedure), () => {
      for (const parameter of procedure.parameters) this.names.declare(parameter);
      this.out.gap();
      this.out.line(`${this.signature(procedure)} {`, procedure.span);
      this.body(procedure);
      this.out.line('}');
    });
  }

  protected body({ body }: Procedure): void {
    this.block(body);
  }

  /** The whole text: `head`, and then the procedures. */
  protected finish(head: Writer, options: Options): Emitted {
    head.append(this.out);
    const uniforms = this.module.variables.filter(({ storage }) => storage === 'uniform');
    const constants = uniforms.reduce((sum, { type }) => sum + vectorCount(type), 0);
    return { ...head.finish(options), stats: { ...this.#stats, constants } };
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
    return this.#temporaries.get(node) ?? this.expression(node);
  }

  protected codes(nodes: readonly Node[]): Code[] {
    return nodes.map(this.code, this);
  }

  /** The node's own computation. */
  protected expression(node: Node): Code {
    const { 0: first, 1: second } = node.args;
    switch (node.kind) {
      case 'constant':
        return this.constant(node);
      case 'variable':
        return atom(this.names.get(node.data));
      case 'access':
        if (second.kind === 'constant') return this.member(first, Number(second.data[0]));
        return postfix(this.code(first), `[${this.code(second).text}]`);
      case 'extract':
        return this.member(first, node.data);
      case 'load':
        return this.code(first);
      case 'swizzle':
        if (first.type.kind === 'vector') return postfix(this.code(first), `.${laneNames(node.data)}`);
        return call(this.typeName(node.type), [this.code(first)]);
      case 'construct':
        return call(this.typeName(node.type), this.codes(node.args));
      case 'call':
        return call(this.names.get(node.data), this.codes(node.args));
      case 'operation':
        return this.operation(node);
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
    return postfix(this.code(base), type.kind === 'vector' ? `.${laneNames([index])}` : `[${index}]`);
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
    const [source] = node.args;
    return source.type.kind === 'scalar' ? this.code(source) : this.member(source, node.data[0]);
  }

  /** A binary operator. With `mixes`, one vector operand may be written as the scalar that it repeats. */
  protected binary(node: Node, operator: string, mixes: boolean): Code {
    const { 0: x, 1: y } = node.args;
    if ((operator === '<' || operator === '<=') && looksSwapped(node))
      return infix(this.code(y), operator.replace('<', '>'), this.code(x));
    const isShift = operator === '<<' || operator === '>>';
    const right = mixes && (isShift || y.type === x.type) ? this.repeated(y) : undefined;
    const left = mixes && y.type === x.type && !right && !isShift ? this.repeated(x) : undefined;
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
    for (let index = 0; index < block.length; index++) {
      const { kind } = block[index];
      if (kind !== 'load' && kind !== 'swizzle' && kind !== 'extract') this.#stats.instructions++;
    }
    this.names.scope(() => {
      const statements = this.statementsOf(block);
      for (let index = 0; index < statements.length; index++) {
        const node = statements[index];
        const next = statements[index + 1];
        const opensLoop = node.kind === 'declare' && next?.kind === 'loop' && this.placement.endsWith(node.data, next);
        if (opensLoop && this.#fitsHeader(next)) this.#loop(statements[++index] as Loop, node);
        else this.statement(node);
      }
    });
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
    const { 0: first, 1: second } = node.args;
    switch (node.kind) {
      case 'store': {
        const target = this.code(first);
        return assignment(
          node.data ? postfix(target, `.${laneNames(node.data)}`) : target,
          this.code(second),
          second.type,
        );
      }
      case 'declare': {
        this.#stats.temporaries++;
        const initial = first && this.code(first);
        return this.declaration(this.names.declare(node.data), node.data.type, initial, node.data);
      }
      case 'return':
        return first ? `return ${this.code(first).text}` : 'return';
      case 'break':
      case 'continue':
      case 'discard':
        return node.kind;
    }
    const value = this.expression(node);
    if (!this.placement.isUsed(node)) return this.unused(value, node);
    this.#stats.temporaries++;
    const name = this.names.declare('t');
    this.#temporaries.set(node, atom(name));
    return this.declaration(name, node.type, value);
  }

  /** A call or an intrinsic that runs only for its effect. */
  protected unused(value: Code, _node: Node): string {
    return value.text;
  }

  #if(first: If): void {
    let opening = 'if';
    for (let node: If | undefined = first; node; opening = '} else if') {
      const { args, span, data }: If = node;
      const [accept, reject] = data.accept.length ? [data.accept, data.reject] : [data.reject, data.accept];
      const condition = accept === data.accept ? this.code(args[0]) : this.negation(args[0]);
      this.out.line(`${opening} (${condition.text}) {`, span);
      this.block(accept);
      const others = this.statementsOf(reject);
      node = others.length === 1 && others[0].kind === 'if' ? others[0] : undefined;
      if (node) this.#stats.instructions++;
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
    this.names.scope(() => {
      const start = counter ? this.simpleStatement(counter) : '';
      const first = body.find((node) => !this.placement.isInline(node));
      const exit = isExit(first) ? first : undefined;
      const test = exit ? this.continuation(exit).text : '';
      const steps = this.statementsOf(step).map((node) => this.simpleStatement(node));
      this.#stats.instructions += steps.length + 1;
      const header =
        start || steps.length || !exit ? `for (${start}; ${test}; ${steps.join(', ')})` : `while (${test})`;
      this.braced(header.replace(/; (?=[;)])/g, ';'), exit ? body.filter((node) => node !== exit) : body, span);
    });
  }
}

function assignment(target: Code, value: Code, type: Type): string {
  if (!value.parts) return `${target.text} = ${value.text}`;
  const { 0: left, 1: operator, 2: right } = value.parts;
  const isCompound = left.text === target.text && value.binds !== binding.compare && value.binds > binding.logical;
  if (!isCompound) return `${target.text} = ${value.text}`;
  const counts = type.kind === 'scalar' && value.binds === binding.sum && /^1[iu]?$/.test(right.text);
  return counts ? `${target.text}${operator}${operator}` : `${target.text} ${operator}= ${right.text}`;
}
