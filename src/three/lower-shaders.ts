// three.js finishes a shader's text only as it draws: it adds macros for the object and the scene, resolves chunks and
// unrolls loops. No hook of its own sees the result, so lowbeam takes it where it is handed to WebGL. Texts that no
// LowbeamMaterial has marked pass untouched.

import { CompileError, createCompiler, glsl, type Options, type Reflection, webgl2 } from '../compiler/core.ts';
import { formatDiagnostic } from '../ir/diagnostics.ts';

export type LoweringOptions = Pick<Options, 'doubles' | 'routines'>;

const { link } = /* @__PURE__ */ createCompiler({ languages: [glsl], targets: [webgl2] });

const MARK = '// Compiled by lowbeam.';

/** After these lines the count is off: three replaces them, or the preprocessor may have skipped a `#line`. */
const SHIFTS_LINES = /^\s*#\s*(include|else|elif|endif|pragma\s+unroll_loop_end)\b(?!.*(\\\s*$|\/\*))/;
const CHUNK = /^\s*#include +(<[\w./]+>)/;

/** Marks a shader, and numbers its lines so that messages point into the user's text and not into three's whole. */
export function markShader(text: string, fileName: string): string {
  if (text.includes(MARK)) return text;
  const lines = text.split('\n').flatMap((line, index) => {
    const chunk = CHUNK.exec(line)?.[1];
    const after = SHIFTS_LINES.test(line) ? [`#line ${index + 2} "${fileName}"`] : [];
    return [...(chunk ? [`#line 1 "${chunk}"`] : []), line, ...after];
  });
  return [MARK, `#line 1 "${fileName}"`, ...lines].join('\n');
}

const EMPTY_SHADER = '#version 300 es\nvoid main() {}';

class Interceptor {
  /** Those of the material whose program three is about to make. */
  options: LoweringOptions = {};
  /** three hands over the vertex stage first, and it waits here to be linked with the other. */
  #vertex: { shader: WebGLShader; source: string } | undefined;
  readonly #gl: WebGL2RenderingContext;
  readonly #setSource: (shader: WebGLShader, source: string) => void;

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
    this.#setSource = gl.shaderSource.bind(gl);
    gl.shaderSource = (shader, source) =>
      this.#setSource(shader, source.includes(MARK) ? this.#lower(shader, source) : source);
  }

  #lower(shader: WebGLShader, source: string): string {
    const vertex = this.#vertex;
    this.#vertex = vertex ? undefined : { shader, source };
    if (!vertex) return EMPTY_SHADER;
    try {
      const program = link(
        [
          { source: vertex.source, stage: 'vertex', fileName: "three's vertex prefix" },
          { source, stage: 'fragment', fileName: "three's fragment prefix" },
        ],
        { ...this.options, target: 'webgl2', preset: 'webgl' },
      );
      for (const warning of program.warnings) console.warn(formatDiagnostic(warning));
      reflections.set(shader, program.reflection);
      this.#setSource(vertex.shader, program.vertex?.code as string);
      this.#gl.compileShader(vertex.shader);
      return program.fragment?.code as string;
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      // As for any material with a wrong shader, the console says why, and the rest of the scene is drawn.
      console.error(error.diagnostics.map(formatDiagnostic).join('\n'));
      return '#version 300 es\n#error lowbeam refused this shader, and its message is above';
    }
  }
}

const interceptors = new WeakMap<WebGL2RenderingContext, Interceptor>();

/** By each program's fragment shader. three shares a program among the materials that have the same text. */
export const reflections = new WeakMap<WebGLShader, Reflection>();

/** Has the next marked shaders that reach `gl` compiled with these options. */
export function lowerNextProgram(gl: WebGL2RenderingContext, options: LoweringOptions): void {
  const interceptor = interceptors.get(gl) ?? new Interceptor(gl);
  interceptors.set(gl, interceptor);
  interceptor.options = options;
}
