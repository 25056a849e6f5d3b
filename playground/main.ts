// Joins the controls, the editors and the pictures. Whatever comes from a shader reaches the page as text, never as markup.

import { CompileError, compile, type Diagnostic, type Shader } from '../src/compiler/index.ts';
import { targets } from '../src/targets/index.ts';
import { Editor } from './editor.ts';
import { webglPainter, webgpuPainter } from './painters.ts';
import { Preview } from './preview.ts';
import { examples, fromFragment, optionsFor, type State, toFragment } from './state.ts';
import { Zoom } from './zoom.ts';

const TYPING_PAUSE_MS = 250;
const CHOICES = ['target', 'stage', 'precision'] as const;

const element = <Kind extends HTMLElement = HTMLElement>(id: string): Kind => document.getElementById(id) as Kind;
const menu = (id: string): HTMLSelectElement => element(id);

function make(tag: string, className: string, ...children: (string | Node)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

let timer: ReturnType<typeof setTimeout> | undefined;
const lenient = element<HTMLInputElement>('lenient');
const output = new Editor(element('output'), 'Output');
const source = new Editor(element('source'), 'Source', () => {
  clearTimeout(timer);
  timer = setTimeout(update, TYPING_PAUSE_MS);
});
const zoom = new Zoom(() => {
  showZoom();
  for (const preview of previews) preview.redraw();
});
const previews = [
  new Preview('webgl2', webglPainter, () => zoom.uniforms),
  new Preview('webgpu', webgpuPainter, () => zoom.uniforms),
];

function readState(): State {
  const choices = Object.fromEntries(CHOICES.map((name) => [name, menu(name).value]));
  return { ...choices, source: source.text, lenient: lenient.checked } as State;
}

function showState(state: State): void {
  for (const name of CHOICES) {
    menu(name).value = state[name];
    // A link can hold a choice that the menu does not have.
    menu(name).selectedIndex = Math.max(menu(name).selectedIndex, 0);
  }
  lenient.checked = state.lenient;
  source.text = state.source;
  update();
}

function showZoom(): void {
  const { width } = zoom;
  element('zoom').hidden = element('zoom-hint').hidden = width === undefined;
  element('pictures').classList.toggle('zoomable', width !== undefined);
  element('zoom-width').textContent = `width ${width?.toExponential(1)}`;
}

function showResult(shader: Shader | undefined, diagnostics: readonly Diagnostic[], milliseconds: number): void {
  source.mark(diagnostics);
  output.text = shader?.code ?? '';
  element('stats').textContent = shader
    ? `${shader.stats.instructions} instructions, compiled in ${milliseconds.toFixed(1)} ms`
    : '';
  element('messages').replaceChildren(
    ...diagnostics.map(({ severity, line, column, message }) => make('li', severity, `${line}:${column} ${message}`)),
  );
  const rows = (shader?.lowerings ?? []).map(({ operation, rule, uses, cost }) => [
    operation,
    rule,
    `${uses}`,
    `${Math.round(cost)}`,
  ]);
  if (shader && rows.length === 0) rows.push(['Nothing', '', '', '']);
  element('lowerings').replaceChildren(
    ...rows.map((cells) => make('tr', '', ...cells.map((cell) => make('td', '', cell)))),
  );
}

function update(): void {
  clearTimeout(timer);
  const state = readState();
  const options = optionsFor(state);
  history.replaceState(null, '', toFragment(state));
  menu('example').value = [...examples].find(([, example]) => example.source === state.source)?.[0] ?? '';
  element('share').textContent = 'Copy link';
  const started = performance.now();
  try {
    const shader = compile(state.source, { ...options, stage: state.stage });
    showResult(shader, shader.warnings, performance.now() - started);
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    showResult(undefined, error.diagnostics, 0);
  }
  for (const preview of previews) {
    if (state.stage !== 'fragment') preview.stop('only a fragment shader has a picture');
    const program = state.stage === 'fragment' && preview.show({ source: state.source, stage: state.stage }, options);
    if (program) zoom.follow(program.reflection);
  }
  showZoom();
}

menu('example').append(...[...examples.keys()].map((name) => new Option(name)));
menu('target').append(...targets.map(({ name }) => new Option(name)));
menu('example').addEventListener('change', () => showState(examples.get(menu('example').value) as State));
for (const control of [...CHOICES.map(menu), lenient]) control.addEventListener('change', update);
for (const { canvas } of previews) zoom.listenTo(canvas);
element('zoom-in').addEventListener('click', () => zoom.scale(0.25));
element('zoom-out').addEventListener('click', () => zoom.scale(4));
element('share').addEventListener('click', async () => {
  update();
  const copied = navigator.clipboard?.writeText(location.href).then(
    () => true,
    () => false,
  );
  element('share').textContent = (await copied) ? 'Copied' : 'Copy it from the address bar';
});
addEventListener('hashchange', () => showState(fromFragment(location.hash)));
showState(fromFragment(location.hash));
