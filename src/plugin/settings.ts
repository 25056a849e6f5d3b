// The plugin's options, and the query in which one import sets some for itself.

import type { Options, Stage } from '../compiler/index.ts';
import { splitList } from '../files/lists.ts';
import { parseScalar } from '../files/scalars.ts';
import { nearest } from '../support/nearest.ts';

export interface PluginOptions extends Options {
  /** Where `#include` looks after the including file's own folder, unless `include` is set. */
  includeFolders?: string[];
  /** Keeps `FILE.d.ts` beside each shader, with its uniforms by name. */
  types?: boolean;
  /** Imports whose path matches are left to the bundler and its other plugins. */
  exclude?: RegExp | RegExp[];
}

export interface Query extends Partial<Options> {
  stage?: Stage;
  /** The other stage's file, or empty for the one of the same name. */
  link?: string;
  entryPoint?: string[];
  /** Gives the text with its includes in place, and compiles nothing. */
  chunk?: boolean;
}

type Reader = (text: string) => unknown;

const list = (text: string): string[] => text.split(',');
const flag = (text: string): boolean => text !== 'false';

/** Reads `A:1,B=2,C`. */
const pairs = (text: string): [name: string, value: string | undefined][] =>
  splitList(text)
    .filter(Boolean)
    .map((setting) => {
      const [, name, value] = /^([^:=]*)(?:[:=](.*))?$/s.exec(setting) as RegExpExecArray;
      return [name, value];
    });

/** How a query gives each option, or null if it cannot. */
const OPTIONS: Record<keyof PluginOptions, Reader | null> = {
  target: String,
  doubles: String,
  routines: String,
  preset: String,
  prefix: String,
  defaultVersion: String,
  shadowCompare: String,
  loopLimit: Number,
  lenient: flag,
  flipY: flag,
  minify: flag,
  keepAlpha: flag,
  sourceMap: flag,
  twoSidedColor: flag,
  forceAlphaOne: flag,
  lower: list,
  exports: splitList,
  defines: (text) => Object.fromEntries(pairs(text).map(([name, value = '1']) => [name, value])),
  // What is no number goes on as NaN, which the compiler refuses at the override's place.
  overrides: (text) =>
    Object.fromEntries(pairs(text).map(([name, word]) => [name, (word ? parseScalar(word) : undefined) ?? Number.NaN])),
  binary: null,
  clampCoords: null,
  device: null,
  exclude: null,
  identifyFile: null,
  include: null,
  includeFolders: null,
  types: null,
  varyingLocations: null,
};

const QUERY = new Map<string, Reader>([
  ...Object.entries(OPTIONS).flatMap(([name, read]): [string, Reader][] => (read ? [[name, read]] : [])),
  ['stage', String],
  ['link', String],
  ['entryPoint', list],
  ['chunk', flag],
]);

/** Vite adds these itself. */
const BUNDLERS_OWN = ['import', 't', 'v', 'used'];

const unknown = (what: string, name: string, known: string[]): string =>
  `lowbeam ignores the unknown ${what} '${name}'; the nearest is '${nearest(name, known)}'`;

export function readQuery(text: string, warn: (message: string) => void): Query {
  const query: Record<string, unknown> = {};
  // A plus is an operator in a macro's value, and no blank.
  for (const [name, value] of new URLSearchParams(text.replaceAll('+', '%2B'))) {
    const read = QUERY.get(name);
    if (read) query[name] = read(value);
    else if (Object.hasOwn(OPTIONS, name)) warn(`a query cannot set '${name}'; give it to the plugin as an option`);
    else if (!BUNDLERS_OWN.includes(name)) warn(unknown('query', name, [...QUERY.keys()]));
  }
  return query;
}

/** Gives a warning for each option that means nothing. */
export const checkSettings = (settings: PluginOptions): string[] =>
  Object.keys(settings ?? {})
    .filter((name) => !Object.hasOwn(OPTIONS, name))
    .map((name) => unknown('option', name, Object.keys(OPTIONS)));
