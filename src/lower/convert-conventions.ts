// Makes code that was written for one API's coordinates compute the same under another's. The picture, as it is shown,
// stays what it was, so triangles keep their winding. Only the option `flipY` turns it upside down.

import { type Conventions, opposite, shaderConventions } from '../ir/conventions.ts';
import { isAssigned } from '../ir/mentions.ts';
import type { Module } from '../ir/module.ts';
import { type Compilation, machineFor } from '../pipeline/compilation.ts';
import { conventionsOf, takesFragCoordLayout } from '../targets/profile.ts';
import { Edit } from '../transform/edit.ts';
import { convertFragCoord } from './conventions/frag-coord.ts';
import { mirrorPlace, mirrorWindow } from './conventions/mirror-window.ts';
import { warnOfFlatVaryings } from './conventions/provoking-vertex.ts';

const Y = 1;
const Z = 2;
const W = 3;

function convertPosition(edit: Edit, target: Conventions): void {
  const { depthRange, clipY } = edit.module.conventions;
  const position = edit.find('position');
  if (!position || !isAssigned(edit.module, position)) return;
  if (clipY === target.clipY && depthRange === target.depthRange) return;
  edit.after.push((b) => {
    const place = b.reference(position);
    const value = b.load(place);
    const lanes = b.members(value).slice();
    const { [Y]: y, [Z]: z, [W]: w } = lanes;
    if (clipY !== target.clipY) lanes[Y] = b.negate(y);
    if (depthRange !== target.depthRange)
      lanes[Z] = depthRange === 'zeroToOne' ? b.subtract(b.multiply(z, 2), w) : b.multiply(b.add(z, w), 0.5);
    b.store(place, b.vector(...lanes));
  });
}

/** `seen` is what the target's own conventions, `native`, amount to in the picture that the source means. */
function convertStage(source: Module, native: Conventions, seen: Conventions, compilation: Compilation): Module {
  const { stage, conventions } = source;
  const { options, profile } = compilation;
  const module = stage === 'fragment' && conventions.windowY !== seen.windowY ? mirrorWindow(source) : source;
  const edit = new Edit(module);
  let converted = shaderConventions(native);
  // A library has no entry point to add code to.
  if (stage === 'vertex' && !options.exports) convertPosition(edit, seen);
  else if (stage === 'fragment' && !options.exports) {
    // Every API counts a point's rows from its top, which `flipY` puts at the bottom. WebGPU's points have one row.
    if (native.windowY === 'up' && seen.windowY === 'down') mirrorPlace(edit, 'pointCoord');
    const movesOrigin = conventions.fragCoordY !== seen.windowY;
    const hasIntegerCenter = conventions.pixelCenter === 'integer';
    if (takesFragCoordLayout(profile, machineFor(module, compilation)))
      converted = shaderConventions(native, movesOrigin, hasIntegerCenter);
    else if (movesOrigin || hasIntegerCenter) convertFragCoord(edit, movesOrigin, compilation);
  }
  return { ...edit.finish(), conventions: converted };
}

/** Afterwards each module has the target's conventions, but for a layout of `fragCoord` that the output can declare. */
export function convertConventions(modules: readonly Module[], compilation: Compilation): Module[] {
  const { options, profile, reflection } = compilation;
  const native = conventionsOf(profile);
  const { stage, conventions } = modules[0];
  // `flipY` asks that rows be stored in the other API's order, which means nothing if the two orders are the same.
  const isUpsideDown = options.flipY && modules.some((module) => module.conventions.windowY !== native.windowY);
  const seen: Conventions = isUpsideDown
    ? { ...native, clipY: opposite(native.clipY), windowY: opposite(native.windowY) }
    : native;
  if (isUpsideDown && stage !== 'compute') reflection.frontFace = 'cw';
  if (stage === 'vertex' && !options.exports && conventions.provokingVertex !== native.provokingVertex)
    warnOfFlatVaryings(modules, compilation);
  return modules.map((module) => convertStage(module, native, seen, compilation));
}
