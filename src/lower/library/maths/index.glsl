// The elementary functions of doubles. The files make one library, since its encoding is smaller than that of four.

#include "reals.glsl"
#include "constants.glsl"
#include "angles.glsl"
#include "powers.glsl"
