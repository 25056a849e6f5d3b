// What the user has chosen and typed, and the link that carries it.

/** What the user has set, by name: the lanes of a uniform or the first values of a buffer, with commas between. */
export type Settings = Readonly<Record<string, string>>;

/** The first choice of each is the default. */
export const CHOICES = {
  language: ['auto', 'glsl', 'vulkan', 'wgsl'],
  stage: ['auto', 'fragment', 'vertex', 'compute'],
  target: ['webgl2', 'webgpu', 'webgl1', 'glsl330', 'essl310', 'tgsi', 'arb', 'r300', 'r500'],
  precision: ['exact', 'fast', 'float'],
} as const;

export type Choice = keyof typeof CHOICES;

export type State = { readonly [Name in Choice]: (typeof CHOICES)[Name][number] } & {
  readonly source: string;
  /** The user's own vertex stage. While it is empty, one is written to suit the source. */
  readonly vertex: string;
  readonly lenient: boolean;
  /** How many vertices to draw or workgroups to run, or 0 for the usual number. */
  readonly count: number;
  readonly settings: Settings;
};

export const BLANK: State = {
  source: '',
  vertex: '',
  language: 'auto',
  stage: 'auto',
  target: 'webgl2',
  precision: 'exact',
  lenient: false,
  count: 0,
  settings: {},
};

export const LARGEST_COUNT = 4096;

const SETTING = 'set.';

/** In the fragment, which a browser never sends to a server. */
export function toFragment({ settings, source, ...others }: State): string {
  const changed = Object.entries(others).filter(([name, value]) => value !== BLANK[name as keyof State]);
  const pairs = [...changed, ...Object.entries(settings).map(([name, text]) => [SETTING + name, text])];
  return `#${new URLSearchParams([...pairs, ['source', source]].map((pair) => pair.map(String)))}`;
}

/** Gives nothing for a fragment that holds no shader. A choice that the menus lack becomes the default. */
export function fromFragment(fragment: string): State | undefined {
  const given = new URLSearchParams(fragment.slice(1));
  const source = given.get('source');
  if (source === null) return undefined;
  const choices = Object.entries(CHOICES).map(([name, all]) => [
    name,
    all.find((choice) => choice === given.get(name)) ?? all[0],
  ]);
  const settings = [...given].filter(([name]) => name.startsWith(SETTING));
  return {
    ...Object.fromEntries(choices),
    source,
    vertex: given.get('vertex') ?? '',
    lenient: given.get('lenient') === 'true',
    count: Math.min(Math.max(Math.trunc(Number(given.get('count'))) || 0, 0), LARGEST_COUNT),
    settings: Object.fromEntries(settings.map(([name, text]) => [name.slice(SETTING.length), text])),
  };
}
