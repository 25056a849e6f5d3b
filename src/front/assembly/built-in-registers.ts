// Reads and writes a register that is made of GLSL's built-in variables, by the `parts` of its RegisterBinding.

import type { Builder } from '../../ir/builder.ts';
import type { BuiltIn } from '../../ir/built-ins.ts';
import { builtInNamed } from '../../ir/built-ins.ts';
import type { ModuleDraft } from '../../ir/module.ts';
import { type Node, shapeOf } from '../../ir/module.ts';
import { arrayType, floatType, type Qualifiers, vec4Type } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { builtinVariables } from '../opengl/variables.ts';
import { joinLanes, type LaneValue, splitLanes } from './lane-values.ts';

/** A FACE input tells the side by its sign. */
export const SIDE = '±1';

const isPath = (part: string): boolean => /^[A-Z]/.test(part);
const pathsIn = (parts: string): string[] => parts.replace(SIDE, 'FrontFacing').split(' ').filter(isPath);
const stepsOf = (path: string): string[] => path.match(/\w+/g) ?? [];

/** The built-ins that a register with these parts is made of. */
export const builtInsIn = (parts = ''): BuiltIn[] =>
  pathsIn(parts).map((path) => builtInNamed(`gl_${stepsOf(path)[0]}`));

export class BuiltIns {
  readonly #b: Builder;
  readonly #module: ModuleDraft;
  readonly #variables = new Map<string, Variable>();
  /** For arrays such as gl_TexCoord, which are as long as their use. */
  readonly #lengths = new Map<string, number>();

  /** Takes the parts of every register. */
  constructor(b: Builder, module: ModuleDraft, everyParts: readonly string[]) {
    this.#b = b;
    this.#module = module;
    for (const [name, index] of everyParts.flatMap((parts) => parts.split(' ').map(stepsOf))) {
      this.#lengths.set(name, Math.max(this.#lengths.get(name) ?? 0, Number(index) + 1));
    }
  }

  #variable(stem: string, qualifiers: Qualifiers): Variable {
    const { stage, variables } = this.#module;
    let variable = this.#variables.get(stem);
    if (variable) return variable;
    const entry = builtinVariables(`gl_${stem}`).find((candidate) => (candidate.stage ?? stage) === stage);
    // GLSL has no name for a back colour that a fragment stage reads itself, but the linker knows it.
    const { storage, type } = entry ?? { storage: 'input', type: vec4Type };
    const implicitlySized = type.kind === 'array' && type.length === 0;
    variable = {
      name: `gl_${stem}`,
      builtIn: builtInNamed(`gl_${stem}`),
      type: implicitlySized ? arrayType(type.element, this.#lengths.get(stem) ?? 1) : type,
      storage,
      qualifiers,
      span: this.#b.span,
    };
    this.#variables.set(stem, variable);
    variables.push(variable);
    return variable;
  }

  reference(path: string, qualifiers: Qualifiers = {}): Node {
    const [stem, ...steps] = stepsOf(path);
    return steps.reduce(
      (base, step) => {
        const { type } = base;
        const index = type.kind === 'struct' ? type.fields.findIndex(({ name }) => name === step) : Number(step);
        return this.#b.access(base, index);
      },
      this.#b.reference(this.#variable(stem, qualifiers)),
    );
  }

  /** The one vec4 that the register is, if it is just that. */
  whole(parts: string, qualifiers?: Qualifiers): Node | undefined {
    return /^[A-Z][\w.[\]]*$/.test(parts) && !parts.includes('.row') ? this.reference(parts, qualifiers) : undefined;
  }

  /** The variable that the register holds, if it holds all of one and nothing of any other. */
  sole(parts: string, qualifiers: Qualifiers): Variable | undefined {
    const [path, other] = new Set(pathsIn(parts));
    return /^\w+$/.test(path ?? '') && !other ? this.#variable(path, qualifiers) : undefined;
  }

  /** The matrix and the number of the row, if the register is a row of a matrix. */
  row(parts: string): [matrix: Node, row: number] | undefined {
    const [path, row] = parts.split('.row');
    return row ? [this.#b.load(this.reference(path)), Number(row[1])] : undefined;
  }

  read(parts: string, qualifiers?: Qualifiers): LaneValue[] {
    const b = this.#b;
    const [matrix, index = 0] = this.row(parts) ?? [];
    if (matrix) return b.members(matrix).map((value) => ({ value, index }));
    return parts.split(' ').flatMap((part) => {
      if (isPath(part)) return splitLanes(b.load(this.reference(part, qualifiers)));
      if (part !== SIDE) return splitLanes(b.literal(floatType, Number(part.replace('_', '0'))));
      return splitLanes(b.select(b.load(this.reference('FrontFacing')), b.literal(floatType, 1), -1));
    });
  }

  /** Every part of an output that is not one whole vector is a scalar. */
  write(parts: string, lanes: readonly LaneValue[], mask: number): void {
    parts.split(' ').forEach((part, lane) => {
      if (!isPath(part) || !(mask & (1 << lane))) return;
      const reference = this.reference(part);
      this.#b.store(reference, joinLanes(this.#b, [lanes[lane]], shapeOf(reference).scalar));
    });
  }
}
