/* How a game would be told to draw a light: its "realtime" key. */
#pragma once

#include "photometry/bake.h"
#include "scene/scene.h"

typedef enum lp_wish {
    LP_AS_USUAL,
    LP_ALWAYS,
    LP_NEVER
} lp_wish;

typedef struct lp_realtime {
    lp_wish shadows;
    double max_radius;       /* m at which an omni has faded out; 0 if it never does */
    const lp_image *texture; /* in place of the baked profile; or null */
    lp_bake_options bake;
    double diffuse, specular; /* factors of a rectangle's two parts */
} lp_realtime;

static inline lp_realtime lp_realtime_of(const lp_light *light) {
    return light->realtime ? *light->realtime
                           : (lp_realtime){.bake = lp_default_bake_options(), .diffuse = 1, .specular = 1};
}

static inline bool lp_has_realtime_shadows(const lp_light *light) {
    const lp_wish wish = lp_realtime_of(light).shadows;
    const bool is_usual = light->type == LP_SUN || light->type == LP_JO_POINT;
    return light->shadows && (wish == LP_AS_USUAL ? is_usual : wish == LP_ALWAYS);
}
