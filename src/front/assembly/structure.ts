// Turns a list of instructions into a tree by their nesting, and notes what each construct writes.
// Labels on branches are ignored, since dumps often get them wrong.

import type { Report } from '../../ir/diagnostics.ts';
import type { Instruction, Register, RegisterProgram } from '../../ir/registers.ts';

const DEEPEST_NESTING = 200;

/** The lanes that some code may write, by the register's name. */
export type Writes = Map<string, { readonly register: Register; mask: number }>;

/** A run of statements, and the instruction that opens it, such as IF, ELSE or CASE. */
export interface ConstructPart {
  readonly opener: Instruction;
  readonly body: FlowStatement[];
}

export interface Construct {
  readonly parts: ConstructPart[];
  readonly writes: Writes;
  /** It holds a CAL, so it may write anything. */
  calls: boolean;
}

export type FlowStatement = Instruction | Construct;

export interface Structure {
  readonly main: FlowStatement[];
  /** By the position of their BGNSUB. */
  readonly subroutines: Map<number, ConstructPart>;
  readonly writes: Writes;
}

export const registerName = ({ file, buffer, index }: Register): string =>
  `${file}${buffer ? `[${buffer}]` : ''}[${index}]`;

const CLOSERS = new Map([
  ['IF', 'ENDIF'],
  ['UIF', 'ENDIF'],
  ['BGNLOOP', 'ENDLOOP'],
  ['SWITCH', 'ENDSWITCH'],
  ['BGNSUB', 'ENDSUB'],
]);

/** For an opcode that divides or ends a construct, those that it may follow. */
const FOLLOWS = new Map([
  ['ELSE', ['IF', 'UIF']],
  ['ENDIF', ['IF', 'UIF', 'ELSE']],
  ['ENDLOOP', ['BGNLOOP']],
  ['ENDSUB', ['BGNSUB']],
  ...['CASE', 'DEFAULT', 'ENDSWITCH'].map((opcode): [string, string[]] => [opcode, ['SWITCH', 'CASE', 'DEFAULT']]),
]);

/** For a jump, the constructs that it can leave. */
const JUMP_TARGETS = new Map([
  ['BRK', ['BGNLOOP', 'SWITCH']],
  ['CONT', ['BGNLOOP']],
]);

const openerOf = ({ parts }: Construct): Instruction => parts[0].opener;

/** The construct that a BRK or a CONT leaves. */
export const jumpTarget = (jump: string, enclosing: readonly Construct[]): Construct | undefined =>
  enclosing.findLast((construct) => JUMP_TARGETS.get(jump)?.includes(openerOf(construct).opcode));

function addWrite(writes: Writes, name: string, register: Register, mask: number): void {
  writes.set(name, { register, mask: mask | (writes.get(name)?.mask ?? 0) });
}

export function findStructure({ instructions }: RegisterProgram, report: Report): Structure {
  const structure: Structure = { main: [], subroutines: new Map(), writes: new Map() };
  const open: Construct[] = [];
  for (const [position, instruction] of instructions.entries()) {
    const { opcode, span, label = -1 } = instruction;
    const inner = open.at(-1);
    const part = inner?.parts.at(-1);
    const body = part?.body ?? structure.main;
    const follows = FOLLOWS.get(opcode);
    if (follows) {
      if (!inner || !part || !follows.includes(part.opener.opcode)) {
        const help = inner ? `${CLOSERS.get(openerOf(inner).opcode)} must come first` : 'remove it';
        return report.fail(span, `this ${opcode} has no ${follows[0]} to belong to; ${help}`);
      }
      if (!opcode.startsWith('END')) {
        inner.parts.push({ opener: instruction, body: [] });
        continue;
      }
      open.pop();
      const outer = open.at(-1);
      for (const [name, { register, mask }] of inner.writes)
        addWrite((outer ?? structure).writes, name, register, mask);
      if (outer) outer.calls ||= inner.calls;
    } else if (CLOSERS.has(opcode)) {
      const construct: Construct = { parts: [{ opener: instruction, body: [] }], writes: new Map(), calls: false };
      if (opcode !== 'BGNSUB') body.push(construct);
      else if (inner) report.fail(span, 'a subroutine cannot begin inside other code; move it after END');
      else structure.subroutines.set(position, construct.parts[0]);
      if (open.push(construct) > DEEPEST_NESTING)
        report.fail(span, `control flow is nested over ${DEEPEST_NESTING} deep; flatten it`);
    } else {
      if (JUMP_TARGETS.has(opcode) && !jumpTarget(opcode, open))
        report.fail(span, `this ${opcode} is in no ${JUMP_TARGETS.get(opcode)?.join(' or ')}; remove it`);
      if (opcode === 'CAL' && instructions[label]?.opcode !== 'BGNSUB')
        report.fail(span, "this CAL names no subroutine; end it with ':' and the position of a BGNSUB, counted from 0");
      if (opcode === 'CAL' && inner) inner.calls = true;
      for (const destination of instruction.destinations)
        addWrite((inner ?? structure).writes, registerName(destination), destination, destination.mask);
      body.push(instruction);
    }
  }
  for (const { opcode, span } of open.map(openerOf).reverse())
    report.fail(span, `this ${opcode} is never closed; add ${CLOSERS.get(opcode)}`);
  return structure;
}
