// Checks a profile that a user wrote, and names each faulty field. The types make the schema keep up with the format.

import type { Conventions } from '../ir/conventions.ts';
import { features } from '../ir/features.ts';
import { webGlExtensions } from '../ir/module.ts';
import { isSmall, scalarKinds } from '../ir/scalars.ts';
import { overloadsCalled } from '../lower/operation-names.ts';
import { nearest } from '../support/nearest.ts';
import type { FloatFormat } from '../targets/float-format.ts';
import type { GlslDialect } from '../targets/glsl.ts';
import { encodings, type Limits, limitNames, type Machine, type TargetProfile } from '../targets/profile.ts';
import type { Pairing, RegisterUnit } from '../targets/register-unit.ts';

/** Gives what is wrong with the value at `path`. */
type Check = (value: unknown, path: string) => string[];

const expecting =
  (wanted: string, test: (value: unknown) => boolean): Check =>
  (value, path) =>
    test(value)
      ? []
      : [`'${path}' ${value === undefined ? 'is missing' : `is ${JSON.stringify(value)}`}; it must be ${wanted}`];

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const text = expecting('a string', (value) => typeof value === 'string');
const flag = expecting('true or false', (value) => typeof value === 'boolean');
const number = expecting('a number', Number.isFinite);
const amount = expecting('a number, 0 or more', (value) => Number.isFinite(value) && Number(value) >= 0);
const oneOf = (...choices: readonly unknown[]): Check =>
  expecting(`one of ${choices.join(', ')}`, (value) => choices.includes(value));

const between = (least: number, most: number): Check =>
  expecting(
    `a whole number from ${least} to ${most}`,
    (value) => Number.isInteger(value) && Number(value) >= least && Number(value) <= most,
  );

const optional =
  (check: Check): Check =>
  (value, path) =>
    value === undefined ? [] : check(value, path);

const listOf =
  (check: Check): Check =>
  (value, path) =>
    Array.isArray(value)
      ? value.flatMap((item, index) => check(item, `${path}[${index}]`))
      : expecting('a list', Array.isArray)(value, path);

const byOperation =
  (check: Check): Check =>
  (value, path) => {
    if (!isObject(value)) return expecting('an object', isObject)(value, path);
    return Object.entries(value).flatMap(([name, item]) => {
      const isOwnName = overloadsCalled(name).some(({ key, operation }) => key === name || operation.name === name);
      return isOwnName
        ? check(item, `${path}.${name}`)
        : `'${path}.${name}' names no operation; use the names that \`lowbeam rules\` lists`;
    });
  };

function record<Shape>(fields: Record<keyof Shape, Check>): Check {
  const checks = Object.entries<Check>(fields);
  return (value, path) => {
    if (!isObject(value)) return expecting('an object', isObject)(value, path || 'the profile');
    const inside = (name: string): string => (path ? `${path}.${name}` : name);
    const unknown = Object.keys(value).filter((name) => !Object.hasOwn(fields, name));
    return [
      ...unknown.map(
        (name) => `'${inside(name)}' is not a field; did you mean '${nearest(name, Object.keys(fields))}'?`,
      ),
      ...checks.flatMap(([name, check]) => check(value[name], inside(name))),
    ];
  };
}

function machineCheck(output: unknown): Check {
  const [maybe, limit] = [optional(flag), optional(amount)];
  const files = listOf(oneOf('TEMP', 'IN', 'OUT', 'CONST', 'IMM'));
  const swizzles = optional(listOf(text));
  const pairing = record<Pairing>({
    addresses: amount,
    swizzles,
    presubtract: flag,
    presubtractSwizzles: swizzles,
    outputScales: listOf(amount),
    inlineLiterals: flag,
  });
  const registers = record<RegisterUnit>({
    syntax: oneOf('tgsi', 'arb', 'listing'),
    absolute: flag,
    saturate: flag,
    negation: oneOf('operand', 'halves', 'lanes'),
    swizzleConstants: listOf(oneOf(0, 1, 0.5)),
    extendedMove: maybe,
    singlePort: optional(files),
    indexed: files,
    indexOffsets: optional(listOf(number)),
    inputsInTemporaries: maybe,
    predicated: maybe,
    windowPosition: maybe,
    facing: optional(oneOf('inverted', 'none')),
    backColors: maybe,
    outputsLast: maybe,
    zeroWins: optional(oneOf('always', 'optional')),
    pairing: optional(pairing),
    textureUnit: optional(record({ swizzles: flag })),
  });
  return record<Machine>({
    scalars: listOf(
      oneOf(...scalarKinds.filter((kind) => !isSmall(kind) || (kind === 'float16' && output === 'wgsl'))),
    ),
    floatFormat: optional(record<FloatFormat>({ exponentBits: between(5, 8), fractionBits: between(8, 22) })),
    costs: byOperation(amount),
    costsPerLane: optional(byOperation(amount)),
    tolerance: optional(byOperation(record({ absolute: amount }))),
    control: record<Machine['control']>({ branches: flag, loops: oneOf('any', 'counted', 'none'), calls: flag }),
    features: listOf(oneOf(...features)),
    limits: record<Limits>(Object.fromEntries(limitNames.map((name) => [name, limit])) as Record<keyof Limits, Check>),
    registers: output === 'registers' ? registers : optional(registers),
  });
}

export function profileProblems(profile: unknown): string[] {
  const output = isObject(profile) && profile.output;
  const machine = optional(machineCheck(output));
  const dialect = record<GlslDialect>({
    version: amount,
    es: flag,
    zeroesVariables: optional(flag),
    guardsAccesses: optional(flag),
    runsAfterDiscard: optional(flag),
    needsColor: optional(flag),
    misfoldsArrays: optional(flag),
    deepestStruct: optional(amount),
    extensions: optional(listOf(oneOf(...webGlExtensions))),
  });
  const conventions = record<Conventions>({
    depthRange: oneOf('minusOneToOne', 'zeroToOne'),
    clipY: oneOf('up', 'down'),
    windowY: oneOf('up', 'down'),
    provokingVertex: oneOf('first', 'last'),
  });
  const check = record<TargetProfile>({
    version: optional(expecting('1, the only version that this release reads', (value) => value === 1)),
    name: text,
    description: optional(text),
    output: oneOf('glsl', 'wgsl', 'registers'),
    glsl: output === 'glsl' ? dialect : optional(dialect),
    conventions: optional(conventions),
    encoding: optional(oneOf(...encodings)),
    vertex: machine,
    fragment: machine,
    compute: machine,
  });
  return check(profile, '');
}
