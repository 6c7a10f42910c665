/* Embree's own ray queries over the same geometry, which ours are checked and timed against. */
#pragma once

#include "trace/tracer.h"

typedef struct lp_embree_rival {
    struct RTCDeviceTy *device;
    struct RTCSceneTy *scene;
    _Atomic ptrdiff_t bytes;
} lp_embree_rival;

typedef struct lp_embree_call {
    const char *shadow_name, *hit_name;
    int width;
    bool is_coherent, is_stream;
} lp_embree_call;

/* The first takes single rays; one without a width ends the list. */
extern const lp_embree_call LP_EMBREE_CALLS[] LP_PER_LEVEL(LP_EMBREE_CALLS);

/* Embree's best tree, and its watertight tests. Release it whether or not this succeeds. */
bool lp_create_embree_rival(const lp_geometry *geometry, int threads, lp_embree_rival *rival, lp_error *error)
    LP_PER_LEVEL(lp_create_embree_rival);
void lp_release_embree_rival(lp_embree_rival *rival) LP_PER_LEVEL(lp_release_embree_rival);

/* Leaves each ray's reach as our own queries would, and returns the seconds that Embree took. Packing the rays for it
 * is not counted. There are at most LP_MOST_RAYS. */
double lp_run_embree_call(const lp_embree_rival *rival, const lp_embree_call *call, bool is_shadow, lp_ray rays[],
                          int count) LP_PER_LEVEL(lp_run_embree_call);
