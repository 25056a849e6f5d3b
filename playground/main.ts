// Holds the state, and joins the parts of the page.

import type { Build, Pane } from './compile/build.ts';
import type { Compiler } from './compile/worker.ts';
import { newDraftId, recall, remember } from './drafts.ts';
import { examples } from './examples.ts';
import { Remote } from './remote.ts';
import { usualCount } from './run/inputs.ts';
import { BLANK, fromFragment, type Settings, type State, toFragment } from './state.ts';
import { Controls } from './view/controls.ts';
import { copyOnClick, element } from './view/dom.ts';
import { listenToMenus, showChoices, showShaders } from './view/menus.ts';
import { Output } from './view/output.ts';
import { pageFor } from './view/page.ts';
import { jobFor, Pictures } from './view/pictures.ts';
import { Sources } from './view/sources.ts';

const PAUSE_MS = 250;
const [FIRST_EXAMPLE] = examples.values();

let state = BLANK;
/** Set once the user has typed in the shader that is open. */
let draftId: string | undefined;
let latest: Build | undefined;
/** Counts the changes that need a compile, so that an answer to an older text is dropped. */
let revision = 0;
let isCompiling = false;
let compileTimer: ReturnType<typeof setTimeout> | undefined;
let addressTimer: ReturnType<typeof setTimeout> | undefined;

const compiler = new Remote<Compiler>(
  () => new Worker(new URL('./compile/worker.ts', import.meta.url), { type: 'module' }),
);
const sources = new Sources({ onEdit: edit, onLine: followLine, onPane: showOutput });
const output = new Output((pane, lines) => sources.editors[pane].light(lines));
const controls = new Controls((name, text) => set({ [name]: text }));
const pictures = new Pictures(set);

function writeAddress(): void {
  clearTimeout(addressTimer);
  history.replaceState(null, '', toFragment(state));
  remember(state, draftId);
}

function keep(changes: Partial<State>): void {
  state = { ...state, ...changes };
  remember(state, draftId);
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeAddress, PAUSE_MS);
}

/** Settings need no compile. */
function set(changes: Settings): void {
  keep({ settings: Object.fromEntries(Object.entries({ ...state.settings, ...changes }).filter(([, text]) => text)) });
  controls.refresh(state.settings);
  pictures.redraw(state.settings);
  output.refreshPage();
}

function change(changes: Partial<State>, delay = 0): void {
  keep(changes);
  revision++;
  document.body.ariaBusy = 'true';
  clearTimeout(compileTimer);
  compileTimer = setTimeout(compile, delay);
}

function edit(pane: Pane, text: string): void {
  const isNew = !draftId;
  draftId ??= newDraftId();
  change({ [pane]: text }, PAUSE_MS);
  if (isNew) showShaders(state, draftId);
}

function open(opened: State, id?: string): void {
  const hasText = state !== BLANK;
  draftId = id;
  change(opened);
  sources.editors.source.show(state.source, hasText);
  sources.editors.vertex.show(state.vertex);
  sources.choose('source');
  showChoices(state);
  showShaders(state, draftId);
}

function followLine(pane: Pane, line: number): void {
  sources.editors[pane].light(output.follow(pane, line) ? [line] : []);
}

function showOutput(): void {
  const build = latest;
  if (!build) return;
  const page = (): string | undefined => {
    const api = state.target === 'webgpu' || build.dialect.stage === 'compute' ? 'webgpu' : 'webgl2';
    const job = jobFor(build, api, state);
    return job && pageFor(api, job);
  };
  output.show({ build, target: state.target, pane: sources.pane, page });
}

function show(build: Build): void {
  latest = build;
  // WebGL adds uniforms of its own to some programs, so its list is the longer one.
  const program = build.runs.webgl2.program ?? build.runs.webgpu.program;
  sources.show(build, state);
  showOutput();
  pictures.show(build, state, program?.reflection);
  if (!program) return;
  controls.show(program.reflection, state.settings);
  element('count-name').textContent = program.compute ? 'Workgroups' : 'Vertices';
  element<HTMLInputElement>('count').placeholder = `${usualCount(program)}`;
}

async function compile(): Promise<void> {
  if (isCompiling) return;
  isCompiling = true;
  for (let compiled = -1; compiled !== revision; ) {
    compiled = revision;
    try {
      const build = await compiler.call('build', state);
      if (compiled === revision) show(build);
    } catch (error) {
      sources.report([{ severity: 'error', line: 1, column: 1, message: `lowbeam itself failed: ${error}` }]);
    }
  }
  isCompiling = false;
  document.body.ariaBusy = 'false';
}

listenToMenus({ onChange: change, onOpen: open });
element('reset').addEventListener('click', () => {
  const example = [...examples].find(([name]) => name === element<HTMLSelectElement>('example').value)?.[1];
  set({ ...Object.fromEntries(Object.keys(state.settings).map((name) => [name, ''])), ...example?.settings });
});
copyOnClick(element('share'), () => {
  writeAddress();
  return location.href;
});
addEventListener('hashchange', () => open(fromFragment(location.hash) ?? FIRST_EXAMPLE));
const recalled = recall();
open(recalled.state ?? FIRST_EXAMPLE, recalled.id);
