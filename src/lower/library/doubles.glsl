// IEEE 754 doubles in integers, rounded to nearest even. Floats serve only as estimates, made small enough that
// neither a driver's rounding nor its reordering can change a result. Drivers inline every call, so size counts.
// A software renderer runs both sides of every branch, and shifts one pixel at a time, at five times the cost of a
// product. So even the rare paths shift as seldom as they can.

#define HIGH(value) unpackUint2x32(value).y
#define JOIN(low, high) packUint2x32(uvec2(low, high))
#define SIGN(x) (unpackDouble2x32(x).y & 0x80000000u)
#define FIELD(high) int(high >> 20 & 0x7ffu)
#define SIZE(high) (high & 0x7fffffffu)
// A left shift by a constant. Drivers for real GPUs turn the product back into one.
#define UP(word, count) ((word) * (1u << count))

// In a high word: a normal significand's leading one, which is also one step of the exponent, and infinity.
#define LEADING 0x100000u
#define INFINITY 0x7ff00000u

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

// A significand on its way to being rounded is a uvec3, lowest word first. `yz` will be kept. `x` is a fraction of the
// last place, and its lowest bit is set if any bit below was lost.

// Shifts right, and copies the sign.
uvec3 shiftedDown(uvec3 words, int count) {
  if (count > 31) {
    words = uvec3(words.y | min(words.x, 1u), words.z, -uint(int(words.z) < 0));
    count = min(count - 32, 31);
  }
  uint back = 2u << 31 - count;
  uint lost = words.x >> count | min(words.x * back, 1u);
  return uvec3(words.y * back | lost, words.y >> count | words.z * back, int(words.z) >> count);
}

// Moves the leading one up to bit 52, as far as the exponent can go down without becoming negative.
uvec2 shiftedUp(uvec2 words, inout int exponent) {
  bool isShort = words.y == 0u;
  int count = min((isShort ? 52 : 20) - findMSB(isShort ? words.x : words.y), exponent);
  exponent -= count;
  uint factor = 1u << (count & 31);
  uint low = words.x * factor;
  uint carried = count == 0 ? 0u : words.x >> (-count & 31);
  return count > 31 ? uvec2(0u, low) : uvec2(low, words.y * factor | carried);
}

uvec3 doubled(uvec3 words) {
  return words + words + uvec3(0u, lessThan(ivec2(words.xy), ivec2(0)));
}

// Takes one less than the biased exponent, since the leading one is added to the field.
uvec2 rounded(int exponent, uvec3 words) {
  uint low = words.y + uint((words.x | words.y & 1u) > 0x80000000u);
  return uvec2(low, words.z + UP(uint(exponent), 20) + uint(low < words.y));
}

// The same for any exponent, with the leading one at bit 52.
double roundWords(uint signBit, int exponent, uvec3 words) {
  if (uint(exponent) >= 0x7feu) {
    if (exponent < 0) words = shiftedDown(words, -exponent);
    else words = uvec3(0u, 0u, exponent < 3 * EXTREME ? 0u : LEADING / 2u);
    exponent = exponent < 0 ? 0 : 0x7ff;
  }
  uvec2 result = rounded(exponent, words);
  return packDouble2x32(uvec2(result.x, result.y | signBit));
}

// The same, with the leading one at bit 52 or 51.
double roundProduct(uint signBit, int exponent, uvec3 words) {
  if (int(words.z) < int(LEADING)) {
    words = doubled(words);
    exponent--;
  }
  return roundWords(signBit, exponent, words);
}

// The top 53 bits are to be kept.
uvec3 wordsOf(uint64_t significand) {
  return uvec3(UP(uint(significand), 21), uint(significand) >> 11 | UP(HIGH(significand), 21), HIGH(significand) >> 11);
}

// The leading one is at bit 52, also for a subnormal, whose biased exponent then falls below 1.
uint64_t significandOf(double x, out int exponent) {
  uvec2 words = unpackDouble2x32(x);
  exponent = FIELD(words.y);
  words.y &= LEADING - 1u;
  if (uint(exponent - 1) >= 0x7feu) {
    bool isEmpty = (words.x | words.y) == 0u;
    if (exponent == 0) {
      exponent = 64;
      words = shiftedUp(words, exponent);
      exponent = isEmpty ? -EXTREME : exponent - 63;
    } else exponent = isEmpty ? EXTREME : INVALID;
  }
  return JOIN(words.x, words.y | LEADING);
}

// Gives the exponent as `rounded` takes it, and leaves a subnormal as it is.
uvec2 addendOf(uvec2 words, out int exponent) {
  exponent = max(FIELD(words.y) - 1, 0);
  return uvec2(words.x, SIZE(words.y) - UP(uint(exponent), 20));
}

double addDoubles(double x, double y) {
  uvec2 first = unpackDouble2x32(x);
  uvec2 second = unpackDouble2x32(y);
  bool isSwapped = int(SIZE(first.y) - SIZE(second.y)) < int(first.x < second.x);
  uvec2 larger = isSwapped ? second : first;
  uvec2 smaller = isSwapped ? first : second;
  int exponent, other;
  uvec2 augend = addendOf(larger, exponent);
  uvec2 addend = addendOf(smaller, other);
  if (int(first.y ^ second.y) < 0) addend = uvec2(-addend.x, ~addend.y + uint(addend.x == 0u));
  uvec3 sum = shiftedDown(uvec3(0u, addend), exponent - other);
  sum.y += augend.x;
  sum.z += augend.y + uint(sum.y < augend.x);
  if (int(sum.z) >= int(2u * LEADING)) {
    sum = uvec3(UP(sum.y, 31) | min(sum.x, 1u), sum.y >> 1 | UP(sum.z, 31), sum.z >> 1);
    exponent++;
  } else if (int(sum.z) < int(LEADING) && exponent > 0) {
    // More than one bit cancels only if the exponents were so close that doubling empties the fraction.
    sum = doubled(sum);
    exponent--;
    sum.yz = shiftedUp(sum.yz, exponent);
  }
  uvec2 result = rounded(exponent, sum);
  bool isFinite = int(SIZE(larger.y)) < int(INFINITY);
  if (result.y >= INFINITY) result = uvec2(0u, INFINITY);
  result = isFinite ? uvec2(result.x, result.y | larger.y & 0x80000000u) : larger;
  bool cancels = (first.x ^ second.x | first.y ^ second.y ^ 0x80000000u) == 0u;
  return packDouble2x32(cancels ? uvec2(0u, isFinite ? 0u : 0x7ff80000u) : result);
}

double twiceDouble(double x) {
  uvec2 words = unpackDouble2x32(x);
  int size = int(SIZE(words.y));
  if (size < int(LEADING)) words = uvec2(words.x + words.x, words.y + size + uint(int(words.x) < 0));
  else if (size < int(INFINITY - LEADING)) words.y += LEADING;
  else if (size < int(INFINITY)) words = uvec2(0u, SIGN(x) | INFINITY);
  return packDouble2x32(words);
}

// A significand's words, shifted left and cut into pieces of 14 bits. Sums of their products fit a word, so no carry need
// be found. Two factors are shifted by 3 between them, which puts the product's last place at the fifth column.
#define LIMBS(words, count) uvec4( \
  uvec3(UP(words.x, count), words.x >> 14 - count, words.x >> 28 - count | UP(words.y, 4 + count)) & 0x3fffu, \
  words.y >> 10 - count)

uvec3 sumOfColumns(uvec4 low, uvec3 high) {
  low.y += low.x >> 14;
  low.z += low.y >> 14;
  low.w += low.z >> 14;
  high.x += low.w >> 14;
  return uvec3(
    UP(low.w, 18) | (low.x | low.y | low.z) & 0x3fffu,
    high.x + UP(high.y, 14) + UP(high.z, 28),
    ((high.x >> 14) + high.y >> 14) + high.z >> 4
  );
}

// The product over 2^53.
uvec3 multiplySignificands(uint64_t first, uint64_t second) {
  uvec4 x = LIMBS(unpackUint2x32(first), 0);
  uvec4 y = LIMBS(unpackUint2x32(second), 3);
  return sumOfColumns(
    uvec4(
      x.x * y.x,
      x.x * y.y + x.y * y.x,
      x.x * y.z + x.y * y.y + x.z * y.x,
      x.x * y.w + x.y * y.z + x.z * y.y + x.w * y.x
    ),
    uvec3(x.y * y.w + x.z * y.z + x.w * y.y, x.z * y.w + x.w * y.z, x.w * y.w)
  );
}

// For a factor whose product is zero if it is subnormal, so that it need not be normalised.
uint64_t normalSignificandOf(double x, out int exponent) {
  uvec2 words = unpackDouble2x32(x);
  exponent = FIELD(words.y);
  words.y &= LEADING - 1u;
  if (exponent == 0x7ff) exponent = (words.x | words.y) == 0u ? EXTREME : INVALID;
  return JOIN(words.x, words.y | LEADING);
}

int productExponent(int first, int second) {
  return abs(first - second) == 2 * EXTREME ? INVALID : first + second - 1023;
}

// What depends on y alone folds away in the driver where y is a normal constant.
double multiplyDoubles(double x, double y) {
  uint signBit = (unpackDouble2x32(x).y ^ unpackDouble2x32(y).y) & 0x80000000u;
  if ((unpackDouble2x32(y).y & INFINITY) == 0u) {
    double tiny = y;
    y = x;
    x = tiny;
  }
  int first, second;
  uint64_t left = significandOf(x, first);
  uint64_t right = normalSignificandOf(y, second);
  return roundProduct(signBit, productExponent(first, second), multiplySignificands(left, right));
}

uvec3 squareSignificand(uint64_t significand) {
  uvec4 x = LIMBS(unpackUint2x32(significand), 1);
  uvec4 y = x + x;
  uvec3 both = y.xyz + y.xyz;
  return sumOfColumns(
    uvec4(x.x * y.x, both.x * x.y, both.x * x.z + x.y * y.y, both.x * x.w + both.y * x.z),
    uvec3(both.y * x.w + x.z * y.z, both.z * x.w, x.w * y.w)
  );
}

double squareDouble(double value) {
  int exponent;
  uvec3 words = squareSignificand(normalSignificandOf(value, exponent));
  return roundProduct(0u, exponent + exponent - 1023, words);
}

// The quotient times 2^56, by long division, 14 bits at a time. A digit may be one too small, which the next one makes up.
uint64_t divideSignificands(uint64_t rest, uint64_t divisor, out bool inexact) {
  uvec2 halves = uvec2(uint(divisor) & 0xffffu, uint(divisor) >> 16);
  float scale = 16383.875 / float(HIGH(divisor));
  uint64_t quotient = 0ul;
  for (int turn = 0; turn < 4; turn++) {
    uint digit = uint(float(HIGH(rest)) * scale);
    uint carried = digit * halves.y + (digit * halves.x >> 16) >> 16;
    rest = (rest << 14) - JOIN(digit * uint(divisor), digit * HIGH(divisor) + carried);
    quotient = (quotient << 14) + digit;
  }
  inexact = rest != 0ul && rest != divisor;
  return quotient + uint(rest >= divisor);
}

double divideDoubles(double x, double y) {
  int first, second;
  bool inexact;
  uvec2 words = unpackUint2x32(divideSignificands(significandOf(x, first), significandOf(y, second), inexact));
  int exponent = abs(first + second) >= 2 * EXTREME ? INVALID : first - second + 1022;
  return roundProduct(SIGN(x) ^ SIGN(y), exponent, uvec3(UP(words.x, 28) | uint(inexact), words.x >> 4 | UP(words.y, 28), words.y >> 4));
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
  return roundWords(SIGN(x), exponent + 1021 >> 1, wordsOf(root + uint(rest > root << 1) << 10 | 1ul));
}

struct Wide {
  uint signBit;
  int exponent;
  uint64_t high;
  uint64_t low;
};

double fmaDoubles(double x, double y, double z) {
  int first, second, third;
  uint64_t left = significandOf(x, first);
  uint64_t right = significandOf(y, second);
  uint64_t addend = significandOf(z, third);
  uvec3 product = multiplySignificands(left, right);
  // Both have two bits of room above, and zeros below, so nothing is lost where they could cancel.
  uint64_t high = packUint2x32(product.yz) << 9 | product.x >> 23;
  Wide sum = Wide(SIGN(x) ^ SIGN(y), productExponent(first, second) + 1, high, left * right << 20);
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
  return roundWords(sum.signBit, invalid ? INVALID : exponent + 1, wordsOf(significand));
}

double ldexpDouble(double x, int power) {
  int exponent;
  uint64_t significand = significandOf(x, exponent);
  return roundWords(SIGN(x), exponent - 1 + clamp(power, -2200, 2200), uvec3(0u, unpackUint2x32(significand)));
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
  return roundWords(0u, exponent, wordsOf(value));
}

// Gives the bits. A driver's own conversion may round either way.
uint roundedFloat(uint kept, uint fraction) {
  return kept + uint((fraction | kept & 1u) > 0x80000000u);
}

float uint64ToFloat(uint64_t value) {
  int exponent = 189;
  uvec2 words = unpackUint2x32(normalised(value, exponent));
  uint bits = roundedFloat(UP(uint(exponent), 23) + (words.y >> 8), UP(words.y, 24) | min(words.x, 1u));
  return uintBitsToFloat(exponent < 0 ? 0u : bits);
}

// A double's exponent field is 896 more than a float's, for the same number.
float doubleToFloat(double x) {
  uvec2 words = unpackDouble2x32(x);
  int size = int(SIZE(words.y));
  uint kept = UP(uint(size - (896 << 20)), 3) | words.x >> 29;
  uint fraction = UP(words.x, 3);
  if (size < 897 << 20) {
    int count = min(897 - (size >> 20), 31);
    kept = kept & 0x7fffffu | 0x800000u;
    fraction = kept << 32 - count | min(fraction, 1u);
    kept >>= count;
  }
  uint bits = roundedFloat(kept, fraction);
  if (size >= 896 + 255 << 20) bits = isnan(x) ? 0x7fc00000u : 0x7f800000u;
  return uintBitsToFloat(bits | SIGN(x));
}
