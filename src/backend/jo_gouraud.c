#include "backend/jo_gouraud.h"

#include "backend/gouraud_view.h"
#include "realtime/jo_engine.h"
#include "render/world.h"

enum {
    POLYGONS_AT_ONCE = LP_MOST_RAYS / 4
};

static void light_polygons(const lp_jo_light lights[], size_t light_count, const lp_vec3 polygons[][4], int count,
                           sp_gouraud_table tables[]) {
    lp_jo_corner corners[LP_MOST_RAYS] = {0};
    int64_t sums[LP_MOST_RAYS][3] = {0};
    for (int first = 0; first < 4 * count; first += 4) {
        lp_jo_corner *quad = &corners[first];
        for (int i = 0; i < 4; i++) {
            quad[i].position = lp_jo_position(&lights[0], polygons[first / 4][i]);
        }
        quad[0].normal = quad[1].normal = quad[2].normal = quad[3].normal =
            lp_jo_normal(quad[0].position, quad[1].position, quad[3].position);
    }
    for (size_t i = 0; i < light_count; i++) {
        lp_jo_add_light(&lights[i], 4 * count, corners, sums);
    }
    for (int i = 0; i < 4 * count; i++) {
        uint16_t *entry = &tables[i / 4].corners[i % 4];
        int64_t lit = 0x8000;
        for (int channel = 0; channel < 3; channel++) {
            const int64_t steps = lp_entry_channel(*entry, channel) + sums[i][channel] / LP_JO_STEP;
            lit |= (steps < LP_TOP_STEP ? steps : LP_TOP_STEP) << 5 * channel;
        }
        *entry = (uint16_t)lit;
    }
}

bool lp_run_jo_engine(const lp_renderer *renderer, const lp_level *level, double white, sp_gouraud_table tables[],
                      lp_error *error) {
    const lp_scene *scene = level->scene;
    const lp_world *world = renderer->world;
    lp_jo_light lights[LP_JO_MOST_LIGHTS];
    size_t light_count = 0;
    for (const lp_light *light = scene->lights; light < scene->lights + scene->light_count; light++) {
        if (light->type != LP_JO_POINT) {
            continue;
        }
        if (light_count == LP_JO_MOST_LIGHTS) {
            return LP_FAIL(error, "%s: Jo Engine holds %d jo_point lights, and this is one more", light->name,
                           LP_JO_MOST_LIGHTS);
        }
        lights[light_count++] =
            lp_prepare_jo_light(scene, light, lp_brightest(light->tint) / white, &world->tracer, world->backend_state);
    }
    const size_t count = light_count > 0 ? level->polygon_count : 0;
#pragma omp parallel for schedule(dynamic) num_threads(world->settings.threads)
    for (size_t first = 0; first < count; first += POLYGONS_AT_ONCE) {
        light_polygons(lights, light_count, (const lp_vec3(*)[4]) & level->corners[first],
                       (int)(count - first < POLYGONS_AT_ONCE ? count - first : POLYGONS_AT_ONCE), &tables[first]);
    }
    return true;
}
