#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require

// Vulkan's GLSL, with push constants and 8-bit integers. The bands come from a byte that wraps around.

layout(push_constant) uniform Constants {
  vec2 resolution;
  float time;
} constants;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
  vec2 place = (uv - 0.5) * constants.resolution / constants.resolution.y;
  float depth = 60.0 / max(length(place), 0.01) + 80.0 * constants.time;
  float around = atan(place.y, place.x) * 512.0 / radians(180.0);
  uint8_t band = uint8_t(int(depth)) ^ uint8_t(int(around + 512.0));
  vec3 tint = mix(vec3(0.1, 0.05, 0.3), vec3(1.0, 0.7, 0.3), float(band) / 255.0);
  color = vec4(tint * smoothstep(0.0, 0.5, length(place)), 1.0);
}
