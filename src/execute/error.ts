// The one error that running a shader throws for a fault of the user's.

/** A shader that cannot be run to its end, or inputs that do not fit it. */
export class ExecutionError extends Error {
  override readonly name = 'ExecutionError';
}
