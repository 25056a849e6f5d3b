/** Whether something may differ between invocations. It does as soon as anything that it depends on does. */
export class Fact {
  readonly #dependents: Fact[] = [];
  /** How many more of its sources must vary before it does. */
  #lacking = 1;

  constructor(...sources: Fact[]) {
    this.dependOn(...sources);
  }

  /** For two cautious estimates of one thing: it varies only if both say so. */
  static both(first: Fact, second: Fact): Fact {
    const fact = new Fact();
    fact.#lacking = 2;
    fact.dependOn(first, second);
    return fact;
  }

  get varies(): boolean {
    return this.#lacking <= 0;
  }

  dependOn(...sources: Fact[]): void {
    for (const source of sources) {
      source.#dependents.push(this);
      if (source.varies) this.vary();
    }
  }

  vary(): this {
    const pending: Fact[] = [this];
    for (let fact = pending.pop(); fact; fact = pending.pop()) {
      if (--fact.#lacking !== 0) continue;
      for (const dependent of fact.#dependents) pending.push(dependent);
    }
    return this;
  }
}
