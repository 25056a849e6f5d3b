// Exponentials, logarithms, powers and hyperbolic functions of doubles, on two kernels: 2^x and log2(x).

LongReal multiplyLong(Real x, LongReal y) {
  uint64_t carried = 0ul;
  uvec3 words = y.words;
  for (int turn = 0; turn < 3; turn++) words = uvec3(words.yz, multiplyByWord(x.significand, words.x, carried));
  return LongReal(uvec3(words.z, unpackUint2x32(carried)), x.exponent + y.exponent + 1);
}

// The words that x has under a larger exponent.
uvec3 wordsOf(LongReal x, int exponent) {
  int count = clamp(exponent - x.exponent, 0, 96);
  for (; count > 31; count -= 32) x.words = uvec3(x.words.yz, 0u);
  return x.words >> (count & 31) | uvec3(x.words.yz << 1 << (~count & 31), 0u);
}

uvec3 addWords(uvec3 x, uvec3 y) {
  uint carry;
  uint low = uaddCarry(x.x, y.x, carry);
  return uvec3(low, unpackUint2x32(packUint2x32(x.yz) + packUint2x32(y.yz) + carry));
}

// A complement is one unit short of the negative, which no result can show.
uvec3 negatedIf(bool condition, uvec3 words) {
  return words ^ -uint(condition);
}

Real shorten(LongReal x) {
  return leadingBits(packUint2x32(x.words.yz), JOIN(0u, x.words.x), x.exponent);
}

// 2^power or 2^-power. With f for the fraction of that exponent, `slope` is (2^f - 1) / f in 0.64.
Real powerOfTwo(LongReal power, bool isNegative, out uint64_t slope) {
  // In 32.64. A power that does not fit is read too small, but still large enough to overflow.
  uvec3 words = wordsOf(power, 31);
  words.z = min(words.z, uint(INFINITE_EXPONENT));
  if (isNegative) words = addWords(~words, uvec3(1u, 0u, 0u));
  uint64_t fraction = packUint2x32(words.xy);
  uint64_t excess = 0ul;
  for (int term = 0; term < POWER_OF_TWO.length(); term++) {
    slope = POWER_OF_TWO[term] + excess;
    excess = multiplyFractions(slope, fraction);
  }
  return Real(excess >> 1 | 1ul << 63, int(words.z));
}

double expDouble(double x) {
  uint64_t slope;
  Real result = powerOfTwo(multiplyLong(magnitudeOf(x), LOG2_OF_E), IS_NEGATIVE(x), slope);
  return doubleOf(result, false, sizeOf(x) > SIZE_OF_INFINITY);
}

double exp2Double(double x) {
  Real size = magnitudeOf(x);
  uint64_t slope;
  LongReal power = LongReal(uvec3(0u, unpackUint2x32(size.significand)), size.exponent);
  return doubleOf(powerOfTwo(power, IS_NEGATIVE(x), slope), false, sizeOf(x) > SIZE_OF_INFINITY);
}

// e^x. `excess` is e^x - 1, which for a small x is found without the subtraction.
Real growth(Real x, out Real excess) {
  LongReal power = multiplyLong(x, LOG2_OF_E);
  uint64_t slope;
  Real result = powerOfTwo(power, false, slope);
  if (result.exponent > 0) excess = subtractReals(result, ONE);
  else excess = multiplyReals(shorten(power), Real(slope, -1));
  return result;
}

// With g = e^|x|, cosh is (g + 1/g) / 2, and sinh is (g - 1 + (g - 1)/g) / 2, in which nothing cancels.
double hyperbolicSineOrCosine(double x, bool isCosine) {
  Real term;
  Real grown = growth(magnitudeOf(x), term);
  Real dividend = term;
  if (isCosine) {
    term = grown;
    dividend = ONE;
  }
  term = addReals(term, divideReals(dividend, grown));
  term.exponent--;
  return doubleOf(term, !isCosine && IS_NEGATIVE(x), sizeOf(x) > SIZE_OF_INFINITY);
}

double sinhDouble(double x) {
  return hyperbolicSineOrCosine(x, false);
}

double coshDouble(double x) {
  return hyperbolicSineOrCosine(x, true);
}

// (e^2x - 1) / (e^2x + 1)
double tanhDouble(double x) {
  Real twice = magnitudeOf(x), excess;
  twice.exponent++;
  Real divisor = addReals(growth(twice, excess), ONE);
  return doubleOf(divideReals(excess, divisor), IS_NEGATIVE(x), sizeOf(x) > SIZE_OF_INFINITY);
}

// |log2(x)|, to 67 bits. `excess` is x - 1 where the caller knows that better than x, and otherwise ONE.
// The significand times a whole number from 32 to 64 is 64 * (1 + r), with r exact and less than 1/64 in magnitude.
// A table has the logarithms of those factors, and a series gives that of 1 + r.
LongReal logarithm(Real x, Real excess) {
  uint factor = (1u << 30) / (HIGH(x.significand) >> 8) + 1u >> 1;
  int64_t scaled = int64_t(x.significand * factor);
  bool isBelow = scaled < 0l;
  Real r = realOf(uint64_t(abs(scaled)), -6);
  // In 13.83.
  uvec3 whole = LOG2_OF_FACTORS[factor - 32u];
  whole.z += uint(x.exponent << 19);
  if (excess.exponent < -6) {
    r = excess;
    isBelow = false;
    whole = uvec3(0u);
  }
  // log2(1 + r) = r * (log2(e) - r * series). The last turn takes |r| * 2^70 for |r| * 2^64, to keep 6 more bits.
  uint64_t raised = shiftDown(r.significand, -7 - r.exponent);
  uint64_t variable = raised >> 6;
  uint64_t product = 0ul;
  uint flip = uint(isBelow) - 1u;
  for (int term = 0; term < LOGARITHM.length(); term++) {
    if (term == LOGARITHM.length() - 1) variable = raised;
    product = multiplyFractions(LOGARITHM[term] + (product ^ JOIN(flip, flip)), variable);
  }
  uvec3 correction = uvec3(uint(product) << 25, unpackUint2x32(product >> 7));
  LongReal result = multiplyLong(r, LongReal(addWords(LOG2_OF_E.words, correction ^ flip), 0));
  if (whole != uvec3(0u)) {
    whole = addWords(whole, negatedIf(isBelow, wordsOf(result, 12)));
    result = LongReal(negatedIf(x.exponent < 0, whole), 12);
  }
  // No finite argument comes near these exponents, so this is 0 or infinity.
  if (abs(x.exponent) > 3000) result = LongReal(LOG2_OF_E.words, INFINITE_EXPONENT);
  return result;
}

// A logarithm of x, from its magnitude.
double signedLogarithm(double x, Real size) {
  uint own = sizeOf(x);
  return doubleOf(size, own < SIZE_OF_ONE, own > SIZE_OF_INFINITY || IS_NEGATIVE(x) && own > 0u);
}

double log2Double(double x) {
  return signedLogarithm(x, shorten(logarithm(magnitudeOf(x), ONE)));
}

double logDouble(double x) {
  return signedLogarithm(x, multiplyReals(shorten(logarithm(magnitudeOf(x), ONE)), LOG_OF_TWO));
}

// 2^(y * log2|x|), with the special cases of C.
double powDouble(double x, double y) {
  Real base = magnitudeOf(x), power = magnitudeOf(y);
  uint64_t slope;
  Real result = powerOfTwo(multiplyLong(power, logarithm(base, ONE)), base.exponent < 0 ^^ IS_NEGATIVE(y), slope);
  // The bits of y from its units on.
  uint64_t units = power.significand << clamp(power.exponent, 0, 63);
  bool isWhole = power.exponent >= 0 && units << 1 == 0ul;
  uvec2 sizes = uvec2(sizeOf(x), sizeOf(y));
  bool isInvalid = max(sizes.x, sizes.y) > SIZE_OF_INFINITY
    || IS_NEGATIVE(x) && !isWhole && sizes.x > 0u && sizes.x < SIZE_OF_INFINITY;
  // Not even a NaN changes 1^y or x^0.
  bool isOne = sizes.y == 0u || sizes.x == SIZE_OF_ONE && !IS_NEGATIVE(x);
  return doubleOf(result, IS_NEGATIVE(x) && isWhole && units != 0ul, isInvalid && !isOne);
}

// log(1 + x) / 2, of which each inverse hyperbolic function is made.
Real halfLogarithmOfOnePlus(Real x) {
  return multiplyReals(shorten(logarithm(addReals(x, ONE), x)), Real(LOG_OF_TWO.significand, -2));
}

// With s = sqrt(x^2 + 1) for asinh and s = sqrt(x^2 - 1) for acosh, both are log(x + s). The square of x + s exceeds 1
// by 2x(x + s) and by 2s(x + s), in which nothing cancels.
double areaSineOrCosine(double x, bool isCosine) {
  Real size = magnitudeOf(x);
  Real first = size, second = size;
  if (isCosine) {
    size.exponent = max(size.exponent, 0);
    first = subtractReals(size, ONE);
    second = addReals(size, ONE);
  }
  Real root = multiplyReals(first, second);
  if (!isCosine) root = addReals(root, ONE);
  root = squareRoot(root);
  Real sum = addReals(size, root);
  if (isCosine) size = root;
  size.exponent++;
  bool isInvalid = sizeOf(x) > SIZE_OF_INFINITY || isCosine && (IS_NEGATIVE(x) || sizeOf(x) < SIZE_OF_ONE);
  return doubleOf(halfLogarithmOfOnePlus(multiplyReals(size, sum)), IS_NEGATIVE(x), isInvalid);
}

double asinhDouble(double x) {
  return areaSineOrCosine(x, false);
}

double acoshDouble(double x) {
  return areaSineOrCosine(x, true);
}

// log(1 + 2x / (1 - x)) / 2
double atanhDouble(double x) {
  Real size = magnitudeOf(x);
  size.exponent = min(size.exponent, 0);
  Real ratio = divideReals(size, subtractReals(ONE, size));
  ratio.exponent++;
  return doubleOf(halfLogarithmOfOnePlus(ratio), IS_NEGATIVE(x), sizeOf(x) > SIZE_OF_ONE);
}
