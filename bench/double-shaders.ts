// Fragment shaders with more and more places that compute with doubles.

const shader = (globals: string, body: string): string =>
  `#version 400\n${globals}\nout vec4 color;\nvoid main() {\n${body}\n}\n`;

/** A chain of operations, in which every twenty-fifth stands under a condition. */
function steps(count: number): string {
  const lines = Array.from({ length: count }, (_, index) => {
    const [name, last, earlier] = [index + 2, index + 1, Math.max(0, index - (index % 5))].map((place) => `t${place}`);
    const constant = `1.${101 + ((index * 37) % 800)}lf`;
    if (index % 25 === 24) return `double ${name} = ${last}; if (${last} > ${earlier}) ${name} -= ${earlier};`;
    const forms = [
      `${last} + ${earlier}`,
      `${last} * ${constant}`,
      `${last} - ${earlier}`,
      `${last} * ${earlier}`,
      `${last} + ${constant}`,
      `${last} / ${earlier}`,
      `sqrt(abs(${last}))`,
      `${constant} - ${last}`,
    ];
    return `double ${name} = ${forms[index % forms.length]};`;
  });
  const start = 'double t0 = a, t1 = packDouble2x32(uvec2(gl_FragCoord.x, 0x3ff40000));';
  const end = `color = vec4(unpackDouble2x32(t${count + 1}) & 255u, 0, 1) / 255.0;`;
  return shader('uniform double a = 1.7lf;', [start, ...lines, end].join('\n'));
}

/** Latitude and longitude to a point on the ellipsoid, with the sine written out as a series. */
const globe = shader(
  `uniform double scale = 0.01lf;
uniform dvec3 eye = dvec3(6e6lf);
#define TERM(k, rest) (1.0lf - q / k * rest)
double sine(double x) {
  x -= 6.283185307179586lf * round(x * 0.15915494309189535lf);
  double q = x * x;
  return x * ${[6, 20, 42, 72, 110, 156, 210, 272, 342, 420].reduceRight((rest, k) => `TERM(${k}.0lf, ${rest})`, '1.0lf')};
}
double cosine(double x) { return sine(x + 1.5707963267948966lf); }`,
  `double latitude = gl_FragCoord.x * scale, longitude = gl_FragCoord.y * scale;
double s = sine(latitude), c = cosine(latitude), n = 6378137.0lf / sqrt(1.0lf - 0.00669437999014lf * s * s);
color = vec4(dvec3(n * c * cosine(longitude), n * c * sine(longitude), n * 0.99330562000986lf * s) - eye, 1);`,
);

const haversine = shader(
  '#extension GL_LOWBEAM_wide_math : require\nuniform dvec2 home = dvec2(51.5lf, -0.12lf);',
  `dvec2 from = radians(home), to = radians(dvec2(gl_FragCoord.xy));
double north = sin((to.x - from.x) / 2.0lf), east = sin((to.y - from.y) / 2.0lf);
double h = north * north + cos(from.x) * cos(to.x) * east * east;
color = vec4(float(2.0lf * 6371008.8lf * atan(sqrt(h), sqrt(1.0lf - h))) / 2e7);`,
);

const inverse = shader(
  'uniform dmat4 view = dmat4(2, 1, 0, 0, 1, 3, 1, 0, 0, 1, 4, 1, 5, 6, 7, 1);',
  'color = vec4(inverse(view) * dvec4(gl_FragCoord));',
);

/** The first is what the others are compared with. */
export const DOUBLE_SHADERS: Record<string, string> = {
  '8 steps': steps(8),
  '16 steps': steps(16),
  '200 steps': steps(200),
  'globe, by series': globe,
  haversine,
  '`inverse(dmat4)`': inverse,
};
