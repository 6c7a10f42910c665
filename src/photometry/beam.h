/* The shape of a profile's light. Angles are in degrees, and gamma and C are type C's, whatever the profile's type. */
#pragma once

#include "photometry/profile.h"

typedef enum lp_symmetry {
    LP_SYMMETRY_NONE = 0,
    LP_SYMMETRY_C0_C180 = 1, /* mirrored in that plane */
    LP_SYMMETRY_C90_C270 = 2,
    LP_SYMMETRY_QUADRANT = 3, /* both */
    LP_SYMMETRY_ROUND = 4
} lp_symmetry;

typedef struct lp_bearing {
    double gamma, c;
} lp_bearing;

enum {
    LP_CUT_STEPS = 36000
};

/* The intensity all round one plane through the aim. */
typedef struct lp_cut {
    double c;
    /* Shares of the profile's peak: from the aim up through the half-plane C, down through the opposite one, and back.
     */
    float *shares; /* LP_CUT_STEPS + 1 */
    /* The narrowest arcs that hold all that is at least 50% and 10% of the plane's own greatest; 0 if it is dark. */
    double beam_angle, field_angle;
} lp_cut;

/* The angle from the aim past which the profile is dark. */
double lp_lit_angle(const lp_profile *profile);

/* As the intensities show it, whatever the file declares. */
lp_symmetry lp_find_symmetry(const lp_profile *profile);

/* Of the table's directions that have the peak, the first that is nearest the aim. */
lp_bearing lp_find_peak_bearing(const lp_profile *profile);

/* Fills in each cut for its `c`. */
bool lp_cut_profile(lp_arena *arena, const lp_profile *profile, lp_cut cuts[], int count, lp_error *error);
