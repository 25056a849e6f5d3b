// Whatever comes from a shader reaches the page as text, never as markup.

export const element = <Kind extends HTMLElement = HTMLElement>(id: string): Kind =>
  document.getElementById(id) as Kind;

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (string | Node)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const table = (headings: readonly string[], rows: readonly (readonly string[])[]): HTMLTableElement =>
  make(
    'table',
    {},
    make('thead', {}, make('tr', {}, ...headings.map((heading) => make('th', {}, heading)))),
    make('tbody', {}, ...rows.map((cells) => make('tr', {}, ...cells.map((cell) => make('td', {}, cell))))),
  );

/** A row of buttons, of which one is pressed. Each has its name as its `value`. */
export class Tabs<Name extends string> {
  readonly #buttons: HTMLButtonElement[];

  constructor(parent: HTMLElement, onChoice: () => void) {
    this.#buttons = [...parent.querySelectorAll('button')];
    for (const button of this.#buttons) {
      button.addEventListener('click', () => {
        this.chosen = button.value as Name;
        onChoice();
      });
    }
  }

  get chosen(): Name {
    return this.#buttons.find(({ ariaPressed }) => ariaPressed === 'true')?.value as Name;
  }

  set chosen(name: Name) {
    for (const button of this.#buttons) button.ariaPressed = `${button.value === name}`;
  }
}

const FEEDBACK_MS = 2000;

export function copyOnClick(button: HTMLElement, text: () => string): void {
  const label = button.textContent;
  button.addEventListener('click', async () => {
    const copying = text();
    const copied = await navigator.clipboard?.writeText(copying).then(
      () => true,
      () => false,
    );
    button.textContent = copied ? 'Copied' : 'The browser forbids it';
    setTimeout(() => button.replaceChildren(label), FEEDBACK_MS);
  });
}
