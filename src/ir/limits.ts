// The bounds on a compile's input and work. Each lies far above the largest real shader, and passing one is a
// located error. docs/limits.md lists them for users.

export const limits = {
  /** Characters in one source, with each file that it includes counted every time. */
  sourceLength: 8_000_000,
  /** Tokens in one source, with every token that a macro takes or makes. */
  tokens: 2_000_000,
  /** Nodes of IR that one source becomes. */
  operations: 1_000_000,
  /** The same for a stage with every call inlined, which is how drivers compile it. */
  inlinedOperations: 2_000_000,
  /** Nodes that any one pass may make or look up, each with its arguments. */
  passWork: 8_000_000,
  /** Further copies of procedures that a stage needs, one for each variable that a reference, texture or sampler parameter is given. */
  specialisedCopies: 4096,
  /** Scalars, vectors, matrices and samplers in a stage's uniforms, buffers, inputs and outputs. */
  interfaceLeaves: 131_072,
  /** Variables that a stage declares as inputs and outputs. */
  ports: 1024,
  /** Statements, branches, macro arguments or types inside one another. An operator or a parenthesis counts a fraction. */
  nesting: 256,
  includeDepth: 64,
  /** Rules that WGSL's `diagnostic` sets in one place. */
  diagnosticFilters: 256,

  /** Overloads of one function, and parameters of one overload. */
  overloads: 1024,
  arrayLength: 1_048_576,
  /** Scalars in one type. */
  typeSize: 4_194_304,
  /** Fields in one struct, with those of the structs inside it. */
  structFields: 16_384,
} as const;
