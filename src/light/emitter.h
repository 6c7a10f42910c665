/* A light, ready to be sampled. Each model is one file whose functions must agree: `sample` draws directions
 * with the density that `density` reports, and `look` sees along them the luminance that `sample` assumed. */
#pragma once

#include "trace/beam.h"

#define LP_FAR_AWAY 0x1p44F /* the distance of the sun and the sky: past all geometry and any sensor */

typedef struct lp_receiver_lanes {
    lp_vec3_lanes position;
    lp_vec3_lanes normal; /* a light may leave out the directions behind it */
} lp_receiver_lanes;

/* Light that arrives from one direction, if nothing is in the way. */
typedef struct lp_arrival_lanes {
    lp_vec3_lanes direction; /* towards the light */
    lp_floats distance;
    lp_vec3_lanes normal; /* of the light where the direction meets it; for a point, back along the direction */
    lp_rgb_lanes amount;  /* from `look`, cd/m2; from `sample`, that over the density, so lux */
    lp_floats density;    /* 1/sr; from `sample`, for a light with a size */
} lp_arrival_lanes;

/* A light as one point sees it. */
typedef struct lp_outline {
    lp_rgb luminance;             /* cd/m2 */
    lp_vec3 axis;                 /* from the point, across the polygon */
    double near_depth, far_depth; /* of the light, along the axis */
    lp_convex polygon;            /* from the point, anticlockwise about the axis; empty if nothing is seen */
    double rim_radius;            /* above 0: the light is the disc inside the polygon, which is at a depth of 1 */
    const lp_image *texture;      /* which multiplies the luminance; or null */
    lp_vec3 texture_corners[3];   /* from the point: top left, top right, bottom right */
} lp_outline;

typedef struct lp_light_model {
    void (*sample)(const void *state, const lp_receiver_lanes *receiver, const lp_vec2_lanes *random,
                   lp_arrival_lanes *arrival);
    /* Completes an arrival whose direction is set, in the lanes that it returns. Null for a light with no size. */
    lp_mask (*look)(const void *state, const lp_vec3_lanes *origin, lp_arrival_lanes *arrival);
    lp_floats (*density)(const void *state, const lp_receiver_lanes *receiver, const lp_arrival_lanes *seen);
    /* Fills a zeroed outline, if there is one from there. Null for a light that never has one. */
    bool (*outline)(const void *state, lp_float3 point, lp_outline *outline);
} lp_light_model;

/* Where a light is and where it shines, roughly but never too narrowly. The sun and the sky sit on the unit sphere. */
typedef struct lp_emitter_extent {
    lp_float3 center;
    float radius;
    lp_float3 axis;
    float spread;    /* rad from the axis within which it is at full strength */
    float fade;      /* rad beyond that over which it dies away; at most pi / 2 */
    float intensity; /* lux at a distance of 1 */
} lp_emitter_extent;

enum {
    LP_PROBE_COUNT = 3
};

/* A control variate, for a light whose samples differ much in colour. */
typedef struct lp_steadier {
    /* The illuminance from a simpler light, less what the sample makes of that. Its mean is 0. */
    lp_rgb_lanes (*correct)(const void *state, const lp_receiver_lanes *receiver, const lp_arrival_lanes *sample);
    lp_float3 probes[LP_PROBE_COUNT]; /* spread over the light */
} lp_steadier;

typedef struct lp_emitter {
    const lp_light_model *model;
    const void *state;              /* the model's own */
    const lp_steadier *steadier;    /* or null */
    const struct lp_shader *shader; /* or null. With one, the model only aims shadow rays */
    lp_emitter_extent extent;
    const lp_radiance_material *radiance; /* or null */
    size_t number;                        /* among the scene's lights; their count for an emissive shape */
    float clearance;                      /* how far short of the light, along its normal, shadow rays stop */
    bool shadows, visible;
    bool is_surface; /* an emissive shape: sampled by area, which alone is poor close by */
} lp_emitter;

/* What has been made from textures and profiles. Lights share it, and it lasts from frame to frame. */
typedef struct lp_light_store {
    lp_arena arena;
    struct lp_profile_table *profile_tables;
    struct lp_texture_pyramid *pyramids;
    struct lp_baked_list *baked;
    struct lp_atlas *atlas;
} lp_light_store;

/* What preparing a light draws on. */
typedef struct lp_light_workshop {
    lp_arena *arena;
    lp_light_store *store;
    const lp_geometry *geometry;
    bool is_plain; /* use the plainest estimator, which cross-checks the clever one */
    lp_error *error;
} lp_light_workshop;

/* Each fills in the model, the state and the extent. */
bool lp_prepare_sun(lp_light_workshop *workshop, const lp_light *light, lp_emitter *emitter)
    LP_PER_LEVEL(lp_prepare_sun);
bool lp_prepare_sky(lp_light_workshop *workshop, const lp_light *light, lp_emitter *emitter)
    LP_PER_LEVEL(lp_prepare_sky);
bool lp_prepare_omni(lp_light_workshop *workshop, const lp_light *light, lp_emitter *emitter)
    LP_PER_LEVEL(lp_prepare_omni);
bool lp_prepare_rect(lp_light_workshop *workshop, const lp_light *light, lp_emitter *emitter)
    LP_PER_LEVEL(lp_prepare_rect);
bool lp_prepare_jo_point(lp_light_workshop *workshop, const lp_light *light, lp_emitter *emitter)
    LP_PER_LEVEL(lp_prepare_jo_point);

/* In candela, of an omni that is prepared. */
lp_rgb lp_peak_intensity(const lp_geometry *geometry, const lp_emitter *emitter) LP_PER_LEVEL(lp_peak_intensity);

/* In lux, at the light. */
lp_rgb lp_jo_illuminance(const lp_light *light) LP_PER_LEVEL(lp_jo_illuminance);

struct lp_reflector;
bool lp_prepare_emissive_triangle(lp_light_workshop *workshop, size_t triangle, bool is_back,
                                  const struct lp_reflector *material, lp_emitter *emitter)
    LP_PER_LEVEL(lp_prepare_emissive_triangle);
bool lp_prepare_emissive_ellipsoid(lp_light_workshop *workshop, size_t ellipsoid, const struct lp_reflector *material,
                                   lp_emitter *emitter) LP_PER_LEVEL(lp_prepare_emissive_ellipsoid);
bool lp_prepare_emissive_round(lp_light_workshop *workshop, size_t index, const struct lp_reflector *material,
                               lp_emitter *emitter) LP_PER_LEVEL(lp_prepare_emissive_round);

/* Keeps a copy of a model's state for the emitter. */
static inline bool lp_keep_state(lp_light_workshop *workshop, const void *state, size_t size, lp_emitter *emitter) {
    void *copy = lp_allocate(workshop->arena, 1, size, workshop->error);
    emitter->state = copy ? memcpy(copy, state, size) : NULL;
    return copy != NULL;
}

/* The mean of the channels, which unlike luminance does not starve blue of samples. */
static inline double lp_strength(lp_rgb color) {
    return (color.r + color.g + color.b) / 3;
}

static inline lp_rgb lp_first_color(lp_rgb_lanes color) {
    return (lp_rgb){color.x[0], color.y[0], color.z[0]};
}

/* Sets the direction, distance and normal for a point `offset` from the receiver. */
LP_INLINE void lp_aim_at(lp_arrival_lanes *arrival, lp_vec3_lanes offset) {
    arrival->distance = lp_length(offset);
    arrival->direction = lp_scale(offset, 1 / arrival->distance);
    arrival->normal = lp_negate(arrival->direction);
}

LP_INLINE void lp_aim_far_away(lp_arrival_lanes *arrival, lp_vec3_lanes direction) {
    arrival->direction = direction;
    arrival->distance = lp_spread(LP_FAR_AWAY);
    arrival->normal = lp_negate(direction);
}
