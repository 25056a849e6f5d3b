// A build step that turns `#private` members into ordinary ones. V8 checks a brand at each use of a private method, and
// until it has optimised the code that costs about a tenth of a compile. The type checker still keeps them private.

import { createHash } from 'node:crypto';
import type { TsdownPlugin } from 'tsdown';
import ts from 'typescript';

const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';

const shortName = (index: number): string =>
  (index < LETTERS.length ? '' : shortName(Math.floor(index / LETTERS.length) - 1)) + LETTERS[index % LETTERS.length];

const tagOwners = new Map<string, string>();

/** A subclass's members must differ from those that it inherits, so they carry a tag made from its name. */
function tagOf({ name, heritageClauses }: ts.ClassLikeDeclaration): string {
  if (!heritageClauses?.some(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)) return '';
  if (!name) throw new Error('a subclass with private members needs a name');
  const tag = createHash('sha256').update(name.text).digest().readUInt32BE().toString(36).slice(-3);
  if ((tagOwners.get(tag) ?? name.text) !== name.text)
    throw new Error(`${name.text} and ${tagOwners.get(tag)} get the same tag; rename one`);
  tagOwners.set(tag, name.text);
  return tag;
}

function namesIn(owner: ts.ClassLikeDeclaration): Map<string, string> {
  const members = owner.members.flatMap(({ name }) => (name && ts.isPrivateIdentifier(name) ? name.text : []));
  return new Map(members.map((member, index) => [member, `${shortName(index)}$${tagOf(owner)}`]));
}

export function withPlainMembers(source: string, fileName: string): string {
  const file = ts.createSourceFile(fileName, source, ts.ScriptTarget.Latest);
  let result = '';
  let copied = 0;
  const visit = (node: ts.Node, outer: ReadonlyMap<string, string>): void => {
    const names = ts.isClassLike(node) ? new Map([...outer, ...namesIn(node)]) : outer;
    if (ts.isPrivateIdentifier(node)) {
      if (source.startsWith(' in ', node.end)) throw new Error(`${fileName}: '${node.text} in' has no plain form`);
      result += source.slice(copied, node.getStart(file)) + names.get(node.text);
      copied = node.end;
    }
    ts.forEachChild(node, (child) => visit(child, names));
  };
  visit(file, new Map());
  return result + source.slice(copied);
}

export const plainMembersPlugin: TsdownPlugin = {
  name: 'plain-members',
  transform(source, id) {
    const hasMembers = id.endsWith('.ts') && !id.endsWith('.d.ts') && source.includes('this.#');
    return hasMembers ? { code: withPlainMembers(source, id), map: null } : undefined;
  },
};
