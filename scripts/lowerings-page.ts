// The text of docs/lowerings.md, from the rule table, the targets' plans and the records of `npm run prove`.

import { describeAccuracy } from '../src/explain/accuracy.ts';
import { rulesIn } from '../src/explain/chain.ts';
import { shapeOf, walkModule } from '../src/ir/module.ts';
import type { Plan } from '../src/lower/plan.ts';
import { rules } from '../src/lower/rules/index.ts';
import type { Rule } from '../src/pipeline/rule.ts';
import { targets } from '../src/targets/index.ts';
import { loweredSteps, settingsOf } from '../test/rules/checker/chains.ts';
import { acceptedOperands, overloadsOf, rowSubject, shapesOf } from '../test/rules/checker/rows.ts';
import { currentRecord, type Method, type Records, readRecords } from './prove/records.ts';

export const PAGE = 'docs/lowerings.md';

const INTRODUCTION = `# Lowerings

Every rule by which lowbeam writes one operation in others. \`npm run docs\` generates this page from the table in
\`src/lower/rules\`, and a test fails when it is stale. \`lowbeam explain OPERATION --target T\` shows the chain of rules
that a target takes.

| Column | Meaning |
|---|---|
| Needs | The operations in the rule's expansion. Those that a target lacks are lowered in turn. |
| Accuracy | Against the operation's own definition, if what it needs is exact. A relative error is a share of the largest operand or result. |
| Domain | Where that holds. Empty means every input, infinities and NaN included. |
| Targets | Those that choose the rule. \`*\` means only with \`doubles: 'fast'\`. A rule with none serves the \`lower\` option and profiles of your own. |
| Checked | **proved** by Z3 for every input in the domain, **exhausted** on all 2^32 inputs, or **sampled** on edge values and seeded random inputs. [executor.md](executor.md#checking-the-rules) has the methods. |
`;

const COLUMNS = ['Rule', 'Types', 'Needs', 'Accuracy', 'Domain', 'Targets', 'Checked', 'Note'];

const row = (cells: readonly string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;

/** Each overload of a rule in its smallest size, with operands that the rule accepts. */
const examplesOf = (rule: Rule) =>
  overloadsOf(rule).flatMap((overload) => {
    const [types] = shapesOf(overload);
    const variants = rule.when ? acceptedOperands(rule, overload, types) : [undefined];
    return variants.map((operands) => ({ overload, types, operands }));
  });

type Example = ReturnType<typeof examplesOf>[number];

function needsOf(rule: Rule, examples: readonly Example[]): string {
  const names = new Set<string>();
  for (const { overload, types, operands } of examples) {
    walkModule(rowSubject(rule, overload, types, operands).module, (node) => {
      if (node.kind === 'operation') names.add(node.data.operation.name);
    });
  }
  return [...names].sort().join(', ');
}

function choosesForConstants(plan: Plan, rule: Rule, { overload, operands = [] }: Example): boolean {
  const types = operands.map(shapeOf);
  if (plan.capabilities.cost(overload, types) !== undefined) return false;
  return plan.specialise(plan.step(overload, types), operands)?.rule === rule;
}

function checkedAs(rule: Rule, records: Records): string {
  const words = overloadsOf(rule).map((overload) => {
    const { method = 'sampled', inputs } = currentRecord(records, rule, overload) ?? {};
    return method === 'sampled' && inputs ? `sampled (${inputs.toLocaleString('en')} inputs)` : method;
  });
  const kinds = (word: string): string => rule.scalars.filter((_, index) => words[index] === word).join(', ');
  const distinct = [...new Set(words)];
  return distinct.length === 1 ? words[0] : distinct.map((word) => `${word} for ${kinds(word)}`).join('; ');
}

function summary(records: Records): string {
  const methods = rules.flatMap((rule) =>
    overloadsOf(rule).map((overload) => currentRecord(records, rule, overload)?.method ?? 'sampled'),
  );
  const [proved, exhausted, sampled] = (['proved', 'exhausted', 'sampled'] as Method[]).map(
    (method) => methods.filter((own) => own === method).length,
  );
  const total = `The table has ${rules.length} rules, which make ${methods.length} when each type counts apart`;
  return `${total}: ${proved} proved, ${exhausted} exhausted and ${sampled} sampled.\n`;
}

export function loweringsPage(): string {
  const records = readRecords();
  const settings = targets.map((target) =>
    settingsOf(target).map((setting) => ({ ...setting, used: new Set(loweredSteps(setting).flatMap(rulesIn)) })),
  );

  function usersOf(rule: Rule, examples: readonly Example[]): string {
    const names = targets.flatMap(({ name }, index) => {
      const users = settings[index].filter(({ used, plan }) =>
        rule.when ? examples.some((example) => choosesForConstants(plan, rule, example)) : used.has(rule),
      );
      if (users.length === 0) return [];
      return users.some(({ options }) => options.doubles === 'exact') ? name : `${name}\\*`;
    });
    return names.join(', ');
  }

  function describe(rule: Rule): string {
    const { name, scalars, accuracy, when } = rule;
    const examples = examplesOf(rule);
    const notes = [when && 'for some constant or repeated operands', accuracy.note].filter(Boolean).join('; ');
    const promise = [describeAccuracy(accuracy), accuracy.domain?.text ?? ''];
    const use = [usersOf(rule, examples), checkedAs(rule, records), notes];
    return row([name, scalars.join(', '), needsOf(rule, examples), ...promise, ...use]);
  }

  const operations = [...new Set(rules.map(({ operation }) => operation.name))].sort();
  const sections = operations.map((name) => {
    const own = rules.filter(({ operation }) => operation.name === name);
    return [`## ${name}`, '', row(COLUMNS), `|${'---|'.repeat(COLUMNS.length)}`, ...own.map(describe), ''].join('\n');
  });
  return [INTRODUCTION, summary(records), ...sections].join('\n');
}
