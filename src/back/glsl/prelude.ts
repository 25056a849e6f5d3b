// What a host puts ahead of the output in the text that it gives the driver. The output must neither repeat that nor
// clash with it. A host with a prelude also writes the `#version` line, and enables the source's extensions.

import type { Options } from '../../api/options.ts';
import type { Stage } from '../../ir/module.ts';

/** A uniform or an attribute. */
export type HostVariable =
  /** The host always declares it, with the type of this name. */
  | { readonly type: string; readonly macro?: undefined }
  /** An attribute that the host declares only when it also defines this macro. */
  | { readonly macro: string };

export interface Prelude {
  readonly variables: Readonly<Record<Stage, ReadonlyMap<string, HostVariable>>>;
  /** Matches the names of its functions and its macros. */
  readonly otherNames: RegExp;
  /** The host gives out the locations of attributes. */
  readonly locatesAttributes: boolean;
}

const THREE_CAMERA: [string, HostVariable][] = [
  ['viewMatrix', { type: 'mat4' }],
  ['cameraPosition', { type: 'vec3' }],
  ['isOrthographic', { type: 'bool' }],
];

/** That of a `ShaderMaterial`. */
const three: Prelude = {
  variables: {
    vertex: new Map([
      ...THREE_CAMERA,
      ['modelMatrix', { type: 'mat4' }],
      ['modelViewMatrix', { type: 'mat4' }],
      ['projectionMatrix', { type: 'mat4' }],
      ['normalMatrix', { type: 'mat3' }],
      ['position', { type: 'vec3' }],
      ['normal', { type: 'vec3' }],
      ['uv', { type: 'vec2' }],
      ['uv1', { macro: 'USE_UV1' }],
      ['uv2', { macro: 'USE_UV2' }],
      ['uv3', { macro: 'USE_UV3' }],
      ['tangent', { macro: 'USE_TANGENT' }],
      ['color', { macro: 'USE_COLOR' }],
      ['skinIndex', { macro: 'USE_SKINNING' }],
      ['skinWeight', { macro: 'USE_SKINNING' }],
      ['instanceMatrix', { macro: 'USE_INSTANCING' }],
      ['instanceColor', { macro: 'USE_INSTANCING_COLOR' }],
    ]),
    fragment: new Map(THREE_CAMERA),
    compute: new Map(),
  },
  otherNames:
    /^(saturate|luminance|linearToOutputTexel|toneMapping(Exposure)?|\w+ToneMapping|\w+Transfer[EO]{2}TF|RRTAndODTFit|agxDefaultContrastApprox|morphTexture|(USE|SHADER|LINEAR|TONE|SHADOWMAP)(_[A-Z][A-Z\d]*)+|OPAQUE|(DOUBLE|FLIP)_SIDED|HIGH_PRECISION)$/,
  locatesAttributes: true,
};

const PRELUDES: Partial<Record<NonNullable<Options['preset']>, Prelude>> = { three };

export const preludeOf = ({ preset }: Options): Prelude | undefined => preset && PRELUDES[preset];
