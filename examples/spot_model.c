/* Omni and spot lights as an engine might shade them, with one classic mistake. docs/plugins.md finds it. */
#include <lightproof/plugin.h>
#include <math.h>

static float dot(lightproof_vector a, lightproof_vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* glTF's cone: the square of a ramp in the cosine. */
static float cone(const lightproof_light *light, float cosine) {
    const float inner = cosf(light->inner_angle);
    const float outer = cosf(light->outer_angle);
    const float ramp = fminf(fmaxf((cosine - outer) / fmaxf(inner - outer, 1e-6F), 0), 1);
    return ramp * ramp;
}

static float share_at(const lightproof_light *light, lightproof_point point) {
    const lightproof_vector to_light = {light->position.x - point.position.x, light->position.y - point.position.y,
                                        light->position.z - point.position.z};
    const float distance = fmaxf(sqrtf(dot(to_light, to_light)), 1e-4F);
    const float facing = fmaxf(dot(point.normal, to_light), 0);
    const float share = facing / (distance * distance);
    return light->type == LIGHTPROOF_SPOT ? share * cone(light, -dot(light->direction, to_light) / distance) : share;
}

static void shade(const lightproof_light *light, size_t count, const lightproof_point points[],
                  lightproof_rgb illuminance[]) {
    for (size_t i = 0; i < count; i++) {
        const float share = share_at(light, points[i]);
        illuminance[i] = (lightproof_rgb){light->amount.r * share, light->amount.g * share, light->amount.b * share};
    }
}

LIGHTPROOF_PLUGIN(shade, LIGHTPROOF_OMNI | LIGHTPROOF_SPOT | LIGHTPROOF_SHADOWS);
