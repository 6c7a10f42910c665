/* Repeatable randomness, with the ranges and the character of Radiance's but not its values. */
#pragma once

/* A hash of x, uniform in [0, 1). */
double lp_cal_rand(double x);

/* Perlin's gradient noise (2002): smooth, about -1 to 1, and 0 at whole coordinates. With an axis of 0 to 2, its slope
 * along that axis. */
double lp_cal_noise(double x, double y, double z, int axis);

/* Rough at every scale from 1 down to a thousandth, with a standard deviation of 0.36. */
double lp_cal_fractal_noise(double x, double y, double z);
