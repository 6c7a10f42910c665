/* What a scene needs of Radiance's rules (render/radiance.h). For most scenes that is nothing. */
#pragma once

#include "material/radiance.h"

typedef struct lp_radiance_plan {
    bool is_used; /* any of the following, or any shape of the LP_RADIANCE type */
    bool has_clear_surfaces, has_mirrors;
    bool has_shaped_lights; /* whose luminance is not the even one of their model */
    bool reads_path_length;
    lp_cal_space space;
} lp_radiance_plan;

/* What a path keeps of a surface of the LP_RADIANCE type while it is there. */
typedef struct lp_radiance_lanes {
    lp_meeting_lanes meeting;
    lp_parts_lanes parts;
    lp_floats mirror_chance; /* that the path goes on as a mirror ray */
} lp_radiance_lanes;

typedef struct lp_path_history {
    float length;
    bool is_scattered; /* it has left some surface other than as a mirror ray */
} lp_path_history;
