// WGSL's cases never run on into each other. Cases that do become one, in which each body is guarded by a test of the
// selector, so no code is written twice.

import type { Builder } from '../../ir/builder.ts';
import { endsInJump } from '../../ir/emitter.ts';
import { type Block, type Case, type Module, type Node, type Switch, shapeOf } from '../../ir/module.ts';
import { summaryOf } from '../../ir/summary.ts';
import { rewriteNodes } from '../../transform/patch.ts';
import { removeDeadCode } from '../../transform/remove-dead-code.ts';

/** For each case of a run but the last: whether the selector enters the run there or earlier. */
function guards(b: Builder, selector: Node, run: readonly Case[]): Node[] {
  /** Turns each test into whether it or an earlier one holds. */
  const accumulate = (tests: Node[]): Node[] => {
    for (let index = 1; index < tests.length; index++) tests[index] = b.or(tests[index - 1], tests[index]);
    return tests;
  };
  const test = ({ values }: Case): Node =>
    values.map((value) => b.equal(selector, b.literal(shapeOf(selector), value))).reduce((x, y) => b.or(x, y));
  const fallback = run.findIndex(({ isDefault }) => isDefault);
  // With no default, the -1 leaves out just the last case.
  const early = accumulate(run.slice(0, fallback).map(test));
  // From the default on, it is shorter to say where the selector does not enter.
  const late = fallback < 0 ? [] : run.slice(fallback + 1).reverse();
  return [
    ...early,
    ...accumulate(late.map(test))
      .reverse()
      .map((later) => b.not(later)),
  ];
}

/** Emits a switch with a default, in which no case runs on. */
function emitSeparate(b: Builder, { args: [selector], data: cases }: Switch): undefined {
  const merge = (run: readonly Case[], body: Block): Case => ({
    values: run.flatMap(({ values }) => values),
    isDefault: run.some(({ isDefault }) => isDefault),
    body,
  });
  const separate: Case[] = [];
  let labels: Case[] = [];
  let run: Case[] = [];
  for (const branch of cases) {
    const isLast = branch === cases.at(-1);
    labels.push(branch);
    if (!branch.body.length && !isLast) continue;
    run.push(merge(labels, branch.body));
    labels = [];
    if (!endsInJump(branch.body) && !isLast) continue;
    const body = b.block(() => {
      const entered = guards(b, selector, run);
      run.forEach(({ body }, index) => {
        if (entered[index]) b.if(entered[index], () => b.splice(body));
        else b.splice(body);
      });
      b.jump('break');
    });
    separate.push(merge(run, body));
    run = [];
  }
  if (!cases.some(({ isDefault }) => isDefault)) separate.push({ values: [], isDefault: true, body: [] });
  b.switch(selector, separate);
}

export function separateCases(module: Module): Module {
  const { switches } = summaryOf(module);
  const separate = rewriteNodes(module, switches, emitSeparate);
  // The tests of a constant selector fold, and take bodies with them.
  return switches.some(({ args }) => args[0].kind === 'constant') ? removeDeadCode(separate) : separate;
}
