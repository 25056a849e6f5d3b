// A compute shader that uses much of the language, for the fuzzer to damage.
requires unrestricted_pointer_parameters;

alias Real = f64;
struct Particle { position: vec3<Real>, @size(32) velocity: vec3f, @align(16) id: u64 }
struct Swarm { alive: atomic<u32>, items: array<Particle> }

@id(7) override width: u32 = 8;
override damping = 0.5 * f32(width);
const turns = array(1.0, -1.0, 0x1p-2);
const_assert turns[2] < 1;

@group(0) @binding(0) var<storage, read_write> swarm: Swarm;
@group(0) @binding(1) var<uniform> field: mat3x3f;
@group(0) @binding(2) var trail: texture_storage_2d<rgba8unorm, write>;
var<workgroup> sums: array<i32, width * 2>;
var<private> seed = 1u;

fn advance(state: ptr<private, u32>) -> f32 {
  *state = (*state << 5u) ^ (*state % 7u);
  return unpack4x8unorm(*state).x;
}

@compute @workgroup_size(width)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  sums[lane] = i32(id.x) / 3;
  workgroupBarrier();
  if id.x >= arrayLength(&swarm.items) { return; }
  let own = &swarm.items[id.x];
  var step = 0;
  loop {
    own.velocity += field * vec3(advance(&seed)) * turns[step];
    continuing {
      step++;
      break if step == 3 || length(own.velocity) > damping;
    }
  }
  (*own).position += vec3<Real>(own.velocity) * 0.1lf;
  own.id = max(own.id, 1lu) + u64(atomicAdd(&swarm.alive, 1u));
  textureStore(trail, id.xy, vec4(modf(own.velocity).fract, f32(sums[0])));
}
