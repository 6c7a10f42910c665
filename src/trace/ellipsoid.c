#include "trace/ellipsoid.h"

#include "trace/tracer.h"

/* Embree passes rays and hits as rows of `count` values; these are the rows' numbers. */
#define ROW_OF(field) (offsetof(lp_hit_lanes, field) / sizeof(lp_floats))

static void find_bounds(const struct RTCBoundsFunctionArguments *arguments) {
    const lp_ellipsoid *ellipsoids = arguments->geometryUserPtr;
    const lp_bounds bounds = lp_ellipsoid_bounds(&ellipsoids[arguments->primID].world_from_sphere);
    const lp_float3 low = lp_narrow(bounds.low);
    const lp_float3 high = lp_narrow(bounds.high);
    *arguments->bounds_o = (struct RTCBounds){.lower_x = nextafterf(low.x, -INFINITY),
                                              .lower_y = nextafterf(low.y, -INFINITY),
                                              .lower_z = nextafterf(low.z, -INFINITY),
                                              .upper_x = nextafterf(high.x, INFINITY),
                                              .upper_y = nextafterf(high.y, INFINITY),
                                              .upper_z = nextafterf(high.z, INFINITY)};
}

static lp_vec3 read_vector(const float *column, size_t row, size_t count) {
    return (lp_vec3){column[row * count], column[(row + 1) * count], column[(row + 2) * count]};
}

/* The distance to the first crossing within the ray's reach, or a negative number. */
static double find_crossing(const lp_ellipsoid *ellipsoid, const float *column, size_t count) {
    const lp_vec3 origin = lp_point_in_sphere(ellipsoid, read_vector(column, ROW_OF(ray.origin), count));
    const lp_vec3 direction = lp_frame_project(&ellipsoid->dual, read_vector(column, ROW_OF(ray.direction), count));
    const double inverse_square = 1 / lp_vec3_dot(direction, direction);
    const double middle = -lp_vec3_dot(origin, direction) * inverse_square;
    const lp_vec3 closest = lp_vec3_add_scaled(origin, direction, middle);
    const double depth = 1 - lp_vec3_dot(closest, closest);
    if (depth < 0) {
        return -1;
    }
    const double half_chord = sqrt(depth * inverse_square);
    const double distance = middle > half_chord ? middle - half_chord : middle + half_chord;
    return distance < column[ROW_OF(ray.reach) * count] ? distance : -1;
}

static void intersect(const struct RTCIntersectFunctionNArguments *arguments) {
    const lp_ellipsoid *ellipsoids = arguments->geometryUserPtr;
    const size_t count = arguments->N;
    for (size_t i = 0; i < count; i++) {
        float *column = (float *)arguments->rayhit + i;
        const double distance = arguments->valid[i] ? find_crossing(&ellipsoids[arguments->primID], column, count) : -1;
        if (distance > 0) {
            column[ROW_OF(ray.reach) * count] = (float)distance;
            memcpy(&column[ROW_OF(primitive) * count], &arguments->primID, sizeof(float));
            memcpy(&column[ROW_OF(kind) * count], &arguments->geomID, sizeof(float));
        }
    }
}

static void occlude(const struct RTCOccludedFunctionNArguments *arguments) {
    const lp_ellipsoid *ellipsoids = arguments->geometryUserPtr;
    const size_t count = arguments->N;
    for (size_t i = 0; i < count; i++) {
        float *column = (float *)arguments->ray + i;
        if (arguments->valid[i] && find_crossing(&ellipsoids[arguments->primID], column, count) > 0) {
            column[ROW_OF(ray.reach) * count] = -INFINITY;
        }
    }
}

RTCGeometry lp_create_ellipsoids(RTCDevice device, const lp_geometry *geometry) {
    RTCGeometry ellipsoids = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(ellipsoids, (unsigned)geometry->ellipsoid_count);
    rtcSetGeometryUserData(ellipsoids, geometry->ellipsoids);
    rtcSetGeometryBoundsFunction(ellipsoids, find_bounds, NULL);
    rtcSetGeometryIntersectFunction(ellipsoids, intersect);
    rtcSetGeometryOccludedFunction(ellipsoids, occlude);
    return ellipsoids;
}
