// Refuses what a shader still needs and its machine lacks, once every rewrite has had its turn.
// Only live code counts, so a declaration that nothing uses is no obstacle.

import type { Span } from '../ir/diagnostics.ts';
import type { Feature } from '../ir/features.ts';
import { FEATURE_OF_QUALIFIER } from '../ir/features.ts';
import { leavesOf } from '../ir/leaves.ts';
import { isReference, type Module, type NodeOf, rootVariable, walkModule } from '../ir/module.ts';
import type { TextureType } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { varyingsOf } from '../link/link-varyings.ts';
import { type Compilation, machineFor } from '../pipeline/compilation.ts';
import { extensionFor } from './extensions.ts';

/** By the name of a built-in variable or function, a texture dimension, a lookup's action or one of its operands. */
const FEATURE_OF_NAME: readonly (readonly [RegExp, Feature])[] = [
  [/^gl_Vertex(ID|Index)/, 'vertexId'],
  [/^gl_Instance/, 'instanceId'],
  [/^gl_(PrimitiveID|Layer|ViewportIndex)/, 'primitiveId'],
  [/^gl_HelperInvocation/, 'helperInvocation'],
  [/^gl_FragDepth/, 'fragmentDepth'],
  [/^gl_PointCoord/, 'pointSprites'],
  [/^gl_(Sample|NumSamples)/, 'sampleShading'],
  [/^gl_CullDistance/, 'clipDistances'],
  [/^3D$/, 'textures3D'],
  [/^Buffer$/, 'texturesBuffer'],
  [/^2DMS$/, 'texturesMultisample'],
  [/^fetch$/, 'textureFetch'],
  [/^size$/, 'textureSize'],
  [/^gather$/, 'textureGather'],
  [/^(levels|samples|queryLod)$/, 'textureQueries'],
  [/^bias$/, 'textureBias'],
  [/^gradientX$/, 'textureGradients'],
  [/^offset$/, 'textureOffsets'],
];

const featuresByName = new Map<string, readonly Feature[]>();

/** Only built-in names come here, so the table of answers stays small. */
function featuresNamed(name: string): readonly Feature[] {
  let features = featuresByName.get(name);
  if (!features) {
    features = FEATURE_OF_NAME.filter(([pattern]) => pattern.test(name)).map(([, feature]) => feature);
    featuresByName.set(name, features);
  }
  return features;
}

function featuresOfLookup(
  { args: [sampler], data: { action, roles } }: NodeOf<'texture'>,
  { stage }: Module,
): Feature[] {
  const { dimension, arrayed, scalar } = sampler.type as TextureType;
  const needed: Feature[] = ['textures', ...featuresNamed(dimension), ...featuresNamed(action)];
  for (const role of roles) needed.push(...featuresNamed(role));
  if (arrayed) needed.push(dimension === 'Cube' ? 'textureCubeArrays' : 'textureArrays');
  if (scalar !== 'float') needed.push('integerTextures');
  if (action === 'sample' && roles.includes('lod') && stage === 'fragment') needed.push('textureLod');
  return needed;
}

function featuresOfVariable({ name, storage, block }: Variable): readonly Feature[] {
  if (storage === 'buffer') return ['storageBuffers'];
  if (storage === 'uniform' && block) return ['uniformBlocks'];
  return name.startsWith('gl_') ? featuresNamed(name) : [];
}

/** `textureCubeArrays` becomes `texture cube arrays`. */
const inWords = (feature: Feature): string =>
  feature.replace(/[A-Z](?=[a-z])|\d/g, (start) => ` ${start.toLowerCase()}`);

export function checkFeatures(module: Module, compilation: Compilation): void {
  const { report, profile } = compilation;
  const { features } = machineFor(module, compilation);
  const lacks = (feature: Feature): string => `${profile.name} has no ${inWords(feature)} in a ${module.stage} shader`;
  const demand = (needed: readonly Feature[], span: Span, user: string): void => {
    const missing = needed.find((feature) => !features.includes(feature));
    if (missing) report.error(span, `${lacks(missing)}, which ${user} needs; do without it, or use another target`);
  };
  const { precise } = module.settings;
  if (precise && profile.output !== 'registers') {
    const cause = `${profile.name} has no 'precise', so its driver may fuse or reorder float arithmetic`;
    report.warn(precise, `${cause}; use doubles where every rounding matters`);
  }
  const used = new Set<Variable>();
  walkModule(module, (node) => {
    if (node.kind === 'texture') demand(featuresOfLookup(node, module), node.span, 'this lookup');
    else if (node.kind === 'intrinsic') demand(node.data.features, node.span, node.span.usage?.name ?? node.data.name);
    for (let index = 0; index < node.args.length; index++) {
      const argument = node.args[index];
      const variable = isReference(argument) && rootVariable(argument);
      if (!variable || variable.storage === 'local' || used.has(variable)) continue;
      used.add(variable);
      const needed = featuresOfVariable(variable);
      if (needed.length && !extensionFor(module, variable))
        demand(needed, node.span, `'${variable.block?.name ?? variable.name}'`);
    }
  });
  for (const input of module.stage === 'fragment' ? varyingsOf(module).filter((varying) => used.has(varying)) : []) {
    for (const { qualifiers } of leavesOf(input)) {
      if (qualifiers.interpolation === 'flat') demand(['flatVaryings'], input.span, `'${input.name}'`);
      const sampling = FEATURE_OF_QUALIFIER.get(qualifiers.sampling ?? '');
      if (sampling && !features.includes(sampling)) {
        report.warn(
          input.span,
          `${lacks(sampling)}, so '${input.name}' is taken at the pixel's centre; this shows only with multisampling`,
        );
      }
    }
  }
}
