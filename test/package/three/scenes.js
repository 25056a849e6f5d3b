// Scenes that three.test.ts draws in the browser. Each gives plain data.

import { compile } from 'lowbeam';
import { LowbeamMaterial, setWideAttribute } from 'lowbeam/three';
import { functionNode, wideAttribute, wideUniform } from 'lowbeam/three/tsl';
import * as THREE from 'three';
import { vec4 } from 'three/tsl';
import { NodeMaterial, WebGPURenderer } from 'three/webgpu';

const SIZE = 48;
const renderer = new THREE.WebGLRenderer();
renderer.setSize(SIZE, SIZE);
renderer.shadowMap.enabled = true;
const flat = new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1);

function draw(scene, camera = flat) {
  renderer.render(scene, camera);
  const gl = renderer.getContext();
  const pixels = new Uint8Array(4 * SIZE * SIZE);
  gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return [...pixels];
}

const plane = (material) => new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material);
const colorOf = (mesh) => draw(mesh).slice(0, 3);

/** One of three's own shaders, on instances under lights, shadows, fog, clipping and tone mapping. */
export function lit(name, isLowered) {
  const { vertexShader, fragmentShader, uniforms } = THREE.ShaderLib[name];
  const material = new (isLowered ? LowbeamMaterial : THREE.ShaderMaterial)({
    vertexShader,
    fragmentShader,
    uniforms: THREE.UniformsUtils.clone(uniforms),
    lights: 'directionalLights' in uniforms,
    fog: 'fogColor' in uniforms,
    clipping: true,
    clippingPlanes: [new THREE.Plane(new THREE.Vector3(0, -1, 0), 0.6)],
  });
  const balls = new THREE.InstancedMesh(new THREE.SphereGeometry(0.8), material, 2);
  [-0.8, 0.8].forEach((x, index) => {
    balls.setMatrixAt(index, new THREE.Matrix4().makeTranslation(x, 0, index));
    balls.setColorAt(index, new THREE.Color(index, 0.7, 1 - index));
  });
  const [sun, lamp] = [new THREE.DirectionalLight(0xffffff, 3), new THREE.PointLight(0xff8800, 9)];
  sun.position.set(4, 1, 3);
  lamp.position.set(-2, 0, 2);
  sun.shadow.mapSize.set(64, 64);
  sun.castShadow = balls.castShadow = balls.receiveShadow = true;
  const scene = new THREE.Scene().add(balls, sun, lamp, new THREE.HemisphereLight());
  scene.fog = new THREE.Fog(0x00ff00, 2, 9);
  const camera = new THREE.PerspectiveCamera().translateZ(5);
  Object.assign(renderer, { toneMapping: THREE.ACESFilmicToneMapping, localClippingEnabled: true });
  const pixels = draw(scene, camera);
  renderer.toneMapping = THREE.NoToneMapping;
  return pixels;
}

export function wideUniforms(doubles) {
  const material = new LowbeamMaterial({
    doubles,
    defines: { FAR: '6378137.0lf' },
    uniforms: {
      eye: { value: new THREE.Vector3(6378137.2, 0, 0) },
      moved: { value: new THREE.Matrix4().makeTranslation(0, 6378137.4, 0) },
      steps: { value: [0, 6378137.6] },
      ticket: { value: { id: 2n ** 63n + 1n, tint: new THREE.Color(1, 1, 1) } },
    },
    fragmentShader: `
      struct Ticket { uint64_t id; vec3 tint; };
      uniform dvec3 eye; uniform dmat4 moved; uniform double steps[2]; uniform Ticket ticket;
      void main() {
        vec3 near = vec3(dvec3(eye.x, moved[3].y, steps[1]) - FAR);
        gl_FragColor = vec4(near * ticket.tint * float(ticket.id & 1ul), 1.0);
      }`,
  });
  const mesh = plane(material);
  const first = colorOf(mesh);
  const clone = plane(material.clone());
  material.uniforms.eye.value.x += 0.6;
  material.uniforms.steps.value = Float64Array.of(0, 6378138);
  const changed = colorOf(mesh);
  const cloned = colorOf(clone);
  material.defines.FAR = '6378137.2lf';
  material.needsUpdate = true;
  return { first, changed, cloned, redefined: colorOf(mesh), doubles: clone.material.doubles };
}

export function hooked() {
  const make = (value) => {
    const material = new LowbeamMaterial({ fragmentShader: 'void main() { gl_FragColor = vec4(X - 1e9lf); }' });
    const earlier = material.onBeforeCompile;
    material.customProgramCacheKey = () => `${value}`;
    material.onBeforeCompile = (shader, own) => {
      earlier(shader, own);
      shader.fragmentShader = `uniform double X;\n${shader.fragmentShader}`;
      shader.uniforms.X = { value };
    };
    return colorOf(plane(material))[0];
  };
  return [make(1e9 + 0.2), make(1e9 + 0.4)];
}

export function attributes() {
  const mesh = plane(
    new LowbeamMaterial({
      vertexShader: `attribute dvec3 place; attribute uint64_t id; varying vec3 tint;
        void main() { tint = vec3(place - 1e9lf) * float(id >> 40); gl_Position = vec4(position, 1.0); }`,
      fragmentShader: 'varying vec3 tint; void main() { gl_FragColor = vec4(tint, 1.0); }',
    }),
  );
  const places = Float64Array.from({ length: 12 }, (_, index) => 1e9 + 0.2 * (1 + (index % 3)));
  const buffer = setWideAttribute(mesh.geometry, 'place', places, 3);
  setWideAttribute(mesh.geometry, 'id', new BigUint64Array(4).fill(1n << 40n), 1);
  const first = colorOf(mesh);
  places.fill(1e9 + 0.8);
  buffer.needsUpdate = true;
  return [first, colorOf(mesh)];
}

/** Two instances, on the left and on the right, each with a double of its own. */
export function instances() {
  const material = new LowbeamMaterial({
    vertexShader: `attribute double height; varying float shade;
      void main() {
        shade = float(height - 1e9lf);
        gl_Position = vec4(0.5 * position.x + float(gl_InstanceID) - 0.5, position.y, 0.0, 1.0);
      }`,
    fragmentShader: 'varying float shade; void main() { gl_FragColor = vec4(shade); }',
  });
  const mesh = new THREE.InstancedMesh(new THREE.PlaneGeometry(2, 2), material, 2);
  setWideAttribute(mesh.geometry, 'height', new Float64Array([1e9 + 0.2, 1e9 + 0.6]), 1, 1);
  const pixels = draw(mesh);
  return [pixels[0], pixels[4 * (SIZE - 1)]];
}

export function wrong() {
  const fragmentShader = '#include <common>\n#ifdef USE_FOG\n#include <packing>\n#endif\nvoid main() { missing; }';
  draw(plane(new LowbeamMaterial({ name: 'sea', fragmentShader })));
  return colorOf(plane(new THREE.MeshBasicMaterial({ color: 0x00ff00 })));
}

/** The shader is compiled ahead of time, and calls what three puts before it. */
export function ahead(fragmentShader, isToneMapped) {
  const defines = isToneMapped ? { TONE_MAPPING: '' } : {};
  const { code } = compile(fragmentShader, { stage: 'fragment', target: 'webgl2', preset: 'three', defines });
  renderer.toneMapping = isToneMapped ? THREE.ReinhardToneMapping : THREE.NoToneMapping;
  const colors = [
    colorOf(plane(new THREE.ShaderMaterial({ glslVersion: THREE.GLSL3, fragmentShader: code }))),
    colorOf(plane(new THREE.ShaderMaterial({ fragmentShader }))),
  ];
  renderer.toneMapping = THREE.NoToneMapping;
  return colors;
}

const LIBRARY = `#version 400
#extension GL_ARB_gpu_shader_int64 : require
dvec3 shifted(dvec3 place, double by) { return place + by; }
vec3 gap(dvec3 a, dvec3 b, uint64_t bit, float scale) { return vec3(a - b) * float(bit >> 50) * scale; }`;

export async function nodes(forceWebGL, doubles) {
  const library = (name) =>
    Object.fromEntries(
      ['webgpu', 'webgl2'].map((target) => [
        target,
        compile(LIBRARY, { target, doubles, exports: [name], prefix: `${name}_` }),
      ]),
    );
  const [shifted, gap] = ['shifted', 'gap'].map((name) => functionNode(library(name), name));
  const eye = wideUniform(new THREE.Vector3(1e9, 1e9, 1e9), 'dvec3');
  const mesh = plane(new NodeMaterial());
  setWideAttribute(
    mesh.geometry,
    'place',
    Float64Array.from({ length: 12 }, (_, index) => 0.1 * (1 + (index % 3))),
    3,
  );
  const color = gap(shifted(wideAttribute('place', 'dvec3'), 1e9), eye, 1n << 50n, 2);
  mesh.material.fragmentNode = vec4(color.toVarying(), 1);
  const own = await new WebGPURenderer({ forceWebGL }).init();
  const target = new THREE.RenderTarget(1, 1);
  own.setRenderTarget(target);
  const read = async () => {
    own.render(mesh, new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1));
    return [...(await own.readRenderTargetPixelsAsync(target, 0, 0, 1, 1))].slice(0, 3);
  };
  const first = await read();
  eye.value.x -= 0.3;
  return { first, changed: await read(), isWebGpu: own.backend.isWebGPUBackend === true };
}
