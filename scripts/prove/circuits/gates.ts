// Logic gates, which fold constants and are shared where they repeat, and their clauses for a SAT solver.

/** A literal, as DIMACS numbers them: the negative is its negation. */
export type Bit = number;

export const ON: Bit = 1;
export const OFF: Bit = -1;

type Gate = readonly [kind: 'input' | 'and' | 'xor' | 'choose' | 'majority', ...inputs: Bit[]];

function clausesOf(output: Bit, [kind, x, y, z]: Gate): Bit[][] {
  const both = (clauses: (sign: number) => Bit[][]): Bit[][] => [...clauses(1), ...clauses(-1)];
  switch (kind) {
    case 'input':
      return [];
    case 'and':
      return [
        [-output, x],
        [-output, y],
        [output, -x, -y],
      ];
    case 'xor':
      return both((sign) => [
        [-output, sign * x, sign * y],
        [output, sign * x, -sign * y],
      ]);
    case 'choose':
      return both((sign) => [
        [-sign * output, -x, sign * y],
        [-sign * output, x, sign * z],
      ]);
    case 'majority':
      return both((sign) =>
        [
          [x, y],
          [x, z],
          [y, z],
        ].map((pair) => [-output, ...pair].map((bit) => sign * bit)),
      );
  }
}

export class Gates {
  /** By variable. Variable 1 is the constant. */
  readonly #gates: Gate[] = [['input'], ['input']];
  readonly #known = new Map<string, Bit>();

  input(): Bit {
    return this.#gates.push(['input']) - 1;
  }

  and(x: Bit, y: Bit): Bit {
    if (x === OFF || y === OFF || x === -y) return OFF;
    if (x === ON || x === y) return y;
    return y === ON ? x : this.#gate(['and', Math.min(x, y), Math.max(x, y)]);
  }

  or(x: Bit, y: Bit): Bit {
    return -this.and(-x, -y);
  }

  xor(x: Bit, y: Bit): Bit {
    if (x < 0) return -this.xor(-x, y);
    if (y < 0) return -this.xor(x, -y);
    if (x === y) return OFF;
    if (x > y) return this.xor(y, x);
    return x === ON ? -y : this.#gate(['xor', x, y]);
  }

  /** `test ? x : y` */
  choose(test: Bit, x: Bit, y: Bit): Bit {
    if (test < 0) return this.choose(-test, y, x);
    if (test === ON || x === y) return x;
    if (x < 0) return -this.choose(test, -x, -y);
    if (x === ON || x === test) return this.or(test, y);
    if (y === OFF || y === test) return this.and(test, x);
    if (y === ON || y === -test) return this.or(-test, x);
    return x === -y ? this.xor(test, y) : this.#gate(['choose', test, x, y]);
  }

  majority(...inputs: [Bit, Bit, Bit]): Bit {
    const [x, y, z] = inputs.sort((first, second) => Math.abs(first) - Math.abs(second));
    if (x < 0) return -this.majority(-x, -y, -z);
    if (x === y || y === -z) return x;
    if (x === -y || y === z) return z;
    return x === ON ? this.or(y, z) : this.#gate(['majority', x, y, z]);
  }

  all(bits: readonly Bit[]): Bit {
    return bits.reduce((found, bit) => this.and(found, bit), ON);
  }

  any(bits: readonly Bit[]): Bit {
    return bits.reduce((found, bit) => this.or(found, bit), OFF);
  }

  /** The DIMACS text that is satisfiable exactly if the goal can be true. It has only the gates that the goal reads. */
  dimacs(goal: Bit): string {
    const clauses = [[ON], [goal]];
    const needed = new Set([Math.abs(goal)]);
    for (const variable of needed) {
      const gate = this.#gates[variable];
      clauses.push(...clausesOf(variable, gate));
      for (const input of gate.slice(1) as Bit[]) needed.add(Math.abs(input));
    }
    const lines = clauses.map((clause) => `${clause.join(' ')} 0\n`);
    return `p cnf ${this.#gates.length - 1} ${clauses.length}\n${lines.join('')}`;
  }

  #gate(gate: Gate): Bit {
    const key = gate.join();
    let bit = this.#known.get(key);
    if (!bit) {
      bit = this.#gates.push(gate) - 1;
      this.#known.set(key, bit);
    }
    return bit;
  }
}
