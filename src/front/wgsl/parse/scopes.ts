// Finds the declaration that each name stands for, and the order in which a module's declarations can be checked.

import type { Report, Span } from '../../../ir/diagnostics.ts';
import type { Mutable } from '../../../support/mutable.ts';
import type { Declaration, GlobalSyntax, Name, Token, ValueDeclaration } from './syntax.ts';

export function reportRedeclaration(report: Report, again: Token, first: Span): void {
  const { line } = first.file.locate(first.offset);
  report.error(again, `'${again.text}' is already declared, on line ${line}; rename one of them`);
}

/** The local names that are in scope at the parser's position. */
export class LocalScopes {
  readonly visible = new Map<string, ValueDeclaration | undefined>();
  /** Each declaration in an open scope, and beside it the one that it hides. */
  readonly #declared: ValueDeclaration[] = [];
  readonly #hidden: (ValueDeclaration | undefined)[] = [];
  /** Where each open scope starts in those lists. */
  readonly #starts: number[] = [];

  open(): void {
    this.#starts.push(this.#declared.length);
  }

  close(): void {
    const start = this.#starts.pop() as number;
    while (this.#declared.length > start)
      this.visible.set((this.#declared.pop() as ValueDeclaration).text, this.#hidden.pop());
  }

  /** Gives what `unwind` takes. */
  mark(): number {
    return this.#starts.length;
  }

  /** Closes the scopes that a syntax error left open. */
  unwind(mark: number): void {
    while (this.#starts.length > mark) this.close();
  }

  declare(declaration: ValueDeclaration, report: Report): void {
    const hidden = this.visible.get(declaration.text);
    const oldest = this.#declared[this.#starts[this.#starts.length - 1]];
    if (hidden && oldest && hidden.offset >= oldest.offset) reportRedeclaration(report, declaration, hidden);
    this.visible.set(declaration.text, declaration);
    this.#declared.push(declaration);
    this.#hidden.push(hidden);
  }
}

/** A module-scope declaration, with the names in it that are not local. */
export interface Global {
  readonly syntax: GlobalSyntax;
  readonly uses: readonly Name[];
  /** How many of `uses` are resolved, or -1 until it is first reached. */
  progress: number;
  isOrdered: boolean;
}

function reportCycle(report: Report, use: Name, cycle: readonly Global[]): void {
  const names = cycle.slice(1, 6).map(({ syntax }) => `'${(syntax as Declaration).text}'`);
  const through = names.length > 0 ? `, through ${names.join(', ')}${cycle.length > 6 ? ' and more' : ''}` : '';
  report.error(
    use,
    cycle.every(({ syntax }) => syntax.kind === 'fn')
      ? `'${use.text}' calls itself${through}; WGSL has no recursion, so use a loop`
      : `'${use.text}' is defined in terms of itself${through}; break the cycle`,
  );
}

/** Resolves every use, and gives each declaration after those that it uses. The chain can be long, so this keeps its own stack. */
export function resolveGlobals(globals: readonly Global[], report: Report): GlobalSyntax[] {
  const byName = new Map<string, Global>();
  for (const global of globals) {
    const { syntax } = global;
    if (syntax.kind === 'const_assert') continue;
    const first = byName.get(syntax.text);
    if (first) reportRedeclaration(report, syntax, first.syntax);
    else byName.set(syntax.text, global);
  }
  const ordered: GlobalSyntax[] = [];
  const path: Global[] = [];
  for (const root of globals) {
    if (root.isOrdered) continue;
    root.progress = 0;
    path.push(root);
    while (path.length > 0) {
      const user = path[path.length - 1];
      if (user.progress === user.uses.length) {
        user.isOrdered = true;
        ordered.push(user.syntax);
        path.pop();
        continue;
      }
      const use: Mutable<Name> = user.uses[user.progress++];
      const used = byName.get(use.text);
      if (!used) continue;
      use.second = used.syntax as Declaration;
      if (used.progress < 0) {
        used.progress = 0;
        path.push(used);
      } else if (!used.isOrdered) reportCycle(report, use, path.slice(path.indexOf(used)));
    }
  }
  return ordered;
}
