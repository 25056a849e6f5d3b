// The statements that WGSL spells in its own way, and what else its two printers share.

import type { Loop, Node, NodeOf, Procedure, Switch } from '../../ir/module.ts';
import { shapeOf } from '../../ir/module.ts';
import { isExit, withoutFinalBreak } from '../../ir/queries.ts';
import type { Type } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import type { Code } from '../source/code.ts';
import type { Writer } from '../source/writer.ts';
import { isPointer, WgslExpressionPrinter } from './expressions.ts';

export abstract class WgslStatementPrinter extends WgslExpressionPrinter {
  protected readonly longestStep = 1;

  /** The name of a type in memory, whose integers may be atomic. */
  protected storedTypeName(type: Type, isAtomic: boolean | undefined): string {
    const name = this.typeName(type);
    return isAtomic ? name.replace(/[iu]32/, 'atomic<$&>') : name;
  }

  /** Adds the functions that the printed expressions call. */
  protected helpers(out: Writer): void {
    if (!this.fromBits) return;
    out.gap();
    out.line(`fn ${this.fromBits}(bits: u32) -> f32 { return bitcast<f32>(bits); }`);
  }

  /** WGSL rejects a bare call of most built-in functions that give a result. */
  protected override unused(value: Code, { kind, type }: Node): string {
    return kind === 'call' || type.kind === 'void' ? value.text : `_ = ${value.text}`;
  }

  protected declaration(name: string, type: Type, initial: Code | undefined, local?: Variable): string {
    return initial ? `${local ? 'var' : 'let'} ${name} = ${initial.text}` : `var ${name}: ${this.typeName(type)}`;
  }

  protected override body(procedure: Procedure): void {
    const { names, out, stats } = this;
    const { parameters, span } = procedure;
    // WGSL's parameters are values, so one that is written goes on as a local.
    for (const parameter of parameters) {
      if (isPointer(parameter) || !this.placement.isWritten(parameter)) continue;
      const given = names.get(parameter);
      out.line(`var ${names.declare(parameter, true)} = ${given};`, span);
      stats.instructions++;
      stats.temporaries++;
    }
    super.body(procedure);
  }

  protected generalLoop({ data: { body, step }, span }: Loop): void {
    const last = step.at(-1);
    const exit = isExit(last) || last?.kind === 'break' ? last : undefined;
    this.out.line('loop {', span);
    // The step is inside the body's scope, so it must not declare the body's names again.
    const scope = this.names.startScope();
    for (const node of this.statementsOf(body)) this.statement(node);
    this.out.line('continuing {');
    this.block(exit ? step.slice(0, -1) : step);
    if (exit) this.out.line(`break if ${exit.kind === 'if' ? this.#leaving(exit) : 'true'};`, exit.span);
    this.out.line('}');
    this.names.endScope(scope);
    this.out.line('}');
  }

  #leaving({ args: [condition], data }: NodeOf<'if'>): string {
    return (data.accept.length ? this.code(condition) : this.negation(condition)).text;
  }

  protected switch({ args: [selector], data: cases, span }: Switch): void {
    const { scalar } = shapeOf(selector);
    this.out.line(`switch (${this.code(selector).text}) {`, span);
    for (const { values, isDefault, body } of cases) {
      const labels = values.map((value) => this.literal(scalar, scalar === 'uint' ? value >>> 0 : value | 0).text);
      this.braced(isDefault ? 'default:' : `case ${labels.join(', ')}:`, withoutFinalBreak(body), span);
    }
    this.out.line('}');
  }
}
