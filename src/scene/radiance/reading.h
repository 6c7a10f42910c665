/* What the parts of the reader of Radiance's scene files share. Errors leave the place to file.c. */
#pragma once

#include "scene/compass.h"
#include "scene/radiance/file.h"
#include "scene/radiance/primitives.h"

/* What a name stands for: one primitive, together with all that modifies it. A zeroed one is `void`. */
typedef struct lp_modifier {
    lp_material own_material; /* its `radiance` is null unless the primitive is a material */
    lp_pattern own_pattern;   /* and its `program` unless that is a pattern */
    const struct lp_modifier *parent;
    const lp_material *material; /* the one in the chain, or null */
    const lp_pattern *patterns;  /* all in the chain */
    int depth;
    size_t index; /* of the scene's material that they make together */
} lp_modifier;

typedef struct lp_radiance_reading {
    lp_loader *loader;
    lp_error *error;
    const char *path;
    lp_primitive_reader text;
    const lp_primitive *primitive;
    const lp_modifier *modifier;        /* the primitive's */
    size_t flat_count, first_flat_line; /* of surfaces without area */
} lp_radiance_reading;

/* modifiers.c */

/* Null, with the error set, if the name is not defined. */
const lp_modifier *lp_find_modifier(const lp_radiance_reading *reading, const char *name);

/* Gives the primitive's name to a material or a pattern, under the primitive's modifier. */
bool lp_define_modifier(lp_radiance_reading *reading, const lp_material *material, const lp_pattern *pattern);
bool lp_read_alias(lp_radiance_reading *reading);

/* materials.c. The counts of arguments have been checked. */

bool lp_read_radiance_material(lp_radiance_reading *reading, int type);
bool lp_read_pattern(lp_radiance_reading *reading, int channel_count);

/* surfaces.c. The modifier has a material. */

typedef enum lp_surface_kind {
    LP_KIND_POLYGON,
    LP_KIND_SPHERE,
    LP_KIND_BUBBLE,
    LP_KIND_RING,
    LP_KIND_CYLINDER,
    LP_KIND_TUBE,
    LP_KIND_CONE,
    LP_KIND_CUP,
    LP_KIND_SOURCE
} lp_surface_kind;

bool lp_read_surface(lp_radiance_reading *reading, int kind);

/* lamps.c */

/* A sphere or a rectangle that emits is added as a light, which samples better, over a black shape. Any other shape is
 * left as it is. */
bool lp_make_lamp(lp_radiance_reading *reading, lp_shape *shape);
bool lp_add_source(lp_radiance_reading *reading);

/* Three reals from `first` on, turned from Radiance's frame into the scene's. */
static inline lp_vec3 lp_real_vector(const lp_radiance_reading *reading, size_t first) {
    const double *reals = &reading->primitive->reals[first];
    const lp_frame compass = lp_compass_frame(reading->loader->scene);
    return lp_frame_apply(&compass, (lp_vec3){reals[0], reals[1], reals[2]});
}

static inline bool lp_real_direction(const lp_radiance_reading *reading, size_t first, lp_vec3 *direction) {
    const double length = lp_vec3_length(lp_real_vector(reading, first));
    *direction = lp_vec3_scale(lp_real_vector(reading, first), 1 / length);
    return length > 1e-100 || LP_FAIL(reading->error, "its direction has a length of 0");
}
