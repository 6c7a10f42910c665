#include "backend/gouraud_level.h"

#include "scene/polygon.h"

enum {
    FEWEST_ROUND = 16 /* polygons round a curved shape */
};

static double distance(lp_vec3 a, lp_vec3 b) {
    return lp_vec3_length(lp_vec3_subtract(a, b));
}

/* Exact at both ends, and between equal points. */
static lp_vec3 mix(lp_vec3 from, lp_vec3 to, double share) {
    return share == 1 ? to : lp_vec3_add_scaled(from, lp_vec3_subtract(to, from), share);
}

static lp_vec3 unit_or_zero(lp_vec3 a) {
    return lp_vec3_length(a) > 0 ? lp_vec3_normalize(a) : a;
}

static lp_vec3 across_diagonals(const lp_vec3 corners[4]) {
    return lp_vec3_cross(lp_vec3_subtract(corners[2], corners[0]), lp_vec3_subtract(corners[3], corners[1]));
}

static lp_vec3 turn_at(const lp_vec3 corners[4], int corner) {
    return lp_vec3_cross(lp_vec3_subtract(corners[corner], corners[(corner + 3) % 4]),
                         lp_vec3_subtract(corners[(corner + 1) % 4], corners[corner]));
}

static void get_face(const lp_patch *patch, lp_vec3 corners[4]) {
    for (int i = 0; i < 4; i++) {
        corners[i] = lp_shape_vertex(patch->shape, patch->vertices[i]);
    }
}

static double front_sign(const lp_shape *shape) {
    return lp_is_turned_over(shape) ? -1 : 1;
}

/* A bent quad casts its shadows as two triangles, so its inner points must lie on them. */
static lp_vec3 drop_onto_triangles(const lp_vec3 corners[4], lp_vec3 normal, lp_vec3 point) {
    const int fold = lp_quad_diagonal(corners);
    const lp_vec3 left = lp_vec3_cross(normal, lp_vec3_subtract(corners[fold + 2], corners[fold]));
    const int tip = lp_vec3_dot(left, lp_vec3_subtract(point, corners[fold])) > 0 ? (fold + 3) % 4 : fold + 1;
    const lp_vec3 plane = unit_or_zero(turn_at(corners, tip));
    const double cosine = lp_vec3_dot(plane, normal);
    const double gap = lp_vec3_dot(plane, lp_vec3_subtract(corners[tip], point));
    return cosine > 0.1 && fabs(gap) > 1e-9 * distance(corners[0], corners[2])
               ? lp_vec3_add_scaled(point, normal, gap / cosine)
               : point;
}

static lp_spot spot_on_face(const lp_patch *patch, double across, double up) {
    const lp_mesh *mesh = &patch->shape->mesh;
    lp_vec3 corners[4];
    get_face(patch, corners);
    const lp_vec3 flat = unit_or_zero(across_diagonals(corners));
    const lp_vec3 point = mix(mix(corners[0], corners[1], across), mix(corners[3], corners[2], across), up);
    lp_spot spot = {.position = drop_onto_triangles(corners, flat, point)};
    lp_vec3 smooth = {0};
    for (int i = 0; i < 4; i++) {
        const uint32_t vertex = patch->vertices[i];
        const double weight = lp_corner_weight(across, up, i);
        const float *normal = mesh->normals ? mesh->normals[vertex] : (const float[3]){0};
        const float *color = mesh->colors ? mesh->colors[vertex] : (const float[]){1, 1, 1};
        smooth = lp_vec3_add_scaled(smooth, (lp_vec3){normal[0], normal[1], normal[2]}, weight);
        spot.color = lp_rgb_add(spot.color, lp_rgb_scale((lp_rgb){color[0], color[1], color[2]}, weight));
        for (int axis = 0; mesh->uvs && axis < 2; axis++) {
            spot.uv[axis] += weight * mesh->uvs[vertex][axis];
        }
    }
    spot.normal = lp_vec3_scale(flat, front_sign(patch->shape));
    if (lp_vec3_length(smooth) > 0) {
        const lp_frame dual = lp_frame_dual(&patch->shape->scene_from_shape.axes);
        smooth = lp_vec3_normalize(lp_frame_apply(&dual, smooth));
        spot.normal = lp_vec3_scale(smooth, copysign(1, lp_vec3_dot(smooth, spot.normal)));
    }
    return spot;
}

static lp_spot spot_on_curve(const lp_shape *shape, double across, double up) {
    const double angle = 2 * LP_PI * (fmod(across, 1) - 0.5);
    const lp_cone *cone = &shape->cone;
    const double ring = sin(LP_PI * fmin(up, 1 - up));
    lp_vec3 point = {ring * sin(angle), -cos(LP_PI * up), ring * cos(angle)};
    lp_vec3 normal = point;
    if (shape->type == LP_SHAPE_CONE) {
        const double radius = cone->base_radius * (1 - up) + cone->top_radius * up;
        point = (lp_vec3){radius * cos(angle), radius * sin(angle), cone->height * up};
        normal = (lp_vec3){cone->height * cos(angle), cone->height * sin(angle), cone->base_radius - cone->top_radius};
    }
    const lp_frame dual = lp_frame_dual(&shape->scene_from_shape.axes);
    return (lp_spot){lp_transform_point(&shape->scene_from_shape, point),
                     lp_vec3_scale(unit_or_zero(lp_frame_apply(&dual, normal)), shape->is_inside_out ? -1 : 1),
                     {across, up},
                     {1, 1, 1}};
}

lp_spot lp_find_spot(const lp_level *level, lp_place place) {
    const lp_cell *cell = &level->cells[place.polygon];
    const lp_patch *patch = cell->patch;
    const double across = (cell->column + (double)place.across) / patch->columns;
    const double up = (cell->row + (double)place.up) / patch->rows;
    lp_spot spot =
        patch->shape->type == LP_SHAPE_MESH ? spot_on_face(patch, across, up) : spot_on_curve(patch->shape, across, up);
    spot.normal = lp_vec3_scale(spot.normal, patch->back_votes > 0 ? -1 : 1);
    return spot;
}

lp_vec3 lp_face_normal(const lp_level *level, size_t polygon) {
    return lp_vec3_scale(unit_or_zero(across_diagonals(level->corners[polygon])),
                         front_sign(level->cells[polygon].patch->shape));
}

/* Of the edge from `corner` and the one opposite. */
static double longer_edge(const lp_vec3 corners[4], int corner) {
    return fmax(distance(corners[corner], corners[corner + 1]),
                distance(corners[corner + 2], corners[(corner + 3) % 4]));
}

double lp_longest_edge(const lp_level *level, size_t polygon) {
    return fmax(longer_edge(level->corners[polygon], 0), longer_edge(level->corners[polygon], 1));
}

static float inset_share(float share, double inset, double length) {
    const float least = (float)fmin(inset / length, 0.01);
    return share == 0 ? least : share == 1 ? 1 - least : share;
}

lp_place lp_inset_place(const lp_level *level, lp_place place) {
    const lp_vec3 *corners = level->corners[place.polygon];
    return (lp_place){place.polygon, inset_share(place.across, level->inset, longer_edge(corners, 0)),
                      inset_share(place.up, level->inset, longer_edge(corners, 1))};
}

/* Runs twice: to count, and then to fill. */
typedef struct cutter {
    double max_edge; /* m */
    double polygon_count;
    size_t patch_count;
    lp_patch *patches; /* null while counting */
} cutter;

/* An edge that is too long only by its vertices' rounding is not cut. */
static int count_pieces(const cutter *job, double length, int fewest) {
    return (int)fmin(fmax(ceil(length / job->max_edge * (1 - 1e-5)), fewest), INT32_MAX);
}

static void add_patch(cutter *job, lp_patch patch) {
    if (job->patches) {
        job->patches[job->patch_count] = patch;
    }
    job->patch_count++;
    job->polygon_count += (double)patch.columns * patch.rows;
}

static lp_patch plan_face(const cutter *job, const lp_shape *shape, const uint32_t face[4], lp_vec3 corners[4]) {
    lp_patch patch = {.shape = shape, .vertices = {face[0], face[1], face[2], face[3]}};
    get_face(&patch, corners);
    patch.columns = count_pieces(job, longer_edge(corners, 0), 1);
    patch.rows = count_pieces(job, longer_edge(corners, 1), 1);
    return patch;
}

/* A grid would spill out of a quad with a dent, so that is first halved. */
static void add_face(cutter *job, const lp_shape *shape, const uint32_t face[4]) {
    lp_vec3 corners[4];
    const lp_patch whole = plan_face(job, shape, face, corners);
    const lp_vec3 normal = across_diagonals(corners);
    bool has_dent = false;
    for (int i = 0; i < 4; i++) {
        has_dent |= lp_vec3_dot(turn_at(corners, i), normal) < -1e-5 * lp_vec3_dot(normal, normal);
    }
    if (!has_dent || (whole.columns == 1 && whole.rows == 1)) {
        add_patch(job, whole);
        return;
    }
    const int fold = lp_quad_diagonal(corners);
    for (int i = fold + 1; i <= fold + 2; i++) {
        const uint32_t last = face[(i + 1) % 4];
        add_patch(job, plan_face(job, shape, (uint32_t[]){face[fold], face[i], last, last}, corners));
    }
}

static void add_curve(cutter *job, const lp_shape *shape) {
    const lp_frame *axes = &shape->scene_from_shape.axes;
    const lp_cone *cone = &shape->cone;
    const double scale = fmax(lp_vec3_length(axes->x), fmax(lp_vec3_length(axes->y), lp_vec3_length(axes->z)));
    const bool is_sphere = shape->type == LP_SHAPE_SPHERE;
    const double radius = is_sphere ? 1 : fmax(cone->base_radius, cone->top_radius);
    const double side = is_sphere ? LP_PI : hypot(cone->height, cone->base_radius - cone->top_radius);
    add_patch(job, (lp_patch){.shape = shape,
                              .columns = count_pieces(job, 2 * LP_PI * radius * scale, FEWEST_ROUND),
                              .rows = count_pieces(job, side * scale, is_sphere ? FEWEST_ROUND / 2 : 1)});
}

static cutter cut(const lp_scene *scene, lp_patch patches[]) {
    cutter job = {.max_edge = scene->saturn.max_edge > 0 ? scene->saturn.max_edge : INFINITY, .patches = patches};
    for (const lp_shape *shape = scene->shapes; shape < scene->shapes + scene->shape_count; shape++) {
        for (size_t i = 0; i < shape->mesh.face_count; i++) {
            add_face(&job, shape, shape->mesh.faces[i]);
        }
        if (shape->type != LP_SHAPE_MESH) {
            add_curve(&job, shape);
        }
    }
    return job;
}

bool lp_cut_level(lp_arena *arena, const lp_scene *scene, lp_level *level, lp_error *error) {
    const cutter plan = cut(scene, NULL);
    if (plan.polygon_count == 0 || plan.polygon_count > LP_MOST_POLYGONS) {
        return LP_FAIL(error, "gouraud shading takes from 1 to %d polygons, and this scene has %.9g%s",
                       LP_MOST_POLYGONS, plan.polygon_count,
                       plan.polygon_count > (double)plan.patch_count ? "; raise saturn.max_edge" : "");
    }
    const size_t count = (size_t)plan.polygon_count;
    lp_patch *patches = LP_NEW(arena, lp_patch, plan.patch_count, error);
    *level = (lp_level){.scene = scene,
                        .cells = LP_NEW(arena, lp_cell, count, error),
                        .corners = lp_allocate(arena, count, sizeof *level->corners, error)};
    if (!patches || !level->cells || !level->corners) {
        return false;
    }
    cut(scene, patches);
    lp_bounds bounds = LP_EMPTY_BOUNDS;
    for (lp_patch *patch = patches; patch < patches + plan.patch_count; patch++) {
        for (int i = 0; i < patch->columns * patch->rows; i++) {
            const size_t polygon = level->polygon_count++;
            level->cells[polygon] = (lp_cell){patch, i % patch->columns, i / patch->columns};
            for (int corner = 0; corner < 4; corner++) {
                level->corners[polygon][corner] = lp_find_spot(level, lp_corner_place(polygon, corner)).position;
                bounds = lp_bounds_include(bounds, level->corners[polygon][corner]);
            }
        }
    }
    /* Past the gap within which a sensor counts as on a wall, and past the rounding of floats. */
    level->inset = fmax(3e-4, 2e-6 * lp_bounds_diagonal(bounds));
    return true;
}
