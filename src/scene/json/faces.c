/* The faces of polygons and boxes. */
#include <float.h>

#include "scene/json/loader.h"
#include "scene/polygon.h"

/* Six separate quads. A polygon of four points uses the first. */
static const uint32_t quads[6][4] = {{0, 1, 2, 3},     {4, 5, 6, 7},     {8, 9, 10, 11},
                                     {12, 13, 14, 15}, {16, 17, 18, 19}, {20, 21, 22, 23}};
static const float quad_uvs[24][2] = {
    {0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}, {1, 0}, {1, 1}, {0, 1},
    {0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}, {1, 0}, {1, 1}, {0, 1},
};
static const uint32_t one_triangle[1][4] = {{0, 1, 2, 2}};

bool lp_read_box(lp_loader *loader, const lp_object *object, bool is_textured, lp_mesh *mesh) {
    const lp_bounds box = {lp_get_vector(object, "min"), lp_get_vector(object, "max")};
    for (int axis = 0; axis < 3; axis++) {
        if (lp_vec3_at(box.high, axis) <= lp_vec3_at(box.low, axis)) {
            return LP_FAIL_AT(object, "max", "must be above \"min\" on every axis, but in %c it is %.15g against %.15g",
                              "xyz"[axis], lp_vec3_at(box.high, axis), lp_vec3_at(box.low, axis));
        }
    }
    lp_vec3 *points = LP_NEW(&loader->scene->arena, lp_vec3, 24, loader->error);
    if (!points) {
        return false;
    }
    static const lp_vec3 normals[6] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    for (int i = 0; i < 24; i++) {
        const lp_frame face = lp_standing_frame(loader->scene, normals[i / 4]);
        const lp_vec3 side = lp_frame_apply(&face, (lp_vec3){quad_uvs[i][0] - 0.5, quad_uvs[i][1] - 0.5, 1});
        points[i] = lp_bounds_corner(box, (side.x > 0) + 2 * (side.y > 0) + 4 * (side.z > 0));
    }
    *mesh = (lp_mesh){24, 6, points, .uvs = is_textured ? quad_uvs : NULL, .faces = quads};
    return true;
}

typedef struct outline {
    lp_vec3 *points;
    size_t count;
    lp_bounds bounds;
    lp_vec3 normal; /* of unit length, once the area has been checked */
} outline;

static bool are_same(lp_vec3 a, lp_vec3 b) {
    return lp_vec3_length(lp_vec3_subtract(a, b)) == 0;
}

/* Leaves out a point that repeats the one before it, and a last one that repeats the first. */
static bool read_outline(lp_loader *loader, const lp_object *object, outline *polygon) {
    const size_t typed_count = (size_t)cJSON_GetArraySize(lp_get(object, "points"));
    lp_vec3 *points = LP_NEW(&loader->scene->arena, lp_vec3, typed_count, loader->error);
    if (!points) {
        return false;
    }
    size_t count = 0;
    lp_bounds bounds = LP_EMPTY_BOUNDS;
    for (const cJSON *item = lp_get_items(object, "points"); item; item = item->next) {
        points[count] = lp_json_vector(item);
        bounds = lp_bounds_include(bounds, points[count]);
        count += count == 0 || !are_same(points[count], points[count - 1]);
    }
    count -= count > 1 && are_same(points[count - 1], points[0]);
    *polygon = (outline){points, count, .bounds = bounds};
    return (count >= 3 && count <= LP_MAX_POLYGON_POINTS) ||
           LP_FAIL_AT(object, "points", "must be from 3 to %d different points, not %zu", LP_MAX_POLYGON_POINTS, count);
}

/* Whether the two triangles on either side of a quad's diagonal face nearly opposite ways. */
static bool folds_back(const lp_vec3 corners[4], int from, double least_area) {
    const lp_vec3 diagonal = lp_vec3_subtract(corners[from + 2], corners[from]);
    const lp_vec3 one = lp_vec3_cross(lp_vec3_subtract(corners[from + 1], corners[from]), diagonal);
    const lp_vec3 other = lp_vec3_cross(diagonal, lp_vec3_subtract(corners[(from + 3) % 4], corners[from]));
    return lp_lesser(lp_vec3_length(one), lp_vec3_length(other)) > least_area &&
           lp_vec3_dot(lp_vec3_normalize(one), lp_vec3_normalize(other)) < -0.9;
}

static bool check_area(const lp_object *object, outline *polygon) {
    /* What the rounding of coordinates alone could give to points on a line. */
    const double least_area = 16 * DBL_EPSILON * lp_bounds_reach(polygon->bounds) * lp_bounds_diagonal(polygon->bounds);
    if (polygon->count == 4 && folds_back(polygon->points, 0, least_area) &&
        folds_back(polygon->points, 1, least_area)) {
        return LP_FAIL_AT(object, "points", "the edges cross, as in a bow tie; list the corners in order around it");
    }
    const lp_vec3 normal = lp_polygon_normal(polygon->points, polygon->count);
    if (lp_vec3_length(normal) <= least_area) {
        return LP_FAIL_AT(object, "points", "these enclose no area: they lie on one line, or the edges cross");
    }
    polygon->normal = lp_vec3_normalize(normal);
    return true;
}

/* The points in a frame whose origin is the first of them, whose x is the first edge and whose z is the normal. */
static lp_vec3 in_own_frame(const outline *polygon, size_t index) {
    const lp_vec3 edge = lp_vec3_subtract(polygon->points[1], polygon->points[0]);
    const lp_vec3 across = lp_vec3_reject(edge, polygon->normal);
    const lp_vec3 x = lp_vec3_length(across) > 0 ? lp_vec3_normalize(across) : across;
    const lp_frame frame = {x, lp_vec3_cross(polygon->normal, x), polygon->normal};
    return lp_frame_project(&frame, lp_vec3_subtract(polygon->points[index], polygon->points[0]));
}

static lp_bounds own_bounds(const outline *polygon) {
    lp_bounds bounds = LP_EMPTY_BOUNDS;
    for (size_t i = 0; i < polygon->count; i++) {
        bounds = lp_bounds_include(bounds, in_own_frame(polygon, i));
    }
    return bounds;
}

static bool check_flat(const lp_object *object, const outline *polygon) {
    /* Coordinates rounded to a millimetre pass, unless the whole polygon is hardly larger than that. */
    const double size = lp_bounds_diagonal(polygon->bounds);
    const double tolerance = lp_greater(lp_lesser(0.003, 0.05 * size), 1e-4 * size);
    const lp_bounds bounds = own_bounds(polygon);
    const double thickness = bounds.high.z - bounds.low.z;
    return thickness <= tolerance ||
           LP_FAIL_AT(object, "points",
                      "more than 4 points must lie in one plane, but these are %.2g m out of it; split the polygon",
                      thickness);
}

static bool triangulate(lp_loader *loader, const lp_object *object, const outline *polygon, lp_mesh *mesh) {
    uint32_t(*triangles)[3] = lp_allocate(&loader->scratch, polygon->count, sizeof *triangles, loader->error);
    uint32_t(*faces)[4] = lp_allocate(&loader->scene->arena, polygon->count, sizeof *faces, loader->error);
    if (!triangles || !faces ||
        !lp_triangulate(polygon->points, polygon->count, triangles, &mesh->face_count, loader->error)) {
        return LP_FAIL_UNDER(object, "points");
    }
    for (size_t i = 0; i < mesh->face_count; i++) {
        for (int corner = 0; corner < 4; corner++) {
            faces[i][corner] = triangles[i][corner < 3 ? corner : 2];
        }
    }
    mesh->faces = (const uint32_t(*)[4])faces;
    return true;
}

static bool map_bounding_rectangle(lp_loader *loader, const outline *polygon, lp_mesh *mesh) {
    float(*uvs)[2] = lp_allocate(&loader->scene->arena, polygon->count, sizeof *uvs, loader->error);
    const lp_bounds bounds = own_bounds(polygon);
    const lp_vec3 size = lp_vec3_subtract(bounds.high, bounds.low);
    for (size_t i = 0; uvs && size.x > 0 && size.y > 0 && i < polygon->count; i++) {
        const lp_vec3 point = lp_vec3_subtract(in_own_frame(polygon, i), bounds.low);
        uvs[i][0] = (float)(point.x / size.x);
        uvs[i][1] = (float)(point.y / size.y);
    }
    mesh->uvs = (const float(*)[2])uvs;
    return uvs != NULL;
}

bool lp_read_polygon(lp_loader *loader, const lp_object *object, bool is_textured, lp_mesh *mesh) {
    outline polygon;
    if (!read_outline(loader, object, &polygon) || !check_area(object, &polygon)) {
        return false;
    }
    *mesh = (lp_mesh){polygon.count, 1, polygon.points, .faces = polygon.count == 3 ? one_triangle : quads};
    if (polygon.count == 4) {
        mesh->uvs = is_textured ? quad_uvs : NULL;
        return true;
    }
    return (polygon.count == 3 || (check_flat(object, &polygon) && triangulate(loader, object, &polygon, mesh))) &&
           (!is_textured || map_bounding_rectangle(loader, &polygon, mesh));
}
