/** For the step that is still building a value which everyone after it may only read. */
export type Mutable<Shape> = { -readonly [Key in keyof Shape]: Shape[Key] };
