// Refuses what a shader still needs and its machine lacks, once every rewrite has had its turn.
// Only live code counts, so a declaration that nothing uses is no obstacle.

import { traitsOf } from '../ir/built-ins.ts';
import { FEATURE_OF_QUALIFIER, type Feature } from '../ir/features.ts';
import { describe, leavesOf } from '../ir/leaves.ts';
import type { Module, Node, NodeOf, Stage, TextureAction, TextureOperands } from '../ir/module.ts';
import { summaryOf } from '../ir/summary.ts';
import { elementType, type TextureType } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { isSystemValue } from '../link/link-varyings.ts';
import { type Compilation, machineFor } from '../pipeline/compilation.ts';
import { extensionFor } from './settle-extensions.ts';

const FEATURE_OF_DIMENSION: Partial<Record<TextureType['dimension'], Feature>> = {
  '3D': 'textures3D',
  Buffer: 'texturesBuffer',
  '2DMS': 'texturesMultisample',
};

const FEATURE_OF_ACTION: Partial<Record<TextureAction, Feature>> = {
  fetch: 'textureFetch',
  size: 'textureSize',
  gather: 'textureGather',
  levels: 'textureQueries',
  samples: 'textureQueries',
  queryLod: 'textureQueries',
};

const FEATURE_OF_OPERAND: Partial<Record<keyof TextureOperands, Feature>> = {
  bias: 'textureBias',
  gradientX: 'textureGradients',
  offset: 'textureOffsets',
};

/** Where nothing is needed, there is a gap. */
type Needs = readonly (Feature | undefined)[];

function needsOfLookup({ args, data: { action, roles } }: NodeOf<'texture'>, stage: Stage): Needs {
  const { dimension, arrayed, scalar } = args[0].type as TextureType;
  const needs: (Feature | undefined)[] = ['textures', FEATURE_OF_DIMENSION[dimension], FEATURE_OF_ACTION[action]];
  for (let index = 0; index < roles.length; index++) needs.push(FEATURE_OF_OPERAND[roles[index]]);
  if (arrayed) needs.push(dimension === 'Cube' ? 'textureCubeArrays' : 'textureArrays');
  if (scalar !== 'float') needs.push('integerTextures');
  if (action === 'sample' && stage === 'fragment' && roles.includes('lod')) needs.push('textureLod');
  return needs;
}

function needOfVariable({ builtIn, storage, block }: Variable): Feature | undefined {
  if (storage === 'buffer') return 'storageBuffers';
  if (storage === 'uniform' && block) return 'uniformBlocks';
  return builtIn && traitsOf(builtIn).feature;
}

function firstMissing(needs: Needs, features: readonly Feature[]): Feature | undefined {
  for (let index = 0; index < needs.length; index++) {
    const need = needs[index];
    if (need && !features.includes(need)) return need;
  }
  return undefined;
}

/** `textureCubeArrays` becomes `texture cube arrays`. */
const inWords = (feature: Feature): string =>
  feature.replace(/[A-Z](?=[a-z])|\d/g, (start) => ` ${start.toLowerCase()}`);

const absence = (feature: Feature, { stage }: Module, { profile }: Compilation): string =>
  `${profile.name} has no ${inWords(feature)} in a ${stage} shader`;

const refusal = (feature: Feature, user: string, module: Module, compilation: Compilation): string =>
  `${absence(feature, module, compilation)}, which ${user} needs; do without it, or use another target`;

function checkInterpolation(input: Variable, module: Module, compilation: Compilation): void {
  const { report } = compilation;
  const { features } = machineFor(module, compilation);
  // Only the members of a struct or a block have qualifiers of their own.
  for (const { qualifiers } of elementType(input.type).kind === 'struct' ? leavesOf(input) : [input]) {
    if (qualifiers.interpolation === 'flat' && !features.includes('flatVaryings'))
      report.error(input.span, refusal('flatVaryings', `'${input.name}'`, module, compilation));
    const sampling = qualifiers.sampling && FEATURE_OF_QUALIFIER.get(qualifiers.sampling);
    if (!sampling || features.includes(sampling)) continue;
    const outcome = `'${input.name}' is taken at the pixel's centre; this shows only with multisampling`;
    report.warn(input.span, `${absence(sampling, module, compilation)}, so ${outcome}`);
  }
}

export function checkFeatures(module: Module, compilation: Compilation): void {
  const { report, profile } = compilation;
  const { stage, settings, variables } = module;
  const { features } = machineFor(module, compilation);
  const { lookups, intrinsics, globals } = summaryOf(module);
  if (settings.precise && profile.output !== 'registers') {
    const cause = `${profile.name} has no 'precise', so its driver may fuse or reorder float arithmetic`;
    report.warn(settings.precise, `${cause}; use doubles where every rounding matters`);
  }
  const lacking: { node: Node; feature: Feature; user: string }[] = [];
  for (let index = 0; index < lookups.length; index++) {
    const feature = firstMissing(needsOfLookup(lookups[index], stage), features);
    if (feature) lacking.push({ node: lookups[index], feature, user: 'this lookup' });
  }
  for (const node of intrinsics) {
    if (node.data.isHosted && profile.output !== 'glsl')
      report.error(node.span, `the preset's host defines '${node.data.name}' only in GLSL; define it in the shader`);
    const feature = firstMissing(node.data.features, features);
    if (feature) lacking.push({ node, feature, user: node.span.usage?.name ?? node.data.name });
  }
  globals.forEach((node, variable) => {
    const feature = needOfVariable(variable);
    if (feature && !features.includes(feature) && !extensionFor(module, variable))
      lacking.push({ node, feature, user: describe(variable) });
  });
  // Ids follow the text.
  for (const { node, feature, user } of lacking.sort((one, other) => one.node.id - other.node.id))
    report.error(node.span, refusal(feature, user, module, compilation));
  if (stage !== 'fragment') return;
  for (const variable of variables) {
    if (variable.storage === 'input' && globals.has(variable) && !isSystemValue(variable))
      checkInterpolation(variable, module, compilation);
  }
}
