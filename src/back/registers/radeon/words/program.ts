// A whole program as packets, and back.

import { CHIPS, type Chip } from '../chips.ts';
import type { FragmentCode, VertexCode } from '../slots.ts';
import { ADDRESS, type ChipState, PacketWriter } from './packets.ts';
import { decodeR300Fragment, encodeR300Fragment } from './r300-fragment.ts';
import { decodeR500Fragment, encodeR500Fragment } from './r500-fragment.ts';
import { decodeRoutes, encodeRouting } from './routing.ts';
import { decodeVertexCode, encodeVertexCode, statesR500 } from './vertex.ts';

export interface ChipProgram {
  vertex?: VertexCode;
  fragment?: FragmentCode;
}

/** The slots must have passed `checkSlots`. The routing needs both stages, and is left out with one. */
export function encodeProgram({ vertex, fragment }: ChipProgram, chip: Chip): Uint32Array {
  const out = new PacketWriter();
  if (vertex) encodeVertexCode(vertex, chip, out);
  if (vertex && fragment) encodeRouting(vertex.exports, fragment.routes, chip, out);
  if (fragment) (chip.isR500 ? encodeR500Fragment : encodeR300Fragment)(fragment, out);
  return out.finish();
}

/** Only R500 has a port for fragment code, and a bit of its own in the vertex unit's control. */
export function chipLoaded({ registers }: ChipState): Chip {
  const isR500 = registers.has(ADDRESS.r500UploadPosition) || statesR500(registers.get(ADDRESS.vertexControl) ?? 0);
  return isR500 ? CHIPS.r500 : CHIPS.r300;
}

/** Gives the stages that the stream has loaded. Throws a DecodeError. */
export function decodeProgram(state: ChipState, chip: Chip): ChipProgram {
  const loads = (address: number): boolean => state.registers.has(address);
  const vertex = loads(ADDRESS.vertexCodeRange) ? decodeVertexCode(state, chip) : undefined;
  if (!loads(ADDRESS.fragmentConfiguration)) return { vertex };
  const code = (chip.isR500 ? decodeR500Fragment : decodeR300Fragment)(state);
  const routes = vertex || loads(ADDRESS.routeCount) ? decodeRoutes(state, chip) : [];
  return { vertex, fragment: { stage: 'fragment', ...code, routes } };
}
