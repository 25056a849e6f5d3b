// Turns a function of a compiled library into a function of TSL.

import { array, code, nodeObject } from 'three/tsl';
import { Node, type NodeBuilder } from 'three/webgpu';
import type { ExportInfo, Reflection } from '../api/reflection.ts';
import { parseTypeName } from '../runtime/encode-lanes.ts';
import type { NumericValue } from '../runtime/values.ts';
import { unknownName } from '../support/nearest.ts';
import { WideValue, wideConstant } from './wide-values.ts';

/** What `compile` or an import gives with `exports`. */
export interface Library {
  readonly code: string;
  readonly reflection: Reflection;
}

/** One library for each of WebGPURenderer's back ends. It falls back on WebGL 2 where a browser lacks WebGPU. */
interface Libraries {
  readonly webgpu?: Library;
  readonly webgl2?: Library;
}

type Argument = Node | WideValue | NumericValue;

const NUMERIC =
  /^(bool|u?int(64_t)?|float|double|([bdiu]|[iu]64)?vec\d|mat\d|[fiu](32|64)|vec\d(<\w+>|[fiu])|mat(\d)x\6(<f32>|f))$/;
const TSL_SCALARS: Record<string, string> = { f: 'float', i: 'int', u: 'uint', b: 'bool' };

const isWide = (type: string): boolean => parseTypeName(type).width === 2;

/** For a 64-bit type, that of one lane. */
function tslType(type: string): string {
  const { kind, rows, columns } = parseTypeName(type);
  if (isWide(type)) return 'uvec2';
  if (columns > 1) return `mat${columns}`;
  return rows === 1 ? TSL_SCALARS[kind] : `${kind === 'f' ? '' : kind}vec${rows}`;
}

/** By emitted name, or by the source's if that has only one overload. */
function findExport({ reflection }: Library, name: string): ExportInfo {
  const { exports = [] } = reflection;
  const exact = exports.filter(({ emittedName }) => emittedName === name);
  const found = exact.length ? exact : exports.filter((info) => info.name === name);
  const names = (list: ExportInfo[]): string[] => list.map(({ emittedName }) => emittedName);
  if (!found.length) throw unknownName('exported function', name, names(exports));
  if (found.length > 1) throw new Error(`'${name}' is overloaded; name one of ${names(found).join(', ')}`);
  return found[0];
}

function checkCallable({ reflection }: Library, { name, parameters, result }: ExportInfo): void {
  const odd = [result, ...parameters.map(({ type }) => type)].find((type) => !NUMERIC.test(type));
  if (odd) throw new TypeError(`'${name}' has a ${odd} in its signature; a node takes and gives numbers and vectors`);
  const handedBack = parameters.find(({ direction }) => direction !== 'in');
  if (handedBack) throw new TypeError(`'${name}' writes to '${handedBack.name}'; a node can only return a value`);
  const [resource] = [...reflection.uniforms, ...reflection.samplers, ...reflection.buffers];
  if (resource) throw new TypeError(`three.js cannot bind the library's '${resource.name}'; make it a parameter`);
}

const signatureOf = ({ name, parameters }: ExportInfo): string => `${name}(${parameters.map(({ type }) => type)})`;

/** One node for each library, so that its text comes into a shader once however many of its functions are called. */
const texts = new Map<string, Node>();

class CallNode extends Node {
  /** three finds a node's children among its properties. */
  readonly args: Node[];
  readonly #libraries: Libraries;
  readonly #info: ExportInfo;

  constructor(libraries: Libraries, info: ExportInfo, args: Node[]) {
    super(tslType(info.result));
    this.args = args;
    this.#libraries = libraries;
    this.#info = info;
  }

  override getArrayCount(): number | null {
    const { rows } = parseTypeName(this.#info.result);
    return isWide(this.#info.result) && rows > 1 ? rows : null;
  }

  override getElementType(builder: NodeBuilder): string {
    return this.getArrayCount() ? 'uvec2' : (super.getElementType(builder) as string);
  }

  override generate(builder: NodeBuilder, output?: string | null): string {
    const target = 'isWebGPUBackend' in builder.renderer.backend ? 'webgpu' : 'webgl2';
    const library = this.#libraries[target];
    const info = library?.reflection.exports?.find((each) => signatureOf(each) === signatureOf(this.#info));
    if (!library || !info)
      throw new Error(`the renderer runs on ${target}; give functionNode '${this.#info.name}' for that target too`);
    const text = texts.get(library.code) ?? code(library.code);
    texts.set(library.code, text);
    text.build(builder);
    const args = this.args.map((node, index) => node.build(builder, tslType(info.parameters[index].type)));
    const { format } = builder as NodeBuilder & { format(code: string, from: string, to?: string | null): string };
    return format.call(builder, `${info.emittedName}(${args.join(', ')})`, tslType(info.result), output);
  }
}

function nodeFor({ name, type }: ExportInfo['parameters'][number], given: Argument | undefined): Node {
  if (given === undefined) throw new TypeError(`the argument '${name}' is missing`);
  if (!isWide(type)) {
    if (given instanceof WideValue) throw new TypeError(`'${name}' takes a ${type}, not a ${given.type}`);
    return nodeObject(given as Node);
  }
  if (given instanceof Node)
    throw new TypeError(`'${name}' takes a ${type}; give it numbers, a wideUniform or a wideAttribute`);
  const wide = given instanceof WideValue ? given : wideConstant(name, type, given as NumericValue);
  const [wanted, got] = [type, wide.type].map(parseTypeName);
  if (wanted.kind !== got.kind || wanted.rows !== got.rows)
    throw new TypeError(`'${name}' takes a ${type}, not a ${wide.type}`);
  return wanted.rows === 1 ? wide.lanes[0] : array([...wide.lanes]);
}

/**
 * Gives a function that takes the exported one's arguments in order, and gives a node. A 64-bit argument is a number,
 * a bigint, a vector or a `WideValue`, and a 64-bit result is a `WideValue`. A library by itself is one for `webgpu`.
 */
export function functionNode<Result extends Node | WideValue = Node>(
  library: Library | Libraries,
  name: string,
): (...args: Argument[]) => Result {
  const libraries = 'code' in library ? { webgpu: library } : library;
  const first = libraries.webgpu ?? libraries.webgl2;
  if (!first) throw new TypeError('functionNode takes a library, or { webgpu, webgl2 }');
  const info = findExport(first, name);
  checkCallable(first, info);
  return (...args) => {
    if (args.length > info.parameters.length)
      throw new TypeError(`'${name}' takes ${info.parameters.length} arguments, not ${args.length}`);
    const nodes = info.parameters.map((parameter, index) => nodeFor(parameter, args[index]));
    const call = new CallNode(libraries, info, nodes);
    if (!isWide(info.result)) return call as Node as Result;
    const held = (call as Node as Node<'uvec2'>).toVar() as Node as Node & { element(lane: number): Node };
    const lanes = Array.from({ length: call.getArrayCount() ?? 0 }, (_, lane) => held.element(lane));
    return new WideValue(info.result, lanes.length ? lanes : [held]) as Result;
  };
}
