// The routines of one `.glsl` file in `lower/library/`, in the form that the build gives them.
//
// Code is a list of words in prefix order: a word, and then what it takes. Running it through a Builder from left to
// right makes the nodes in their order. `scripts/routines/` writes it, and `lower/read-routines.ts` reads it.
//
//   routine    the result's type, its parameters, `end`, and a block
//   parameter  `out` or `inout` if it is one, its name, and its type
//   block      statements, and `end`
//   type       `void`; a scalar kind, its rows and its columns, with commas; or a mark, as below

export interface RoutineLibrary {
  /** Every word that the code uses, in groups between `|`. A group is a start and its endings, between spaces. */
  readonly words: string;
  /** By name, each routine's code. A word is written as its place in `words`, in the digits below. */
  readonly routines: Readonly<Record<string, string>>;
  /** The files that this one includes, whose routines it may call. */
  readonly includes?: readonly RoutineLibrary[];
}

/** A place is the sum of its digits' values. The highest digit says that another follows. */
export const ZERO_DIGIT = '#'.charCodeAt(0);
export const HIGHEST_DIGIT = 91;

/** A word of code is one of these marks, and then what stands before the colon. What it takes stands after. */
export const marks = {
  /** Type: length. Its element's type. */
  array: '[',
  /** Type: name. Each field's name and type, and `end`. */
  struct: '{',
  /** Name: its operands. */
  operation: '+',
  /** The scalar kind and the lanes, with commas. */
  constant: '#',
  /** How many values have been made since the one that is used again. */
  again: '^',
  /** The variable's number, counting parameters and then locals. */
  variable: '&',
  /** As `variable`, with the load from it. */
  read: '$',
  /** Name: the constant that a private variable holds. */
  table: '@',
  /** A reference and an index. */
  access: '>',
  /** A reference. */
  load: '*',
  /** The number of parts: the type and the parts. */
  construct: 'c',
  /** The number of parts: the parts. */
  vector: 'v',
  /** Index: the value. */
  extract: 'x',
  /** Lanes: the value. */
  swizzle: '.',
  /** Name: the arguments, and `end`. */
  call: '(',
  /** Name: the initial value, or `end` and the type. */
  declare: 'd',
  /** As `declare`, for a local of the compiler's own. */
  temporary: 't',
  /** Lanes, if not all: a reference and a value. */
  store: '=',
  /** A condition and two blocks. */
  if: '?',
  /** Two blocks. */
  loop: 'l',
  /** A selector; each case as its values with commas, among which `default`, and its block; and `end`. */
  switch: 's',
  /** The kind of jump. */
  jump: 'j',
  /** The value, or `end`. */
  return: 'r',
  end: ';',
} as const;
