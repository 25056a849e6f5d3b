// IEEE 754 doubles in integers, rounded to nearest even. Floats serve only as estimates, made small enough that
// neither a driver's rounding nor its reordering can change a result. Drivers inline every call, so size counts.

#define HIGH(value) unpackUint2x32(value).y
#define JOIN(low, high) packUint2x32(uvec2(low, high))
#define SIGN(x) (unpackDouble2x32(x).y & 0x80000000u)
#define FIELD(high) int(high >> 20 & 0x7ffu)

// Zero, infinity and NaN are given the exponents -EXTREME, EXTREME and INVALID. These stay far from every finite one
// under the usual sums and differences, so underflow and overflow produce most special results unasked.
#define EXTREME 8192
#define INVALID 65536

// The lowest bit of the result is set if any bit was lost, which is all that rounding needs to know of them.
uint64_t shiftRightSticky(uint64_t value, int count) {
  uvec2 words = unpackUint2x32(value);
  if (count > 31) {
    words = uvec2(words.y | min(words.x, 1u), 0u);
    count = min(count - 32, 31);
  }
  int back = 31 - count;
  return JOIN(words.x >> count | words.y << 1 << back | min(words.x << 1 << back, 1u), words.y >> count);
}

// Moves the leading one to bit 63, and lowers the exponent to match.
uint64_t normalised(uint64_t value, inout int exponent) {
  uvec2 words = unpackUint2x32(value);
  if (words.y == 0u) {
    exponent = words.x == 0u ? 31 - EXTREME : exponent - 32;
    words = uvec2(0u, max(words.x, 1u));
  }
  int top = findMSB(words.y);
  int count = 31 - top;
  exponent -= count;
  return JOIN(words.x << count, words.y << count | words.x >> 1 >> top);
}

// The leading one is at bit 52, also for a subnormal, whose biased exponent then falls below 1.
uint64_t significandOf(double x, out int exponent) {
  uvec2 words = unpackDouble2x32(x);
  exponent = FIELD(words.y);
  uint64_t fraction = JOIN(words.x, words.y & 0xfffffu);
  if (uint(exponent - 1) >= 0x7feu) {
    if (exponent == 0) {
      exponent = 12;
      fraction = normalised(fraction, exponent) >> 11;
    } else exponent = fraction == 0ul ? EXTREME : INVALID;
  }
  return fraction | 1ul << 52;
}

// Takes the leading one at bit 63, and one less than the biased exponent, since that bit is added to the field.
double roundToDouble(uint signBit, int exponent, uint64_t significand) {
  if (uint(exponent) >= 0x7feu) {
    if (exponent < 0) significand = shiftRightSticky(significand, -exponent);
    else significand = JOIN(0u, exponent < 3 * EXTREME ? 0u : 1u << 30);
    exponent = exponent < 0 ? 0 : 0x7ff;
  }
  uvec2 kept = unpackUint2x32(significand >> 11);
  uint up = uint((uint(significand) << 21 | kept.x & 1u) > 0x80000000u);
  return uint64BitsToDouble(JOIN(kept.x, kept.y + uint(exponent << 20) | signBit) + up);
}

// The same, with the leading one at bit 63 or 62.
double roundProduct(uint signBit, int exponent, uint64_t significand) {
  if (int(HIGH(significand)) >= 0) {
    significand <<= 1;
    exponent--;
  }
  return roundToDouble(signBit, exponent, significand);
}

// As roundToDouble takes it, but with room above for a carry, and with a subnormal left as it is.
uint64_t addendOf(uvec2 words, out int exponent) {
  exponent = max(FIELD(words.y) - 1, 0);
  return JOIN(words.x, words.y - uint(exponent << 20)) << 10;
}

double addDoubles(double x, double y) {
  uvec2 larger = unpackDouble2x32(x);
  uvec2 smaller = unpackDouble2x32(y);
  bool opposite = int(larger.y ^ smaller.y) < 0;
  uvec2 sizes = uvec2(larger.y, smaller.y) << 1;
  if (sizes.x == sizes.y) {
    sizes = uvec2(larger.x, smaller.x);
    if (opposite && sizes.x == sizes.y) return packDouble2x32(uvec2(0u, FIELD(larger.y) < 0x7ff ? 0u : 0x7ff80000u));
  }
  if (sizes.x < sizes.y) {
    larger = unpackDouble2x32(y);
    smaller = unpackDouble2x32(x);
  }
  int exponent, other;
  uint64_t sum = addendOf(larger, exponent);
  if (exponent == 0x7fe) return packDouble2x32(larger);
  uint64_t addend = addendOf(smaller, other);
  addend = shiftRightSticky(addend, exponent++ - other);
  if (opposite) sum -= addend;
  else sum += addend;
  sum = normalised(sum, exponent);
  return roundToDouble(larger.y & 0x80000000u, exponent, sum);
}

// Sums of products of 14 bits fit a word, so no carry need be found.
uvec4 limbsOf(uint64_t significand) {
  return uvec4(uvec3(uint(significand), uint(significand) >> 14, significand >> 28) & 0x3fffu, HIGH(significand) >> 10);
}

// The top 64 of the 106 bits. `rest` is zero only if the others are.
uint64_t multiplySignificands(uint64_t first, uint64_t second, out uint rest) {
  uvec4 x = limbsOf(first);
  uvec4 y = limbsOf(second);
  uint column2 = ((x.x * y.x >> 14) + x.x * y.y + x.y * y.x >> 14) + x.x * y.z + x.y * y.y + x.z * y.x;
  uint column3 = (column2 >> 14) + x.x * y.w + x.y * y.z + x.z * y.y + x.w * y.x;
  uint column4 = x.y * y.w + x.z * y.z + x.w * y.y;
  uint column5 = x.z * y.w + x.w * y.z;
  rest = uint(first) * uint(second) | column2 << 18;
  return JOIN(
    column3 + (column4 << 14) + (column5 << 28),
    (((column3 >> 14) + column4 >> 14) + column5 >> 4) + (x.w * y.w << 10)
  );
}

int productExponent(int first, int second) {
  return abs(first - second) == 2 * EXTREME ? INVALID : first + second - 1023;
}

double multiplyDoubles(double x, double y) {
  int first, second;
  uint rest;
  uint64_t product = multiplySignificands(significandOf(x, first), significandOf(y, second), rest);
  uint signBit = (unpackDouble2x32(x).y ^ unpackDouble2x32(y).y) & 0x80000000u;
  return roundProduct(signBit, productExponent(first, second), product | min(rest, 1u));
}

// Long division, 14 bits at a time. A digit may be one too small, which the next one makes up.
double divideDoubles(double x, double y) {
  int first, second;
  uint64_t rest = significandOf(x, first);
  uint64_t divisor = significandOf(y, second);
  uvec2 halves = uvec2(uint(divisor) & 0xffffu, uint(divisor) >> 16);
  float scale = 16383.875 / float(HIGH(divisor));
  uint64_t quotient = 0ul;
  for (int turn = 0; turn < 4; turn++) {
    uint digit = uint(float(HIGH(rest)) * scale);
    uint carried = digit * halves.y + (digit * halves.x >> 16) >> 16;
    rest = (rest << 14) - JOIN(digit * uint(divisor), digit * HIGH(divisor) + carried);
    quotient = (quotient << 14) + digit;
  }
  bool inexact = rest != 0ul && rest != divisor;
  quotient = quotient + uint(rest >= divisor) << 7 | uint(inexact);
  int exponent = abs(first + second) >= 2 * EXTREME ? INVALID : first - second + 1022;
  return roundProduct(SIGN(x) ^ SIGN(y), exponent, quotient);
}

float estimate(uint64_t value) {
  return dot(vec2(unpackUint2x32(value)), vec2(1.0, 4294967296.0));
}

// Each turn is a Newton step from below, with the remainder kept exact, and adds 9 bits to the first 27.
double sqrtDouble(double x) {
  int exponent;
  uint64_t rest = significandOf(x, exponent);
  if ((exponent & 1) == 0) rest <<= 1;
  if (SIGN(x) != 0u && exponent != -EXTREME) exponent = INVALID;
  float scale = inversesqrt(estimate(rest)) * (1.0 - 1.0 / 262144.0);
  uint64_t root = uint(estimate(rest) * scale);
  rest -= root * root;
  scale *= 256.0;
  for (int turn = 0; turn < 3; turn++) {
    uint digit = uint(estimate(rest) * scale);
    rest = (rest << 18) - ((root << 10) + digit) * digit;
    root = (root << 9) + digit;
    scale /= 512.0;
  }
  // No root lies halfway between two doubles, so the sticky bit may always be set.
  return roundToDouble(SIGN(x), exponent + 1021 >> 1, root + uint(rest > root << 1) << 10 | 1ul);
}

struct Wide {
  uint signBit;
  int exponent;
  uint64_t high;
  uint64_t low;
};

double fmaDoubles(double x, double y, double z) {
  int first, second, third;
  uint rest;
  uint64_t left = significandOf(x, first);
  uint64_t right = significandOf(y, second);
  uint64_t addend = significandOf(z, third);
  uint64_t product = multiplySignificands(left, right, rest);
  // Both have two bits of room above, and zeros below, so nothing is lost where they could cancel.
  uint64_t low = left * right << 22 >> 2 | product << 62;
  Wide sum = Wide(SIGN(x) ^ SIGN(y), productExponent(first, second) + 1, product >> 2, low);
  Wide other = Wide(SIGN(z), third, addend << 9, 0ul);
  if (min(first, second) == -EXTREME) sum.high = sum.low = 0ul;
  if (third == -EXTREME) other.high = 0ul;
  if (sum.exponent < third) {
    Wide smaller = sum;
    sum = other;
    other = smaller;
  }
  bool opposite = sum.signBit != other.signBit;
  bool invalid = sum.exponent > 3 * EXTREME || opposite && other.exponent > EXTREME / 2;
  int count = sum.exponent - other.exponent;
  if (count > 63) {
    other.low = other.high | uint(other.low != 0ul);
    other.high = 0ul;
    count = min(count - 64, 63);
  }
  other.low = shiftRightSticky(other.low, count) | other.high << 1 << 63 - count;
  other.high >>= count;
  if (opposite) {
    other.low = -other.low;
    other.high = ~other.high + uint(other.low == 0ul);
  }
  sum.low += other.low;
  sum.high += other.high + uint(sum.low < other.low);
  if (int(HIGH(sum.high)) < 0) {
    sum.low = -sum.low;
    sum.high = ~sum.high + uint(sum.low == 0ul);
    sum.signBit = other.signBit;
  }
  if (sum.high == 0ul) {
    if (sum.low == 0ul) sum.signBit &= other.signBit;
    sum = Wide(sum.signBit, sum.exponent - 64, sum.low, 0ul);
  }
  int exponent = sum.exponent;
  uint64_t significand = normalised(sum.high, exponent);
  significand |= shiftRightSticky(sum.low, max(64 - sum.exponent + exponent, 0));
  return roundToDouble(sum.signBit, invalid ? INVALID : exponent + 1, significand);
}

double ldexpDouble(double x, int power) {
  int exponent;
  uint64_t significand = significandOf(x, exponent);
  return roundToDouble(SIGN(x), exponent - 1 + clamp(power, -2200, 2200), significand << 11);
}

double frexpDouble(double x) {
  int exponent;
  uint64_t significand = significandOf(x, exponent);
  return abs(exponent) < EXTREME ? uint64BitsToDouble(significand + JOIN(0u, SIGN(x) | 1021u << 20)) : x;
}

int exponentOfDouble(double x) {
  int exponent;
  significandOf(x, exponent);
  return abs(exponent) < EXTREME ? exponent - 1022 : 0;
}

double uint64ToDouble(uint64_t value) {
  int exponent = 1085;
  value = normalised(value, exponent);
  return roundToDouble(0u, exponent, value);
}

// Gives the bits, and takes what roundToDouble does. A driver's own conversion may round either way.
uint roundToFloat(int exponent, uint64_t significand) {
  uvec2 words = unpackUint2x32(shiftRightSticky(significand, 8 - min(exponent, 0)));
  uint up = uint((words.x | words.y & 1u) > 0x80000000u);
  return min(uint(clamp(exponent, 0, 254) << 23) + words.y + up, 0x7f800000u);
}

float uint64ToFloat(uint64_t value) {
  int exponent = 189;
  value = normalised(value, exponent);
  return uintBitsToFloat(roundToFloat(exponent, value));
}

float doubleToFloat(double x) {
  uint bits = roundToFloat(FIELD(unpackDouble2x32(x).y) - 897, doubleBitsToUint64(x) << 11 | 1ul << 63);
  return uintBitsToFloat(isnan(x) ? 0x7fc00000u : bits | SIGN(x));
}
