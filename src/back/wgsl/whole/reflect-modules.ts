// Lists what a host needs to know of whole modules: their entry points, and their resources with the stages that use them.

import type {
  BufferInfo,
  EntryPointInfo,
  ImageInfo,
  OutputInfo,
  Reflection,
  SamplerInfo,
  UniformInfo,
} from '../../../api/reflection.ts';
import { describeImage } from '../../../interface/describe-resources.ts';
import { placeOf } from '../../../interface/place-of.ts';
import { type EntryValue, entryOutputsOf, entryValuesIn } from '../../../ir/entry-points.ts';
import { layOut } from '../../../ir/layout.ts';
import { leavesOf } from '../../../ir/leaves.ts';
import { type EntryPoint, type Module, type Procedure, rootVariable, type Stage, walk } from '../../../ir/module.ts';
import { summaryOf } from '../../../ir/summary.ts';
import { isTexture, type NumericType, type TextureType } from '../../../ir/types.ts';
import { sourceOf, type Variable } from '../../../ir/variable.ts';
import { leafCount } from '../../../link/check-size.ts';
import type { Compilation } from '../../../pipeline/compilation.ts';
import { sideTable } from '../../../pipeline/pass.ts';
import { spellNumeric } from '../spelling.ts';
import { portsFor } from './convert-entry-ports.ts';
import { spellHandle } from './handle-types.ts';
import { staticUses } from './static-use.ts';

/** A buffer with more leaves than this is listed without them, since the list would take longer than the compile. */
const MOST_LEAVES = 16_384;

/** The entries that have each variable's name in the output, once that is chosen. */
export const namedEntries = /* @__PURE__ */ sideTable(() => new Map<{ emittedName?: string }, Variable>());

function describeEntryPoint({ name, stage, workgroupSize }: EntryPoint, procedure: Procedure): EntryPointInfo {
  const info: EntryPointInfo = { name, stage };
  const located = (values: EntryValue[]): EntryValue[] =>
    values.filter((each) => each.qualifiers.location !== undefined);
  const describe = ({ name, type, qualifiers }: EntryValue): OutputInfo => ({
    name,
    type: type.name,
    location: qualifiers.location as number,
    emittedName: name,
  });
  if (stage === 'vertex') {
    info.attributes = located(procedure.parameters.flatMap(entryValuesIn)).map((input) => ({
      ...describe(input),
      emittedType: spellNumeric(portsFor(input)[0].type as NumericType),
    }));
  } else if (stage === 'fragment') info.outputs = located(entryOutputsOf(procedure)).map(describe);
  else if (workgroupSize?.every((size) => typeof size === 'number'))
    info.workgroupSize = [...workgroupSize] as [number, number, number];
  return info;
}

type Pair = readonly [texture: Variable, sampler: Variable];

/** The textures and samplers that meet in each procedure's lookups, which may be its own parameters. */
function findPairs(module: Module): Map<Procedure, Pair[]> {
  const found = new Map<Procedure, Pair[]>();
  for (const procedure of summaryOf(module).lookups.length ? module.procedures : []) {
    const pairs: Pair[] = [];
    const add = (texture: Variable, sampler: Variable): void => {
      if (!pairs.some((pair) => pair[0] === texture && pair[1] === sampler)) pairs.push([texture, sampler]);
    };
    walk(procedure.body, (node) => {
      const { args } = node;
      if (node.kind === 'texture') {
        const sampler = args[node.data.roles.indexOf('separateSampler')];
        if (sampler) add(rootVariable(args[0]), rootVariable(sampler));
      } else if (node.kind === 'call') {
        const given = (handle: Variable): Variable =>
          handle.storage === 'parameter' ? rootVariable(args[node.data.parameters.indexOf(handle)]) : handle;
        for (const [texture, sampler] of found.get(node.data) ?? []) add(given(texture), given(sampler));
      }
    });
    found.set(procedure, pairs);
  }
  return found;
}

class Reflector {
  readonly #reflection: Reflection;
  readonly #named: Map<{ emittedName?: string }, Variable>;
  /** The stages of each entry so far. Two sources may declare one resource. */
  readonly #stages = new Map<string, Stage[]>();

  constructor(compilation: Compilation) {
    this.#reflection = compilation.reflection;
    this.#named = namedEntries(compilation);
  }

  add(module: Module): EntryPointInfo[] {
    const resources = module.variables.filter(({ storage }) => storage === 'uniform' || storage === 'buffer');
    const pairsOf = findPairs(module);
    const entryPoints: EntryPointInfo[] = [];
    module.entryPoints?.forEach((entryPoint, index) => {
      if (!module.chosen?.includes(entryPoint.name)) return;
      const { stage } = entryPoint;
      const pairs = pairsOf.get(module.entries[index]) ?? [];
      const uses = staticUses(module, index);
      entryPoints.push(describeEntryPoint(entryPoint, module.entries[index]));
      for (const pair of pairs) this.#use(pair[0], pair[1], stage);
      for (const resource of resources) {
        if (uses.has(sourceOf(resource)) && !pairs.some((pair) => pair.includes(resource)))
          this.#use(resource, undefined, stage);
      }
    });
    // Every buffer is listed, also one that no stage uses.
    for (const resource of resources) if (!isTexture(resource.type)) this.#use(resource);
    return entryPoints;
  }

  #use(resource: Variable, sampler?: Variable, stage?: Stage): void {
    const key = `${keyOf(resource)} ${sampler ? keyOf(sampler) : ''}`;
    let stages = this.#stages.get(key);
    if (!stages) {
      stages = [];
      this.#stages.set(key, stages);
      const { kind } = resource.type;
      const info = !isTexture(resource.type)
        ? this.#buffer(resource, stages)
        : kind === 'image'
          ? this.#image(resource, stages)
          : this.#lookup(
              kind === 'separateSampler' ? undefined : resource,
              kind === 'separateSampler' ? resource : sampler,
              stages,
            );
      this.#named.set(info, sourceOf(resource));
    }
    if (stage && !stages.includes(stage)) stages.push(stage);
  }

  #buffer(variable: Variable, stages: Stage[]): BufferInfo {
    const { buffers, uniforms } = this.#reflection;
    const { name, type, storage, qualifiers } = variable;
    const layout = layOut(type, 'wgsl');
    const kind = storage === 'buffer' ? 'storage' : 'uniform';
    const info: BufferInfo = {
      kind,
      name,
      group: qualifiers.set,
      binding: qualifiers.binding,
      size: layout.size,
      stages,
    };
    const members: UniformInfo[] = kind === 'storage' ? [] : uniforms;
    for (const leaf of leafCount(type) > MOST_LEAVES ? [] : leavesOf(variable))
      members.push({ name: leaf.name, type: leaf.type.name, places: [placeOf(layout, leaf.path, buffers.length)] });
    if (kind === 'storage')
      Object.assign(info, { readOnly: qualifiers.memory?.includes('readonly') ?? false, members });
    buffers.push(info);
    return info;
  }

  #image(variable: Variable, stages: Stage[]): ImageInfo {
    const type = handleTypeOf(variable);
    const { set: group, binding = 0 } = variable.qualifiers;
    const info = { ...describeImage(leavesOf(variable)[0], binding, stages), type, emittedType: type, group };
    this.#reflection.images.push(info);
    return info;
  }

  /** A sampler is without a texture only if the code that pairs them can never run. */
  #lookup(texture: Variable | undefined, sampler: Variable | undefined, stages: Stage[]): SamplerInfo {
    const { samplers } = this.#reflection;
    const first = texture ?? (sampler as Variable);
    const name = texture && sampler ? `${texture.name}_${sampler.name}` : first.name;
    const type = handleTypeOf(first);
    const group = first.qualifiers.set;
    const info: SamplerInfo = {
      name,
      type,
      emittedName: name,
      emittedType: type,
      unit: samplers.length,
      group,
      stages,
    };
    if (texture) Object.assign(info, { textureName: texture.name, textureBinding: texture.qualifiers.binding });
    if (sampler) {
      const { set, binding } = sampler.qualifiers;
      Object.assign(info, { samplerName: sampler.name, samplerType: handleTypeOf(sampler), samplerBinding: binding });
      if (set !== group) info.samplerGroup = set;
    }
    samplers.push(info);
    return info;
  }
}

const keyOf = ({ name, qualifiers }: Variable): string => `${name} ${qualifiers.set} ${qualifiers.binding}`;

const handleTypeOf = ({ type, qualifiers }: Variable): string => spellHandle(type as TextureType, qualifiers);

export function reflectModules(modules: readonly Module[], compilation: Compilation): readonly Module[] {
  const { reflection } = compilation;
  const reflector = new Reflector(compilation);
  const entryPoints = modules.flatMap((module) => reflector.add(module));
  const onlyOne = (stage: Stage): EntryPointInfo | undefined => {
    const found = entryPoints.filter((entryPoint) => entryPoint.stage === stage);
    return found.length === 1 ? found[0] : undefined;
  };
  reflection.entryPoints = entryPoints;
  reflection.attributes = onlyOne('vertex')?.attributes ?? [];
  reflection.outputs = onlyOne('fragment')?.outputs ?? [];
  const workgroupSize = onlyOne('compute')?.workgroupSize;
  if (workgroupSize) reflection.workgroupSize = workgroupSize;
  return modules;
}
