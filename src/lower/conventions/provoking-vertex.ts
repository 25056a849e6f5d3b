// A flat varying comes from the last vertex of a primitive in OpenGL, and from the first in WebGPU and Vulkan. No shader
// can make up for that, so this warns of each flat varying that may differ between the vertices of one primitive.

import type { BuiltIn } from '../../ir/built-ins.ts';
import { describe } from '../../ir/leaves.ts';
import {
  type Block,
  blocksOf,
  hasBlocks,
  isReference,
  type Module,
  type Node,
  type NodeOf,
  type Procedure,
  rootVariable,
  walkModule,
} from '../../ir/module.ts';
import { contains, elementType, type Field, isDiscrete, type StructType } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { isOwnedByCall } from '../../ir/variable.ts';
import { outputFor, varyingsOf } from '../../link/link-varyings.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { conventionsOf } from '../../targets/profile.ts';

/** A variable, or one member of a block, since the members of a block are interpolated each in its own way. */
type Place = Variable | Field;

const placesIn = (variable: Variable): readonly Place[] =>
  variable.block ? (elementType(variable.type) as StructType).fields : [variable];

function placeOf(reference: Node): Place {
  const variable = rootVariable(reference);
  const struct = variable.block && (elementType(variable.type) as StructType);
  for (let step = reference; struct && step.kind === 'access'; step = step.args[0]) {
    const [base, index] = step.args;
    if (base.type === struct && index.kind === 'constant') return struct.fields[Number(index.data[0])];
  }
  return variable;
}

/** The inputs that are the same for all the vertices of a primitive. */
const PER_INSTANCE = new Set<BuiltIn | undefined>([
  'instanceIndex',
  'drawIndex',
  'baseVertex',
  'baseInstance',
  'viewIndex',
]);

/** What differs between vertices in one way of calling a procedure. The procedure stands for its result. */
type Facts = Set<Node | Place | Procedure>;

/** The kinds of jump that some vertices take and others do not. */
type Jumps = Set<Node['kind']>;

/** Finds what can differ between the vertices of a primitive, by spreading that from the attributes until nothing is added. */
class Divergence {
  /** The globals that differ. */
  readonly globals: Facts = new Set();
  /** For each procedure, by which of its arguments differ, so that one call does not taint the others. */
  readonly #calls = new Map<Procedure, Map<string, { facts: Facts; round: number }>>();
  #round = 0;
  #grew = true;

  constructor({ entries: [main] }: Module) {
    while (this.#grew) {
      this.#grew = false;
      this.#round++;
      this.#enter(main, [], false);
    }
  }

  #mark(subject: Node | Place | Procedure, facts: Facts): void {
    this.#grew ||= !facts.has(subject);
    facts.add(subject);
  }

  #differs(node: Node, facts: Facts): boolean {
    if (!isReference(node)) return facts.has(node);
    const variable = rootVariable(node);
    if (variable.storage === 'input' && !PER_INSTANCE.has(variable.builtIn)) return true;
    return (isOwnedByCall(variable) ? facts : this.globals).has(placeOf(node)) || this.#indexDiffers(node, facts);
  }

  #indexDiffers({ kind, args }: Node, facts: Facts): boolean {
    return kind === 'access' && (facts.has(args[1]) || this.#indexDiffers(args[0], facts));
  }

  #write(reference: Node, facts: Facts): void {
    this.#mark(placeOf(reference), isOwnedByCall(rootVariable(reference)) ? facts : this.globals);
  }

  #enter(procedure: Procedure, differing: readonly boolean[], isDivergent: boolean): Facts {
    const calls = this.#calls.get(procedure) ?? new Map<string, { facts: Facts; round: number }>();
    const key = `${differing} ${isDivergent}`;
    const call = calls.get(key) ?? {
      facts: new Set(procedure.parameters.filter((_, index) => differing[index])),
      round: 0,
    };
    this.#calls.set(procedure, calls.set(key, call));
    if (call.round < this.#round) {
      call.round = this.#round;
      if (this.#block(procedure.body, procedure, call.facts, isDivergent).has('return'))
        this.#mark(procedure, call.facts);
    }
    return call.facts;
  }

  #call(node: NodeOf<'call'>, facts: Facts, isDivergent: boolean): void {
    const { args, data: callee } = node;
    const inner = this.#enter(
      callee,
      args.map((argument) => this.#differs(argument, facts)),
      isDivergent,
    );
    if (inner.has(callee)) this.#mark(node, facts);
    callee.parameters.forEach((parameter, index) => {
      if ((parameter.direction ?? 'in') !== 'in' && inner.has(parameter)) this.#write(args[index], facts);
    });
  }

  /** `startsDivergent` says that only some of the vertices may run the block. */
  #block(block: Block, procedure: Procedure, facts: Facts, startsDivergent: boolean): Jumps {
    const jumps: Jumps = new Set();
    for (const node of block) {
      const isDivergent = startsDivergent || jumps.size > 0;
      const differs = node.args.some((argument) => this.#differs(argument, facts));
      if (hasBlocks(node)) {
        for (const jump of this.#statement(node, procedure, facts, isDivergent || differs)) jumps.add(jump);
      } else if (node.kind === 'break' || node.kind === 'continue' || node.kind === 'return') {
        if (isDivergent) jumps.add(node.kind);
        if (differs) this.#mark(procedure, facts);
      } else if (node.kind === 'call') this.#call(node, facts, isDivergent);
      else if (node.kind === 'store' && (differs || isDivergent)) this.#write(node.args[0], facts);
      else if (differs) this.#mark(node.kind === 'declare' ? node.data : node, facts);
    }
    return jumps;
  }

  /** A loop or a switch that the vertices leave at different places is divergent as a whole. */
  #statement(node: Node, procedure: Procedure, facts: Facts, isDivergent: boolean): Jumps {
    const jumps: Jumps = new Set(
      blocksOf(node).flatMap((inner) => [...this.#block(inner, procedure, facts, isDivergent || facts.has(node))]),
    );
    if (node.kind === 'if') return jumps;
    if (jumps.size > 0) this.#mark(node, facts);
    jumps.delete('break');
    if (node.kind === 'loop') jumps.delete('continue');
    return jumps;
  }
}

const isFlat = ({ qualifiers, type }: Place): boolean =>
  qualifiers.interpolation === 'flat' || contains(type, isDiscrete);

function placesRead(module: Module): Set<Place> {
  const places = new Set<Place>();
  walkModule(module, ({ kind, args }) => kind === 'load' && places.add(placeOf(args[0])));
  return places;
}

/** A fragment stage by itself gets no warning, since only the vertex stage shows what a varying depends on. */
export function warnOfFlatVaryings([vertex, fragment]: readonly Module[], { profile, report }: Compilation): void {
  const outputs = varyingsOf(vertex);
  const flats = varyingsOf(fragment ?? vertex).filter((varying) => placesIn(varying).some(isFlat));
  if (flats.length === 0) return;
  const read = fragment && placesRead(fragment);
  const expected = vertex.conventions.provokingVertex;
  const given = conventionsOf(profile).provokingVertex;
  const { globals } = new Divergence(vertex);
  for (const varying of flats) {
    const output = fragment ? outputFor(varying, outputs) : varying;
    if (!output) continue;
    const isRead = (place: Place): boolean => !read || read.has(place) || read.has(varying);
    const differs = (position: number): boolean => globals.has(output) || globals.has(placesIn(output)[position]);
    const place = placesIn(varying).find((each, position) => isFlat(each) && isRead(each) && differs(position));
    if (!place) continue;
    const name = varying.block ? `'${place.name}' of ${describe(output)}` : describe(output);
    const cause = `${profile.name} takes the flat varying ${name} from a primitive's ${given} vertex, and the source expects its ${expected}`;
    report.warn(
      output.span,
      `${cause}; give it one value in the whole primitive, or put the ${expected} vertex ${given}`,
    );
  }
}
