#include "trace/tracer.h"

#include <assert.h>
#include <stdio.h>

#include "trace/curved_embree.h"
#include "trace/embree.h"

typedef struct LP_AT_LANE_WIDTH(RTCRayHit) embree_hits;
static_assert(sizeof(lp_ray_lanes) == sizeof(struct LP_AT_LANE_WIDTH(RTCRay)), "rays must be laid out as Embree's");
static_assert(offsetof(lp_hit_lanes, kind) == offsetof(embree_hits, hit.geomID), "hits must be laid out as Embree's");
static_assert(sizeof(lp_hit_lanes) >= sizeof(embree_hits), "hits need room for Embree's instance numbers");

static const float NARROW_COSINE = 0.998F;

static void attach(lp_tracer *tracer, RTCGeometry shapes, lp_primitive_kind kind) {
    rtcCommitGeometry(shapes);
    rtcAttachGeometryByID(tracer->scene, shapes, (unsigned)kind);
    rtcReleaseGeometry(shapes);
}

bool lp_create_tracer(const lp_geometry *geometry, int threads, lp_tracer *tracer, lp_error *error) {
    char configuration[32];
    snprintf(configuration, sizeof configuration, "threads=%d", threads);
    *tracer = (lp_tracer){.geometry = geometry, .device = rtcNewDevice(configuration)};
    if (!tracer->device) {
        return LP_FAIL(error, "Embree cannot start (its error %d)", rtcGetDeviceError(NULL));
    }
    tracer->scene = rtcNewScene(tracer->device);
    rtcSetSceneFlags(tracer->scene, RTC_SCENE_FLAG_ROBUST); /* watertight at shared edges */
    rtcSetSceneBuildQuality(tracer->scene, RTC_BUILD_QUALITY_HIGH);
    if (geometry->triangle_count) {
        RTCGeometry triangles = rtcNewGeometry(tracer->device, RTC_GEOMETRY_TYPE_TRIANGLE);
        rtcSetSharedGeometryBuffer(triangles, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, geometry->positions, 0,
                                   sizeof(lp_float3), geometry->vertex_count);
        rtcSetSharedGeometryBuffer(triangles, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, geometry->triangles, 0,
                                   sizeof(lp_triangle), geometry->triangle_count);
        attach(tracer, triangles, LP_TRIANGLE);
    }
    if (geometry->curved_count) {
        attach(tracer, lp_create_curved_shapes(tracer->device, geometry), LP_CURVED);
    }
    rtcCommitScene(tracer->scene);
    const enum RTCError status = rtcGetDeviceError(tracer->device);
    if (status == RTC_ERROR_OUT_OF_MEMORY) {
        return LP_FAIL(error, "out of memory while sorting %zu triangles", geometry->triangle_count);
    }
    return status == RTC_ERROR_NONE || LP_FAIL(error, "Embree cannot take the geometry (its error %d)", status);
}

void lp_release_tracer(lp_tracer *tracer) {
    if (tracer->scene) {
        rtcReleaseScene(tracer->scene);
    }
    if (tracer->device) {
        rtcReleaseDevice(tracer->device);
    }
    *tracer = (lp_tracer){0};
}

void lp_find_hits(const lp_tracer *tracer, lp_hit_lanes hits[], int packet_count, lp_coherence coherence) {
    for (int i = 0; i < packet_count; i++) {
        hits[i].kind = hits[i].instances[0] = lp_spread_int(LP_NOTHING);
    }
    if (tracer->observer.observe) {
        tracer->observer.observe(tracer->observer.context, tracer->scene, hits, NULL, packet_count);
    }
    lp_intersect_options options;
    lp_set_query_options(&options, &(lp_occlude_options){0}, coherence == LP_COHERENT);
    for (int i = 0; i < packet_count; i++) {
        const lp_mask is_traced = hits[i].ray.reach >= 0;
        LP_AT_LANE_WIDTH(rtcIntersect)((const int *)&is_traced, tracer->scene, LP_QUERY(&options, &hits[i]));
    }
}

/* Embree's coherent traversal is slower than its other one for rays that fan out, as they do under a wide light. */
static bool is_narrow(const lp_ray_lanes *rays) {
    const lp_mask is_traced = rays->reach >= 0;
    const lp_vec3_lanes direction = lp_normalize(rays->direction);
    const lp_float3 first = lp_get_lane(&direction, lp_first_lane(lp_mask_bits(is_traced)) % LP_LANE_COUNT);
    return !lp_any(is_traced & (lp_dot(direction, lp_spread3(first)) < NARROW_COSINE));
}

void lp_trace_shadows(const lp_tracer *tracer, lp_ray_lanes rays[], int packet_count, lp_coherence coherence) {
    if (tracer->observer.observe) {
        tracer->observer.observe(tracer->observer.context, tracer->scene, NULL, rays, packet_count);
    }
    lp_occlude_options options;
    const bool is_coherent = coherence == LP_COHERENT && is_narrow(&rays[packet_count / 2]);
    lp_set_query_options(&(lp_intersect_options){0}, &options, is_coherent);
    for (int i = 0; i < packet_count; i++) {
        const lp_mask is_traced = rays[i].reach >= 0;
        LP_AT_LANE_WIDTH(rtcOccluded)((const int *)&is_traced, tracer->scene, LP_QUERY(&options, &rays[i]));
    }
}

typedef struct visit_call {
    lp_primitive_visitor *visit;
    void *context;
} visit_call;

static bool forward_visit(struct RTCPointQueryFunctionArguments *arguments) {
    const visit_call *call = arguments->userPtr;
    call->visit(call->context, (lp_primitive_kind)arguments->geomID, arguments->primID);
    return false; /* the radius is unchanged */
}

void lp_visit_nearby(const lp_tracer *tracer, lp_float3 point, float radius, lp_primitive_visitor *visit,
                     void *context) {
    struct RTCPointQuery query = {.x = point.x, .y = point.y, .z = point.z, .radius = radius};
    struct RTCPointQueryContext state;
    rtcInitPointQueryContext(&state);
    rtcPointQuery(tracer->scene, &query, &state, forward_visit, &(visit_call){visit, context});
}
