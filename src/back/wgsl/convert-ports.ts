// Leaves only the inputs and outputs that WGSL has, with the types that it gives them. Where the source's variable has
// another type, it becomes private, and the entry point converts between the two.

import type { Builder } from '../../ir/builder.ts';
import { isMentioned } from '../../ir/mentions.ts';
import { type Module, type Node, shapeOf } from '../../ir/module.ts';
import { elementType, intType, type NumericType, numericType, type Type, uintType, vec4Type } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { Edit } from '../../transform/edit.ts';
import { removeDeadCode } from '../../transform/remove-dead-code.ts';
import { BUILT_IN_NAMES } from './spelling.ts';

/** Takes an index, a mask as an array of one int, or a colour. */
function convert(b: Builder, value: Node, type: Type): Node {
  if (type === intType) return b.toInt(value);
  if (type.kind === 'array') return b.construct(type, [b.toInt(value)]);
  if (value.type.kind === 'array') return b.toUint(b.extract(value, 0));
  const { scalar, rows } = shapeOf(value);
  return b.vector(value, b.constant(numericType(scalar, 4 - rows), [0, 0, 0, 1].slice(rows)));
}

function retypePort(edit: Edit, variable: Variable, type: Type): void {
  if (type === variable.type) return;
  const port = edit.detach(variable, { type });
  const copy = (b: Builder, from: Variable, to: Variable): void =>
    b.store(b.reference(to), convert(b, b.load(b.reference(from)), to.type));
  if (variable.storage === 'input') edit.before.push((b) => copy(b, port, variable));
  else edit.after.push((b) => copy(b, variable, port));
}

function replaceMissing(edit: Edit, variable: Variable, { report }: Compilation): void {
  const { name, builtIn, span, type } = variable;
  const warn = (outcome: string): void =>
    report.warn(span, `WebGPU's points are one pixel wide, so ${name} ${outcome}; draw a quad for each point`);
  if (builtIn === 'pointSize') warn('is ignored');
  else if (builtIn === 'pointCoord') {
    warn('is always (0.5, 0.5)');
    edit.before.push((b) => b.store(b.reference(variable), b.literal(type as NumericType, 0.5)));
  } else report.error(span, `WebGPU has no ${name}; pass the value in a uniform or a varying`);
}

export function convertPorts(module: Module, compilation: Compilation): Module {
  const { stage, variables } = module;
  const edit = new Edit(module);
  for (let index = 0; index < variables.length; index++) {
    const variable = variables[index];
    const { storage, builtIn, type } = variable;
    if (storage !== 'input' && storage !== 'output') continue;
    if (!builtIn) {
      // WebGPU refuses a colour with fewer components than its target has.
      if (storage === 'output' && stage === 'fragment')
        retypePort(edit, variable, numericType((type as NumericType).scalar, 4));
      continue;
    }
    // One that is only declared again must not replace the depth or the coverage with zero.
    const isWanted = builtIn === 'position' || isMentioned(module, variable);
    if (isWanted && BUILT_IN_NAMES[builtIn])
      retypePort(edit, variable, elementType(type) === intType ? uintType : type);
    else {
      if (isWanted) replaceMissing(edit, variable, compilation);
      edit.makePrivate(variable);
    }
  }
  if (stage === 'vertex') edit.builtIn('position', vec4Type, 'output');
  // Nothing may read what has become private.
  return edit.variables === variables ? module : removeDeadCode(edit.finish());
}
