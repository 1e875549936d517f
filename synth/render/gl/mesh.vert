#version 400 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texcoord;
layout(location = 3) in vec4 color;  // its alpha is the openness

uniform mat4 M, V, P;

out vec3 world_position, world_normal;
out vec2 uv;
out vec4 tint;

void main() {
    vec4 world = M * vec4(position, 1);
    gl_Position = P * (V * world);
    world_position = world.xyz;
    world_normal = mat3(M) * normal;
    uv = texcoord;
    tint = color;
}
