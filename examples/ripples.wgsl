// Rings that travel outward. The time is an f64, so they still move smoothly after years.

struct Wave {
  seconds: f64,
}

struct Corner {
  @builtin(position) position: vec4f,
  @location(0) uv: vec2f,
}

override rings: f32 = 8;

@group(0) @binding(0) var<uniform> wave: Wave;

@vertex
fn cover(@builtin(vertex_index) index: u32) -> Corner {
  let uv = 2 * vec2f(vec2(index & 1, index >> 1));
  return Corner(vec4f(2 * uv - 1, 0, 1), uv);
}

@fragment
fn ripples(corner: Corner) -> @location(0) vec4f {
  let turns = rings * length(corner.uv - 0.5) - f32(fract(wave.seconds * 0.3));
  let height = 0.5 + 0.5 * cos(radians(360) * turns);
  return vec4f(mix(vec3f(0.02, 0.1, 0.25), vec3f(0.4, 0.8, 1), height), 1);
}
