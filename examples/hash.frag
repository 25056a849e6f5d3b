#version 400
#extension GL_ARB_gpu_shader_int64 : require

// Colours square cells by a 64-bit hash of their place. No browser has uint64_t, findMSB or bitCount.

uniform uint64_t seed = 0x2545f4914f6cdd1dul;
uniform float cellSize = 16.0;
out vec4 color;

// The finaliser of the SplitMix64 generator (Steele, Lea and Flood, 2014).
uint64_t splitMix(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ul;
  x = (x ^ (x >> 27)) * 0x94d049bb133111ebul;
  return x ^ (x >> 31);
}

void main() {
  uvec2 cell = uvec2(gl_FragCoord.xy / cellSize);
  uvec2 hash = unpackUint2x32(splitMix(seed + packUint2x32(cell)));
  vec3 tint = unpackUnorm4x8(hash.x).rgb;
  float shade = float(findMSB(hash.y) + bitCount(hash.y)) / 52.0;
  color = vec4(tint * shade, 1.0);
}
