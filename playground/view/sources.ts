// The editors of the source and of the vertex stage, and the messages under them.

import type { Diagnostic } from '../../src/compiler/index.ts';
import type { Build, Pane } from '../compile/build.ts';
import type { State } from '../state.ts';
import { element, make, Tabs } from './dom.ts';
import { Editor } from './editor.ts';

interface Listeners {
  onEdit(pane: Pane, text: string): void;
  onLine(pane: Pane, line: number): void;
  onPane(): void;
}

const LANGUAGES = { glsl: 'GLSL', vulkan: 'Vulkan GLSL', wgsl: 'WGSL', assembly: 'Assembly' };

const paneOf = ({ fileName }: Diagnostic): Pane => (fileName === 'vertex' ? 'vertex' : 'source');

export class Sources {
  readonly editors: Record<Pane, Editor>;
  readonly #tabs: Tabs<Pane>;
  readonly #onPane: () => void;

  constructor({ onEdit, onLine, onPane }: Listeners) {
    const editor = (pane: Pane, label: string): Editor =>
      new Editor(element(pane), label, { onEdit: (text) => onEdit(pane, text), onLine: (line) => onLine(pane, line) });
    this.editors = { source: editor('source', 'Source'), vertex: editor('vertex', 'Vertex stage') };
    this.#tabs = new Tabs(element('source-tabs'), () => this.choose(this.pane));
    this.#onPane = onPane;
    element('reset-vertex').addEventListener('click', () => onEdit('vertex', ''));
  }

  get pane(): Pane {
    return this.#tabs.chosen;
  }

  choose(pane: Pane): void {
    this.#tabs.chosen = pane;
    for (const name of Object.keys(this.editors)) element(name).hidden = name !== pane;
    this.#onPane();
  }

  show({ dialect, vertex, shown }: Build, state: State): void {
    element('source-tab').textContent = `${LANGUAGES[dialect.language]} ${dialect.stage}`;
    element('vertex-tab').hidden = vertex === undefined;
    element('reset-vertex').hidden = vertex === undefined || !state.vertex;
    if (vertex === undefined && this.pane === 'vertex') this.choose('source');
    if (!state.vertex) this.editors.vertex.show(vertex ?? '');
    this.report(shown.diagnostics);
  }

  report(diagnostics: readonly Diagnostic[]): void {
    for (const [pane, editor] of Object.entries(this.editors))
      editor.mark(diagnostics.filter((diagnostic) => paneOf(diagnostic) === pane));
    element('messages').replaceChildren(...diagnostics.map((diagnostic) => this.#message(diagnostic)));
  }

  #message(diagnostic: Diagnostic): HTMLElement {
    const { severity, line, column, message } = diagnostic;
    const pane = paneOf(diagnostic);
    const place = make('b', {}, `${pane === 'vertex' ? 'Vertex, line' : 'Line'} ${line}`);
    const onclick = (): void => {
      this.choose(pane);
      this.editors[pane].goTo(line, column);
    };
    return make('li', { className: severity }, make('button', { type: 'button', onclick }, place, ` ${message}`));
  }
}
