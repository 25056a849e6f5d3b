// What three.js gives the shaders of a ShaderMaterial, as far as that is known before it draws.

import { defineIntrinsic } from '../../ir/intrinsic.ts';
import { numericType, type Type, vec4Type } from '../../ir/types.ts';
import type { BuiltinSignature } from './built-ins/signature.ts';
import type { Preset } from './presets.ts';

const CAMERA = 'mat4 viewMatrix, vec3 cameraPosition, bool isOrthographic';

/** What three defines according to the object, the scene, the renderer and the material's own properties. */
const RUN_TIME_MACROS = [
  'USE_(INSTANCING|BATCHING)(_COLOR|_MORPH)?',
  'USE_(FOG|SKINNING|MORPH(TARGETS|NORMALS|COLORS)|TANGENT|COLOR(_ALPHA)?|UV[123]|POINTS_UV|CLIP_DISTANCE)',
  'USE_(SHADOWMAP|ALPHATEST|ALPHAHASH|(LOGARITHMIC|REVERSED)_DEPTH_BUFFER|LOGDEPTHBUF)',
  '(NUM|UNION)_CLIPPING_PLANES|NUM_(SUN|DIR|SPOT|POINT|HEMI|RECT_AREA)_LIGHT\\w+|MORPHTARGETS_\\w+|SHADOWMAP_TYPE_\\w+',
  'FOG_EXP2|TONE_MAPPING|HAS_NORMAL|FLAT_SHADED|(DOUBLE|FLIP)_SIDED|PREMULTIPLIED_ALPHA|ALPHA_TO_COVERAGE|DITHERING|OPAQUE',
];

const USE_MATERIAL = "use the material of 'lowbeam/three'";

/** The output calls it by name, and three puts its definition ahead of the output. */
function hostFunction(name: string, parameter: Type, result: Type): [string, BuiltinSignature] {
  const intrinsic = defineIntrinsic(name, { values: [1, 1], isHosted: true });
  const emit: BuiltinSignature['emit'] = (b, args) => b.intrinsic(intrinsic, result, args);
  emit.isNeverConstant = true;
  return [name, { types: [parameter], modes: ['in'], stage: 'fragment', emit }];
}

export const threePreset: Preset = {
  uniforms: {
    vertex: `${CAMERA}, mat4 modelMatrix modelViewMatrix projectionMatrix, mat3 normalMatrix`,
    fragment: CAMERA,
  },
  attributes: `vec3 position normal color instanceColor, vec2 uv uv1 uv2 uv3, vec4 tangent skinIndex skinWeight,
    mat4 instanceMatrix`,
  macros: `texture2DLodEXT textureLod,
    texture2DProjLodEXT textureProjLod, textureCubeLodEXT textureLod, texture2DGradEXT textureGrad,
    texture2DProjGradEXT textureProjGrad, textureCubeGradEXT textureGrad, gl_FragDepthEXT gl_FragDepth,
    pc_fragColor gl_FragColor`,
  functions: new Map([
    hostFunction('linearToOutputTexel', vec4Type, vec4Type),
    hostFunction('toneMapping', numericType('float', 3), numericType('float', 3)),
    hostFunction('luminance', numericType('float', 3), numericType('float')),
  ]),
  host: {
    macros: new RegExp(`^(${RUN_TIME_MACROS.join('|')})$`),
    macroAdvice: `three.js decides on it only as it draws; ${USE_MATERIAL}, or settle it with \`defines\` or '#undef'`,
    chunks: new Map([
      ['colorspace_fragment', 'gl_FragColor = linearToOutputTexel(gl_FragColor);'],
      ['tonemapping_fragment', '#ifdef TONE_MAPPING\ngl_FragColor.rgb = toneMapping(gl_FragColor.rgb);\n#endif'],
    ]),
    chunkAdvice: `if it is one of three's chunks, which depend on the scene, ${USE_MATERIAL}`,
  },
};
