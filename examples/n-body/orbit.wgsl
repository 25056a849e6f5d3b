// Moves bodies under each other's gravity, one invocation for each. The page puts `alias real = f64;` or
// `alias real = f32;` after this text.

struct Body {
  position: vec2<real>,
  velocity: vec2<real>,
  mass: real,
}

const COUNT = 4;
const STEP = 0.002;
const STEPS_PER_DISPATCH = 40;

// Three leapfrog steps of these lengths make one of fourth order (Yoshida, 1990). The method's own error in energy is
// then so small that rounding shows.
const FRACTIONS = array<real, 3>(1.3512071919596578, -1.7024143839193153, 1.3512071919596578);

@group(0) @binding(0) var<storage, read_write> bodies: array<Body, COUNT>;

var<workgroup> positions: array<vec2<real>, COUNT>;

fn acceleration(index: u32) -> vec2<real> {
  var sum = vec2<real>();
  for (var other = 0u; other < COUNT; other++) {
    if other == index { continue; }
    let offset = positions[other] - positions[index];
    let square = dot(offset, offset);
    sum += offset * (bodies[other].mass / (square * sqrt(square)));
  }
  return sum;
}

@compute @workgroup_size(COUNT)
fn advance(@builtin(local_invocation_index) index: u32) {
  var position = bodies[index].position;
  var velocity = bodies[index].velocity;
  for (var turn = 0; turn < 3 * STEPS_PER_DISPATCH; turn++) {
    let time = STEP * FRACTIONS[turn % 3];
    position += velocity * (time / 2);
    positions[index] = position;
    workgroupBarrier();
    velocity += acceleration(index) * time;
    position += velocity * (time / 2);
    workgroupBarrier();
  }
  bodies[index].position = position;
  bodies[index].velocity = velocity;
}
