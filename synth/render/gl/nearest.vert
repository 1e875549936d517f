#version 400 core
layout(location = 0) in vec3 screen;  // x and y in pixels, and a nearness that is linear across the screen

uniform vec3 scale, shift;

out float nearness;

void main() {
    nearness = screen.z;
    gl_Position = vec4(screen * scale + shift, 1);
}
