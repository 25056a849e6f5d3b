// The menus at the top of the page.

import { type Draft, listDrafts } from '../drafts.ts';
import { examples } from '../examples.ts';
import { CHOICES, type Choice, LARGEST_COUNT, type State } from '../state.ts';
import { element, make } from './dom.ts';

interface Listeners {
  onChange(changes: Partial<State>): void;
  onOpen(state: State, draftId?: string): void;
}

const LABELS: Record<string, string> = {
  glsl: 'GLSL',
  vulkan: 'Vulkan GLSL',
  wgsl: 'WGSL',
  webgl2: 'WebGL 2',
  webgpu: 'WebGPU',
  webgl1: 'WebGL 1',
  glsl330: 'GLSL 3.30',
  essl310: 'GLSL ES 3.10',
  tgsi: 'TGSI',
  arb: 'ARB assembly',
  r300: 'Radeon R300',
  r500: 'Radeon R500',
};

const menu = (id: string): HTMLSelectElement => element(id);

function titleOf({ time, state }: Draft): string {
  const line = state.source.split('\n').find((text) => /\w/.test(text) && !text.startsWith('#')) ?? '';
  const when = new Date(time).toLocaleString(undefined, { dateStyle: 'short', timeStyle: 'short' });
  return `${line.replace(/^\W+/, '').slice(0, 32)} · ${when}`;
}

export function listenToMenus({ onChange, onOpen }: Listeners): void {
  for (const [name, choices] of Object.entries(CHOICES)) {
    menu(name).append(...choices.map((choice) => new Option(LABELS[choice] ?? choice, choice)));
    menu(name).addEventListener('change', () => onChange({ [name]: menu(name).value }));
  }
  const [lenient, count] = [element<HTMLInputElement>('lenient'), element<HTMLInputElement>('count')];
  lenient.addEventListener('change', () => onChange({ lenient: lenient.checked }));
  count.max = `${LARGEST_COUNT}`;
  count.addEventListener('input', () => count.checkValidity() && onChange({ count: count.valueAsNumber || 0 }));
  menu('example').addEventListener('change', () => {
    const { value } = menu('example');
    const draft = listDrafts().find(({ id }) => id === value);
    const state = draft?.state ?? examples.get(value);
    if (state) onOpen(state, draft?.id);
  });
}

export function showChoices(state: State): void {
  for (const name of Object.keys(CHOICES)) menu(name).value = state[name as Choice];
  element<HTMLInputElement>('lenient').checked = state.lenient;
  element<HTMLInputElement>('count').value = `${state.count || ''}`;
}

export function showShaders(state: State, draftId: string | undefined): void {
  const drafts = listDrafts().map((draft) => new Option(titleOf(draft), draft.id));
  const alike = [...examples].filter(([, example]) => example.source === state.source);
  const [name] = alike.find(([, { settings }]) => settings.iterations === state.settings.iterations) ?? alike[0] ?? [];
  menu('example').replaceChildren(
    ...(draftId || name ? [] : [new Option('From a link', '')]),
    make('optgroup', { label: 'Examples' }, ...[...examples.keys()].map((title) => new Option(title))),
    ...(drafts.length ? [make('optgroup', { label: 'Your drafts' }, ...drafts)] : []),
  );
  menu('example').value = draftId ?? name ?? '';
}
