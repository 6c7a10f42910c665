#include "trace/embree_rival.h"

#include <omp.h>

#include "trace/box_tree.h"
#include "trace/curved.h"
#include "trace/embree.h"

/* Embree lays out rays and hits as rows, each as long as its packet is wide. */
#define ROW_OF(field) (offsetof(struct RTCRayHit, field) / sizeof(float))

enum {
    RAY_ROWS = sizeof(struct RTCRay) / sizeof(float),
    HIT_ROWS = sizeof(struct RTCRayHit) / sizeof(float)
};

#define CALL(suffix, ...)                                                                                              \
    { "rtcOccluded" suffix, "rtcIntersect" suffix, __VA_ARGS__ }

const lp_embree_call LP_EMBREE_CALLS[] = {
    CALL("1", .width = 1),
    CALL("4", .width = 4),
    CALL("4 coherent", .width = 4, .is_coherent = true),
    CALL("8", .width = 8),
    CALL("8 coherent", .width = 8, .is_coherent = true),
    CALL("16", .width = 16),
    CALL("16 coherent", .width = 16, .is_coherent = true),
#ifdef LP_EMBREE_HAS_STREAMS
    CALL("1M", .width = 1, .is_stream = true),
    CALL("1M coherent", .width = 1, .is_coherent = true, .is_stream = true),
    CALL("NM", .width = LP_LANE_COUNT, .is_stream = true),
    CALL("NM coherent", .width = LP_LANE_COUNT, .is_coherent = true, .is_stream = true),
#endif
    {0},
};

static void bound_curved(const struct RTCBoundsFunctionArguments *arguments) {
    const lp_geometry *geometry = arguments->geometryUserPtr;
    const lp_box box = lp_box_around(geometry, geometry->triangle_count + arguments->primID);
    *arguments->bounds_o =
        (struct RTCBounds){box.low.x, box.low.y, box.low.z, 0, box.high.x, box.high.y, box.high.z, 0};
}

static lp_vec3 read_vector(const float *column, size_t row, size_t width) {
    return (lp_vec3){column[row * width], column[(row + 1) * width], column[(row + 2) * width]};
}

static void cross_curved(const lp_geometry *geometry, unsigned shape, const int is_traced[], float *rays, size_t width,
                         bool is_shadow) {
    for (size_t i = 0; i < width; i++) {
        float *reach = &rays[i + ROW_OF(ray.tfar) * width];
        const double distance = !is_traced[i] ? INFINITY
                                              : lp_curved_distance(&geometry->curved_shapes[shape],
                                                                   read_vector(rays + i, ROW_OF(ray.org_x), width),
                                                                   read_vector(rays + i, ROW_OF(ray.dir_x), width));
        if (distance < *reach) {
            *reach = is_shadow ? -INFINITY : (float)distance;
            if (!is_shadow) { /* streams give back only the hits that name a geometry */
                memset(&rays[i + ROW_OF(hit.geomID) * width], 0, sizeof(unsigned));
            }
        }
    }
}

static void intersect_curved(const struct RTCIntersectFunctionNArguments *call) {
    cross_curved(call->geometryUserPtr, call->primID, call->valid, (float *)call->rayhit, call->N, false);
}

static void occlude_curved(const struct RTCOccludedFunctionNArguments *call) {
    cross_curved(call->geometryUserPtr, call->primID, call->valid, (float *)call->ray, call->N, true);
}

static void attach(lp_embree_rival *rival, RTCGeometry shapes) {
    rtcCommitGeometry(shapes);
    rtcAttachGeometry(rival->scene, shapes);
    rtcReleaseGeometry(shapes);
}

static bool count_bytes(void *rival, ssize_t bytes, bool is_done) {
    (void)is_done;
    ((lp_embree_rival *)rival)->bytes += bytes;
    return true;
}

bool lp_create_embree_rival(const lp_geometry *geometry, int threads, lp_embree_rival *rival, lp_error *error) {
    *rival = (lp_embree_rival){.device = lp_start_embree(threads, error)};
    if (!rival->device) {
        return false;
    }
    rtcSetDeviceMemoryMonitorFunction(rival->device, count_bytes, rival);
    rival->scene = rtcNewScene(rival->device);
    rtcSetSceneFlags(rival->scene, RTC_SCENE_FLAG_ROBUST);
    rtcSetSceneBuildQuality(rival->scene, RTC_BUILD_QUALITY_HIGH);
    if (geometry->triangle_count) {
        RTCGeometry triangles = rtcNewGeometry(rival->device, RTC_GEOMETRY_TYPE_TRIANGLE);
        rtcSetSharedGeometryBuffer(triangles, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, geometry->positions, 0,
                                   sizeof(lp_float3), geometry->vertex_count);
        rtcSetSharedGeometryBuffer(triangles, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, geometry->triangles, 0,
                                   sizeof(lp_triangle), geometry->triangle_count);
        attach(rival, triangles);
    }
    if (geometry->curved_count) {
        RTCGeometry shapes = rtcNewGeometry(rival->device, RTC_GEOMETRY_TYPE_USER);
        rtcSetGeometryUserPrimitiveCount(shapes, (unsigned)geometry->curved_count);
        rtcSetGeometryUserData(shapes, (void *)geometry);
        rtcSetGeometryBoundsFunction(shapes, bound_curved, NULL);
        rtcSetGeometryIntersectFunction(shapes, intersect_curved);
        rtcSetGeometryOccludedFunction(shapes, occlude_curved);
        attach(rival, shapes);
    }
    rtcCommitScene(rival->scene);
    const enum RTCError status = rtcGetDeviceError(rival->device);
    return status == RTC_ERROR_NONE || LP_FAIL(error, "Embree cannot take the geometry: %s", lp_explain_embree(status));
}

void lp_release_embree_rival(lp_embree_rival *rival) {
    if (rival->scene) {
        rtcReleaseScene(rival->scene);
    }
    if (rival->device) {
        rtcReleaseDevice(rival->device);
    }
    *rival = (lp_embree_rival){0};
}

typedef struct packed_rays {
    int width, rows, packet_count;
    _Alignas(64) float values[LP_MOST_RAYS * HIT_ROWS];
    _Alignas(64) int is_traced[LP_MOST_RAYS];
} packed_rays;

static float *column_of(packed_rays *packed, int ray) {
    return &packed->values[ray / packed->width * packed->rows * packed->width + ray % packed->width];
}

static void pack(const lp_ray rays[], int count, packed_rays *packed) {
    for (int i = 0; i < packed->packet_count * packed->width; i++) {
        const lp_ray *ray = &rays[i < count ? i : 0];
        const struct RTCRayHit whole = {
            .ray = {ray->origin.x, ray->origin.y, ray->origin.z, 0, ray->direction.x, ray->direction.y,
                    ray->direction.z, 0, i < count ? ray->reach : -1, .mask = ~0U},
            .hit = {.geomID = RTC_INVALID_GEOMETRY_ID, .instID = {RTC_INVALID_GEOMETRY_ID}}};
        float *column = column_of(packed, i);
        for (int row = 0; row < packed->rows; row++) {
            memcpy(&column[row * packed->width], (const char *)&whole + sizeof(float) * (size_t)row, sizeof(float));
        }
        packed->is_traced[i] = i < count ? -1 : 0;
    }
}

#define TRACE_PACKET(call, options)                                                                                    \
    (width == 1   ? call##1(scene, LP_QUERY(options, rays))                                                            \
     : width == 4 ? call##4(is_traced, scene, LP_QUERY(options, rays))                                                 \
     : width == 8 ? call##8(is_traced, scene, LP_QUERY(options, rays))                                                 \
                  : call##16(is_traced, scene, LP_QUERY(options, rays)))

#define TRACE_STREAM(call, options)                                                                                    \
    (width == 1 ? call##1M(scene, LP_QUERY(options, packed->values), (unsigned)packed->packet_count, stride)           \
                : call##NM(scene, LP_QUERY(options, packed->values), (unsigned)width, (unsigned)packed->packet_count,  \
                           stride))

static void trace(RTCScene scene, const lp_embree_call *call, bool is_shadow, packed_rays *packed) {
    const int width = call->width;
    lp_intersect_options intersect;
    lp_occlude_options occlude;
    lp_set_query_options(&intersect, &occlude, call->is_coherent);
#ifdef LP_EMBREE_HAS_STREAMS
    if (call->is_stream) {
        const size_t stride = (size_t)(width * packed->rows) * sizeof(float);
        is_shadow ? TRACE_STREAM(rtcOccluded, &occlude) : TRACE_STREAM(rtcIntersect, &intersect);
        return;
    }
#endif
    for (int i = 0; i < packed->packet_count; i++) {
        float *rays = &packed->values[i * width * packed->rows];
        const int *is_traced = &packed->is_traced[i * width];
        is_shadow ? TRACE_PACKET(rtcOccluded, &occlude) : TRACE_PACKET(rtcIntersect, &intersect);
    }
}

double lp_run_embree_call(const lp_embree_rival *rival, const lp_embree_call *call, bool is_shadow, lp_ray rays[],
                          int count) {
    packed_rays packed;
    packed.width = call->width;
    packed.rows = is_shadow ? RAY_ROWS : HIT_ROWS;
    packed.packet_count = (count + call->width - 1) / call->width;
    pack(rays, count, &packed);
    const double start = omp_get_wtime();
    trace(rival->scene, call, is_shadow, &packed);
    const double seconds = omp_get_wtime() - start;
    for (int i = 0; i < count; i++) {
        rays[i].reach = column_of(&packed, i)[ROW_OF(ray.tfar) * (size_t)packed.width];
    }
    return seconds;
}
