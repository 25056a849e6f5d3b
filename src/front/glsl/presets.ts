// What Shadertoy and three.js put around a shader. No text goes ahead of the user's, so messages keep their lines, and
// a variable is declared only when it is named without a declaration of the user's own.

import type { Options } from '../../api/options.ts';
import { SourceFile, type Span } from '../../ir/diagnostics.ts';
import type { Stage } from '../../ir/module.ts';
import { arrayType } from '../../ir/types.ts';
import type { Storage } from '../../ir/variable.ts';
import { readGroups, splitWords } from '../opengl/word-lists.ts';
import type { CheckContext, Prelude } from './check/context.ts';
import type { BuiltinType } from './dialect/keywords.ts';
import { findBuiltinType } from './dialect/keywords.ts';
import { END, Lexicon } from './preprocess/lexemes.ts';
import { Lexer } from './preprocess/lexer.ts';
import type { Preprocessor } from './preprocess/preprocessor.ts';
import { rawToken, TokenList } from './preprocess/tokens.ts';

interface Preset {
  /** Groups of a type and its names. */
  uniforms: Partial<Record<Stage, string>>;
  attributes?: string;
  /** Pairs of a name and its replacement. */
  macros: string;
}

const SHARED_BY_THREE = 'mat4 viewMatrix, vec3 cameraPosition, bool isOrthographic';

const PRESETS = new Map<Options['preset'], Preset>([
  [
    'shadertoy',
    {
      uniforms: {
        fragment: `vec3 iResolution, float iTime iTimeDelta iFrameRate iSampleRate, int iFrame, vec4 iMouse iDate,
          float[4] iChannelTime, vec3[4] iChannelResolution, sampler2D iChannel0 iChannel1 iChannel2 iChannel3`,
      },
      macros: 'HW_PERFORMANCE 1, iGlobalTime iTime',
    },
  ],
  [
    'three',
    {
      uniforms: {
        vertex: `${SHARED_BY_THREE}, mat4 modelMatrix modelViewMatrix projectionMatrix, mat3 normalMatrix`,
        fragment: SHARED_BY_THREE,
      },
      attributes: `vec3 position normal color instanceColor, vec2 uv uv1 uv2 uv3, vec4 tangent skinIndex skinWeight,
        mat4 instanceMatrix`,
      macros: `texture2DLodEXT textureLod,
        texture2DProjLodEXT textureProjLod, textureCubeLodEXT textureLod, texture2DGradEXT textureGrad,
        texture2DProjGradEXT textureProjGrad, textureCubeGradEXT textureGrad, gl_FragDepthEXT gl_FragDepth,
        pc_fragColor gl_FragColor`,
    },
  ],
]);

/** Both hosts give ES 3.00. Desktop 3.30 reads all of that, and with these also what lowbeam is there to lower. */
const VERSION = 330;
const EXTENSIONS = `ARB_gpu_shader5 ARB_gpu_shader_fp64 ARB_gpu_shader_int64 ARB_shading_language_packing
  ARB_shading_language_420pack ARB_arrays_of_arrays ARB_vertex_attrib_64bit EXT_shader_integer_mix LOWBEAM_wide_math`;

/** Shadertoy's image is opaque, whatever alpha the shader leaves. */
const SHADERTOY_MAIN =
  'void main() { vec4 color; mainImage(color, gl_FragCoord.xy); gl_FragColor = vec4(color.rgb, 1.0); }';

/** Sets up the language and the macros, and gives each implicit variable's declaration. */
export function applyPreset(name: Options['preset'], stage: Stage, preprocessor: Preprocessor, span: Span): Prelude {
  const { dialect, report } = preprocessor;
  const preset =
    PRESETS.get(name) ??
    report.fail(
      span,
      name === 'vulkan'
        ? "this compiler lacks Vulkan's GLSL; add `vulkan` to createCompiler's `languages`"
        : `there is no preset '${name}'; use 'shadertoy', 'three' or 'vulkan'`,
    );
  dialect.setVersion(span, VERSION, undefined);
  for (const extension of splitWords(EXTENSIONS)) dialect.enable(extension, true);
  for (const [replacement, macro] of readGroups(`GL_ES 1, ${preset.macros}`)) preprocessor.define(macro, replacement);
  const declare = (storage: Storage, list = '') =>
    readGroups(list).map(([variable, written]) => {
      const [typeName, length] = written.split(/[[\]]/);
      const { type } = findBuiltinType(typeName) as BuiltinType;
      return [variable, { storage, type: length ? arrayType(type, +length) : type }] as const;
    });
  return new Map([
    ...declare('uniform', preset.uniforms[stage]),
    ...declare('input', stage === 'vertex' ? preset.attributes : ''),
  ]);
}

/** The tokens of a `main` for a source that has only `mainImage`. They all point at that function. */
export function shadertoyMain({ functions, report }: CheckContext): TokenList | undefined {
  const span = functions.get('mainImage')?.[0].procedure.span;
  if (!span || functions.has('main')) return undefined;
  const lexer = new Lexer(new SourceFile(SHADERTOY_MAIN), new Lexicon(), report);
  const tokens = new TokenList();
  while (tokens.lexemes.at(-1) !== END) tokens.push(rawToken(lexer.next().lexeme, span));
  return tokens;
}
