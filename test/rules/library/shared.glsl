#pragma once

struct Split {
  uint low;
  uint high;
};

const uint64_t FACTORS[4] = uint64_t[](3ul, 0x100000001ul, 0xfffffffffffffffful, 7ul);

Split halves(uint64_t value) {
  return Split(uint(value), uint(value >> 32));
}

uint64_t scaled(uint64_t value, uint index) {
  return value * FACTORS[index & 3u];
}
