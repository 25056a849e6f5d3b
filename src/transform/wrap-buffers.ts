// A WGSL buffer is a variable of any type, and every target but WGSL's own back end knows only blocks. This makes each
// buffer a block that takes the same bytes, and whose leaves have the same names.

import { Copier } from '../ir/copy.ts';
import { layOut, type Packing, placesAlike } from '../ir/layout.ts';
import type { Module, Node } from '../ir/module.ts';
import { contains, type StructType, type Type } from '../ir/types.ts';
import { derive, sourceOf, type Variable } from '../ir/variable.ts';
import type { Compilation } from '../pipeline/compilation.ts';
import { type Pass, programPass, sideTable } from '../pipeline/pass.ts';

/** By the name of each block that this pass made: where the source binds it. */
export const bufferOrigins = /* @__PURE__ */ sideTable(() => new Map<string, { group: number; binding?: number }>());

const isBare = ({ block, qualifiers }: Variable): boolean => !block && qualifiers.packing === 'wgsl';

const hasOwnLayout = (type: Type): boolean =>
  type.kind === 'struct' && type.fields.some(({ qualifiers }) => qualifiers.size || qualifiers.align);

/** A block that keeps the packing `wgsl` is one that GLSL cannot declare, and becomes an array of words later. */
function packingFor(struct: StructType, { storage }: Variable): Packing {
  const usual = storage === 'uniform' ? 'std140' : 'std430';
  return !contains(struct, hasOwnLayout) && placesAlike(layOut(struct, 'wgsl'), layOut(struct, usual)) ? usual : 'wgsl';
}

function blockFor(variable: Variable): Variable {
  const { name, type, storage, qualifiers } = variable;
  // GLSL has arrays of no fixed length only directly in a block, so such a struct becomes the block itself.
  const last = type.kind === 'struct' ? type.fields[type.fields.length - 1].type : undefined;
  const hasInstanceName = last?.kind === 'array' && last.length === 0;
  const fields = hasInstanceName ? (type as StructType).fields : [{ name, type, qualifiers: {} }];
  const struct: StructType = {
    kind: 'struct',
    name: `${name}_block`,
    fields,
    blockOf: storage as 'uniform' | 'buffer',
  };
  return {
    ...variable,
    type: struct,
    qualifiers: { ...qualifiers, packing: packingFor(struct, variable) },
    block: { name, hasInstanceName },
    origin: undefined,
  };
}

class BufferWrapper extends Copier {
  override value(node: Node): Node {
    const copy = super.value(node);
    const isField =
      node.kind === 'variable' && isBare(node.data) && !this.variables.get(node.data)?.block?.hasInstanceName;
    return isField ? this.b.access(copy, 0) : copy;
  }
}

const isImage = ({ type }: Variable): boolean => type.kind === 'image';

/** For a target without groups: a binding that an earlier resource of the kind has becomes the next free one. */
function mergeGroups(resources: Map<Variable, Variable>): void {
  for (const kind of ['uniform', 'buffer', 'image']) {
    const ofKind = [...resources].filter(([, each]) => (isImage(each) ? 'image' : each.storage) === kind);
    const wanted = new Set(ofKind.map(([, { qualifiers }]) => qualifiers.binding));
    const taken = new Set<number>();
    for (const [original, resource] of ofKind) {
      let { binding = 0 } = resource.qualifiers;
      if (taken.has(binding)) for (binding = 0; taken.has(binding) || wanted.has(binding); ) binding++;
      taken.add(binding);
      const changes = { qualifiers: { ...resource.qualifiers, set: undefined, binding } };
      resources.set(original, isImage(resource) ? derive(resource, changes) : { ...resource, ...changes });
    }
  }
}

function wrapAll(modules: readonly Module[], compilation: Compilation): readonly Module[] {
  const replacements = new Map<Variable, Variable>();
  for (const { variables, settings } of modules) {
    for (const variable of variables) {
      if (!isBare(variable) && !(isImage(variable) && settings.entryPoint !== undefined)) continue;
      const { set: group = 0, binding } = sourceOf(variable).qualifiers;
      bufferOrigins(compilation).set(variable.name, { group, binding });
      replacements.set(variable, isImage(variable) ? variable : blockFor(variable));
    }
  }
  if (compilation.profile.output !== 'wgsl') mergeGroups(replacements);
  return modules.map((module) => {
    if (!module.variables.some((variable) => replacements.has(variable))) return module;
    const wrapper = new BufferWrapper();
    for (const [original, replacement] of replacements) wrapper.variables.set(original, replacement);
    return wrapper.module(module);
  });
}

export const wrapBuffers: Pass = /* @__PURE__ */ programPass('wrap-buffers', wrapAll);
