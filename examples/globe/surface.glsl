// Continents from noise, a grid that shows the scale, and the marker.

float noise(vec3 point) {
  vec3 cell = floor(point), within = smoothstep(0.0, 1.0, fract(point));
  float sum = 0.0;
  for (int corner = 0; corner < 8; corner++) {
    ivec3 side = ivec3(corner, corner >> 1, corner >> 2) & 1;
    uvec3 key = uvec3(ivec3(cell) + side) * uvec3(73856093u, 19349663u, 83492791u);
    uint hash = (key.x ^ key.y ^ key.z) * 2654435761u;
    vec3 weight = mix(1.0 - within, within, vec3(side));
    sum += weight.x * weight.y * weight.z * float((hash ^ (hash >> 15)) & 255u) / 255.0;
  }
  return sum;
}

float gridLines(vec2 ground, float spacing, float pixel) {
  vec2 away = abs(fract(ground / spacing + 0.5) - 0.5) * spacing / pixel;
  return 1.0 - smoothstep(0.0, 1.2, min(away.x, away.y));
}

// `ground` is in metres east, north and up from the marker, so it is small wherever the eye can come close.
vec3 surface(vec3 ground) {
  float pixel = max(length(fwidth(ground)), 1e-6);
  float height = 0.35 * exp(-length(ground) / 2e6);
  float size = 3e6;
  for (int octave = 0; octave < 5; octave++, size /= 2.3) height += (noise(ground / size + 7.3) - 0.5) * size / 4e6;
  vec3 land = mix(vec3(0.07, 0.2, 0.06), vec3(0.4, 0.33, 0.17), smoothstep(0.05, 0.45, height));
  vec3 color = mix(vec3(0.01, 0.06, 0.2), land, smoothstep(0.0, 0.01, height));

  // Two grids of powers of ten, of which the finer fades as its lines close up.
  float level = log2(pixel * 12.0) / log2(10.0);
  float spacing = pow(10.0, ceil(level));
  float lines = max(gridLines(ground.xy, spacing, pixel) * fract(-level), gridLines(ground.xy, spacing * 10.0, pixel));
  color = mix(color, vec3(0.8), 0.3 * lines * (1.0 - smoothstep(2e2, 2e3, pixel)));

  // The marker is one centimetre across, and never less than a few pixels.
  float radius = max(0.005, 2.0 * pixel);
  return mix(vec3(1.0, 0.02, 0.02), color, smoothstep(radius - 0.5 * pixel, radius + 0.5 * pixel, length(ground)));
}
