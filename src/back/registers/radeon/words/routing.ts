// The rasteriser's words. A route can fill two temporaries, one with coordinates and one with a colour, and takes each
// from a pointer into the vertex unit's results.

import { range } from '../../../../ir/types.ts';
import type { Chip } from '../chips.ts';
import { COORDINATE_SETS, lanesBefore, SPRITE_LANES } from '../crossing.ts';
import type { Export, Route } from '../slots.ts';
import { bitFields, pack, packList, refuseWords, unpack, unpackList } from './bit-fields.ts';
import { ADDRESS, type ChipState, type PacketWriter } from './packets.ts';

const COUNTS = bitFields({ lanes: [0, 7], colors: [7, 4], isPrecise: [18, 1] });
const SPRITES = bitFields({ isOn: [0, 1], sources: [16, 16] });

const R300_RASTERISER = {
  pointers: ADDRESS.r300Pointers,
  routes: ADDRESS.r300Routes,
  pointer: bitFields({ firstLane: [0, 6], color: [6, 3], format: [9, 4], picks: [13, 12] }),
  route: bitFields({
    coordinatePointer: [0, 3],
    writesCoordinate: [3, 1],
    coordinateTemporary: [6, 5],
    colorPointer: [11, 3],
    colorUse: [14, 1],
    colorTemporary: [17, 5],
  }),
  pickWidth: 3,
  /** The pick for one is the next. */
  zeroPick: 4,
};

/** Its picks name lanes outright, so it has no bits for a first lane. */
const R500_RASTERISER: typeof R300_RASTERISER = {
  pointers: ADDRESS.r500Pointers,
  routes: ADDRESS.r500Routes,
  pointer: { firstLane: [0, 0], picks: [0, 24], color: [24, 3], format: [27, 4] },
  route: {
    coordinatePointer: [0, 4],
    writesCoordinate: [4, 1],
    coordinateTemporary: [5, 7],
    colorPointer: [12, 4],
    colorUse: [16, 2],
    colorTemporary: [18, 7],
  },
  pickWidth: 6,
  zeroPick: 62,
};

const [AS_COLOR, AS_FACING] = [1, 3];

/** By their numbers. */
const COLOR_FORMATS = ['rgba', 'rgb0', 'rgb1', undefined, '000a', '0000', '0001', undefined, '111a', '1110', '1111'];

/** Positions round to the nearest, and colours are clamped. */
const ROUNDING = 1;

export function encodeRouting(
  exports: readonly Export[],
  routes: readonly Route[],
  chip: Chip,
  out: PacketWriter,
): void {
  const layout = chip.isR500 ? R500_RASTERISER : R300_RASTERISER;
  const coordinates = routes.filter((route) => route.kind === 'coordinate');
  const colors = routes.filter((route) => route.kind !== 'coordinate');
  const lanes = lanesBefore(exports, exports.length);
  const exportedColors = exports.filter(({ kind }) => kind === 'color').length;
  const rasterised = exportedColors + colors.filter(({ kind }) => kind === 'facing').length;
  // The chip hangs with nothing to rasterise, so then it gets a constant colour that goes nowhere.
  const isIdle = lanes + rasterised === 0;

  const words = range(Math.max(coordinates.length, colors.length, 1)).map((number) => {
    const [coordinate, color] = [coordinates.at(number), colors.at(number)];
    const firstLane = chip.isR500 ? 0 : (coordinate?.lanes.find((lane) => typeof lane === 'number') ?? 0);
    const picks = (coordinate?.lanes ?? []).map((lane) =>
      typeof lane === 'number' ? lane - firstLane : layout.zeroPick + +(lane === 'one'),
    );
    const pointer = pack(layout.pointer, {
      firstLane,
      picks: packList(picks, layout.pickWidth),
      color: color && (color.kind === 'color' ? color.index : exportedColors),
      format: COLOR_FORMATS.indexOf(color?.kind === 'color' ? color.format : isIdle ? '0001' : 'rgba'),
    });
    const route = pack(layout.route, {
      ...(coordinate && {
        coordinatePointer: number,
        writesCoordinate: true,
        coordinateTemporary: coordinate.temporary,
      }),
      ...(color && {
        colorPointer: number,
        colorUse: color.kind === 'color' ? AS_COLOR : AS_FACING,
        colorTemporary: color.temporary,
      }),
    });
    return { pointer, route };
  });

  const sprites = exports.flatMap((each) => (each.kind === 'set' ? +(each.lanes === SPRITE_LANES) : []));
  out.set(ADDRESS.spriteControl, pack(SPRITES, { isOn: true, sources: packList(sprites, 2) }));
  out.set(ADDRESS.colorRounding, ROUNDING);
  out.set(ADDRESS.rasterCounts, pack(COUNTS, { lanes, colors: isIdle ? 1 : rasterised, isPrecise: true }));
  out.set(ADDRESS.routeCount, words.length - 1);
  out.set(layout.pointers, ...words.map(({ pointer }) => pointer));
  out.set(layout.routes, ...words.map(({ route }) => route));
}

export function decodeRoutes(state: ChipState, chip: Chip): Route[] {
  const layout = chip.isR500 ? R500_RASTERISER : R300_RASTERISER;
  const count = (state.read(ADDRESS.routeCount) & 15) + 1;
  if (count > COORDINATE_SETS) refuseWords(`there are ${count} routes, and the chip has ${COORDINATE_SETS}`);
  const routes: Route[] = [];
  for (const number of range(count)) {
    const owner = `route ${number}`;
    const route = unpack(layout.route, state.read(layout.routes, number), owner);
    if (route.writesCoordinate) {
      const { firstLane, picks } = unpack(layout.pointer, state.read(layout.pointers, route.coordinatePointer));
      const lanes = unpackList(picks, layout.pickWidth, 4).map((pick) =>
        pick < layout.zeroPick
          ? firstLane + pick
          : ((['zero', 'one'] as const)[pick - layout.zeroPick] ??
            refuseWords(`${owner} has the unknown selector ${pick}`)),
      );
      routes.push({ temporary: route.coordinateTemporary, kind: 'coordinate', lanes });
    }
    const temporary = route.colorTemporary;
    if (route.colorUse === AS_FACING) routes.push({ temporary, kind: 'facing' });
    else if (route.colorUse === AS_COLOR) {
      const { color, format } = unpack(layout.pointer, state.read(layout.pointers, route.colorPointer));
      const letters = COLOR_FORMATS[format] ?? refuseWords(`${owner} has the unknown colour format ${format}`);
      routes.push({ temporary, kind: 'color', index: color, format: letters });
    } else if (route.colorUse) refuseWords(`${owner} writes its colour in an unknown way`);
  }
  return routes.sort((a, b) => a.temporary - b.temporary);
}
