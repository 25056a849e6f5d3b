// Trigonometric functions of doubles, and their inverses.

double scaleDouble(double x, Real factor) {
  return doubleOf(multiplyReals(magnitudeOf(x), factor), IS_NEGATIVE(x), sizeOf(x) > SIZE_OF_INFINITY);
}

double radiansDouble(double x) {
  return scaleDouble(x, RADIANS_PER_DEGREE);
}

double degreesDouble(double x) {
  return scaleDouble(x, DEGREES_PER_RADIAN);
}

// |x| as a number of quarter turns: the nearest whole one, modulo 4, plus or minus a rest of at most a half.
struct Angle {
  uint quarters;
  bool isBelow;
  Real rest;
  // (2 * rest)^2 in 0.64, which is the variable of every series.
  uint64_t square;
};

// Payne and Hanek's reduction. Only 192 bits of 2/pi matter, since those before them give whole turns.
// No double is within 2^-62 of a whole number of quarter turns, so 126 bits of the rest have 64 that are significant.
Angle reduceAngle(double x) {
  Real size = magnitudeOf(x);
  // A smaller angle is its own rest, so it is scaled up here and back down below.
  int lastBit = clamp(size.exponent, -2, 1023) + 223;
  int place = lastBit >> 5;
  uint next = TWO_OVER_PI[place];
  uint64_t carried = 0ul;
  uvec4 product = uvec4(0u);
  for (int turn = 1; turn < 7; turn++) {
    uint word = TWO_OVER_PI[place - turn];
    uint aligned = word << (lastBit & 31) | next >> 1 >> (~lastBit & 31);
    product = uvec4(product.yzw, multiplyByWord(size.significand, aligned, carried));
    next = word;
  }
  uint quarters = product.w + (1u << 29) >> 30;
  bool isBelow = int(product.w << 2) < 0;
  if (isBelow) product = ~product;
  uint64_t upper = JOIN(product.z, product.w & 0x3fffffffu);
  Real rest = leadingBits(upper, packUint2x32(product.xy), min(size.exponent + 3, 1));
  uint64_t twice = shiftDown(rest.significand, -2 - rest.exponent);
  return Angle(quarters, isBelow, rest, multiplyFractions(twice, twice));
}

// sin(x), or with `isCosine` cos(x).
double sineOrCosine(double x, bool isCosine) {
  Angle angle = reduceAngle(x);
  uint quarters = angle.quarters + uint(isCosine);
  bool isNearZero = (quarters & 1u) == 0u;
  int first = isNearZero ? 0 : SINE_AND_COSINE.length() / 2;
  uint64_t series = SINE_AND_COSINE[first];
  for (int term = 1; term < SINE_AND_COSINE.length() / 2; term++)
    series = SINE_AND_COSINE[first + term] - multiplyFractions(series, angle.square);
  Real factor = ONE;
  if (isNearZero) factor = angle.rest;
  bool isNegative = (quarters & 2u) != 0u ^^ (isNearZero && angle.isBelow) ^^ (IS_NEGATIVE(x) && !isCosine);
  return doubleOf(multiplyReals(Real(series, 0), factor), isNegative, sizeOf(x) >= SIZE_OF_INFINITY);
}

double sinDouble(double x) {
  return sineOrCosine(x, false);
}

double cosDouble(double x) {
  return sineOrCosine(x, true);
}

// The series is the rest times its cotangent, so one division gives either the tangent or the cotangent.
double tanDouble(double x) {
  Angle angle = reduceAngle(x);
  uint64_t series = COTANGENT[0];
  for (int term = 1; term < COTANGENT.length(); term++)
    series = COTANGENT[term] + multiplyFractions(series, angle.square);
  Real dividend = angle.rest, divisor = realOf(-series, -1);
  bool isNearPole = (angle.quarters & 1u) != 0u;
  if (isNearPole) {
    dividend = divisor;
    divisor = angle.rest;
  }
  bool isNegative = IS_NEGATIVE(x) ^^ angle.isBelow ^^ isNearPole;
  return doubleOf(divideReals(dividend, divisor), isNegative, sizeOf(x) >= SIZE_OF_INFINITY);
}

// The angle of the point (x, y), or with `isLeft` of (-x, y). The point is mirrored below the diagonal, and turned back
// by the nearest angle whose tangent is a number of quarters, which leaves a slope of at most 1/8.
Real angleOfPoint(Real y, Real x, bool isLeft) {
  bool isSteep = y.exponent > x.exponent || y.exponent == x.exponent && HIGH(y.significand) > HIGH(x.significand);
  if (isSteep) {
    Real larger = y;
    y = x;
    x = larger;
  }
  uint64_t run = x.significand >> 1;
  uint64_t rise = shiftDown(y.significand, x.exponent - y.exponent + 1);
  uint quarters = HIGH(rise) / (HIGH(run) >> 3) + 1u >> 1;
  bool isBelow = false;
  if (quarters > 0u) {
    int64_t turned = int64_t((rise << 2) - run * quarters);
    isBelow = turned < 0l;
    y = Real(uint64_t(abs(turned)), -2);
    x = realOf(run + (rise >> 2) * quarters, 0);
  }
  Real slope = divideReals(y, x);
  uint64_t small = shiftDown(slope.significand, -1 - slope.exponent);
  uint64_t square = multiplyFractions(small, small);
  uint64_t series = ARC_TANGENT[0];
  for (int term = 1; term < ARC_TANGENT.length(); term++)
    series = ARC_TANGENT[term] - multiplyFractions(series, square);
  Real angle = multiplyReals(slope, Real(series, 0));
  if (quarters > 0u || isSteep || isLeft) {
    uint64_t total = shiftDown(angle.significand, -1 - angle.exponent);
    total = ARC_TANGENT_OF_QUARTERS[quarters] + (isBelow ? ~total : total);
    // Up to here the angle is in 0.64. Beyond the first eighth of a turn it needs 2.62.
    int exponent = -1;
    if (isSteep || isLeft) {
      total = (isSteep ? HALF_PI : HALF_PI << 1) + (isSteep && isLeft ? total >> 2 : ~(total >> 2));
      exponent = 1;
    }
    angle = realOf(total, exponent);
  }
  return angle;
}

double atan2Double(double y, double x) {
  Real height = magnitudeOf(y);
  // The origin counts as a point on the x axis.
  if (height.exponent == ZERO_EXPONENT) height.exponent *= 2;
  Real angle = angleOfPoint(height, magnitudeOf(x), IS_NEGATIVE(x));
  return doubleOf(angle, IS_NEGATIVE(y), max(sizeOf(x), sizeOf(y)) > SIZE_OF_INFINITY);
}

double atanDouble(double x) {
  return atan2Double(x, 1.0lf);
}

// asin(x), or with `isCosine` acos(x), as the angle of a point on the unit circle.
double arcSineOrCosine(double x, bool isCosine) {
  bool isInvalid = sizeOf(x) > SIZE_OF_ONE;
  Real given = magnitudeOf(x);
  // Keeps the counts of shifts in range where the result is NaN.
  given.exponent = min(given.exponent, 0);
  // 1 - x^2 would lose the digits that (1 - x)(1 + x) keeps.
  Real other = squareRoot(multiplyReals(subtractReals(ONE, given), addReals(ONE, given)));
  Real height = given;
  if (isCosine) {
    height = other;
    other = given;
  }
  return doubleOf(angleOfPoint(height, other, isCosine && IS_NEGATIVE(x)), !isCosine && IS_NEGATIVE(x), isInvalid);
}

double asinDouble(double x) {
  return arcSineOrCosine(x, false);
}

double acosDouble(double x) {
  return arcSineOrCosine(x, true);
}
