#version 400

// The Mandelbrot set. In the view that the initializers give, neighbouring pixels differ only in the twelfth digit,
// and a float has seven. Compile with -D FLOAT to see what is left of the picture in floats.

#ifdef FLOAT
#define real float
#define real2 vec2
#else
#define real double
#define real2 dvec2
#endif

uniform dvec2 center = dvec2(-0.743643887037151lf, 0.131825904205330lf);
uniform double width = 2e-9lf;
uniform int iterations = 2500;
uniform vec2 resolution = vec2(384.0, 256.0);
out vec4 color;

void main() {
  vec2 offset = (gl_FragCoord.xy - 0.5 * resolution) / resolution.x;
  real2 c = real2(center) + real2(offset) * real(width);
  real2 z = c;
  color = vec4(0.0, 0.0, 0.0, 1.0);
  for (int turn = 0; turn < iterations; turn++) {
    // Only the orbit needs the precision: floats can tell whether it has escaped.
    vec2 rough = vec2(z);
    float size = dot(rough, rough);
    if (size > 256.0) {
      float turns = float(turn) - log2(log2(size));
      color.rgb = 0.5 + 0.5 * cos(9.0 * log(max(turns, 1.0)) + vec3(0.0, 0.7, 1.3));
      break;
    }
    real2 square = z * z;
    z = real2(square.x - square.y, (z.x + z.x) * z.y) + c;
  }
}
