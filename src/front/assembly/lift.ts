// Takes a register program whose instructions have the operands that their opcodes call for, and gives a module.
//
// Registers have no type, so the program is first lifted as if every variable held floats. That shows which variables
// carry bits to an integer opcode; if any does, the program is lifted again with ints in those.

import { Builder } from '../../ir/builder.ts';
import type { Report } from '../../ir/diagnostics.ts';
import type { Block, Case, Module, ModuleDraft, Node, Procedure } from '../../ir/module.ts';
import type { Instruction, RegisterProgram } from '../../ir/registers.ts';
import type { ScalarKind } from '../../ir/scalars.ts';
import { voidType } from '../../ir/types.ts';
import type { Mutable } from '../../support/mutable.ts';
import type { AssemblyDialect } from './assembly-dialect.ts';
import { Declarations } from './declared-registers.ts';
import type { BitFlow } from './lane-values.ts';
import { compute } from './lift-arithmetic.ts';
import type { LiftContext } from './lift-context.ts';
import { RegisterValues } from './register-values.ts';
import { type HoldsBits, RegisterVariables } from './register-variables.ts';
import {
  type Construct,
  type ConstructPart,
  type FlowStatement,
  findStructure,
  jumpTarget,
  type Structure,
} from './structure.ts';

/** Counts each register that a construct writes, once for each way into it or out of it. */
const MOST_VISITS = 500_000;

/** Lifts the control flow of one procedure. */
class Flow {
  readonly #context: LiftContext;
  readonly #structure: Structure;
  readonly #subroutines: ReadonlyMap<number, Procedure>;
  readonly #isMain: boolean;
  readonly #enclosing: Construct[] = [];

  constructor(
    context: LiftContext,
    structure: Structure,
    subroutines: ReadonlyMap<number, Procedure>,
    isMain: boolean,
  ) {
    this.#context = context;
    this.#structure = structure;
    this.#subroutines = subroutines;
    this.#isMain = isMain;
  }

  run(statements: readonly FlowStatement[]): void {
    for (const statement of statements) {
      if ('parts' in statement) this.#construct(statement);
      else this.#instruction(statement);
    }
  }

  leave(): void {
    const { registers } = this.#context;
    if (this.#isMain) registers.finish(this.#structure.writes);
    else registers.save(this.#structure.writes);
  }

  #writesOf(construct: Construct): Construct['writes'] {
    return (construct.calls ? this.#structure : construct).writes;
  }

  #instruction(instruction: Instruction): void {
    const { b, registers, program, report } = this.#context;
    const { opcode, span, label = 0 } = instruction;
    b.span = span;
    if (program.stage !== 'fragment' && /^(KILL|DEMOTE|DD[XY])/.test(opcode))
      report.fail(span, `only a fragment shader can use ${opcode}; remove it`);
    if (instruction.destinations.length) compute(this.#context, instruction);
    else if (opcode === 'KILL' || opcode === 'DEMOTE') b.jump('discard');
    else if (opcode === 'KILL_IF') b.if(this.#isAnyNegative(instruction), () => b.jump('discard'));
    else if (opcode === 'BRK' || opcode === 'CONT') {
      registers.save(this.#writesOf(jumpTarget(opcode, this.#enclosing) as Construct));
      b.jump(opcode === 'BRK' ? 'break' : 'continue');
    } else if (opcode === 'RET') {
      this.leave();
      b.return();
    } else if (opcode === 'CAL') {
      registers.save(this.#structure.writes);
      b.call(this.#subroutines.get(label) as Procedure, []);
      registers.forget(this.#structure.writes);
    }
  }

  #isAnyNegative({ sources: [source] }: Instruction): Node {
    const { b, registers } = this.#context;
    const picks = source.swizzle.map((pick, lane) => pick + 8 * ((source.negate >> lane) & 1));
    const distinct = [...new Set(picks)].map((pick) => picks.indexOf(pick));
    const tests = b.less(registers.value(registers.operand(source, distinct, 'float'), 'float'), 0);
    return distinct.length > 1 ? b.any(tests) : tests;
  }

  /** The x of an instruction's source. */
  #scalar({ sources: [source], span }: Instruction, kind: ScalarKind): Node {
    const { b, registers } = this.#context;
    b.span = span;
    return registers.value(registers.operand(source, [0], kind === 'bool' ? 'int' : kind), kind);
  }

  #construct(construct: Construct): void {
    const { b, registers } = this.#context;
    const { parts } = construct;
    const [{ opener }] = parts;
    const { opcode, span } = opener;
    const writes = this.#writesOf(construct);
    const isBranch = opcode === 'IF' || opcode === 'UIF';
    const kind = opcode === 'IF' ? 'float' : isBranch ? 'bool' : 'int';
    const tested = opcode === 'BGNLOOP' ? undefined : this.#scalar(opener, kind);
    const subject = (opcode === 'IF' ? b.notEqual(tested as Node, 0) : tested) as Node;
    if (isBranch && subject.kind === 'constant') {
      this.run(parts[subject.data[0] ? 0 : 1]?.body ?? []);
      return;
    }
    const cases = opcode === 'SWITCH' ? this.#labels(parts.slice(1)) : [];
    const restore = registers.checkpoint(writes);
    this.#enclosing.push(construct);
    const [first, ...others] = parts.map(({ body }): Block => {
      // A turn of a loop can follow another turn, and a case another case.
      if (!isBranch) registers.forget(writes);
      const block = b.block(() => {
        this.run(body);
        registers.save(writes);
      });
      restore();
      return block;
    });
    this.#enclosing.pop();
    registers.forget(writes);
    b.span = span;
    if (isBranch) b.branch(subject, first, others[0]);
    else if (opcode === 'BGNLOOP') b.loop(first);
    else b.switch(subject, joinEmptyCases(cases.map((labels, place) => ({ ...labels, body: others[place] }))));
  }

  #labels(parts: readonly ConstructPart[]): Omit<Case, 'body'>[] {
    const { report } = this.#context;
    const seen = new Set<number | undefined>();
    return parts.map(({ opener }) => {
      const label = opener.opcode === 'CASE' ? this.#scalar(opener, 'int') : undefined;
      if (label && label.kind !== 'constant') return report.fail(opener.span, 'a CASE must name an immediate');
      const values = (label?.data ?? []) as number[];
      if (seen.has(values[0])) report.fail(opener.span, `the SWITCH has this ${opener.opcode} already; remove one`);
      seen.add(values[0]);
      return { values, isDefault: !label };
    });
  }
}

/** Labels with nothing between them are one case. */
function joinEmptyCases(cases: readonly Case[]): Case[] {
  const joined: Case[] = [];
  for (const { values, isDefault, body } of cases) {
    const empty = joined.at(-1)?.body.length === 0 ? joined.pop() : undefined;
    joined.push({ values: [...(empty?.values ?? []), ...values], isDefault: isDefault || !!empty?.isDefault, body });
  }
  return joined;
}

export function lift(program: RegisterProgram, language: AssemblyDialect, report: Report): Module {
  const { stage, properties, span } = program;
  const structure = findStructure(program, report);
  const declarations = new Declarations(program, report);
  const settings = {
    ...language.settings,
    precise: program.instructions.find(({ precise }) => precise)?.span,
  };
  const original = language.keepsRegisters ? program : undefined;

  const attempt = (holdsBits: HoldsBits): [Module, BitFlow] => {
    const b = new Builder();
    const module: ModuleDraft = {
      stage,
      settings,
      conventions: language.conventions,
      variables: [],
      procedures: [],
      entries: [],
      span,
    };
    const variables = new RegisterVariables(b, module, program, declarations, language, holdsBits);
    const shared = { b, program, language, report, declarations, variables, samplers: new Map<number, Node>() };
    let spent = 0;
    const spend = (visits: number): void => {
      spent += visits;
      if (spent <= MOST_VISITS) return;
      const need = `following the registers through branches and calls takes over ${MOST_VISITS} steps`;
      report.fail(b.span, `${need}; use fewer of either`);
    };
    const declare = (name: string, at = span): Procedure => ({
      name,
      parameters: [],
      result: voidType,
      body: [],
      span: at,
    });
    const subroutines = new Map<number, Procedure>();
    for (const [label, { opener }] of structure.subroutines)
      subroutines.set(label, declare(`sub${label}`, opener.span));
    const main = declare('main');
    const define = (procedure: Procedure, statements: readonly FlowStatement[]): void => {
      const isMain = procedure === main;
      const registers = new RegisterValues(b, declarations, variables, isMain, spend);
      const flow = new Flow({ ...shared, registers }, structure, subroutines, isMain);
      const draft: Mutable<Procedure> = procedure;
      draft.body = b.body(() => {
        b.span = procedure.span;
        if (isMain) variables.begin();
        flow.run(statements);
        flow.leave();
      });
      module.procedures.unshift(procedure);
    };
    define(main, structure.main);
    for (const [label, { body }] of structure.subroutines) define(subroutines.get(label) as Procedure, body);
    return [{ ...module, assembly: { registers: variables.registers, properties, original } }, variables.flow];
  };

  const [module, flow] = attempt(() => false);
  const carriers = flow.settle();
  // An output that keeps its register may be an integer's for all that is known, and casts cost nothing there.
  const keepsAllBits = language.keepsRegisters && flow.storesBits;
  if (carriers.size === 0 && !keepsAllBits) return module;
  return attempt((key, file) => carriers.has(key) || (!!keepsAllBits && (file === 'TEMP' || file === 'OUT')))[0];
}
