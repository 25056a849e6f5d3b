// What three.js puts ahead of a ShaderMaterial's text, which the output must neither repeat nor clash with.

import type { Module } from '../../ir/module.ts';
import type { Variable } from '../../ir/variable.ts';

const SHARED = 'mat4 viewMatrix,vec3 cameraPosition,bool isOrthographic';

const ALWAYS = {
  vertex: `${SHARED},mat4 modelMatrix,mat4 modelViewMatrix,mat4 projectionMatrix,mat3 normalMatrix,vec3 position,vec3 normal,vec2 uv`,
  fragment: SHARED,
  compute: '',
};

/** The attributes that three declares only when it defines a macro. */
const MACROS = new Map(
  Object.entries({
    uv1: 'USE_UV1',
    uv2: 'USE_UV2',
    uv3: 'USE_UV3',
    tangent: 'USE_TANGENT',
    color: 'USE_COLOR',
    skinIndex: 'USE_SKINNING',
    skinWeight: 'USE_SKINNING',
    instanceMatrix: 'USE_INSTANCING',
    instanceColor: 'USE_INSTANCING_COLOR',
  }),
);

const FUNCTIONS_AND_MACROS =
  /^(saturate|luminance|linearToOutputTexel|toneMapping(Exposure)?|\w+ToneMapping|\w+Transfer[EO]{2}TF|RRTAndODTFit|agxDefaultContrastApprox|morphTexture|(USE|SHADER|LINEAR|TONE|SHADOWMAP)(_[A-Z][A-Z\d]*)+|OPAQUE|(DOUBLE|FLIP)_SIDED|HIGH_PRECISION)$/;

export const isReservedByThree = (name: string): boolean => FUNCTIONS_AND_MACROS.test(name);

/** The global names that three may declare in this stage. */
export const globalsOfThree = ({ stage }: Module): string[] => [
  ...(ALWAYS[stage].match(/(?<= )\w+/g) ?? []),
  ...(stage === 'vertex' ? MACROS.keys() : []),
];

/** True if three declares the variable, or the macro under which it does. */
export function declaredByThree({ stage }: Module, { name, type, storage }: Variable): boolean | string {
  const isAttribute = stage === 'vertex' && storage === 'input';
  if (!isAttribute && storage !== 'uniform') return false;
  return ALWAYS[stage].split(',').includes(`${type.name} ${name}`) || (isAttribute && (MACROS.get(name) ?? false));
}
