// What graphics APIs disagree about. A source states what its code assumes, a target states what it gives, and one
// pass, `convert-conventions`, converts between the two.

export type YDirection = 'up' | 'down';

export interface Conventions {
  /** The range of z/w that clipping keeps. */
  readonly depthRange: 'minusOneToOne' | 'zeroToOne';
  /** Which way y grows in clip space, as the picture is shown. */
  readonly clipY: YDirection;
  /**
   * Which way y grows in window coordinates, as the picture is shown. Rows are stored in that order, and derivatives
   * along y and places within a pixel follow it.
   */
  readonly windowY: YDirection;
  /** The vertex of a primitive that gives a flat varying its value. */
  readonly provokingVertex: 'first' | 'last';
}

/** Those of the API that a shader is written for, and what the shader may ask for besides. */
export interface ShaderConventions extends Conventions {
  /** Which way y grows in the built-in `fragCoord`. `origin_upper_left` changes this, and leaves derivatives alone. */
  readonly fragCoordY: YDirection;
  /** Whether `fragCoord` is 0.5 or 0 at the centre of the first pixel. */
  readonly pixelCenter: 'half' | 'integer';
}

export const openGlConventions: Conventions = {
  depthRange: 'minusOneToOne',
  clipY: 'up',
  windowY: 'up',
  provokingVertex: 'last',
};

export const webGpuConventions: Conventions = {
  depthRange: 'zeroToOne',
  clipY: 'up',
  windowY: 'down',
  provokingVertex: 'first',
};

export const vulkanConventions: Conventions = {
  depthRange: 'zeroToOne',
  clipY: 'down',
  windowY: 'down',
  provokingVertex: 'first',
};

export const opposite = (direction: YDirection): YDirection => (direction === 'up' ? 'down' : 'up');

/** The conventions of a shader for this API, which may ask for rows from the other end and for integer centres. */
export function shaderConventions(api: Conventions, movesOrigin = false, hasIntegerCenter = false): ShaderConventions {
  const { depthRange, clipY, windowY, provokingVertex } = api;
  const fragCoordY = movesOrigin ? opposite(windowY) : windowY;
  return {
    depthRange,
    clipY,
    windowY,
    provokingVertex,
    fragCoordY,
    pixelCenter: hasIntegerCenter ? 'integer' : 'half',
  };
}

/** Whether `fragCoord` counts rows from the other end than the window does, as with `origin_upper_left`. */
export const hasMovedOrigin = ({ fragCoordY, windowY }: ShaderConventions): boolean => fragCoordY !== windowY;
