// The specification's behaviour analysis: the ways in which control can leave each statement, whatever its conditions say.

import type { Report } from '../../../ir/diagnostics.ts';
import type { BlockStatement, FunctionDeclaration, Statement } from '../parse/syntax.ts';

/** A behaviour is a set of these bits. */
export const NEXT = 1;
export const BREAK = 2;
export const CONTINUE = 4;
export const RETURN = 8;

/** Whether a loop's body with this behaviour can reach the `continuing` block. */
export const goesRound = (body: number): boolean => (body & (NEXT | CONTINUE)) !== 0;

export const afterSwitch = (clauses: number): number => (clauses & BREAK ? (clauses & ~BREAK) | NEXT : clauses);

export const afterLoop = (inside: number): number => (inside & RETURN) | (inside & BREAK ? NEXT : 0);

function behaviourOfBlock({ statements }: BlockStatement, report: Report): number {
  let behaviour = NEXT;
  for (let index = 0; index < statements.length; index++) {
    // A statement that is never reached must still be valid.
    const own = behaviourOf(statements[index], report);
    if (behaviour & NEXT) behaviour = (behaviour & ~NEXT) | own;
  }
  return behaviour;
}

function behaviourOf(statement: Statement, report: Report): number {
  switch (statement.kind) {
    case 'return':
      return RETURN;
    case 'break':
      return BREAK;
    case 'continue':
      return CONTINUE;
    case 'block':
      return behaviourOfBlock(statement, report);
    case 'if':
    case 'switch': {
      let behaviour = 0;
      for (const { body } of statement.clauses) behaviour |= behaviourOfBlock(body, report);
      if (statement.kind === 'switch') return afterSwitch(behaviour);
      return behaviour | (statement.otherwise ? behaviourOfBlock(statement.otherwise, report) : NEXT);
    }
    case 'for':
    case 'loop': {
      const body = behaviourOfBlock(statement.body, report);
      let hasTest = statement.kind === 'for' && statement.condition !== undefined;
      if (statement.kind === 'loop' && statement.continuing) {
        behaviourOfBlock(statement.continuing, report);
        hasTest = goesRound(body) && statement.breakIf !== undefined;
      }
      const behaviour = afterLoop(hasTest ? body | BREAK : body);
      if (!behaviour)
        report.error(statement, "this loop never ends; give it a 'break' or a 'return' that can be reached");
      return behaviour;
    }
    default:
      return NEXT;
  }
}

export function checkBehaviour(declaration: FunctionDeclaration, report: Report): void {
  if (behaviourOfBlock(declaration.body, report) & NEXT && declaration.result)
    report.error(
      declaration,
      `'${declaration.text}' can reach its end without returning a value; add a 'return' there`,
    );
}
