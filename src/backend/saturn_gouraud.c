#include "backend/saturn_gouraud.h"

#include "backend/saturn_model.h"
#include "saturn_port/gouraud_trace.h"

enum {
    SMALLEST_MESH = 256, /* polygons: a moving light passes over the meshes that it does not reach */
    WELD_BITS = 16       /* of a hash table with twice the places that a mesh's points can take */
};

/* `numbers` is a hash table of the points so far, counted from 1. */
static uint16_t weld(sp_point point, sp_point points[], size_t *count, uint16_t numbers[]) {
    const uint32_t hash =
        (((uint32_t)point.x * 0x9E3779B1U ^ (uint32_t)point.y >> 7 ^ (uint32_t)point.y) * 0x85EBCA6BU +
         (uint32_t)point.z) *
        0xC2B2AE35U;
    uint16_t place = (uint16_t)(hash >> (32 - WELD_BITS));
    while (numbers[place] && memcmp(&points[numbers[place] - 1], &point, sizeof point) != 0) {
        place++;
    }
    if (!numbers[place]) {
        points[*count] = point;
        numbers[place] = (uint16_t)++ * count;
    }
    return numbers[place] - 1;
}

static bool make_mesh(lp_arena *arena, lp_saturn_model *model, const lp_level *level, const sp_gouraud_table tables[],
                      size_t first, size_t count, sp_gouraud_mesh *mesh, lp_error *error) {
    sp_point *points = LP_NEW(arena, sp_point, 4 * count, error);
    sp_gouraud_polygon *polygons = LP_NEW(arena, sp_gouraud_polygon, count, error);
    sp_gouraud_table *baked = LP_NEW(arena, sp_gouraud_table, count, error);
    uint16_t *numbers = LP_NEW(arena, uint16_t, 1 << WELD_BITS, error);
    if (!points || !polygons || !baked || !numbers) {
        return false;
    }
    *mesh = (sp_gouraud_mesh){.points = points, .polygons = polygons, .baked = baked, .polygon_count = count};
    uint16_t table = 0;
    for (size_t i = 0; i < count; i++) {
        for (int corner = 0; corner < 4; corner++) {
            const sp_point point = lp_saturn_point(model, level->corners[first + i][corner]);
            polygons[i].points[corner] = weld(point, points, &mesh->point_count, numbers);
        }
        if (i > 0 && memcmp(&baked[table], &tables[first + i], sizeof *baked) != 0) {
            table++;
        }
        baked[table] = tables[first + i];
        polygons[i].baked = table;
    }
    return true;
}

static bool make_meshes(lp_arena *arena, lp_saturn_model *model, const lp_level *level, const sp_gouraud_table tables[],
                        lp_saturn_level *held, lp_error *error) {
    const size_t count = level->polygon_count;
    const size_t size = (size_t)fmax(ceil((double)count / SP_GOURAUD_MAX_MESHES), SMALLEST_MESH);
    if (size > SP_GOURAUD_MAX_POLYGONS) {
        return LP_FAIL(error, "the saturn back end's gouraud library holds %d polygons, and this scene has %zu",
                       SP_GOURAUD_MAX_MESHES * SP_GOURAUD_MAX_POLYGONS, count);
    }
    bool is_done = (held->meshes = LP_NEW(arena, sp_gouraud_mesh, SP_GOURAUD_MAX_MESHES, error)) != NULL;
    for (size_t first = 0; is_done && first < count; first += size) {
        is_done = make_mesh(arena, model, level, tables, first, count - first < size ? count - first : size,
                            &held->meshes[held->mesh_count++], error);
    }
    return is_done;
}

/* A jo_point's step is that of a white of 1, so another white scales its strength. */
static bool make_lamp(lp_saturn_model *model, const lp_light *light, double white, lp_saturn_level *held,
                      lp_error *error) {
    const lp_jo_point *point = &light->jo_point;
    const double strength = round(point->strength * lp_brightest(light->tint) / white);
    if (held->lamp_count == SP_GOURAUD_MAX_LIGHTS) {
        return LP_FAIL(error,
                       "%s: the saturn back end's gouraud library holds %d jo_point lights, and this is one more",
                       light->name, SP_GOURAUD_MAX_LIGHTS);
    }
    if (strength > SP_GOURAUD_MAX_STRENGTH) {
        return LP_FAIL(error,
                       "%s: strength x scale / white is %g, and the saturn back end's gouraud library ends at %d",
                       light->name, strength, SP_GOURAUD_MAX_STRENGTH);
    }
    held->lamps[held->lamp_count++] =
        (sp_lamp){.position = lp_saturn_point(model, point->position),
                  .color = {(uint8_t)point->rgb[0], (uint8_t)point->rgb[1], (uint8_t)point->rgb[2]},
                  .radius = lp_saturn_length(model, point->radius, 1, SP_WORLD_LIMIT),
                  .strength = (int)strength,
                  .intensity = point->intensity,
                  .has_shadows = light->shadows,
                  .direction = lp_saturn_vector(point->direction, point->is_spot ? SP_FIXED_ONE : 0),
                  .degrees = (sp_fixed)lround(lp_degrees(2 * point->half_angle) * SP_FIXED_ONE)};
    return true;
}

/* On the host the staged tables are the result, and there is no VDP1 to copy them to. */
static void keep_staged(void *context, size_t first, const sp_gouraud_table *tables, size_t count) {
    (void)context, (void)first, (void)tables, (void)count;
}

static bool run(lp_arena *scratch, lp_saturn_model *model, sp_gouraud_table tables[], lp_saturn_level *held,
                lp_error *error) {
    const size_t corners = 4 * held->polygon_count;
    const sp_gouraud_memory memory = {held->polygon_count,
                                      corners,
                                      tables,
                                      LP_NEW(scratch, int16_t, corners, error),
                                      LP_NEW(scratch, sp_gouraud_site, corners, error),
                                      LP_NEW(scratch, sp_gouraud_place, corners, error),
                                      LP_NEW(scratch, int16_t, SP_GOURAUD_MAX_LIGHTS * corners, error)};
    if (!memory.links || !memory.sites || !memory.places || !memory.gains) {
        return false;
    }
    sp_gouraud gouraud;
    sp_gouraud_start(&gouraud, &memory, keep_staged, &model->scene.geometry);
    sp_gouraud_set_occlusion(&gouraud, sp_gouraud_trace);
    for (size_t i = 0; i < held->mesh_count; i++) {
        sp_gouraud_add_mesh(&gouraud, &held->meshes[i]);
    }
    for (size_t i = 0; i < held->lamp_count; i++) {
        sp_add_lamp(&gouraud, &held->lamps[i]);
    }
    sp_gouraud_update(&gouraud);
    held->site_count = gouraud.site_count;
    return true;
}

bool lp_run_library(lp_arena *arena, void *state, const lp_level *level, double white, sp_gouraud_table tables[],
                    lp_saturn_level *held, lp_error *error) {
    const lp_scene *scene = level->scene;
    lp_saturn_model *model = lp_saturn_model_of(state);
    *held = (lp_saturn_level){.polygon_count = level->polygon_count};
    for (const lp_light *light = scene->lights; light < scene->lights + scene->light_count; light++) {
        if (light->type == LP_JO_POINT && !make_lamp(model, light, white, held, error)) {
            return false;
        }
    }
    lp_arena scratch = {0};
    const bool is_done =
        make_meshes(arena, model, level, tables, held, error) && run(&scratch, model, tables, held, error);
    lp_release_arena(&scratch);
    return is_done;
}
