// The tables of built-ins are written as lists of words, which are easier to read and to download than nested arrays.

export const splitWords = (text: string): string[] => text.trim().split(/\s+/);

/** Pairs each name in a list of groups with its group's first word. */
export const readGroups = (list: string): [name: string, head: string][] =>
  list.split(',').flatMap((group) => {
    const [head, ...names] = splitWords(group);
    return names.map((name): [string, string] => [name, head]);
  });
