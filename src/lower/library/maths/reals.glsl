// The arithmetic inside the elementary functions of doubles. It uses integers alone, so every machine gets the same
// bits. A significand has 11 bits more than a double's, so each step may cut off a few units without rounding.
//
// "2.62" names a fixed-point format: 2 bits before the point, and 62 after it.

#define HIGH(value) unpackUint2x32(value).y
#define JOIN(low, high) packUint2x32(uvec2(low, high))
#define IS_NEGATIVE(x) (int(unpackDouble2x32(x).y) < 0)

// The magnitude significand * 2^(exponent - 63). The leading one is at bit 63, so the exponent is floor(log2).
struct Real {
  uint64_t significand;
  int exponent;
};

// words * 2^(exponent - 95), with the low word first and perhaps some leading zeros. The power to which 2 is raised
// needs this much, since 11 of its bits go into the result's exponent.
struct LongReal {
  uvec3 words;
  int exponent;
};

// Zero and infinity are numbers with these exponents, so underflow and overflow give most special results unasked.
// Zero outweighs infinity in a product, as `pow` needs. NaN is read as infinity, and each function tests for it.
#define ZERO_EXPONENT -16384
#define INFINITE_EXPONENT 4096

const Real ONE = Real(1ul << 63, 0);

// The magnitude in one word, which compares with these as the whole double would.
#define SIZE_OF_ONE 0x3ff00000u
#define SIZE_OF_INFINITY 0x7ff00000u

uint sizeOf(double x) {
  uvec2 words = unpackDouble2x32(x);
  return words.y & 0x7fffffffu | min(words.x, 1u);
}

// Takes any count that is not negative.
uint64_t shiftDown(uint64_t value, int count) {
  uvec2 words = unpackUint2x32(value);
  if (count > 31) words = uvec2(count > 63 ? 0u : words.y, 0u);
  count &= 31;
  return JOIN(words.x >> count | words.y << 1 << (~count & 31), words.y >> count);
}

// value * 2^(exponent - 63)
Real realOf(uint64_t value, int exponent) {
  uvec2 words = unpackUint2x32(value);
  if (words.y == 0u) {
    exponent = words.x == 0u ? ZERO_EXPONENT + 31 : exponent - 32;
    words = uvec2(0u, max(words.x, 1u));
  }
  int top = findMSB(words.y) & 31;
  int count = 31 - top & 31;
  return Real(JOIN(words.x << count, words.y << count | words.x >> 1 >> top), exponent - count);
}

// The same, where `low` has the bits that follow the value's.
Real leadingBits(uint64_t value, uint64_t low, int exponent) {
  Real x = realOf(value, exponent);
  x.significand |= shiftDown(low, max(64 - exponent + x.exponent, 0));
  return x;
}

Real magnitudeOf(double x) {
  int field = int(unpackDouble2x32(x).y >> 20 & 0x7ffu);
  uint64_t fraction = doubleBitsToUint64(x) << 11;
  Real size = Real(fraction | 1ul << 63, field == 0x7ff ? INFINITE_EXPONENT : field - 1023);
  if (field == 0) size = realOf(fraction, -1022);
  return size;
}

// Rounds to nearest. A tie goes toward zero, so that 2^-1075 becomes 0 as it does in C.
double doubleOf(Real size, bool isNegative, bool isInvalid) {
  int field = size.exponent + 1022;
  uint64_t kept = shiftDown(size.significand - 1ul, 10 - min(field, 0)) + 1ul >> 1;
  uvec2 words = unpackUint2x32(kept);
  // The leading one adds itself to the field.
  words.y += uint(max(field, 0) << 20);
  if (field > 0x7fd) words = uvec2(0u, SIZE_OF_INFINITY);
  return packDouble2x32(isInvalid ? uvec2(0u, 0x7ff80000u) : uvec2(words.x, words.y | uint(isNegative) << 31));
}

// x * y / 2^64, less than 7 too small. Leaving out the lowest partial products saves nearly half of the work.
uint64_t multiplyFractions(uint64_t x, uint64_t y) {
  uvec2 xUpper = unpackUint2x32(x) >> 16, xLower = unpackUint2x32(x) & 0xffffu;
  uvec2 yUpper = unpackUint2x32(y) >> 16, yLower = unpackUint2x32(y) & 0xffffu;
  // The product of the high words, with the others added where they cannot overflow a word.
  uint first = xUpper.y * yUpper.x + (xUpper.y * yLower.x >> 16) + (xLower.y * yUpper.x >> 16);
  uint second = yUpper.y * xUpper.x + (yUpper.y * xLower.x >> 16) + (yLower.y * xUpper.x >> 16);
  uint low = xLower.y * yLower.y + (first & 0xffffu) + (second & 0xffffu);
  uint middle = xUpper.y * yLower.y + (low >> 16) + (first >> 16);
  uint upper = xLower.y * yUpper.y + (middle & 0xffffu) + (second >> 16);
  return JOIN(upper << 16 | low & 0xffffu, xUpper.y * yUpper.y + (middle >> 16) + (upper >> 16));
}

// One step of a long multiplication: adds x * word to `carried`, and takes the lowest word off that sum.
uint multiplyByWord(uint64_t x, uint word, inout uint64_t carried) {
  uvec2 highs, lows;
  umulExtended(unpackUint2x32(x), uvec2(word), highs, lows);
  uint64_t low = JOIN(lows.x, highs.x) + uint(carried);
  carried = JOIN(lows.y, highs.y) + HIGH(carried) + HIGH(low);
  return uint(low);
}

// Either factor may have a leading zero or two.
Real multiplyReals(Real x, Real y) {
  return realOf(multiplyFractions(x.significand, y.significand), x.exponent + y.exponent + 1);
}

Real addReals(Real x, Real y) {
  if (x.exponent < y.exponent) {
    Real smaller = x;
    x = y;
    y = smaller;
  }
  x.significand += shiftDown(y.significand, x.exponent - y.exponent);
  // The sum has carried if it has lost its leading one, or if both terms had theirs in the same place.
  if (int(HIGH(x.significand)) >= 0 || x.exponent == y.exponent)
    x = Real(x.significand >> 1 | 1ul << 63, x.exponent + 1);
  return x;
}

Real subtractReals(Real larger, Real smaller) {
  uint64_t aligned = shiftDown(smaller.significand, larger.exponent - smaller.exponent);
  return realOf(larger.significand - aligned, larger.exponent);
}

// Long division, 13 bits at a time. A digit may be up to 3 too small, which the next one makes up.
// The dividend may have leading zeros.
Real divideReals(Real x, Real y) {
  uint64_t rest = x.significand >> 2;
  uint64_t divisor = y.significand >> 2;
  uvec2 halves = uvec2(uint(divisor) & 0xffffu, uint(divisor) >> 16);
  uint reciprocal = 0xffffffffu / ((HIGH(divisor) >> 13) + 1u);
  uint64_t quotient = 0ul;
  for (int turn = 0; turn < 4; turn++) {
    uint digit = (HIGH(rest) >> 16) * reciprocal >> 16;
    uint carried = digit * halves.y + (digit * halves.x >> 16) >> 16;
    rest = (rest << 13) - JOIN(digit * uint(divisor), digit * HIGH(divisor) + carried);
    quotient = (quotient << 13) + digit;
  }
  return realOf((quotient << 11) + ((HIGH(rest) >> 16) * reciprocal >> 18), x.exponent - y.exponent);
}

// Newton's method finds 16 bits of the root, the remainder 16 more, and one step with a long division the rest.
Real squareRoot(Real x) {
  uvec2 words = unpackUint2x32(shiftDown(x.significand, ~x.exponent & 1));
  uint root = (words.y >> 17) + 0x8000u;
  for (int turn = 0; turn < 3; turn++) root = root + words.y / root >> 1;
  root -= uint(root > words.y / root);
  root = root << 16 | min((words.y - root * root << 15 | words.x >> 17) / root, 0xffffu);
  Real estimate = Real(JOIN(0u, root), x.exponent >> 1);
  x = addReals(estimate, divideReals(x, estimate));
  x.exponent--;
  return x;
}
