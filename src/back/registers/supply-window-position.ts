// Makes `gl_FragCoord` on a chip whose rasteriser does not give it. The vertex stage passes its clip position on as a
// varying, and the fragment stage divides that by w and applies the viewport, which the host gives in a uniform.

import type { Module } from '../../ir/module.ts';
import { summaryOf } from '../../ir/summary.ts';
import { vec4Type } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { Edit } from '../../transform/edit.ts';

/** Its lanes are x, y, width and height, in pixels. */
export const VIEWPORT = 'viewport_';

/** The varying's name, by which `reflection.varyings` lists it for a stage by itself. */
export const CLIP_POSITION = 'clipPosition_';

export const lacksWindowPosition = ({ profile }: Compilation): boolean =>
  profile.fragment?.registers?.windowPosition === false;

/** Varyings meet by name, so this one must not have that of one of the user's. */
function nameForClipPosition(modules: readonly Module[]): string {
  const taken = new Set(modules.flatMap(({ variables }) => variables.map(({ name }) => name)));
  let name = CLIP_POSITION;
  while (taken.has(name)) name += '_';
  return name;
}

function sendPosition(module: Module, name: string): Module {
  const edit = new Edit(module);
  const position = edit.builtIn('position', vec4Type, 'output');
  const copy = edit.ensure({ name, type: vec4Type, storage: 'output', synthetic: true });
  edit.after.push((b) => b.store(b.reference(copy), b.load(b.reference(position))));
  return edit.finish();
}

function computeFragCoord(module: Module, fragCoord: Variable, name: string): Module {
  const edit = new Edit(module);
  const { span } = fragCoord;
  const received = edit.ensure({ name, type: vec4Type, storage: 'input', synthetic: true, span });
  const viewport = edit.ensure({ name: VIEWPORT, type: vec4Type, storage: 'uniform', synthetic: true, span });
  edit.makePrivate(fragCoord);
  edit.before.push((b) => {
    const [clip, box] = [received, viewport].map((variable) => b.load(b.reference(variable)));
    const inverseW = b.reciprocal(b.extract(clip, 3));
    // From 0 to 1 across the viewport and the depth range.
    const share = b.multiply(b.multiplyAdd(b.swizzle(clip, [0, 1, 2]), inverseW, 1), 0.5);
    const near = b.multiplyAdd(b.swizzle(share, [0, 1]), b.swizzle(box, [2, 3]), b.swizzle(box, [0, 1]));
    // That is off by rounding errors, and shaders count on the exact centre of the pixel.
    const center = b.add(b.floorFinite(near), 0.5);
    b.store(b.reference(fragCoord), b.vector(center, b.extract(share, 2), inverseW));
  });
  return edit.finish();
}

export function supplyWindowPosition(
  modules: readonly Module[],
  { options, profile, report }: Compilation,
): readonly Module[] {
  const last = modules[modules.length - 1];
  if (last.stage === 'vertex')
    return options.varyingLocations?.[CLIP_POSITION] === undefined ? modules : [sendPosition(last, CLIP_POSITION)];
  const fragCoord = last.variables.find(({ builtIn }) => builtIn === 'fragCoord');
  const use = fragCoord && summaryOf(last).globals.get(fragCoord);
  if (!use) return modules;
  const name = nameForClipPosition(modules);
  if (modules.length === 1) {
    const cause = `${profile.name} makes ${fragCoord.name} from the varying '${name}'`;
    report.warn(
      use.span,
      `${cause}; link the two stages, or give the vertex stage this one's varyings as varyingLocations`,
    );
  }
  return modules.map((module) =>
    module === last ? computeFragCoord(module, fragCoord, name) : sendPosition(module, name),
  );
}
