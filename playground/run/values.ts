// The value of each uniform: what the page drives, else what the user has set, else what the shader starts it at.

import type { Reflection, UniformInfo } from '../../src/api/reflection.ts';
import { parseScalar } from '../../src/files/scalars.ts';
import { type LaneKind, parseTypeName, readLane, type Scalar } from '../../src/runtime/encode-lanes.ts';
import type { UniformValues } from '../../src/runtime/index.ts';
import type { Settings } from '../state.ts';
import { HEIGHT, WIDTH } from './machine.ts';

/** One frame's worth of what changes by itself. */
export interface Moment {
  readonly seconds: number;
  readonly step: number;
  readonly frame: number;
  /** In pixels from the bottom left: where the pointer is, and as Shadertoy has it, where it was dragged and pressed. */
  readonly pointer: readonly number[];
  readonly drag: readonly number[];
}

interface Driver {
  readonly names: RegExp;
  readonly label: string;
  /** Whether the picture must be drawn again as time passes. */
  readonly moves?: boolean;
  /** Whether it must be drawn again as the pointer moves. */
  readonly points?: boolean;
  /** A uniform takes as many of these as it has lanes. */
  lanes(moment: Moment): readonly number[];
}

function today(): number[] {
  const now = new Date();
  return [now.getFullYear(), now.getMonth(), now.getDate(), (Date.now() - now.setHours(0, 0, 0, 0)) / 1000];
}

/** The names that Shadertoy, glslViewer, GLSL Sandbox and most tutorials use. */
const DRIVERS: Driver[] = [
  { names: /^([iu]_?)?(time|seconds)$/i, label: 'seconds', moves: true, lanes: ({ seconds }) => [seconds] },
  { names: /^(iTimeDelta|u_delta)$/, label: 'seconds a frame', moves: true, lanes: ({ step }) => [step] },
  { names: /^iFrameRate$/, label: 'frames a second', moves: true, lanes: ({ step }) => [1 / step] },
  { names: /^([iu]_?)?frame$/i, label: 'frame number', moves: true, lanes: ({ frame }) => [frame] },
  { names: /^(iDate|u_date)$/, label: 'date and time', moves: true, lanes: today },
  { names: /^([iu]_?)?resolution$/i, label: `${WIDTH} × ${HEIGHT}`, lanes: () => [WIDTH, HEIGHT, 1, 1] },
  { names: /^iChannelResolution\[/, label: '2 × 2', lanes: () => [2, 2, 1] },
  { names: /^targetHeight_$/, label: `${HEIGHT}`, lanes: () => [HEIGHT] },
  { names: /^iMouse$/, label: 'drag in the picture', points: true, lanes: ({ drag }) => drag },
  { names: /^u_?mouse$/i, label: 'pointer, in pixels', points: true, lanes: ({ pointer }) => pointer },
  {
    names: /^mouse$/,
    label: 'pointer, from 0 to 1',
    points: true,
    lanes: ({ pointer: [x, y] }) => [x / WIDTH, y / HEIGHT],
  },
];

export const START: Moment = {
  seconds: 0,
  step: 1 / 60,
  frame: 0,
  pointer: [WIDTH / 2, HEIGHT / 2],
  drag: [0, 0, 0, 0],
};

export function laneCount({ type }: UniformInfo): number {
  const { rows, columns } = parseTypeName(type);
  return rows * columns;
}

export function driverOf(uniform: UniformInfo): Driver | undefined {
  const member = uniform.name.split('.').at(-1) as string;
  return DRIVERS.find(({ names, lanes }) => names.test(member) && lanes(START).length >= laneCount(uniform));
}

/** Gives nothing unless every lane is a number. */
export function parseLanes(text = ''): Scalar[] | undefined {
  const lanes = text.split(',').map((word) => (word.trim() ? parseScalar(word.trim()) : undefined));
  return lanes.includes(undefined) ? undefined : (lanes as Scalar[]);
}

/** A matrix without an initializer starts as the identity, which lets a vertex stage draw something. */
export function initialLanes(uniform: UniformInfo): Scalar[] {
  const { kind, rows, columns, width, size } = parseTypeName(uniform.type);
  const words = uniform.initial && new DataView(Uint32Array.from(uniform.initial).buffer);
  return Array.from({ length: rows * columns }, (_, lane) =>
    words
      ? readLane(words, 4 * width * lane, size < 4 ? (kind[0] as LaneKind) : kind)
      : Number(columns > 1 && lane % (rows + 1) === 0),
  );
}

/** A setting that an edit has made too long or too short is passed over. */
export function lanesOf(uniform: UniformInfo, settings: Settings): Scalar[] {
  const lanes = Object.hasOwn(settings, uniform.name) ? parseLanes(settings[uniform.name]) : undefined;
  return lanes?.length === laneCount(uniform) ? lanes : initialLanes(uniform);
}

/** Leaves out what the code never reads, and the zero that fast doubles need left alone. */
export const uniformsIn = ({ uniforms }: Reflection): UniformInfo[] =>
  uniforms.filter(({ name, calls, places }) => (calls ?? places) && name !== 'hiddenZero_');

export const valuesAt = (reflection: Reflection, settings: Settings, moment: Moment): UniformValues =>
  Object.fromEntries(
    uniformsIn(reflection).map((uniform) => [
      uniform.name,
      driverOf(uniform)?.lanes(moment).slice(0, laneCount(uniform)) ?? lanesOf(uniform, settings),
    ]),
  );

export const isAnimated = (reflection: Reflection): boolean =>
  uniformsIn(reflection).some((uniform) => driverOf(uniform)?.moves);
