// Takes the body of a legal entry that calls nothing, and writes its instructions. Each value becomes a list of words,
// and only the lanes that are needed are computed.

import { wordsOfConstant } from '../../../interface/describe-resources.ts';
import type { Opcode } from '../../../ir/instruction-set.ts';
import type { Intrinsic } from '../../../ir/intrinsic.ts';
import * as intrinsics from '../../../ir/intrinsics.ts';
import {
  type Block,
  type If,
  type Node,
  type NodeOf,
  rootVariable,
  shapeOf,
  textureOperands,
} from '../../../ir/module.ts';
import * as op from '../../../ir/operations.ts';
import type { Declaration, Instruction } from '../../../ir/registers.ts';
import { isOperation, uniformLane } from '../../../ir/simplify.ts';
import {
  isNumeric,
  isScalarOrVector,
  memberCount,
  memberType,
  range,
  type TextureType,
  type Type,
} from '../../../ir/types.ts';
import { describeUsage } from '../../../ir/usage.ts';
import type { Variable } from '../../../ir/variable.ts';
import { ALL_LANES, type Demand } from '../../../optimize/demand.ts';
import type { Compilation } from '../../../pipeline/compilation.ts';
import { KILL, TURNS } from '../straighten/restate.ts';
import { flooredLane, splitBias } from './indices.ts';
import {
  type Home,
  isInLanes,
  type Part,
  type Piece,
  partOf,
  piecesOf,
  REGISTER,
  registerCount,
  wholeOf,
  widthOf,
  wordAt,
} from './layout.ts';
import { selectOperation } from './operations.ts';
import { type LookupWords, selectLookup } from './textures.ts';
import {
  floatWord,
  type IndexedRegister,
  type InstructionWriter,
  lanesPresent,
  literalWord,
  type Word,
  type Words,
} from './writer.ts';

/** Well within the 16 bits that TGSI has for an index. */
const LONGEST_BIAS = 2048;

function wordCount(type: Type): number {
  if (isScalarOrVector(type)) return type.rows * widthOf(type);
  if (type.kind === 'struct') return type.fields.reduce((sum, field) => sum + wordCount(field.type), 0);
  return memberCount(type) ? memberCount(type) * wordCount(memberType(type, 0)) : 1;
}

/** The words of some lanes of a scalar or vector. */
const wordsOfLanes = (type: Type, lanes: readonly number[]): number[] =>
  lanes.flatMap((lane) => range(widthOf(type)).map((word) => lane * widthOf(type) + word));

/** For each word of a store's value, the piece that it goes to. */
export function piecesStored({ args: [reference], data: lanes }: NodeOf<'store'>): Piece[] {
  const pieces = piecesOf(partOf(reference));
  return lanes ? wordsOfLanes(reference.type, lanes).map((word) => pieces[word]) : pieces;
}

const INTERPOLATIONS = new Map<Intrinsic, Opcode>([
  [intrinsics.interpolateAtCentroid, 'INTERP_CENTROID'],
  [intrinsics.interpolateAtSample, 'INTERP_SAMPLE'],
  [intrinsics.interpolateAtOffset, 'INTERP_OFFSET'],
]);

export class Selector {
  /** Those of the temporaries that are indexed at run time. */
  readonly arrays: Declaration[] = [];
  readonly #writer: InstructionWriter;
  readonly #demand: Demand;
  readonly #homes: { uniforms: Home; ports: Home };
  readonly #compilation: Compilation;
  readonly #values = new Map<Node, Words>();
  readonly #locals = new Map<Variable, IndexedRegister>();
  /** The run-time offsets computed in this stretch of straight-line code. */
  readonly #offsets = new Map<string, Word>();

  constructor(
    writer: InstructionWriter,
    demand: Demand,
    homes: { uniforms: Home; ports: Home },
    compilation: Compilation,
  ) {
    this.#writer = writer;
    this.#demand = demand;
    this.#homes = homes;
    this.#compilation = compilation;
  }

  block(block: Block): void {
    for (const node of block) {
      const mask = this.#demand.lanes(node);
      this.#writer.span = node.span;
      if (node.type.kind === 'void') this.#statement(node);
      else if (mask) this.#values.set(node, this.#compute(node, mask));
    }
  }

  /** Writes each word to its place, if it has one. */
  store(places: Words, words: Words): void {
    const registers = new Map<string, [IndexedRegister, Word[]]>();
    places.forEach((place, index) => {
      if (!place) return;
      const into = place.from as IndexedRegister;
      const entry = registers.get(into.file + into.index) ?? [into, []];
      entry[1][place.lane] = words[index] as Word;
      registers.set(into.file + into.index, entry);
    });
    for (const [into, lanes] of registers.values()) this.#writer.move(into, lanes);
  }

  #words(node: Node, mask = ALL_LANES): Words {
    const { type } = node;
    const all = node.kind === 'constant' ? this.#constant(node) : this.#values.get(node);
    return range(wordCount(type)).map((word) => (isInLanes(type, mask, word) ? all?.[word] : undefined));
  }

  #constant(node: Node): Words {
    const { type } = node;
    if (!isScalarOrVector(type)) return node.args.flatMap((member) => this.#constant(member));
    if (type.scalar !== 'float' && !this.#writer.hasIntegers) return (node.data as number[]).map(floatWord);
    return wordsOfConstant(node).map((bits) => literalWord(type.scalar === 'bool' ? -bits : bits));
  }

  #compute(node: Node, mask: number): Words {
    const [first] = node.args;
    const lanes = range(4).filter((lane) => mask & (1 << lane));
    switch (node.kind) {
      case 'swizzle': {
        const words = this.#words(first);
        return wordsOfLanes(node.type, node.data).map((word) => words[word]);
      }
      case 'construct':
        return node.args.flatMap((part) => this.#words(part));
      case 'extract': {
        const start = range(node.data).reduce((sum, index) => sum + wordCount(memberType(first.type, index)), 0);
        return this.#words(first).slice(start);
      }
      case 'operation': {
        // ARB's RSQ takes the magnitude by itself.
        const skipsAbs = this.#writer.unit.syntax === 'arb' && isOperation(node, op.inverseSqrt);
        const args = skipsAbs && isOperation(first, op.abs) ? first.args : node.args;
        const operands = args.map((operand) => this.#words(operand, node.data.operation.sizes ? ALL_LANES : mask));
        return selectOperation(this.#writer, node, operands, lanes) ?? this.#refuse(node);
      }
      case 'texture': {
        const { sampler, ...operands } = textureOperands(node);
        const given: LookupWords = Object.fromEntries(
          Object.entries(operands).map(([role, operand]) => [role, this.#words(operand)]),
        );
        const unit = this.#locate(sampler, piecesOf(partOf(sampler)))[0]?.from as IndexedRegister;
        return selectLookup(this.#writer, node.data.action, sampler.type as TextureType, unit, given, lanes);
      }
      case 'intrinsic':
        return this.#interpolate(node, mask);
      default:
        return this.#load(first, mask);
    }
  }

  #refuse({ span }: Node, detail = ''): never {
    const { report, profile } = this.#compilation;
    const name = (describeUsage(span) ?? 'this') + detail;
    return report.fail(span, `${profile.name} has no instruction for ${name}; avoid it, or use another target`);
  }

  #interpolate(node: NodeOf<'intrinsic'>, mask: number): Words {
    const [reference, ...others] = node.args;
    const opcode = INTERPOLATIONS.get(node.data) ?? this.#refuse(node);
    if (rootVariable(reference).storage !== 'input') this.#refuse(node, ' on a copy of an input');
    const places = others.map((operand) => this.#words(operand));
    const sample = (words: Words): Words => this.#writer.compute(opcode, lanesPresent(words), [words, ...places]);
    // The operand must be the input register itself, so lanes that lie in several go one by one.
    const words = this.#load(reference, mask);
    const registers = new Set(words.flatMap((word) => word?.from?.index ?? []));
    return registers.size === 1 ? sample(words) : words.map((word) => word && sample([word])[0]);
  }

  #statement(node: Node): void {
    const writer = this.#writer;
    const [first, second] = node.args;
    if (node.kind === 'if') this.#branch(node);
    else if (node.kind === 'loop') {
      this.#control('BGNLOOP');
      this.block(node.data.body);
      this.#control('ENDLOOP');
    } else if (node.kind === 'break') this.#control('BRK');
    else if (node.kind === 'store') this.store(this.#locate(first, piecesStored(node)), this.#words(second));
    else if (node.kind === 'declare') this.#declare(node.data, first);
    else if (node.kind === 'intrinsic' && node.data === TURNS) {
      const loop = writer.instructions.findLast(({ opcode }) => opcode === 'BGNLOOP') as Instruction;
      loop.turns = Number(uniformLane(first));
    } else if (node.kind === 'intrinsic') {
      const words = node.data === KILL ? this.#words(first) : this.#refuse(node);
      writer.emit('KILL_IF', undefined, [], [range(4).map((lane) => words[lane] ?? words[0])]);
    } else if (writer.unit.syntax === 'tgsi') writer.emit('KILL', undefined, [], []);
    else writer.emit('KILL_IF', undefined, [], [range(4).map(() => floatWord(-1))]);
  }

  #control(opcode: Opcode, ...operands: Words[]): void {
    this.#writer.control(opcode, ...operands);
    this.#offsets.clear();
  }

  #branch({ args: [condition], data }: If): void {
    let { accept, reject } = data;
    let [test] = this.#words(condition);
    // With two arms, swapping them saves the negation.
    if (isOperation(condition, op.not) && reject.length) {
      [accept, reject, [test]] = [reject, accept, this.#words(condition.args[0])];
    }
    const [subject, other] = condition.args;
    if (isOperation(condition, op.notEqual) && shapeOf(subject).scalar === 'float' && uniformLane(other) === 0) {
      this.#control('IF', this.#words(subject));
    } else this.#control(this.#writer.hasIntegers ? 'UIF' : 'IF', [test?.truth ?? test]);
    this.block(accept);
    if (reject.length) this.#control('ELSE');
    this.block(reject);
    this.#control('ENDIF');
  }

  #declare(variable: Variable, initial: Node | undefined): void {
    const whole = wholeOf(variable);
    const count = registerCount(variable);
    let first = this.#writer.temporary(count);
    if (!isScalarOrVector(variable.type)) {
      first = { ...first, array: this.arrays.length + 1 };
      this.arrays.push({
        file: 'TEMP',
        first: first.index,
        last: first.index + count - 1,
        array: first.array,
        span: variable.span,
      });
    }
    this.#locals.set(variable, first);
    const places = piecesOf(whole).map(({ offset }) => wordAt(first, offset));
    this.store(places, initial ? this.#words(initial) : places.map(() => literalWord(0)));
  }

  #locate(reference: Node, pieces: readonly (Piece | undefined)[]): Words {
    const variable = rootVariable(reference);
    const local = this.#locals.get(variable);
    const home = variable.storage === 'uniform' ? this.#homes.uniforms : this.#homes.ports;
    const words = pieces.map((piece) => piece && (local ? wordAt(local, piece.offset) : home.word(variable, piece)));
    const [plus, bias] = this.#address(partOf(reference), wholeOf(variable), words.find(Boolean)?.from);
    return words.map((word) => {
      const from = word?.from;
      return from && plus ? { ...word, from: { ...from, index: from.index + bias, plus } } : word;
    });
  }

  /** What goes in the address register, and the registers that the operand adds to it. */
  #address(part: Part, whole: Part, first: IndexedRegister | undefined): [plus: Word | undefined, bias: number] {
    const [[index, stride] = [], ...others] = part.indices;
    if (!index || stride !== 1 || others.length) return [this.#offset(part), 0];
    const { indexOffsets: [least, greatest] = [-LONGEST_BIAS, LONGEST_BIAS], syntax } = this.#writer.unit;
    const own = Math.floor(part.offset / REGISTER);
    // Where a reader finds the array by the operand's own number, as it does for temporaries, that must lie inside it.
    const [rest, bias] =
      first?.file === 'CONST' && (first.array || syntax === 'tgsi')
        ? splitBias(index, least - own, greatest - own)
        : splitBias(index, 0, Math.min(whole.layout.size / REGISTER - 1, greatest) - own);
    const [unfloored, lane = 0] = flooredLane(rest) ?? [];
    const key = `${rest.id}`;
    const word = this.#offsets.get(key) ?? {
      ...(this.#words(unfloored ?? rest)[lane] as Word),
      floors: Boolean(unfloored),
    };
    this.#offsets.set(key, word);
    return [word, bias];
  }

  /** The registers that a part's run-time indices add up to. */
  #offset({ indices }: Part): Word | undefined {
    const writer = this.#writer;
    const key = indices.map(([index, stride]) => [index.id, stride]).join();
    let sum = this.#offsets.get(key);
    for (const [index, stride] of sum ? [] : indices) {
      const [term] = this.#words(index);
      const scale = [writer.hasIntegers ? literalWord(stride) : floatWord(stride)];
      const opcode = writer.hasIntegers ? (sum ? 'UMAD' : 'UMUL') : sum ? 'MAD' : 'MUL';
      sum = stride === 1 && !sum ? term : writer.compute(opcode, [0], [[term], scale, ...(sum ? [[sum]] : [])])[0];
    }
    if (sum) this.#offsets.set(key, sum);
    return sum;
  }

  #load(reference: Node, mask: number): Words {
    const writer = this.#writer;
    const pieces = piecesOf(partOf(reference)).map((piece, word) =>
      isInLanes(reference.type, mask, word) ? piece : undefined,
    );
    const words = this.#locate(reference, pieces);
    const { storage } = rootVariable(reference);
    if (storage === 'local') {
      // The variable may change while the value is still needed.
      return range(Math.ceil(words.length / 4)).flatMap((row) => writer.copy(words.slice(row * 4, row * 4 + 4)));
    }
    // The host may write any number for true.
    return words.map((word, index) => {
      const type = pieces[index]?.leaf.layout.type;
      if (!word || !writer.hasIntegers || storage !== 'uniform' || !type || !isNumeric(type) || type.scalar !== 'bool')
        return word;
      return { ...(writer.compute('USNE', [0], [[word], [literalWord(0)]])[0] as Word), truth: word };
    });
  }
}
