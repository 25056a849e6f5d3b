// Seeded choices. The same seed gives the same choices on every machine.

export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed + 1, 0x9e3779b1);
  }

  /** A counter through MurmurHash3's finaliser, so that neighbouring seeds have nothing in common. */
  below(count: number): number {
    this.#state = (this.#state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) % count;
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<Item>(items: ArrayLike<Item>): Item {
    return items[this.below(items.length)];
  }

  /** Removes what it picks. */
  take<Item>(items: Item[]): Item {
    return items.splice(this.below(items.length), 1)[0];
  }

  /** Calls the makers in a random order until one gives something. What is not a function is passed over. */
  attempt(...makers) {
    const left = makers.filter((maker) => typeof maker === 'function');
    while (left.length) {
      const made = this.take(left)();
      if (made) return made;
    }
    return undefined;
  }
}

export const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));
