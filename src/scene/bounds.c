#include "scene/bounds.h"

lp_vec3 lp_bounds_corner(lp_bounds bounds, int index) {
    return (lp_vec3){index & 1 ? bounds.high.x : bounds.low.x, index & 2 ? bounds.high.y : bounds.low.y,
                     index & 4 ? bounds.high.z : bounds.low.z};
}

lp_bounds lp_transform_bounds(const lp_transform *transform, lp_bounds bounds) {
    lp_bounds result = LP_EMPTY_BOUNDS;
    for (int i = 0; i < 8; i++) {
        result = lp_bounds_include(result, lp_transform_point(transform, lp_bounds_corner(bounds, i)));
    }
    return result;
}

double lp_bounds_reach(lp_bounds bounds) {
    double reach = 0;
    for (int axis = 0; axis < 3; axis++) {
        reach = lp_greater(reach, lp_greater(-lp_vec3_at(bounds.low, axis), lp_vec3_at(bounds.high, axis)));
    }
    return reach;
}

static lp_bounds circle_bounds(const lp_transform *transform, double radius, double height) {
    const lp_transform flat = {{{radius, 0, 0}, {0, radius, 0}, {0, 0, 0}}, {0, 0, height}};
    const lp_transform circle = lp_transform_compose(transform, &flat);
    return lp_ellipsoid_bounds(&circle);
}

lp_bounds lp_cone_bounds(const lp_transform *transform, const lp_cone *cone) {
    return lp_bounds_join(circle_bounds(transform, cone->base_radius, 0),
                          circle_bounds(transform, cone->top_radius, cone->height));
}

lp_bounds lp_shape_bounds(const lp_shape *shape) {
    if (shape->type == LP_SHAPE_CONE) {
        return lp_cone_bounds(&shape->scene_from_shape, &shape->cone);
    }
    if (shape->type == LP_SHAPE_SPHERE) {
        return lp_ellipsoid_bounds(&shape->scene_from_shape);
    }
    lp_bounds bounds = LP_EMPTY_BOUNDS;
    for (size_t i = 0; i < shape->mesh.vertex_count; i++) {
        bounds = lp_bounds_include(bounds, lp_shape_vertex(shape, i));
    }
    return bounds;
}

lp_bounds lp_light_bounds(const lp_light *light) {
    switch (light->type) {
    case LP_OMNI:
        return lp_bounds_around(light->omni.position, lp_vec3_scale((lp_vec3){1, 1, 1}, light->omni.radius));
    case LP_RECT: {
        const lp_rect *rect = &light->rect;
        return lp_transform_bounds(&(lp_transform){rect->frame, rect->position},
                                   lp_bounds_around((lp_vec3){0}, (lp_vec3){rect->width / 2, rect->height / 2, 0}));
    }
    case LP_JO_POINT:
        return (lp_bounds){light->jo_point.position, light->jo_point.position};
    case LP_SUN:
    case LP_SKY:
        break;
    }
    return LP_EMPTY_BOUNDS;
}

lp_bounds lp_scene_bounds(const lp_scene *scene) {
    lp_bounds bounds = LP_EMPTY_BOUNDS;
    for (size_t i = 0; i < scene->shape_count; i++) {
        bounds = lp_bounds_join(bounds, lp_shape_bounds(&scene->shapes[i]));
    }
    for (size_t i = 0; i < scene->light_count; i++) {
        bounds = lp_bounds_join(bounds, lp_light_bounds(&scene->lights[i]));
    }
    return bounds;
}
