// The format of a table, and the loop that runs it.
//
// A driver's time grows with the words of a constant array, so each field of a row is only as wide as its largest value,
// and most tables have one word in a row. What is wide stands in a second array, of extras, where rows share it: a
// constant, which the operands find in register 0, and the distance to the next step.

import type { Builder } from '../../../ir/builder.ts';
import { type Constant, type Node, type Procedure, shapeOf } from '../../../ir/module.ts';
import { arrayType, type NumericType, numericType, type Type, uintType } from '../../../ir/types.ts';
import type { Action } from './list-steps.ts';
import { applySign } from './signs.ts';

/** The two words in which a register keeps a value. */
export function toRegister(b: Builder, value: Node): Node {
  const words = b.bitcast('uint', value);
  return shapeOf(words).rows === 2 ? words : b.vector(words, b.zero(uintType));
}

export function fromRegister(b: Builder, words: Node, type: Type): Node {
  const { scalar, rows } = type as NumericType;
  return b.bitcast(scalar, rows === 2 ? words : b.extract(words, 0));
}

export interface Row {
  readonly action: Action;
  /** The registers of the operands and of the result. */
  readonly operands: readonly number[];
  readonly target: number;
  readonly signs: readonly number[];
  readonly constant: Node;
  readonly next: number;
}

export interface Machine {
  readonly registers: Node;
  /** The address of the next step. Those past the table's end are not rows. */
  readonly address: Node;
  /** Gives the reference of a new global that holds a constant. */
  global(name: string, contents: Constant): Node;
  copyOf(routine: Procedure): Procedure;
}

/** The place of an item in a list, which gains it if need be. */
function placeIn<Item>(list: Map<Item, number>, item: Item): number {
  if (!list.has(item)) list.set(item, list.size);
  return list.get(item) as number;
}

const arrayOf = (b: Builder, elements: readonly Node[]): Constant =>
  b.construct(arrayType(elements[0].type, elements.length), elements) as Constant;

/** Packs lists of fields into a constant array, and gives those of the row at the machine's address. */
function packAndFetch(b: Builder, machine: Machine, rows: readonly (readonly number[])[]): Node[] {
  let [word, used] = [0, 0];
  const fields = rows[0].map((_, column) => {
    const width = 32 - Math.clz32(rows.reduce((bits, row) => bits | row[column], 0));
    if (used + width > 32) [word, used] = [word + 1, 0];
    used += width;
    return { word, shift: used - width, mask: 2 ** width - 1 };
  });
  const packed = rows.map((row) => {
    const words = new Array<number>(word + 1).fill(0);
    for (const [column, field] of fields.entries()) words[field.word] |= row[column] << field.shift;
    return b.constant(numericType('uint', words.length), words);
  });
  const row = b.load(b.access(machine.global('instructions', arrayOf(b, packed)), b.load(machine.address)));
  return fields.map((field) =>
    field.mask ? b.and(b.shiftRight(b.extract(row, field.word), field.shift), field.mask) : b.zero(uintType),
  );
}

/** Emits the body of the loop, which holds the only call of each routine. */
export function runRow(b: Builder, machine: Machine, rows: readonly Row[]): void {
  const { registers, address } = machine;
  const actions = new Map<Action, number>();
  const extras = new Map<Node, number>();
  const [action, extra, target, first, second, third, ...signs] = packAndFetch(
    b,
    machine,
    rows.map((row, index) => [
      placeIn(actions, row.action),
      placeIn(extras, b.vector(toRegister(b, row.constant), b.literal(uintType, row.next - index))),
      row.target,
      ...[0, 1, 2].map((place) => row.operands[place] ?? 0),
      ...[0, 1].map((place) => row.signs[place] ?? 0),
    ]),
  );
  const wide = b.load(b.access(machine.global('extras', arrayOf(b, [...extras.keys()])), extra));
  b.store(b.access(registers, 0), b.swizzle(wide, [0, 1]));
  b.store(address, b.add(b.load(address), b.extract(wide, 2)));
  const operands = [first, second, third].map((register, place) => {
    const words = b.load(b.access(registers, register));
    return signs[place] ? applySign(b, words, signs[place]) : words;
  });

  const result = b.temporary('result', operands[0]);
  const run = (chosen: Action): void => {
    if (chosen === 'branch')
      b.if(b.equal(b.extract(operands[0], 0), 0), () => b.store(address, b.extract(operands[1], 0)));
    else if (chosen !== 'move') {
      const args = chosen.parameters.map(({ type }, place) => fromRegister(b, operands[place], type));
      b.store(result, toRegister(b, b.call(machine.copyOf(chosen), args)));
    }
    b.jump('break');
  };
  const cases = [...actions].map(([chosen, code]) => {
    const isDefault = code === actions.size - 1;
    return { values: isDefault ? [] : [code], isDefault, body: b.block(() => run(chosen)) };
  });
  b.switch(action, cases);
  b.store(b.access(registers, target), b.load(result));
}
