// Z3, on SMT-LIB text. The text is parsed on this thread: `eval_smtlib2_string` hands another thread a string on the
// stack, which is sometimes overwritten before it is read.

import { init, type Z3_context, Z3_lbool } from 'z3-solver';
import { range } from '../../src/ir/types.ts';

export interface Solver {
  /** Looks for values that meet the assertions, and gives their bits by name. One that is left out may be anything. */
  satisfy(assertions: string, seconds: number): Promise<Map<string, bigint> | 'impossible' | 'unknown'>;
  /** Whether each assertion holds. They may have no unknowns. */
  evaluate(assertions: string): boolean[];
  stop(): void;
}

const ASSIGNMENT = /(\w+) -> (#x[\da-f]+|true|false)/g;

const toBits = (word: string): bigint => BigInt(word.startsWith('#') ? `0${word.slice(1)}` : word === 'true');

export async function startSolver(): Promise<Solver> {
  const { Z3, em } = await init();

  function open(assertions: string) {
    const config = Z3.mk_config();
    const context: Z3_context = Z3.mk_context(config);
    Z3.del_config(config);
    const parsed = Z3.parse_smtlib2_string(context, assertions, [], [], [], []);
    const error = Z3.get_error_code(context);
    if (error) throw new Error(`Z3 refused the query: ${Z3.get_error_msg(context, error)}`);
    Z3.ast_vector_inc_ref(context, parsed);
    const terms = range(Z3.ast_vector_size(context, parsed)).map((index) => Z3.ast_vector_get(context, parsed, index));
    return { context, terms };
  }

  return {
    async satisfy(assertions, seconds) {
      const { context, terms } = open(assertions);
      const solver = Z3.mk_solver(context);
      Z3.solver_inc_ref(context, solver);
      const limits = Z3.mk_params(context);
      Z3.params_inc_ref(context, limits);
      Z3.params_set_uint(context, limits, Z3.mk_string_symbol(context, 'timeout'), seconds * 1000);
      Z3.solver_set_params(context, solver, limits);
      for (const term of terms) Z3.solver_assert(context, solver, term);
      const answer = await Z3.solver_check(context, solver);
      const model = answer === Z3_lbool.Z3_L_TRUE && Z3.model_to_string(context, Z3.solver_get_model(context, solver));
      Z3.solver_dec_ref(context, solver);
      Z3.del_context(context);
      if (model === false) return answer === Z3_lbool.Z3_L_FALSE ? 'impossible' : 'unknown';
      return new Map(Array.from(model.matchAll(ASSIGNMENT), ([, name, word]) => [name, toBits(word)]));
    },

    evaluate(assertions) {
      const { context, terms } = open(assertions);
      const model = Z3.mk_model(context);
      Z3.model_inc_ref(context, model);
      const truths = terms.map((term) => {
        const value = Z3.model_eval(context, model, term, true);
        return value !== null && Z3.get_bool_value(context, value) === Z3_lbool.Z3_L_TRUE;
      });
      Z3.del_context(context);
      return truths;
    },

    stop: () => em.PThread.terminateAllThreads(),
  };
}
