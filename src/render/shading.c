#include "render/shading.h"

static void find_illuminance(const lp_batch *batch, const lp_shader *shader, lp_rgb_lanes illuminance[]) {
    lp_float3 positions[LP_BATCH_SIZE], normals[LP_BATCH_SIZE], results[LP_BATCH_SIZE];
    int count = 0;
    for (const lp_vertex_lanes *vertex = batch->vertices; vertex < batch->vertices + batch->packet_count; vertex++) {
        LP_FOR_EACH_LANE (lane, vertex->is_active) {
            positions[count] = lp_get_lane(&vertex->position, lane);
            normals[count] = lp_get_lane(&vertex->shading.normal, lane);
            results[count++] = (lp_float3){0};
        }
    }
    if (count > 0) {
        shader->illuminate(shader->state, count, positions, normals, results);
    }
    for (int packet = 0, next = 0; packet < batch->packet_count; packet++) {
        illuminance[packet] = lp_spread3((lp_float3){0});
        LP_FOR_EACH_LANE (lane, batch->vertices[packet].is_active) {
            lp_set_lane(&illuminance[packet], lane, results[next++]);
        }
    }
}

/* 1/sr. A diffuse surface shows all that it is given, even from behind, so that no mistake is hidden. */
static lp_rgb_lanes find_brdf(const lp_world *world, const lp_vertex_lanes *vertex, const lp_vec3_lanes *to_light) {
    const lp_rgb_lanes diffuse = lp_scale(vertex->shading.color, lp_spread(1 / LP_PI_F));
    const lp_mask is_peaked = vertex->is_active & vertex->is_peaked;
    if (!lp_any(is_peaked)) {
        return diffuse;
    }
    lp_reflection_lanes reflection;
    lp_reflect(world, vertex, is_peaked, to_light, &reflection);
    const lp_floats cosine = lp_dot(*to_light, vertex->shading.normal);
    return lp_select3(is_peaked, lp_keep3(cosine > 0, lp_scale(reflection.share, 1 / cosine)), diffuse);
}

/* A shader knows no gates, so a cutoff material takes all that a white surface gets to come from one direction. */
static lp_rgb_lanes shade_material(const lp_world *world, const lp_shader *shader, const lp_vertex_lanes *vertex,
                                   int material, const lp_vec3_lanes *to_light) {
    lp_rgb_lanes luminance;
    if (world->materials[material].material->type != LP_CUTOFF) {
        shader->shade(shader->state, &world->materials[material], &vertex->position, &vertex->shading, &luminance);
        return luminance;
    }
    const lp_shading_lanes white = {vertex->shading.normal, vertex->shading.to_viewer,
                                    lp_spread3((lp_float3){1, 1, 1})};
    shader->shade(shader->state, &world->materials[world->sensor_material], &vertex->position, &white, &luminance);
    return lp_multiply(lp_scale(luminance, lp_spread(LP_PI_F)), find_brdf(world, vertex, to_light));
}

static void shade_each_material(const lp_batch *batch, const lp_shader *shader, const lp_vec3_lanes to_light[],
                                lp_rgb_lanes luminance[]) {
    for (int packet = 0; packet < batch->packet_count; packet++) {
        const lp_vertex_lanes *vertex = &batch->vertices[packet];
        lp_mask remaining = vertex->is_active;
        lp_mask group;
        luminance[packet] = lp_spread3((lp_float3){0});
        for (int material; lp_take_group(vertex->material, &remaining, &material, &group);) {
            const lp_rgb_lanes part = shade_material(batch->world, shader, vertex, material, &to_light[packet]);
            luminance[packet] = lp_select3(group, part, luminance[packet]);
        }
    }
}

void lp_run_shader(const lp_batch *batch, const lp_shader *shader, const lp_vec3_lanes to_light[],
                   lp_rgb_lanes luminance[]) {
    if (shader->shade) {
        shade_each_material(batch, shader, to_light, luminance);
        return;
    }
    find_illuminance(batch, shader, luminance);
    for (int packet = 0; packet < batch->packet_count; packet++) {
        if (lp_any(batch->vertices[packet].is_active)) {
            luminance[packet] =
                lp_multiply(luminance[packet], find_brdf(batch->world, &batch->vertices[packet], &to_light[packet]));
        }
    }
}
