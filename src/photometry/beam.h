/* The shape of a profile's light. Angles are in degrees, and gamma and C are type C's, whatever the profile's type. */
#pragma once

#include "photometry/profile.h"

/* The angle from the aim past which the profile is dark. */
double lp_lit_angle(const lp_profile *profile);
