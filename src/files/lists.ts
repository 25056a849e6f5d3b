// Lists that are written as one text, in a flag or in an import's query.

/** A comma inside parentheses, as in `area(vec2,vec2)` or `TINT:vec2(0,1)`, separates nothing. */
export const splitList = (text: string): string[] => text.split(/,(?![^(]*\))/).map((name) => name.trim());
