// Makes a WebGL 1 or 2 program from lowbeam's output, and feeds it by the names in the source.

import { indexOfName } from '../support/nearest.ts';
import { parseTypeName } from './encode-lanes.ts';
import type { CompiledProgram } from './pair-stages.ts';
import { type EncodedCall, type StoredUniform, UniformStore, type UniformValues } from './uniform-store.ts';
import type { VertexLayout } from './vertices.ts';

type EitherWebGl = WebGLRenderingContext | WebGL2RenderingContext;

export type WebGLResource = WebGLTexture | WebGLSampler | { texture: WebGLTexture; sampler?: WebGLSampler };

export interface WebGLBindings<Uniforms = unknown> {
  readonly program: WebGLProgram;
  /**
   * Makes the program current, binds its uniform blocks, and sends those of `values` that differ from last time.
   * A sampler's value is its texture unit.
   */
  use(values?: UniformValues<Uniforms>): void;
  /**
   * Makes the program current, and binds each of its samplers on a unit of its own. Keys are the source's names. Where the
   * source keeps textures and samplers apart, each goes under its own name. Without a sampler, the texture's own settings hold.
   */
  bindTextures(resources: Readonly<Record<string, WebGLResource>>): void;
  /**
   * Writes bytes into a uniform block, as WebGPU's `writeBuffer` does. `block` is its name in the source, or its group and
   * binding in WGSL or Vulkan's GLSL. `use` keeps its own copy of each block, so feed a block in one of the two ways only.
   */
  writeBuffer(
    block: string | { group: number; binding: number },
    bytes: AllowSharedBufferSource,
    offset?: number,
  ): void;
  destroy(): void;
}

function linkProgram(gl: EitherWebGl, { vertex, fragment, reflection }: CompiledProgram): WebGLProgram {
  const program = gl.createProgram();
  const shaders = [vertex, fragment].map((stage, index) => {
    // A missing stage fails to link, and the browser's log says why.
    const code = stage?.code ?? '';
    // WebGL compiles an extension only once the context has been asked for it, in some cases by another name.
    for (const [, name] of code.matchAll(/#extension GL_(\w+)/g))
      gl.getExtension(name.replace(/^(ANGLE|EXT(?=_draw_buffers))/, 'WEBGL'));
    const shader = gl.createShader(index ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER) as WebGLShader;
    gl.shaderSource(shader, code);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    // It lives on for as long as the program does.
    gl.deleteShader(shader);
    return shader;
  });
  const inputs = reflection.attributes.flatMap((attribute) => [attribute, ...(attribute.parts ?? [])]);
  for (const { location, emittedName } of inputs) gl.bindAttribLocation(program, location, emittedName);
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
  const log = [...shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(program)].join('\n');
  gl.deleteProgram(program);
  throw new Error(log);
}

function senderOf(gl: EitherWebGl, program: WebGLProgram, { name, type, data }: EncodedCall): () => void {
  const { kind, rows, columns } = parseTypeName(type);
  const location = gl.getUniformLocation(program, name);
  if (columns > 1) {
    const method = `uniformMatrix${columns}${rows === columns ? '' : `x${rows}`}fv` as 'uniformMatrix2fv';
    return () => gl[method](location, false, data as Float32Array);
  }
  const method = `uniform${rows}${kind === 'f' ? 'f' : kind === 'u' ? 'ui' : 'i'}v` as 'uniform1fv';
  return () => gl[method](location, data as Float32Array);
}

function targetOf(gl: WebGL2RenderingContext, samplerType: string): GLenum {
  if (samplerType.includes('Cube')) return gl.TEXTURE_CUBE_MAP;
  return samplerType.includes('3D')
    ? gl.TEXTURE_3D
    : samplerType.includes('Array')
      ? gl.TEXTURE_2D_ARRAY
      : gl.TEXTURE_2D;
}

/** Every uniform starts at its initializer, or at zero. The new program is left current. */
export function createProgram<Uniforms>(
  context: EitherWebGl,
  compiled: CompiledProgram<Uniforms>,
): WebGLBindings<Uniforms> {
  // Only output for WebGL 2 has blocks.
  const gl = context as WebGL2RenderingContext;
  const program = linkProgram(gl, compiled);
  const { uniforms, samplers, buffers } = compiled.reflection;
  const units = samplers.map(({ name, emittedName, unit }) => {
    return { name, type: 'int', initial: [unit], calls: [{ name: emittedName, type: 'int', words: 1 }] };
  });
  const store = new UniformStore({ ...compiled.reflection, uniforms: [...uniforms, ...units] });
  const senders = new Map<StoredUniform, (() => void)[]>();
  const send = (leaf: StoredUniform, differs: boolean): void => {
    if (differs) for (const sender of senders.get(leaf) as (() => void)[]) sender();
  };
  gl.useProgram(program);
  for (const leaf of store.leaves.values()) {
    senders.set(
      leaf,
      leaf.calls.map((call) => senderOf(gl, program, call)),
    );
    send(leaf, true);
  }
  // Each block takes the binding point of its place in the list.
  const blocks: WebGLBuffer[] = [];
  buffers.forEach(({ emittedName }, point) => {
    const block = store.blocks[point];
    const buffer = blocks[store.blocks.indexOf(block)] ?? gl.createBuffer();
    const index = gl.getUniformBlockIndex(program, emittedName as string);
    if (index !== gl.INVALID_INDEX) gl.uniformBlockBinding(program, index, point);
    gl.bindBuffer(gl.UNIFORM_BUFFER, buffer);
    gl.bufferData(gl.UNIFORM_BUFFER, block.view.byteLength, gl.DYNAMIC_DRAW);
    blocks.push(buffer);
  });
  const upload = (index: number, view: DataView, start: number, size: number): void => {
    gl.bindBuffer(gl.UNIFORM_BUFFER, blocks[index]);
    gl.bufferSubData(gl.UNIFORM_BUFFER, start, view, start, size);
  };
  return {
    program,
    use(values) {
      gl.useProgram(program);
      for (let point = 0; point < blocks.length; point++) gl.bindBufferBase(gl.UNIFORM_BUFFER, point, blocks[point]);
      if (values) store.set(values as UniformValues, send);
      store.flush(upload);
    },
    bindTextures(resources) {
      const given = new Map(Object.entries(resources));
      gl.useProgram(program);
      // Stages that were compiled apart may each list a sampler.
      const distinct = new Map(samplers.map((info) => [info.name, info]));
      [...distinct.values()].forEach(({ name, textureName = name, samplerName, emittedType }, unit) => {
        const resource = given.get(textureName);
        const { texture = resource, sampler } = (resource ?? {}) as { texture?: WebGLTexture; sampler?: WebGLSampler };
        store.set({ [name]: unit }, send);
        if (!texture) return;
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(targetOf(gl, emittedType), texture);
        // WebGL 1 has no sampler objects.
        gl.bindSampler?.(unit, (samplerName && given.get(samplerName)) || (sampler ?? null));
      });
    },
    writeBuffer(block, bytes, offset = 0) {
      const index =
        typeof block === 'string'
          ? indexOfName('block', block, buffers)
          : buffers.findIndex(({ group, binding }) => group === block.group && binding === block.binding);
      // As with `layout: 'auto'`, a buffer that the entry points do not use has no place.
      if (index < 0) throw new RangeError(`the program has no uniform buffer at ${JSON.stringify(block)}`);
      // The initial values go first, so that they never overwrite these.
      store.flush(upload);
      const { buffer, byteOffset, byteLength } = ArrayBuffer.isView(bytes) ? bytes : new Uint8Array(bytes);
      // WebGPU takes a buffer that is longer than the shader needs.
      const length = Math.max(0, Math.min(byteLength, store.blocks[index].view.byteLength - offset));
      gl.bindBuffer(gl.UNIFORM_BUFFER, blocks[index]);
      if (length) gl.bufferSubData(gl.UNIFORM_BUFFER, offset, new Uint8Array(buffer, byteOffset, length));
    },
    destroy() {
      for (const buffer of blocks) gl.deleteBuffer(buffer);
      gl.deleteProgram(program);
    },
  };
}

/** Points the attributes at the buffer that is bound to `ARRAY_BUFFER`. */
export function setVertexLayout(context: EitherWebGl, { arrayStride, attributes }: VertexLayout): void {
  const gl = context as WebGL2RenderingContext;
  for (const { shaderLocation, offset, format } of attributes) {
    const [, bits, size = 1] = format.split(/\D+/).map(Number);
    const signed = bits === 8 ? 'BYTE' : bits === 16 ? 'SHORT' : 'INT';
    const integer = gl[format[0] === 'u' ? (`UNSIGNED_${signed}` as const) : signed];
    gl.enableVertexAttribArray(shaderLocation);
    if (format[0] === 'f')
      gl.vertexAttribPointer(shaderLocation, size, bits === 16 ? gl.HALF_FLOAT : gl.FLOAT, false, arrayStride, offset);
    else gl.vertexAttribIPointer(shaderLocation, size, integer, arrayStride, offset);
  }
}
