// Shaders to time. They are Vulkan-style GLSL, so that lowbeam and its peers can all take the very same text.

const HEADER = `#version 450
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 color;
struct Light { vec4 position; vec4 color; };
layout(std140, binding = 0) uniform Scene { mat4 view; vec4 eye; vec4 albedo; Light lights[8]; int count; } scene;
`;

const lit = (index: number): string => `
vec3 shade${index}(Light light, vec3 surface, vec3 toEye, float roughness) {
  vec3 toLight = light.position.xyz - position;
  float falloff = 1.0 / (1.0 + ${index + 1}.0 * dot(toLight, toLight));
  vec3 halfway = normalize(normalize(toLight) + toEye);
  float facing = max(dot(surface, normalize(toLight)), 0.0);
  if (facing <= 0.0) return vec3(0.0);
  float alpha = roughness * roughness;
  float cosine = max(dot(surface, halfway), 0.0);
  float spread = cosine * cosine * (alpha * alpha - 1.0) + 1.0;
  float gloss = alpha * alpha / (3.14159 * spread * spread);
  vec3 fresnel = mix(vec3(0.04), vec3(1.0), pow(1.0 - max(dot(halfway, toEye), 0.0), 5.0));
  return (scene.albedo.rgb * (1.0 - fresnel) + fresnel * gloss) * light.color.rgb * facing * falloff;
}
`;

const repeat = (count: number, piece: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => piece(index)).join('');

/** Some 17 lines for each function. */
export const lighting = (functions: number): string => `${HEADER}${repeat(functions, lit)}
void main() {
  vec3 surface = normalize((scene.view * vec4(normal, 0.0)).xyz);
  vec3 toEye = normalize(scene.eye.xyz - position);
  vec3 sum = vec3(0.0);
${repeat(functions, (index) => `  for (int i = 0; i < scene.count; i++) {\n    sum += shade${index}(scene.lights[i], surface, toEye, scene.albedo.a);\n  }\n`)}
  color = vec4(pow(sum / (sum + 1.0), vec3(1.0 / 2.2)), 1.0);
}
`;

const inMain = (body: string): string =>
  `${HEADER}void main() {\n  vec4 x = vec4(position, 1.0);\n${body}  color = x;\n}\n`;

/** Each takes about the number of lines wanted. */
export const GROWING = {
  statements: (lines: number): string =>
    inMain(repeat(lines, (index) => `  x = fract(x.yzwx * ${index + 2}.5 + scene.eye);\n`)),
  functions: (lines: number): string => lighting(Math.round(lines / 17)),
  branches: (lines: number): string =>
    inMain(repeat(lines, (index) => `  if (x.x > ${index}.5) x = x.yzwx + scene.eye; else x.y -= 1.0;\n`)),
};
