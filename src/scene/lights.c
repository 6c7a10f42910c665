#include "scene/lights.h"

#include "base/text.h"
#include "scene/realtime.h"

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

static bool are_drawn_alike(lp_realtime a, lp_realtime b) {
    return a.shadows == b.shadows && a.max_radius == b.max_radius && a.texture == b.texture && a.diffuse == b.diffuse &&
           a.specular == b.specular && lp_are_bakes_alike(&a.bake, &b.bake);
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

bool lp_light_has_size(const lp_light *light) {
    return light->type == LP_SUN    ? light->sun.half_angle > 0
           : light->type == LP_OMNI ? light->omni.radius > 0
                                    : light->type != LP_JO_POINT;
}

const char *lp_light_type_name(const lp_light *light) {
    static const char *const NAMES[] = {
        [LP_SUN] = "sun", [LP_SKY] = "sky", [LP_OMNI] = "omni", [LP_RECT] = "rect", [LP_JO_POINT] = "jo_point"};
    return light->type == LP_OMNI && light->omni.is_spot ? "spot" : NAMES[light->type];
}
