/* Schlick's reflectance, for the glossy material. */
#pragma once

#include "material/material.h"

#define LP_DIELECTRIC_REFLECTANCE 0.04F

/* How far the reflectance has gone from its head-on value to 1, at this cosine between viewer and facet. */
LP_INLINE lp_floats lp_grazing_share(lp_floats cosine) {
    const lp_floats away = lp_positive(1 - cosine);
    return away * away * away * away * away;
}

/* Linear in `grazing`, so the mean of that over a lobe gives the mean reflectance. */
LP_INLINE lp_rgb_lanes lp_fresnel(const lp_reflector *reflector, lp_rgb_lanes color, lp_floats grazing) {
    const lp_floats metal = (1 - grazing) * reflector->glossy.metallic;
    const lp_floats grey = grazing + (1 - grazing - metal) * LP_DIELECTRIC_REFLECTANCE;
    return lp_add_scaled((lp_rgb_lanes){grey, grey, grey}, color, metal);
}
