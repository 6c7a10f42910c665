/* Embree 3.13 or 4, with the names that they share, and the few calls in which they differ. */
#pragma once

#include <stdio.h>

#include "base/error.h"

#if LP_EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>

typedef struct RTCIntersectArguments lp_intersect_options;
typedef struct RTCOccludedArguments lp_occlude_options;

static inline void lp_set_query_options(lp_intersect_options *intersect, lp_occlude_options *occlude, bool coherent) {
    rtcInitIntersectArguments(intersect);
    rtcInitOccludedArguments(occlude);
    intersect->flags = occlude->flags = coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
}

/* The last two arguments of a query. */
#define LP_QUERY(options, rays) (void *)(rays), options

#else
#include <embree3/rtcore.h>

#define LP_EMBREE_HAS_STREAMS 1

typedef struct RTCIntersectContext lp_intersect_options;
typedef struct RTCIntersectContext lp_occlude_options;

static inline void lp_set_query_options(lp_intersect_options *intersect, lp_occlude_options *occlude, bool coherent) {
    rtcInitIntersectContext(intersect);
    intersect->flags = coherent ? RTC_INTERSECT_CONTEXT_FLAG_COHERENT : RTC_INTERSECT_CONTEXT_FLAG_INCOHERENT;
    *occlude = *intersect;
}

#define LP_QUERY(options, rays) options, (void *)(rays)

#endif

static inline const char *lp_explain_embree(enum RTCError code) {
    return code == RTC_ERROR_UNSUPPORTED_CPU ? "it does not support this CPU"
           : code == RTC_ERROR_OUT_OF_MEMORY ? "out of memory"
           : code == RTC_ERROR_UNKNOWN       ? "it may be out of memory or threads"
                                             : "it refuses its arguments";
}

static inline RTCDevice lp_start_embree(int threads, lp_error *error) {
    /* The cache is for subdivision surfaces. It would take 128 MB, and a failure to get that leaves Embree locked. */
    char configuration[64];
    snprintf(configuration, sizeof configuration, "threads=%d,tessellation_cache_size=0", threads);
    RTCDevice device = rtcNewDevice(configuration);
    if (!device) {
        lp_set_error(error, "Embree cannot start: %s", lp_explain_embree(rtcGetDeviceError(NULL)));
    }
    return device;
}
