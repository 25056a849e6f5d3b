// What the sources of one stage say about the stage as a whole.

import type { BuiltIn } from '../ir/built-ins.ts';
import type { ShaderConventions } from '../ir/conventions.ts';
import type { Report } from '../ir/diagnostics.ts';
import type { Module, Settings } from '../ir/module.ts';

const uses = ({ variables }: Module, ...wanted: BuiltIn[]): boolean =>
  variables.some(({ builtIn }) => builtIn && wanted.includes(builtIn));

/** Only a source that names `fragCoord` says how it is laid out, and `mergeSettings` checks that those agree. */
export const mergeConventions = (sources: readonly Module[]): ShaderConventions =>
  (sources.find((source) => uses(source, 'fragCoord')) ?? sources[0]).conventions;

export function mergeSettings(sources: readonly Module[], report: Report): Settings {
  const merged = { ...sources[0].settings };
  if (sources.length === 1) return merged;
  for (const { settings, span } of sources.slice(1)) {
    if (settings.language !== 'glsl' || merged.language !== 'glsl' || Boolean(settings.es) !== Boolean(merged.es)) {
      report.error(span, 'only GLSL sources of one dialect can share a stage; give this one a program of its own');
    }
    merged.version = Math.max(merged.version ?? 0, settings.version ?? 0);
    merged.zeroesShared ||= settings.zeroesShared;
    merged.earlyFragmentTests ||= settings.earlyFragmentTests;
    if (settings.extensions) merged.extensions = [...(merged.extensions ?? []), ...settings.extensions];
    merged.views ??= settings.views;
    merged.precise ??= settings.precise;
    merged.workgroupSize ??= settings.workgroupSize;
  }
  const requireAgreement = (
    what: string,
    concerned: readonly Module[],
    value: (settings: Settings, conventions: ShaderConventions) => unknown,
  ): void => {
    const textOf = ({ settings, conventions }: Module): string => `${value(settings, conventions)}`;
    const odd = concerned.find((source) => textOf(source) !== textOf(concerned[0]));
    if (odd) report.error(odd.span, `the sources of this stage differ in ${what}; declare it the same way in each`);
  };
  const withFragCoord = sources.filter((source) => uses(source, 'fragCoord'));
  requireAgreement('the layout of gl_FragCoord', withFragCoord, (_, own) => [own.fragCoordY, own.pixelCenter]);
  const withPerVertex = sources.filter(
    (source) => source.settings.perVertex || uses(source, 'position', 'pointSize', 'clipDistance'),
  );
  requireAgreement('gl_PerVertex', withPerVertex, (own) => own.perVertex);
  const withSize = sources.filter(({ settings }) => settings.workgroupSize);
  requireAgreement('the local size', withSize, (own) => own.workgroupSize);
  const withViews = sources.filter(({ settings }) => settings.views);
  requireAgreement('the number of views', withViews, (own) => own.views?.count);
  return merged;
}
