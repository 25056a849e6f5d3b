// What graphics APIs disagree about. A source states what its code assumes, a target states what it gives, and one
// pass converts between the two.

export interface Conventions {
  /** The range of z/w that clipping keeps. */
  readonly depthRange: 'minusOneToOne' | 'zeroToOne';
  /** Which way y grows in clip space, as the picture is shown. */
  readonly clipY: 'up' | 'down';
  /** Which way y grows in window coordinates, as the picture is shown. Derivatives along y follow it. */
  readonly windowY: 'up' | 'down';
  /** The vertex of a primitive that gives a flat varying its value. */
  readonly provokingVertex: 'first' | 'last';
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
