// What a dialect has no way to say, beyond the missing features that every target refuses alike.

import type { BuiltIn } from '../../ir/built-ins.ts';
import type { Span } from '../../ir/diagnostics.ts';
import type { Intrinsic } from '../../ir/intrinsic.ts';
import * as intrinsics from '../../ir/intrinsics.ts';
import { layOutBlock } from '../../ir/layout.ts';
import { describe, leavesOf } from '../../ir/leaves.ts';
import { type Module, type NodeOf, textureOperands } from '../../ir/module.ts';
import { uniformLane } from '../../ir/simplify.ts';
import { summaryOf } from '../../ir/summary.ts';
import type { Dimension } from '../../ir/types.ts';
import { contains, elementType, isTexture, type TextureType } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { checkVariableSizes } from '../../link/check-size.ts';
import { isSystemValue } from '../../link/link-varyings.ts';
import { extensionFor } from '../../lower/settle-extensions.ts';
import { type Compilation, machineFor } from '../../pipeline/compilation.ts';
import type { GlslDialect } from '../../targets/glsl.ts';
import type { Limits } from '../../targets/profile.ts';
import { dialectOf, has } from './dialect.ts';
import { lacksLod } from './expressions.ts';
import { structDepth } from './type-measures.ts';

/** The image formats of OpenGL ES. Only those of one word can be both read and written. */
const ONE_WORD_FORMATS = ['r32f', 'r32i', 'r32ui'];
const ES_IMAGE_FORMATS = [
  ...ONE_WORD_FORMATS,
  ...'rgba32f rgba16f rgba8 rgba8_snorm rgba32i rgba16i rgba8i rgba32ui rgba16ui rgba8ui'.split(' '),
];
const ES_IMAGE_DIMENSIONS: readonly Dimension[] = ['2D', '3D', 'Cube'];

/** No dialect has these without an extension. */
const MISSING_BUILT_INS: readonly BuiltIn[] = [
  'baseVertex',
  'baseInstance',
  'drawIndex',
  'cullDistance',
  'layer',
  'viewportIndex',
];

/** Each check gives what the target lacks and what would work, or nothing. */
type Complaint = string | false | undefined;

function checkImage({ name, type, qualifiers: { format = '', memory = [] }, storage }: Variable): Complaint {
  const { dimension, arrayed } = elementType(type) as TextureType;
  if (!ES_IMAGE_DIMENSIONS.includes(dimension) || (arrayed && dimension === 'Cube')) {
    return `has no ${elementType(type).name}; use an image2D`;
  }
  if (storage !== 'uniform') return undefined;
  if (!ES_IMAGE_FORMATS.includes(format))
    return `needs a four-channel or an r32 format for '${name}'; use one such as rgba8`;
  const isOneWay = memory.includes('readonly') || memory.includes('writeonly');
  return (
    !isOneWay &&
    !ONE_WORD_FORMATS.includes(format) &&
    `can both read and write only r32 images; declare '${name}' readonly or writeonly`
  );
}

function checkVariable(variable: Variable, { es, deepestStruct = Infinity }: GlslDialect): Complaint {
  const { name, type, block, builtIn } = variable;
  if (builtIn && MISSING_BUILT_INS.includes(builtIn)) return `has no ${name}; use a uniform or a varying instead`;
  if (structDepth(type) > deepestStruct) {
    return `nests structs at most ${deepestStruct} deep; flatten the type of '${name}'`;
  }
  if (block && type.kind === 'array' && type.element.kind === 'array') {
    return `has no arrays of arrays of blocks; give '${name}' one dimension`;
  }
  return es && elementType(type).kind === 'image' && checkImage(variable);
}

function checkLookup(node: NodeOf<'texture'>, { es }: GlslDialect): Complaint {
  const { sampler, lod, bias, offset, gradientX } = textureOperands(node);
  const texture = sampler.type as TextureType;
  if (es && texture.dimension === '2DMS' && texture.arrayed)
    return `has no ${texture.name}; use one texture for each layer`;
  if (offset && offset.kind !== 'constant')
    return 'takes only constant texel offsets; add the offset to the coordinate';
  if (offset?.kind === 'constant' && offset.data.some((lane) => lane < -8 || lane > 7)) {
    return 'takes texel offsets from -8 to 7; add the offset to the coordinate';
  }
  const isLimited = node.data.action === 'sample' && lacksLod(texture) && !gradientX;
  const lacksForm = lod ? uniformLane(lod) !== 0 : texture.arrayed && (bias || offset);
  return isLimited && lacksForm && `has no such lookup in a ${texture.name}; use textureGrad or textureGradOffset`;
}

function checkIntrinsic(intrinsic: Intrinsic, { es }: GlslDialect): Complaint {
  const isImageAtomic = intrinsic.subject === 'image' && intrinsic.update !== undefined;
  return (
    es && (isImageAtomic || intrinsic === intrinsics.imageSamples) && `has no ${intrinsic.name}; use a storage buffer`
  );
}

/** A library has no `main` in which to stand in for an input or an output that the dialect lacks. */
function checkLibraryPort(variable: Variable, dialect: GlslDialect): Complaint {
  const { name, storage, builtIn } = variable;
  const isOwn = builtIn ? isSystemValue(variable) : has(dialect, 'inAndOut') || storage === 'input';
  return (
    (storage === 'input' || storage === 'output') &&
    !isOwn &&
    `cannot name '${name}' in a library; pass it as a parameter`
  );
}

function checkSamplers(module: Module, compilation: Compilation): void {
  const { report, profile } = compilation;
  const { samplers: most = Infinity, portableSamplers = most } = machineFor(module, compilation).limits;
  const samplers = module.variables.filter(({ type }) => contains(type, isTexture));
  const count = samplers.flatMap((variable) => leavesOf(variable)).filter(({ type }) => type.kind === 'sampler').length;
  if (count <= portableSamplers) return;
  const room = count > most ? `${profile.name} has ${most}` : `many ${profile.name} devices have ${portableSamplers}`;
  const message = `the ${module.stage} shader has ${count} samplers, and ${room}; use fewer, or an array texture`;
  report[count > most ? 'error' : 'warn'](samplers[samplers.length - 1].span, message);
}

function checkBlockSize(variable: Variable, { uniformBytes = Infinity }: Limits): Complaint {
  const bytes = variable.block && variable.storage === 'uniform' ? layOutBlock(variable).size : 0;
  return (
    bytes > uniformBytes &&
    `allows a uniform block ${uniformBytes} bytes, and ${describe(variable)} has ${bytes}; keep the data in a texture`
  );
}

export function refuseUnspeakable(module: Module, compilation: Compilation): void {
  const { report, profile, options } = compilation;
  const dialect = dialectOf(compilation);
  const refuse = (span: Span, complaint: Complaint): void => {
    if (complaint) report.error(span, `${profile.name} ${complaint}`);
  };
  for (const variable of [...module.variables, ...module.procedures.flatMap(({ parameters }) => parameters)]) {
    if (extensionFor(module, variable)) continue;
    refuse(variable.span, checkVariable(variable, dialect) || (options.exports && checkLibraryPort(variable, dialect)));
  }
  const { limits } = machineFor(module, compilation);
  for (const variable of module.variables) refuse(variable.span, checkBlockSize(variable, limits));
  checkSamplers(module, compilation);
  // A 64-bit vector has become an array since the pipeline measured it.
  checkVariableSizes(module, compilation);
  const summary = summaryOf(module);
  for (const { span, data } of summary.declarations) refuse(span, checkVariable(data, dialect));
  for (const node of summary.lookups) refuse(node.span, checkLookup(node, dialect));
  for (const { span, data } of summary.intrinsics) refuse(span, checkIntrinsic(data, dialect));
}
