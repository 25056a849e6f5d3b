// A pair of render shaders that use much of the language, for the fuzzer to damage.
diagnostic(warning, derivative_uniformity);

struct Scene { view: mat4x4f, lights: array<vec4f, 2>, mode: i32 }
struct Varyings {
  @builtin(position) @invariant position: vec4f,
  @location(0) uv: vec2<f32>,
  @location(1) @interpolate(flat, either) layer: u32,
}

override gain = 2.0;
@group(0) @binding(0) var<uniform> scene: Scene;
@group(1) @binding(0) var albedo: texture_2d<f32>;
@group(1) @binding(1) var shadows: texture_depth_2d_array;
@group(1) @binding(2) var linear: sampler;
@group(1) @binding(3) var nearer: sampler_comparison;

@vertex
fn place(@location(0) corner: vec3f, @builtin(instance_index) instance: u32) -> Varyings {
  return Varyings(scene.view * vec4(corner, 1), corner.xy * 0.5 + 0.5, instance & 3);
}

@must_use
fn paint(image: texture_2d<f32>, how: sampler, uv: vec2f) -> vec4f {
  return textureSample(image, how, uv, vec2(1, -1));
}

fn brighten(color: ptr<function, vec4f>, light: vec4f) {
  *color += saturate(light) * gain;
}

@fragment
fn shade(in: Varyings, @builtin(front_facing) isFront: bool) -> @location(0) vec4f {
  var color = paint(albedo, linear, in.uv);
  let lit = textureSampleCompare(shadows, nearer, in.uv, in.layer, in.position.z);
  for (var index = 0; index < 2; index++) {
    if !isFront && lit < 0.5 { continue; } else if color.a == 0 { discard; }
    brighten(&color, scene.lights[index]);
  }
  switch scene.mode {
    case 1, 2: { color.r = fwidth(in.uv.x); }
    default { color = select(color, color.bgra, color > vec4(1e-3)); }
  }
  return mix(color, bitcast<vec4f>(vec4u(in.layer)), 0.25f);
}
