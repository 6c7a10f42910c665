#include "scene/lone_light.h"

#include "base/text.h"
#include "scene/realtime.h"

static const double WORLD_UNITS = 8191;

bool lp_find_light(const lp_scene *scene, const char *name, size_t *index, lp_error *error) {
    size_t matches = 0;
    for (size_t i = scene->light_count; i-- > 0;) {
        if (strcmp(scene->lights[i].name, name) == 0) {
            *index = i;
            matches++;
        }
    }
    if (matches > 0) {
        return matches == 1 || LP_FAIL(error, "%zu lights are called \"%s\"; give a number, such as %zu for the first",
                                       matches, name, *index + 1);
    }
    double number;
    if (lp_parse_number((lp_span){name, name + strlen(name)}, &number) && number == floor(number) && number >= 1 &&
        number <= (double)scene->light_count) {
        *index = (size_t)number - 1;
        return true;
    }
    return scene->light_count == 0
               ? LP_FAIL(error, "the scene has no lights")
               : LP_FAIL(error,
                         "no light that is on is called \"%s\"; give a name such as \"%s\", or a number from 1 to %zu",
                         name, scene->lights->name, scene->light_count);
}

static bool are_equal(lp_vec3 a, lp_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool are_frames_equal(const lp_frame *a, const lp_frame *b) {
    return are_equal(a->x, b->x) && are_equal(a->z, b->z);
}

static bool are_omnis_alike(const lp_omni *a, const lp_omni *b) {
    return are_frames_equal(&a->frame, &b->frame) && a->radius == b->radius && a->amount == b->amount &&
           a->amount_is_flux == b->amount_is_flux && a->profile == b->profile && a->is_spot == b->is_spot &&
           a->inner_angle == b->inner_angle && a->outer_angle == b->outer_angle;
}

static bool are_rects_alike(const lp_rect *a, const lp_rect *b) {
    return are_frames_equal(&a->frame, &b->frame) && a->width == b->width && a->height == b->height &&
           a->luminance == b->luminance && a->texture == b->texture && a->door_depth == b->door_depth &&
           a->door_flare == b->door_flare;
}

static bool are_jo_points_alike(const lp_jo_point *a, const lp_jo_point *b) {
    return memcmp(a->rgb, b->rgb, sizeof a->rgb) == 0 && a->radius == b->radius && a->strength == b->strength &&
           a->intensity == b->intensity && a->is_spot == b->is_spot && are_equal(a->direction, b->direction) &&
           a->half_angle == b->half_angle;
}

static bool are_bakes_alike(const lp_bake_options *a, const lp_bake_options *b) {
    return a->layout.width == b->layout.width && a->layout.height == b->layout.height &&
           a->layout.map == b->layout.map && a->layout.scale == b->layout.scale &&
           a->layout.is_rotated == b->layout.is_rotated && a->blur_radius == b->blur_radius &&
           a->phi_min == b->phi_min && a->phi_max == b->phi_max && a->theta_min == b->theta_min &&
           a->theta_max == b->theta_max && a->edge_fade == b->edge_fade;
}

static bool are_drawn_alike(lp_realtime a, lp_realtime b) {
    return a.shadows == b.shadows && a.max_radius == b.max_radius && a.texture == b.texture && a.diffuse == b.diffuse &&
           a.specular == b.specular && are_bakes_alike(&a.bake, &b.bake);
}

bool lp_are_lights_alike(const lp_light *a, const lp_light *b) {
    return a->type == b->type && a->tint.r == b->tint.r && a->tint.g == b->tint.g && a->tint.b == b->tint.b &&
           a->shadows == b->shadows && a->radiance == b->radiance &&
           (a->type == LP_OMNI   ? are_omnis_alike(&a->omni, &b->omni)
            : a->type == LP_RECT ? are_rects_alike(&a->rect, &b->rect)
                                 : a->type == LP_JO_POINT && are_jo_points_alike(&a->jo_point, &b->jo_point)) &&
           are_drawn_alike(lp_realtime_of(a), lp_realtime_of(b));
}

lp_vec3 lp_light_position(const lp_light *light) {
    return light->type == LP_OMNI       ? light->omni.position
           : light->type == LP_RECT     ? light->rect.position
           : light->type == LP_JO_POINT ? light->jo_point.position
                                        : (lp_vec3){0};
}

/* At a fixed scale, what lies outside the port's world would be an overflow that is not this light's. */
static lp_vec3 keep_in_world(const lp_scene *scene, lp_vec3 corner) {
    const double most = scene->saturn.units_per_metre > 0 ? WORLD_UNITS / scene->saturn.units_per_metre : INFINITY;
    return (lp_vec3){fmin(fmax(corner.x, -most), most), fmin(fmax(corner.y, -most), most),
                     fmin(fmax(corner.z, -most), most)};
}

bool lp_isolate_light(lp_arena *arena, lp_bounds extent, size_t index, lp_scene *scene, lp_error *error) {
    static const lp_vec3 ORIGIN = {0};
    /* Two points without faces stand for the rest. The light lies between them, so floats are finest at the light. */
    lp_shape *corners = LP_NEW(arena, lp_shape, 2, error);
    lp_material *material = LP_NEW(arena, lp_material, 1, error);
    if (!corners || !material) {
        return false;
    }
    *material = (lp_material){.type = LP_DIFFUSE, .name = "none"};
    const bool has_size = lp_bounds_diagonal(extent) > 0;
    extent = lp_bounds_join((lp_bounds){keep_in_world(scene, extent.low), keep_in_world(scene, extent.high)},
                            lp_light_bounds(&scene->lights[index]));
    for (int i = 0; i < 2; i++) {
        corners[i] =
            (lp_shape){.scene_from_shape = LP_IDENTITY, .mesh = {.vertex_count = 1, .exact_positions = &ORIGIN}};
        corners[i].scene_from_shape.translation = i ? extent.high : extent.low;
    }
    scene->materials = material;
    scene->lights = &scene->lights[index];
    scene->material_count = scene->light_count = 1;
    scene->shapes = corners;
    scene->shape_count = has_size ? 2 : 0;
    return true;
}
