/* The short solar theory of Meeus's Astronomical Algorithms, with Saemundsson's formula for refraction. */
#include "scene/sun_position.h"

#include "base/vector.h"

static double sine(double degrees) {
    return sin(lp_radians(degrees));
}

static double cosine(double degrees) {
    return cos(lp_radians(degrees));
}

/* In a frame that turns with the Earth: z is the north pole, and x is on the meridian of `longitude`. */
static lp_vec3 direction_from_earth(double days, double longitude) {
    /* Orbits keep an even time, which the slowing Earth falls behind by about this many seconds. */
    const double lag = -20 + 32 * pow(days / 36525 + 1.8, 2);
    const double centuries = (days + lag / 86400) / 36525;

    const double mean_longitude = 280.46646 + centuries * (36000.76983 + centuries * 0.0003032);
    const double anomaly = 357.52911 + centuries * (35999.05029 - centuries * 0.0001537);
    const double center = (1.914602 - centuries * (0.004817 + centuries * 0.000014)) * sine(anomaly) +
                          (0.019993 - centuries * 0.000101) * sine(2 * anomaly) + 0.000289 * sine(3 * anomaly);
    const double lunar_node = 125.04 - 1934.136 * centuries;
    const double nutation = -0.00478 * sine(lunar_node);
    const double aberration = -0.00569;
    const double along_ecliptic = mean_longitude + center + nutation + aberration;
    const double obliquity = 23.439291 - 0.0130042 * centuries + 0.00256 * cosine(lunar_node);
    const double sidereal_time = 280.46061837 + 360.98564736629 * days + 0.000387933 * centuries * centuries +
                                 nutation * cosine(obliquity) + longitude;

    const lp_vec3 fixed = {cosine(along_ecliptic), sine(along_ecliptic) * cosine(obliquity),
                           sine(along_ecliptic) * sine(obliquity)};
    return (lp_vec3){fixed.x * cosine(sidereal_time) + fixed.y * sine(sidereal_time),
                     fixed.y * cosine(sidereal_time) - fixed.x * sine(sidereal_time), fixed.z};
}

/* In degrees. The formula fails far below the horizon, so it stops where the sun's upper edge has set. */
static double refraction(double elevation) {
    return elevation < -0.8334 ? 0 : 1.02 / 60 / tan(lp_radians(elevation + 10.3 / (elevation + 5.11)));
}

bool lp_locate_sun(double days, double latitude, double longitude, lp_sun_angles *angles, lp_error *error) {
    /* With a day to spare at either end, for the time zones. */
    if (days < -146098.5 || days > 146463.5) {
        return LP_FAIL(error, "the sun's position is known only for the years 1600 to 2400");
    }
    const lp_frame horizon = {{0, 1, 0}, {-sine(latitude), 0, cosine(latitude)}, {cosine(latitude), 0, sine(latitude)}};
    const lp_vec3 to_sun = lp_frame_project(&horizon, direction_from_earth(days, longitude)); /* east, north, up */
    const double level = hypot(to_sun.x, to_sun.y);
    const double parallax = 0.00244 * level;
    const double elevation = lp_degrees(atan2(to_sun.z, level)) - parallax;
    *angles =
        (lp_sun_angles){fmod(lp_degrees(atan2(to_sun.x, to_sun.y)) + 360, 360), elevation + refraction(elevation)};
    return true;
}
