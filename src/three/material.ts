// A ShaderMaterial whose shaders may use doubles, 64-bit integers and the rest that lowbeam lowers.

import { ShaderMaterial, type ShaderMaterialParameters, type WebGLRenderer } from 'three';
import type { Reflection } from '../api/reflection.ts';
import { type LoweringOptions, lowerNextProgram, markShader, reflections } from './lower-shaders.ts';
import { viewForProgram } from './wide-uniforms.ts';

export interface LowbeamMaterialParameters extends ShaderMaterialParameters, LoweringOptions {}

type Hook = ShaderMaterial['onBeforeCompile'];

/** What the renderer keeps about a material. */
interface MaterialState {
  readonly currentProgram?: { readonly fragmentShader: WebGLShader };
}

export class LowbeamMaterial extends ShaderMaterial {
  /** As the compiler's options of the same names. After a change, set `needsUpdate`. */
  doubles: LoweringOptions['doubles'] = 'exact';
  routines: LoweringOptions['routines'] = 'auto';
  #usersHook: Hook = this.onBeforeCompile;

  constructor(parameters?: LowbeamMaterialParameters) {
    super();
    // The user may set a hook too, which must run first and must not replace this one.
    Object.defineProperty(this, 'onBeforeCompile', {
      get: () => this.#lowerAfter(this.#usersHook),
      set: (hook: Hook) => {
        this.#usersHook = hook;
      },
    });
    if (parameters) this.setValues(parameters);
  }

  override customProgramCacheKey(): string {
    return `lowbeam ${this.doubles} ${this.routines} ${this.#usersHook}`;
  }

  override copy(source: ShaderMaterial & LoweringOptions): this {
    super.copy(source);
    this.doubles = source.doubles ?? this.doubles;
    this.routines = source.routines ?? this.routines;
    return this;
  }

  #lowerAfter(hook: Hook): Hook {
    return (parameters, renderer) => {
      hook.call(this, parameters, renderer);
      const named = (stage: string): string => (this.name ? `${this.name.replace(/["\\\n]/g, '')}.${stage}` : stage);
      parameters.vertexShader = markShader(parameters.vertexShader, named('vertexShader'));
      parameters.fragmentShader = markShader(parameters.fragmentShader, named('fragmentShader'));
      parameters.uniforms = viewForProgram(parameters.uniforms, () => this.#reflectionIn(renderer));
      const { doubles, routines } = this;
      lowerNextProgram(renderer.getContext() as WebGL2RenderingContext, { doubles, routines });
    };
  }

  #reflectionIn(renderer: WebGLRenderer): Reflection | undefined {
    const { currentProgram } = renderer.properties.get(this) as MaterialState;
    return currentProgram && reflections.get(currentProgram.fragmentShader);
  }
}
