/* Trigonometry. Error bounds are in steps. */
#pragma once

#include "fixed.h"

typedef int32_t sp_angle; /* Q2.30, in whole turns: a step is 5.9e-9 rad */

enum {
    SP_TURN = SP_ONE,
    SP_QUARTER_PI = 843314857, /* a unit */
    SP_INVERSE_PI = 341782638  /* a unit */
};

/* The cosine and the sine of any angle, as units. Within 2. */
sp_pair sp_on_circle(sp_angle angle);

/* From -1/2 to 1/2 a turn, and 0 at the origin, for x and y in any one format. Within 5. */
sp_angle sp_atan2(int32_t y, int32_t x);
