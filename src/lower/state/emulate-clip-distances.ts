// On a machine without clip distances they become a varying, and the fragment stage discards where one is negative.

import { referenceTo } from '../../ir/leaves.ts';
import type { Module } from '../../ir/module.ts';
import { boolType, memberCount } from '../../ir/types.ts';
import { usedElements } from '../../ir/used-elements.ts';
import { derive, type Variable } from '../../ir/variable.ts';
import { type Compilation, machineFor } from '../../pipeline/compilation.ts';
import { Edit } from '../../transform/edit.ts';
import { extensionFor } from '../settle-extensions.ts';

const isClipDistance = ({ builtIn }: Variable): boolean => builtIn === 'clipDistance';

/** Varyings meet by name, so this one must not be that of one of the user's. */
function nameForDistances(program: readonly Module[]): string {
  const isTaken = (wanted: string): boolean =>
    program.some(({ variables }) => variables.some(({ name, synthetic }) => name === wanted && !synthetic));
  let name = 'clipDistance_';
  for (let number = 2; isTaken(name); number++) name = `clipDistance_${number}`;
  return name;
}

function discardOutside(edit: Edit, distances: Variable, planes: readonly number[]): void {
  edit.before.push((b) => {
    const outside = planes.map((index) => b.less(b.load(referenceTo(b, distances, [index])), 0));
    b.if(
      outside.reduce((any, next) => b.or(any, next), b.zero(boolType)),
      () => b.jump('discard'),
    );
  });
}

export function emulateClipDistances(modules: readonly Module[], compilation: Compilation): readonly Module[] {
  if (!modules.some(({ variables }) => variables.some(isClipDistance))) return modules;
  const { profile, report } = compilation;
  const name = nameForDistances(modules);
  let sent: Variable | undefined;
  return modules.map((module) => {
    const own = module.variables.find(isClipDistance);
    const isNative = machineFor(module, compilation).features.includes('clipDistances');
    if (isNative || (own && extensionFor(module, own))) return module;
    const edit = new Edit(module);
    // The fragment stage may declare fewer distances than the vertex stage writes.
    const { type } = (sent && (!own || memberCount(sent.type) > memberCount(own.type)) ? sent : own) ?? {};
    if (!type) return module;
    const varying = own
      ? edit.replace(own, derive(own, { name, type, synthetic: true, builtIn: undefined }))
      : edit.ensure({ name, type, storage: 'input', synthetic: true });
    if (sent) discardOutside(edit, varying, usedElements(modules[0], sent));
    else if (module.stage === 'vertex') sent = own;
    if (module.stage === 'vertex' && modules.length === 1) {
      const cause = `${profile.name} has no clip distances, so nothing is clipped`;
      report.warn(varying.span, `${cause}; link the two stages together, and the fragment stage discards instead`);
    }
    return edit.finish();
  });
}
