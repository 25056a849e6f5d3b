#version 330

uniform sampler2D picture;
uniform float brightness = 1.0;

in vec2 uv;

out vec4 color;

void main() {
  color = vec4(texture(picture, uv).rgb * (gl_FrontFacing ? brightness : 0.1), 1.0);
}
