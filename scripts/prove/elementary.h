// What the generated C calls: casts of bits, and the functions of floats that are more than one instruction.

#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))
#define NAN __builtin_nan("")
#define INFINITY __builtin_inf()
#define PI 3.141592653589793
#define abs __builtin_fabs

INLINE float floatOfBits(uint32_t bits) { union { uint32_t bits; float x; } both = {bits}; return both.x; }
INLINE _Float16 float16OfBits(uint16_t bits) { union { uint16_t bits; _Float16 x; } both = {bits}; return both.x; }
INLINE double doubleOfBits(uint64_t bits) { union { uint64_t bits; double x; } both = {bits}; return both.x; }

// As in the evaluators, a NaN keeps no payload.
INLINE uint32_t bitsOf_float(float x) { union { float x; uint32_t bits; } both = {x}; return x == x ? both.bits : 0x7fc00000; }
INLINE uint16_t bitsOf_float16(_Float16 x) { union { _Float16 x; uint16_t bits; } both = {x}; return x == x ? both.bits : 0x7e00; }
INLINE uint64_t bitsOf_double(double x) { union { double x; uint64_t bits; } both = {x}; return x == x ? both.bits : 0x7ff8ull << 48; }

INLINE int isOrdinary(double x) { return (abs(x) > 0) & (abs(x) < INFINITY); }
INLINE double clamp(double x, double limit) { return x < -limit ? -limit : x > limit ? limit : x; }
INLINE double powerOfTwo(int64_t power) { return doubleOfBits((uint64_t)(power + 1023) << 52); }

INLINE float ldexpOf(float x, int32_t power) {
  double scaled = x * powerOfTwo(power < -400 ? -400 : power > 400 ? 400 : power);
  return abs(scaled) < 0x1p-126 ? scaled * 0 : scaled;
}

INLINE _Float16 nearestHalf(double x) {
  const int64_t exponent = (int64_t)(bitsOf_double(abs(x)) >> 52) - 1023;
  const int64_t place = (exponent < -14 ? -14 : exponent > 15 ? 15 : exponent) - 10;
  return (float)(__builtin_rint(x * powerOfTwo(-place)) * powerOfTwo(place));
}

INLINE int32_t frexpExponentOf(float x) { return isOrdinary(x) ? (int32_t)(bitsOf_double(abs(x)) >> 52) - 1022 : 0; }
INLINE float frexpOf(float x) { return x * powerOfTwo(-frexpExponentOf(x)); }

// The C library and JavaScript may differ in the last few bits of a double. That matters only if the two could then
// round to different floats, and such an input is left to the executor.
INLINE float rounded(double x, int32_t *doubt) {
  *doubt |= (float)(abs(x) * (1 - 0x1p-47)) < (float)(abs(x) * (1 + 0x1p-47));
  return x;
}

// glibc has vector forms of these. They fall back on slow code for an operand out of range, so they are given none.
#define VECTOR __attribute__((const, simd("notinbranch")))
VECTOR double sin(double), cos(double), tan(double), asin(double), acos(double), atan(double), atan2(double, double);
VECTOR double sinh(double), cosh(double), tanh(double), asinh(double), acosh(double), atanh(double);
VECTOR double exp(double), exp2(double), log(double), log2(double), pow(double, double);

// `inside` where the test holds, with 0.5 for its x elsewhere so that it can be computed in every lane.
#define DEFINE(name, test, inside, outside) \
  INLINE double name##Of(double operand) { \
    double x = operand; \
    const int isInside = test; \
    const double otherwise = outside; \
    x = isInside ? x : 0.5; \
    const double value = inside; \
    return isInside ? value : otherwise; \
  }

DEFINE(sin, abs(x) < INFINITY, sin(x), NAN)
DEFINE(cos, abs(x) < INFINITY, cos(x), NAN)
DEFINE(tan, abs(x) < INFINITY, tan(x), NAN)
DEFINE(sinTurns, (x >= 0) & (x <= 1), sin(2 * PI * x), NAN)
DEFINE(cosTurns, (x >= 0) & (x <= 1), cos(2 * PI * x), NAN)
DEFINE(sinReduced, abs(x) <= (float)PI, sin(x), NAN)
DEFINE(cosReduced, abs(x) <= (float)PI, cos(x), NAN)
DEFINE(asin, abs(x) <= 1, asin(x), NAN)
DEFINE(acos, abs(x) <= 1, acos(x), NAN)
DEFINE(atan, x == x, atan(x), NAN)
DEFINE(sinh, x == x, sinh(clamp(x, 200)), NAN)
DEFINE(cosh, x == x, cosh(clamp(x, 200)), NAN)
DEFINE(tanh, x == x, tanh(clamp(x, 200)), NAN)
DEFINE(exp, x == x, exp(clamp(x, 200)), NAN)
DEFINE(exp2, x == x, exp2(clamp(x, 200)), NAN)
DEFINE(asinh, isOrdinary(x), asinh(x), x)
DEFINE(acosh, (x > 1) & (x < INFINITY), acosh(x + (x < 1)), x == 1 ? 0 : x > 1 ? x : NAN)
DEFINE(atanh, abs(x) < 1, atanh(x), abs(x) == 1 ? x * INFINITY : NAN)
DEFINE(log, (x > 0) & (x < INFINITY), log(x), x == 0 ? -INFINITY : x > 0 ? x : NAN)
DEFINE(log2, (x > 0) & (x < INFINITY), log2(x), x == 0 ? -INFINITY : x > 0 ? x : NAN)

INLINE double atan2Of(double y, double x) { return atan2(y, x); }

// Unlike C, JavaScript makes NaN of 1 to an infinite power.
INLINE double powOf(double x, double y) {
  const double value = pow(abs(x), y);
  return (x < 0) | (y != y) | ((x == 1) & (abs(y) == INFINITY)) ? NAN : x == 0 && __builtin_fmod(abs(y), 2) == 1 ? __builtin_copysign(value, x) : value;
}
