/* From the port's formats back to a scene, so that the engine can show what rounding the inputs alone does.
 *
 * Directions, angles, profiles and the colours of surfaces are left as they are: the port holds them more finely than
 * the engine's floats. */
#include "backend/saturn_model.h"

typedef struct rounding {
    const lp_saturn_model *model;
    lp_scene *scene;
    lp_image *images; /* for each of the model's textures */
    lp_error *error;
} rounding;

static void *duplicate(const rounding *job, const void *items, size_t count, size_t size) {
    void *copy = lp_allocate(&job->scene->arena, count, size, job->error);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

static double to_metres(const rounding *job, double steps) {
    return steps / job->model->steps_per_metre;
}

static lp_vec3 to_position(const rounding *job, sp_point point) {
    return lp_vec3_add_scaled(job->model->origin, lp_saturn_widen(point), to_metres(job, 1));
}

static bool round_textures(rounding *job) {
    job->images = LP_NEW(&job->scene->arena, lp_image, job->model->texture_count, job->error);
    for (size_t i = 0; job->images && i < job->model->texture_count; i++) {
        const lp_saturn_texture *texture = &job->model->textures[i];
        lp_image *image = &job->images[i];
        if (!lp_create_image(&job->scene->arena, texture->held.width, texture->held.height, image, job->error)) {
            return false;
        }
        const double step = texture->peak / SP_ONE;
        for (size_t texel = 0; texel < lp_count_pixels(image); texel++) {
            const sp_rgb color = sp_texel_color(texture->held.texels[texel]);
            const float rgb[3] = {(float)(color.r * step), (float)(color.g * step), (float)(color.b * step)};
            memcpy(&image->rgb[3 * texel], rgb, sizeof rgb);
        }
    }
    return job->images != NULL;
}

static const lp_image *rounded_texture(const rounding *job, const lp_image *source) {
    for (size_t i = 0; source && i < job->model->texture_count; i++) {
        if (job->model->textures[i].source == source) {
            return &job->images[i];
        }
    }
    return source;
}

/* The mesh keeps its transform, which also turns its normals and may mirror its faces. */
static bool round_mesh(const rounding *job, size_t first_vertex, lp_shape *shape) {
    const sp_geometry *geometry = &job->model->scene.geometry;
    const lp_material *material = &job->scene->materials[shape->material];
    const size_t count = shape->mesh.vertex_count;
    const bool has_uvs = shape->mesh.uvs && material->texture;
    lp_vec3 *positions = LP_NEW(&job->scene->arena, lp_vec3, count, job->error);
    float(*uvs)[2] = lp_allocate(&job->scene->arena, has_uvs ? count : 0, sizeof *uvs, job->error);
    if (!positions || !uvs) {
        return false;
    }
    const lp_frame dual = lp_frame_dual(&shape->scene_from_shape.axes);
    for (size_t i = 0; i < count; i++) {
        const lp_vec3 position = to_position(job, geometry->positions[first_vertex + i]);
        positions[i] = lp_frame_project(&dual, lp_vec3_subtract(position, shape->scene_from_shape.translation));
        if (has_uvs) {
            uvs[i][0] = (float)(geometry->uvs[first_vertex + i].x / material->texture_repeat[0] / SP_FIXED_ONE);
            uvs[i][1] = (float)(geometry->uvs[first_vertex + i].y / material->texture_repeat[1] / SP_FIXED_ONE);
        }
    }
    shape->mesh.exact_positions = positions;
    shape->mesh.positions = NULL;
    shape->mesh.uvs = has_uvs ? (const float(*)[2])uvs : shape->mesh.uvs;
    return true;
}

static void round_sphere(const rounding *job, const sp_sphere *held, lp_transform *place) {
    const double factor = to_metres(job, held->radius) / lp_vec3_length(place->axes.x);
    *place = (lp_transform){{lp_vec3_scale(place->axes.x, factor), lp_vec3_scale(place->axes.y, factor),
                             lp_vec3_scale(place->axes.z, factor)},
                            to_position(job, held->center)};
}

static bool round_shapes(const rounding *job) {
    const sp_sphere *sphere = job->model->scene.geometry.spheres;
    size_t vertex = 0;
    for (lp_shape *shape = job->scene->shapes; shape < job->scene->shapes + job->scene->shape_count; shape++) {
        if (shape->type == LP_SHAPE_SPHERE) {
            round_sphere(job, sphere++, &shape->scene_from_shape);
        } else if (!round_mesh(job, vertex, shape)) {
            return false;
        }
        vertex += shape->mesh.vertex_count;
    }
    return true;
}

static void round_light(const rounding *job, const sp_light *held, lp_light *light) {
    switch (light->type) {
    case LP_OMNI:
        light->omni.position = to_position(job, held->omni.position);
        light->omni.radius = to_metres(job, held->omni.radius);
        break;
    case LP_RECT:
        light->rect.position = to_position(job, held->rect.position);
        light->rect.width = to_metres(job, 2.0 * held->rect.half_width);
        light->rect.height = to_metres(job, 2.0 * held->rect.half_height);
        light->rect.door_depth = to_metres(job, held->rect.door_depth);
        light->rect.door_flare = to_metres(job, held->rect.door_flare);
        light->rect.texture = rounded_texture(job, light->rect.texture);
        break;
    case LP_JO_POINT:
        light->jo_point.position = to_position(job, held->jo_point.position);
        light->jo_point.radius = to_metres(job, held->jo_point.radius);
        break;
    case LP_SUN:
    case LP_SKY:
        break;
    }
}

static void round_camera(const rounding *job) {
    const sp_camera *held = &job->model->scene.camera;
    lp_camera *camera = &job->scene->camera;
    *camera = lp_scene_camera(job->model->world->scene);
    camera->position = to_position(job, sp_confine(held->position, &(sp_overflows){0}));
    if (held->is_orthographic) {
        camera->height = to_metres(job, 2 * lp_vec3_length(lp_saturn_widen(held->down)));
    }
    job->scene->has_camera = true;
}

bool lp_round_saturn_scene(const lp_saturn_model *model, lp_scene *rounded, lp_error *error) {
    rounding job = {.model = model, .scene = rounded, .error = error};
    *rounded = *model->world->scene;
    rounded->arena = (lp_arena){0};
    rounded->materials = duplicate(&job, rounded->materials, rounded->material_count, sizeof(lp_material));
    rounded->shapes = duplicate(&job, rounded->shapes, rounded->shape_count, sizeof(lp_shape));
    rounded->lights = duplicate(&job, rounded->lights, rounded->light_count, sizeof(lp_light));
    if (!rounded->materials || !rounded->shapes || !rounded->lights || !round_textures(&job) || !round_shapes(&job)) {
        return false;
    }
    for (size_t i = 0; i < rounded->material_count; i++) {
        rounded->materials[i].texture = rounded_texture(&job, rounded->materials[i].texture);
    }
    for (size_t i = 0; i < rounded->light_count; i++) {
        lp_light *light = &rounded->lights[model->lights[i].number];
        light->tint = lp_rgb_multiply(light->tint, model->lights[i].held_gain);
        round_light(&job, &model->scene.lights[i], light);
    }
    round_camera(&job);
    return true;
}
