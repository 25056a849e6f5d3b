// On a machine without flat varyings, interpolates those that have the same value at every vertex, because no attribute
// decides them. An integer travels as a float and is rounded on arrival. The others stay flat, and are then refused.

import type { Builder } from '../ir/builder.ts';
import { Copier } from '../ir/copy.ts';
import { type Leaf, leavesOf, referenceTo } from '../ir/leaves.ts';
import { type Module, type Node, rootVariable, shapeOf, walkModule } from '../ir/module.ts';
import { isWide } from '../ir/scalars.ts';
import { arrayType, contains, isDiscrete, isNumeric, numericType, type Qualifiers, type Type } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { derive } from '../ir/variable.ts';
import { outputFor, varyingsOf } from '../link/link-varyings.ts';
import { type Compilation, machineFor } from '../pipeline/compilation.ts';
import { Edit } from '../transform/edit.ts';
import { removeDeadCode } from '../transform/remove-dead-code.ts';

const isFlat = ({ qualifiers }: { qualifiers: Qualifiers }): boolean => qualifiers.interpolation === 'flat';

const withoutFlat = (qualifiers: Qualifiers): Qualifiers =>
  isFlat({ qualifiers }) ? { ...qualifiers, interpolation: undefined } : qualifiers;

/** Whether the reference leads into one of the leaves, or to something that holds one. */
function reaches(reference: Node, leaves: readonly Leaf[]): boolean {
  const indices: Node[] = [];
  for (let step = reference; step.kind === 'access'; step = step.args[0]) indices.unshift(step.args[1]);
  const follows = (place: number, depth: number): boolean => {
    const index = indices.at(depth);
    return index?.kind !== 'constant' || index.data[0] === place;
  };
  return leaves.some(({ path }) => path.every(follows));
}

/** Copies a module without the stores that `isDropped` picks by their reference. */
class StoreDropper extends Copier {
  readonly #isDropped: (reference: Node) => boolean;

  constructor(isDropped: (reference: Node) => boolean) {
    super();
    this.#isDropped = isDropped;
  }

  protected override node(node: Node): Node | undefined {
    return node.kind === 'store' && this.#isDropped(node.args[0]) ? undefined : super.node(node);
  }
}

function loadedBy(module: Module): Variable[] {
  const loaded: Variable[] = [];
  walkModule(module, ({ kind, args }) => kind === 'load' && loaded.push(rootVariable(args[0])));
  return loaded;
}

/** With every other output made private, the code that is not dead is what decides these leaves of this one. */
function dependsOnAttributes(vertex: Module, output: Variable, leaves: readonly Leaf[]): boolean {
  // A block's other members matter only if the shader reads them back.
  const isReadBack = loadedBy(vertex).includes(output);
  const copier = new StoreDropper(
    (reference) => !isReadBack && rootVariable(reference) === output && !reaches(reference, leaves),
  );
  for (const other of vertex.variables) {
    if (other.storage === 'output' && other !== output) copier.variables.set(other, { ...other, storage: 'private' });
  }
  return loadedBy(removeDeadCode(copier.module(vertex))).some(({ storage }) => storage === 'input');
}

/** The type with floats for its integers, and no flat member. One that has neither is given back itself. */
function interpolable(type: Type): Type {
  if (type.kind === 'array') return arrayType(interpolable(type.element), type.length);
  if (type.kind !== 'struct') return isNumeric(type) ? numericType('float', type.rows, type.columns) : type;
  const fields = type.fields.map((field) => ({
    ...field,
    type: interpolable(field.type),
    qualifiers: withoutFlat(field.qualifiers),
  }));
  const isSame = type.fields.every((field, index) => !isFlat(field) && field.type === fields[index].type);
  return isSame ? type : { ...type, fields };
}

function copyLeaves(b: Builder, from: Variable, to: Variable): void {
  for (const { path } of leavesOf(from)) {
    const value = b.load(referenceTo(b, from, path));
    const place = referenceTo(b, to, path);
    const isRounded = isDiscrete(place.type);
    b.store(place, b.convert(shapeOf(place).scalar, isRounded ? b.floorFinite(b.add(value, 0.5)) : value));
  }
}

/** Puts a varying that can be interpolated in the place of a flat one. */
function interpolate(edit: Edit, varying: Variable): void {
  const changes = { type: interpolable(varying.type), qualifiers: withoutFlat(varying.qualifiers) };
  if (changes.type === varying.type) {
    edit.replace(varying, derive(varying, changes));
    return;
  }
  const outer = edit.detach(varying, changes);
  if (varying.storage === 'input') edit.before.push((b) => copyLeaves(b, outer, varying));
  else edit.after.push((b) => copyLeaves(b, varying, outer));
}

export function interpolateConstantVaryings(modules: readonly Module[], compilation: Compilation): readonly Module[] {
  if (modules.length < 2 || machineFor(modules[1], compilation).features.includes('flatVaryings')) return modules;
  const [vertex, fragment] = modules;
  const [sender, receiver] = [new Edit(vertex), new Edit(fragment)];
  for (const input of varyingsOf(fragment)) {
    const flat = leavesOf(input).filter(isFlat);
    const output = flat.length > 0 && outputFor(input, varyingsOf(vertex));
    if (!output || contains(input.type, (type) => isNumeric(type) && isWide(type.scalar))) continue;
    if (dependsOnAttributes(vertex, output, flat)) continue;
    interpolate(sender, output);
    interpolate(receiver, input);
  }
  return [sender.finish(), receiver.finish()];
}
