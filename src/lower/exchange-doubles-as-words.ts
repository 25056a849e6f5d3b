// A fast double is a pair of floats, but a host has IEEE words, which is what it gives a uniform too. So an exported
// function with doubles in its signature becomes an ordinary function, and a new one converts around it.

import { Builder } from '../ir/builder.ts';
import type { Module, Node, Procedure } from '../ir/module.ts';
import { isHandedBack } from '../ir/queries.ts';
import { summaryOf } from '../ir/summary.ts';
import { arrayType, contains, isScalarOrVector, isTexture, memberType, numericType, type Type } from '../ir/types.ts';
import { derive } from '../ir/variable.ts';
import { type Compilation, isLibrary } from '../pipeline/compilation.ts';
import { type Pass, stagePass } from '../pipeline/pass.ts';
import { isDouble } from './fast-doubles.ts';
import { planOf } from './plan.ts';

const holdsDoubles = (type: Type): boolean => contains(type, isDouble);

/** A `uint64` is kept as an exact double is. `structs` holds the answer for each struct, so that there is only one. */
function asWords(type: Type, structs: Map<Type, Type>): Type {
  if (!holdsDoubles(type)) return type;
  if (type.kind === 'matrix') return arrayType(numericType('uint64', type.rows), type.columns);
  if (isScalarOrVector(type)) return numericType('uint64', type.rows);
  if (type.kind === 'array') return arrayType(asWords(type.element, structs), type.length);
  if (type.kind === 'struct' && !structs.has(type)) {
    const fields = type.fields.map((field) => ({ ...field, type: asWords(field.type, structs) }));
    structs.set(type, { ...type, fields });
  }
  return structs.get(type) as Type;
}

function reinterpret(b: Builder, value: Node, type: Type): Node {
  if (value.type === type) return value;
  if (isScalarOrVector(type)) return b.bitcast(type.scalar, value);
  return b.construct(
    type,
    b.members(value).map((member, index) => reinterpret(b, member, memberType(type, index))),
  );
}

function wrap(b: Builder, entry: Procedure, structs: Map<Type, Type>): Procedure {
  const parameters = entry.parameters.map((own) => derive(own, { type: asWords(own.type, structs) }));
  const result = asWords(entry.result, structs);
  b.span = entry.span;
  const body = b.body(() => {
    const handBack: (() => void)[] = [];
    const args = entry.parameters.map((own, index) => {
      const outer = b.reference(parameters[index]);
      const isReference = isHandedBack(own) || own.refersTo;
      if (!holdsDoubles(own.type)) return isReference || contains(own.type, isTexture) ? outer : b.load(outer);
      const value = own.direction === 'out' ? b.zero(own.type) : reinterpret(b, b.load(outer), own.type);
      if (!isReference) return value;
      const held = b.temporary(own.name, value);
      handBack.push(() => b.store(outer, reinterpret(b, b.load(held), outer.type)));
      return held;
    });
    const value = b.call(entry, args);
    for (const store of handBack) store();
    if (result.kind !== 'void') b.return(reinterpret(b, value, result));
  });
  return { ...entry, parameters, result, body };
}

function wrapExports(module: Module, compilation: Compilation): Module {
  const { capabilities } = planOf(module, compilation);
  if (capabilities.representation('double') !== 'pair' || !capabilities.canKeep('uint64')) return module;
  const b = new Builder(summaryOf(module).nextId);
  const structs = new Map<Type, Type>();
  const wrappers = new Map<Procedure, Procedure>();
  for (const entry of module.entries) {
    if (!holdsDoubles(entry.result) && !entry.parameters.some(({ type }) => holdsDoubles(type))) continue;
    wrappers.set(entry, wrap(b, entry, structs));
  }
  return {
    ...module,
    procedures: [...module.procedures, ...wrappers.values()],
    entries: module.entries.map((entry) => wrappers.get(entry) ?? entry),
  };
}

export const exchangeDoublesAsWords: Pass = /* @__PURE__ */ stagePass(
  'exchange-doubles-as-words',
  wrapExports,
  (compilation) => isLibrary(compilation) && compilation.options.doubles === 'fast',
);
