/* Embree 3.13 or 4, with the names that they share, and the few calls in which they differ. */
#pragma once

#include "base/lanes.h"

#define LP_JOIN_NOW(a, b) a##b
#define LP_JOIN(a, b) LP_JOIN_NOW(a, b)
#define LP_AT_LANE_WIDTH(name) LP_JOIN(name, LP_LANE_COUNT)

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
