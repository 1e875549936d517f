#version 400 core
in float nearness;

out vec2 found;

void main() {
    found = vec2(nearness, gl_PrimitiveID);  // a float holds every triangle's number exactly
}
