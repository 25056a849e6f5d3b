// The Earth as a mesh whose corners are in doubles, and an eye above one spot of it.

import { setWideAttribute } from 'lowbeam/three/tsl';
import { BufferAttribute, BufferGeometry, Matrix4, PerspectiveCamera, Vector3 } from 'three';

const RADIUS = 6_371_000;
const RINGS = 320;
const SPOKES = 96;

const up = new Vector3(0.62, 0.31, 0.72).normalize();
const east = new Vector3(0, 0, 1).cross(up).normalize();
const north = up.clone().cross(east);

/** From metres east, north and up of the marker to metres from the Earth's centre. */
const fromMarker = new Matrix4().makeBasis(east, north, up).setPosition(up.clone().multiplyScalar(RADIUS));

/** Rings around the marker, from a centimetre out to the far side. `position` is relative to the marker. */
export function makeEarth() {
  const ground = [];
  const indices = [];
  for (let ring = 0; ring <= RINGS; ring++) {
    const angle = ring && Math.PI * (0.01 / (Math.PI * RADIUS)) ** (1 - ring / RINGS);
    const [outward, drop] = [RADIUS * Math.sin(angle), 2 * RADIUS * Math.sin(angle / 2) ** 2];
    for (let spoke = 0; spoke < SPOKES; spoke++) {
      const turn = (2 * Math.PI * spoke) / SPOKES;
      ground.push(new Vector3(outward * Math.cos(turn), outward * Math.sin(turn), -drop));
      const [here, next] = [spoke, (spoke + 1) % SPOKES].map((each) => ring * SPOKES + each);
      if (ring < RINGS) indices.push(here, here + SPOKES, next + SPOKES, here, next + SPOKES, next);
    }
  }
  const geometry = new BufferGeometry().setIndex(indices);
  geometry.setAttribute('position', new BufferAttribute(new Float32Array(ground.flatMap((point) => [...point])), 3));
  const places = ground.flatMap((point) => [...point.applyMatrix4(fromMarker)]);
  setWideAttribute(geometry, 'place', new Float64Array(places), 3);
  return geometry;
}

/** The camera stays at the origin and only turns, since its matrices are floats. The shaders subtract `eye`. */
export class View {
  eye = new Vector3();
  camera = new PerspectiveCamera(50);

  constructor() {
    this.camera.quaternion.setFromRotationMatrix(fromMarker);
  }

  /** In metres from the marker. */
  moveTo(eastward, northward, altitude) {
    this.eye.set(eastward, northward, altitude).applyMatrix4(fromMarker);
    this.camera.near = altitude / 10;
    this.camera.far = 1.1 * Math.sqrt(altitude * (altitude + 2 * RADIUS));
    this.camera.updateProjectionMatrix();
  }
}
