// Keeps what the user types, at every keystroke, in the browser's own storage.

import { fromFragment, type State, toFragment } from './state.ts';

export interface Draft {
  readonly id: string;
  readonly time: number;
  readonly state: State;
}

/** The address follows the editor only after a pause, since browsers limit how often it may change. */
interface TabRecord {
  readonly address: string;
  readonly fragment: string;
  readonly id?: string;
}

const DRAFT = 'lowbeam.draft.';
const TAB = 'lowbeam.tab';
const MOST_DRAFTS = 30;

/** Storage can be forbidden or full. The address still holds the text then. */
function attempt<Result>(use: () => Result): Result | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** The newest first. */
export function listDrafts(): Draft[] {
  const keys = attempt(() => Object.keys(localStorage).filter((key) => key.startsWith(DRAFT))) ?? [];
  const drafts = keys.flatMap((key) => {
    const { time, fragment = '' } = attempt(() => JSON.parse(localStorage[key])) ?? {};
    const state = fromFragment(fragment);
    return state ? [{ id: key.slice(DRAFT.length), time, state }] : [];
  });
  return drafts.sort((one, other) => other.time - one.time);
}

export function newDraftId(): string {
  for (const { id } of listDrafts().slice(MOST_DRAFTS - 1)) localStorage.removeItem(DRAFT + id);
  return crypto.getRandomValues(new Uint32Array(2)).join('-');
}

/** `id` is that of the draft, if the user has typed since the shader was opened. */
export function remember(state: State, id: string | undefined): void {
  const fragment = toFragment(state);
  const record: TabRecord = { address: location.hash, fragment, id };
  attempt(() => sessionStorage.setItem(TAB, JSON.stringify(record)));
  if (id) attempt(() => localStorage.setItem(DRAFT + id, JSON.stringify({ time: Date.now(), fragment })));
}

/** What this tab held before it was reloaded, or else what its address says. */
export function recall(): { state: State | undefined; id?: string } {
  const record = attempt((): TabRecord | null => JSON.parse(sessionStorage.getItem(TAB) ?? 'null'));
  if (record?.address === location.hash) return { state: fromFragment(record.fragment), id: record.id };
  return { state: fromFragment(location.hash) };
}
