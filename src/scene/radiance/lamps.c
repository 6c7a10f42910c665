/* The emitting surfaces that become lights: distant sources, spheres and rectangles. */
#include "scene/radiance/reading.h"

/* Of a rectangle's size: how far from square six typed digits can leave it. */
static const double SQUARENESS = 1e-5;

/* Of a round lamp's radius. Were its body as large, rounding could make it block a ray to the lamp's very rim. */
static const double BODY_SHARE = 1 - 1e-4;

static const lp_material *material_of(const lp_radiance_reading *reading) {
    return &reading->loader->scene->materials[reading->modifier->index];
}

static bool add_light(lp_radiance_reading *reading, lp_light light) {
    light.name = lp_format(&reading->loader->scene->arena, reading->error, "%s", reading->primitive->name);
    light.tint = material_of(reading)->color;
    light.shadows = light.visible = true;
    light.radiance = material_of(reading)->radiance;
    return light.name && lp_add_light(reading->loader, &light);
}

bool lp_add_source(lp_radiance_reading *reading) {
    const lp_material *material = material_of(reading);
    const double degrees = reading->primitive->reals[3];
    lp_vec3 direction;
    if (material->type != LP_EMISSIVE || material->radiance->type == LP_SPOTLIGHT) {
        return LP_FAIL(reading->error, "its material must be a light or a glow, and \"%.80s\" is neither",
                       material->name);
    }
    if (degrees < LP_TINY || degrees > 360) {
        return LP_FAIL(reading->error, "its full angle must be above 0 and at most 360, not %.15g", degrees);
    }
    if (!lp_real_direction(reading, 0, &direction)) {
        return false;
    }
    const double luminance = material->emissive.luminance;
    if (degrees >= 180) {
        return add_light(reading, (lp_light){LP_SKY, .sky = {luminance, .zenith = direction,
                                                             .overhang = -lp_cosine_of_degrees(degrees / 2)}});
    }
    const double sine = lp_sine_of_degrees(degrees / 2);
    return add_light(reading,
                     (lp_light){LP_SUN, .sun = {direction, LP_PI * sine * sine * luminance, lp_radians(degrees / 2)}});
}

static bool find_rectangle(const lp_scene *scene, const lp_mesh *mesh, lp_rect *rect) {
    if (mesh->vertex_count != 4 || mesh->face_count != 1) {
        return false;
    }
    const lp_vec3 *corners = mesh->exact_positions;
    const lp_vec3 across = lp_vec3_subtract(corners[1], corners[0]);
    const lp_vec3 x = lp_vec3_normalize(across);
    const lp_vec3 up = lp_vec3_reject(lp_vec3_subtract(corners[3], corners[0]), x);
    const lp_vec3 y = lp_vec3_normalize(up);
    *rect = (lp_rect){lp_vec3_add_scaled(corners[0], lp_vec3_add(across, up), 0.5),
                      {x, y, lp_seen_cross(scene, x, y)},
                      lp_vec3_length(across),
                      .height = lp_vec3_length(up)};
    const double flaws = lp_vec3_length(lp_vec3_subtract(corners[3], lp_vec3_add(corners[0], up))) +
                         lp_vec3_length(lp_vec3_subtract(corners[2], lp_vec3_add(corners[1], up)));
    return flaws <= SQUARENESS * fmin(rect->width, rect->height) && fmin(rect->width, rect->height) >= LP_TINY;
}

static bool blacken(lp_loader *loader, lp_shape *shape) {
    static const lp_material black = {LP_DIFFUSE, "lamp body", .texture_repeat = {1, 1}};
    bool is_new;
    size_t *index = lp_look_up(loader, LP_NAME_DEFAULT_MATERIAL, black.name, sizeof *index, &is_new);
    if (!index) {
        return false;
    }
    shape->material = *index = is_new ? loader->scene->material_count : *index;
    return !is_new || lp_add_material(loader, &black);
}

bool lp_make_lamp(lp_radiance_reading *reading, lp_shape *shape) {
    if (material_of(reading)->type != LP_EMISSIVE) {
        return true;
    }
    const double luminance = material_of(reading)->emissive.luminance;
    lp_light light = {.type = LP_RECT};
    if (shape->type == LP_SHAPE_SPHERE && !shape->is_inside_out) {
        const double radius = shape->scene_from_shape.axes.x.x;
        light = (lp_light){LP_OMNI, .omni = {shape->scene_from_shape.translation, LP_IDENTITY.axes, radius,
                                             .amount = LP_PI * radius * radius * luminance}};
        const double body = BODY_SHARE * radius;
        shape->scene_from_shape.axes = (lp_frame){{body, 0, 0}, {0, body, 0}, {0, 0, body}};
    } else if (find_rectangle(reading->loader->scene, &shape->mesh, &light.rect)) {
        light.rect.luminance = luminance;
        /* The body must lie exactly in the light's plane. */
        lp_vec3 *far_corner = (lp_vec3 *)&shape->mesh.exact_positions[2];
        *far_corner =
            lp_vec3_add(light.rect.position,
                        lp_vec3_reject(lp_vec3_subtract(*far_corner, light.rect.position), light.rect.frame.z));
    } else {
        return true;
    }
    return add_light(reading, light) && blacken(reading->loader, shape);
}
