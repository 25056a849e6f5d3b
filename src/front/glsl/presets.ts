// What Shadertoy and three.js put around a shader. No text goes ahead of the user's, so messages keep their lines, and
// a variable is declared only when it is named without a declaration of the user's own.

import type { Options } from '../../api/options.ts';
import { SourceFile, type Span } from '../../ir/diagnostics.ts';
import type { Stage } from '../../ir/module.ts';
import { arrayType } from '../../ir/types.ts';
import type { Storage } from '../../ir/variable.ts';
import { readGroups, splitWords } from '../opengl/word-lists.ts';
import type { BuiltinSignature } from './built-ins/signature.ts';
import type { CheckContext, Prelude } from './check/context.ts';
import type { BuiltinType } from './dialect/keywords.ts';
import { findBuiltinType } from './dialect/keywords.ts';
import { END, Lexicon } from './preprocess/lexemes.ts';
import { Lexer } from './preprocess/lexer.ts';
import type { PreprocessingHost, Preprocessor } from './preprocess/preprocessor.ts';
import { rawToken, TokenList } from './preprocess/tokens.ts';
import { threePreset } from './three-preset.ts';

export interface Preset {
  /** Groups of a type and its names. */
  uniforms?: Partial<Record<Stage, string>>;
  attributes?: string;
  /** Pairs of a name and its replacement. */
  macros?: string;
  /** Those that the host defines, for a source that has none of the name. */
  functions?: ReadonlyMap<string, BuiltinSignature>;
  host?: PreprocessingHost;
}

const shadertoyPreset: Preset = {
  uniforms: {
    fragment: `vec3 iResolution, float iTime iTimeDelta iFrameRate iSampleRate, int iFrame, vec4 iMouse iDate,
      float[4] iChannelTime, vec3[4] iChannelResolution, sampler2D iChannel0 iChannel1 iChannel2 iChannel3`,
  },
  macros: 'HW_PERFORMANCE 1, iGlobalTime iTime',
};

const PRESETS = new Map<Options['preset'], Preset>([
  ['shadertoy', shadertoyPreset],
  ['three', threePreset],
  ['webgl', {}],
]);

/** Every host gives ES 3.00. Desktop 3.30 reads all of that, and with these also what lowbeam is there to lower. */
const HOST_VERSION = 300;
const VERSION = 330;
const EXTENSIONS = `ARB_gpu_shader5 ARB_gpu_shader_fp64 ARB_gpu_shader_int64 ARB_shading_language_packing
  ARB_shading_language_420pack ARB_arrays_of_arrays ARB_vertex_attrib_64bit EXT_shader_integer_mix LOWBEAM_wide_math`;

/** Shadertoy's image is opaque, whatever alpha the shader leaves. Its buffers keep all four channels. */
const mainAround = (color: string): string =>
  `void main() { vec4 color; mainImage(color, gl_FragCoord.xy); gl_FragColor = ${color}; }`;

/** Sets up the language and the macros, and gives each implicit variable's declaration. */
export function applyPreset(name: Options['preset'], stage: Stage, preprocessor: Preprocessor, span: Span): Prelude {
  const { dialect, report } = preprocessor;
  const preset =
    PRESETS.get(name) ??
    report.fail(
      span,
      name === 'vulkan'
        ? "this compiler lacks Vulkan's GLSL; add `vulkan` to createCompiler's `languages`"
        : `there is no preset '${name}'; use 'shadertoy', 'three', 'webgl' or 'vulkan'`,
    );
  dialect.setVersion(span, VERSION, undefined);
  preprocessor.hostVersion = HOST_VERSION;
  preprocessor.host = preset.host;
  for (const extension of splitWords(EXTENSIONS)) dialect.enable(extension, true);
  for (const [replacement, macro] of [...readGroups('GL_ES 1'), ...readGroups(preset.macros ?? '')])
    preprocessor.define(macro, replacement);
  const declare = (storage: Storage, list = '') =>
    readGroups(list).map(([variable, written]) => {
      const [typeName, length] = written.split(/[[\]]/);
      const { type } = findBuiltinType(typeName) as BuiltinType;
      return [variable, { storage, type: length ? arrayType(type, +length) : type }] as const;
    });
  const variables = new Map([
    ...declare('uniform', preset.uniforms?.[stage]),
    ...declare('input', stage === 'vertex' ? preset.attributes : ''),
  ]);
  return { variables, functions: preset.functions };
}

/** The tokens of a `main` for a source that has only `mainImage`. They all point at that function. */
export function shadertoyMain({ functions, report }: CheckContext, keepsAlpha = false): TokenList | undefined {
  const span = functions.get('mainImage')?.[0].procedure.span;
  if (!span || functions.has('main')) return undefined;
  const text = mainAround(keepsAlpha ? 'color' : 'vec4(color.rgb, 1.0)');
  const lexer = new Lexer(new SourceFile(text), new Lexicon(), report);
  const tokens = new TokenList();
  while (tokens.lexemes.at(-1) !== END) tokens.push(rawToken(lexer.next().lexeme, span));
  return tokens;
}
