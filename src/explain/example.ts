// The code that a target gets for one operation by itself.

import type { Options, Shader } from '../api/options.ts';
import { emitProgram, startCompilation } from '../compiler/build-program.ts';
import { everything } from '../compiler/everything.ts';
import { Builder } from '../ir/builder.ts';
import { openGlConventions, shaderConventions } from '../ir/conventions.ts';
import { type Module, type Node, type Stage, shapeOf } from '../ir/module.ts';
import { range, vec4Type, voidType } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { moduleComputing, type Use } from '../lower/trial.ts';

/** A register machine has no functions to show, so the operands are uniforms and the result is an output. */
function shaderComputing({ overload, types }: Use, stage: Stage): Module {
  const b = new Builder();
  const { span } = b;
  const common = { qualifiers: {}, span };
  const uniforms = types.map((type, index): Variable => ({ ...common, name: 'abcd'[index], type, storage: 'uniform' }));
  const output: Variable = {
    ...common,
    name: stage === 'vertex' ? 'gl_Position' : 'gl_FragColor',
    builtIn: stage === 'vertex' ? 'position' : 'fragColor',
    type: vec4Type,
    storage: 'output',
  };
  const body = b.body(() => {
    const result = b.operate(
      overload,
      uniforms.map((uniform) => b.load(b.reference(uniform))),
    );
    const columns = result.type.kind === 'matrix' ? b.members(result) : [result];
    const shown = columns.map((column) => b.convert('float', column)).reduce((sum: Node, column) => b.add(sum, column));
    b.store(b.reference(output), shown, range(shapeOf(shown).rows));
  });
  const main = { name: 'main', parameters: [], result: voidType, body, span };
  return {
    stage,
    settings: { language: 'glsl' },
    conventions: shaderConventions(openGlConventions),
    variables: [...uniforms, output],
    procedures: [main],
    entries: [main],
    span,
  };
}

export function exampleCode(use: Use, stage: Stage, options: Options): string {
  const asLibrary = startCompilation(everything, { ...options, exports: ['example'] });
  const [module, compilation] =
    asLibrary.profile.output === 'registers'
      ? [shaderComputing(use, stage), startCompilation(everything, options)]
      : [
          { ...moduleComputing('example', use.types, (b, operands) => b.operate(use.overload, operands)), stage },
          asLibrary,
        ];
  return (emitProgram([module], compilation)[stage] as Shader).code;
}
