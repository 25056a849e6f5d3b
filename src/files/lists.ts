// Lists that are written as one text, in a flag or in an import's query.

/** A comma inside a signature, as in `area(vec2,vec2)`, separates nothing. */
export const splitExports = (text: string): string[] => text.split(/,(?![^(]*\))/).map((name) => name.trim());
