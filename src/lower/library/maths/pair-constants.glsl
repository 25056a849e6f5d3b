// Written by `npm run maths -- constants`, from scripts/maths/pair-constants.ts.

// A float and a pair, whose sum is pi/2 to 72 bits.
#define HALF_PI_HEAD 1.5707963705062866lf
#define HALF_PI_REST -4.37113900018624e-8lf
#define PI 3.141592653589793lf
#define LOG_OF_TWO 0.6931471805599453lf

// sin(x) / x in x^2
#define SINE 0
// cos(x) in x^2
#define COSINE 1
// atan(x) / x in x^2, and so atanh(x) / x in -x^2
#define ARCTANGENT 2
// (2^x - 1) / x in x
#define POWER 3

#define PAIR_TERMS 6

// For each series, from the highest power down.
const double lowTerms[] = double[](
  -2.50521083854378e-8lf, 2.75573192239859e-6lf, -1.98412698412698e-4lf, 8.33333333333333e-3lf, -1.66666666666667e-1lf, 1.00000000000000e+0lf,
  -2.75573192239776e-7lf, 2.48015873015873e-5lf, -1.38888888888889e-3lf, 4.16666666666667e-2lf, -5.00000000000000e-1lf, 1.00000000000000e+0lf,
  -9.09090646201051e-2lf, 1.11111147387836e-1lf, -1.42857143389830e-1lf, 1.99999999988967e-1lf, -3.33333333333255e-1lf, 1.00000000000000e+0lf,
  1.54035304124433e-4lf, 1.33335581794367e-3lf, 9.61812910762489e-3lf, 5.55041086647594e-2lf, 2.40226506959101e-1lf, 6.93147180559945e-1lf
);
const vec4 highTerms[] = vec4[](
  vec4(-8.1635770e-18, 2.8113878e-15, -7.6471633e-13, 1.6059044e-10),
  vec4(-1.5499423e-16, 4.7793315e-14, -1.1470745e-11, 2.0876757e-9),
  vec4(-3.0604354e-2, 5.3966372e-2, -6.6128823e-2, 7.6896940e-2),
  vec4(7.0694280e-9, 1.0203221e-7, 1.3215459e-6, 1.5252686e-5)
);
