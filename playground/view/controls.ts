// A control for each uniform and each member of a storage buffer, from the reflection.

import type { Reflection, UniformInfo } from '../../src/api/reflection.ts';
import { parseTypeName, type Scalar } from '../../src/runtime/encode-lanes.ts';
import { membersOf, settingFor, storageBuffersOf } from '../run/inputs.ts';
import { driverOf, initialLanes, lanesOf, parseLanes, uniformsIn } from '../run/values.ts';
import type { Settings } from '../state.ts';
import { element, make } from './dom.ts';

/** An empty text takes a setting away. */
type Setter = (name: string, text: string) => void;

interface Control {
  readonly row: HTMLElement;
  refresh?(settings: Settings): void;
}

/** A long array would make the page slow, and nobody sets its thousandth element by hand. */
const MOST_CONTROLS = 200;

const row = (name: string, type: string, ...inputs: Node[]): HTMLElement =>
  make(
    'div',
    { className: 'control' },
    make('span', { className: 'name' }, name, ' ', make('small', {}, type)),
    make('span', { className: 'inputs' }, ...inputs),
  );

/** The fewest digits that give the same float. */
function spell(lane: Scalar, kind: string): string {
  if (kind !== 'f' || typeof lane !== 'number') return `${lane}`;
  const candidates = [6, 7, 8, 9].map((digits) => Number(lane.toPrecision(digits)));
  return `${candidates.find((candidate) => Math.fround(candidate) === Math.fround(lane)) ?? lane}`;
}

function textField(ariaLabel: string, onValid: () => void, isValid: (text: string) => boolean): HTMLInputElement {
  const field = make('input', { ariaLabel, spellcheck: false, autocomplete: 'off' });
  field.addEventListener('input', () => {
    field.ariaInvalid = `${!isValid(field.value)}`;
    if (isValid(field.value)) onValid();
  });
  return field;
}

function showIn(field: HTMLInputElement, text: string): void {
  if (field === document.activeElement && field.type === 'text') return;
  Object.assign(field, { value: text, checked: text !== '0' && text !== 'false', ariaInvalid: 'false' });
}

/** A slider for a lone number, or a colour picker. It gives and takes lanes. */
function quickInput(
  uniform: UniformInfo,
  onInput: (lanes: number[]) => void,
): [HTMLInputElement, (lanes: number[]) => string] | [] {
  const { kind, rows, columns } = parseTypeName(uniform.type);
  const ariaLabel = `${uniform.name}, by hand`;
  if (rows === 1 && ['f', 'i', 'u'].includes(kind)) {
    const start = Number(initialLanes(uniform)[0]);
    const reach = 2 * Math.abs(start) || (kind === 'f' ? 1 : 16);
    const limits = { min: `${start < 0 ? -reach : 0}`, max: `${reach}`, step: `${kind === 'f' ? reach / 200 : 1}` };
    const slider = make('input', {
      type: 'range',
      ariaLabel,
      ...limits,
      oninput: () => onInput([slider.valueAsNumber]),
    });
    return [slider, ([lane]) => `${lane}`];
  }
  if (kind !== 'f' || rows < 3 || columns > 1 || !/colou?r|tint/i.test(uniform.name)) return [];
  const channel = (at: number): number =>
    Number((Number.parseInt(picker.value.slice(at, at + 2), 16) / 255).toFixed(3));
  const picker = make('input', { type: 'color', ariaLabel, oninput: () => onInput([1, 3, 5].map(channel)) });
  const hex = (lane: number): string =>
    Math.round(255 * Math.min(Math.max(lane, 0), 1))
      .toString(16)
      .padStart(2, '0');
  return [picker, (lanes) => `#${lanes.slice(0, 3).map(hex).join('')}`];
}

function uniformControl(uniform: UniformInfo, set: Setter): Control {
  const { name, type } = uniform;
  const driver = driverOf(uniform);
  if (driver) return { row: row(name, type, make('em', {}, driver.label)) };
  const { kind, rows } = parseTypeName(type);
  const commit = (): void =>
    set(name, fields.map((field) => (kind === 'b' ? Number(field.checked) : field.value.trim())).join());
  const fields = initialLanes(uniform).map((_, lane, { length }): HTMLInputElement => {
    const ariaLabel = length > 1 ? `${name}, lane ${lane}` : name;
    if (kind === 'b') return make('input', { type: 'checkbox', ariaLabel, onchange: commit });
    return textField(ariaLabel, commit, (text) => parseLanes(text)?.length === 1);
  });
  const [quick, quickValue] = quickInput(uniform, (lanes) => {
    for (const [lane, value] of lanes.entries()) fields[lane].value = `${value}`;
    commit();
  });
  const grid = make('span', { className: 'lanes' }, ...fields);
  grid.style.setProperty('--lanes', `${rows}`);
  return {
    row: row(name, type, ...(quick ? [quick] : []), grid),
    refresh(settings) {
      const lanes = lanesOf(uniform, settings);
      for (const [lane, field] of fields.entries()) showIn(field, spell(lanes[lane], kind));
      if (quick && quickValue) showIn(quick, quickValue(lanes.map(Number)));
    },
  };
}

function memberControl(buffer: string, member: string, set: Setter): Control {
  const name = settingFor(buffer, member);
  const field = textField(
    name,
    () => set(name, field.value),
    (text) => !text || Boolean(parseLanes(text)),
  );
  field.placeholder = '0, 1, 2 …';
  return { row: row(member, 'before', field), refresh: (settings) => showIn(field, settings[name] ?? '') };
}

export class Controls {
  readonly #set: Setter;
  #controls: Control[] = [];
  /** While this stays the same, so do the controls, and one that is in use keeps the focus. */
  #signature = '';

  constructor(set: Setter) {
    this.#set = set;
  }

  show(reflection: Reflection, settings: Settings): void {
    const uniforms = uniformsIn(reflection);
    const members = storageBuffersOf(reflection).flatMap(({ name }) =>
      membersOf(reflection, name, 1).map(([key]) => [name, key]),
    );
    const signature = JSON.stringify([
      uniforms.map(({ name, type, initial }) => [name, type, initial]),
      members,
      reflection.samplers,
    ]);
    if (signature !== this.#signature) {
      this.#signature = signature;
      this.#controls = [
        ...uniforms.slice(0, MOST_CONTROLS).map((uniform) => uniformControl(uniform, this.#set)),
        ...members.map(([buffer, key]) => memberControl(buffer, key, this.#set)),
        ...reflection.samplers.map(({ name, type }) => ({ row: row(name, type, make('em', {}, 'four squares')) })),
      ];
      const more = uniforms.length - MOST_CONTROLS;
      const rest = more > 0 ? [make('p', { className: 'note' }, `${more} more keep their initial values.`)] : [];
      element('controls').replaceChildren(...this.#controls.map((control) => control.row), ...rest);
    }
    this.refresh(settings);
  }

  refresh(settings: Settings): void {
    for (const control of this.#controls) control.refresh?.(settings);
  }
}
