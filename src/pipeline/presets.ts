// What the host behind each preset means for the passes. What it adds to the source language is the front end's to know.

import type { Options } from '../api/options.ts';
import type { Stage, WebGlExtension } from '../ir/module.ts';
import { numericType, type Type } from '../ir/types.ts';

export interface PresetHost {
  /** As messages call it. */
  readonly name: string;
  /** A vector uniform that the host always sets, whose y is the height of the target in pixels. */
  readonly resolution?: { readonly name: string; readonly type: Type };
  /**
   * Set if the host puts code of its own ahead of the output, so that only the host can enable an extension. It holds
   * the stages in which the host can do so.
   */
  readonly enables?: Readonly<Partial<Record<WebGlExtension, readonly Stage[]>>>;
}

const HOSTS: Partial<Record<NonNullable<Options['preset']>, PresetHost>> = {
  shadertoy: { name: 'Shadertoy', resolution: { name: 'iResolution', type: numericType('float', 3) } },
  three: { name: 'three.js', enables: { ANGLE_multi_draw: ['vertex'], ANGLE_clip_cull_distance: ['vertex'] } },
};

export const hostOf = ({ preset }: Pick<Options, 'preset'>): PresetHost | undefined => preset && HOSTS[preset];
