// WebGL's own extensions. Nothing in a shader can stand in for several draws or views, so a source that asks for one of
// these gets the target's own, and the output asks for it in turn.

import type { BuiltIn } from '../ir/built-ins.ts';
import type { Report } from '../ir/diagnostics.ts';
import type { Module, Stage, WebGlExtension } from '../ir/module.ts';
import { memberCount } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { derive } from '../ir/variable.ts';
import type { Compilation } from '../pipeline/compilation.ts';
import { hostOf } from '../pipeline/presets.ts';
import { Edit } from '../transform/edit.ts';

const EXTENSION_OF_BUILT_IN: Partial<Record<BuiltIn, WebGlExtension>> = {
  drawIndex: 'ANGLE_multi_draw',
  viewIndex: 'OVR_multiview2',
  clipDistance: 'ANGLE_clip_cull_distance',
  cullDistance: 'ANGLE_clip_cull_distance',
};

const ownerOf = ({ builtIn }: Variable): WebGlExtension | undefined => builtIn && EXTENSION_OF_BUILT_IN[builtIn];

/** The extension that supplies this built-in in the output, if one does. Valid after `settleExtensions`. */
export function extensionFor({ settings }: Module, variable: Variable): WebGlExtension | undefined {
  const extension = ownerOf(variable);
  return extension && settings.extensions?.includes(extension) ? extension : undefined;
}

/** Whether the host can enable the extension in every stage that uses it. */
function canEnable(
  stages: readonly Stage[] | undefined,
  extension: WebGlExtension,
  modules: readonly Module[],
): boolean {
  const usesIt = ({ variables }: Module): boolean => variables.some((variable) => ownerOf(variable) === extension);
  return stages !== undefined && modules.filter(usesIt).every(({ stage }) => stages.includes(stage));
}

/** WebGL wants an array of distances to have one length in both stages, and the fragment stage may leave it unsaid. */
function matchDistances(vertex: Module, fragment: Module): Module {
  const edit = new Edit(fragment);
  for (const input of fragment.variables) {
    const output = extensionFor(fragment, input) && vertex.variables.find(({ builtIn }) => builtIn === input.builtIn);
    if (output && memberCount(output.type) > memberCount(input.type))
      edit.replace(input, derive(input, { type: output.type }));
  }
  return edit.finish();
}

/** What to do on a target without the extension. Distances are not here, since some targets have or lower them. */
const ALTERNATIVES = new Map<WebGlExtension, string>([
  ['ANGLE_multi_draw', 'make each draw by itself, with its number in a uniform in place of gl_DrawID'],
  ['OVR_multiview2', 'draw each view by itself, with its number in a uniform in place of gl_ViewID_OVR'],
]);

function refuse({ settings, variables }: Module, extension: WebGlExtension, host: string, report: Report): void {
  const alternative = ALTERNATIVES.get(extension);
  const variable = variables.find((each) => ownerOf(each) === extension);
  const use = variable ?? (extension === 'OVR_multiview2' ? settings.views : undefined);
  if (alternative && use) report.error(use.span, `${host} has no GL_${extension}; ${alternative}`);
}

/** Leaves in each stage's settings the extensions that the program asks for and the target has. */
export function settleExtensions(
  modules: readonly Module[],
  { profile, options, report }: Compilation,
): readonly Module[] {
  if (!modules.some(({ settings }) => settings.extensions)) return modules;
  const asked = [...new Set(modules.flatMap(({ settings }) => settings.extensions ?? []))];
  const host = hostOf(options);
  const extensions = asked.filter(
    (extension) =>
      profile.glsl?.extensions?.includes(extension) &&
      (!host?.enables || canEnable(host.enables[extension], extension, modules)),
  );
  const place = host?.enables ? `${profile.name} under ${host.name}` : profile.name;
  for (const module of modules) {
    for (const extension of asked.filter((name) => !extensions.includes(name)))
      refuse(module, extension, place, report);
  }
  const [first, second] = modules.map((module) => ({ ...module, settings: { ...module.settings, extensions } }));
  return second ? [first, matchDistances(first, second)] : [first];
}
