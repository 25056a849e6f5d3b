// Gives the virtual temporaries real registers by a linear scan over lanes, packing narrow values into one register.

import type { Declaration, Register } from '../../../ir/registers.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { ALL, ALPHA, forEachRead, isControl, isTemporary, lanesIn, RGB, type Step } from '../steps/step.ts';
import { mapLanes, Temporaries } from '../steps/temporaries.ts';
import { liveAtLoops } from './liveness.ts';

/** For each lane, the first and last moment at which it holds something. A slot reads at one and writes at the next. */
interface Lifetime {
  register: Register;
  lanes: number;
  start: number;
  from: number[];
  until: number[];
}

function lifetimes(steps: readonly Step[], unit: RegisterUnit): Lifetime[] {
  const all: Lifetime[] = [];
  const cover = (index: number, lanes: number, moment: number): void => {
    all[index] ??= { register: { file: 'TEMP', index }, lanes, start: moment, from: [], until: [] };
    const life = all[index];
    life.lanes |= lanes;
    life.start = Math.min(life.start, moment);
    for (const lane of lanesIn(lanes)) {
      life.from[lane] = Math.min(life.from[lane] ?? moment, moment);
      life.until[lane] = Math.max(life.until[lane] ?? moment, moment);
    }
  };
  const heads = liveAtLoops(steps);
  const loops: Step[] = [];
  for (const step of steps) {
    const { destination, position } = step;
    forEachRead(step, (register, lanes) => isTemporary(register) && cover(register.index, lanes, position * 2));
    // ARB counts indirections by whole registers, so sharing one with a texture result could add some.
    const whole = step.target && unit.syntax === 'arb';
    if (destination && isTemporary(destination))
      cover(destination.index, whole ? ALL : destination.mask, position * 2 + 1);
    if (step.opcode === 'BGNLOOP') loops.push(step);
    if (step.opcode !== 'ENDLOOP') continue;
    const start = loops.pop() as Step;
    for (const [index, lanes] of heads.get(start) ?? []) {
      cover(index, lanes, start.position * 2);
      cover(index, lanes, position * 2);
    }
  }
  return all.filter(Boolean).sort((a, b) => a.start - b.start);
}

/** For each input that is read, in order, the last moment at which each of its lanes is needed. */
function inputLifetimes(steps: readonly Step[]): [input: number, until: number[]][] {
  const all = new Map<number, number[]>();
  let depth = 0;
  let moment = 0;
  for (const step of steps.toReversed()) {
    // What a loop reads is needed until the loop ends.
    if (depth === 0) moment = step.position * 2;
    depth += +(step.opcode === 'ENDLOOP') - +(step.opcode === 'BGNLOOP');
    forEachRead(step, ({ file, index }, lanes) => {
      if (file !== 'IN') return;
      const until = all.get(index) ?? [0, 0, 0, 0];
      for (const lane of lanesIn(lanes)) until[lane] ||= moment;
      all.set(index, until);
    });
  }
  return [...all].sort(([a], [b]) => a - b);
}

export interface Allocation {
  temporaries: number;
  /** The indexed arrays, which are the last of the temporaries. */
  arrays: Declaration[];
  /** The input that arrives in each of the first temporaries, on a unit where they do. */
  inputs: number[];
}

export function allocate(steps: readonly Step[], unit: RegisterUnit, declarations: readonly Declaration[]): Allocation {
  const temporaries = new Temporaries(steps, unit);
  const arrivals = unit.inputsInTemporaries ? inputLifetimes(steps) : [];
  const inputs = arrivals.map(([input]) => input);
  /** For each register and lane, the last moment at which it is taken. */
  const taken = arrivals.map(([, until]) => until);
  const assigned: number[] = [];
  // A paired unit's schedule has settled which half each lane is in.
  const usable = (lanes: number): number => (!unit.pairing ? ALL : lanes & ALPHA ? 0 : RGB);

  for (const { register, lanes, start, from, until } of lifetimes(steps, unit)) {
    let map = mapLanes(lanes, lanes);
    const refused = new Set<number>();
    let index = taken.findIndex((busy) => {
      if (lanesIn(lanes).every((lane) => busy[lane] < from[lane])) return true;
      const free = busy.reduce((mask, moment, lane) => mask | (+(moment < start) << lane), 0) & usable(lanes);
      if (lanesIn(free).length < lanesIn(lanes).length || refused.has(free)) return false;
      refused.add(free);
      if (!temporaries.shift(register, free)) return false;
      map = mapLanes(lanes, free);
      return true;
    });
    if (index < 0) index = taken.push([-1, -1, -1, -1]) - 1;
    map.forEach((old, lane) => {
      if (old >= 0) taken[index][lane] = until[old];
    });
    assigned[register.index] = index;
  }

  // A listing's operand of constants alone names a temporary, and predication keeps the last one for itself.
  let count = Math.max(taken.length, +(unit.syntax === 'listing')) + +(!!unit.predicated && steps.some(isControl));
  const shifts = new Map<number | undefined, number>();
  const arrays = declarations
    .filter(({ file, array }) => file === 'TEMP' && array)
    .map((declaration) => {
      const shift = count - declaration.first;
      shifts.set(declaration.array, shift);
      count = declaration.last + shift + 1;
      return { ...declaration, first: declaration.first + shift, last: count - 1 };
    });

  const real = <T extends Register>(register: T): T => {
    if (inputs.length && register.file === 'IN')
      return { ...register, file: 'TEMP', index: inputs.indexOf(register.index) };
    if (register.file !== 'TEMP') return register;
    const shift = shifts.get(register.array);
    return { ...register, index: shift === undefined ? assigned[register.index] : register.index + shift };
  };
  for (const step of steps) {
    step.sources = step.sources.map((source) =>
      real(source.partner ? { ...source, partner: real(source.partner) } : source),
    );
    step.destination &&= real(step.destination);
  }
  return { temporaries: count, arrays, inputs };
}
