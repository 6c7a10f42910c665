/* Lights. Each model is one file, with a function that samples it and, if it has a size, one that looks at it.
 *
 * Take the amount that a light would give with no cone, profile, door or tilt. A sample is within 2 steps of the exact
 * one, plus that amount times 1e-7 + 4 / (its distance in steps). A sky's is within 1e-7 / cos^2 of its luminance. At
 * an edge, or on a steep ramp or profile, that holds for a direction within 1e-7 rad and a point within a few steps. */
#pragma once

#include "geometry.h"
#include "profile.h"
#include "sequence.h"
#include "texture.h"

/* The soft edge of a cone: from 0 at the outer half-angle to 1 at the inner one, linearly in the cosine. */
typedef struct sp_cone {
    sp_direction axis;
    sp_fine inner, outer; /* 1 - cos; an outer one of 0 means no cone at all */
} sp_cone;

/* A distant disc. Its strength is its luminance times its solid angle. */
typedef struct sp_sun {
    sp_frame frame;  /* z points to it */
    sp_fine versine; /* 1 - cos of its half-angle */
} sp_sun;

/* Dark below the horizon. It has a luminance, at the zenith, and no strength. */
typedef struct sp_sky {
    sp_direction up;
    sp_unit horizon; /* as a share of the zenith */
} sp_sky;

/* A point or a ball, shaped by a profile, a cone, both or neither. Its strength is its peak intensity. */
typedef struct sp_omni {
    sp_point position;
    sp_fixed radius;
    sp_cone cone;
    const sp_profile *profile; /* or null */
    sp_frame frame;            /* the profile's */
} sp_omni;

/* A panel, perhaps behind four black doors. Its strength is its intensity along z, were it all as its brightest texel.
 */
typedef struct sp_rect {
    sp_point position;
    sp_frame frame; /* x right, y up, z the emitting side */
    sp_fixed half_width, half_height;
    sp_fixed door_depth;       /* along z; 0 without doors */
    sp_fixed door_flare;       /* by which their mouth overhangs the panel */
    const sp_texture *texture; /* or null */
} sp_rect;

/* Jo Engine's point light, which lights both sides of a surface. Its strength is the illuminance right at it. */
typedef struct sp_jo_point {
    sp_point position;
    sp_fixed radius; /* at which the light is halved; it ends at four */
    sp_cone cone;
} sp_jo_point;

typedef enum sp_light_type {
    SP_SUN,
    SP_SKY,
    SP_OMNI,
    SP_RECT,
    SP_JO_POINT
} sp_light_type;

/* All of a light lies within the world, and none of its lengths is above SP_WORLD_LIMIT. */
typedef struct sp_light {
    sp_light_type type;
    sp_rgb color;
    sp_amount strength;
    sp_amount luminance; /* of a sun, a sky or a rectangle that is seen */
    sp_fixed clearance;  /* surfaces as near as this neither shadow nor hide it; at least SP_TOUCH */
    bool has_size;       /* it needs a random pair */
    bool casts_shadows;
    bool is_visible; /* to camera rays; only with a size */
    bool is_glow;    /* a sky, or one of Radiance's glows: no lobe reflects it */
    union {
        sp_sun sun;
        sp_sky sky;
        sp_omni omni;
        sp_rect rect;
        sp_jo_point jo_point;
    };
} sp_light;

typedef struct sp_receiver {
    sp_point position;
    sp_direction normal; /* a light may leave out the directions behind it */
} sp_receiver;

/* Light that arrives from one direction, if nothing is in the way. */
typedef struct sp_arrival {
    sp_path path;     /* looking sets only the distance */
    sp_amount amount; /* from looking, a luminance; from sampling, that over the density, so an illuminance */
    sp_rgb color;     /* the light's own to begin with */
} sp_arrival;

/* Returns false if nothing arrives. */
typedef bool sp_sample_function(const sp_light *light, const sp_receiver *receiver, sp_pair random, sp_arrival *arrival,
                                sp_overflows *overflows);

/* Returns false if the ray misses the light. */
typedef bool sp_look_function(const sp_light *light, const sp_ray *ray, sp_arrival *arrival, sp_overflows *overflows);

sp_sample_function sp_sample_sun, sp_sample_sky, sp_sample_omni, sp_sample_rect, sp_sample_jo_point;
sp_look_function sp_look_at_sun, sp_look_at_sky, sp_look_at_omni, sp_look_at_rect;

/* Within 2 steps. */
static inline sp_unit sp_read_cone(const sp_cone *cone, sp_direction outward) {
    return cone->outer == 0
               ? SP_ONE
               : sp_ratio(cone->outer - sp_versine_between(outward, cone->axis), cone->outer - cone->inner);
}

/* Sets the path to a point, and returns its length. */
static inline sp_root sp_aim_at(sp_point end, sp_point start, sp_path *path) {
    const sp_span span = sp_measure(sp_subtract(end, start));
    *path = (sp_path){span.direction, span.length.value, end};
    return span.length;
}

static inline sp_path sp_far_path(sp_direction direction) {
    return (sp_path){direction, SP_FAR, {0, 0, 0}};
}
