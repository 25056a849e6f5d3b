// WebGPU binds each texture and each buffer apart, and WGSL cannot put one in an array or a struct. Afterwards every
// such resource is a variable of its own, named as the source reaches it (`lights[1].shadowMap`), and the only
// resource that a procedure takes is a single sampler.

import { Copier } from '../../ir/copy.ts';
import type { Report } from '../../ir/diagnostics.ts';
import type { Module, Node, NodeOf, Procedure } from '../../ir/module.ts';
import { isReference, rootVariable } from '../../ir/module.ts';
import { findRunTimeAccess } from '../../ir/queries.ts';
import { summaryOf } from '../../ir/summary.ts';
import { contains, elementType, isTexture, memberCount, memberType, range, type Type } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { sourceOf } from '../../ir/variable.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { emitWithArguments, rewriteNodes } from '../../transform/patch.ts';

/** What stands for a variable: itself, or one part for each of its elements or fields. */
type Split = Variable | Split[];

/** Each run-time index multiplies the code that uses it, so a few of them can ask for more than any browser takes. */
const MOST_COPIES = 20000;

/** An image's format and access are part of its WGSL type, so a parameter could serve only some images. */
const cannotBePassed = ({ type }: Variable): boolean => type.kind !== 'sampler' && contains(type, isTexture);

const takesGroup = ({ parameters }: Procedure): boolean => parameters.some(cannotBePassed);

const isGroup = ({ type, block }: Variable): boolean =>
  block ? type.kind === 'array' : (type.kind === 'array' || type.kind === 'struct') && contains(type, isTexture);

/** In Vulkan a whole array `hasOneBinding`, which its first element keeps. In OpenGL the elements count on from there. */
function split(whole: Variable, hasOneBinding: boolean): Split {
  let { binding } = whole.qualifiers;
  const part = (type: Type, declared: Type, path: string): Split => {
    const block = whole.block && { ...whole.block, name: whole.block.name + path };
    const variable = { ...whole, name: whole.name + path, type, block, origin: undefined };
    if (isGroup(variable)) {
      const step = (index: number): string => (type.kind === 'struct' ? `.${type.fields[index].name}` : `[${index}]`);
      return range(memberCount(type)).map((index) =>
        part(memberType(type, index), memberType(declared, index), path + step(index)),
      );
    }
    if (whole.qualifiers.binding !== undefined && (block || isTexture(type))) {
      variable.qualifiers = { ...whole.qualifiers, binding };
      binding = hasOneBinding ? undefined : Number(binding) + 1;
    }
    return type === declared ? variable : { ...variable, origin: { ...variable, type: declared } };
  };
  return part(whole.type, sourceOf(whole).type, '');
}

class Splitter extends Copier {
  readonly #parts: Map<Variable, Split>;
  readonly #report: Report;
  /** The element that each run-time index stands for, in the case being emitted. */
  readonly #chosen = new Map<Node, number>();
  readonly #variants = new Map<Procedure, { parts: Split[]; variant: Procedure }[]>();
  #copies = 0;

  constructor(parts: Map<Variable, Split>, report: Report) {
    super();
    this.#parts = parts;
    this.#report = report;
  }

  override value(node: Node): Node {
    const part = this.#part(node);
    return part ? this.b.reference(part as Variable) : super.value(node);
  }

  protected override node(node: Node): Node | undefined {
    for (let index = 0; index < node.args.length; index++) {
      const open = findRunTimeAccess(node.args[index], this.#isOpen);
      if (open) return this.#dispatch(node, open);
    }
    return node.kind === 'call' && node.data.parameters.some(cannotBePassed) ? this.#call(node) : super.node(node);
  }

  /** Takes a module whose groups are arrays of textures, which no procedure takes. Only constant indices can be patched. */
  patch(module: Module): Module | undefined {
    const { lookups, intrinsics, calls, indexers } = summaryOf(module);
    const isSplit = (argument: Node): boolean => isReference(argument) && this.#parts.has(rootVariable(argument));
    const usesGroup = ({ args }: Node): boolean => args.some(isSplit);
    if (indexers.some(usesGroup)) return undefined;
    return rewriteNodes(module, [...lookups, ...intrinsics, ...calls].filter(usesGroup), (b, node) => {
      const part = (argument: Node): Node =>
        isSplit(argument) ? b.reference(this.#part(argument) as Variable) : argument;
      return emitWithArguments(b, node, node.args.map(part));
    });
  }

  #part(node: Node): Split | undefined {
    if (node.kind === 'variable') return this.#parts.get(node.data);
    const group = node.kind === 'access' && this.#part(node.args[0]);
    if (!Array.isArray(group)) return undefined;
    const index = node.args[1];
    return group[index.kind === 'constant' ? Number(index.data[0]) : (this.#chosen.get(node) as number)];
  }

  /** Whether an access picks among resources, and has no element chosen for it yet. */
  readonly #isOpen = (access: Node): boolean => !this.#chosen.has(access) && Array.isArray(this.#part(access.args[0]));

  /** Emits the node once for each element, in a switch on the index. */
  #dispatch(node: Node, access: Node): Node | undefined {
    const { b } = this;
    const result = node.type.kind === 'void' ? undefined : b.temporary('chosen', node.type);
    const count = memberCount(access.args[0].type);
    const cases = range(count).map((index) => {
      this.#countCopy();
      this.#chosen.set(access, index);
      const body = b.block(() => {
        const value = this.node(node);
        if (result) b.store(result, value as Node);
        b.jump('break');
      });
      return { values: [index], isDefault: index === count - 1, body };
    });
    this.#chosen.delete(access);
    b.switch(this.value(access.args[1]), cases);
    return result && b.load(result);
  }

  /** Calls a copy of the procedure that names the very resources given. */
  #call({ data: callee, args }: NodeOf<'call'>): Node {
    const isPassed = (_: unknown, index: number): boolean => !cannotBePassed(callee.parameters[index]);
    const parts = args
      .filter((argument, index) => !isPassed(argument, index))
      .map((argument) => this.#part(argument) ?? (argument.data as Variable));
    const variants = this.#variants.get(callee) ?? [];
    let variant = variants.find((known) => known.parts.every((part, index) => part === parts[index]))?.variant;
    if (!variant) {
      this.#countCopy();
      for (const [index, parameter] of callee.parameters.filter(cannotBePassed).entries()) {
        this.#parts.set(parameter, parts[index]);
      }
      variant = this.procedure({ ...callee, parameters: callee.parameters.filter(isPassed) });
      variants.push({ parts, variant });
      this.#variants.set(callee, variants);
    }
    return this.b.call(variant, this.values(args.filter(isPassed)));
  }

  #countCopy(): void {
    if (++this.#copies <= MOST_COPIES) return;
    this.#report.fail(
      this.b.span,
      `WGSL cannot choose a texture or a buffer while it runs, and the choices here need over ${MOST_COPIES} copies of the code; use constant indices, or an array texture`,
    );
  }
}

/** Stages that shared a variable share its parts. */
export function splitResources(modules: readonly Module[], { report, options }: Compilation): Module[] {
  const parts = new Map<Variable, Split>();
  return modules.map((module) => {
    const passesGroups = module.procedures.some(takesGroup);
    const groups = module.variables.filter(isGroup);
    if (!groups.length && !passesGroups) return module;
    for (const parameter of module.entries.flatMap(({ parameters }) => parameters.filter(cannotBePassed))) {
      report.fail(
        parameter.span,
        `an exported WGSL function cannot take the ${parameter.type.name} '${parameter.name}'; pass each sampler on its own, and make an image a uniform`,
      );
    }
    for (const group of groups) if (!parts.has(group)) parts.set(group, split(group, options.preset === 'vulkan'));
    const splitter = new Splitter(parts, report);
    const isSimple = !passesGroups && groups.every(({ type }) => isTexture(elementType(type)));
    const copy = (isSimple && splitter.patch(module)) || splitter.module(module);
    const variables: Variable[] = [];
    const add = (part: Split): void => {
      if (Array.isArray(part)) part.forEach(add);
      else variables.push(part);
    };
    for (const variable of copy.variables) add(parts.get(variable) ?? variable);
    return { ...copy, variables };
  });
}
