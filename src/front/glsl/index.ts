// The GLSL front end: reads one source into a module. It needs no `main`, and leaves the rules that span several
// sources or stages to the linker.

import type { Options, Source } from '../../api/options.ts';
import { type Conventions, openGlConventions, shaderConventions } from '../../ir/conventions.ts';
import { type Report, SourceFile } from '../../ir/diagnostics.ts';
import type { ModuleDraft } from '../../ir/module.ts';
import { type Block, type Module, type Stage, walk } from '../../ir/module.ts';
import { voidType } from '../../ir/types.ts';
import type { Language } from '../../pipeline/parts.ts';
import { COMPUTE } from '../opengl/availability.ts';
import { type Additions, CheckContext } from './check/context.ts';
import { settleImplicitArrays } from './check/implicit-arrays.ts';
import { checkDeclaration } from './check/statements.ts';
import { isForWebGl, settleDefaultVersion } from './dialect/default-version.ts';
import { Dialect, readDefaultVersion } from './dialect/dialect.ts';
import { Parser } from './parse/parser.ts';
import type { StatementSyntax } from './parse/syntax.ts';
import { Preprocessor } from './preprocess/preprocessor.ts';
import type { TokenList } from './preprocess/tokens.ts';
import { applyPreset, shadertoyMain } from './presets.ts';

function hasEffect(block: Block): boolean {
  let found = false;
  walk(block, ({ kind }) => {
    found ||= kind === 'store' || kind === 'call';
  });
  return found;
}

function readDeclarations(context: CheckContext, tokens: TokenList): void {
  const { b, module } = context;
  const parser = new Parser(tokens, context.dialect, context.report);
  let declaration: StatementSyntax;
  const check = (): void => {
    try {
      checkDeclaration(context, declaration);
    } catch (error) {
      context.recover(error);
    }
  };
  const setup = [...(module.setup?.body ?? [])];
  for (let next = parser.next(); next; next = parser.next()) {
    declaration = next;
    const code = b.body(check);
    if (!code.length || !hasEffect(code)) continue;
    for (const node of code) setup.push(node);
    module.setup = {
      name: 'setup',
      parameters: [],
      result: voidType,
      body: setup,
      span: module.setup?.span ?? declaration.token,
      synthetic: true,
    };
  }
}

function makeOutputsInvariant({ module, dialect, report }: CheckContext, { invariantAll }: Preprocessor): void {
  if (!invariantAll || !dialect.has('120 100')) return;
  if (module.stage === 'vertex') {
    for (const { storage, qualifiers } of module.variables)
      if (storage === 'output') Object.assign(qualifiers, { invariant: true });
  } else if (dialect.has('- 300')) report.error(invariantAll, "only a vertex shader can use 'invariant(all)'");
}

/** A kind of GLSL other than OpenGL's. It stands apart so that a compiler which does not read it does not carry it. */
export interface Variant {
  readonly dialect: Dialect;
  readonly conventions: Conventions;
  preprocess(preprocessor: Preprocessor, file: SourceFile): TokenList;
  extend(context: CheckContext): Additions;
}

/** Reports as many errors as it can, so the module is sound only if `report` has not failed. */
export function readGlsl(
  source: Source & { stage: Stage },
  options: Partial<Options>,
  report: Report,
  variant?: Variant,
): Module {
  const { stage } = source;
  const file = new SourceFile(source.source, source.fileName);
  const span = { file, offset: 0 };
  const dialect = variant?.dialect ?? new Dialect(report, options.lenient ?? false);
  if (options.defaultVersion !== undefined)
    dialect.setVersion(span, ...readDefaultVersion(options.defaultVersion, report));
  else if (!options.preset && isForWebGl(file.text)) dialect.setVersion(span, 100, undefined);
  const preprocessor = new Preprocessor(dialect, options, report);
  const prelude = options.preset && !variant ? applyPreset(options.preset, stage, preprocessor, span) : undefined;
  for (const [name, value] of Object.entries(options.defines ?? {})) preprocessor.define(name, value);
  const tokens = variant?.preprocess(preprocessor, file) ?? preprocessor.run(file);
  if (stage === 'compute') dialect.require(COMPUTE, span, 'compute shaders');

  const settings = { language: 'glsl', version: dialect.version, es: dialect.es } as const;
  const conventions = shaderConventions(variant?.conventions ?? openGlConventions);
  const module: ModuleDraft = {
    stage,
    settings,
    conventions,
    variables: [],
    constants: [],
    procedures: [],
    entries: [],
    span,
  };
  const extensions = dialect.webGlExtensions;
  if (extensions.length > 0) module.settings.extensions = extensions;
  const context = new CheckContext(module, dialect, report);
  context.prelude = prelude;
  context.vulkan = variant?.extend(context);
  readDeclarations(context, tokens);
  const wrapper = options.preset === 'shadertoy' && shadertoyMain(context, options.keepAlpha);
  if (wrapper) readDeclarations(context, wrapper);
  settleImplicitArrays(context);
  context.vulkan?.finish();
  const { mentions, implicitlySized, adjusted } = context;
  // A member that gl_PerVertex only lists asks nothing of the target.
  module.variables = module.variables.filter(
    (variable) => mentions.has(variable) || !module.settings.perVertex?.includes(variable.name),
  );
  makeOutputsInvariant(context, preprocessor);
  for (const variable of module.variables) if (!mentions.has(variable)) mentions.set(variable, 'declared');
  return { ...module, mentions, implicitlySized, redeclared: adjusted };
}

export const glslLanguage: Language = {
  name: 'glsl',
  read: (source, options, report) => readGlsl(source, options, report),
  checkOptions({ defaultVersion }, report) {
    if (defaultVersion !== undefined) readDefaultVersion(defaultVersion, report);
  },
  settleDialect: settleDefaultVersion,
};
