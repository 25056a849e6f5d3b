// Takes the straightened stages and gives a register program for each, with as many temporaries as it likes and each literal
// in an immediate of its own. Its opcodes and modifiers are the machine's, but it heeds no port and no native swizzle.

import type { BuiltIn } from '../../../ir/built-ins.ts';
import { hasMovedOrigin } from '../../../ir/conventions.ts';
import { type Module, type NodeOf, rootVariable } from '../../../ir/module.ts';
import type { Declaration, RegisterProgram } from '../../../ir/registers.ts';
import { isScalarOrVector, memberCount } from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import { ALL_LANES, Demand, maskOf } from '../../../optimize/demand.ts';
import { type Compilation, machineFor } from '../../../pipeline/compilation.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { linkedVaryings } from '../drop-unread-varyings.ts';
import { keepsRegisters, unitFor } from './kept.ts';
import { surveyReads, widthOf } from './layout.ts';
import { Ports } from './ports.ts';
import { piecesStored, Selector } from './selector.ts';
import { UniformRegisters } from './uniforms.ts';
import { planDeclared, planFeeding } from './varyings.ts';
import { InstructionWriter, literalWord } from './writer.ts';

function propertiesOf(module: Module, unit: RegisterUnit): string[] {
  const { settings, variables } = module;
  if (keepsRegisters(module, unit)) return [...(module.assembly?.properties ?? [])];
  const find = (wanted: BuiltIn): Variable | undefined => variables.find(({ builtIn }) => builtIn === wanted);
  const originUpperLeft = hasMovedOrigin(module.conventions);
  const pixelCenterInteger = module.conventions.pixelCenter === 'integer';
  const distances = module.stage === 'vertex' && find('clipDistance');
  const properties =
    unit.syntax === 'arb'
      ? [
          originUpperLeft && 'ARB_fragment_coord_origin_upper_left',
          pixelCenterInteger && 'ARB_fragment_coord_pixel_center_integer',
        ]
      : [
          find('fragCoord') && `FS_COORD_ORIGIN ${originUpperLeft ? 'UPPER' : 'LOWER'}_LEFT`,
          pixelCenterInteger && 'FS_COORD_PIXEL_CENTER INTEGER',
          find('fragColor') && 'FS_COLOR0_WRITES_ALL_CBUFS 1',
          settings.earlyFragmentTests && 'FS_EARLY_DEPTH_STENCIL 1',
          distances && `NUM_CLIPDIST_ENABLED ${memberCount(distances.type)}`,
        ];
  return properties.filter((property) => typeof property === 'string');
}

/** Older shaders were written for chips on which zero times anything is zero, and some rely on that. */
const knowsOfNan = ({ settings: { language, version = 0 } }: Module): boolean =>
  language === 'wgsl' || (language === 'glsl' && version >= 130);

/** The lanes of a store's value that something reads afterwards. */
function lanesWanted(store: NodeOf<'store'>, ports: Ports): number {
  const [reference, { type }] = store.args;
  const variable = rootVariable(reference);
  if (variable.storage !== 'output' || !isScalarOrVector(type)) return ALL_LANES;
  const wanted = piecesStored(store).flatMap((piece, word) => (ports.isWanted(variable, piece) ? word : []));
  return maskOf(wanted.map((word) => Math.floor(word / widthOf(type))));
}

function selectStage(module: Module, ports: Ports, compilation: Compilation): RegisterProgram {
  const { scalars } = machineFor(module, compilation);
  const unit = unitFor(module, compilation);
  const { stage, span, entries } = module;
  const { body } = entries[0];
  const demand = new Demand(body, (store) => lanesWanted(store, ports));
  const uniforms = new UniformRegisters(module, surveyReads(module, demand), compilation);

  const writer = new InstructionWriter(unit, scalars.includes('uint'), span);
  const selector = new Selector(writer, demand, { uniforms, ports }, compilation);
  selector.block(body);
  const unwritten = ports.unwritten();
  selector.store(
    unwritten,
    unwritten.map(() => literalWord(0)),
  );
  compilation.report.throwIfFailed();

  const address: Declaration[] = writer.usesAddress ? [{ file: 'ADDR', first: 0, last: 0, span }] : [];
  const declarations = [...ports.declarations, ...uniforms.declarations, ...selector.arrays, ...address];
  const { immediates, instructions } = writer;
  const wantsIeee = unit.zeroWins === 'optional' && knowsOfNan(module);
  return { stage, properties: propertiesOf(module, unit), wantsIeee, declarations, immediates, instructions, span };
}

/** The fragment stage goes first, so that the vertex stage computes only the lanes that it reads. */
export function selectInstructions(modules: readonly Module[], compilation: Compilation): RegisterProgram[] {
  const { plan } = linkedVaryings(compilation);
  if (!plan) {
    const selectAlone = (module: Module): RegisterProgram =>
      selectStage(module, new Ports(module, planDeclared(module, compilation), undefined, compilation), compilation);
    return modules.toReversed().map(selectAlone).reverse();
  }
  const [vertex, fragment] = modules;
  const consumer = new Ports(fragment, plan, undefined, compilation);
  const fragmentProgram = selectStage(fragment, consumer, compilation);
  const producer = new Ports(vertex, planFeeding(vertex, plan), consumer.varyingsRead, compilation);
  return [selectStage(vertex, producer, compilation), fragmentProgram];
}
