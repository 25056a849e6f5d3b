// Shaders that put arithmetic on doubles into each kind of place. Every pixel takes a path of its own, and its colour
// is a hash of the bits of `x` and `y`.

const shader = (body: string, globals = ''): string => `
in vec2 uv;
uniform double a = 1.37lf;
uniform dvec3 v = dvec3(0.3lf, -1.7lf, 2.9lf);
out vec4 color;
${globals}
void main() {
  int pixel = int(uv.x * 4.0) + 4 * int(uv.y * 4.0);
  double x = packDouble2x32(uvec2(pixel * 977, 0x3ff00000 + pixel * 60000)), y = a;
  color = vec4(1.0);
  ${body}
  uvec2 bits = unpackDouble2x32(x) * 31u + unpackDouble2x32(y);
  color = vec4(uvec4(bits.x, bits.x >> 8, bits.y ^ bits.x >> 16, bits.y >> 24 ^ bits.y >> 12) & 255u) / 255.0;
}`;

export const SHAPES = {
  'signs, constants and conversions': shader(`
    y = -abs(x - 1.5lf) * -y - abs(y);
    x = fma(x, 0.3lf, 0.7lf) + clamp(-y, 0.25lf, 1.75lf) + double(float(y * x)) + double(int(x * 100.0lf));
    y += double(x < y) + floor(x * 7.0lf) + ldexp(y, pixel);`),

  'branches, switches and loops': shader(`
    for (int i = 0; i < pixel % 5 + 1; i++) {
      if (x * y > 9.0lf) break;
      if (i == 1) continue;
      switch (i + pixel % 3) {
        case 0: x += y;
        case 2: y *= x; break;
        default: y -= x * 0.3lf; if (y < 0.0lf) continue;
        case 4: x = x * x;
      }
      do x *= 0.75lf; while (x > 1.5lf && y != x);
    }
    double swapped = x + 1.0lf; x = y; y = swapped * x;`),

  'subroutines, with early returns and out parameters': shader(
    `double rest;
    x = fold(x * 3.0lf, rest, y);
    if (pixel > 5) x = fold(fold(rest, rest, x), y, total) + rest;
    y += twice(x) + total;`,
    `double total = 0.5lf;
    double fold(double value, out double rest, inout double sum) {
      rest = value;
      for (int i = 0; i < 3; i++) {
        if (rest < 1.7lf) return rest * sum;
        rest -= 1.1lf;
        sum += rest;
      }
      return -sum;
    }
    double twice(double value) { double rest; total *= 1.1lf; return fold(value, rest, value) + fold(rest, rest, value); }`,
  ),

  'jumps out of the stretch': shader(`
    for (int i = 0; i < 4; i++) {
      x = x * y + 0.1lf;
      if (x > 4.0lf) break;
      if (pixel == 3) return;
      if (i == pixel % 4) continue;
      y = y * 1.1lf + x;
    }`),

  'vectors, matrices and arrays': shader(`
    dvec3 p = v * x - v.zxy;
    dmat3 m = dmat3(p, v, cross(p, v) + 1.0lf);
    double list[3] = double[3](x, y, x * y);
    list[pixel % 3] += p[pixel % 2];
    p.zx = (inverse(m) * p).xy + list[1];
    if (pixel > 8) p = normalize(abs(p)) * list[2];
    x = dot(p, -v); y = length(p) + list[0];`),

  '64-bit division': shader(`
    int64_t n = doubleBitsToInt64(x), d = int64_t(pixel - 7) * 1000003l + 1l;
    n = n / d + n % d;
    if (n > 0l) n = int64_t(uint64_t(n) / uint64_t(pixel + 3)) % 100000007l;
    y = double(n);`),

  'derivatives between paths of different lengths': shader(
    `for (int i = 0; i < pixel % 3; i++) x = x * y + 0.25lf;
    y = y * x + dFdx(float(int(x * 64.0lf)));
    if (pixel % 2 == 1) y = y * y + x;
    x += slope(y) + slope(x * y);
    if (a > 1.0lf) y = slope(x + y) * y + x;`,
    'double slope(double value) { return dFdx(float(int(value * 3.0lf + 1.0lf))) * value + value; }',
  ),

  discard: shader(
    `for (int i = 0; i < pixel; i++) { x = x * 1.01lf + 0.01lf; if (pixel == 6) { y = x * y; check(y); } }
    x = x * y;
    if (pixel == 9) discard;
    y = y + x * x;`,
    'void check(double value) { if (value * value > 0.0lf) discard; }',
  ),
};
