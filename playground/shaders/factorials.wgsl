// WGSL has neither u64 nor f64, but lowbeam gives it both.

struct Row {
  factorial: u64,
  sine: f64,
}

@group(0) @binding(0) var<storage> numbers: array<u32>;
@group(0) @binding(1) var<storage, read_write> rows: array<Row>;

@compute @workgroup_size(21)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var product = 1lu;
  for (var factor = 2u; factor <= numbers[id.x]; factor++) {
    product *= u64(factor);
  }
  rows[id.x] = Row(product, sin(f64(product)));
}
