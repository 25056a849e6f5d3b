interface Bound {
  kind: string;
  group?: number;
  binding?: number;
  pushConstant?: boolean;
}

/** Whether two of a reflection's buffers are the same memory: a program's push constants, or blocks at one binding. */
export const areOneBuffer = (first: Bound, second: Bound): boolean =>
  first === second ||
  (first.pushConstant
    ? second.pushConstant === true
    : first.kind === second.kind &&
      first.group !== undefined &&
      first.group === second.group &&
      first.binding === second.binding);
