// Unsigned division. A float gives part of the quotient, and integers then say exactly what is left to divide.
// The estimate is made 32 units of the last place too small, so no driver's rounding can make it too large.

#define SHRINK (1.0 - 1.0 / 262144.0)

float approximate(uint64_t value) {
  vec2 words = vec2(unpackUint2x32(value));
  return words.y * 4294967296.0 + words.x;
}

// Leaves the remainder in `rest`. The quotient must fit a word. Each turn finds 17 bits of it or more.
uint divideNarrow(inout uint64_t rest, uint64_t divisor) {
  float scale = SHRINK / approximate(divisor);
  uint quotient = 0u;
  while (rest >= divisor) {
    uint part = max(uint(approximate(rest) * scale), 1u);
    rest -= part * divisor;
    quotient += part;
  }
  return quotient;
}

uint divideUint(uint dividend, uint divisor) {
  uint64_t rest = dividend;
  return divisor == 0u ? ~0u : divideNarrow(rest, divisor);
}

uint64_t divideLong(inout uint64_t rest, uint64_t divisor) {
  uvec2 words = unpackUint2x32(divisor);
  uvec2 quotient = uvec2(~0u);
  if ((words.x | words.y) != 0u) {
    quotient.y = 0u;
    if (words.y == 0u) {
      uvec2 dividend = unpackUint2x32(rest);
      quotient.y = dividend.y / words.x;
      rest = packUint2x32(uvec2(dividend.x, dividend.y - quotient.y * words.x));
    }
    quotient.x = divideNarrow(rest, divisor);
  }
  return packUint2x32(quotient);
}

uint64_t divideUint64(uint64_t dividend, uint64_t divisor) {
  return divideLong(dividend, divisor);
}

uint64_t remainderUint64(uint64_t dividend, uint64_t divisor) {
  divideLong(dividend, divisor);
  return dividend;
}
