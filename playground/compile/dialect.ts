// Tells from a pasted text what it is written in, where the menus say "auto".

import type { Options, Stage } from '../../src/compiler/index.ts';
import type { State } from '../state.ts';

export interface Dialect {
  readonly language: 'glsl' | 'vulkan' | 'wgsl' | 'assembly';
  readonly stage: Stage;
  readonly preset: Options['preset'];
}

const withoutComments = (text: string): string => text.replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, ' ');

/** The first WGSL entry point of a stage. */
export const entryPointOf = (text: string, stage: Stage): string | undefined =>
  new RegExp(`@${stage}\\b[^{]*?\\bfn\\s+([^\\s(]+)`).exec(withoutComments(text))?.[1];

function guessLanguage(code: string): Dialect['language'] {
  if (/^\s*(!!ARB|(FRAG|VERT)\s)/.test(code)) return 'assembly';
  if (/@(vertex|fragment|compute|group)\b|^\s*fn\s/m.test(code)) return 'wgsl';
  return /\b(push_constant|constant_id|gl_VertexIndex)\b|layout\s*\([^)]*\bset\s*=/.test(code) ? 'vulkan' : 'glsl';
}

function guessStage(code: string): Stage {
  if (/@fragment\b/.test(code)) return 'fragment';
  if (/@compute\b|\blocal_size_x/.test(code)) return 'compute';
  return /@vertex\b|\bgl_Position\b|^\s*(!!ARBvp|VERT\s)/.test(code) ? 'vertex' : 'fragment';
}

export function dialectOf(state: State): Dialect {
  const code = withoutComments(state.source);
  const language = state.language === 'auto' ? guessLanguage(code) : state.language;
  const toy = /\bvoid\s+mainImage\b/.test(code) ? 'shadertoy' : undefined;
  return {
    language,
    stage: state.stage === 'auto' ? guessStage(code) : state.stage,
    preset: language === 'vulkan' ? 'vulkan' : toy,
  };
}

/** Spells each double as a float. Blanks keep every column in its place, so messages still point at the user's text. */
export const inFloats = (text: string): string =>
  text
    .replace(/\b(double|float64_t)\b/g, (word) => 'float'.padEnd(word.length))
    .replace(/\b(?:d|f64)((?:vec|mat)[234](?:x[234])?)\b/g, (word, rest: string) => rest.padEnd(word.length))
    .replace(/\bf64\b/g, 'f32')
    .replace(/(?<![\w.])([\d.]+)((?:e[+-]?\d+)?)lf\b/gi, (word, digits: string, exponent: string) =>
      (digits.includes('.') || exponent ? digits + exponent : `${digits}f`).padEnd(word.length),
    );
