#version 330

uniform mat4 projection;
uniform vec3 place;
uniform float turn;

in vec3 position;
in vec2 texCoord;

out vec2 uv;

void main() {
  vec3 turned = position;
  turned.xz = mat2(cos(turn), -sin(turn), sin(turn), cos(turn)) * position.xz;
  uv = texCoord;
  gl_Position = projection * vec4(turned + place, 1.0);
}
