// Suggests what a name that the program does not have was meant to be.

/** The candidate that the fewest single-letter edits turn `name` into, with case ignored. */
export function nearest(name: string, candidates: readonly string[]): string | undefined {
  const wanted = name.slice(0, 200).toLowerCase();
  let best: string | undefined;
  let least = Infinity;
  for (const candidate of candidates) {
    const row = Array.from({ length: wanted.length + 1 }, (_, index) => index);
    for (const letter of candidate.toLowerCase()) {
      let diagonal = row[0]++;
      for (let index = 1; index < row.length; index++) {
        const cost = Math.min(row[index] + 1, row[index - 1] + 1, diagonal + Number(letter !== wanted[index - 1]));
        diagonal = row[index];
        row[index] = cost;
      }
    }
    if (row[wanted.length] < least) [best, least] = [candidate, row[wanted.length]];
  }
  return best;
}

/** `what` is a kind of thing that a program has, such as `uniform`, and `known` has the names of all those. */
export function unknownName(what: string, name: string, known: readonly string[]): Error {
  const suggestion = nearest(name, known);
  return new Error(`the program has no ${what} '${name}'${suggestion ? `; the nearest is '${suggestion}'` : ''}`);
}

/** Throws if no item has the name. */
export function indexOfName(what: string, name: string, items: readonly { name: string }[]): number {
  const names = items.map((item) => item.name);
  if (!names.includes(name)) throw unknownName(what, name, names);
  return names.indexOf(name);
}
