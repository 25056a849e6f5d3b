// Gives registers to one stage's inputs and outputs, declares those that the code uses, and tells the reflection.

import { isColorOutput } from '../../../interface/host-facing.ts';
import { listAttribute, listOutput } from '../../../interface/join-components.ts';
import { assignLocations, checkLocations } from '../../../interface/locations.ts';
import { leavesOf } from '../../../ir/leaves.ts';
import type { Module } from '../../../ir/module.ts';
import type { Declaration, RegisterFile } from '../../../ir/registers.ts';
import type { Interpolation } from '../../../ir/types.ts';
import { isNumeric } from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import { sourceOf } from '../../../ir/variable.ts';
import { isSystemValue, locationCount } from '../../../link/link-varyings.ts';
import type { Compilation } from '../../../pipeline/compilation.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { builtInSlot, FIRST_ATTRIBUTE, FIRST_COLOR, FIRST_VARYING, type RegisterSlot } from './built-in-slots.ts';
import { keepsRegisters, keptDeclaration, keptRegister, portLimit, unitFor } from './kept.ts';
import { type Home, LANE, type Piece, REGISTER, registerCount, wordAt } from './layout.ts';
import type { VaryingPlan } from './varyings.ts';
import type { Word } from './writer.ts';

/** One lane of one register, by what it means. */
interface Port extends RegisterSlot {
  readonly lane: number;
}

const shifted = (slot: RegisterSlot, offset: number): Port => {
  const rows = Math.floor(offset / REGISTER);
  const index = slot.index === undefined ? undefined : slot.index + rows;
  return { ...slot, index, semanticIndex: slot.semanticIndex + rows, lane: (offset % REGISTER) / LANE };
};

/** The same in both stages. A back colour arrives as the colour, unless the fragment stage chooses by itself. */
const meaningOf = ({ semantic, semanticIndex, lane }: Port): string =>
  `${semantic?.replace('BCOLOR', 'COLOR')} ${semanticIndex} ${lane}`;

const INTERPOLATION_WORDS: Record<Interpolation, string> = {
  smooth: 'PERSPECTIVE',
  noperspective: 'LINEAR',
  flat: 'CONSTANT',
};

function interpolationOf({ qualifiers: own }: Variable, port: Port, { leaf }: Piece): string[] {
  const { type } = leaf.layout;
  const { interpolation, sampling } = { ...own, ...leaf.qualifiers };
  const chosen = isNumeric(type) && type.scalar !== 'float' ? 'flat' : interpolation;
  const word = chosen ? INTERPOLATION_WORDS[chosen] : (port.interpolation ?? INTERPOLATION_WORDS.smooth);
  return sampling ? [word, sampling.toUpperCase()] : [word];
}

export class Ports implements Home {
  readonly declarations: Declaration[] = [];
  /** What the code has read of the varyings. */
  readonly varyingsRead = new Map<string, Port>();
  readonly #module: Module;
  readonly #compilation: Compilation;
  readonly #unit: RegisterUnit;
  readonly #plan: VaryingPlan;
  /** The next stage's `varyingsRead`, if outputs that it lacks are to be dropped. */
  readonly #wanted: Map<string, Port> | undefined;
  readonly #written = new Set<string>();
  /** Those of the attributes and colour outputs that are not built in. */
  readonly #slots = new Map<Variable, RegisterSlot>();
  readonly #declared = new Map<string, Declaration>();

  constructor(module: Module, plan: VaryingPlan, wanted: Map<string, Port> | undefined, compilation: Compilation) {
    this.#module = module;
    this.#compilation = compilation;
    this.#unit = unitFor(module, compilation);
    this.#plan = plan;
    this.#wanted = wanted;
    for (const variable of module.variables) {
      const kept = variable.storage !== 'uniform' && keptRegister(variable, module, this.#unit);
      if (kept) this.declarations.push(keptDeclaration(variable, kept, this.#unit));
    }
    if (module.stage === 'vertex') this.#settleAttributes();
    else this.#settleColors();
  }

  /** Whether anything reads this piece of an output. */
  isWanted(variable: Variable, piece: Piece): boolean {
    if (!this.#wanted || isSystemValue(variable)) return true;
    const port = this.#port(variable, piece.offset);
    return port !== undefined && this.#wanted.has(meaningOf(port));
  }

  word(variable: Variable, piece: Piece): Word | undefined {
    const { storage, builtIn } = variable;
    const kept = keptRegister(variable, this.#module, this.#unit);
    // Depth goes in z.
    const offset = piece.offset + (builtIn === 'fragDepth' ? 2 * LANE : 0);
    if (kept) return wordAt({ file: kept.file, index: kept.index }, offset);
    if (storage === 'output' && !this.isWanted(variable, piece)) return undefined;
    const port = this.#port(variable, offset) as Port;
    const isInterpolated = storage === 'input' && this.#module.stage === 'fragment' && !port.isSystemValue;
    if (isInterpolated && !isSystemValue(variable)) this.varyingsRead.set(meaningOf(port), port);
    if (storage === 'output' && port.semantic !== 'BCOLOR') this.#written.add(meaningOf(port));
    const file = port.isSystemValue ? 'SV' : storage === 'input' ? 'IN' : 'OUT';
    return this.#declare(file, port, variable, isInterpolated ? interpolationOf(variable, port, piece) : []);
  }

  /** The lanes that the next stage reads and no store has written. */
  unwritten(): Word[] {
    const outputs = [...(this.#wanted ?? [])].filter(([meaning]) => !this.#written.has(meaning));
    return outputs.map(([, port]) => {
      const index = port.semantic === 'GENERIC' ? FIRST_VARYING.vertex + port.semanticIndex : port.index;
      return this.#declare('OUT', { ...port, index }, this.#module, []);
    });
  }

  #port(variable: Variable, offset: number): Port | undefined {
    const { stage } = this.#module;
    if (variable.builtIn) {
      const slot = builtInSlot(stage, variable);
      if (slot && (slot.binding || this.#unit.syntax !== 'arb')) return shifted(slot, offset);
      const { report, profile } = this.#compilation;
      report.fail(
        variable.span,
        `${profile.name} has no register for ${variable.name}; do without it, or use another target`,
      );
    }
    const own = this.#slots.get(variable);
    if (own) return shifted(own, offset);
    const generic = this.#plan.get(variable)?.get(offset);
    const first = { index: FIRST_VARYING[stage], semantic: 'GENERIC', semanticIndex: 0, binding: 'texcoord[#]' };
    return generic === undefined ? undefined : shifted(first, generic);
  }

  /** In ARB assembly: what the register is bound to. */
  #binding({ binding, semanticIndex }: RegisterSlot, isOutput: boolean): string {
    return `${isOutput ? 'result' : this.#module.stage}.${binding?.replace('#', `${semanticIndex}`)}`;
  }

  #declare(file: RegisterFile, port: Port, { span }: Variable | Module, words: string[]): Word {
    const { semantic, semanticIndex, lane } = port;
    const key = `${file} ${semantic ?? port.index} ${semanticIndex}`;
    let declaration = this.#declared.get(key);
    if (!declaration) {
      const first = (keepsRegisters(this.#module, this.#unit) ? undefined : port.index) ?? this.#spare(file);
      declaration = { file, first, last: first, span };
      if (this.#unit.syntax === 'arb') declaration.semantic = { name: this.#binding(port, file === 'OUT'), index: 0 };
      else if (semantic) Object.assign(declaration, { semantic: { name: semantic, index: semanticIndex }, words });
      this.#declared.set(key, declaration);
      this.declarations.push(declaration);
    }
    return { from: { file, index: declaration.first }, lane };
  }

  /** A register past the user's varyings and all that are declared so far. */
  #spare(file: RegisterFile): number {
    const offsets = [...this.#plan.values()].flatMap((pieces) => [...pieces.values()]);
    const isFree = file === 'SV' || keepsRegisters(this.#module, this.#unit);
    const rows = offsets.reduce((most, offset) => Math.max(most, Math.floor(offset / REGISTER) + 1), 0);
    const start = isFree ? 0 : FIRST_VARYING[this.#module.stage] + rows;
    return this.declarations.reduce(
      (next, other) => (other.file === file ? Math.max(next, other.last + 1) : next),
      start,
    );
  }

  #emittedName(variable: Variable, offset: number): [name: string, index: number] {
    const kept = keptRegister(variable, this.#module, this.#unit);
    const isOutput = variable.storage === 'output';
    const port = kept ? undefined : (this.#port(variable, offset) as Port);
    const index = port?.index ?? (kept?.index as number) + offset / REGISTER;
    if (this.#unit.syntax !== 'arb') return [`${isOutput ? 'OUT' : 'IN'}[${index}]`, index];
    return [port ? this.#binding(port, isOutput) : (kept?.declaration as string), index];
  }

  /** An attribute's location is its register. A driver takes only the first 16, so in text the user's fill the gaps. */
  #settleAttributes(): void {
    const { report, profile } = this.#compilation;
    const attributes = this.#module.variables.filter((input) => input.storage === 'input' && !isSystemValue(input));
    const isAliased = this.#unit.syntax !== 'listing';
    const claims = attributes
      .filter(({ builtIn }) => !builtIn || isAliased)
      .map((variable) => ({
        variable,
        count: registerCount(variable),
        fixed: builtInSlot('vertex', variable)?.index ?? variable.qualifiers.location,
      }));
    const locations = assignLocations(claims);
    const limit = portLimit('attributes', this.#module, this.#compilation);
    checkLocations(claims, locations, { limit, what: 'attributes', target: profile.name }, report);
    claims.forEach(({ variable }, position) => {
      const semanticIndex = locations[position];
      const index = semanticIndex + (isAliased ? 0 : FIRST_ATTRIBUTE);
      this.#slots.set(variable, { index, semanticIndex, binding: 'attrib[#]' });
    });
    for (const variable of attributes.filter((input) => input.builtIn || this.#slots.has(input))) {
      const { name, type } = sourceOf(variable);
      const [emittedName, location] = this.#emittedName(variable, 0);
      listAttribute(variable, { name, type: type.name, location, emittedName, emittedType: 'vec4' }, this.#compilation);
    }
  }

  #settleColors(): void {
    const { report, profile } = this.#compilation;
    const outputs = this.#module.variables.filter(isColorOutput);
    // The second source of dual-source blending takes the place of the second colour.
    const claims = outputs.map((variable) => {
      const { builtIn, type, qualifiers } = variable;
      return {
        variable,
        count: builtIn ? 1 : locationCount(type),
        fixed: builtIn ? 0 : qualifiers.index || qualifiers.location,
      };
    });
    const locations = assignLocations(claims);
    const limit = portLimit('colorOutputs', this.#module, this.#compilation);
    checkLocations(claims, locations, { limit, what: 'colour outputs', target: profile.name }, report);
    outputs.forEach((variable, position) => {
      const semanticIndex = locations[position];
      this.#slots.set(variable, {
        index: FIRST_COLOR + semanticIndex,
        semantic: 'COLOR',
        semanticIndex,
        binding: 'color[#]',
      });
      for (const [row, { name, type }] of leavesOf(sourceOf(variable)).entries()) {
        const [emittedName] = this.#emittedName(variable, row * REGISTER);
        listOutput(variable, { name, type: type.name, location: semanticIndex + row, emittedName }, this.#compilation);
      }
    });
  }
}
