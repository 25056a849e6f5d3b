// Gives a stored program to every host helper that applies, and notes the results as plain JSON. It runs on the release
// when the files are recorded, and on today's code in the test.

function plain(value) {
  const text = JSON.stringify(value, (_, part) => {
    if (typeof part === 'bigint') return `${part}n`;
    if (part instanceof ArrayBuffer) return Buffer.from(part).toString('hex');
    return ArrayBuffer.isView(part) ? `${part.constructor.name} ${part.join(' ')}` : part;
  });
  return JSON.parse(text);
}

/** The state that a WebGL context is left in. The order and the number of the calls are free to change. */
function useWebGl(runtime, program, { uniforms, vertices }) {
  const state = { uniforms: {}, attributes: {}, pointers: {}, blocks: {}, points: {} };
  let bound: { bytes: Uint8Array };
  const methods = {
    getProgramParameter: () => true,
    getUniformLocation: (_, name) => name,
    getUniformBlockIndex: (_, name) => name,
    createBuffer: () => ({}),
    bindAttribLocation: (_, location, name) => Object.assign(state.attributes, { [name]: location }),
    uniformBlockBinding: (_, name, point) => Object.assign(state.blocks, { [name]: point }),
    bindBufferBase: (_, point, buffer) => Object.assign(state.points, { [point]: buffer }),
    bindBuffer(_, buffer) {
      bound = buffer;
    },
    bufferData: (_, size) => Object.assign(bound, { bytes: new Uint8Array(size) }),
    bufferSubData: (_, offset, view, start, size) => bound.bytes.set(new Uint8Array(view.buffer, start, size), offset),
  };
  const other =
    (method: string) =>
    (key, ...rest) => {
      if (method.startsWith('uniform')) state.uniforms[key] = plain([method, ...rest]);
      if (method.startsWith('vertexAttrib')) state.pointers[key] = [method, ...rest];
      return {};
    };
  // A constant such as `gl.FLOAT` is its own name.
  const gl = new Proxy(methods, { get: (own, key: string) => own[key] ?? (/^[A-Z]/.test(key) ? key : other(key)) });
  runtime.createProgram(gl, program).use(uniforms);
  if (vertices) runtime.setVertexLayout(gl, runtime.vertexLayout(program.reflection));
  return state;
}

/** The bind groups that a WebGPU device is asked for, with the bytes that their uniform buffers end up with. */
function useWebGpu(runtime, reflection, { uniforms }) {
  const asItIs = (descriptor) => descriptor;
  const device = {
    createBindGroupLayout: asItIs,
    createPipelineLayout: asItIs,
    createBindGroup: asItIs,
    createBuffer: ({ size, usage }) => ({ usage, bytes: new Uint8Array(size) }),
    queue: {
      writeBuffer: ({ bytes }, offset, view, start, size) =>
        bytes.set(new Uint8Array(view.buffer, start, size), offset),
    },
  };
  const storage = reflection.buffers.filter(({ kind }) => kind === 'storage');
  const resources = Object.fromEntries([
    ...[...storage, ...reflection.images].map(({ name }) => [name, { label: name }]),
    ...reflection.samplers.map(({ name }) => [name, { view: `${name}'s view`, sampler: `${name}'s sampler` }]),
  ]);
  const bindings = runtime.createBindings(device, reflection);
  bindings.write(uniforms);
  return { layouts: runtime.bindGroupLayouts(reflection), groups: bindings.createGroups(resources) };
}

/** `apart` holds the two stages as they are compiled by themselves, if the program has two. */
export function hostResults(runtime, { target, program, apart }, sample) {
  const { reflection } = program;
  const { uniforms, vertices, buffers = {} } = sample;
  const isWebGl = target === 'webgl1' || target === 'webgl2';
  const roundTrip = ([block, values]) => {
    const bytes = runtime.encodeBuffer(reflection, block, values);
    return { bytes, decoded: runtime.decodeBuffer(reflection, block, bytes) };
  };
  return plain({
    initial: runtime.encodeUniforms(reflection, {}),
    uniforms: runtime.encodeUniforms(reflection, uniforms),
    vertices: vertices && runtime.encodeVertices(reflection, vertices),
    buffers: Object.entries(buffers).map(roundTrip),
    workgroups: reflection.workgroupSize && runtime.workgroupCounts(reflection, 1000, 10),
    paired: apart && runtime.encodeUniforms(runtime.pairStages(...apart).reflection, uniforms),
    three: isWebGl ? runtime.threeUniforms(reflection, uniforms) : undefined,
    webgl: isWebGl ? useWebGl(runtime, program, sample) : undefined,
    webgpu: target === 'webgpu' ? useWebGpu(runtime, reflection, sample) : undefined,
  });
}
