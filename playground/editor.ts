// The two CodeMirror panes.

import { StreamLanguage } from '@codemirror/language';
import { shader } from '@codemirror/legacy-modes/mode/clike';
import { lintGutter, setDiagnostics } from '@codemirror/lint';
import { EditorState, type Extension } from '@codemirror/state';
import { basicSetup, EditorView } from 'codemirror';
import type { Diagnostic } from '../src/compiler/index.ts';

export class Editor {
  readonly #view: EditorView;

  /** Without `onChange`, the pane is read-only. */
  constructor(parent: HTMLElement, label: string, onChange?: () => void) {
    const behaviour: Extension = onChange
      ? [lintGutter(), EditorView.updateListener.of(({ docChanged }) => docChanged && onChange())]
      : EditorState.readOnly.of(true);
    const labelled = EditorView.contentAttributes.of({ 'aria-label': label });
    this.#view = new EditorView({
      parent,
      extensions: [basicSetup, StreamLanguage.define(shader), behaviour, labelled],
    });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  set text(insert: string) {
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert } });
  }

  /** Underlines the word at each message's place. */
  mark(diagnostics: readonly Diagnostic[]): void {
    const { state } = this.#view;
    const marks = diagnostics.map(({ severity, message, line, column }) => {
      // `#line` can give a number that the text does not have.
      const row = state.doc.line(Math.min(Math.max(line, 1), state.doc.lines));
      const from = Math.min(row.from + column - 1, row.to);
      return { severity, message, from, to: state.wordAt(from)?.to ?? Math.min(from + 1, row.to) };
    });
    this.#view.dispatch(setDiagnostics(state, marks));
  }
}
