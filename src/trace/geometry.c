#include "trace/geometry.h"

#include <stdlib.h>

#include "scene/polygon.h"

enum {
    WORLD_SIZE_EXPONENT = 10
};

static double median_along(const lp_bounds items[], size_t count, int axis, double scratch[]) {
    for (size_t i = 0; i < count; i++) {
        scratch[i] = lp_vec3_at(lp_bounds_center(items[i]), axis);
    }
    qsort(scratch, count, sizeof *scratch, lp_compare_doubles);
    return count ? scratch[count / 2] : 0;
}

/* Floats are finest near the origin, so it goes to the median item, which a vast ground plane cannot drag away. */
static bool place_world(lp_arena *scratch, const lp_scene *scene, lp_geometry *geometry, lp_error *error) {
    const size_t most = scene->shape_count + scene->light_count;
    lp_bounds *items = LP_NEW(scratch, lp_bounds, most, error);
    double *centers = LP_NEW(scratch, double, most, error);
    if (!items || !centers) {
        return false;
    }
    lp_bounds whole = LP_EMPTY_BOUNDS;
    size_t count = 0;
    for (size_t i = 0; i < most; i++) {
        items[count] = i < scene->shape_count ? lp_shape_bounds(&scene->shapes[i])
                                              : lp_light_bounds(&scene->lights[i - scene->shape_count]);
        whole = lp_bounds_join(whole, items[count]);
        count += items[count].low.x <= items[count].high.x;
    }
    geometry->origin = (lp_vec3){median_along(items, count, 0, centers), median_along(items, count, 1, centers),
                                 median_along(items, count, 2, centers)};
    const double size = lp_bounds_diagonal(whole);
    geometry->units_per_metre = size > 0 && scene->shape_count ? ldexp(1, WORLD_SIZE_EXPONENT - ilogb(size)) : 1;
    if (count) {
        geometry->bounds = (lp_bounds){lp_world_point(geometry, whole.low), lp_world_point(geometry, whole.high)};
    }
    return true;
}

static bool allocate_tables(lp_arena *arena, const lp_scene *scene, lp_geometry *geometry, lp_error *error) {
    size_t vertices = 1; /* the spare that four-float loads run into */
    size_t triangles = 0;
    size_t curved_shapes = 0;
    bool has_normals = false;
    bool has_colors = false;
    bool has_uvs = false;
    for (size_t i = 0; i < scene->shape_count; i++) {
        const lp_mesh *mesh = &scene->shapes[i].mesh;
        curved_shapes += scene->shapes[i].type != LP_SHAPE_MESH;
        vertices += mesh->vertex_count;
        for (size_t face = 0; face < mesh->face_count; face++) {
            triangles += mesh->faces[face][3] == mesh->faces[face][2] ? 1 : 2;
        }
        has_normals |= mesh->normals != NULL;
        has_colors |= mesh->colors != NULL;
        has_uvs |= mesh->uvs != NULL;
    }
    if (vertices > INT32_MAX) {
        return LP_FAIL(error, "more than %d vertices", INT32_MAX);
    }
    geometry->positions = LP_NEW(arena, lp_float3, vertices, error);
    geometry->normals = has_normals ? LP_NEW(arena, lp_float3, vertices, error) : NULL;
    geometry->colors = has_colors ? LP_NEW(arena, lp_float3, vertices, error) : NULL;
    geometry->uvs = has_uvs ? LP_NEW(arena, lp_float3, vertices, error) : NULL;
    geometry->triangles = LP_NEW(arena, lp_triangle, triangles, error);
    geometry->curved_shapes = LP_NEW(arena, lp_curved_shape, curved_shapes, error);
    return geometry->positions && geometry->triangles && geometry->curved_shapes &&
           (geometry->normals || !has_normals) && (geometry->colors || !has_colors) && (geometry->uvs || !has_uvs);
}

static void add_vertices(lp_geometry *geometry, const lp_shape *shape) {
    const lp_mesh *mesh = &shape->mesh;
    const lp_frame dual = lp_frame_dual(&shape->scene_from_shape.axes);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const size_t vertex = geometry->vertex_count++;
        geometry->positions[vertex] = lp_narrow(lp_world_point(geometry, lp_shape_vertex(shape, i)));
        if (mesh->normals && geometry->normals) {
            const float *given = mesh->normals[i];
            const lp_vec3 normal = lp_frame_apply(&dual, (lp_vec3){given[0], given[1], given[2]});
            geometry->normals[vertex] = lp_narrow(lp_vec3_length(normal) > 0 ? lp_vec3_normalize(normal) : normal);
        }
        if (geometry->colors) {
            const float *color = mesh->colors ? mesh->colors[i] : (const float[]){1, 1, 1};
            geometry->colors[vertex] = (lp_float3){color[0], color[1], color[2]};
        }
        if (mesh->uvs && geometry->uvs) {
            geometry->uvs[vertex] = (lp_float3){mesh->uvs[i][0], mesh->uvs[i][1], 0};
        }
    }
}

static void add_mesh(lp_geometry *geometry, const lp_shape *shape) {
    const uint32_t base = (uint32_t)geometry->vertex_count;
    const bool is_mirrored = lp_is_turned_over(shape);
    add_vertices(geometry, shape);
    for (size_t i = 0; i < shape->mesh.face_count; i++) {
        const uint32_t *face = shape->mesh.faces[i];
        const bool is_quad = face[3] != face[2];
        const int first =
            !is_quad ? 0
                     : lp_quad_diagonal((lp_vec3[]){lp_shape_vertex(shape, face[0]), lp_shape_vertex(shape, face[1]),
                                                    lp_shape_vertex(shape, face[2]), lp_shape_vertex(shape, face[3])});
        for (int second = first + 1; second <= first + 1 + is_quad; second++) {
            geometry->triangles[geometry->triangle_count++] = (lp_triangle){
                {base + face[first], base + face[(second + is_mirrored) % 4], base + face[(second + !is_mirrored) % 4]},
                (uint32_t)shape->material};
        }
    }
}

static void add_curved_shape(lp_geometry *geometry, const lp_shape *shape) {
    const double scale = geometry->units_per_metre;
    const lp_transform world_from_scene = {{{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}},
                                           lp_vec3_scale(geometry->origin, -scale)};
    const lp_transform transform = lp_transform_compose(&world_from_scene, &shape->scene_from_shape);
    geometry->curved_shapes[geometry->curved_count++] =
        (lp_curved_shape){transform,   lp_frame_dual(&transform.axes), (uint32_t)shape->material,
                          shape->type, shape->is_inside_out,           shape->cone};
}

bool lp_build_geometry(lp_arena *arena, const lp_scene *scene, lp_geometry *geometry, lp_error *error) {
    *geometry = (lp_geometry){.up = scene->up};
    lp_arena scratch = {0};
    const bool is_placed = place_world(&scratch, scene, geometry, error);
    lp_release_arena(&scratch);
    if (!is_placed || !allocate_tables(arena, scene, geometry, error)) {
        return false;
    }
    for (size_t i = 0; i < scene->shape_count; i++) {
        (scene->shapes[i].type == LP_SHAPE_MESH ? add_mesh : add_curved_shape)(geometry, &scene->shapes[i]);
    }
    return true;
}
