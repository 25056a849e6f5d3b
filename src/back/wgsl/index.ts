// The WGSL back end. A pass that finds nothing to do gives its module back, so most shaders are copied only by `reshape`.

import { warnOfIncoherence, warnOfVariance } from '../../interface/lost-qualifiers.ts';
import { type InterfaceDialect, settleInterface } from '../../interface/settle-interface.ts';
import { commonPasses } from '../../lower/common-passes.ts';
import { legalise } from '../../lower/legalise.ts';
import type { BackEnd } from '../../pipeline/parts.ts';
import { endLoopsOnDiscard } from '../source/end-loops-on-discard.ts';
import { checkLimits } from '../source/limits.ts';
import { Names } from '../source/names.ts';
import { bindResources } from './bind.ts';
import { layOutBuffers } from './lay-out.ts';
import { checkFragment } from './limits.ts';
import { WgslPrinter } from './printer.ts';
import { reshape } from './reshape.ts';
import { settleBarriers } from './settle-barriers.ts';
import { isReserved, spellInterfaceType } from './spelling.ts';
import { splitResources } from './split-resources.ts';
import { surveyUsage } from './usage.ts';

const dialect: InterfaceDialect = {
  keeps: () => false,
  legalName(name) {
    const plain = name.replace(/^gl_/, '').replace(/_+/g, '_');
    return plain === '_' || isReserved(plain) ? `x${plain}` : plain;
  },
  spell: spellInterfaceType,
};

const emitWgsl: BackEnd['emit'] = (linked, compilation) => {
  const { report, options } = compilation;
  for (const module of linked) {
    warnOfVariance(module, compilation);
    warnOfIncoherence(module, compilation);
  }
  // Buffers are laid out from the source's types, so before those are lowered.
  const placed = layOutBuffers(splitResources(settleInterface(linked, compilation, dialect), report));
  // Barriers and loops are judged after the legaliser has added its routines.
  const modules = placed.map((module) =>
    reshape(endLoopsOnDiscard(settleBarriers(legalise(module, compilation), report)), compilation),
  );
  for (const module of modules) {
    checkLimits(module, compilation);
    checkFragment(module, compilation);
  }
  const names = Names.of(modules, { isReserved, overloads: false }, options.minify);
  for (const entry of modules[0].entries.filter((entry) => names[0].get(entry) !== entry.name)) {
    report.error(
      entry.span,
      `WGSL cannot export '${entry.name}' under that name, which is reserved or overloaded; rename it`,
    );
  }
  const usages = modules.map((module) => surveyUsage(module, report));
  const bindings = bindResources(modules, usages, names, compilation);
  return modules.map((module, index) =>
    new WgslPrinter(module, names[index], usages[index], bindings, compilation).print(),
  );
};

export const wgslBackEnd: BackEnd = { output: 'wgsl', passes: commonPasses, emit: emitWgsl };
