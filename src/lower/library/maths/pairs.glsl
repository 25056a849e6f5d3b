// The elementary functions of fast doubles. A `double` here is a pair of floats, and `float(x)` its head, which costs
// nothing and makes every decision. Drivers inline each sum and product of pairs, so all series share one loop.

#include "pair-constants.glsl"

#define INFINITY uintBitsToFloat(0x7f800000u)
#define NAN uintBitsToFloat(0x7fc00000u)

// Indexing by `series` would be a search through the whole table on WebGL 1, for each term.
#define OF_SERIES(table, size, index) \
  (series < 2 ? (series == 0 ? table[index] : table[size + index]) \
              : (series == 2 ? table[2 * size + index] : table[3 * size + index]))

double seriesOfPair(double x, int series) {
  float head = float(x);
  vec4 high = OF_SERIES(highTerms, 1, 0);
  double sum = ((high.x * head + high.y) * head + high.z) * head + high.w;
  for (int term = 0; term < PAIR_TERMS; term++) sum = sum * x + OF_SERIES(lowTerms, PAIR_TERMS, term);
  return sum;
}

// Takes off whole quarter turns, and counts them. A float guesses the count to 22 bits, so a large angle needs another
// round. The heads cancel exactly, so the rest keeps its bits.
double reducedPair(double angle, out float quarters) {
  quarters = 0.0;
  for (int turn = 0; turn < 3; turn++) {
    double head = float(angle);
    float count = floor(float(angle) * float(2.0 / PI) + 0.5);
    angle = (head - count * HALF_PI_HEAD) + (angle - head - count * HALF_PI_REST);
    quarters += mod(count, 4.0);
    if (!(abs(float(angle)) > 0.8)) return angle;
  }
  return 0.0;
}

double sineInQuarter(double angle, float quarters) {
  bool isCosine = mod(quarters, 2.0) == 1.0;
  double sine = seriesOfPair(angle * angle, isCosine ? COSINE : SINE) * (isCosine ? 1.0 : angle);
  return mod(quarters, 4.0) < 2.0 ? sine : -sine;
}

double shiftedSine(double x, float shift) {
  float quarters;
  x = reducedPair(x, quarters);
  return sineInQuarter(x, quarters + shift);
}

double sinPair(double x) {
  return shiftedSine(x, 0.0);
}

double cosPair(double x) {
  return shiftedSine(x, 1.0);
}

// The reduced angle has a cosine above 0.69, which its sine gives without cancelling.
double tanPair(double x) {
  float quarters;
  x = reducedPair(x, quarters);
  double sine = sineInQuarter(x, 0.0);
  double cosine = sqrt(1.0 - sine * sine);
  bool isSteep = mod(quarters, 2.0) == 1.0;
  return (isSteep ? -cosine : sine) / (isSteep ? sine : cosine);
}

double signedAs(double x, double magnitude) {
  return float(x) < 0.0 ? -magnitude : magnitude;
}

// atan(x), or for a `direction` below zero atanh(x).
double smallArctangent(double x, double direction) {
  return x * seriesOfPair(signedAs(direction, x * x), ARCTANGENT);
}

// Turns the point by whole eighths of a turn, until its slope is at most tan(pi/8).
double atan2Pair(double y, double x) {
  double rise = abs(y);
  double run = abs(x);
  if (isinf(rise) && isinf(run)) rise = run = 1.0;
  if (float(rise) + float(run) == 0.0) run = 1.0;
  float eighths = 0.0;
  double level = rise;
  if (float(rise) * 0.41421356 > float(run)) {
    eighths = 2.0;
    rise = -run;
    run = level;
  } else if (float(rise) > float(run) * 0.41421356) {
    eighths = 1.0;
    rise -= run;
    run += level;
  }
  if (float(x) < 0.0) eighths = 4.0 - eighths;
  return signedAs(y, eighths * (PI / 4.0) + signedAs(x, smallArctangent(rise / run, 1.0)));
}

double atanPair(double x) {
  return atan2Pair(x, 1.0);
}

double otherLeg(double x) {
  double square = (1.0 - x) * (1.0 + x);
  return float(square) < 0.0 ? NAN : sqrt(square);
}

double asinPair(double x) {
  return atan2Pair(x, otherLeg(x));
}

double acosPair(double x) {
  return atan2Pair(otherLeg(x), x);
}

// 2^x - less. With a `less` of 1, a small result keeps all its bits.
double powerOfTwoLess(double x, float less) {
  float head = float(x);
  if (!(abs(head) < 127.0)) return head < 0.0 ? -less : head < 128.0 ? exp2(head) : head * INFINITY;
  float whole = floor(head + 0.5);
  double scale = ldexp(1.0, int(whole));
  x -= whole;
  return x * seriesOfPair(x, POWER) * scale + (scale - less);
}

double exp2Pair(double x) {
  return powerOfTwoLess(x, 0.0);
}

double expPair(double x) {
  return exp2Pair(x * (1.0 / LOG_OF_TWO));
}

// log2(x + more), as `whole` + 2 atanh((sum - 2^whole) / (sum + 2^whole)) / log(2). With a `more` of 1, a small x keeps
// all its bits.
double logarithmOfSum(double x, float more) {
  float sum = float(x) + more;
  if (!(sum > 0.0)) return sum == 0.0 ? -INFINITY : NAN;
  if (sum < 1e-37 || sum > 1e37) return log2(sum);
  float whole = floor(log2(sum) + 0.5);
  float power = ldexp(1.0, int(whole));
  x += double(more) - power;
  return whole + smallArctangent(x / (x + (power + power)), -1.0) * (2.0 / LOG_OF_TWO);
}

double log2Pair(double x) {
  return logarithmOfSum(x, 0.0);
}

double logPair(double x) {
  return log2Pair(x) * LOG_OF_TWO;
}

double powPair(double x, double y) {
  double logarithm = log2Pair(abs(x));
  if (float(logarithm) == 0.0 && float(x) > 0.0 || float(y) == 0.0) return 1.0;
  double power = exp2Pair(float(logarithm) == 0.0 && isinf(y) ? 0.0 : logarithm * y);
  if (float(x) >= 0.0) return power;
  double halved = y * 0.5;
  if (floor(y) != y) return isinf(x) ? power : NAN;
  return floor(halved) == halved ? power : -power;
}

// With m = e^|x| - 1, or e^|2x| - 1, the hyperbolic functions are sums of m and m / (m + more), which cannot cancel.
double shareOfGrowth(double x, float more, out double growth) {
  growth = powerOfTwoLess(abs(x) * (more == 1.0 ? 1.0 / LOG_OF_TWO : 2.0 / LOG_OF_TWO), 1.0);
  return float(growth) > 1e18 ? 1.0 : growth / (growth + more);
}

double sinhPair(double x) {
  double growth;
  double share = shareOfGrowth(x, 1.0, growth);
  return signedAs(x, (growth + share) * 0.5);
}

double coshPair(double x) {
  double growth;
  double share = shareOfGrowth(x, 1.0, growth);
  return (growth - share) * 0.5 + 1.0;
}

double tanhPair(double x) {
  double growth;
  return signedAs(x, shareOfGrowth(x, 2.0, growth));
}

double logOfOnePlus(double x) {
  return logarithmOfSum(x, 1.0) * LOG_OF_TWO;
}

// From 1e15 on, a square could overflow, and the ones beside it no longer count: the result is log(x) + log(2).
double asinhPair(double x) {
  double size = abs(x);
  double square = x * x;
  bool isHuge = float(size) > 1e15;
  double more = isHuge ? 0.0 : square / (1.0 + sqrt(1.0 + square));
  return signedAs(x, logOfOnePlus(size + more) + (isHuge ? LOG_OF_TWO : 0.0));
}

double acoshPair(double x) {
  double excess = x - 1.0;
  if (float(excess) < 0.0) return NAN;
  bool isHuge = float(x) > 1e15;
  return logOfOnePlus(excess + (isHuge ? 0.0 : sqrt(excess * (x + 1.0)))) + (isHuge ? LOG_OF_TWO : 0.0);
}

double atanhPair(double x) {
  double size = abs(x);
  return signedAs(x, logOfOnePlus(size * 2.0 / (1.0 - size)) * 0.5);
}
