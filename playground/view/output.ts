// What the compiler gave: the code, the reflection, a ready page, and what was lowered.

import { decode } from '@jridgewell/sourcemap-codec';
import type { Shader } from '../../src/compiler/index.ts';
import type { Build, Pane } from '../compile/build.ts';
import { copyOnClick, element, make, Tabs, table } from './dom.ts';
import { Editor } from './editor.ts';

type Tab = 'code' | 'reflection' | 'page' | 'lowered';

/** A line of the output, and a line that it comes from. */
interface Link {
  readonly output: number;
  readonly pane: Pane;
  readonly line: number;
}

const linksOf = ({ map }: Partial<Shader> = {}): Link[] =>
  decode(map?.mappings ?? '').flatMap((segments, index) =>
    segments.flatMap(([, source, line]) =>
      source === undefined ? [] : { output: index + 1, pane: map?.sources[source] as Pane, line: Number(line) + 1 },
    ),
  );

const EXTENSIONS: Record<string, string> = { webgpu: 'wgsl', tgsi: 'tgsi', arb: 'arb', r300: 'txt', r500: 'txt' };

export interface Shown {
  readonly build: Build;
  readonly target: string;
  readonly pane: Pane;
  page(): string | undefined;
}

export class Output {
  readonly #editor: Editor;
  readonly #tabs = new Tabs<Tab>(element('output-tabs'), () => this.#render());
  #shown: Shown | undefined;
  #links: Link[] = [];
  #file = { name: '', text: '' };

  /** `onLines` hears where the line under the cursor comes from. */
  constructor(onLines: (pane: Pane, lines: number[]) => void) {
    const onLine = (output: number): void => {
      const links = this.#links.filter((link) => link.output === output);
      this.#editor.light(links.length ? [output] : []);
      onLines(
        links[0]?.pane ?? 'source',
        links.map(({ line }) => line),
      );
    };
    this.#editor = new Editor(element('output'), 'Output', { onLine });
    copyOnClick(element('copy'), () => this.#file.text);
    element('download').addEventListener('click', () => {
      const href = URL.createObjectURL(new Blob([this.#file.text]));
      make('a', { href, download: this.#file.name }).click();
      URL.revokeObjectURL(href);
    });
  }

  show(shown: Shown): void {
    this.#shown = shown;
    this.#render();
  }

  /** Only the ready page holds the settings, which change with every move of a drag. */
  refreshPage(): void {
    if (this.#tabs.chosen === 'page') this.#render();
  }

  /** Lights the lines that come from one of the user's, and says whether there are any. */
  follow(pane: Pane, line: number): boolean {
    const lines = this.#links.filter((link) => link.pane === pane && link.line === line).map(({ output }) => output);
    this.#editor.light(lines);
    return lines.length > 0;
  }

  #render(): void {
    if (!this.#shown) return;
    const { build, target, pane, page } = this.#shown;
    const { program } = build.shown;
    const stage = pane === 'vertex' ? 'vertex' : build.dialect.stage;
    const shader = program?.[stage];
    const tab = this.#tabs.chosen;
    const rows = (shader?.lowerings ?? []).map(({ operation, rule, uses, cost }) => [
      operation,
      rule,
      `${uses}`,
      `${Math.round(cost)}`,
    ]);
    const files: Record<Tab, () => [name: string, text: string | undefined]> = {
      code: () => [`${stage}.${EXTENSIONS[target] ?? 'glsl'}`, shader?.code],
      reflection: () => ['reflection.json', JSON.stringify(program?.reflection, null, 2)],
      page: () => ['shader.html', page()],
      lowered: () => ['lowered.tsv', rows.map((cells) => cells.join('\t')).join('\n')],
    };
    const [name, text = ''] = files[tab]();
    this.#file = { name, text };
    this.#links = tab === 'code' ? linksOf(shader) : [];
    if (tab !== 'lowered') this.#editor.show(text);
    element('output').hidden = tab === 'lowered' || !text;
    element('lowered').hidden = tab !== 'lowered' || !text;
    element('lowered').replaceChildren(table(['Operation', 'Rule', 'Uses', 'Cost'], rows));
    element('no-output').hidden = Boolean(text);
    element('no-output').textContent =
      shader && tab === 'lowered'
        ? `${target} has everything that this stage uses.`
        : program
          ? 'There is nothing to show here for this stage.'
          : 'There is no output until the error is mended.';
    for (const id of ['copy', 'download']) element<HTMLButtonElement>(id).disabled = !text;
    element('stats').textContent = shader
      ? `${shader.stats.instructions} instructions · ${rows.length} lowered · ${build.milliseconds.toFixed(0)} ms`
      : '';
  }
}
