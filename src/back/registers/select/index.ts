// Takes the linked stages and gives a register program for each, with as many temporaries as it likes and each literal
// in an immediate of its own. Its opcodes and modifiers are the machine's, but it heeds no port and no native swizzle.

import { describeResources } from '../../../interface/resources.ts';
import { hasMovedOrigin } from '../../../ir/conventions.ts';
import { makePrivate } from '../../../ir/globals.ts';
import { type Module, type NodeOf, rootVariable } from '../../../ir/module.ts';
import type { Declaration, RegisterProgram } from '../../../ir/registers.ts';
import { isScalarOrVector, memberCount } from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import { outputFor, varyingsOf } from '../../../link/link-varyings.ts';
import { ALL_LANES, Demand, maskOf } from '../../../optimize/demand.ts';
import { type Compilation, machineFor } from '../../../pipeline/compilation.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { keepsRegisters } from './kept.ts';
import { surveyReads, widthOf } from './layout.ts';
import { Ports } from './ports.ts';
import { piecesStored, Selector } from './selector.ts';
import { straighten } from './straighten.ts';
import { keepTablesInConstants } from './tables.ts';
import { type Bindings, Uniforms } from './uniforms.ts';
import { planDeclared, planRead, type VaryingPlan } from './varyings.ts';
import { literal, Writer } from './writer.ts';

/** What the vertex stage must know of a fragment stage that it is linked to. */
interface Consumer {
  readonly plan: VaryingPlan;
  readonly ports: Ports;
}

function propertiesOf(module: Module, unit: RegisterUnit): string[] {
  const { settings, variables } = module;
  if (keepsRegisters(module, unit)) return [...(module.assembly?.properties ?? [])];
  const find = (name: string): Variable | undefined => variables.find((variable) => variable.name === `gl_${name}`);
  const originUpperLeft = hasMovedOrigin(module.conventions);
  const pixelCenterInteger = module.conventions.pixelCenter === 'integer';
  const distances = module.stage === 'vertex' && find('ClipDistance');
  const properties =
    unit.syntax === 'arb'
      ? [
          originUpperLeft && 'ARB_fragment_coord_origin_upper_left',
          pixelCenterInteger && 'ARB_fragment_coord_pixel_center_integer',
        ]
      : [
          find('FragCoord') && `FS_COORD_ORIGIN ${originUpperLeft ? 'UPPER' : 'LOWER'}_LEFT`,
          pixelCenterInteger && 'FS_COORD_PIXEL_CENTER INTEGER',
          find('FragColor') && 'FS_COLOR0_WRITES_ALL_CBUFS 1',
          settings.earlyFragmentTests && 'FS_EARLY_DEPTH_STENCIL 1',
          distances && `NUM_CLIPDIST_ENABLED ${memberCount(distances.type)}`,
        ];
  return properties.filter((property) => typeof property === 'string');
}

/** The lanes of a store's value that something reads afterwards. */
function lanesWanted(store: NodeOf<'store'>, ports: Ports): number {
  const [reference, { type }] = store.args;
  const variable = rootVariable(reference);
  if (variable.storage !== 'output' || !isScalarOrVector(type)) return ALL_LANES;
  const wanted = piecesStored(store).flatMap((piece, word) => (ports.isWanted(variable, piece) ? word : []));
  return maskOf(wanted.map((word) => Math.floor(word / widthOf(type))));
}

/** The fragment stage's plan, for the outputs that feed it. */
function planFeeding(module: Module, { plan }: Consumer): VaryingPlan {
  const outputs = varyingsOf(module);
  return new Map(
    [...plan].flatMap(([input, offsets]) => {
      const output = outputFor(input, outputs);
      return output && offsets.size ? [[output, offsets]] : [];
    }),
  );
}

/** What a dropped output computes is never lowered, so it cannot be refused either. */
function dropUnread(module: Module, consumer: Consumer): void {
  const plan = planFeeding(module, consumer);
  for (const output of varyingsOf(module)) if (!plan.has(output) && !output.name.startsWith('gl_')) makePrivate(output);
}

function selectStage(
  source: Module,
  isLinked: boolean,
  consumer: Consumer | undefined,
  bindings: Bindings,
  compilation: Compilation,
): Consumer & { program: RegisterProgram } {
  const { registers, scalars } = machineFor(source, compilation);
  const unit = registers as RegisterUnit;
  if (consumer) dropUnread(source, consumer);
  const module = straighten(source, compilation);
  const { stage, span, entries } = module;
  const { body } = entries[0];

  const feeding = consumer && planFeeding(module, consumer);
  const own = (): VaryingPlan =>
    isLinked ? planRead(module, surveyReads(module, new Demand(body)), compilation) : planDeclared(module, compilation);
  const plan = feeding ?? own();
  const ports = new Ports(module, plan, consumer?.ports.varyingsRead, compilation);
  const demand = new Demand(body, (store) => lanesWanted(store, ports));
  const uniforms = new Uniforms(module, surveyReads(module, demand), bindings, compilation);

  const writer = new Writer(unit, scalars.includes('uint'), span);
  const selector = new Selector(writer, demand, { uniforms, ports }, compilation);
  selector.block(body);
  const unwritten = ports.unwritten();
  selector.store(
    unwritten,
    unwritten.map(() => literal(0)),
  );
  compilation.report.throwIfFailed();

  const address: Declaration[] = writer.usesAddress ? [{ file: 'ADDR', first: 0, last: 0, span }] : [];
  const declarations = [...ports.declarations, ...uniforms.declarations, ...selector.arrays, ...address];
  const { immediates, instructions } = writer;
  const program = { stage, properties: propertiesOf(module, unit), declarations, immediates, instructions, span };
  return { plan, ports, program };
}

/** The fragment stage goes first, so that the vertex stage computes only what it reads. */
export function selectInstructions(modules: readonly Module[], compilation: Compilation): RegisterProgram[] {
  for (const module of modules)
    keepTablesInConstants(module, machineFor(module, compilation).registers as RegisterUnit);
  const bindings: Bindings = {
    resources: describeResources(modules, compilation),
    blocks: new Map(),
    units: new Map(),
  };
  const keeps = (module: Module): boolean =>
    keepsRegisters(module, machineFor(module, compilation).registers as RegisterUnit);
  const isLinked = modules.length > 1 && !modules.some(keeps);
  let consumer: Consumer | undefined;
  const programs = modules.toReversed().map((module) => {
    const selected = selectStage(module, isLinked, isLinked ? consumer : undefined, bindings, compilation);
    consumer = selected;
    return selected.program;
  });
  return programs.reverse();
}
