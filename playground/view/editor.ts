// One CodeMirror pane.

import { StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { clike } from '@codemirror/legacy-modes/mode/clike';
import { setDiagnostics } from '@codemirror/lint';
import { Annotation, EditorState, RangeSet, StateEffect, StateField, Transaction } from '@codemirror/state';
import { Decoration, type DecorationSet } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import { basicSetup, EditorView } from 'codemirror';
import type { Diagnostic } from '../../src/compiler/index.ts';

const wordsOf = (text: string): Record<string, boolean> =>
  Object.fromEntries(text.split(/\s+/).map((word) => [word, true]));

const SIZES = ['2', '3', '4'];
const VECTORS = SIZES.flatMap((size) => [
  ...['', 'b', 'i', 'u', 'd', 'i64', 'u64'].map((prefix) => `${prefix}vec${size}`),
  ...['f', 'i', 'u', 'h'].map((suffix) => `vec${size}${suffix}`),
  `mat${size} dmat${size} mat${size}x${size}f`,
]);

/** GLSL and WGSL share too few words for one to miscolour the other. */
const language = StreamLanguage.define(
  clike({
    name: 'shader',
    keywords:
      wordsOf(`if else for while do loop switch case default break continue continuing return discard struct const
      uniform buffer shared in out inout attribute varying flat layout precision highp mediump lowp readonly writeonly
      fn var let override alias enable diagnostic`),
    types: wordsOf(`void bool int uint float double int64_t uint64_t int8_t uint8_t int16_t uint16_t float16_t sampler2D
      i32 u32 f32 f16 i64 u64 f64 array ptr atomic sampler ${VECTORS.join(' ')}`),
    atoms: wordsOf('true false'),
    number: /^(?:0x[\da-f]+|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)[fhilu]*/i,
    hooks: {
      '#': (stream: { skipToEnd(): void }) => {
        stream.skipToEnd();
        return 'meta';
      },
      '@': (stream: { eatWhile(pattern: RegExp): boolean }) => stream.eatWhile(/\w/) && 'meta',
    },
  }),
);

const light = StateEffect.define<DecorationSet>();
const litLine = Decoration.line({ class: 'cm-linked' });
const litLines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (lit, { effects, docChanged }) =>
    effects.find((effect) => effect.is(light))?.value ?? (docChanged ? Decoration.none : lit),
  provide: (field) => EditorView.decorations.from(field),
});

/** Marks a change that the page made, and not the user. */
const byPage = Annotation.define<boolean>();

interface Listeners {
  /** Without it, the pane is read-only. */
  onEdit?(text: string): void;
  /** The user has put the cursor on a line. */
  onLine(line: number): void;
}

export class Editor {
  readonly #view: EditorView;

  constructor(parent: HTMLElement, label: string, { onEdit, onLine }: Listeners) {
    const listener = EditorView.updateListener.of(({ docChanged, selectionSet, state, transactions }) => {
      if (transactions.some((transaction) => transaction.annotation(byPage))) return;
      if (docChanged) onEdit?.(state.doc.toString());
      else if (selectionSet) onLine(state.doc.lineAt(state.selection.main.head).number);
    });
    this.#view = new EditorView({
      parent,
      extensions: [
        basicSetup,
        language,
        syntaxHighlighting(classHighlighter),
        litLines,
        onEdit ? EditorView.lineWrapping : [],
        listener,
        EditorState.readOnly.of(!onEdit),
        EditorView.contentAttributes.of({ 'aria-label': label }),
      ],
    });
  }

  /** Only a text that replaces the user's own should be undoable, or undo would lead to an empty pane. */
  show(insert: string, isUndoable = false): void {
    const { doc } = this.#view.state;
    if (insert === doc.toString()) return;
    this.#view.dispatch({
      changes: { from: 0, to: doc.length, insert },
      selection: { anchor: 0 },
      annotations: [byPage.of(true), Transaction.addToHistory.of(isUndoable), Transaction.userEvent.of('open')],
    });
  }

  /** Underlines the word at each message's place. */
  mark(diagnostics: readonly Diagnostic[]): void {
    const { state } = this.#view;
    const marks = diagnostics.map(({ severity, message, line, column }) => {
      const from = this.#offsetOf(line, column);
      return { severity, message, from, to: state.wordAt(from)?.to ?? Math.min(from + 1, state.doc.lineAt(from).to) };
    });
    this.#view.dispatch(setDiagnostics(state, marks));
  }

  goTo(line: number, column: number): void {
    this.#view.dispatch({ selection: { anchor: this.#offsetOf(line, column) }, scrollIntoView: true });
    this.#view.focus();
  }

  /** Lights these lines, and scrolls the pane, but not the page, to the first. */
  light(lines: readonly number[]): void {
    const starts = [...new Set(lines.map((line) => this.#offsetOf(line, 1)))];
    const lit = RangeSet.of(
      starts.map((start) => litLine.range(start)),
      true,
    );
    this.#view.dispatch({ effects: light.of(lit) });
    if (!starts.length) return;
    const { scrollDOM } = this.#view;
    const { top, bottom } = this.#view.lineBlockAt(starts[0]);
    if (top < scrollDOM.scrollTop || bottom > scrollDOM.scrollTop + scrollDOM.clientHeight)
      scrollDOM.scrollTop = top - scrollDOM.clientHeight / 3;
  }

  #offsetOf(line: number, column: number): number {
    const { doc } = this.#view.state;
    // `#line` can give a number that the text does not have.
    const row = doc.line(Math.min(Math.max(line, 1), doc.lines));
    return Math.min(row.from + Math.max(column, 1) - 1, row.to);
  }
}
