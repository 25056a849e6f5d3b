// What the registers hold at the point that the lifter has reached. Straight-line code touches no variable: a lane goes
// to memory only where control flow that writes it divides or joins, or where its register can be indexed.

import type { Builder } from '../../ir/builder.ts';
import type { Node } from '../../ir/module.ts';
import { type Destination, ONE, type Operand, type Register, ZERO } from '../../ir/registers.ts';
import type { ScalarKind } from '../../ir/scalars.ts';
import { floatType, range } from '../../ir/types.ts';
import { type Declarations, registersOf } from './declared-registers.ts';
import { isMask, joinLanes, type LaneValue, splitLanes, survivesAsFloat } from './lane-values.ts';
import type { RegisterVariables, VectorPlace } from './register-variables.ts';
import { registerName, type Writes } from './structure.ts';

/** Never changed, so that the state before a branch is cheap to keep. */
interface Contents {
  /** A lane that is absent is only in memory. */
  readonly lanes: readonly (LaneValue | undefined)[];
  /** The lanes that are not in memory yet. */
  readonly unsaved: number;
}

const IN_MEMORY: Contents = { lanes: [], unsaved: 0 };

export const lanesOfMask = (mask: number): number[] => range(4).filter((lane) => mask & (1 << lane));

export class RegisterValues {
  readonly #b: Builder;
  readonly #declarations: Declarations;
  readonly #variables: RegisterVariables;
  readonly #contents = new Map<string, Contents>();
  /** What a register holds before the procedure first writes it. */
  readonly #initial: Contents;
  /** Is told of work that grows with the registers times the branches. */
  readonly #spend: (visits: number) => void;

  constructor(
    b: Builder,
    declarations: Declarations,
    variables: RegisterVariables,
    isMain: boolean,
    spend: (visits: number) => void,
  ) {
    this.#spend = spend;
    this.#b = b;
    this.#declarations = declarations;
    this.#variables = variables;
    this.#initial = isMain ? { lanes: range(4).flatMap(() => splitLanes(b.zero(floatType))), unsaved: 0 } : IN_MEMORY;
  }

  #get(name: string): Contents {
    return this.#contents.get(name) ?? this.#initial;
  }

  /** The index of an indexed register, counted from `origin`. */
  indexOf({ index, indirect }: Pick<Register, 'index' | 'indirect'>, origin = 0): Node | number {
    if (!indirect) return index - origin;
    return this.#b.add(this.value([this.read(indirect)[indirect.lane]], 'int'), index - origin);
  }

  #element(register: Register): VectorPlace | undefined {
    const extent = this.#declarations.extent(register);
    return extent && this.#variables.element(extent, this.indexOf(register, extent.first.index));
  }

  read(register: Register): readonly LaneValue[] {
    const { file, indirect, indirectBuffer } = register;
    if (indirectBuffer) return this.#readAnyBuffer(register);
    const isWritable = file === 'TEMP' || file === 'OUT' || file === 'ADDR';
    if (!indirect) this.#declarations.require(register, this.#b.span);
    if (!indirect && !isWritable) return this.#variables.input(register);
    const element = this.#element(register);
    const { lanes } = element ? IN_MEMORY : this.#get(registerName(register));
    if (lanes.length === 4 && lanes.every(Boolean)) return lanes as LaneValue[];
    const loaded = this.#variables.load(element ?? this.#variables.home(register));
    return range(4).map((lane) => lanes[lane] ?? loaded[lane]);
  }

  #readAnyBuffer({ indirectBuffer, ...register }: Register): readonly LaneValue[] {
    const chosen = this.indexOf({ index: register.buffer ?? 0, indirect: indirectBuffer }) as Node;
    const choices = new Map<number, readonly LaneValue[]>();
    this.#spend(this.#declarations.registers.size);
    for (const { register: other } of this.#declarations.registers.values()) {
      const { file, buffer = 0, index } = other;
      if (file === 'CONST' && !choices.has(buffer) && (register.indirect || index === register.index))
        choices.set(buffer, this.read({ ...register, buffer }));
    }
    return choices.size ? this.choose(chosen, choices) : this.read(register);
  }

  /** The choice that `index` names, or the first if it names none. */
  choose(index: Node, choices: ReadonlyMap<number, readonly LaneValue[]>): readonly LaneValue[] {
    const [[, first], ...others] = choices;
    return others.reduce((rest, [key, lanes]) => this.select(this.#b.equal(index, key), lanes, rest), first);
  }

  /** Moves bits, so it works in floats only if that loses none. */
  select(condition: Node, accepted: readonly LaneValue[], rejected: readonly LaneValue[]): LaneValue[] {
    const b = this.#b;
    const all = [...accepted, ...rejected];
    const kind = all.every((lane) => survivesAsFloat(b, lane))
      ? 'float'
      : all.every((lane) => isMask(b, lane))
        ? 'bool'
        : 'int';
    return splitLanes(b.select(condition, joinLanes(b, accepted, kind), joinLanes(b, rejected, kind))).map(
      (lane, place) => ({
        ...lane,
        origin: { sources: [accepted[place].origin ?? [], rejected[place].origin ?? []].flat() },
      }),
    );
  }

  /** The lanes as an opcode of this kind reads them. */
  value(lanes: readonly LaneValue[], kind: ScalarKind): Node {
    if (kind !== 'float') this.#variables.flow.demand(lanes);
    return joinLanes(this.#b, lanes, kind);
  }

  /** The given lanes of a swizzled operand, after its modifiers, which treat them as `kind`. */
  operand(operand: Operand, wanted: readonly number[], kind: ScalarKind): LaneValue[] {
    const b = this.#b;
    const { swizzle, absolute, negate } = operand;
    const contents = wanted.some((lane) => swizzle[lane] < ZERO) ? this.read(operand) : [];
    let lanes = wanted.map((lane) => {
      const pick = swizzle[lane];
      return contents[pick] ?? splitLanes(b.literal(floatType, pick === ZERO ? 0 : pick === ONE ? 1 : 0.5))[0];
    });
    if (!absolute && !negate) return lanes;
    const signed = kind === 'uint' ? 'int' : kind === 'uint64' ? 'int64' : kind;
    if (absolute) lanes = splitLanes(b.abs(this.value(lanes, signed)));
    const isNegated = (place: number): boolean => !!(negate & (1 << wanted[place]));
    const flipped = lanes.filter((_, place) => isNegated(place));
    const negated = flipped.length ? splitLanes(b.negate(this.value(flipped, signed))) : [];
    return lanes.map((lane, place) => (isNegated(place) ? (negated.shift() as LaneValue) : lane));
  }

  /** `lanes[i]` goes to lane `targets[i]`. */
  write(destination: Destination, lanes: readonly LaneValue[], targets: readonly number[]): void {
    if (!destination.indirect) this.#declarations.require(destination, this.#b.span);
    const element = this.#element(destination);
    if (element) {
      this.#variables.store(element, lanes, targets);
      return;
    }
    const name = registerName(destination);
    const before = this.#get(name);
    this.#contents.set(name, {
      lanes: range(4).map((lane) => lanes[targets.indexOf(lane)] ?? before.lanes[lane]),
      unsaved: targets.reduce((mask, lane) => mask | (1 << lane), before.unsaved),
    });
  }

  /** Emits the stores that bring these lanes to memory. Other paths have not run them, so nothing is noted. */
  save(writes: Writes): void {
    this.#spend(writes.size);
    for (const [name, { register, mask }] of writes) {
      const { lanes, unsaved } = this.#get(name);
      const targets = lanesOfMask(mask & unsaved);
      const values = targets.map((lane) => lanes[lane] as LaneValue);
      if (targets.length) this.#variables.store(this.#variables.home(register), values, targets);
    }
  }

  /** Saves these lanes, and gives a function that returns them to what they hold now. */
  checkpoint(writes: Writes): () => void {
    this.save(writes);
    const saved = Array.from(writes, ([name, { mask }]): [string, Contents] => {
      const { lanes, unsaved } = this.#get(name);
      return [name, { lanes, unsaved: unsaved & ~mask }];
    });
    const restore = (): void => {
      for (const [name, contents] of saved) this.#contents.set(name, contents);
    };
    restore();
    return restore;
  }

  /** From here on, only memory knows these lanes. */
  forget(writes: Writes): void {
    for (const [name, { mask }] of writes) {
      const { lanes, unsaved } = this.#get(name);
      const kept = lanes.map((lane, index) => (mask & (1 << index) ? undefined : lane));
      this.#contents.set(name, { lanes: kept, unsaved: unsaved & ~mask });
    }
  }

  /** Hands the outputs among `writes` to the outside. */
  finish(writes: Writes): void {
    const variables = this.#variables;
    this.#spend(writes.size);
    const outputs: Writes = new Map([...writes].filter(([, { register }]) => register.file === 'OUT'));
    for (const extent of this.#declarations.extents.filter(({ first }) => first.file === 'OUT')) {
      for (const register of registersOf(extent)) outputs.set(registerName(register), { register, mask: 15 });
    }
    for (const [name, { register, mask }] of outputs) {
      if (register.indirect || !this.#declarations.find(register)) continue;
      const external = variables.external(register);
      if (!external) variables.builtIns.write(variables.binding(register).parts ?? '', this.read(register), mask);
      else if (this.#declarations.extent(register)) variables.store(external, this.read(register), range(4));
      else this.save(new Map([[name, { register, mask }]]));
    }
  }
}
