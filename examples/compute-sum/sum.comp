#version 450
#extension GL_ARB_gpu_shader_int64 : require

// Hashes each item's 64-bit key, and sums the doubles of each workgroup. WebGPU has neither type.
layout(local_size_x = 64) in;

struct Item {
  double value;
  uint64_t key;
};

layout(std430) readonly buffer Input { Item items[]; };
layout(std430) writeonly buffer Hashes { uint64_t hashes[]; };
layout(std430) writeonly buffer Sums { double sums[]; };

uniform uint64_t seed;

shared double partial[64];

// The finaliser of SplitMix64.
uint64_t hash(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ul;
  x = (x ^ (x >> 27)) * 0x94d049bb133111ebul;
  return x ^ (x >> 31);
}

void main() {
  uint item = gl_GlobalInvocationID.x;
  uint lane = gl_LocalInvocationIndex;
  partial[lane] = 0.0lf;
  if (item < uint(items.length())) {
    partial[lane] = items[item].value;
    hashes[item] = hash(items[item].key + seed);
  }
  for (uint width = 32u; width > 0u; width >>= 1) {
    barrier();
    if (lane < width) partial[lane] += partial[lane + width];
  }
  if (lane == 0u) sums[gl_WorkGroupID.x] = partial[0];
}
