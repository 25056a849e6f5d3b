// Prints a module that has been reshaped for its dialect: the declarations, and the statements that are GLSL's own.

import { hasMovedOrigin } from '../../ir/conventions.ts';
import { packingOf } from '../../ir/layout.ts';
import { type Loop, type Module, type Node, type Procedure, type Switch, shapeOf } from '../../ir/module.ts';
import { isExit } from '../../ir/queries.ts';
import { contains, elementType, isTexture, type Qualifiers, type StructType, type Type } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { type Compilation, machineFor } from '../../pipeline/compilation.ts';
import type { Emitted } from '../../pipeline/parts.ts';
import { Summaries } from '../../transform/statement-effects.ts';
import { atom, type Code } from '../source/code.ts';
import type { Names } from '../source/names.ts';
import { Writer } from '../source/writer.ts';
import { dialectOf, has } from './dialect.ts';
import { dimensionsOf, ExpressionPrinter } from './expressions.ts';
import { inlineRule } from './inline-rule.ts';
import { predeclarations } from './predeclared.ts';
import { preludeOf } from './prelude.ts';
import { holdsArray } from './type-measures.ts';

const spaced = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' ');

function layout(...parts: (string | false | undefined)[]): string {
  const list = parts.filter(Boolean).join(', ');
  return list && `layout(${list})`;
}

const setting = (name: string, value: number | undefined): string | false =>
  value !== undefined && `${name} = ${value}`;

export class GlslPrinter extends ExpressionPrinter {
  protected readonly longestStep = Infinity;
  readonly #compilation: Compilation;
  readonly #summaries = new Summaries([]);

  constructor(module: Module, names: Names, compilation: Compilation) {
    const dialect = dialectOf(compilation);
    super(module, names, dialect, inlineRule(module, dialect, machineFor(module, compilation)));
    this.#compilation = compilation;
  }

  print(): Emitted {
    const { module, dialect } = this;
    const { options } = this.#compilation;
    const [head, structs, globals] = [new Writer(), new Writer(), new Writer()];
    this.#settings(globals);
    for (const variable of module.variables) this.#global(globals, variable);
    for (const procedure of module.procedures) this.procedure(procedure);
    for (const struct of this.structs) this.#members(structs, `struct ${this.names.get(struct)}`, struct, '');
    if (!options.exports && !preludeOf(options)) {
      head.line(`#version ${dialect.version}${dialect.es && dialect.version > 100 ? ' es' : ''}`);
    }
    for (const extension of this.extensions) head.line(`#extension GL_${extension} : enable`);
    if (dialect.es && !options.exports) for (const type of ['float', 'int']) head.line(`precision highp ${type};`);
    head.append(structs);
    head.append(globals);
    return this.finish(head, options);
  }

  /** A library cannot count on the default precision of the shader that it is pasted into. */
  #precision(type: Type, { precision }: Qualifiers = {}): string | undefined {
    const element = elementType(type);
    if (!this.dialect.es || !('scalar' in element) || element.scalar === 'bool') return undefined;
    const isImplied = 'rows' in element && !this.#compilation.options.exports;
    return isImplied && (precision ?? 'highp') === 'highp' ? undefined : (precision ?? 'highp');
  }

  #typed(name: string, type: Type, qualifiers?: Qualifiers): string {
    return spaced(this.#precision(type, qualifiers), this.typeName(elementType(type)), name + dimensionsOf(type));
  }

  /** As `#typed`, for what the shader itself may write: a local, a parameter, a private variable or a struct's field. */
  #typedOwn(name: string, type: Type, qualifiers?: Qualifiers): string {
    const mustBeHigh = this.dialect.misfoldsArrays && type.kind === 'array' && !isTexture(elementType(type));
    return this.#typed(name, type, mustBeHigh ? undefined : qualifiers);
  }

  /** A `const` scalar would be folded by the driver, which then rejects what is out of range. */
  #isTable(variable: Variable): boolean {
    const { type } = variable;
    if (type.kind !== 'array' || this.placement.isWritten(variable)) return false;
    return !(this.dialect.misfoldsArrays && holdsArray(elementType(type)));
  }

  #members(out: Writer, opening: string, struct: StructType, instance: string, block?: Variable): void {
    out.line(`${opening} {`, block?.span);
    struct.fields.forEach(({ type, qualifiers }, index) => {
      const isRowMajor = qualifiers.rowMajor ?? block?.qualifiers.rowMajor;
      const order = isRowMajor && contains(type, ({ kind }) => kind === 'matrix') && layout('row_major');
      const name = this.names.field(struct, index);
      const member = block ? this.#typed(name, type, qualifiers) : this.#typedOwn(name, type, qualifiers);
      out.line(`${spaced(block && order, ...(qualifiers.memory ?? []), member)};`);
    });
    out.line(`${spaced('}', instance)};`);
  }

  #settings(out: Writer): void {
    const { workgroupSize, earlyFragmentTests, views } = this.module.settings;
    const { conventions } = this.module;
    const sizes = workgroupSize?.map((size, axis) => setting(`local_size_${'xyz'[axis]}`, size)) ?? [];
    const inputs = layout(
      ...sizes,
      setting('num_views', views?.count),
      earlyFragmentTests && has(this.dialect, 'earlyFragmentTests') && 'early_fragment_tests',
    );
    const origin = layout(
      hasMovedOrigin(conventions) && 'origin_upper_left',
      conventions.pixelCenter === 'integer' && 'pixel_center_integer',
    );
    if (this.#compilation.options.exports) return;
    if (views) this.extensions.add('OVR_multiview2');
    if (inputs) out.line(`${inputs} in;`);
    if (origin) out.line(`${origin} in vec4 gl_FragCoord;`);
  }

  #global(out: Writer, variable: Variable): void {
    const { storage, type, qualifiers, initializer, block, span } = variable;
    const name = this.names.get(variable);
    const given = predeclarations(this.#compilation)[this.module.stage].get(variable);
    if (given?.extension) this.extensions.add(given.extension);
    if (given?.builtInName) this.#redeclare(out, variable, given.builtInName);
    if (given && !given.macro) return;
    const binding = has(this.dialect, 'bindings') && setting('binding', qualifiers.binding);
    const memory = qualifiers.memory ?? [];
    if (block && (storage === 'uniform' || storage === 'buffer')) {
      const struct = elementType(type) as StructType;
      const opening = spaced(layout(packingOf(variable), binding), ...memory, storage, this.names.get(struct));
      this.#members(out, opening, struct, block.hasInstanceName ? name + dimensionsOf(type) : '', variable);
      return;
    }
    let text = storage === 'private' ? this.#typedOwn(name, type, qualifiers) : this.#typed(name, type, qualifiers);
    if (storage === 'uniform') text = spaced(layout(qualifiers.format, binding), ...memory, storage, text);
    else if (storage === 'shared') text = spaced(storage, text);
    else if (storage !== 'private') text = spaced(this.#portQualifiers(variable), text);
    else if (initializer) text = spaced(this.#isTable(variable) && 'const', text, '=', this.initializer(initializer));
    if (given) out.line(`#ifndef ${given.macro}`);
    out.line(`${text};`, span);
    if (given) out.line('#endif');
    // Before GLSL 4.20, `invariant` cannot stand beside a colour's layout.
    if (qualifiers.invariant && storage === 'output' && this.module.stage === 'fragment')
      out.line(`invariant ${name};`, span);
  }

  #redeclare(out: Writer, { type, storage, qualifiers, span }: Variable, name: string): void {
    if (this.#compilation.options.exports) return;
    if (type.kind === 'array') out.line(`${storage === 'input' ? 'in' : 'out'} ${this.#typed(name, type)};`, span);
    if (qualifiers.invariant && storage === 'output') out.line(`invariant ${name};`, span);
  }

  #portQualifiers({ storage, qualifiers }: Variable): string {
    const { dialect } = this;
    const { invariant, interpolation, sampling, location, index } = qualifiers;
    const isVertex = this.module.stage === 'vertex';
    const direction = storage === 'input' ? 'in' : 'out';
    if (isVertex === (storage === 'input')) {
      if (!has(dialect, 'inAndOut')) return 'attribute';
      return spaced(layout(setting('location', location), !!index && setting('index', index)), direction);
    }
    // ES 3 forbids an invariant input, and the other versions want it in both stages.
    const isInvariant = invariant && (isVertex || !dialect.es || !has(dialect, 'inAndOut'));
    return spaced(
      isInvariant && 'invariant',
      interpolation,
      sampling,
      has(dialect, 'inAndOut') ? direction : 'varying',
    );
  }

  protected override member(base: Node, index: number): Code {
    const isOpen = base.kind === 'variable' && base.data.block?.hasInstanceName === false;
    return isOpen ? atom(this.names.field(base.type as StructType, index)) : super.member(base, index);
  }

  protected declaration(name: string, type: Type, initial: Code | undefined, local?: Variable): string {
    return this.#typedOwn(name, type, local?.qualifiers) + (initial ? ` = ${initial.text}` : '');
  }

  protected signature(procedure: Procedure): string {
    const { parameters, result, resultQualifiers } = procedure;
    const parameter = (variable: Variable): string => {
      const { direction, qualifiers, type } = variable;
      const typed = this.#typedOwn(this.names.get(variable), type, qualifiers);
      return spaced(direction !== 'in' && direction, ...(qualifiers.memory ?? []), typed);
    };
    const head = spaced(this.#precision(result, resultQualifiers), this.typeName(result), this.names.get(procedure));
    return `${head}(${parameters.map(parameter).join(', ')})`;
  }

  protected generalLoop({ data: { body, step }, span }: Loop): void {
    const { out } = this;
    const steps = this.statementsOf(step);
    const [exit] = steps;
    if (steps.length === 1 && (exit.kind === 'break' || isExit(exit))) {
      this.braced('do', body, span, `} while (${exit.kind === 'if' ? this.continuation(exit).text : 'false'});`);
    } else if (!this.#summaries.ofBlock(body).continue) this.braced('for (;;)', [...body, ...step], span);
    else {
      // `continue` goes to the top, so that is where the step must stand.
      const scope = this.names.startScope();
      const again = this.names.declare('again');
      out.line(`for (bool ${again} = false;; ${again} = true) {`, span);
      this.braced(`if (${again})`, step, span);
      this.block(body);
      out.line('}');
      this.names.endScope(scope);
    }
  }

  protected switch({ args: [selector], data: cases, span }: Switch): void {
    const { out } = this;
    out.line(`switch (${this.code(selector).text}) {`, span);
    for (const branch of cases) {
      const labels = branch.values.map((value) => `case ${this.literal(shapeOf(selector).scalar, value).text}:`);
      this.braced(spaced(...labels, branch.isDefault && 'default:'), branch.body, span);
    }
    // Drivers reject a last label that has no statement after it.
    if (!cases.at(-1)?.body.length) out.line('break;');
    out.line('}');
  }
}
