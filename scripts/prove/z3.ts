// Z3, on SMT-LIB text. The text is parsed on this thread: `eval_smtlib2_string` hands another thread a string on the
// stack, which is sometimes overwritten before it is read.

import { init, Z3_lbool } from 'z3-solver';

/** The values of the integers in a solution, by name. */
export type Answer = ReadonlyMap<string, bigint> | 'impossible' | 'unknown';

const ASSIGNMENT = /(\w+) -> (\(- )?(\d+)/g;

/** In Z3's own count of steps, so that a verdict does not depend on the machine. About a second's worth. */
const MOST_STEPS = 1_000_000;

let started: ReturnType<typeof init> | undefined;

export async function satisfyIntegers(assertions: string): Promise<Answer> {
  started ??= init();
  const { Z3 } = await started;
  const config = Z3.mk_config();
  const context = Z3.mk_context(config);
  Z3.del_config(config);
  const solver = Z3.mk_simple_solver(context);
  Z3.solver_inc_ref(context, solver);
  const limits = Z3.mk_params(context);
  Z3.params_inc_ref(context, limits);
  Z3.params_set_uint(context, limits, Z3.mk_string_symbol(context, 'rlimit'), MOST_STEPS);
  Z3.solver_set_params(context, solver, limits);
  Z3.solver_from_string(context, solver, assertions);
  const error = Z3.get_error_code(context);
  if (error) throw new Error(`Z3 refused the query: ${Z3.get_error_msg(context, error)}`);
  const answer = await Z3.solver_check(context, solver);
  const model = answer === Z3_lbool.Z3_L_TRUE && Z3.model_to_string(context, Z3.solver_get_model(context, solver));
  Z3.solver_dec_ref(context, solver);
  Z3.del_context(context);
  if (model === false) return answer === Z3_lbool.Z3_L_FALSE ? 'impossible' : 'unknown';
  return new Map(
    Array.from(model.matchAll(ASSIGNMENT), ([, name, minus, digits]) => [name, BigInt(minus ? `-${digits}` : digits)]),
  );
}

/** Z3's threads would keep the process alive. */
export async function stopZ3(): Promise<void> {
  (await started)?.em.PThread.terminateAllThreads();
  started = undefined;
}
