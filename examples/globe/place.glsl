// Both renderers use this function, and those of surface.glsl: WebGLRenderer as text in a material, and
// WebGPURenderer as a compiled library.

// A float is half a metre coarse at the Earth's radius, so the subtraction must come before the conversion.
vec3 fromEye(dvec3 place, dvec3 eye, bool inDoubles) {
  return inDoubles ? vec3(place - eye) : vec3(place) - vec3(eye);
}
