// Turns the slots of a Radeon listing into TGSI that does what the chip would, slot by slot, so that the executor runs
// the final code. It takes their word for their own legality. Literals come from the constant registers, as on a chip.

import { declarationLine } from '../../back/registers/print/spelling.ts';
import type { Listing } from '../../back/registers/radeon/listing.ts';
import { temporariesIn } from '../../back/registers/radeon/slots.ts';
import { translateFragmentCode } from './fragment-unit.ts';
import { TgsiWriter } from './tgsi-writer.ts';
import { translateVertexCode } from './vertex-unit.ts';

/** Fills the temporaries that inputs arrive in, and gives the declarations of any more inputs that it takes. */
function receiveInputs(out: TgsiWriter, { program, arrivals, machine }: Listing, isTwoSided: boolean): string[] {
  const inputs = program.declarations.filter(({ file }) => file === 'IN');
  const added = new Map<string, string>();
  const extraInput = (meaning: string): string => {
    const name = added.get(meaning) ?? `IN[${Math.max(...inputs.map(({ last }) => last)) + 1 + added.size}]`;
    added.set(meaning, name);
    return name;
  };
  arrivals.forEach((input, index) => {
    const [temporary, given] = [`TEMP[${index}]`, `IN[${input}]`];
    const semantic = inputs.find(({ first }) => first === input)?.semantic;
    if (semantic?.name === 'FACE' && machine.registers?.facing === 'inverted')
      out.emit('SLT', temporary, `${given}.xxxx`, out.number(0));
    else if (semantic?.name === 'COLOR' && isTwoSided) {
      const back = extraInput(`BCOLOR[${semantic.index}], COLOR`);
      out.emit('CMP', temporary, `${extraInput('FACE, CONSTANT')}.xxxx`, back, given);
    } else out.emit('MOV', temporary, given);
    if (machine.floatFormat) out.narrow(temporary, temporary, machine.floatFormat, 'cut');
  });
  return Array.from(added, ([meaning, name]) => `DCL ${name}, ${meaning}`);
}

/** `isTwoSided` says that the rasteriser gives a back face the back colours. */
export function translateListing(listing: Listing, isTwoSided = false): string {
  const { code, program, constants } = listing;
  const temporaries = Math.max(temporariesIn(code), listing.arrivals.length);
  const out = new TgsiWriter(temporaries);
  const added = receiveInputs(out, listing, isTwoSided);
  if (code.stage === 'vertex') translateVertexCode(out, code, listing);
  else translateFragmentCode(out, code, listing);
  return out.text([
    program.stage === 'vertex' ? 'VERT' : 'FRAG',
    ...program.properties.map((property) => `PROPERTY ${property}`),
    ...program.declarations
      .filter(({ file }) => file !== 'TEMP' && file !== 'CONST')
      .map((each) => declarationLine(each)),
    ...added,
    ...(constants ? [`DCL CONST[0..${constants - 1}]`] : []),
    `DCL TEMP[0..${temporaries - 1}]`,
  ]);
}
