/* A flat cutoff lobe, or a colour above 1, gives back more than it gets. That is harmless unless the light returns. */
#include "render/world.h"

static bool is_reflecting(const lp_world *world, size_t material) {
    return !world->materials[material].is_black;
}

/* Then nothing that reflects can see anything else that does. */
static bool is_all_in_one_plane(const lp_world *world) {
    const lp_geometry *geometry = &world->geometry;
    for (size_t i = 0; i < geometry->curved_count; i++) {
        if (is_reflecting(world, geometry->curved_shapes[i].material)) {
            return false;
        }
    }
    lp_vec3 corners[3];
    lp_vec3 normal = {0}; /* of the largest triangle, and twice its area long */
    lp_vec3 anchor = {0};
    for (size_t i = 0; i < geometry->triangle_count; i++) {
        lp_triangle_corners(geometry, i, corners);
        if (is_reflecting(world, geometry->triangles[i].material) &&
            lp_vec3_length(lp_triangle_normal(corners)) > lp_vec3_length(normal)) {
            normal = lp_triangle_normal(corners);
            anchor = corners[0];
        }
    }
    for (size_t i = 0; i < geometry->triangle_count; i++) {
        lp_triangle_corners(geometry, i, corners);
        for (int corner = 0; corner < 3 && is_reflecting(world, geometry->triangles[i].material); corner++) {
            const lp_vec3 offset = lp_vec3_subtract(corners[corner], anchor);
            /* Loose enough for a tilted panel typed to three decimals. */
            if (fabs(lp_vec3_dot(normal, offset)) > 1e-3 * lp_vec3_length(normal) * lp_vec3_length(offset)) {
                return false;
            }
        }
    }
    return true;
}

static bool overlaps(lp_bounds a, lp_bounds b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y &&
           a.low.z <= b.high.z && b.low.z <= a.high.z;
}

/* The outside of a box or a sphere cannot see itself, so it is safe if it alone reflects and no light gets inside. */
static bool is_lone_solid(const lp_world *world, const lp_shape *solid) {
    const lp_scene *scene = world->scene;
    const lp_bounds bounds = lp_shape_bounds(solid);
    /* Of typed shapes only a box has faces in several planes. */
    bool is_alone = solid->type == LP_SHAPE_SPHERE || (solid->mesh.exact_positions && solid->mesh.face_count == 6);
    for (const lp_shape *shape = scene->shapes; is_alone && shape < scene->shapes + scene->shape_count; shape++) {
        const bool glows_inside =
            scene->materials[shape->material].type == LP_EMISSIVE && overlaps(lp_shape_bounds(shape), bounds);
        is_alone = shape == solid || (!is_reflecting(world, shape->material) && !glows_inside);
    }
    for (const lp_light *light = scene->lights; is_alone && light < scene->lights + scene->light_count; light++) {
        is_alone = light->shadows && !overlaps(lp_light_bounds(light), bounds);
    }
    return is_alone;
}

bool lp_check_gain(const lp_world *world, lp_error *error) {
    const lp_scene *scene = world->scene;
    const bool is_unlimited = world->has_bounced_light && world->settings.bounces == LP_UNLIMITED_BOUNCES;
    for (size_t i = 0; i < scene->shape_count && is_unlimited; i++) {
        const lp_reflector *reflector = &world->materials[scene->shapes[i].material];
        if (reflector->gain >= 1) {
            return is_all_in_one_plane(world) || is_lone_solid(world, &scene->shapes[i]) ||
                   LP_FAIL(error,
                           "%s%s%s gives back up to %.3g times the light that it gets, and light "
                           "can return to it, so unlimited bounces may have no finite answer; set render.bounces or "
                           "--bounces",
                           reflector->material->radiance ? "material " : "materials.", reflector->material->name,
                           reflector->material->radiance ? ": its colour" : ": its flat lobe", reflector->gain);
        }
    }
    return true;
}
