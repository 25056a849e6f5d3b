// The names in scope. All local scopes share one table, so entering one costs nothing and a look-up is at most two.

interface Local<Value> {
  readonly key: string;
  readonly depth: number;
  /** What the key means again once this scope ends. */
  readonly hidden: Local<Value> | undefined;
  value: Value;
}

export class Scopes<Value> {
  readonly globals = new Map<string, Value>();
  /** 0 outside functions. */
  depth = 0;
  readonly #visible = new Map<string, Local<Value> | undefined>();
  /** In the order of declaration. */
  readonly #locals: Local<Value>[] = [];

  enter(): void {
    this.depth++;
  }

  leave(): void {
    const locals = this.#locals;
    while (locals.length > 0 && locals[locals.length - 1].depth === this.depth) {
      const { key, hidden } = locals.pop() as Local<Value>;
      this.#visible.set(key, hidden);
    }
    this.depth--;
  }

  lookUp(key: string): Value | undefined {
    return this.#visible.get(key)?.value ?? this.globals.get(key);
  }

  /** Looks only in the innermost scope. */
  own(key: string): Value | undefined {
    if (this.depth === 0) return this.globals.get(key);
    const local = this.#visible.get(key);
    return local?.depth === this.depth ? local.value : undefined;
  }

  set(key: string, value: Value): void {
    const { depth } = this;
    const hidden = this.#visible.get(key);
    if (depth === 0) this.globals.set(key, value);
    else if (hidden?.depth === depth) hidden.value = value;
    else {
      const local = { key, depth, hidden, value };
      this.#locals.push(local);
      this.#visible.set(key, local);
    }
  }

  /** From the outermost scope inwards. */
  keys(): string[] {
    return [...this.globals.keys(), ...this.#locals.map(({ key }) => key)];
  }
}
