// A shader as Shadertoy takes it, with noise from a 64-bit hash. Compile it with --preset shadertoy.

float hash(ivec2 cell) {
  uint64_t x = packUint2x32(uvec2(cell)) * 0x9e3779b97f4a7c15ul;
  x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93ul;
  return float(uint(x >> 40)) / 16777216.0;
}

float noise(vec2 place) {
  ivec2 cell = ivec2(floor(place));
  vec2 weight = smoothstep(0.0, 1.0, fract(place));
  float below = mix(hash(cell), hash(cell + ivec2(1, 0)), weight.x);
  float above = mix(hash(cell + ivec2(0, 1)), hash(cell + ivec2(1, 1)), weight.x);
  return mix(below, above, weight.y);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 place = 3.0 * fragCoord / iResolution.y + vec2(0.2 * iTime, 0.0);
  float cover = 0.0;
  for (int octave = 0; octave < 4; octave++) {
    float scale = float(1 << octave);
    cover += 0.5 * noise(place * scale) / scale;
  }
  vec3 sky = mix(vec3(0.65, 0.8, 0.95), vec3(0.15, 0.35, 0.75), fragCoord.y / iResolution.y);
  fragColor = vec4(mix(sky, vec3(1.0), smoothstep(0.4, 0.8, cover)), 1.0);
}
