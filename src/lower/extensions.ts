// WebGL's own extensions. Nothing in a shader can stand in for several draws or views, so a source that asks for one of
// these gets the target's own, and the output asks for it in turn.

import type { Report } from '../ir/diagnostics.ts';
import type { Module, WebGlExtension } from '../ir/module.ts';
import { memberCount } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import type { Compilation } from '../pipeline/compilation.ts';

const EXTENSION_OF_VARIABLE = new Map<string, WebGlExtension>([
  ['gl_DrawID', 'ANGLE_multi_draw'],
  ['gl_ViewID_OVR', 'OVR_multiview2'],
  ['gl_ClipDistance', 'ANGLE_clip_cull_distance'],
  ['gl_CullDistance', 'ANGLE_clip_cull_distance'],
]);

/** The extension that supplies this built-in in the output, if one does. Valid after `settleExtensions`. */
export function extensionFor({ settings }: Module, { name }: Variable): WebGlExtension | undefined {
  const extension = EXTENSION_OF_VARIABLE.get(name);
  return extension && settings.extensions?.includes(extension) ? extension : undefined;
}

/** three.js puts code ahead of the output, so only three can enable an extension: two of them, in the vertex stage. */
function threeCanEnable(extension: WebGlExtension, modules: readonly Module[]): boolean {
  const needsIt = ({ variables }: Module): boolean =>
    variables.some(({ name }) => EXTENSION_OF_VARIABLE.get(name) === extension);
  return extension !== 'OVR_multiview2' && modules.filter(needsIt).every(({ stage }) => stage === 'vertex');
}

/** WebGL wants an array of distances to have one length in both stages, and the fragment stage may leave it unsaid. */
function matchDistances([vertex, fragment]: readonly Module[]): void {
  for (const input of fragment?.variables ?? []) {
    const output = extensionFor(fragment, input) && vertex.variables.find(({ name }) => name === input.name);
    if (output && memberCount(output.type) > memberCount(input.type)) input.type = output.type;
  }
}

/** What to do on a target without the extension. Distances are not here, since some targets have or lower them. */
const ALTERNATIVES = new Map<WebGlExtension, string>([
  ['ANGLE_multi_draw', 'make each draw by itself, with its number in a uniform in place of gl_DrawID'],
  ['OVR_multiview2', 'draw each view by itself, with its number in a uniform in place of gl_ViewID_OVR'],
]);

function refuse({ settings, variables }: Module, extension: WebGlExtension, host: string, report: Report): void {
  const alternative = ALTERNATIVES.get(extension);
  const variable = variables.find(({ name }) => EXTENSION_OF_VARIABLE.get(name) === extension);
  const use = variable ?? (extension === 'OVR_multiview2' ? settings.views : undefined);
  if (alternative && use) report.error(use.span, `${host} has no GL_${extension}; ${alternative}`);
}

/** Leaves in each stage's settings the extensions that the program asks for and the target has. */
export function settleExtensions(modules: readonly Module[], { profile, options, report }: Compilation): Module[] {
  const asked = [...new Set(modules.flatMap(({ settings }) => settings.extensions ?? []))];
  if (asked.length === 0) return [...modules];
  const isThree = options.preset === 'three';
  const extensions = asked.filter(
    (extension) => profile.glsl?.extensions?.includes(extension) && (!isThree || threeCanEnable(extension, modules)),
  );
  const settled = modules.map((module) => ({ ...module, settings: { ...module.settings, extensions } }));
  const host = isThree ? `${profile.name} under three.js` : profile.name;
  for (const module of modules) {
    for (const extension of asked.filter((name) => !extensions.includes(name))) refuse(module, extension, host, report);
  }
  report.throwIfFailed();
  matchDistances(settled);
  return settled;
}
