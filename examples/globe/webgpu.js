// WebGPURenderer: the same functions as nodes. The plugin compiles them, so the page needs no compiler for this.

import { functionNode, wideAttribute, wideUniform } from 'lowbeam/three/tsl';
import { cameraProjectionMatrix, cameraViewMatrix, positionGeometry, uniform, vec4 } from 'three/tsl';
import { Mesh, NodeMaterial, WebGPURenderer } from 'three/webgpu';
import { makeEarth } from './earth.js';
import placing from './place.glsl?exports=fromEye&prefix=place_';
import placingInGlsl from './place.glsl?exports=fromEye&prefix=place_&target=webgl2';
import painting from './surface.glsl?exports=surface&prefix=paint_';
import paintingInGlsl from './surface.glsl?exports=surface&prefix=paint_&target=webgl2';

const fromEye = functionNode({ webgpu: placing, webgl2: placingInGlsl }, 'fromEye');
const surface = functionNode({ webgpu: painting, webgl2: paintingInGlsl }, 'surface');

export async function startWebGpu(canvas, { eye, camera }) {
  const renderer = await new WebGPURenderer({ canvas }).init();
  const precise = uniform(true);
  const relative = fromEye(wideAttribute('place', 'dvec3'), wideUniform(eye, 'dvec3'), precise);
  const material = new NodeMaterial();
  material.vertexNode = cameraProjectionMatrix.mul(cameraViewMatrix).mul(vec4(relative, 1));
  material.fragmentNode = vec4(surface(positionGeometry), 1);
  const earth = new Mesh(makeEarth(), material);
  earth.frustumCulled = false;
  return (inDoubles) => {
    precise.value = inDoubles;
    renderer.render(earth, camera);
  };
}
