// WebGLRenderer: a ShaderMaterial as ever, with doubles in it.

import { LowbeamMaterial } from 'lowbeam/three';
import { Mesh, WebGLRenderer } from 'three';
import { makeEarth } from './earth.js';
import place from './place.glsl';
import surface from './surface.glsl';

const vertexShader = `${place}
attribute dvec3 place;
uniform dvec3 eye;
uniform bool inDoubles;
varying vec3 ground;
void main() {
  ground = position;
  gl_Position = projectionMatrix * viewMatrix * vec4(fromEye(place, eye, inDoubles), 1.0);
}`;

const fragmentShader = `${surface}
varying vec3 ground;
void main() {
  gl_FragColor = vec4(surface(ground), 1.0);
  #include <colorspace_fragment>
}`;

export function startWebGl(canvas, { eye, camera }) {
  const renderer = new WebGLRenderer({ canvas });
  const uniforms = { eye: { value: eye }, inDoubles: { value: true } };
  const earth = new Mesh(makeEarth(), new LowbeamMaterial({ vertexShader, fragmentShader, uniforms }));
  earth.frustumCulled = false;
  return (inDoubles) => {
    uniforms.inDoubles.value = inDoubles;
    renderer.render(earth, camera);
  };
}
