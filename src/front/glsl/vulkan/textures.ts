// Separate textures and samplers, and subpass inputs. The checker's texture functions take only combined samplers, so
// each pair gets a stand-in of that type, which gives way to the pair when the lookup is built.

import type { Node, SeparateOperands, TextureAction, TextureOperands } from '../../../ir/module.ts';
import { scalarTraits } from '../../../ir/scalars.ts';
import {
  intType,
  numericType,
  separateComparisonSamplerType,
  separateSamplerType,
  type TextureType,
  type Type,
  textureType,
} from '../../../ir/types.ts';
import { checkCall } from '../check/calls.ts';
import { type CheckContext, type Term, valueTerm } from '../check/context.ts';
import { convert } from '../check/conversions.ts';
import { checkExpression, checkValue } from '../check/expressions.ts';
import { findBuiltinType, TEXTURE_SHAPES } from '../dialect/keywords.ts';
import { type Expression, type ExpressionOf, makeExpression, tokenAt } from '../parse/syntax.ts';

/** The functions of GL_EXT_samplerless_texture_functions. */
const SAMPLERLESS = /^(texelFetch(Offset)?|texture(Size|QueryLevels|Samples))$/;

const subpassTypes = new Set<Type>();
let separateTypes: Type[] | undefined;

function listTypes(): Type[] {
  const types: Type[] = [separateSamplerType, separateComparisonSamplerType];
  for (const scalar of ['float', 'int', 'uint'] as const) {
    const { prefix } = scalarTraits[scalar];
    for (const [shape] of TEXTURE_SHAPES) {
      const combined = findBuiltinType(`${prefix}sampler${shape}`)?.type as TextureType;
      const texture = textureType({ ...combined, kind: 'separateTexture' });
      types.push(texture);
      if (shape === '2D' || shape === '2DMS')
        subpassTypes.add({ ...texture, name: `${prefix}subpassInput${shape.slice(2)}` });
    }
  }
  return [...types, ...subpassTypes];
}

/** The types that only Vulkan has. */
export function vulkanTypes(): readonly Type[] {
  separateTypes ??= listTypes();
  return separateTypes;
}

export const isSubpassInput = (type: Type): boolean => subpassTypes.has(type);

/** The type that a call such as `sampler2D(t, s)` constructs. */
function constructedBy(expression: Expression | undefined): TextureType | undefined {
  const type =
    expression?.kind === 'call' && expression.first.kind === 'name' && findBuiltinType(expression.token.text)?.type;
  return type && type.kind === 'sampler' ? type : undefined;
}

export class SeparateTextures {
  readonly #context: CheckContext;
  /** By the reference to each stand-in: the texture, and the sampler if there is one. */
  readonly #pairs = new Map<Node, Node[]>();
  /** The stand-ins that a lookup has taken. Any other went to a function of the user's. */
  readonly #looked = new Set<Node>();

  constructor(context: CheckContext) {
    this.#context = context;
  }

  checkCall(call: ExpressionOf<'call'>): Term | undefined {
    const context = this.#context;
    const { token, second: args } = call;
    const meaning = context.scopes.lookUp(token.text);
    if (constructedBy(call)) {
      const cause = `${token.text}(...) can stand only as the first argument of a texture function`;
      context.reject(token, `${cause}; pass the texture and the sampler apart`);
    }
    if (token.text === 'subpassLoad' && !meaning) return this.#loadSubpass(call);
    if (!/^tex(el|ture)/.test(token.text) || args.length === 0) return undefined;

    const combined = constructedBy(args[0]);
    const first = combined
      ? this.#combine(combined, args[0] as ExpressionOf<'call'>)
      : checkExpression(context, args[0]);
    const { type } = first;
    const standsAlone = type.kind === 'separateTexture' && !isSubpassInput(type) && SAMPLERLESS.test(token.text);
    const term =
      standsAlone && !meaning ? this.#standIn(textureType({ ...type, kind: 'sampler' }), [first.node]) : first;
    if (type.kind === 'separateTexture' && !standsAlone && !meaning) {
      const instead = isSubpassInput(type)
        ? 'subpassLoad'
        : `${type.name.replace('texture', 'sampler')}(texture, sampler)`;
      context.reject(token, `'${token.text}' cannot take a ${type.name}; use ${instead}`);
    }
    const result = checkCall(context, call, term);
    if (this.#pairs.has(term.node) && !this.#looked.has(term.node))
      context.reject(
        token,
        `only a built-in function can take ${type.name}(...); pass the texture and the sampler apart`,
      );
    return result;
  }

  separate(action: TextureAction, operands: TextureOperands): TextureOperands | SeparateOperands {
    const { sampler, ...others } = operands;
    const [separateTexture, separateSampler] = this.#pairs.get(sampler) ?? [];
    if (!separateTexture) return operands;
    this.#looked.add(sampler);
    const filters = action === 'sample' || action === 'gather' || action === 'queryLod';
    return { ...others, separateTexture, separateSampler: filters ? separateSampler : undefined };
  }

  #standIn(type: TextureType, pair: Node[]): Term {
    const { b } = this.#context;
    const node = b.reference({ name: type.name, type, storage: 'uniform', qualifiers: {}, span: b.span });
    this.#pairs.set(node, pair);
    return valueTerm(node);
  }

  #combine(type: TextureType, { token, second: args }: ExpressionOf<'call'>): Term {
    const context = this.#context;
    const wanted = textureType({ ...type, kind: 'separateTexture', shadow: false });
    const given = args.map((argument) => checkExpression(context, argument));
    if (given.length !== 2 || given[0].type !== wanted || given[1].type.kind !== 'separateSampler') {
      const types = given.map((each) => each.type.name).join(', ');
      context.reject(token, `there is no ${type.name}(${types}); it takes (${wanted.name}, sampler)`);
    }
    return this.#standIn(type, [given[0].node, given[1].node]);
  }

  /** No target has render passes with subpasses, so the attachment is a texture, which is read at this pixel. */
  #loadSubpass({ token, second: args }: ExpressionOf<'call'>): Term {
    const context: CheckContext = this.#context;
    const { b } = context;
    if (context.stage !== 'fragment') context.reject(token, 'subpassLoad exists only in a fragment shader');
    const input = args.length > 0 ? checkExpression(context, args[0]) : undefined;
    const type = input?.type as TextureType | undefined;
    if (!input || !type || !isSubpassInput(type) || args.length !== (type.dimension === '2DMS' ? 2 : 1))
      context.reject(token, 'subpassLoad takes (subpassInput) or (subpassInputMS, int)');
    const sampleIndex =
      args[1] && convert(context, token, checkValue(context, args[1]), intType, 'choose a sample').node;
    const position = checkValue(context, makeExpression('name', tokenAt('gl_FragCoord', token))).node;
    b.span = token;
    const coordinate = b.toInt(b.swizzle(position, [0, 1]));
    const level = sampleIndex ? { sampleIndex } : { lod: b.zero(intType) };
    return valueTerm(
      b.texture('fetch', numericType(type.scalar, 4), { separateTexture: input.node, coordinate, ...level }),
    );
  }
}
