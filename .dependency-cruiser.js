// Which folder of src/ may import which. `npm run check:imports` holds the source to this, type imports too.

/** A folder may import those before it, unless `ONLY` says less. */
const LAYERS = [
  'support',
  'ir',
  'targets',
  'api',
  'pipeline',
  'transform',
  'link',
  'interface',
  'lower',
  'optimize',
  'back/source',
  'back/glsl',
  'back/wgsl',
  'back/registers',
  'front/opengl',
  'front/assembly',
  'front/glsl',
  'front/wgsl',
  'front/tgsi',
  'front/arb',
  'runtime',
  'radeon',
  'compiler',
  'webgpu',
  'execute',
  'explain',
  'three',
  'files',
  'plugin',
  'cli',
];

const upTo = (layer) => LAYERS.slice(0, LAYERS.indexOf(layer) + 1);

/** A front end knows no target's code and no other language, and a back end knows no other kind of output. */
const ONLY = {
  'back/glsl': [...upTo('lower'), 'back/source'],
  'back/wgsl': [...upTo('lower'), 'back/source'],
  'back/registers': upTo('optimize'),
  'front/opengl': upTo('transform'),
  'front/assembly': [...upTo('transform'), 'front/opengl'],
  'front/glsl': [...upTo('transform'), 'front/opengl'],
  'front/wgsl': upTo('transform'),
  'front/tgsi': [...upTo('transform'), 'front/assembly'],
  'front/arb': [...upTo('transform'), 'front/assembly'],
  runtime: upTo('api'),
  compiler: upTo('front/arb'),
};

const inAny = (folders) => `^src/(${folders.join('|')})/`;

export default {
  forbidden: [
    ...LAYERS.map((layer) => ({
      name: `imports-of-${layer.replace('/', '-')}`,
      severity: 'error',
      from: { path: inAny([layer]) },
      to: { path: '^src/', pathNot: inAny([layer, ...(ONLY[layer] ?? upTo(layer))]) },
    })),
    { name: 'every-file-has-a-layer', severity: 'error', from: { pathNot: inAny(LAYERS), path: '^src/' }, to: {} },
    {
      name: 'runtime-takes-only-types-from-the-compiler',
      severity: 'error',
      from: { path: inAny(['runtime']) },
      to: { path: '^src/', pathNot: inAny(['runtime', 'support']), dependencyTypesNot: ['type-only'] },
    },
    {
      name: 'core-has-no-dependency',
      severity: 'error',
      from: { path: inAny(upTo('explain')) },
      to: { pathNot: '^src/' },
    },
  ],
  options: { tsPreCompilationDeps: true, doNotFollow: { path: 'node_modules' } },
};
