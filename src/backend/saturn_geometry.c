/* Shapes for the port: the engine's triangles and tree, around vertices that are rounded from the scene's doubles. */
#include "backend/saturn_model.h"
#include "trace/box_tree.h"

static bool convert_vertices(lp_saturn_model *model, lp_error *error) {
    lp_arena *arena = &model->world->arena;
    const lp_scene *scene = model->world->scene;
    const lp_geometry *source = &model->world->geometry;
    const size_t count = source->vertex_count;
    sp_point *positions = LP_NEW(arena, sp_point, count, error);
    sp_direction *normals = LP_NEW(arena, sp_direction, source->normals ? count : 0, error);
    sp_rgb *colors = LP_NEW(arena, sp_rgb, source->colors ? count : 0, error);
    sp_pair *uvs = LP_NEW(arena, sp_pair, source->uvs ? count : 0, error);
    if (!positions || !normals || !colors || !uvs) {
        return false;
    }
    size_t vertex = 0;
    for (const lp_shape *shape = scene->shapes; shape < scene->shapes + scene->shape_count; shape++) {
        const lp_material *material = &scene->materials[shape->material];
        for (size_t i = 0; i < shape->mesh.vertex_count; i++, vertex++) {
            positions[vertex] = lp_saturn_point(model, lp_shape_vertex(shape, i));
            if (source->normals) {
                normals[vertex] = lp_saturn_direction(lp_widen(source->normals[vertex]));
            }
            if (source->colors) {
                const lp_float3 color = source->colors[vertex];
                colors[vertex] = lp_saturn_color((lp_rgb){color.x, color.y, color.z});
            }
            if (source->uvs && material->texture) {
                uvs[vertex] = lp_saturn_uv(model, source->uvs[vertex].x * material->texture_repeat[0],
                                           source->uvs[vertex].y * material->texture_repeat[1]);
            }
        }
    }
    model->scene.geometry = (sp_geometry){.positions = positions,
                                          .normals = source->normals ? normals : NULL,
                                          .colors = source->colors ? colors : NULL,
                                          .uvs = source->uvs ? uvs : NULL};
    return true;
}

/* The cross product is exact, so even a needle's normal is square to it. */
static sp_direction find_normal(const sp_point positions[], const uint32_t corners[3]) {
    const sp_point a = sp_subtract(positions[corners[1]], positions[corners[0]]);
    const sp_point b = sp_subtract(positions[corners[2]], positions[corners[0]]);
    return lp_saturn_direction((lp_vec3){(double)(sp_multiply(a.y, b.z) - sp_multiply(a.z, b.y)),
                                         (double)(sp_multiply(a.z, b.x) - sp_multiply(a.x, b.z)),
                                         (double)(sp_multiply(a.x, b.y) - sp_multiply(a.y, b.x))});
}

static bool convert_triangles(lp_saturn_model *model, lp_error *error) {
    const lp_geometry *source = &model->world->geometry;
    sp_geometry *geometry = &model->scene.geometry;
    sp_triangle *triangles = LP_NEW(&model->world->arena, sp_triangle, source->triangle_count, error);
    for (size_t i = 0; triangles && i < source->triangle_count; i++) {
        const uint32_t *corners = source->triangles[i].corners;
        triangles[i] = (sp_triangle){{corners[0], corners[1], corners[2]},
                                     find_normal(geometry->positions, corners),
                                     source->triangles[i].material};
    }
    geometry->triangles = triangles;
    geometry->triangle_count = (int32_t)source->triangle_count;
    return triangles != NULL;
}

static bool is_round(const lp_frame *axes) {
    const double square = lp_vec3_dot(axes->x, axes->x);
    const double flaws = fabs(lp_vec3_dot(axes->y, axes->y) - square) + fabs(lp_vec3_dot(axes->z, axes->z) - square) +
                         fabs(lp_vec3_dot(axes->x, axes->y)) + fabs(lp_vec3_dot(axes->y, axes->z)) +
                         fabs(lp_vec3_dot(axes->z, axes->x));
    return flaws <= 1e-9 * square;
}

static bool convert_spheres(lp_saturn_model *model, lp_error *error) {
    const lp_scene *scene = model->world->scene;
    sp_geometry *geometry = &model->scene.geometry;
    sp_sphere *spheres = LP_NEW(&model->world->arena, sp_sphere, model->world->geometry.curved_count, error);
    for (const lp_shape *shape = scene->shapes; spheres && shape < scene->shapes + scene->shape_count; shape++) {
        const lp_transform *place = &shape->scene_from_shape;
        const lp_material *material = &scene->materials[shape->material];
        if (shape->type == LP_SHAPE_CONE) {
            return LP_FAIL(error,
                           "the shape at [%g, %g, %g] is a cone, a cylinder or a ring, and the saturn back end has "
                           "only polygons and spheres",
                           place->translation.x, place->translation.y, place->translation.z);
        }
        if (shape->type != LP_SHAPE_SPHERE) {
            continue;
        }
        if (!is_round(&place->axes)) {
            return LP_FAIL(error,
                           "the sphere at [%g, %g, %g] is stretched, and the saturn back end has only round ones; "
                           "scale it evenly, or use a mesh",
                           place->translation.x, place->translation.y, place->translation.z);
        }
        const sp_point center = lp_saturn_point(model, place->translation);
        spheres[geometry->sphere_count++] = (sp_sphere){
            .center = center,
            .radius = lp_saturn_length(model, lp_vec3_length(place->axes.x), 1, lp_saturn_room_around(center)),
            .frame = lp_saturn_frame(place->axes),
            .repeat = material->texture ? lp_saturn_uv(model, material->texture_repeat[0], material->texture_repeat[1])
                                        : (sp_pair){0},
            .material = (uint32_t)shape->material};
    }
    geometry->spheres = spheres;
    return spheres != NULL;
}

static sp_box box_around(sp_point center, sp_fixed radius) {
    return (sp_box){{{center.x - radius, center.x + radius},
                     {center.y - radius, center.y + radius},
                     {center.z - radius, center.z + radius}}};
}

static sp_box join_boxes(sp_box a, sp_box b) {
    for (int axis = 0; axis < 3; axis++) {
        a.sides[axis][0] = (sp_fixed)sp_least(a.sides[axis][0], b.sides[axis][0]);
        a.sides[axis][1] = (sp_fixed)sp_greatest(a.sides[axis][1], b.sides[axis][1]);
    }
    return a;
}

typedef struct tree_copy {
    const sp_geometry *geometry;
    sp_branch *branches;
    int32_t count;
    int depth; /* the greatest so far */
} tree_copy;

/* Returns the node as a child, and its box around the rounded shapes. */
static int32_t copy_node(tree_copy *copy, const lp_box_node *node, int depth, sp_box *box) {
    const sp_geometry *geometry = copy->geometry;
    copy->depth = depth > copy->depth ? depth : copy->depth;
    if (node->is_leaf) {
        const int32_t shape = (int32_t)node->shapes[0];
        if (shape >= geometry->triangle_count) {
            const sp_sphere *sphere = &geometry->spheres[shape - geometry->triangle_count];
            *box = box_around(sphere->center, sphere->radius);
            return -1 - shape;
        }
        const uint32_t *corners = geometry->triangles[shape].corners;
        *box = box_around(geometry->positions[corners[0]], 0);
        for (int i = 1; i < 3; i++) {
            *box = join_boxes(*box, box_around(geometry->positions[corners[i]], 0));
        }
        return -1 - shape;
    }
    const int32_t number = copy->count++;
    sp_branch *branch = &copy->branches[number];
    for (int i = 0; i < 2; i++) {
        branch->children[i] = copy_node(copy, node->children[i].node, depth + 1, &branch->boxes[i]);
    }
    *box = join_boxes(branch->boxes[0], branch->boxes[1]);
    return number;
}

static bool convert_tree(lp_saturn_model *model, lp_error *error) {
    sp_geometry *geometry = &model->scene.geometry;
    const size_t shape_count = (size_t)geometry->triangle_count + (size_t)geometry->sphere_count;
    tree_copy copy = {.geometry = geometry, .branches = LP_NEW(&model->world->arena, sp_branch, shape_count, error)};
    lp_box_tree tree = {0};
    const bool is_built =
        copy.branches && lp_build_box_tree(&model->world->geometry, 2, 1, model->world->settings.threads, &tree, error);
    if (is_built && tree.root) {
        geometry->root = copy_node(&copy, tree.root, 0, &(sp_box){0});
    }
    geometry->branches = copy.branches;
    lp_release_box_tree(&tree);
    return is_built && (copy.depth <= SP_MOST_DEPTH ||
                        LP_FAIL(error,
                                "the shapes differ so much in size that their tree is %d deep, and the saturn back "
                                "end's stack holds %d",
                                copy.depth, SP_MOST_DEPTH));
}

bool lp_convert_saturn_geometry(lp_saturn_model *model, lp_error *error) {
    return convert_vertices(model, error) && convert_triangles(model, error) && convert_spheres(model, error) &&
           convert_tree(model, error);
}
