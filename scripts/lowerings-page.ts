// The text of docs/lowerings.md, from the rule table, the targets' plans and the records of `npm run prove`.

import { describeAccuracy, hasError } from '../src/explain/accuracy.ts';
import { rulesIn } from '../src/explain/chain.ts';
import { shapeOf, walkModule } from '../src/ir/module.ts';
import type { Plan } from '../src/lower/plan.ts';
import { rules } from '../src/lower/rules/index.ts';
import { type Identity, identities } from '../src/optimize/identities.ts';
import { argumentsOf, isApplication, type Pattern } from '../src/optimize/patterns.ts';
import type { Rule } from '../src/pipeline/rule.ts';
import { targets } from '../src/targets/index.ts';
import { loweredSteps, settingsOf } from '../test/rules/checker/chains.ts';
import { GuardSearch } from '../test/rules/checker/guards.ts';
import { overloadsOf, rowSubject, shapesOf } from '../test/rules/checker/rows.ts';
import { keyOf } from './prove/obligations.ts';
import { isCertain, type Records, readRecords } from './prove/records.ts';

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
| Checked | **proved** for every input in the domain, **exhausted** by running every input, or **sampled** on edge values and seeded random inputs. [Testing](testing.md#checking-the-rules) has the methods, and [the last section](#why-some-exact-rows-are-only-sampled) says why an exact row has no proof. |
`;

const COLUMNS = ['Rule', 'Types', 'Needs', 'Accuracy', 'Domain', 'Targets', 'Checked', 'Note'];

const row = (cells: readonly string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;

/** Each overload of a rule in its smallest size, with operands that the rule accepts. */
const examplesOf = (rule: Rule) =>
  overloadsOf(rule).flatMap((overload) => {
    const [types] = shapesOf(overload);
    const variants = rule.when ? new GuardSearch(rule, overload, types).examples() : [undefined];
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

function checkedAs(subject: Rule | Identity, records: Records): string {
  const words = subject.scalars.map((scalar) => {
    const { status = 'sampled', inputs } = records[keyOf(subject, scalar)] ?? {};
    return status === 'sampled' && inputs ? `sampled (${inputs.toLocaleString('en')} inputs)` : status;
  });
  const kinds = (word: string): string => subject.scalars.filter((_, index) => words[index] === word).join(', ');
  const distinct = [...new Set(words)];
  return distinct.length === 1 ? words[0] : distinct.map((word) => `${word} for ${kinds(word)}`).join('; ');
}

const recordsOf = (subject: Rule | Identity, records: Records) =>
  subject.scalars.map((scalar) => records[keyOf(subject, scalar)]);

function summary(what: string, subjects: readonly (Rule | Identity)[], records: Records): string {
  const exact = subjects.filter(({ accuracy }) => !hasError(accuracy));
  const others = subjects.filter(({ accuracy }) => hasError(accuracy));
  const certain = (some: typeof subjects): number =>
    some.filter((each) => recordsOf(each, records).every(isCertain)).length;
  return `There are ${subjects.length} ${what}. Of the ${exact.length} exact ones, ${certain(exact)} are proved or exhausted for all their types, and so are ${certain(others)} of the ${others.length} that state an error.\n`;
}

const table = (columns: readonly string[], rows: readonly string[]): string[] => [
  row(columns),
  `|${'---|'.repeat(columns.length)}`,
  ...rows,
  '',
];

function spell(pattern: Pattern): string {
  if (typeof pattern === 'number') return String(pattern);
  return isApplication(pattern) ? `${pattern[0].name}(${argumentsOf(pattern).map(spell).join(', ')})` : pattern.name;
}

function identitiesSection(records: Records): string {
  const describe = (identity: Identity): string => {
    const { name, scalars, accuracy, rewrites, rearranges } = identity;
    const [[from, to]] = rewrites;
    const more = rewrites.length > 1 ? `, and ${rewrites.length - 1} more of its kind` : '';
    const promise = [describeAccuracy(accuracy), accuracy.domain?.text ?? '', rearranges ? 'no' : 'yes'];
    return row([
      name,
      scalars.join(', '),
      `\`${spell(from)}\` becomes \`${spell(to)}\`${more}`,
      ...promise,
      checkedAs(identity, records),
    ]);
  };
  return [
    "## The optimiser's identities\n",
    'The register targets also apply these, from `src/optimize/identities.ts`. `c`, `d` and `e` are constants, a `tame` constant is zero or has a',
    'magnitude from 2^-20 to 2^20, and a `bit` or a `flag` is 0 or 1.\n',
    summary('identities', identities, records),
    ...table(
      ['Identity', 'Types', 'Rewrite', 'Accuracy', 'Domain', 'Under `invariant`', 'Checked'],
      identities.map(describe),
    ),
  ].join('\n');
}

function reasonsSection(records: Records): string {
  const byReason = new Map<string, Set<string>>();
  for (const subject of [...rules, ...identities].filter(({ accuracy }) => !hasError(accuracy))) {
    for (const { reason = '' } of recordsOf(subject, records).filter((record) => record && !isCertain(record)))
      byReason.set(reason, (byReason.get(reason) ?? new Set<string>()).add(subject.name));
  }
  const rows = [...byReason].sort().map(([reason, names]) => row([reason, [...names].join(', ')]));
  return ['## Why some exact rows are only sampled\n', ...table(['Reason', 'Rows'], rows)].join('\n');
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
    return [`## ${name}\n`, ...table(COLUMNS, own.map(describe))].join('\n');
  });
  return [
    INTRODUCTION,
    summary('rules', rules, records),
    ...sections,
    identitiesSection(records),
    reasonsSection(records),
  ].join('\n');
}
