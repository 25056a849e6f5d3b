#include "shared.glsl"

const Split STEPS[2] = Split[](Split(1u, 2u), Split(30u, 40u));

void swap(inout uint first, out uint second, uint replacement) {
  second = first;
  first = replacement;
  if (replacement == 0u) return;
  first++;
}

// Has every kind of node that a routine may hold.
uint mixed(uint x, uint y) {
  Split parts = halves(scaled(uint64_t(x) << 20, y) + FACTORS[x & 3u]);
  uvec3 lanes = uvec3(parts.low, halves(x).low, STEPS[y & 1u].high);
  uint history[3];
  for (int turn = 0; turn < 3; turn++) {
    history[turn] = lanes[turn];
    switch (int(x % 5u) - turn) {
      case -1:
      case 1:
        continue;
      case 2:
        lanes.zx = lanes.xy + 1u;
      default:
        swap(lanes.y, parts.high, history[turn] & 3u);
        break;
    }
    if (lanes.y == 2u) break;
  }
  mat2 turning = mat2(float(y & 7u), -0.0, 1.0, 2.0);
  return lanes.x ^ lanes.y ^ lanes.z ^ parts.high ^ history[y % 3u] ^ uint((turning * vec2(2.0, 3.0)).x);
}
