#version 400 core
// The shading that `Light` and `Material` define, in linear light. The camera is at the world's origin.

uniform sampler2D albedo_texture;
uniform vec2 shine;  // specular, gloss
uniform mat4 soft_light;
#if LAMPS > 0
uniform vec4 lamp_place[LAMPS];  // a direction if w is 0, a position if it is 1
uniform vec3 lamp_radiance[LAMPS];
#endif
#if SHADOWS > 0
uniform sampler2DShadow shadow_map[SHADOWS];
uniform mat4 shadow_from_world[SHADOWS];
uniform float shadow_offset[SHADOWS];
#endif

in vec3 world_position, world_normal;
in vec2 uv;
in vec4 tint;

out vec4 result;

void main() {
    vec4 texel = texture(albedo_texture, uv);
    vec3 albedo = mix(texel.rgb / 12.92, pow((texel.rgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, texel.rgb));
    vec3 normal = normalize(gl_FrontFacing ? world_normal : -world_normal);
    vec3 diffuse = tint.a * (soft_light * vec4(normal, 1)).rgb;
    float specular = shine.x * texel.a, grazing = pow(max(1 - abs(normal.z), 1e-6), 4);
    vec3 highlight = diffuse * min(specular, 0.1) * (0.08 + grazing);
#if LAMPS > 0
    vec3 to_camera = normalize(-world_position);
    for (int i = 0; i < LAMPS; i++) {
        vec3 to_lamp = lamp_place[i].xyz - lamp_place[i].w * world_position;
        float nearness = inversesqrt(dot(to_lamp, to_lamp));
        to_lamp *= nearness;
        float reaching = tint.a;
#if SHADOWS > 0
        if (i < SHADOWS) {
            vec4 place = shadow_from_world[i] * vec4(world_position + shadow_offset[i] * normal, 1);
            reaching = texture(shadow_map[i], place.xyz / place.w * 0.5 + 0.5);
        }
#endif
        vec3 arriving = lamp_radiance[i] * (reaching * max(dot(normal, to_lamp), 0) * nearness * nearness);
        diffuse += arriving;
        highlight += arriving * specular * pow(max(dot(normal, normalize(to_lamp + to_camera)), 1e-6), shine.y);
    }
#endif
    result = vec4(albedo * tint.rgb * diffuse + highlight, 1);
}
