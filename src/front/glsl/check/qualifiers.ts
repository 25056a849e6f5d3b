// Reads a list of qualifiers, and checks their order and that each may stand where it does.

import type { Interpolation, MemoryQualifier, Precision, Qualifiers } from '../../../ir/types.ts';
import type { Mutable } from '../../../support/mutable.ts';
import type { Availability } from '../../opengl/availability.ts';
import { ENHANCED_LAYOUTS } from '../../opengl/availability.ts';
import { QUALIFIERS, type QualifierGroup } from '../dialect/keywords.ts';
import type { LayoutItem, QualifierSyntax, Token } from '../parse/syntax.ts';
import type { CheckContext } from './context.ts';
import { constantInteger } from './expressions.ts';

export interface Qualified {
  /** All but the precision and the layout, which depend on what is declared. */
  readonly qualifiers: Mutable<Qualifiers>;
  readonly words: Readonly<Partial<Record<QualifierGroup, Token>>>;
  readonly precision: Precision | undefined;
  readonly layout: readonly LayoutItem[];
}

const ANY_ORDER = '420 310 ARB_shading_language_420pack';

const ORDER: QualifierGroup[] = ['precise', 'invariant', 'interpolation', 'sampling', 'const', 'storage', 'precision'];

const ALLOWED = {
  global: [...ORDER, 'layout', 'memory'],
  'local variable': ['precise', 'const', 'precision'],
  parameter: ['precise', 'const', 'storage', 'memory', 'precision'],
  'return type': ['precise', 'precision'],
  'struct member': ['precise', 'precision'],
  'block member': ['precise', 'invariant', 'interpolation', 'sampling', 'storage', 'precision', 'layout', 'memory'],
};

const UNQUALIFIED: Qualified = { qualifiers: {}, words: {}, precision: undefined, layout: [] };

export function readQualifiers(
  context: CheckContext,
  list: readonly QualifierSyntax[],
  place: keyof typeof ALLOWED,
): Qualified {
  if (list.length === 0) return UNQUALIFIED;
  const { dialect, report } = context;
  const qualifiers: Mutable<Qualifiers> = {};
  const words: Partial<Record<QualifierGroup, Token>> = {};
  let { layout } = UNQUALIFIED;
  let latestRank = -1;
  let latest = '';
  for (let index = 0; index < list.length; index++) {
    const { token, layout: items } = list[index];
    const { text } = token;
    const { group, availability } = QUALIFIERS.get(text) as { group: QualifierGroup; availability: Availability };
    if (group === 'precision') dialect.expect(availability, token, 'precision qualifiers');
    else if (!dialect.has(availability)) dialect.require(availability, token, `'${text}'`);
    if (!ALLOWED[place].includes(group)) {
      report.error(token, `a ${place} cannot be '${text}'; remove it`);
      continue;
    }
    const earlier = words[group];
    // EXT_gpu_shader4 spells a fragment output 'varying out'.
    const isVaryingOut = earlier?.text === 'varying' && text === 'out' && dialect.has('- - EXT_gpu_shader4');
    if (earlier && group === 'layout') dialect.require(ANY_ORDER, token, "more than one 'layout' in a declaration");
    else if (earlier && group !== 'memory' && !isVaryingOut)
      report.error(token, `'${text}' cannot follow '${earlier.text}'; keep one of them`);
    words[group] = token;

    // A layout may stand anywhere ahead of the storage, and so may a parameter's 'precise'.
    const isFree = group === 'layout' || (group === 'precise' && place === 'parameter');
    const rank = ORDER.indexOf(isFree ? (group === 'layout' ? 'interpolation' : 'const') : group);
    if (rank >= 0 && rank < latestRank) dialect.expect(ANY_ORDER, token, `'${text}' after '${latest}'`);
    if (rank > latestRank && !isFree) {
      latestRank = rank;
      latest = text;
    }

    if (items) layout = layout.concat(items);
    else if (group === 'precise' || group === 'invariant') qualifiers[group] = true;
    else if (group === 'interpolation') qualifiers.interpolation = text as Interpolation;
    else if (group === 'sampling') qualifiers.sampling = text as 'centroid' | 'sample';
    else if (group === 'memory') qualifiers.memory = [...new Set(qualifiers.memory).add(text as MemoryQualifier)];
  }
  if (qualifiers.precise) context.module.settings.precise ??= words.precise;
  return {
    qualifiers,
    words,
    precision: words.precision?.text as Precision | undefined,
    layout,
  };
}

/** Reports a qualifier that `subject` cannot have, if it is there. */
export function forbid({ report }: CheckContext, word: Token | undefined, subject: string): void {
  if (word) report.error(word, `${subject} cannot be '${word.text}'; remove it`);
}

/** The layout qualifiers that a declaration may have: where they exist, and a pattern of their names. */
export type LayoutRules = readonly (readonly [Availability, RegExp])[];

const TAKES_VALUE = /^(location|component|index|binding|set|offset|align|local_size_[xyz]|num_views)$/;
const UNSUPPORTED = /^(points|lines|triangles|quads|isolines|vertices|max_vertices|invocations|stream|xfb_)|_strip$/;

/** Gives each layout qualifier's value, or 0 if it takes none, in the order of their last mention. */
export function readLayout(
  context: CheckContext,
  { layout }: Qualified,
  subject: string,
  rules: LayoutRules,
): Map<string, number> {
  const { dialect, report } = context;
  const values = new Map<string, number>();
  for (const { name, value } of layout) {
    const id = dialect.es ? name.text : name.text.toLowerCase();
    const rule = rules.find(([, names]) => names.test(id));
    if (!rule) {
      const reason = UNSUPPORTED.test(id)
        ? '; lowbeam has no geometry, tessellation or transform feedback'
        : dialect.adviceOn(id);
      report.error(name, `${subject} cannot have the layout qualifier '${id}'${reason}`);
    } else if (TAKES_VALUE.test(id) !== !!value) {
      report.error(name, value ? `'${id}' takes no value` : `'${id}' needs a value, as in '${id} = 1'`);
    } else {
      dialect.require(rule[0], name, `'${id}' on ${subject}`);
      const number = value ? constantInteger(context, value, `the value of '${id}'`) : 0;
      const [least, most] = [id.startsWith('local') ? 1 : 0, id === 'index' ? 1 : id === 'component' ? 3 : 0x7fffffff];
      if (number < least || number > most)
        report.error(name, `'${id}' must be from ${least} to ${most}, not ${number}`);
      else if (id === 'align' && (number === 0 || number & (number - 1)))
        report.error(name, "'align' must be a power of two");
      else if (value && value.kind !== 'number')
        dialect.expect('440 310 ARB_enhanced_layouts', value.token, 'expressions in a layout');
      values.delete(id);
      values.set(id, number);
    }
  }
  return values;
}

export const COMPONENT_RULE = [ENHANCED_LAYOUTS, /^component$/] as const;
export const BINDING_RULE = [
  '420 310 ARB_shading_language_420pack ARB_shader_storage_buffer_object',
  /^(binding|set)$/,
] as const;
export const VARYING_RULES: LayoutRules = [
  ['410 310 ARB_separate_shader_objects EXT_separate_shader_objects', /^location$/],
  COMPONENT_RULE,
];

/** Reads a layout whose qualifiers all have a place in `Qualifiers`. */
export function layoutQualifiers(
  context: CheckContext,
  qualified: Qualified,
  subject: string,
  rules: LayoutRules,
): Qualifiers {
  const qualifiers: Mutable<Qualifiers> = {};
  for (const [id, value] of readLayout(context, qualified, subject, rules)) {
    if (TAKES_VALUE.test(id)) qualifiers[id as 'location'] = value;
    else if (id.endsWith('_major')) qualifiers.rowMajor = id === 'row_major';
    else if (id[0] === 'r') qualifiers.format = id;
    else qualifiers.packing = id as Qualifiers['packing'];
  }
  return qualifiers;
}
