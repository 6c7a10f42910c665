#include "scene/blackbody.h"

#include "base/arena.h"
#include "base/vector.h"

/* Least-squares polynomials in 2000 / kelvin - 1, highest power first, through Planck's law (c2 = 1.4388e-2 m K) summed
 * against the 2-degree observer at every nanometre. Each is within 0.0001 of it. */
static const double red_fit[] = {-0.0929581, 0.1066093,  0.1535594,  -0.2174010, -0.0035885, 0.0410379,
                                 0.0871545,  -0.2274822, -0.0322649, 2.2658527,  2.5205011};
static const double blue_fit[] = {-0.5626358, 0.6037131,  1.4151905, -1.7281375, -0.8776865, 1.2846438,  0.2915583,
                                  -0.3769397, -0.3118621, 0.5741912, -0.6888306, 0.6906087,  -0.4243336, 0.0204661};

static double evaluate(const double coefficients[], size_t count, double x) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum = sum * x + coefficients[i];
    }
    return sum;
}

lp_rgb lp_blackbody_color(double kelvin) {
    const double x = 2000 / kelvin - 1;
    lp_rgb color = {evaluate(red_fit, LP_COUNT_OF(red_fit), x), 0, evaluate(blue_fit, LP_COUNT_OF(blue_fit), x)};
    color.g = (1 - lp_luminance(color)) / lp_luminance((lp_rgb){0, 1, 0});
    color.b = lp_greater(color.b, 0);
    return lp_rgb_scale(color, 1 / lp_luminance(color));
}
