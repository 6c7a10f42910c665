#include "trace/curved_embree.h"

#include "trace/curved.h"
#include "trace/tracer.h"

/* Embree passes rays and hits as rows of `count` values; these are the rows' numbers. */
#define ROW_OF(field) (offsetof(lp_hit_lanes, field) / sizeof(lp_floats))

static void find_bounds(const struct RTCBoundsFunctionArguments *arguments) {
    const lp_curved_shape *shapes = arguments->geometryUserPtr;
    const lp_bounds bounds = lp_curved_bounds(&shapes[arguments->primID]);
    const lp_float3 low = lp_narrow(bounds.low);
    const lp_float3 high = lp_narrow(bounds.high);
    *arguments->bounds_o = (struct RTCBounds){low.x, low.y, low.z, 0, high.x, high.y, high.z, 0};
}

static lp_vec3 read_vector(const float *column, size_t row, size_t count) {
    return (lp_vec3){column[row * count], column[(row + 1) * count], column[(row + 2) * count]};
}

/* The distance to the first crossing within the ray's reach, or a negative number. */
static double find_crossing(const lp_curved_shape *shape, const float *column, size_t count) {
    const double distance = lp_curved_distance(shape, read_vector(column, ROW_OF(ray.origin), count),
                                               read_vector(column, ROW_OF(ray.direction), count));
    return distance < column[ROW_OF(ray.reach) * count] ? distance : -1;
}

static void intersect(const struct RTCIntersectFunctionNArguments *arguments) {
    const lp_curved_shape *shapes = arguments->geometryUserPtr;
    const size_t count = arguments->N;
    for (size_t i = 0; i < count; i++) {
        float *column = (float *)arguments->rayhit + i;
        const double distance = arguments->valid[i] ? find_crossing(&shapes[arguments->primID], column, count) : -1;
        if (distance > 0) {
            column[ROW_OF(ray.reach) * count] = (float)distance;
            memcpy(&column[ROW_OF(primitive) * count], &arguments->primID, sizeof(float));
            memcpy(&column[ROW_OF(kind) * count], &arguments->geomID, sizeof(float));
        }
    }
}

static void occlude(const struct RTCOccludedFunctionNArguments *arguments) {
    const lp_curved_shape *shapes = arguments->geometryUserPtr;
    const size_t count = arguments->N;
    for (size_t i = 0; i < count; i++) {
        float *column = (float *)arguments->ray + i;
        if (arguments->valid[i] && find_crossing(&shapes[arguments->primID], column, count) > 0) {
            column[ROW_OF(ray.reach) * count] = -INFINITY;
        }
    }
}

RTCGeometry lp_create_curved_shapes(RTCDevice device, const lp_geometry *geometry) {
    RTCGeometry shapes = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(shapes, (unsigned)geometry->curved_count);
    rtcSetGeometryUserData(shapes, geometry->curved_shapes);
    rtcSetGeometryBoundsFunction(shapes, find_bounds, NULL);
    rtcSetGeometryIntersectFunction(shapes, intersect);
    rtcSetGeometryOccludedFunction(shapes, occlude);
    return shapes;
}
