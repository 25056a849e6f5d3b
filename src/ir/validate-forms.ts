// The part of the validator for what only some front ends make: entry points, separate textures and samplers, and
// reference parameters. It checks their declarations, and validate.ts checks the nodes that use them.

import { type Accesses, findAccesses, findAlias } from './accesses.ts';
import { builtInOf, type EntryValue, entryOutputsOf, entryValuesIn, globalTypeOf, type Side } from './entry-points.ts';
import { type EntryPoint, type Module, type Procedure, walk } from './module.ts';
import { contains, isScalarOrVector, isSeparate, isTexture } from './types.ts';
import type { Variable } from './variable.ts';

function demand(holds: boolean, { name }: { name: string }, complaint: string): void {
  if (!holds) throw new Error(`invalid IR: '${name}' ${complaint}`);
}

function validateDeclaration(variable: Variable): void {
  const { type, storage, direction, refersTo } = variable;
  if (contains(type, isSeparate)) {
    const isPlaced = storage === 'uniform' || (storage === 'parameter' && (direction ?? 'in') === 'in');
    demand(isSeparate(type) && isPlaced, variable, 'holds a separate texture or sampler where none can be');
  }
  if (!refersTo) return;
  const isPlain = storage === 'parameter' && !direction && !contains(type, isTexture);
  demand(isPlain, variable, 'cannot be a reference parameter');
  demand(!refersTo.writable || refersTo.storage !== 'uniform', variable, 'is a writable reference to a uniform');
}

function validateSide(values: readonly EntryValue[], side: Side, { stage }: EntryPoint): void {
  const taken = new Set<string>();
  for (const value of values) {
    const { type, qualifiers } = value;
    const { location, index = 0 } = qualifiers;
    const builtIn = builtInOf(value, side);
    demand((builtIn === undefined) !== (location === undefined), value, 'needs either a built-in or a location');
    const fits = builtIn
      ? globalTypeOf(builtIn, type, stage, side) !== undefined
      : stage !== 'compute' && isScalarOrVector(type) && type.scalar !== 'bool';
    demand(fits, value, `cannot be such an ${side} of a ${stage} entry point`);
    const place = builtIn ?? `${location} ${index}`;
    demand(!taken.has(place), value, `has the place of another ${side}`);
    taken.add(place);
  }
}

function validateEntryPoint(entryPoint: EntryPoint, procedure: Procedure): void {
  const { stage, workgroupSize } = entryPoint;
  const { parameters } = procedure;
  const outputs = entryOutputsOf(procedure);
  demand(
    (stage === 'compute') === Boolean(workgroupSize),
    entryPoint,
    'must have a workgroup size just if it computes',
  );
  const areValues = parameters.every(({ direction = 'in', refersTo }) => direction === 'in' && !refersTo);
  demand(areValues, entryPoint, 'has a parameter that is no value');
  validateSide(parameters.flatMap(entryValuesIn), 'input', entryPoint);
  validateSide(outputs, 'output', entryPoint);
  const givesPosition = outputs.some(({ qualifiers }) => qualifiers.builtIn === 'position');
  demand(stage !== 'vertex' || givesPosition, entryPoint, 'gives no position');
}

function validateWhole({ variables, procedures, entries }: Module, entryPoints: readonly EntryPoint[]): void {
  if (entries.length < entryPoints.length) throw new Error('invalid IR: an entry point has no procedure');
  for (const variable of variables) {
    demand(variable.storage !== 'input' && variable.storage !== 'output', variable, 'belongs in an entry point');
  }
  entryPoints.forEach((entryPoint, index) => {
    demand(
      entryPoints.findIndex(({ name }) => name === entryPoint.name) === index,
      entryPoint,
      'names two entry points',
    );
    demand(procedures.includes(entries[index]), entryPoint, 'is not among the procedures');
    validateEntryPoint(entryPoint, entries[index]);
  });
  const callable = new Set<Procedure>();
  for (const procedure of procedures) {
    walk(procedure.body, (node) => {
      if (node.kind === 'call')
        demand(callable.has(node.data), node.data, 'is an entry point, or comes after its caller');
    });
    if (!entryPoints[entries.indexOf(procedure)]) callable.add(procedure);
  }
}

function validateAliases(procedures: readonly Procedure[]): void {
  const accesses = findAccesses(procedures);
  for (const { body } of procedures) {
    walk(body, (node) => {
      if (node.kind !== 'call') return;
      const alias = findAlias(node, accesses.get(node.data) as Accesses);
      if (alias) demand(false, alias, `has two names in a call of ${node.data.name}, which writes it`);
    });
  }
}

export function validateForms(module: Module): void {
  const { variables, procedures, entryPoints } = module;
  const parameters = procedures.flatMap((procedure) => procedure.parameters);
  for (const variable of [...variables, ...parameters]) validateDeclaration(variable);
  if (entryPoints) validateWhole(module, entryPoints);
  if (parameters.some(({ refersTo }) => refersTo)) validateAliases(procedures);
}
