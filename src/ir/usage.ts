// What the user wrote at a place. One operator or function can become many operations, and a message about any of them
// must name what stands in the source.

import type { Span, Usage } from './diagnostics.ts';

/** The span for the nodes that one operator, call, conversion or instruction makes. */
export const using = ({ file, offset }: Span, form: Usage['form'], name: string, types: Usage['types'] = []): Span => ({
  file,
  offset,
  usage: { form, name, types },
});

/** Such as `'<<' of int and int`, `findMSB(ivec2)` or `DADD`. Undefined for code that the compiler has added. */
export function describeUsage({ usage }: Span): string | undefined {
  if (!usage) return undefined;
  const { form, name } = usage;
  const types = usage.types.map((type) => type.name);
  if (form === 'operator') return `'${name}' of ${types.join(' and ')}`;
  if (form === 'conversion') return `the conversion from ${types[0]} to ${name}`;
  return form === 'call' ? `${name}(${types.join(', ')})` : name;
}
